/* The life cycle of a world's agents. */
#include "tests/unit/world/worlds.h"

#define EXITS "exits: {east: " EAST_EXIT "}\n"
#define LISTED TWO_ROOMS EXITS "groups: [{positions: data}]"

enum { TRANSITIONS = MUSTER_DESTROY, STATES = MUSTER_REMOVED };

/* By state and transition, both counted from 1; 0 where it is forbidden. */
static const muster_life_state OUTCOMES[STATES + 1][TRANSITIONS + 1] = {
    [MUSTER_INITIATED] = {[MUSTER_INVOKE] = MUSTER_ACTIVE, [MUSTER_DESTROY] = MUSTER_REMOVED},
    [MUSTER_ACTIVE] = {[MUSTER_SUSPEND] = MUSTER_SUSPENDED,
                       [MUSTER_WAIT] = MUSTER_WAITING,
                       [MUSTER_DESTROY] = MUSTER_REMOVED},
    [MUSTER_SUSPENDED] = {[MUSTER_RESUME] = MUSTER_ACTIVE, [MUSTER_DESTROY] = MUSTER_REMOVED},
    [MUSTER_WAITING] = {[MUSTER_WAKE] = MUSTER_ACTIVE, [MUSTER_DESTROY] = MUSTER_REMOVED},
};

/* A walker at (2, 3) with the id 0. */
static void start_in(muster_life_state state)
{
    static const muster_transition from_active[] = {[MUSTER_SUSPENDED] = MUSTER_SUSPEND,
                                                    [MUSTER_WAITING] = MUSTER_WAIT,
                                                    [MUSTER_REMOVED] = MUSTER_DESTROY};
    start(TWO_ROOMS EXITS, NULL);
    spawn_initiated("{positions: data}", "x,y\n2,3");
    if (state != MUSTER_INITIATED)
        change(0, MUSTER_INVOKE);
    if (from_active[state])
        change(0, from_active[state]);
    ck_assert_int_eq(state_of(0), state);
}

START_TEST(each_transition_is_allowed_or_forbidden)
{
    muster_life_state from = 1 + _i / TRANSITIONS;
    muster_transition transition = 1 + _i % TRANSITIONS;
    muster_life_state to = OUTCOMES[from][transition], expected = to ? to : from;
    start_in(from);
    step();
    uint64_t before = state_hash();
    spot here = from == MUSTER_REMOVED ? (spot){0} : where_is(0);

    ck_assert_uint_eq(muster_world_change_state(world, (muster_id_range){0, 1}, transition),
                      to != 0);
    ck_assert_uint_eq(count_news(MUSTER_NEWS_STATE), to != 0);
    ck_assert_int_eq(state_hash() != before, to != 0);
    ck_assert_uint_eq(positions().count, expected != MUSTER_REMOVED);
    run_until(1);
    ck_assert_int_eq(state_of(0), expected);
    ck_assert_uint_eq(positions().count, expected != MUSTER_REMOVED);
    if (expected != MUSTER_REMOVED)
        ck_assert_double_eq_tol(apart(where_is(0), here), expected == MUSTER_ACTIVE ? 1.27 : 0,
                                0.05);
}
END_TEST

START_TEST(a_run_stalls_on_the_inactive_and_says_why)
{
    static const struct {
        muster_life_state state;
        muster_transition way_on;
        const char *reason;
    } cases[] = {{MUSTER_INITIATED, MUSTER_INVOKE, "initiated"},
                 {MUSTER_SUSPENDED, MUSTER_RESUME, "suspended"},
                 {MUSTER_WAITING, MUSTER_WAKE, "waiting for mail"}};
    start_in(cases[_i].state);
    run_to(MUSTER_WORLD_STALLED);
    assert_stuck(1, cases[_i].reason);
    change(0, cases[_i].way_on);
    ck_assert_int_eq(progress().state, MUSTER_WORLD_UNDER_WAY);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_double_eq_tol(progress().egress_time_s, 60 + 17.85 / 1.34, 0.2);
    ck_assert_int_eq(state_of(0), MUSTER_REMOVED);
    ck_assert_uint_eq(the_news(MUSTER_NEWS_STATE).id, 0);
}
END_TEST

