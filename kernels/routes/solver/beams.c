#include "kernels/routes/solver/beams.h"

static const double TOLERANCE_M = 1e-6;

enum { USUAL_WINDOWS = 4 }; /* To a triangle. */

muster_beams muster_beams_create(const muster_mesh *mesh, const float *rooms,
                                 muster_crossings crossings)
{
    muster_beams self = {mesh, rooms, MUSTER_NEW(corner, mesh->point_count), crossings,
                         .rivals = muster_rivals_create(3 * (size_t)mesh->triangle_count)};
    const size_t usual = USUAL_WINDOWS * (size_t)mesh->triangle_count;
    self.windows.items = muster_reserve(NULL, &self.windows.capacity, usual, sizeof(muster_window));
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        for (int side = 0; side < 3; side++)
            if (mesh->triangles[triangle].across[side] < 0)
                self.corners[mesh->triangles[triangle].corner[side]] =
                    (corner){.distance = INFINITY, .triangle = triangle};
    return self;
}

void muster_beams_release(muster_beams *self)
{
    muster_crossings_release(&self->crossings);
    muster_rivals_release(&self->rivals);
    free(self->corners);
    free(self->queue.items);
    free(self->pending.items);
    free(self->waypoints.items);
    free(self->windows.items);
    free(self->window_triangles.items);
}

static muster_half_plane half_plane(vec normal, vec through, muster_vec2 origin)
{
    return (muster_half_plane){narrow(normal), (float)dot(normal, minus(through, widen(origin)))};
}

static void keep_window(muster_beams *self, const beam *light)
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

static void reach_probes(muster_beams *self, const beam *light)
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

static void reach_corner(muster_beams *self, const beam *light, uint32_t point)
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
static bool outdone(const muster_beams *self, uint32_t point, vec far)
{
    double other =
        self->corners[point].distance + length(minus(far, widen(self->mesh->points[point])));
    return other + 100 * TOLERANCE_M < distance_at(&self->source, far);
}

static void pass_side(muster_beams *self, const beam *light, int side)
{
    const muster_triangle *triangle = &self->mesh->triangles[light->triangle];
    if (triangle->across[side] < 0)
        return;
    uint32_t right_point = triangle->corner[side], left_point = triangle->corner[(side + 1) % 3];
    vec right = widen(self->mesh->points[right_point]),
        left = widen(self->mesh->points[left_point]);
    muster_span lit = {0.0, 1.0};
    keep_positive(leftward(light->right, right), leftward(light->right, left), &lit.from, &lit.to);
    keep_positive(-leftward(light->left, right), -leftward(light->left, left), &lit.from, &lit.to);
    if (lit.to - lit.from <= 1e-12)
        return;
    const ray right_ray = ray_through(&self->source, right);
    if (leftward(right_ray, left) <= 0.0 ||
        outdone(self, right_point, between(right, left, lit.to)) ||
        outdone(self, left_point, between(right, left, lit.from)))
        return;

    muster_span won = lit;
    if (!is_parallel(&self->source) &&
        !muster_rivals_contest(&self->rivals, 3 * (size_t)light->triangle + (size_t)side, right,
                               left, &won))
        return;
    ray new_right = light->right, new_left = light->left;
    if (won.from == 0.0)
        new_right = right_ray;
    else if (won.from > lit.from)
        new_right = ray_through(&self->source, between(right, left, won.from));
    if (won.to == 1.0)
        new_left = ray_through(&self->source, left);
    else if (won.to < lit.to)
        new_left = ray_through(&self->source, between(right, left, won.to));
    const uint32_t beyond = (uint32_t)triangle->across[side];
    const int entry = muster_triangle_corner_of(&self->mesh->triangles[beyond], left_point);
    MUSTER_PUSH(self->pending, (beam){new_left, new_right, light->waypoint, beyond, entry});
}

static void cross_triangle(muster_beams *self, const beam *light)
{
    const uint32_t *corners = self->mesh->triangles[light->triangle].corner;
    const int entry = light->entry;
    if (entry < 0) {
        for (int i = 0; i < 3; i++)
            reach_corner(self, light, corners[i]);
        for (int side = 0; side < 3; side++)
            pass_side(self, light, side);
        return;
    }
    /* It has met the ends of the side by which it came, and does not turn back. */
    reach_corner(self, light, corners[(entry + 2) % 3]);
    pass_side(self, light, entry == 0);
    pass_side(self, light, 2 - (entry == 2));
}

void muster_beams_shine(muster_beams *self, source from, ray left, ray right, uint32_t triangle)
{
    self->source = from;
    if (!is_parallel(&from))
        muster_rivals_enter(&self->rivals, &from);
    MUSTER_PUSH(self->pending,
                (beam){left, right, (uint32_t)self->waypoints.count - 1, triangle, -1});
    while (self->pending.count > 0) {
        beam light = self->pending.items[--self->pending.count];
        keep_window(self, &light);
        if (self->crossings.first_in)
            reach_probes(self, &light);
        cross_triangle(self, &light);
    }
}

muster_field muster_beams_collect(muster_beams *self)
{
    muster_rivals_release(&self->rivals); /* The sorted copy can have their memory. */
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
    self->waypoints.items = NULL;
    return field;
}
