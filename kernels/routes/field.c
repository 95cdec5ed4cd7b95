/* Dijkstra's algorithm over the mesh's corners. The goal's edges shine beams outwards, and each
 * corner that a beam reaches shines one into the shadow behind it. The triangles that a beam
 * passes keep it as a window. A portal shines like an edge of the goal, once its twin is reached.
 */
#include "kernels/routes/field.h"

#include "base/headroom.h"
#include "base/heap.h"
#include "kernels/routes/crossings.h"

static const double TOLERANCE_M = 1e-6;

/* Room is measured up to this, and narrows towards a bottleneck by this much a metre. */
static const float MOST_ROOM_M = 40.0f, FUNNEL = 0.5f;

/* Ways lead this far into a portal's recess, so that nobody stops on its line. */
static const float PAST_PORTAL_M = 0.05f;

typedef struct {
    double x, y;
} vec;

typedef struct {
    vec through, direction; /* The direction has length 1. */
} ray;

/* Lies between two rays: parallel from a piece of the goal's edge, or spreading from a point. */
typedef struct {
    ray left, right;
    uint32_t waypoint, triangle;
} beam;

typedef struct {
    double distance;
    vec heading;       /* Of the beam that reached it. */
    uint32_t waypoint; /* Where that beam came from. */
    uint32_t triangle; /* The one whose wall starts here. */
} corner;

typedef struct {
    vec point, direction; /* The direction is zero unless the beam is parallel. */
    double distance;
} source;

typedef struct {
    const muster_mesh *mesh;
    corner *corners;
    muster_crossings crossings;
    muster_heap queue;    /* Of corners, and with numbers above theirs, of the crossings' probes. */
    double edge_distance; /* Of the edge that shines: 0 for the goal's. */
    uint32_t edge_portal; /* As a waypoint has it. */
    size_t edge_count, *last_edge; /* By triangle, the last that was looked for in it. */
    source source;                 /* Of the beam that is being spread. */
    MUSTER_ARRAY(beam) pending;
    MUSTER_ARRAY(muster_waypoint) waypoints;
    MUSTER_ARRAY(muster_window) windows;
    MUSTER_ARRAY(uint32_t) window_triangles;
    size_t afforded; /* So many windows are known to fit in memory. */
} solver;

static vec widen(muster_vec2 v)
{
    return (vec){v.x, v.y};
}

static muster_vec2 narrow(vec v)
{
    return muster_vec((float)v.x, (float)v.y);
}

static vec minus(vec a, vec b)
{
    return (vec){a.x - b.x, a.y - b.y};
}

