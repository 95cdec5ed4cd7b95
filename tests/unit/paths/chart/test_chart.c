#include <stdio.h>
#include <string.h>

#include "tests/unit/paths/navmesh/rooms.h"
#include "tests/unit/scenario/reading.h"
#include "world/paths/atlas.h"

/* Two rooms, with a gap of 1 m between them that a door can close. */
static const char ROOMS[] = "plan: POLYGON ((0 0, 4 0, 4 2, 5 2, 5 0, 9 0, 9 5, 5 5, 5 3, 4 3, "
                            "4 5, 0 5, 0 0))\n"
                            "doors: {gap: 'LINESTRING (4.5 2, 4.5 3)'}\n";
static const muster_leg ACROSS = {{1, 1}, {8, 1}};

static const muster_method METHODS[] = {
    {.graph = MUSTER_ON_GRID},
    {.graph = MUSTER_ON_NAVMESH},
    {.graph = MUSTER_ON_QUADTREE},
    {.graph = MUSTER_ON_GRID, .planner = MUSTER_BY_ASTAR},
    {.graph = MUSTER_ON_GRID, .planner = MUSTER_BY_PHI},
    {.graph = MUSTER_ON_QUADTREE, .planner = MUSTER_BY_THETA},
    {.graph = MUSTER_ON_NAVMESH, .planner = MUSTER_BY_CONE},
    {.graph = MUSTER_ON_NAVMESH, .smooth = true, .top_speed = 2, .acceleration = 1},
};
enum { METHOD_COUNT = MUSTER_COUNT_OF(METHODS), SIDE = 24 };

static muster_atlas *atlas_of(const char *text, const char *data)
{
    muster_scenario *scenario = read_well(text, data);
    muster_atlas *atlas = muster_atlas_create(scenario, 0, (muster_point){0, 0});
    muster_scenario_destroy(scenario);
    return atlas;
}

static muster_atlas *random_atlas(uint64_t seed)
{
    char *rows = random_rows(seed, SIDE, SIDE, 0.25), map[SIDE * SIDE + 100];
    snprintf(map, sizeof map, "type octile\nheight %d\nwidth %d\nmap\n%s", SIDE, SIDE, rows);
    free(rows);
    return atlas_of("plan: data", map);
}

static muster_status try_answer(muster_atlas *atlas, muster_chart_def def, muster_inquiry inquiry,
                                muster_findings *findings, muster_error *error)
{
    muster_chart *chart = muster_atlas_take(atlas, def);
    muster_status status = muster_chart_answer(chart, &inquiry, findings, error);
    muster_atlas_put_back(atlas, chart);
    return status;
}

static muster_findings answer(muster_atlas *atlas, muster_chart_def def, muster_inquiry inquiry)
{
    muster_findings findings;
    muster_error error;
    assert_ok(try_answer(atlas, def, inquiry, &findings, &error));
    return findings;
}

typedef struct {
    int status;
    double length;
    bool too_coarse;
    muster_point nearest;
} row;

static row ask(muster_atlas *atlas, muster_chart_def def, muster_method method, muster_leg leg)
{
    muster_findings found =
        answer(atlas, def, (muster_inquiry){.method = method, .legs = &leg, .count = 1});
    row only = {found.statuses[0], found.lengths[0], found.too_coarse[0],
                found.nearest ? found.nearest[0] : (muster_point){0}};
    muster_findings_release(&found);
    return only;
}

/* Half of them share five goals. Some ends are in walls or off the map, and some not numbers. */
static muster_leg *random_legs(uint64_t seed, uint32_t count)
{
    muster_leg *legs = MUSTER_NEW(muster_leg, count);
    for (uint32_t i = 0; i < count; i++) {
        double numbers[4];
        for (int j = 0; j < 4; j++)
            numbers[j] = unit_random(&seed, -0.5, SIDE);
        if (i % 37 == 36)
            numbers[i % 4] = i % 3 ? NAN : -INFINITY;
        memcpy(&legs[i], numbers, sizeof numbers);
        if (i % 2 && i >= 10)
            legs[i].to = legs[i % 10].to;
    }
    return legs;
}

static double length_of(const muster_point *points, uint32_t count)
{
    double length = 0;
    for (uint32_t i = 1; i < count; i++)
        length += hypot(points[i].x - points[i - 1].x, points[i].y - points[i - 1].y);
    return length;
}

