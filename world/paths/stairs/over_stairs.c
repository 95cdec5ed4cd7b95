/* A tour cuts a row into stretches. Each surface answers all of its stretches in one batch, and the
 * answers are then joined. */
#include "world/paths/stairs/over_stairs.h"

#include "world/paths/stairs/tour.h"

/* Findings that are read row by row. */
typedef struct {
    muster_findings found;
    uint32_t row;
    size_t point;
} cursor;

typedef struct {
    MUSTER_ARRAY(muster_leg) legs;
    cursor answers;
} stretches;

typedef struct {
    const muster_passage *passage;
    const muster_inquiry *inquiry;
    muster_findings *findings;
    muster_stairwells wells;
    stretches *by_surface;
    uint32_t *stretch_counts;     /* By row; 0 for one that stays as it is. */
    MUSTER_ARRAY(uint32_t) order; /* The surface of each stretch, row after row. */

    muster_polyline points;
    MUSTER_ARRAY(double) speeds;
    MUSTER_ARRAY(uint32_t) surfaces;
} job;

muster_status muster_storey_answer(const muster_storey *storey, muster_chart_def def,
                                   const muster_inquiry *inquiry, muster_findings *findings,
                                   muster_error *error)
{
    muster_chart *chart = muster_atlas_take(storey->atlas, def);
    muster_status status = muster_chart_answer(chart, inquiry, findings, error);
    muster_atlas_put_back(storey->atlas, chart);
    return status;
}

/* No way that leaves the surface and comes back is shorter than this. */
static double least_detour(const muster_stairwells *wells, const muster_tour *tour)
{
    double out = INFINITY, back = INFINITY;
    for (size_t i = 0; i < wells->thresholds.count; i++) {
        const muster_threshold *line = &wells->thresholds.items[i];
        for (int side = 0; side < 2; side++) {
            if (line->surface[side] != tour->from.surface)
                continue;
            muster_point a = line->a[side], from = tour->from.point, to = tour->to.point;
            out = fmin(out, hypot(from.x - a.x, from.y - a.y) - line->width);
            back = fmin(back, hypot(to.x - a.x, to.y - a.y) - line->width);
        }
    }
    return out + back;
}

static bool needs_tour(const job *self, uint32_t row, const muster_tour *tour)
{
    muster_point from = tour->from.point, to = tour->to.point;
    if (!(isfinite(from.x) && isfinite(from.y) && isfinite(to.x) && isfinite(to.y)))
        return false;
    if (self->findings->statuses[row] == MUSTER_TRIP_FOUND)
        return least_detour(&self->wells, tour) < self->findings->lengths[row];
    return self->findings->statuses[row] != MUSTER_TRIP_OVER_BUDGET;
}

static void add_stretch(job *self, uint32_t row, muster_standpoint from, muster_standpoint to)
{
    MUSTER_PUSH(self->by_surface[from.surface].legs, (muster_leg){from.point, to.point});
    MUSTER_PUSH(self->order, from.surface);
    self->stretch_counts[row]++;
}

static void plan_row(job *self, uint32_t row)
{
    muster_findings *findings = self->findings;
    muster_tour tour = {.from = {self->passage->from, self->inquiry->legs[row].from},
                        .to = {self->passage->to, self->inquiry->legs[row].to},
                        .wants_nearest = findings->nearest != NULL};
    if (!needs_tour(self, row, &tour))
        return;
    muster_tour_find(&self->wells, &tour);
    if (findings->nearest)
        findings->nearest[row] = tour.nearest;
    if (tour.from.surface != tour.to.surface)
        findings->statuses[row] = (uint8_t)tour.status;
    if (tour.crossings.count == 0)
        return;

    muster_tour_tighten(&self->wells, &tour);
    muster_standpoint here = tour.from;
    for (size_t i = 0; i < tour.crossings.count; i++) {
        add_stretch(self, row, here, muster_crossing_before(&self->wells, tour.crossings.items[i]));
        here = muster_crossing_after(&self->wells, tour.crossings.items[i]);
    }
    add_stretch(self, row, here, tour.to);
    free(tour.crossings.items);
}

static muster_status find_stretches(job *self, uint32_t surface, muster_error *error)
{
    stretches *there = &self->by_surface[surface];
    if (there->legs.count == 0 && surface != self->passage->from)
        return MUSTER_OK;
    muster_inquiry inquiry = *self->inquiry;
    inquiry.legs = there->legs.items;
    inquiry.count = (uint32_t)there->legs.count;
    inquiry.method.wants_nearest = false;
    inquiry.searcher = NULL;
    inquiry.before = NULL;
    MUSTER_TRY(muster_storey_answer(&self->wells.building->storeys[surface], self->passage->chart,
                                    &inquiry, &there->answers.found, error));
    self->findings->visited += there->answers.found.visited;
    if (surface == self->passage->from)
        self->findings->cell_size = there->answers.found.cell_size;
    return MUSTER_OK;
}