static vec between(vec a, vec b, double share)
{
    return (vec){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static double dot(vec a, vec b)
{
    return a.x * b.x + a.y * b.y;
}

static double cross(vec a, vec b)
{
    return a.x * b.y - a.y * b.x;
}

static double length(vec v)
{
    return sqrt(dot(v, v));
}

static vec unit(vec v)
{
    double size = length(v);
    return size > 0.0 ? (vec){v.x / size, v.y / size} : v;
}

static vec reverse(vec v)
{
    return (vec){-v.x, -v.y};
}

static vec to_right(vec v)
{
    return (vec){v.y, -v.x};
}

static double leftward(ray line, vec point)
{
    return cross(line.direction, minus(point, line.through));
}

/* Shrinks [*from, *to] to where a value that runs from `first` to `last` is not negative. */
static void keep_positive(double first, double last, double *from, double *to)
{
    if (first < 0.0 && last < 0.0)
        *to = -INFINITY;
    else if (first < 0.0)
        *from = fmax(*from, first / (first - last));
    else if (last < 0.0)
        *to = fmin(*to, first / (first - last));
}

static bool is_parallel(const source *from)
{
    return from->direction.x != 0.0 || from->direction.y != 0.0;
}

static ray ray_through(const source *from, vec point)
{
    return (ray){point, is_parallel(from) ? from->direction : unit(minus(point, from->point))};
}

static double distance_at(const source *from, vec point)
{
    vec way = minus(point, from->point);
    return from->distance + (is_parallel(from) ? fabs(dot(way, from->direction)) : length(way));
}

static muster_half_plane half_plane(vec normal, vec through, muster_vec2 origin)
{
    return (muster_half_plane){narrow(normal), (float)dot(normal, minus(through, widen(origin)))};
}

static void keep_window(solver *self, const beam *light)
{
    muster_vec2 origin = self->waypoints.items[light->waypoint].line.a;
    muster_window window = {
        half_plane(to_right(light->left.direction), light->left.through, origin),
        half_plane(reverse(to_right(light->right.direction)), light->right.through, origin),
        light->waypoint,
    };
    MUSTER_PUSH(self->windows, window);
    MUSTER_PUSH(self->window_triangles, light->triangle);
}

static bool lights(const beam *light, vec point)
{
    return leftward(light->left, point) <= TOLERANCE_M &&
           leftward(light->right, point) >= -TOLERANCE_M;
}

static void reach_probes(solver *self, const beam *light)
{
    for (uint32_t number = self->crossings.first_in[light->triangle]; number;) {
        muster_probe *probe = &self->crossings.probes.items[number - 1];
        double distance = distance_at(&self->source, widen(probe->point));
        if (lights(light, widen(probe->point)) && distance < probe->distance - TOLERANCE_M) {
            probe->distance = distance;
            muster_heap_push(&self->queue, distance, self->mesh->point_count + number - 1);
        }
        number = probe->next;
    }
}

static void reach_corner(solver *self, const beam *light, uint32_t point)
{
    vec where = widen(self->mesh->points[point]);
    if (!lights(light, where))
        return;
    corner *reached = &self->corners[point];
    double distance = distance_at(&self->source, where);
    if (distance < reached->distance - TOLERANCE_M) {
        reached->distance = distance;
        reached->heading = ray_through(&self->source, where).direction;
        reached->waypoint = light->waypoint;
        muster_heap_push(&self->queue, distance, point);
    }
}

/* Whether a way through `point` beats this beam at `far`, and so everywhere between the two. */
static bool outdone(const solver *self, uint32_t point, vec far)
{
    double other =
        self->corners[point].distance + length(minus(far, widen(self->mesh->points[point])));
    return other + 100 * TOLERANCE_M < distance_at(&self->source, far);
}

static void pass_side(solver *self, beam light, int side)
{
    const muster_triangle *triangle = &self->mesh->triangles[light.triangle];
    uint32_t right_point = triangle->corner[side], left_point = triangle->corner[(side + 1) % 3];
    vec right = widen(self->mesh->points[right_point]),
        left = widen(self->mesh->points[left_point]);
    ray right_ray = ray_through(&self->source, right), left_ray = ray_through(&self->source, left);
    if (triangle->across[side] < 0 || leftward(right_ray, left) <= 0.0)
        return;

    double from = 0.0, to = 1.0;
    keep_positive(leftward(light.right, right), leftward(light.right, left), &from, &to);
    keep_positive(-leftward(light.left, right), -leftward(light.left, left), &from, &to);
    if (to - from <= 1e-12 || outdone(self, right_point, between(right, left, to)) ||
        outdone(self, left_point, between(right, left, from)))
        return;

    if (from == 0.0)
        light.right = right_ray;
    if (to == 1.0)
        light.left = left_ray;
    light.triangle = (uint32_t)triangle->across[side];
    MUSTER_PUSH(self->pending, light);
}

/* Shines from the newest waypoint, which lies in `triangle`. */
static void shine(solver *self, source from, ray left, ray right, uint32_t triangle)
{
    self->source = from;
    MUSTER_PUSH(self->pending, (beam){left, right, (uint32_t)self->waypoints.count - 1, triangle});
    while (self->pending.count > 0) {
        beam light = self->pending.items[--self->pending.count];
        keep_window(self, &light);
        if (self->crossings.first_in)
            reach_probes(self, &light);
        for (int i = 0; i < 3; i++)
            reach_corner(self, &light, self->mesh->triangles[light.triangle].corner[i]);
        for (int i = 0; i < 3; i++)
            pass_side(self, light, i);
    }
}

static void add_goal_waypoint(solver *self, vec a, vec b)
{
    muster_waypoint goal = {.line = {narrow(a), narrow(b)},
                            .distance = (float)self->edge_distance,
                            .room = MOST_ROOM_M,
                            .portal = self->edge_portal};
    MUSTER_PUSH(self->waypoints, goal);
}

static void shine_from_goal_point(solver *self, vec point, vec left, vec right, uint32_t triangle)
{
    add_goal_waypoint(self, point, point);
    shine(self, (source){.point = point, .distance = self->edge_distance}, (ray){point, left},
          (ray){point, right}, triangle);
}

/* Shines from the part of a goal's edge that lies in one triangle, and round that part's ends. */
static void shine_from_goal_edge(solver *self, vec a, vec b, vec after, uint32_t triangle)
{
    double from = 0.0, to = 1.0;
    bool starts_at_wall = false, ends_at_wall = false;
    for (int side = 0; side < 3; side++) {
        muster_segment line = muster_mesh_side(self->mesh, triangle, side);
        /* Not scaled to length 1, so that an end on the rim is found to be exactly on it. */
        ray rim = {widen(line.a), minus(widen(line.b), widen(line.a))};
        bool wall = self->mesh->triangles[triangle].across[side] < 0;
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
    shine(self, (source){first, out, self->edge_distance}, (ray){last, out}, (ray){first, out},
          triangle);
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
    size_t steps = (size_t)(length(minus(b, a)) / self->mesh->margin) + 1;
    for (size_t step = 0; step <= steps; step++) {
        vec point = between(a, b, (double)step / (double)steps);
        muster_bucket near = muster_index_near(&self->mesh->index, narrow(point));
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
    for (uint32_t probe = 0; probe < self->crossings.probes.count; probe++)
        if (self->crossings.probes.items[probe].distance == 0.0)
            muster_heap_push(&self->queue, 0.0, self->mesh->point_count + probe);
}

static void shine_from_portal(solver *self, uint32_t probe, double distance)
{
    if (distance != self->crossings.probes.items[probe].distance)
        return;
    const int32_t index = muster_crossings_settle(&self->crossings, probe);
    if (index < 0)
        return;
    const muster_portal *portal = &self->crossings.tolls.portals[index];
    const muster_segment edge = {muster_portal_point(portal, portal->half_width, -PAST_PORTAL_M),
                                 muster_portal_point(portal, -portal->half_width, -PAST_PORTAL_M)};
    self->edge_distance = distance + self->crossings.tolls.metres[index];
    self->edge_portal = (uint32_t)index + 1;
    shine_from_edge(self, edge, edge.b);
}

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

static float free_distance(const solver *self, uint32_t point, vec direction)
{
    const muster_mesh *mesh = self->mesh;
    int32_t triangle = (int32_t)self->corners[point].triangle;
    while (next_in_fan(mesh, triangle, point) >= 0 &&
           cross(direction, spoke(mesh, triangle, point, 2)) < 0.0)
        triangle = next_in_fan(mesh, triangle, point);
    muster_footing from = {mesh->points[point], triangle};
    return MOST_ROOM_M * muster_mesh_cast(mesh, from, muster_scale(narrow(direction), MOST_ROOM_M));
}

static void add_corner_waypoint(solver *self, uint32_t point, vec outward)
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

static void shine_round_corner(solver *self, uint32_t point)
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
            shine(self, from, (ray){from.point, left}, (ray){from.point, right},
                  (uint32_t)triangle);
    }
}

/* Sorts the windows by triangle. */
static muster_field collect(solver *self)
{
    muster_field field = {
        .starts = MUSTER_NEW(uint32_t, (size_t)self->mesh->triangle_count + 1),
        .windows = MUSTER_NEW(muster_window, self->windows.count),
        .waypoints = self->waypoints.items,
        .window_count = (uint32_t)self->windows.count,
        .waypoint_count = (uint32_t)self->waypoints.count,
    };
    for (size_t i = 0; i < self->windows.count; i++)
        field.starts[self->window_triangles.items[i]]++;
    for (uint32_t triangle = 0; triangle < self->mesh->triangle_count; triangle++)
        field.starts[triangle + 1] += field.starts[triangle];
    for (size_t i = self->windows.count; i-- > 0;)
        field.windows[--field.starts[self->window_triangles.items[i]]] = self->windows.items[i];
    return field;
}

muster_field muster_field_create(const muster_mesh *mesh, const muster_outline *goal)
{
    return muster_field_create_across(mesh, goal, (muster_tolls){0});
}

/* In a hall of pillars, windows grow much faster than corners, so only trying tells how many. */
static muster_status check_room(solver *self, muster_error *error)
{
    if (self->windows.count < self->afforded)
        return MUSTER_OK;
    self->afforded = self->windows.count + self->windows.count / 4;
    /* A quarter more, and then a sorted copy of all. */
    return muster_headroom_check(self->windows.count * sizeof(muster_window) * 3 / 2,
                                 (muster_source){0}, "routes round so many corners", error);
}

static muster_status solve(const muster_mesh *mesh, const muster_outline *goal, muster_tolls tolls,
                           size_t afforded, muster_field *field, muster_error *error)
{
    solver self = {.mesh = mesh,
                   .afforded = afforded,
                   .corners = MUSTER_NEW(corner, mesh->point_count),
                   .crossings = muster_crossings_create(mesh, goal, tolls),
                   .last_edge = MUSTER_NEW(size_t, mesh->triangle_count)};
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        for (int side = 0; side < 3; side++)
            if (mesh->triangles[triangle].across[side] < 0)
                self.corners[mesh->triangles[triangle].corner[side]] =
                    (corner){.distance = INFINITY, .triangle = triangle};

    shine_from_goal(&self, goal);
    muster_status status = MUSTER_OK;
    while (self.queue.count > 0 && (status = check_room(&self, error)) == MUSTER_OK) {
        muster_heap_entry nearest = muster_heap_pop(&self.queue);
        if (nearest.value >= mesh->point_count)
            shine_from_portal(&self, nearest.value - mesh->point_count, nearest.key);
        else if (nearest.key == self.corners[nearest.value].distance)
            shine_round_corner(&self, nearest.value);
    }

    *field = status == MUSTER_OK ? collect(&self) : (muster_field){0};
    if (status != MUSTER_OK)
        free(self.waypoints.items);
    muster_crossings_release(&self.crossings);
    free(self.last_edge);
    free(self.corners);
    free(self.queue.items);
    free(self.pending.items);
    free(self.windows.items);
    free(self.window_triangles.items);
    return status;
}

muster_field muster_field_create_across(const muster_mesh *mesh, const muster_outline *goal,
                                        muster_tolls tolls)
{
    muster_field field;
    solve(mesh, goal, tolls, SIZE_MAX, &field, NULL);
    return field;
}

muster_status muster_field_afford(const muster_mesh *mesh, const muster_outline *goal,
                                  muster_tolls tolls, muster_field *field, muster_error *error)
{
    const size_t few_windows = 1 << 19;
    return solve(mesh, goal, tolls, few_windows, field, error);
}

void muster_field_release(muster_field *field)
{
    free(field->starts);
    free(field->windows);
    free(field->waypoints);
    *field = (muster_field){0};
}