/* The small budget keeps the single queries from any field or index. */
START_TEST(a_batch_equals_its_single_queries)
{
    muster_method method = METHODS[_i % METHOD_COUNT], plain = method;
    method.wants_points = true;
    plain.budget = MUSTER_USUAL_BUDGET - 1;
    uint32_t count = _i % METHOD_COUNT < 2 ? 1500 : 80, tally[MUSTER_TRIP_INVALID + 1] = {0};
    muster_chart_def def = {.radius = _i < METHOD_COUNT ? 0 : 0.2};
    muster_atlas *atlas = random_atlas(_i);
    muster_leg *legs = random_legs(_i, count);

    muster_findings batch =
        answer(atlas, def, (muster_inquiry){.method = method, .legs = legs, .count = count});
    const muster_point *points = batch.points;
    for (uint32_t i = 0; i < count; points += batch.point_counts[i++]) {
        row single = ask(atlas, def, plain, legs[i]);
        ck_assert_int_eq(batch.statuses[i], single.status);
        tally[single.status]++;
        if (single.status == MUSTER_TRIP_FOUND)
            ck_assert(fabs(batch.lengths[i] - single.length) < 1e-9 &&
                      fabs(length_of(points, batch.point_counts[i]) - single.length) < 1e-6);
        else
            ck_assert(isnan(batch.lengths[i]) && batch.point_counts[i] == 0);
    }
    ck_assert(tally[MUSTER_TRIP_FOUND] && tally[MUSTER_TRIP_BLOCKED] && tally[MUSTER_TRIP_INVALID]);
    muster_findings_release(&batch);
    free(legs);
    muster_atlas_destroy(atlas);
}

START_TEST(threads_change_no_bit)
{
    uint32_t count = _i < 2 ? 3000 : 100;
    muster_leg *legs = random_legs(7, count);
    muster_findings found[2];
    for (int i = 0; i < 2; i++) {
        muster_atlas *atlas = random_atlas(7);
        muster_inquiry inquiry = {METHODS[_i], legs, count, .pool = muster_pool_create(1 + 4 * i)};
        inquiry.method.wants_points = true;
        found[i] = answer(atlas, (muster_chart_def){0}, inquiry);
        muster_pool_destroy(inquiry.pool);
        muster_atlas_destroy(atlas);
    }
    ck_assert_uint_gt(found[0].point_count, 0);
    ck_assert_uint_eq(found[0].point_count, found[1].point_count);
    ck_assert_uint_eq(found[0].visited, found[1].visited);
    ck_assert_mem_eq(found[0].statuses, found[1].statuses, count);
    ck_assert_mem_eq(found[0].lengths, found[1].lengths, count * sizeof(double));
    ck_assert_mem_eq(found[0].points, found[1].points, found[0].point_count * sizeof(muster_point));
    for (int i = 0; i < 2; i++)
        muster_findings_release(&found[i]);
    free(legs);
}

START_TEST(a_shared_goal_costs_one_field)
{
    enum { COUNT = 5000, CELLS = 41 * 16 * 16 };
    muster_leg *legs = MUSTER_NEW(muster_leg, COUNT);
    for (int i = 0; i < COUNT; i++)
        legs[i] = (muster_leg){{1 + i * 1e-4, 1}, ACROSS.to};
    muster_atlas *atlas = atlas_of(ROOMS, "");
    muster_findings found =
        answer(atlas, (muster_chart_def){0}, (muster_inquiry){.legs = legs, .count = COUNT});
    ck_assert_uint_eq(found.visited, CELLS + COUNT);
    muster_findings_release(&found);
    muster_atlas_destroy(atlas);
    free(legs);
}