/* Copies the points of the next row, and moves on. */
static void take_row(job *self, cursor *from, uint32_t surface)
{
    const muster_findings *found = &from->found;
    uint32_t count = found->point_counts ? found->point_counts[from->row] : 0;
    for (uint32_t i = 0; i < count; i++, from->point++) {
        MUSTER_PUSH(self->points, found->points[from->point]);
        MUSTER_PUSH(self->surfaces, surface);
        if (found->speeds)
            MUSTER_PUSH(self->speeds, found->speeds[from->point]);
    }
    from->row++;
}

static void drop_points_from(job *self, size_t first)
{
    self->points.count = self->surfaces.count = first;
    self->speeds.count = self->inquiry->method.smooth ? first : 0;
}

static void join_row(job *self, uint32_t row, const uint32_t *surfaces)
{
    muster_findings *findings = self->findings;
    size_t first = self->points.count;
    uint8_t status = MUSTER_TRIP_FOUND;
    double length = 0;
    for (uint32_t i = 0; i < self->stretch_counts[row]; i++) {
        cursor *next = &self->by_surface[surfaces[i]].answers;
        if (status == MUSTER_TRIP_FOUND)
            status = next->found.statuses[next->row];
        length += next->found.lengths[next->row];
        take_row(self, next, surfaces[i]);
    }
    /* The navmesh has found a way, so only cells or the budget can stand in it. */
    findings->too_coarse[row] = status != MUSTER_TRIP_FOUND && status != MUSTER_TRIP_OVER_BUDGET;
    findings->statuses[row] = findings->too_coarse[row] ? MUSTER_TRIP_UNREACHABLE : status;
    findings->lengths[row] = length;
    if (status != MUSTER_TRIP_FOUND)
        drop_points_from(self, first);
}

static void join_rows(job *self)
{
    muster_findings *findings = self->findings;
    cursor direct = {.found = *findings};
    size_t joined = 0;
    for (uint32_t row = 0; row < self->inquiry->count; row++) {
        size_t first = self->points.count;
        take_row(self, &direct, self->passage->from);
        if (self->stretch_counts[row] > 0) {
            drop_points_from(self, first);
            join_row(self, row, self->order.items + joined);
            joined += self->stretch_counts[row];
        }
        if (findings->point_counts)
            findings->point_counts[row] = (uint32_t)(self->points.count - first);
    }
    free(findings->points);
    free(findings->speeds);
    free(findings->surfaces);
    findings->points = self->points.items;
    findings->speeds = self->speeds.items;
    findings->surfaces = self->surfaces.items;
    findings->point_count = self->points.count;
}

static muster_status carry_out(job *self, const muster_building *building, muster_error *error)
{
    MUSTER_TRY(muster_stairwells_open(&self->wells, building, self->passage->chart, error));
    for (uint32_t row = 0; row < self->inquiry->count; row++) {
        /* Each stretch has a point at least. */
        size_t least_points = self->inquiry->method.wants_points ? self->order.count : 0;
        MUSTER_TRY(
            muster_inquiry_check(self->inquiry, least_points, self->findings->visited, error));
        plan_row(self, row);
    }
    self->findings->visited += self->wells.visited;
    for (uint32_t i = 0; i < building->floor_count + building->stair_count; i++)
        MUSTER_TRY(find_stretches(self, i, error));
    join_rows(self);
    return muster_inquiry_check(self->inquiry, self->findings->point_count, self->findings->visited,
                                error);
}

muster_status muster_take_stairs(const muster_building *building, const muster_passage *passage,
                                 const muster_inquiry *inquiry, muster_findings *findings,
                                 muster_error *error)
{
    uint32_t surface_count = building->floor_count + building->stair_count;
    job self = {.passage = passage,
                .inquiry = inquiry,
                .findings = findings,
                .by_surface = MUSTER_NEW(stretches, surface_count),
                .stretch_counts = MUSTER_NEW(uint32_t, inquiry->count)};
    muster_status status = carry_out(&self, building, error);
    muster_stairwells_close(&self.wells);
    for (uint32_t i = 0; i < surface_count; i++) {
        free(self.by_surface[i].legs.items);
        muster_findings_release(&self.by_surface[i].answers.found);
    }
    free(self.by_surface);
    free(self.stretch_counts);
    free(self.order.items);
    return status;
}