START_TEST(others_walk_round_someone_who_is_suspended)
{
    start(LISTED, "x,y\n5,3\n2,3");
    run_until(1);
    change(0, MUSTER_SUSPEND);
    spot obstacle = where_is(0);
    ck_assert_double_eq(locate(0).vx, 0);
    while (progress().arrived == 0 && progress().time_s < 20) {
        ck_assert_double_ge(apart(where_is(1), obstacle), 0.299);
        step();
    }
    ck_assert_uint_eq(progress().arrived, 1);
    ck_assert_double_eq(apart(where_is(0), obstacle), 0);
}
END_TEST

START_TEST(a_collision_with_someone_suspended_counts_whichever_id_is_lower)
{
    start(TWO_ROOMS "groups: [{kind: sentry, positions: data, params: {drift: 1}}]",
          _i ? "x,y\n2,3\n4,3" : "x,y\n4,3\n2,3");
    change((uint32_t)_i, MUSTER_SUSPEND);
    run_until(4);
    ck_assert_uint_eq(progress().collisions, 1);
}
END_TEST

START_TEST(no_function_of_its_kind_runs_while_an_agent_is_inactive)
{
    start(TWO_ROOMS "groups: [{kind: sentry, count: 1}]", NULL);
    run_until(0.5);
    change(0, MUSTER_SUSPEND);
    run_until(2);
    change(0, MUSTER_RESUME);
    post(0, MUSTER_REQUEST, MUSTER_TOPIC("wait"), 0, 0);
    step();
    ck_assert_int_eq(state_of(the_news(MUSTER_NEWS_STATE).id), MUSTER_WAITING);
    run_until(4);
    post(0, MUSTER_REQUEST, MUSTER_TOPIC("report"), 0, 0);
    step();
    ck_assert_float_eq(the_news(MUSTER_NEWS_MAIL).mail.values[2], 10);
    ck_assert_int_eq(state_of(the_news(MUSTER_NEWS_STATE).id), MUSTER_ACTIVE);
}
END_TEST

START_TEST(premovement_counts_from_the_invocation_and_runs_on_in_a_suspension)
{
    start(TWO_ROOMS EXITS, NULL);
    spawn_initiated("{positions: data, premovement: 100}", "x,y\n2,3");
    run_until(30);
    change(0, MUSTER_INVOKE);
    run_until(40);
    change(0, MUSTER_SUSPEND);
    run_until(50);
    change(0, MUSTER_RESUME);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_double_eq_tol(progress().egress_time_s, 130 + 17.85 / 1.34, 0.1);
}
END_TEST

START_TEST(someone_suspended_in_a_queue_takes_no_permits)
{
    start(TWO_ROOMS "exits: {east: {shape: " EAST_EXIT ", max_flow: 0.5}}\n"
                    "groups: [{positions: data}]",
          "x,y\n19.5,2.2\n19.3,2.7\n19.3,3.3\n19.3,3.8");
    run_until(1.5);
    ck_assert_uint_eq(progress().arrived, 1);
    change(2, MUSTER_SUSPEND);
    run_until(4.5);
    ck_assert_uint_eq(progress().arrived, 3);
    run_until(10);
    ck_assert_uint_eq(count_at("east"), 3);
    change(2, MUSTER_RESUME);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_double_lt(progress().egress_time_s, 10.2);
}
END_TEST

START_TEST(destroying_someone_frees_their_place_and_takes_their_arrival_back)
{
    start(TWO_ROOMS "places: {canteen: {shape: " CANTEEN ", capacity: 2}}\n"
                    "groups: [{positions: data, goal: canteen}]",
          "x,y\n13,1\n11,3\n2,3");
    run_to(MUSTER_WORLD_STALLED);
    assert_stuck(1, "the place is full");
    change(1, MUSTER_DESTROY);
    ck_assert_uint_eq(count_at("canteen"), 1);
    ck_assert_uint_eq(progress().arrived, 1);
    ck_assert_uint_eq(progress().removed, 1);
    ck_assert(isnan(muster_world_arrivals(world)[1].time_s));
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_uint_eq(count_at("canteen"), 2);

    change(2, MUSTER_DESTROY);
    ck_assert_double_eq(progress().egress_time_s, muster_world_arrivals(world)[0].time_s);
    change(0, MUSTER_DESTROY);
    ck_assert_int_eq(progress().state, MUSTER_WORLD_COMPLETE);
    ck_assert(isnan(progress().egress_time_s));
}
END_TEST

