#include "kernels/routes/solver/shadows.h"

/* Room narrows towards a bottleneck by this much a metre. */
static const float FUNNEL = 0.5f;

/* The room of a corner that does not jut out, and so casts no shadow. */
static const float NO_JUT = -1.0f;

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

/* The walls that meet at a point, as directions from it. */
typedef struct {
    vec first, last;
} wedge;

/* `first` is the triangle whose wall starts at the point. */
static wedge wedge_at(const muster_mesh *mesh, int32_t first, uint32_t point)
{
    int32_t last = first;
    while (next_in_fan(mesh, last, point) >= 0)
        last = next_in_fan(mesh, last, point);
    return (wedge){spoke(mesh, first, point, 1), spoke(mesh, last, point, 2)};
}

static vec outward_of(wedge walls)
{
    return unit(to_right(minus(walls.last, walls.first)));
}

static float free_distance(const muster_mesh *mesh, int32_t triangle, uint32_t point, vec direction)
{
    while (next_in_fan(mesh, triangle, point) >= 0 &&
           cross(direction, spoke(mesh, triangle, point, 2)) < 0.0)
        triangle = next_in_fan(mesh, triangle, point);
    muster_footing from = {mesh->points[point], triangle};
    return MUSTER_MOST_ROOM_M *
           muster_mesh_cast(mesh, from, muster_scale(narrow(direction), MUSTER_MOST_ROOM_M));
}

static float room_at(const muster_mesh *mesh, int32_t first, uint32_t point)
{
    const wedge walls = wedge_at(mesh, first, point);
    if (cross(walls.first, walls.last) >= 0.0)
        return NO_JUT;
    const vec outward = outward_of(walls);
    float room = INFINITY;
    for (int turn = -1; turn <= 1; turn++) {
        vec direction =
            unit((vec){outward.x - 0.5 * turn * outward.y, outward.y + 0.5 * turn * outward.x});
        room = muster_min(room, free_distance(mesh, first, point, direction));
    }
    return room;
}

float *muster_corner_rooms(const muster_mesh *mesh)
{
    float *rooms = MUSTER_NEW(float, mesh->point_count);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        for (int side = 0; side < 3; side++) {
            const uint32_t point = mesh->triangles[triangle].corner[side];
            if (mesh->triangles[triangle].across[side] < 0)
                rooms[point] = room_at(mesh, (int32_t)triangle, point);
        }
    }
    return rooms;
}

static void add_corner_waypoint(muster_beams *self, uint32_t point, vec outward)
{
    const corner *reached = &self->corners[point];
    const muster_waypoint *onward = &self->waypoints.items[reached->waypoint];
    const float funnel = onward->room + FUNNEL * ((float)reached->distance - onward->distance);
    const muster_waypoint waypoint = {
        .line = {self->mesh->points[point], self->mesh->points[point]},
        .distance = (float)reached->distance,
        .outward = narrow(outward),
        .room = muster_min(funnel, self->rooms[point]),
    };
    MUSTER_PUSH(self->waypoints, waypoint);
}

/* Whether a direction lies from `right` up to `left`, which are less than a half turn apart. */
static bool lies_within(vec direction, vec right, vec left)
{
    return cross(right, direction) >= 0.0 && cross(direction, left) > 0.0;
}

void muster_shine_round_corner(muster_beams *self, uint32_t point)
{
    if (self->rooms[point] == NO_JUT)
        return;
    const muster_mesh *mesh = self->mesh;
    corner reached = self->corners[point];
    const int32_t first = (int32_t)reached.triangle;
    const wedge walls = wedge_at(mesh, first, point);

    vec left = reached.heading, right = walls.first;
    if (cross(reached.heading, walls.last) > cross(walls.first, reached.heading)) {
        left = walls.last;
        right = reached.heading;
    }
    if (cross(right, left) <= 0.0)
        return;

    add_corner_waypoint(self, point, outward_of(walls));
    source from = {.point = widen(mesh->points[point]), .distance = reached.distance};
    vec end = walls.first;
    for (int32_t triangle = first; triangle >= 0; triangle = next_in_fan(mesh, triangle, point)) {
        const vec start = end;
        end = spoke(mesh, triangle, point, 2);
        if (lies_within(start, right, left) || lies_within(right, start, end))
            muster_beams_shine(self, from, (ray){from.point, left}, (ray){from.point, right},
                               (uint32_t)triangle);
    }
}
