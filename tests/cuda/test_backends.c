/* Couriers and walkers in one world, on every CPU back end and on CUDA's test stand-in. */
#include <pthread.h>
#include <stdio.h>

#include "agents/agents.h"
#include "tests/cuda/courier.h"
#include "tests/parity/trial.h"
#include "tests/unit/unit.h"

#define COLUMN_MEMBER(type, name) type name;
typedef struct {
    COURIER_COLUMNS(COLUMN_MEMBER)
} courier_state;

enum { COURIERS, WALKERS, KIND_COUNT };
static const muster_kind *kinds[KIND_COUNT + 1];

static const char *const BACKENDS[] = {"cpu", "cuda"};
static muster_error error;

/* NULL for an instruction set that the processor lacks. */
static muster_platform *open_platform(const char *backend, uint32_t threads)
{
    muster_platform *platform = NULL;
    muster_platform_def def = {backend, threads, kinds};
    if (muster_platform_open(&def, &platform, &error) != MUSTER_OK) {
        ck_assert_msg(strncmp(backend, "cpu-avx", 7) == 0, "%s", error.message);
        printf("skipped: %s\n", error.message);
    } else if (strcmp(backend, "cuda") == 0) {
        ck_assert_ptr_nonnull(strstr(muster_platform_device(platform), "stand-in"));
    }
    return platform;
}

/* A trial with all that it needs. */
typedef struct {
    test_hall hall;
    muster_platform *platform;
    test_trial trial;
} test_world;

static void world_open(test_world *world, const char *backend, uint32_t agents)
{
    assert_ok(hall_build(&world->hall, kinds, agents, &error));
    world->platform = open_platform(backend, 1);
    assert_ok(trial_start(&world->trial, world->platform, &world->hall, &error));
}

static void world_close(test_world *world)
{
    trial_end(&world->trial);
    muster_platform_close(world->platform);
    hall_release(&world->hall);
}

static const muster_rows *advance(test_world *world, uint32_t ticks)
{
    const muster_rows *rows;
    assert_ok(trial_advance(&world->trial, ticks, &error));
    assert_ok(muster_crowd_rows(world->trial.crowd, &rows, &error));
    return rows;
}

static courier_state courier_at(const muster_rows *rows, uint32_t row)
{
    courier_state state;
    for (uint32_t i = 0; i < sizeof state / sizeof(muster_word); i++)
        ((muster_word *)&state)[i] = muster_rows_column(rows, MUSTER_COMMON_COLUMNS + i)[row];
    return state;
}

static muster_status run(const muster_platform *platform, const test_hall *hall, uint32_t ticks,
                         uint64_t *hash, muster_error *failure)
{
    test_trial trial;
    muster_status status = trial_start(&trial, platform, hall, failure);
    const bool is_begun = status == MUSTER_OK && muster_crowd_begin_frame(trial.crowd);
    if (status == MUSTER_OK)
        status = trial_advance(&trial, ticks, failure);
    if (status == MUSTER_OK && is_begun)
        status =
            muster_crowd_collect_frame(trial.crowd, &(const struct muster_lineup *){NULL}, failure);
    if (status == MUSTER_OK)
        status = trial_hash(&trial, hash, failure);
    trial_end(&trial);
    return status;
}

/* The smallest crowds see all round the GPU's wrapped grid. The largest needs three levels of its
 * scan, sends more reports than the first copy fetches, and is sorted by two threads. */
static const struct {
    uint32_t agents, ticks;
} CROWDS[] = {{1, 10}, {2, 40}, {7, 100}, {40, 200}, {300, 80}, {4500, 6}};

START_TEST(every_back_end_gives_one_hash)
{
    static const char *const backends[] = {"cpu-baseline", "cpu-avx2", "cpu-avx512", "cuda"};
    test_hall hall;
    assert_ok(hall_build(&hall, kinds, CROWDS[_i].agents, &error));
    uint64_t first = 0, hash;
    for (size_t i = 0; i < MUSTER_COUNT_OF(backends); i++) {
        bool on_cpu = strcmp(backends[i], "cuda") != 0;
        for (uint32_t threads = UNIT_SEEKS_RACES ? 2 : 1; threads <= (on_cpu ? 2 : 1); threads++) {
            muster_platform *platform = open_platform(backends[i], threads);
            if (!platform)
                continue;
            assert_ok(run(platform, &hall, CROWDS[_i].ticks, &hash, &error));
            muster_platform_close(platform);
            first = first ? first : hash;
            ck_assert_msg(hash == first, "%s differs on %u threads", backends[i], threads);
        }
    }
    hall_release(&hall);
}
END_TEST

