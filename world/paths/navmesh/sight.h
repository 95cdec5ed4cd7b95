/* What can be seen from a point of a navmesh. Each triangle that is looked through takes one from
 * `*allowance`, and looking stops when that is spent. */
#ifndef MUSTER_WORLD_NAVMESH_SIGHT_H
#define MUSTER_WORLD_NAVMESH_SIGHT_H

#include "world/paths/navmesh/layout.h"

typedef struct {
    muster_point at;     /* On the lattice. */
    uint32_t corner;     /* If it lies on one, or else NONE. */
    uint32_t first_side; /* Of those that surround it, anticlockwise. */
} muster_eye;

muster_eye muster_eye_at(const muster_navmesh *navmesh, muster_spot spot);

static inline muster_eye muster_eye_on(const muster_navmesh *navmesh, uint32_t corner)
{
    return (muster_eye){navmesh->corners[corner], corner, navmesh->fans[corner].far_sides[RIGHT]};
}

/* False too if the allowance runs out. */
bool muster_eye_sees(const muster_navmesh *navmesh, muster_eye eye, muster_eye target,
                     uint64_t *allowance);

/* The part of a side that is seen: what lies strictly between two directions from the eye. */
typedef struct {
    muster_point bounds[2];
    uint32_t side;
} muster_window;

/* A view spreads through windows, the nearest first (triangular expansion: Bungiu and others,
 * 2014). Zero it before its first use. */
typedef struct {
    muster_point from;
    MUSTER_ARRAY(uint32_t) bends; /* Seen so far. Of several in a line, only the nearest. */
    MUSTER_ARRAY(muster_window) windows;
    size_t passed; /* The windows before this one have been looked through. */
} muster_view;

/* Begins a view in all directions. */
void muster_view_around(muster_view *view, const muster_navmesh *navmesh, muster_eye eye);
/* Begins a view of where a path may go on, if it comes to a bend from a point and stays taut: from
 * the bend's wall on that hand round to straight ahead. */
void muster_view_past(muster_view *view, const muster_navmesh *navmesh, uint32_t bend,
                      muster_point from, muster_hand hand);
/* Adds what shows through one window, which must not be a wall. */
void muster_view_look_through(muster_view *view, const muster_navmesh *navmesh,
                              muster_window window);
/* Looks through up to `most` more windows. Returns whether the view is complete. Those that it
 * finds on walls are left out. */
bool muster_view_spread(muster_view *view, const muster_navmesh *navmesh, uint64_t most,
                        uint64_t *allowance);
void muster_view_release(muster_view *view);

/* Positive if v points further from the wall on that hand than u. */
static inline double opening(muster_hand hand, muster_point u, muster_point v)
{
    return hand == RIGHT ? cross(u, v) : cross(v, u);
}

/* The wall that a path from that point would turn towards at a bend. NEITHER if it heads into the
 * wall's corner, and so cannot go on and be taut. */
static inline muster_hand hand_past(const muster_navmesh *navmesh, uint32_t bend, muster_point from)
{
    const uint32_t *ends = navmesh->fans[bend].wall_ends;
    muster_point at = navmesh->corners[bend], ahead = towards(from, at);
    muster_point right = towards(at, navmesh->corners[ends[RIGHT]]);
    double of_right = cross(right, ahead),
           of_left = cross(towards(at, navmesh->corners[ends[LEFT]]), ahead);
    if (of_right == 0.0 && of_left == 0.0)
        return dot(right, ahead) > 0.0 ? RIGHT : LEFT;
    if (of_right >= 0.0 && of_left >= 0.0)
        return RIGHT;
    return of_right <= 0.0 && of_left <= 0.0 ? LEFT : NEITHER;
}

#endif
