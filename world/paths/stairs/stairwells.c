#include "world/paths/stairs/stairwells.h"

#include "world/paths/chart/graphs.h"

/* A threshold is probed finely for where a body fits, and sampled coarsely there. */
static const double PROBE_M = 0.005, SPACING_M = 0.25;
enum { MOST_PROBES = 2048, MOST_GAPS = 16 };

static muster_standpoint on_side(const muster_stairwells *wells, muster_crossing crossing,
                                 uint32_t side)
{
    const muster_threshold *line = &wells->thresholds.items[crossing.threshold];
    muster_point a = line->a[side], b = line->b[side];
    double share = crossing.along / line->width;
    return (muster_standpoint){line->surface[side],
                               {a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)}};
}

muster_standpoint muster_crossing_before(const muster_stairwells *wells, muster_crossing crossing)
{
    return on_side(wells, crossing, !crossing.onto);
}

muster_standpoint muster_crossing_after(const muster_stairwells *wells, muster_crossing crossing)
{
    return on_side(wells, crossing, crossing.onto);
}

double muster_stairwells_length(muster_stairwells *wells, muster_standpoint from,
                                muster_standpoint to)
{
    muster_trip trip = {from.point, to.point, MUSTER_USUAL_BUDGET, false};
    muster_path path = {0};
    muster_navmesh_shortest(wells->surfaces[from.surface].navmesh, NULL, wells->searcher, &trip,
                            &path);
    free(path.points.items);
    wells->visited += path.visited;
    return path.status == MUSTER_TRIP_FOUND ? path.length : INFINITY;
}

static bool fits(const muster_stairwells *wells, uint32_t threshold, double along)
{
    for (uint32_t side = 0; side < 2; side++) {
        muster_standpoint at = on_side(wells, (muster_crossing){threshold, 0, along}, side);
        muster_spot spot;
        if (!muster_navmesh_locate(wells->surfaces[at.surface].navmesh, at.point, &spot))
            return false;
    }
    return true;
}

static void sample_opening(muster_stairwells *wells, uint32_t threshold, double from, double to)
{
    const muster_threshold *line = &wells->thresholds.items[threshold];
    int gaps = (int)ceil((to - from) / line->spacing);
    for (int i = 0; i <= gaps; i++) {
        double along = i == gaps ? to : from + (to - from) * i / gaps;
        for (uint32_t onto = 0; onto < 2; onto++) {
            MUSTER_PUSH(wells->surfaces[line->surface[!onto]].ways_off,
                        (uint32_t)wells->crossings.count);
            MUSTER_PUSH(wells->crossings, (muster_crossing){threshold, onto, along});
        }
    }
}

static void sample_threshold(muster_stairwells *wells, uint32_t threshold)
{
    double width = wells->thresholds.items[threshold].width;
    /* An even number, so that the middle is tried. */
    int probes = 2 * (int)ceil(fmin(width / PROBE_M, MOST_PROBES) / 2), first = 0;
    for (int i = 0; i <= probes + 1; i++) {
        if (i <= probes && fits(wells, threshold, width * i / probes))
            continue;
        if (first < i)
            sample_opening(wells, threshold, width * first / probes, width * (i - 1) / probes);
        first = i + 1;
    }
}

static muster_point local(const muster_stairwells *wells, uint32_t surface, muster_point point)
{
    muster_point origin = wells->building->storeys[surface].origin;
    return (muster_point){point.x - origin.x, point.y - origin.y};
}

static void add_thresholds(muster_stairwells *wells, uint32_t index, bool is_closed)
{
    const muster_stair *stair = &wells->building->stairs[index];
    uint32_t flight = wells->building->floor_count + index;
    const muster_stair_end ends[] = {stair->top, stair->bottom};
    const muster_point on_flight[][2] = {{stair->top.a, stair->top.b},
                                         {stair->foot[0], stair->foot[1]}};
    for (size_t i = 0; i < MUSTER_COUNT_OF(ends); i++) {
        uint32_t floor = ends[i].floor;
        muster_threshold line = {
            .surface = {floor, flight},
            .a = {local(wells, floor, ends[i].a), local(wells, flight, on_flight[i][0])},
            .b = {local(wells, floor, ends[i].b), local(wells, flight, on_flight[i][1])},
            .width = stair->width,
            .spacing = fmax(SPACING_M, stair->width / MOST_GAPS),
            .is_closed = is_closed,
        };
        MUSTER_PUSH(wells->thresholds, line);
        sample_threshold(wells, (uint32_t)wells->thresholds.count - 1);
    }
}

muster_status muster_stairwells_open(muster_stairwells *wells, const muster_building *building,
                                     muster_chart_def def, muster_error *error)
{
    uint32_t count = building->floor_count + building->stair_count;
    *wells = (muster_stairwells){.building = building,
                                 .surfaces = MUSTER_NEW(muster_charted_surface, count),
                                 .searcher = muster_navmesh_searcher_create()};
    def.cell_size = 0; /* A navmesh has none. */
    for (uint32_t i = 0; i < count; i++) {
        muster_charted_surface *surface = &wells->surfaces[i];
        muster_graphs graphs;
        surface->chart = muster_atlas_take(building->storeys[i].atlas, def);
        MUSTER_TRY(muster_chart_prepare(
            surface->chart, &(muster_method){.graph = MUSTER_ON_NAVMESH}, &graphs, error));
        surface->navmesh = muster_graphs_navmesh(&graphs);
    }
    for (uint32_t i = 0; i < building->stair_count; i++)
        add_thresholds(wells, i, def.closed && def.closed[building->stairs[i].site]);
    for (uint32_t i = 0; i < count; i++) {
        muster_charted_surface *surface = &wells->surfaces[i];
        size_t pairs = surface->ways_off.count * surface->ways_off.count;
        surface->lengths = MUSTER_NEW(double, pairs);
        for (size_t pair = 0; pair < pairs; pair++)
            surface->lengths[pair] = NAN;
    }
    return MUSTER_OK;
}

void muster_stairwells_close(muster_stairwells *wells)
{
    const muster_building *building = wells->building;
    for (uint32_t i = 0; i < building->floor_count + building->stair_count; i++) {
        muster_atlas_put_back(building->storeys[i].atlas, wells->surfaces[i].chart);
        free(wells->surfaces[i].ways_off.items);
        free(wells->surfaces[i].lengths);
    }
    free(wells->surfaces);
    free(wells->thresholds.items);
    free(wells->crossings.items);
    muster_navmesh_searcher_destroy(wells->searcher);
}