static float far_sight(const float *params, float speed, float radius)
{
    (void)params, (void)speed, (void)radius;
    return 4.0f;
}

/* In the middle of the crowd that is more neighbours than a GPU thread lists; at its rim, fewer. */
START_TEST(many_neighbours_give_one_hash)
{
    muster_kind far_sighted = *kinds[WALKERS];
    far_sighted.range = far_sight;
    kinds[WALKERS] = &far_sighted;
    uint64_t hashes[MUSTER_COUNT_OF(BACKENDS)];
    for (size_t i = 0; i < MUSTER_COUNT_OF(BACKENDS); i++) {
        test_world world;
        world_open(&world, BACKENDS[i], 400);
        advance(&world, 12);
        assert_ok(trial_hash(&world.trial, &hashes[i], &error));
        world_close(&world);
    }
    kinds[WALKERS] = muster_builtin_kinds[0];
    ck_assert_uint_eq(hashes[0], hashes[1]);
}
END_TEST

START_TEST(setup_and_the_serial_stage_reach_the_columns)
{
    test_world world;
    world_open(&world, BACKENDS[_i], 100);
    advance(&world, 29);
    uint32_t present = world.trial.present;
    ck_assert_uint_lt(present, 100);
    /* A new scene has everyone briefed again, but nobody set up. */
    assert_ok(muster_crowd_set_scene(world.trial.crowd, &world.hall.scene, &error));

    const muster_rows *rows = advance(&world, 1);
    ck_assert_uint_eq(rows->count, present);
    for (uint32_t row = 0; row < rows->count; row++) {
        courier_state state = courier_at(rows, row);
        bool is_courier = rows->group[row] == COURIERS;
        ck_assert_uint_eq(state.setups, is_courier);
        ck_assert_float_eq(state.stages, is_courier ? 30.0f : 0.0f);
        ck_assert_float_eq(state.head_count, is_courier ? (float)present : 0.0f);
        ck_assert_int_eq(state.company > 0, is_courier);
    }
    world_close(&world);
}
END_TEST

START_TEST(an_answer_comes_after_the_fixed_delay)
{
    test_world world;
    world_open(&world, BACKENDS[_i], 100);
    const muster_rows *rows = advance(&world, MUSTER_ROUTE_DELAY);
    for (uint32_t row = 0; row < rows->count; row++)
        ck_assert_int_eq(rows->activity[row] == MUSTER_ASKING, rows->group[row] == COURIERS);

    rows = advance(&world, 1);
    uint32_t answered = 0;
    for (uint32_t row = 0; row < rows->count; row++) {
        if (rows->group[row] != COURIERS)
            continue;
        answered++;
        ck_assert_uint_eq(courier_at(rows, row).waited, MUSTER_ROUTE_DELAY);
        ck_assert_int_eq(rows->activity[row] == MUSTER_NO_ROUTE,
                         rows->id[row] % COURIER_LOST_EVERY == 0);
    }
    ck_assert_uint_eq(answered, 50);
    world_close(&world);
}
END_TEST

START_TEST(couriers_get_round_the_wall_and_are_done_at_their_target)
{
    enum { AGENTS = 160, LOST = AGENTS / KIND_COUNT / COURIER_LOST_EVERY };
    test_world world;
    world_open(&world, BACKENDS[_i], AGENTS);
    uint32_t delivered = 0, from_behind = 0;
    while (delivered < AGENTS / KIND_COUNT - LOST) {
        ck_assert_uint_lt(world.trial.ticks, 1000);
        const muster_rows *rows = advance(&world, 1);
        for (uint32_t row = 0; row < rows->count; row++) {
            if (rows->group[row] != COURIERS || rows->activity[row] != MUSTER_GONE)
                continue;
            courier_state state = courier_at(rows, row);
            ck_assert_float_eq_tol(rows->x[row], state.target_x, 0.01f);
            ck_assert_float_eq_tol(rows->y[row], state.target_y, 0.01f);
            delivered++;
            muster_vec2 start = muster_rows_position(&world.hall.people, rows->id[row]);
            if (start.x < world.hall.side && start.y > 2.0f && start.y < 8.0f) {
                ck_assert_uint_gt(state.corners, 0);
                from_behind++;
            }
        }
    }
    ck_assert_uint_gt(from_behind, 0);
    world_close(&world);
}
END_TEST