START_TEST(positions_follow_each_change_within_a_tick)
{
    start(LISTED, "x,y\n8,1\n2,5");
    ck_assert_uint_eq(positions().count, 2);
    ck_assert_int_eq(spawn("{positions: data}", "x,y\n5,3"), MUSTER_OK);
    ck_assert_uint_eq(positions().count, 3);
    change(1, MUSTER_DESTROY);
    const muster_positions left = positions();
    ck_assert(left.count == 2 && left.id[0] == 0 && left.id[1] == 2);
    ck_assert(apart(where_is(0), (spot){8, 1}) < 1e-5 && apart(where_is(2), (spot){5, 3}) < 1e-5);
}
END_TEST

START_TEST(the_spot_of_someone_destroyed_is_free_at_once)
{
#define BOOTH "{count: 1, area: 'POLYGON ((5 3, 5.1 3, 5.1 3.1, 5 3.1, 5 3))'}"
    start(TWO_ROOMS EXITS "groups: [" BOOTH "]", NULL);
    ck_assert_int_eq(spawn(BOOTH, NULL), MUSTER_INVALID);
    change(0, MUSTER_DESTROY);
    ck_assert_int_eq(spawn(BOOTH, NULL), MUSTER_OK);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_uint_eq(count_at("east"), 1);
}
END_TEST

START_TEST(a_group_changes_as_far_as_its_members_can)
{
    enum { COUNT = 20000 };
    start("plan: POLYGON ((0 0, 200 0, 200 200, 0 200, 0 0))\n"
          "exits: {south: 'LINESTRING (0 0, 2 0)'}\ngroups: [{count: 20000}]",
          NULL);
    change(7, MUSTER_DESTROY);
    change(9, MUSTER_WAIT);
    muster_id_range all = {0, COUNT};
    ck_assert_uint_eq(muster_world_change_state(world, all, MUSTER_SUSPEND), COUNT - 2);
    ck_assert_uint_eq(count_news(MUSTER_NEWS_STATE), COUNT - 2);
    step();
    uint64_t frozen = state_hash();
    step();
    ck_assert_uint_eq(state_hash(), frozen);
    ck_assert_uint_eq(muster_world_change_state(world, all, MUSTER_DESTROY), COUNT - 1);
    step();
    ck_assert_uint_eq(positions().count, 0);
    ck_assert_uint_eq(progress().removed, COUNT);
}
END_TEST

void add_tests(TCase *tests)
{
    use_worlds(tests);
    tcase_add_loop_test(tests, each_transition_is_allowed_or_forbidden, 0, STATES * TRANSITIONS);
    tcase_add_loop_test(tests, a_run_stalls_on_the_inactive_and_says_why, 0, 3);
    tcase_add_test(tests, others_walk_round_someone_who_is_suspended);
    tcase_add_loop_test(tests, a_collision_with_someone_suspended_counts_whichever_id_is_lower, 0,
                        2);
    tcase_add_test(tests, no_function_of_its_kind_runs_while_an_agent_is_inactive);
    tcase_add_test(tests, premovement_counts_from_the_invocation_and_runs_on_in_a_suspension);
    tcase_add_test(tests, someone_suspended_in_a_queue_takes_no_permits);
    tcase_add_test(tests, destroying_someone_frees_their_place_and_takes_their_arrival_back);
    tcase_add_test(tests, positions_follow_each_change_within_a_tick);
    tcase_add_test(tests, the_spot_of_someone_destroyed_is_free_at_once);
    tcase_add_test(tests, a_group_changes_as_far_as_its_members_can);
}
