/* Dijkstra's algorithm over the mesh's corners. The goal's edges shine beams outwards, and each
 * corner that a beam reaches shines one into the shadow behind it. A portal shines like an edge
 * of the goal, once its twin is reached. */
#include "kernels/routes/field.h"

#include "base/headroom.h"
#include "kernels/routes/solver/shadows.h"

/* Ways lead this far into a portal's recess, so that nobody stops on its line. */
static const float PAST_PORTAL_M = 0.05f;

typedef struct {
    muster_beams beams;
    double edge_distance;          /* Of the edge that shines: 0 for the goal's. */
    uint32_t edge_portal;          /* As a waypoint has it. */
    size_t edge_count, *last_edge; /* By triangle, the last that was looked for in it. */
} solver;

static void add_goal_waypoint(solver *self, vec a, vec b)
{
    muster_waypoint goal = {.line = {narrow(a), narrow(b)},
                            .distance = (float)self->edge_distance,
                            .room = MUSTER_MOST_ROOM_M,
                            .portal = self->edge_portal};
    MUSTER_PUSH(self->beams.waypoints, goal);
}

static void shine_from_goal_point(solver *self, vec point, vec left, vec right, uint32_t triangle)
{
    add_goal_waypoint(self, point, point);
    muster_beams_shine(&self->beams, (source){.point = point, .distance = self->edge_distance},
                       (ray){point, left}, (ray){point, right}, triangle);
}

/* Shines from the part of a goal's edge that lies in one triangle, and round that part's ends. */
static void shine_from_goal_edge(solver *self, vec a, vec b, vec after, uint32_t triangle)
{
    double from = 0.0, to = 1.0;
    bool starts_at_wall = false, ends_at_wall = false;
    for (int side = 0; side < 3; side++) {
        muster_segment line = muster_mesh_side(self->beams.mesh, triangle, side);
        /* Not scaled to length 1, so that an end on the rim is found to be exactly on it. */
        ray rim = {widen(line.a), minus(widen(line.b), widen(line.a))};
        bool wall = self->beams.mesh->triangles[triangle].across[side] < 0;
        double was_from = from, was_to = to;
        keep_positive(leftward(rim, a), leftward(rim, b), &from, &to);
        starts_at_wall = from > was_from ? wall : starts_at_wall;
        ends_at_wall = to < was_to ? wall : ends_at_wall;
    }
    if (from > to)
        return;

    vec first = between(a, b, from), last = between(a, b, to);
    vec run = unit(minus(b, a)), out = to_right(run), next_out = to_right(unit(minus(after, b)));
    add_goal_waypoint(self, first, last);
    muster_beams_shine(&self->beams, (source){first, out, self->edge_distance}, (ray){last, out},
                       (ray){first, out}, triangle);
    if (starts_at_wall)
        shine_from_goal_point(self, first, out, reverse(run), triangle);
    if (ends_at_wall)
        shine_from_goal_point(self, last, run, out, triangle);
    else if (to == 1.0 && cross(out, next_out) > 0.0)
        shine_from_goal_point(self, last, next_out, out, triangle);
}

/* Shines to the right of an edge, from each triangle that it runs through. */
static void shine_from_edge(solver *self, muster_segment edge, muster_vec2 after)
{
    const vec a = widen(edge.a), b = widen(edge.b);
    self->edge_count++;
    /* Steps of the index's margin meet every triangle on the edge. */
    size_t steps = (size_t)(length(minus(b, a)) / self->beams.mesh->margin) + 1;
    for (size_t step = 0; step <= steps; step++) {
        vec point = between(a, b, (double)step / (double)steps);
        muster_bucket near = muster_index_near(&self->beams.mesh->index, narrow(point));
        for (const uint32_t *item = near.begin; item < near.end; item++) {
            if (self->last_edge[*item] != self->edge_count)
                shine_from_goal_edge(self, a, b, widen(after), *item);
            self->last_edge[*item] = self->edge_count;
        }
    }
}