START_TEST(radius_and_doors_block_every_method)
{
    muster_atlas *atlas = atlas_of(ROOMS, "");
    muster_method method = METHODS[_i];
    method.wants_nearest = true;
    row point = ask(atlas, (muster_chart_def){0}, method, ACROSS);
    ck_assert_double_ge(point.length, 1 + 2 * sqrt(10) - 1e-9);
    ck_assert(isnan(point.nearest.x));
    ck_assert_int_eq(ask(atlas, (muster_chart_def){.radius = 0.4}, method, ACROSS).status,
                     MUSTER_TRIP_FOUND);
    ck_assert_int_eq(ask(atlas, (muster_chart_def){.radius = 0.51}, method, ACROSS).status,
                     MUSTER_TRIP_UNREACHABLE);
    ck_assert_int_eq(ask(atlas, (muster_chart_def){.radius = 1.01}, method, ACROSS).status,
                     MUSTER_TRIP_BLOCKED);
    ck_assert_int_eq(ask(atlas, (muster_chart_def){.radius = 50}, method, ACROSS).status,
                     MUSTER_TRIP_BLOCKED);

    row shut = ask(atlas, (muster_chart_def){.closed = (bool[]){true}}, method, ACROSS);
    ck_assert(shut.status == MUSTER_TRIP_UNREACHABLE && !shut.too_coarse);
    ck_assert_double_lt(hypot(shut.nearest.x - 4.5, shut.nearest.y - 2), 0.005);
    ck_assert(ask(atlas, (muster_chart_def){0}, method, ACROSS).length == point.length);
    muster_atlas_destroy(atlas);
}

START_TEST(a_door_that_all_but_reaches_its_walls_blocks_a_point)
{
    muster_atlas *atlas = atlas_of(ROOM "doors: {snug: 'LINESTRING (5 0.015, 5 9.99)', "
                                        "short: 'LINESTRING (5 0.05, 5 10)'}",
                                   "");
    muster_chart_def snug = {.closed = (bool[]){true, false}},
                     ajar = {.closed = (bool[]){false, true}};
    ck_assert_int_eq(ask(atlas, snug, METHODS[1], ACROSS).status, MUSTER_TRIP_UNREACHABLE);
    ck_assert_int_eq(ask(atlas, ajar, METHODS[1], ACROSS).status, MUSTER_TRIP_FOUND);
    muster_atlas_destroy(atlas);
}

START_TEST(cells_too_large_for_a_gap_are_named_as_the_cause)
{
    muster_atlas *atlas = atlas_of(ROOMS, "");
    row found = ask(atlas, (muster_chart_def){.cell_size = 0.8}, METHODS[0], ACROSS);
    ck_assert(found.status == MUSTER_TRIP_UNREACHABLE && found.too_coarse);
    muster_atlas_destroy(atlas);
}

START_TEST(a_map_takes_cells_and_gives_the_nearest_as_one)
{
    muster_atlas *atlas = atlas_of("plan: data\ndoors: {d: 'LINESTRING (2 0, 2 1)'}",
                                   "type octile\nheight 1\nwidth 7\nmap\n.....@.\n");
    muster_method method = {.wants_nearest = true};
    muster_chart_def open = {0}, shut = {.closed = (bool[]){true}};
    ck_assert_double_eq(ask(atlas, open, method, (muster_leg){{0, 0}, {4.9, 0.9}}).length, 4);
    row cut_off = ask(atlas, open, method, (muster_leg){{0, 0}, {6, 0}});
    ck_assert_int_eq(cut_off.status, MUSTER_TRIP_UNREACHABLE);
    ck_assert(cut_off.nearest.x == 4.5 && cut_off.nearest.y == 0.5);
    ck_assert_int_eq(ask(atlas, shut, method, (muster_leg){{0, 0}, {5, 0}}).status,
                     MUSTER_TRIP_BLOCKED);
    for (int x = 1; x <= 4; x++) {
        row found = ask(atlas, shut, method, (muster_leg){{0, 0}, {x, 0}});
        ck_assert(found.status == MUSTER_TRIP_UNREACHABLE && found.too_coarse == (x == 1));
    }
    muster_atlas_destroy(atlas);
}

START_TEST(no_detail_is_dropped)
{
    muster_atlas *atlas = atlas_of("plan: POLYGON ((0 0, 1 0, 1.002 0.002, 1.004 0, 2 0, 2 1, "
                                   "0 1, 0 0))",
                                   "");
    ck_assert_double_gt(
        ask(atlas, (muster_chart_def){0}, METHODS[1], (muster_leg){{0, 0}, {2, 0}}).length, 2);
    muster_atlas_destroy(atlas);
}

