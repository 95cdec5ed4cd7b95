/* A whole world under a seeded stream of every command that an outsider has, on every back end. */
#include <stdio.h>

#include "kernels/rows.h"
#include "tests/unit/world/worlds.h"

#define SCENARIO                                                                             \
    TWO_ROOMS "exits: {east: {shape: " EAST_EXIT ", max_flow: 3}, west: " WEST_EXIT "}\n"    \
              "places: {canteen: {shape: " CANTEEN ", capacity: 12}}\n"                      \
              "doors: {middle: " OPENING "}\nawait_alarm: true\ndt: 0.1\n"                   \
              "groups: [{count: 260, premovement: {uniform: [0, 9]}, params: {earshot: 1}}," \
              " {count: 20, goal: canteen, premovement: 3},"                                 \
              " {count: 40, party: 2, enter: {from: 1, rate: 4}}]"

enum { TICKS = 150, EAST = 0, WEST = 1, PLACE = 2 };

static int frames_begun;

static uint32_t pick(uint64_t *dice, uint32_t count)
{
    return (uint32_t)unit_random(dice, 0, count);
}

/* Many of these are refused, alike on all back ends. */
static void steer_someone(uint64_t *dice)
{
    static const char *const goals[] = {"east", "west", "canteen"};
    size_t count;
    const muster_roster *rosters = muster_world_rosters(world, &count);
    muster_steering order = {.type = pick(dice, 3)};
    order.goal = goals[pick(dice, 3)];
    bool drives = order.type == MUSTER_STEER_AT_VELOCITY;
    order.x = drives ? unit_random(dice, -2, 2) : unit_random(dice, 0, 20);
    order.y = drives ? unit_random(dice, -2, 2) : unit_random(dice, 0, 6);
    muster_world_steer(world, rosters[pick(dice, (uint32_t)count)].first_id, &order, NULL);
}

static void meddle(uint64_t *dice)
{
    uint32_t agents = progress().agents, what = pick(dice, 100);
    muster_id_range some = {pick(dice, agents - 3), 0};
    some.count = 1 + pick(dice, 4);
    muster_body_def body = {.name = "warden", .x = unit_random(dice, 0, 20), .y = 3};
    if (what < 50)
        muster_world_change_state(world, some, 1 + pick(dice, what < 10 ? 6 : 5));
    else if (what < 60)
        post(some.first_id, MUSTER_QUERY_REF, MUSTER_TOPIC("speed"), 0, 0);
    else if (what < 64 && progress().time_s > 4)
        post(some.first_id, MUSTER_INFORM, MUSTER_TOPIC("alarm"), 0, 0);
    else if (what < 90)
        steer_someone(dice);
    else if (what < 95)
        muster_world_embody(world, &body, &(uint32_t){0}, NULL);
    else if (what < 98)
        send_event(what == 95 ? "{close: middle}" : "{open: middle}");
    else
        spawn_initiated("{count: 2}", NULL);
}

static void check_books(void)
{
    muster_progress now = progress();
    uint32_t arrived = 0, left = 0, removed = 0;
    for (uint32_t id = 0; id < now.agents; id++) {
        muster_arrival arrival = muster_world_arrivals(world)[id];
        bool gone = state_of(id) == MUSTER_REMOVED;
        arrived += !isnan(arrival.time_s);
        left += gone && (arrival.site == EAST || arrival.site == WEST);
        removed += gone && isnan(arrival.time_s);
    }
    ck_assert_uint_eq(now.arrived, arrived);
    ck_assert_uint_eq(now.removed, removed);
    ck_assert_uint_eq(now.site_counts[EAST] + now.site_counts[WEST], left);
    ck_assert_uint_le(now.site_counts[PLACE], 12);
    ck_assert_uint_eq(positions().count, now.agents - left - removed - now.to_come);
}

/* Goes on from a snapshot: on the GPU and the CPU by turns. */
static void move_house(const char *scenario, int turn)
{
    const snapshot stored = save();
    ck_assert_msg(switch_backend(turn % 2 ? "cuda" : "cpu", 1 + turn % 3) &&
                      try_to_restore(scenario, stored) == MUSTER_OK,
                  "%s", refusal.message);
    free(stored.bytes);
}