START_TEST(newcomers_join_a_running_world_alike)
{
    uint64_t hashes[MUSTER_COUNT_OF(BACKENDS)];
    for (size_t i = 0; i < MUSTER_COUNT_OF(BACKENDS); i++) {
        test_world world;
        world_open(&world, BACKENDS[i], 100);
        advance(&world, 30);
        muster_rows *people = &world.hall.people;
        for (uint32_t row = 0; row < people->count; row++)
            people->id[row] += people->count;
        assert_ok(muster_crowd_add(world.trial.crowd, people, 1, &error));
        ck_assert_uint_gt(advance(&world, 30)->count, 100);
        assert_ok(trial_hash(&world.trial, &hashes[i], &error));
        world_close(&world);
    }
    ck_assert_uint_eq(hashes[0], hashes[1]);
}
END_TEST

static void *advance_elsewhere(void *trial)
{
    return trial_advance(trial, 10, NULL) == MUSTER_OK ? trial : NULL;
}

START_TEST(worlds_share_a_device_from_changing_threads)
{
    test_world world;
    world_open(&world, "cuda", 100);
    test_trial other, *trials[] = {&world.trial, &other};
    assert_ok(trial_start(&other, world.platform, &world.hall, &error));
    for (int round = 0; round < 3; round++) {
        pthread_t threads[2];
        for (int i = 0; i < 2; i++)
            ck_assert_int_eq(pthread_create(&threads[i], NULL, advance_elsewhere, trials[i]), 0);
        for (int i = 0; i < 2; i++) {
            void *advanced;
            pthread_join(threads[i], &advanced);
            ck_assert_ptr_nonnull(advanced);
        }
    }

    uint64_t alone, hash;
    assert_ok(run(world.platform, &world.hall, 30, &alone, &error));
    for (int i = 0; i < 2; i++) {
        assert_ok(trial_hash(trials[i], &hash, &error));
        ck_assert_uint_eq(hash, alone);
    }
    trial_end(&other);
    world_close(&world);
}
END_TEST

/* The stand-in also aborts if anything is left on the device at the end. */
START_TEST(any_driver_call_may_fail)
{
    test_hall hall;
    assert_ok(hall_build(&hall, kinds, 20, &error));
    muster_status status = MUSTER_FAILED;
    int failing = 1;
    for (char number[16]; status != MUSTER_OK; failing++) {
        snprintf(number, sizeof number, "%d", failing);
        setenv("STAND_IN_FAILING_CALL", number, 1);
        muster_platform *platform;
        status = muster_platform_open(&(muster_platform_def){"cuda", 1, kinds}, &platform, &error);
        if (status != MUSTER_OK) {
            ck_assert_int_eq(status, MUSTER_UNAVAILABLE);
            continue;
        }
        status = run(platform, &hall, 1, &(uint64_t){0}, &error);
        muster_platform_close(platform);
        if (status != MUSTER_OK) {
            ck_assert_int_eq(status, MUSTER_FAILED);
            ck_assert_ptr_nonnull(strstr(error.message, "\"out of memory\""));
        }
    }
    ck_assert_int_gt(failing, 80);
    unsetenv("STAND_IN_FAILING_CALL");
    hall_release(&hall);
}
END_TEST

void add_tests(TCase *tests)
{
    kinds[COURIERS] = &muster_kind_courier;
    kinds[WALKERS] = muster_builtin_kinds[0];
    const int backends = MUSTER_COUNT_OF(BACKENDS);
    tcase_add_loop_test(tests, every_back_end_gives_one_hash, 0, MUSTER_COUNT_OF(CROWDS));
    tcase_add_test(tests, worlds_share_a_device_from_changing_threads);
    if (UNIT_SEEKS_RACES)
        return;
    tcase_add_test(tests, many_neighbours_give_one_hash);
    tcase_add_loop_test(tests, setup_and_the_serial_stage_reach_the_columns, 0, backends);
    tcase_add_loop_test(tests, an_answer_comes_after_the_fixed_delay, 0, backends);
    tcase_add_loop_test(tests, couriers_get_round_the_wall_and_are_done_at_their_target, 0,
                        backends);
    tcase_add_test(tests, newcomers_join_a_running_world_alike);
    tcase_add_test(tests, any_driver_call_may_fail);
}
