/* Dijkstra's search over the sampled crossings. The way between two of them is found only once a
 * straight line would be an improvement. */
#include "world/paths/stairs/tour.h"

#include "base/heap.h"

#define START UINT32_MAX

typedef struct {
    double length;
    uint32_t previous;
} label;

typedef struct {
    muster_stairwells *wells;
    muster_tour *tour;
    label *labels; /* By crossing. */
    label goal;
    muster_heap open;
} search;

static double beeline(muster_point a, muster_point b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static muster_standpoint standpoint(const search *self, uint32_t after)
{
    return after == START ? self->tour->from
                          : muster_crossing_after(self->wells, self->wells->crossings.items[after]);
}

/* The lengths from a crossing to each way off the surface that it leads onto. */
static double *known_lengths(const muster_charted_surface *surface, uint32_t after)
{
    size_t row = 0;
    while (surface->ways_off.items[row] != (after ^ 1))
        row++;
    return surface->lengths + row * surface->ways_off.count;
}

static bool may_follow(const muster_stairwells *wells, uint32_t after, muster_crossing next)
{
    if (after != START && wells->crossings.items[after].threshold == next.threshold)
        return false;
    return !(next.onto == 1 && wells->thresholds.items[next.threshold].is_closed);
}

static void expand(search *self, uint32_t after, double so_far)
{
    muster_stairwells *wells = self->wells;
    muster_standpoint here = standpoint(self, after), goal = self->tour->to;
    if (here.surface == goal.surface &&
        so_far + beeline(here.point, goal.point) < self->goal.length) {
        double length = so_far + muster_stairwells_length(wells, here, goal);
        if (length < self->goal.length)
            self->goal = (label){length, after};
    }

    const muster_charted_surface *surface = &wells->surfaces[here.surface];
    double *known = after == START ? NULL : known_lengths(surface, after);
    for (size_t i = 0; i < surface->ways_off.count; i++) {
        uint32_t next = surface->ways_off.items[i];
        muster_crossing crossing = wells->crossings.items[next];
        muster_standpoint there = muster_crossing_before(wells, crossing);
        double to_beat = fmin(self->labels[next].length, self->goal.length);
        if (!may_follow(wells, after, crossing) ||
            so_far + beeline(here.point, there.point) >= to_beat)
            continue;
        double length =
            known && !isnan(known[i]) ? known[i] : muster_stairwells_length(wells, here, there);
        if (known)
            known[i] = length;
        if (so_far + length < to_beat) {
            self->labels[next] = (label){so_far + length, after};
            muster_heap_push(&self->open, so_far + length, next);
        }
    }
}

static void explore(search *self)
{
    expand(self, START, 0);
    while (self->open.count > 0) {
        muster_heap_entry next = muster_heap_pop(&self->open);
        if (next.key >= self->goal.length)
            break;
        if (next.key == self->labels[next.value].length)
            expand(self, next.value, next.key);
    }
}

static void trace_back(const search *self)
{
    muster_tour *tour = self->tour;
    for (uint32_t at = self->goal.previous; at != START; at = self->labels[at].previous)
        MUSTER_PUSH(tour->crossings, self->wells->crossings.items[at]);
    muster_crossing *all = tour->crossings.items;
    for (size_t i = 0, j = tour->crossings.count; i + 1 < j; i++, j--) {
        muster_crossing later = all[i];
        all[i] = all[j - 1];
        all[j - 1] = later;
    }
}

static bool locate(const muster_stairwells *wells, muster_standpoint at, muster_spot *spot)
{
    return muster_navmesh_locate(wells->surfaces[at.surface].navmesh, at.point, spot);
}

static void approach_from(const search *self, muster_standpoint from)
{
    muster_tour *tour = self->tour;
    muster_spot spot;
    if (from.surface != tour->to.surface || !locate(self->wells, from, &spot))
        return;
    const muster_navmesh *navmesh = self->wells->surfaces[from.surface].navmesh;
    muster_point goal = tour->to.point;
    muster_point near = muster_navmesh_nearest_reachable(navmesh, spot, goal).point;
    if (isnan(tour->nearest.x) || beeline(near, goal) < beeline(tour->nearest, goal))
        tour->nearest = near;
}

static void find_nearest(const search *self)
{
    approach_from(self, self->tour->from);
    for (uint32_t i = 0; i < self->wells->crossings.count; i++)
        if (isfinite(self->labels[i].length))
            approach_from(self, standpoint(self, i));
}

void muster_tour_find(muster_stairwells *wells, muster_tour *tour)
{
    tour->status = MUSTER_TRIP_BLOCKED;
    tour->nearest = (muster_point){NAN, NAN};
    muster_spot spot;
    bool has_goal = locate(wells, tour->to, &spot);
    if (!locate(wells, tour->from, &spot) || (!has_goal && !tour->wants_nearest))
        return;

    const label unreached = {INFINITY, START};
    search self = {wells, tour, MUSTER_NEW(label, wells->crossings.count), unreached, {0}};
    for (size_t i = 0; i < wells->crossings.count; i++)
        self.labels[i] = unreached;
    explore(&self);
    if (has_goal)
        tour->status = isfinite(self.goal.length) ? MUSTER_TRIP_FOUND : MUSTER_TRIP_UNREACHABLE;
    if (tour->status == MUSTER_TRIP_FOUND)
        trace_back(&self);
    else if (tour->wants_nearest)
        find_nearest(&self);
    free(self.labels);
    free(self.open.items);
}
