/* Batches, through the call that answers a world's clients. The time includes all that the chart
 * builds. */
#include <muster/random.h>
#include <stdio.h>

#include "tests/bench/paths/bench.h"
#include "tests/unit/paths/navmesh/map_shape.h"
#include "world/paths/atlas.h"

enum { SHARING_LEGS = 1000000, SHARED_GOALS = 16, PLAIN_SEARCHES = 200 };

static const bench_side grid_batch = {.name = "grid", .is_exact = true};
static const bench_side navmesh_batch = {.name = "navmesh", .is_any_angle = true, .is_exact = true};

/* Returns the time that it took. */
static double answer(const bench_map *map, muster_graph_type graph, const muster_leg *legs,
                     size_t count, muster_findings *findings)
{
    muster_surface floor = {.plan = map_shape(map->text)};
    muster_scenario scenario = {.surfaces = {&floor, 1, 1}, .floor_count = 1, .plan_is_map = true};
    muster_inquiry inquiry = {.method = {.graph = graph, .planner = MUSTER_BY_SHORTEST},
                              .legs = legs,
                              .count = (uint32_t)count};
    muster_error error;
    double began_s = bench_seconds();
    muster_atlas *atlas = muster_atlas_create(&scenario, 0, (muster_point){0, 0});
    muster_chart *chart = muster_atlas_take(atlas, (muster_chart_def){0});
    bench_insist(muster_chart_answer(chart, &inquiry, findings, &error), &error);
    double took_s = bench_seconds() - began_s;
    muster_atlas_put_back(atlas, chart);
    muster_atlas_destroy(atlas);
    muster_geos_destroy(floor.plan);
    return took_s;
}

/* Consumes the queries. */
static void answer_published(const bench_map *map, const bench_side *side,
                             published_queries queries)
{
    muster_leg *legs = MUSTER_NEW(muster_leg, queries.count);
    for (size_t i = 0; i < queries.count; i++)
        legs[i] = (muster_leg){queries.items[i].from, queries.items[i].to};
    muster_findings findings;
    double took_s = answer(map, side->is_any_angle ? MUSTER_ON_NAVMESH : MUSTER_ON_GRID, legs,
                           queries.count, &findings);
    size_t right = 0;
    for (size_t i = 0; i < queries.count; i++)
        right += bench_matches(map, side, queries.items[i], findings.lengths[i]);
    printf("{\"side\": \"%s\", \"right\": %zu, \"batch_s\": %g}\n", side->name, right, took_s);
    muster_findings_release(&findings);
    free(legs);
    free(queries.items);
}

void bench_published_batches(const bench_map *map)
{
    answer_published(map, &grid_batch, published_grid_queries(map->name));
    answer_published(map, &navmesh_batch, published_any_angle_queries(map->name));
}

static published_query draw(published_queries queries, uint32_t item, uint32_t part)
{
    return queries.items[muster_philox(1, item, part, 0, 0).a % queries.count];
}

/* Starts and goals are drawn from the published ones. The plain A* answers the first legs, which
 * checks those. */
void bench_shared_goals(const bench_map *map)
{
    published_queries queries = published_grid_queries(map->name);
    muster_leg *legs = MUSTER_NEW(muster_leg, SHARING_LEGS);
    for (uint32_t i = 0; i < SHARING_LEGS; i++)
        legs[i] = (muster_leg){draw(queries, i, 0).from, draw(queries, i % SHARED_GOALS, 1).to};
    muster_findings findings;
    double batch_s = answer(map, MUSTER_ON_GRID, legs, SHARING_LEGS, &findings);
    for (uint32_t i = 0; i < SHARING_LEGS; i++)
        if (findings.statuses[i] != MUSTER_TRIP_FOUND)
            errx(EXIT_FAILURE, "%s: leg %u has no path", map->name, i);

    void *astar = plain_astar.prepare(map);
    double began_s = bench_seconds();
    for (uint32_t i = 0; i < PLAIN_SEARCHES; i++) {
        published_query plain = {legs[i].from, legs[i].to,
                                 plain_astar.find(astar, legs[i].from, legs[i].to)};
        bench_matches(map, &grid_batch, plain, findings.lengths[i]);
    }
    printf("{\"legs\": %d, \"goals\": %d, \"batch_s\": %g, \"searches\": %d, \"searches_s\": %g}\n",
           SHARING_LEGS, SHARED_GOALS, batch_s, PLAIN_SEARCHES, bench_seconds() - began_s);
    plain_astar.release(astar);
    muster_findings_release(&findings);
    free(legs);
    free(queries.items);
}
