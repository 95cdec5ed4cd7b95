/* A route field: the exact shortest way to a goal from every point of a mesh. It is shared by all
 * who have that goal and size, and its memory follows the mesh's corners, not its area. */
#ifndef MUSTER_KERNELS_FIELD_H
#define MUSTER_KERNELS_FIELD_H

#include "base/error.h"
#include "kernels/routes/mesh.h"
#include "kernels/stairs/portal.h"

/* People pass a corner at this distance, where there is room. */
#define MUSTER_CORNER_GAP_M 0.1f

/* What a shortest way heads for: a corner to turn round, or a piece of the goal's edge or of a
 * portal. */
typedef struct {
    muster_segment line; /* A corner has both ends alike. */
    float distance;      /* From here to the goal. */
    muster_vec2 outward; /* Away from the corner's wall; zero at the goal. */
    float room;          /* How wide of the corner one can pass. */
    uint32_t portal;     /* 1 + the index of the one that it is a piece of, or 0. */
} muster_waypoint;

/* The points p with dot(normal, p - waypoint.line.a) >= offset. */
typedef struct {
    muster_vec2 normal;
    float offset;
} muster_half_plane;

/* The part of a triangle from which a waypoint is in sight and worth heading for. */
typedef struct {
    muster_half_plane left, right;
    uint32_t waypoint;
} muster_window;

typedef struct {
    uint32_t *starts; /* For each triangle and one more, an offset into `windows`. */
    muster_window *windows;
    muster_waypoint *waypoints;
    uint32_t window_count, waypoint_count;
} muster_field;

typedef struct {
    const muster_waypoint *waypoint; /* NULL where there is no way. */
    muster_vec2 offset;              /* To its nearest point. */
    float distance;                  /* To the goal. */
} muster_way;

/* Windows are soft-edged: missing one costs in proportion, so rounding leaves no gaps. */
MUSTER_FN muster_way muster_field_way(const muster_field *field, muster_footing from)
{
    const float cost_of_missing = 100.0f;
    muster_way way = {NULL, {0.0f, 0.0f}, INFINITY};
    float cheapest = INFINITY;
    for (uint32_t i = field->starts[from.triangle]; i < field->starts[from.triangle + 1]; i++) {
        const muster_window *window = &field->windows[i];
        const muster_waypoint *waypoint = &field->waypoints[window->waypoint];
        muster_vec2 seen = muster_sub(from.point, waypoint->line.a);
        float missed = muster_max(window->left.offset - muster_dot(window->left.normal, seen),
                                  window->right.offset - muster_dot(window->right.normal, seen));
        float cost = waypoint->distance + cost_of_missing * muster_quick_max(missed, 0.0f);
        if (cost >= cheapest)
            continue;
        muster_vec2 offset = muster_segment_offset(waypoint->line, from.point);
        float length = muster_length(offset);
        if (cost + length < cheapest) {
            cheapest = cost + length;
            way.waypoint = waypoint;
            way.offset = offset;
            way.distance = waypoint->distance + length;
        }
    }
    return way;
}

/* `goal` outlines the area to be reached; its rings may overlap, and reach beyond the mesh.
 * The field is valid outside that area. */
muster_field muster_field_create(const muster_mesh *mesh, const muster_outline *goal);

/* What it costs, beyond the distance, to step into each portal; INFINITY if it is closed. */
typedef struct {
    const muster_portal *portals;
    const float *metres;
    uint32_t count;
} muster_tolls;

/* The same, with ways that lead through portals too. */
muster_field muster_field_create_across(const muster_mesh *mesh, const muster_outline *goal,
                                        muster_tolls tolls);

/* By point of the mesh, how wide of it one can pass. It is a quarter of the work of a field, and
 * the same for all. Release with free(). */
float *muster_corner_rooms(const muster_mesh *mesh);

/* As muster_field_create_across, but MUSTER_REFUSED, with an empty field, if a large one would not
 * fit in memory. */
muster_status muster_field_afford(const muster_mesh *mesh, const float *rooms,
                                  const muster_outline *goal, muster_tolls tolls,
                                  muster_field *field, muster_error *error);
void muster_field_release(muster_field *field);

#endif
