/* Spreads beams over a mesh. The triangles that a beam passes keep it as a window, and the corners
 * and probes that it reaches first are queued. */
#ifndef MUSTER_KERNELS_SOLVER_BEAMS
#define MUSTER_KERNELS_SOLVER_BEAMS

#include "base/heap.h"
#include "kernels/routes/crossings.h"
#include "kernels/routes/solver/rivals.h"

/* A waypoint's room is measured up to this. */
#define MUSTER_MOST_ROOM_M 40.0f

/* Lies between two rays: parallel from a piece of the goal's edge, or spreading from a point. */
typedef struct {
    ray left, right;
    uint32_t waypoint, triangle;
    int entry; /* The side by which it came into that, or -1. */
} beam;

typedef struct {
    double distance;
    vec heading;       /* Of the beam that reached it. */
    uint32_t waypoint; /* Where that beam came from. */
    uint32_t triangle; /* The one whose wall starts here. */
} corner;

typedef struct {
    const muster_mesh *mesh;
    const float *rooms; /* As muster_corner_rooms has them. */
    corner *corners;
    muster_crossings crossings;
    muster_heap queue; /* Of corners, and with numbers above theirs, of the crossings' probes. */
    source source;     /* Of the beam that is being spread. */
    muster_rivals rivals;
    MUSTER_ARRAY(beam) pending;
    MUSTER_ARRAY(muster_waypoint) waypoints;
    MUSTER_ARRAY(muster_window) windows;
    MUSTER_ARRAY(uint32_t) window_triangles;
} muster_beams;

/* Takes the crossings. */
muster_beams muster_beams_create(const muster_mesh *mesh, const float *rooms,
                                 muster_crossings crossings);
void muster_beams_release(muster_beams *self);

/* Shines from the newest waypoint, which lies in `triangle`. */
void muster_beams_shine(muster_beams *self, source from, ray left, ray right, uint32_t triangle);

/* Ends all shining, and sorts the windows by triangle. */
muster_field muster_beams_collect(muster_beams *self);

#endif