static void shine_from_goal(solver *self, const muster_outline *goal)
{
    for (size_t first = 0, end; first < goal->count; first = end) {
        end = muster_outline_ring_end(goal, first);
        for (size_t i = first; i < end; i++)
            shine_from_edge(self, goal->items[i], goal->items[i + 1 < end ? i + 1 : first].b);
    }
    for (uint32_t probe = 0; probe < self->beams.crossings.probes.count; probe++)
        if (self->beams.crossings.probes.items[probe].distance == 0.0)
            muster_heap_push(&self->beams.queue, 0.0, self->beams.mesh->point_count + probe);
}

static void shine_from_portal(solver *self, uint32_t probe, double distance)
{
    if (distance != self->beams.crossings.probes.items[probe].distance)
        return;
    const int32_t index = muster_crossings_settle(&self->beams.crossings, probe);
    if (index < 0)
        return;
    const muster_portal *portal = &self->beams.crossings.tolls.portals[index];
    const muster_segment edge = {muster_portal_point(portal, portal->half_width, -PAST_PORTAL_M),
                                 muster_portal_point(portal, -portal->half_width, -PAST_PORTAL_M)};
    self->edge_distance = distance + self->beams.crossings.tolls.metres[index];
    self->edge_portal = (uint32_t)index + 1;
    shine_from_edge(self, edge, edge.b);
}

muster_field muster_field_create(const muster_mesh *mesh, const muster_outline *goal)
{
    return muster_field_create_across(mesh, goal, (muster_tolls){0});
}

/* In a hall of pillars, windows grow much faster than corners, so only trying tells how many. */
static muster_status check_room(size_t windows, size_t *afforded, muster_error *error)
{
    if (windows < *afforded)
        return MUSTER_OK;
    *afforded = windows + windows / 4;
    /* A quarter more, and then a sorted copy of all. */
    return muster_headroom_check(windows * sizeof(muster_window) * 3 / 2, (muster_source){0},
                                 "routes round so many corners", error);
}

/* So many windows as are `afforded` are known to fit in memory. */
static muster_status solve(const muster_mesh *mesh, const float *rooms, const muster_outline *goal,
                           muster_tolls tolls, size_t afforded, muster_field *field,
                           muster_error *error)
{
    solver self = {.beams =
                       muster_beams_create(mesh, rooms, muster_crossings_create(mesh, goal, tolls)),
                   .last_edge = MUSTER_NEW(size_t, mesh->triangle_count)};
    muster_beams *beams = &self.beams;
    shine_from_goal(&self, goal);
    muster_status status = MUSTER_OK;
    while (beams->queue.count > 0 &&
           (status = check_room(beams->windows.count, &afforded, error)) == MUSTER_OK) {
        muster_heap_entry nearest = muster_heap_pop(&beams->queue);
        if (nearest.value >= mesh->point_count)
            shine_from_portal(&self, nearest.value - mesh->point_count, nearest.key);
        else if (nearest.key == beams->corners[nearest.value].distance)
            muster_shine_round_corner(beams, nearest.value);
    }

    *field = status == MUSTER_OK ? muster_beams_collect(beams) : (muster_field){0};
    muster_beams_release(beams);
    free(self.last_edge);
    return status;
}

muster_field muster_field_create_across(const muster_mesh *mesh, const muster_outline *goal,
                                        muster_tolls tolls)
{
    muster_field field;
    float *rooms = muster_corner_rooms(mesh);
    solve(mesh, rooms, goal, tolls, SIZE_MAX, &field, NULL);
    free(rooms);
    return field;
}

muster_status muster_field_afford(const muster_mesh *mesh, const float *rooms,
                                  const muster_outline *goal, muster_tolls tolls,
                                  muster_field *field, muster_error *error)
{
    const size_t few_windows = 1 << 19;
    return solve(mesh, rooms, goal, tolls, few_windows, field, error);
}

void muster_field_release(muster_field *field)
{
    free(field->starts);
    free(field->windows);
    free(field->waypoints);
    *field = (muster_field){0};
}