START_TEST(far_ends_and_small_budgets_get_their_status)
{
    muster_atlas *atlas = atlas_of(ROOMS, "");
    muster_method method = METHODS[_i];
    method.wants_nearest = true;
    row far = ask(atlas, (muster_chart_def){0}, method, (muster_leg){{1, 1}, {1.7e308, -1.7e308}});
    ck_assert_int_eq(far.status, MUSTER_TRIP_BLOCKED);
    ck_assert_double_lt(hypot(far.nearest.x - 9, far.nearest.y), 0.005);
    method.budget = 1;
    ck_assert_int_eq(ask(atlas, (muster_chart_def){0}, method, ACROSS).status,
                     MUSTER_TRIP_OVER_BUDGET);
    muster_atlas_destroy(atlas);
}

static const atomic_bool ABANDONED = true;
static const struct {
    muster_chart_def def;
    muster_inquiry inquiry;
    muster_status status;
    const char *words;
} FAILURES[] = {
    {.def.radius = -1, .status = MUSTER_INVALID, "radius"},
    {.def.radius = NAN, .status = MUSTER_INVALID, "radius"},
    {.def.cell_size = NAN, .status = MUSTER_INVALID, "cell size"},
    {.def.cell_size = 0.001, .status = MUSTER_INVALID, "larger cells"},
    {{.cell_size = 1}, {.method.graph = MUSTER_ON_NAVMESH}, MUSTER_INVALID, "no cell size"},
    {.inquiry.method = {.graph = MUSTER_ON_QUADTREE, .planner = MUSTER_BY_PHI},
     .status = MUSTER_INVALID,
     "grid alone"},
    {.inquiry.method = {.smooth = true, .top_speed = 1}, .status = MUSTER_INVALID, "acceleration"},
    {.inquiry = {.method.wants_points = true, .most_points = 2}, MUSTER_REFUSED, "over 2 points"},
    {.inquiry.abandoned = &ABANDONED, .status = MUSTER_INTERRUPTED, "abandoned"},
};

START_TEST(a_failure_says_why_and_spoils_nothing)
{
    muster_atlas *atlas = atlas_of(ROOMS, "");
    muster_inquiry inquiry = FAILURES[_i].inquiry;
    inquiry.legs = &ACROSS;
    inquiry.count = 1;
    muster_findings findings;
    muster_error error;
    ck_assert_int_eq(try_answer(atlas, FAILURES[_i].def, inquiry, &findings, &error),
                     FAILURES[_i].status);
    ck_assert_msg(strstr(error.message, FAILURES[_i].words), "%s", error.message);
    muster_findings_release(&findings);
    ck_assert_int_eq(ask(atlas, (muster_chart_def){0}, METHODS[0], ACROSS).status,
                     MUSTER_TRIP_FOUND);
    muster_atlas_destroy(atlas);
}

START_TEST(a_chart_that_is_held_outlasts_many_others)
{
    muster_atlas *atlas = atlas_of(ROOMS, "");
    muster_chart *held = muster_atlas_take(atlas, (muster_chart_def){0});
    double before = 0;
    for (int i = 1; i < 30; i++) {
        double length =
            ask(atlas, (muster_chart_def){.radius = i * 0.01}, METHODS[1], ACROSS).length;
        ck_assert_double_gt(length, before);
        before = length;
    }
    ck_assert_ptr_eq(muster_atlas_take(atlas, (muster_chart_def){.closed = (bool[]){false}}), held);
    muster_atlas_put_back(atlas, held);
    muster_atlas_put_back(atlas, held);
    muster_atlas_destroy(atlas);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_batch_equals_its_single_queries, 0, 2 * METHOD_COUNT);
    tcase_add_loop_test(tests, threads_change_no_bit, 0, METHOD_COUNT);
    tcase_add_test(tests, a_shared_goal_costs_one_field);
    tcase_add_loop_test(tests, radius_and_doors_block_every_method, 0, METHOD_COUNT);
    tcase_add_test(tests, a_door_that_all_but_reaches_its_walls_blocks_a_point);
    tcase_add_test(tests, cells_too_large_for_a_gap_are_named_as_the_cause);
    tcase_add_test(tests, a_map_takes_cells_and_gives_the_nearest_as_one);
    tcase_add_test(tests, no_detail_is_dropped);
    tcase_add_loop_test(tests, far_ends_and_small_budgets_get_their_status, 0, METHOD_COUNT);
    tcase_add_loop_test(tests, a_failure_says_why_and_spoils_nothing, 0, MUSTER_COUNT_OF(FAILURES));
    tcase_add_test(tests, a_chart_that_is_held_outlasts_many_others);
}
