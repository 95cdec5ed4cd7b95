/* libmuster's paths, against a real daemon. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "tests/unit/client/live.h"

#define OPTIONS(...) (&(muster_path_options){.size = sizeof(muster_path_options), __VA_ARGS__})
#define BY_SOUTH_M (2 * hypot(4, 2) + 2)
#define BY_NORTH_M (2 * hypot(4, 4) + 2)

static const muster_path_ends across = {{5, 4}, {15, 4}};

static void create(const char *scenario)
{
    int file = memfd_create("scenario", 0);
    dprintf(file, "%s", scenario);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    muster_world_options options = {.size = sizeof options, .name = "w"};
    assert_ok(muster_create_world(there, path, &options, NULL, &error));
    close(file);
}

/* A block stands between two doors. */
static void create_hall(void)
{
    create("plan: POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0), (9 2, 11 2, 11 8, 9 8, 9 2))\n"
           "doors: {south: 'LINESTRING (10 0, 10 2)', north: 'LINESTRING (10 8, 10 10)'}\n");
}

static const muster_path_info *find(muster_path_ends ends, const muster_path_options *options)
{
    const muster_path_info *path = NULL;
    assert_ok(muster_find_path(here, "w", ends, options, &path, &error));
    release_later(path);
    return path;
}

/* The stair starts in the middle of the upper floor, so the way to its top may lead round it. */
START_TEST(paths_and_bodies_name_their_floors)
{
    create("floors:\n"
           "  low: {plan: &plan 'POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0))', level: 0}\n"
           "  high: {plan: *plan, level: 3}\n"
           "stairs:\n"
           "  flight:\n"
           "    top: {floor: high, shape: 'LINESTRING (8 3, 8 5)'}\n"
           "    bottom: {floor: low, shape: 'LINESTRING (12 3, 12 5)'}\n");
    const muster_path_options *down =
        OPTIONS(.floor = "high", .to_floor = "low", .flags = MUSTER_WANT_POINTS);
    const muster_path_info *path = find(across, down);
    ck_assert_double_eq_tol(path->length, 3 + 5 + 3, 1e-6);
    const char *const floors[] = {"high", "high", "flight", "flight", "low", "low"};
    ck_assert_uint_eq(path->point_count, MUSTER_COUNT_OF(floors));
    for (size_t i = 0; i < MUSTER_COUNT_OF(floors); i++)
        ck_assert_str_eq(path->floors[i], floors[i]);

    const muster_path_ends rows[] = {{{8.5, 4}, {15, 4}}, {{12, 5}, {15, 5}}, across};
    const muster_path_batch *batch = NULL;
    assert_ok(muster_find_paths(here, "w", rows, 3, down, &batch, &error));
    release_later(batch);
    ck_assert_int_eq(batch->statuses[0], MUSTER_PATH_BLOCKED);
    ck_assert_double_eq_tol(batch->lengths[1], 4 + 5 + 3, 0.002);
    ck_assert_str_eq(batch->floors[batch->first_point[2] + 2], "flight");

    ENROL(here, "ann");
    const muster_whereabouts *body = NULL;
    muster_body_options upstairs = {.size = sizeof upstairs, .floor = "high"};
    assert_ok(muster_embody(here, "w", "ann", across.from, &upstairs, &body, &error));
    release_later(body);
    ck_assert_str_eq(body->floor, "high");
    muster_steering order = {.size = sizeof order, .point = &across.to, .floor = "attic"};
    assert_fails(muster_steer(here, "w", "ann", &order, NULL, &error), INVALID, "no floor 'attic'");
}
END_TEST

START_TEST(one_path_has_its_points_or_a_status)
{
    create_hall();
    const muster_path_info *path = find(across, NULL);
    ck_assert_double_eq_tol(path->length, BY_SOUTH_M, 1e-9);
    ck_assert_uint_eq(path->point_count, 4);
    ck_assert(path->points[1].x == 9 && path->points[1].y == 2);
    ck_assert(!path->speeds && isnan(path->nearest.x));

    path = find(across, OPTIONS(.radius = 0.3, .flags = MUSTER_SMOOTH, .top_speed = 0.5));
    ck_assert_double_eq_tol(path->speeds[path->point_count / 2], 0.5, 1e-9);
    ck_assert_int_eq(find((muster_path_ends){{10, 5}, {1, 1}}, NULL)->status, MUSTER_PATH_BLOCKED);
    ck_assert_int_eq(find((muster_path_ends){{NAN, 5}, {1, 1}}, NULL)->status, MUSTER_PATH_INVALID);

    path = find(across, OPTIONS(.radius = 1.5, .flags = MUSTER_WANT_NEAREST));
    ck_assert_int_eq(path->status, MUSTER_PATH_UNREACHABLE);
    ck_assert(isnan(path->length) && path->nearest.x > 7 && path->nearest.x < 9);

    assert_fails(muster_find_path(here, "w", across, OPTIONS(.flags = 1 << 20), &path, &error),
                 INVALID, "newer libmuster");
    assert_fails(muster_find_path(here, "v", across, NULL, &path, &error), NOT_FOUND, "v");
    ck_assert_ptr_null(path);
}
END_TEST