static uint64_t hash_frame(uint64_t hash, muster_positions all)
{
    for (uint32_t i = 0; i < all.count; i++) {
        hash = muster_hash_mix(hash,
                               (uint64_t)all.id[i] << 32 | (uint32_t)muster_float_bits(all.x[i]));
        hash = muster_hash_mix(hash, (uint64_t)muster_float_bits(all.y[i]));
    }
    return hash;
}

/* A GPU's frame is of the time before the step, whatever is asked for meanwhile. */
static uint64_t step_with_frames(uint64_t hash)
{
    const bool is_begun = muster_world_begin_frame(world);
    uint64_t before = is_begun ? 0 : hash_frame(hash, positions());
    step();
    const uint64_t after = hash_frame(hash, positions());
    if (is_begun) {
        muster_positions all;
        ck_assert_int_eq(muster_world_collect_frame(world, &all, &refusal), MUSTER_OK);
        before = hash_frame(hash, all);
        frames_begun++;
    }
    return muster_hash_mix(before, after);
}

/* Looking at the world between commands must not change its course, nor must moving it. */
static uint64_t run(uint64_t seed, bool looking, bool moving)
{
    uint64_t dice = seed, hash = 0;
    start(SCENARIO, NULL);
    for (int tick = 0; tick < TICKS; tick++) {
        for (int i = 0; i < 2; i++) {
            meddle(&dice);
            if (looking)
                check_books();
        }
        if (moving && tick % 30 == 29)
            move_house(SCENARIO, tick / 30);
        hash = step_with_frames(hash);
        size_t count;
        const muster_news *news = muster_world_news(world, &count);
        for (size_t i = 0; i < count; i++)
            hash = muster_hash_mix(hash, news[i].id * 8 + news[i].type + news[i].mail.from);
    }
    ck_assert_uint_gt(progress().arrived, 5);
    hash ^= state_hash();

    muster_world_change_state(world, (muster_id_range){0, progress().agents}, MUSTER_DESTROY);
    check_books();
    ck_assert_uint_eq(progress().site_counts[PLACE], 0);
    ck_assert_int_eq(progress().state, MUSTER_WORLD_COMPLETE);
    return hash;
}

START_TEST(the_books_balance_and_all_back_ends_agree)
{
    static const char *const backends[] = {"cpu-baseline", "cpu-avx2", "cpu-avx512", "cuda"};
    uint64_t expected = run((uint64_t)_i, true, false);
    ck_assert_uint_eq(run((uint64_t)_i, false, true), expected);
    for (size_t i = 0; i < MUSTER_COUNT_OF(backends); i++) {
        if (switch_backend(backends[i], 2)) {
            ck_assert_msg(run((uint64_t)_i, false, false) == expected, "%s differs", backends[i]);
        } else {
            ck_assert_msg(strncmp(backends[i], "cpu-avx", 7) == 0, "%s", refusal.message);
            printf("skipped: %s\n", refusal.message);
        }
    }
    ck_assert_int_gt(frames_begun, TICKS / 4);
}
END_TEST

/* Those who seek have routes, of which the GPU keeps a copy, and searches that go on over ticks. */
START_TEST(seekers_and_stages_move_between_back_ends)
{
    const char *const scenario =
        TWO_ROOMS "exits: {east: " EAST_EXIT "}\ngroups: [{kind: continuum, count: 5},"
                  " {kind: seeker, count: 9, premovement: {uniform: [0, 1]}},"
                  " {kind: squad, count: 4, goal: [18, 5]}]";
    start(scenario, NULL);
    run_until(2);
    const uint64_t expected = state_hash();
    start(scenario, NULL);
    for (int turn = 0; turn < 4; turn++) {
        move_house(scenario, turn);
        run_until(0.5 * (turn + 1));
    }
    ck_assert_uint_eq(state_hash(), expected);
}
END_TEST

void add_tests(TCase *tests)
{
    use_worlds(tests);
    tcase_add_loop_test(tests, the_books_balance_and_all_back_ends_agree, 0, 1);
    tcase_add_test(tests, seekers_and_stages_move_between_back_ends);
}
