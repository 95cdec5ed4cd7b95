#include "kernels/routes/solver/shadows.h"

/* Room narrows towards a bottleneck by this much a metre. */
static const float FUNNEL = 0.5f;

/* The triangles round a point, anticlockwise from its wall; -1 after the last. */
static int32_t next_in_fan(const muster_mesh *mesh, int32_t triangle, uint32_t point)
{
    const muster_triangle *current = &mesh->triangles[triangle];
    return current->across[(muster_triangle_corner_of(current, point) + 2) % 3];
}

/* The direction from a point to the corner that is `turns` further on in one of its triangles. */
static vec spoke(const muster_mesh *mesh, int32_t triangle, uint32_t point, int turns)
{
    const muster_triangle *current = &mesh->triangles[triangle];
    uint32_t other = current->corner[(muster_triangle_corner_of(current, point) + turns) % 3];
    return unit(minus(widen(mesh->points[other]), widen(mesh->points[point])));
}

static float free_distance(const muster_beams *self, uint32_t point, vec direction)
{
    const muster_mesh *mesh = self->mesh;
    int32_t triangle = (int32_t)self->corners[point].triangle;
    while (next_in_fan(mesh, triangle, point) >= 0 &&
           cross(direction, spoke(mesh, triangle, point, 2)) < 0.0)
        triangle = next_in_fan(mesh, triangle, point);
    muster_footing from = {mesh->points[point], triangle};
    return MUSTER_MOST_ROOM_M *
           muster_mesh_cast(mesh, from, muster_scale(narrow(direction), MUSTER_MOST_ROOM_M));
}

static void add_corner_waypoint(muster_beams *self, uint32_t point, vec outward)
{
    const corner *reached = &self->corners[point];
    const muster_waypoint *onward = &self->waypoints.items[reached->waypoint];
    muster_waypoint waypoint = {
        .line = {self->mesh->points[point], self->mesh->points[point]},
        .distance = (float)reached->distance,
        .outward = narrow(outward),
        .room = onward->room + FUNNEL * ((float)reached->distance - onward->distance),
    };
    for (int turn = -1; turn <= 1; turn++) {
        vec direction =
            unit((vec){outward.x - 0.5 * turn * outward.y, outward.y + 0.5 * turn * outward.x});
        waypoint.room = muster_min(waypoint.room, free_distance(self, point, direction));
    }
    MUSTER_PUSH(self->waypoints, waypoint);
}

/* Whether a direction lies from `right` up to `left`, which are less than a half turn apart. */
static bool lies_within(vec direction, vec right, vec left)
{
    return cross(right, direction) >= 0.0 && cross(direction, left) > 0.0;
}

void muster_shine_round_corner(muster_beams *self, uint32_t point)
{
    const muster_mesh *mesh = self->mesh;
    corner reached = self->corners[point];
    int32_t first = (int32_t)reached.triangle, last = first;
    while (next_in_fan(mesh, last, point) >= 0)
        last = next_in_fan(mesh, last, point);
    vec first_wall = spoke(mesh, first, point, 1), last_wall = spoke(mesh, last, point, 2);
    if (cross(first_wall, last_wall) >= 0.0)
        return; /* Only a corner that juts out casts a shadow. */

    vec left = reached.heading, right = first_wall;
    if (cross(reached.heading, last_wall) > cross(first_wall, reached.heading)) {
        left = last_wall;
        right = reached.heading;
    }
    if (cross(right, left) <= 0.0)
        return;

    add_corner_waypoint(self, point, unit(to_right(minus(last_wall, first_wall))));
    source from = {.point = widen(mesh->points[point]), .distance = reached.distance};
    for (int32_t triangle = first; triangle >= 0; triangle = next_in_fan(mesh, triangle, point)) {
        vec start = spoke(mesh, triangle, point, 1), end = spoke(mesh, triangle, point, 2);
        if (lies_within(start, right, left) || lies_within(right, start, end))
            muster_beams_shine(self, from, (ray){from.point, left}, (ray){from.point, right},
                               (uint32_t)triangle);
    }
}