/* The first rows have no points, so the part after them is too large, and must be halved. */
START_TEST(a_batch_with_more_points_than_an_answer_holds_comes_whole)
{
    enum { ROWS = 270000, BLOCKED_ROWS = 300 };
    create_hall();
    muster_path_ends *ends = MUSTER_NEW(muster_path_ends, ROWS);
    for (size_t row = BLOCKED_ROWS; row < ROWS; row++)
        ends[row] = (muster_path_ends){{1 + (double)row / 65536, 4}, across.to};
    for (size_t row = 0; row < BLOCKED_ROWS; row++)
        ends[row].from.x = -1;
    const muster_path_batch *batch = NULL;
    assert_ok(muster_find_paths(here, "w", ends, ROWS, OPTIONS(.flags = MUSTER_WANT_POINTS), &batch,
                                &error));
    release_later(batch);
    ck_assert_uint_eq(batch->count, ROWS);
    ck_assert_uint_eq(batch->first_point[ROWS], 4L * (ROWS - BLOCKED_ROWS));
    ck_assert_int_eq(batch->statuses[BLOCKED_ROWS - 1], MUSTER_PATH_BLOCKED);
    size_t wrong = 0;
    for (size_t row = BLOCKED_ROWS; row < ROWS; row++) {
        double x = ends[row].from.x;
        wrong += fabs(batch->points[batch->first_point[row]].x - x) > 1e-9 ||
                 !(fabs(batch->lengths[row] - hypot(9 - x, 2) - 2 - hypot(4, 2)) < 1e-6);
    }
    ck_assert_uint_eq(wrong, 0);
    free(ends);

    assert_ok(muster_find_paths(here, "w", NULL, 0, NULL, &batch, &error));
    release_later(batch);
    ck_assert(batch->count == 0 && !batch->points && !batch->nearest);
}
END_TEST

static const muster_path_info *news_of(muster_path_watch *watch)
{
    const muster_path_info *path = NULL;
    assert_ok(muster_path_watch_next(watch, HANG_S, &path, &error));
    release_later(path);
    return path;
}

START_TEST(watchers_get_the_repaired_path_as_doors_close)
{
    create_hall();
    muster_path_watch *repaired = NULL, *exact = NULL;
    const muster_path_options *phi =
        OPTIONS(.graph = MUSTER_GRAPH_GRID, .planner = MUSTER_PLANNER_PHI, .cell_size = 0.25);
    assert_ok(muster_path_watch_open(here, "w", across, phi, &repaired, &error));
    assert_ok(muster_path_watch_open(here, "w", across, NULL, &exact, &error));
    ck_assert_double_eq_tol(news_of(repaired)->length, BY_SOUTH_M, 0.1);
    ck_assert_double_eq_tol(news_of(exact)->length, BY_SOUTH_M, 1e-9);
    assert_fails(muster_path_watch_next(exact, 0, NULL, &error), TIMEOUT, "did not change");

    assert_ok(muster_send_event(there, "w", "{close: south}", NULL, &error));
    ck_assert_double_eq_tol(news_of(exact)->length, BY_NORTH_M, 1e-9);
    ck_assert_double_eq_tol(news_of(repaired)->length, BY_NORTH_M, 0.1);
    muster_path_watch_close(exact);

    assert_ok(muster_send_event(there, "w", "{close: north}", NULL, &error));
    ck_assert_int_eq(news_of(repaired)->status, MUSTER_PATH_UNREACHABLE);
    assert_ok(muster_destroy_world(there, "w", &error));
    ck_assert_int_eq(muster_path_watch_next(repaired, HANG_S, NULL, &error), MUSTER_NOT_FOUND);
    muster_path_watch_close(repaired);
    assert_no_mail(here);
}
END_TEST

static void *interrupt_soon(void *client)
{
    usleep(200000);
    muster_interrupt(client);
    return NULL;
}

/* The batch would take hours. */
START_TEST(an_interrupted_batch_holds_up_no_later_query)
{
    enum { ROWS = 100000 };
    create_hall();
    muster_path_ends *ends = MUSTER_NEW(muster_path_ends, ROWS);
    for (size_t row = 0; row < ROWS; row++)
        ends[row] = across;
    pthread_t thread;
    pthread_create(&thread, NULL, interrupt_soon, here);
    const muster_path_batch *batch = NULL;
    const muster_path_options *slow =
        OPTIONS(.graph = MUSTER_GRAPH_GRID, .planner = MUSTER_PLANNER_THETA, .cell_size = 0.02);
    ck_assert_int_eq(muster_find_paths(here, "w", ends, ROWS, slow, &batch, &error),
                     MUSTER_INTERRUPTED);
    pthread_join(thread, NULL);
    free(ends);
    muster_resume(here);
    ck_assert_double_eq_tol(find(across, NULL)->length, BY_SOUTH_M, 1e-9);
    assert_no_mail(here);
}
END_TEST

void add_tests(TCase *tests)
{
    use_live_daemon(tests);
    tcase_add_test(tests, one_path_has_its_points_or_a_status);
    tcase_add_test(tests, paths_and_bodies_name_their_floors);
    tcase_add_test(tests, a_batch_with_more_points_than_an_answer_holds_comes_whole);
    tcase_add_test(tests, an_interrupted_batch_holds_up_no_later_query);
    tcase_add_test(tests, watchers_get_the_repaired_path_as_doors_close);
}
