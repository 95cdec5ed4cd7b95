/* Bodies that are steered from outside. */
#include "tests/unit/world/worlds.h"

#define BUILDING                                                       \
    TWO_ROOMS "exits: {east: " EAST_EXIT ", west: " WEST_EXIT "}\n"    \
              "places: {canteen: {shape: " CANTEEN ", capacity: 1}}\n" \
              "doors: {middle: " OPENING "}\n"

static muster_status try_to_embody(muster_body_def def)
{
    def.name = "warden";
    return muster_world_embody(world, &def, &(uint32_t){0}, &refusal);
}

static uint32_t embody(double x, double y)
{
    ck_assert_msg(try_to_embody((muster_body_def){.x = x, .y = y}) == MUSTER_OK, "%s",
                  refusal.message);
    return progress().agents - 1;
}

static muster_status to_goal(uint32_t id, const char *goal)
{
    return muster_world_steer(world, id, &(muster_steering){MUSTER_STEER_TO_GOAL, goal, 0, 0, NULL},
                              &refusal);
}

static muster_status to_point(uint32_t id, double x, double y)
{
    return muster_world_steer(
        world, id, &(muster_steering){MUSTER_STEER_TO_POINT, NULL, x, y, NULL}, &refusal);
}

static muster_status drive(uint32_t id, double x, double y)
{
    return muster_world_steer(
        world, id, &(muster_steering){MUSTER_STEER_AT_VELOCITY, NULL, x, y, NULL}, &refusal);
}

#define assert_taken(order) ck_assert_msg((order) == MUSTER_OK, "%s", refusal.message)

START_TEST(a_body_stands_and_heeds_no_alarm)
{
    start(BUILDING "groups: [{count: 2, area: " CANTEEN "}]\nevents: [{at: 1, alarm: true}]", NULL);
    uint32_t id = embody(2, 3);
    post(id, MUSTER_INFORM, MUSTER_TOPIC("alarm"), 0, 0);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_uint_eq(progress().arrived, 2);
    ck_assert_double_eq(apart(where_is(id), (spot){2, 3}), 0);

    ck_assert_int_eq(spawn("{count: 1}", NULL), MUSTER_OK);
    ck_assert_int_eq(spawn("{name: warden, count: 1}", NULL), MUSTER_OK);
    size_t count;
    const muster_roster *rosters = muster_world_rosters(world, &count);
    ck_assert(rosters[1].is_body && !rosters[3].is_body);
    ck_assert_str_eq(rosters[1].name, "warden");
    ck_assert_str_eq(rosters[2].name, "group2");
}
END_TEST

START_TEST(it_stays_in_a_place_and_leaves_by_an_exit)
{
    start(BUILDING, NULL);
    uint32_t id = embody(2, 1);
    for (int visit = 0; visit < 2; visit++) {
        assert_taken(to_goal(id, "canteen"));
        ck_assert_uint_eq(progress().arrived + count_at("canteen"), 0);
        run_to(MUSTER_WORLD_COMPLETE);
        ck_assert_int_eq(the_news(MUSTER_NEWS_ARRIVAL).site, 2);
        ck_assert_uint_eq(count_at("canteen"), 1);
    }
    ck_assert_uint_eq(count_at("middle"), 1);

    assert_taken(to_goal(id, "west"));
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_int_eq(the_news(MUSTER_NEWS_ARRIVAL).site, 1);
    ck_assert_int_eq(state_of(id), MUSTER_REMOVED);
    ck_assert_uint_eq(count_at("canteen"), 0);
    ck_assert_uint_eq(count_at("west"), 1);
    ck_assert_double_eq_tol(locate(id).x, 0.15, 0.02);
    step();
    ck_assert_int_eq(muster_world_locate(world, id, &(muster_whereabouts){0}, NULL),
                     MUSTER_NOT_FOUND);
    ck_assert_int_eq(drive(id, 1, 0), MUSTER_NOT_FOUND);
}
END_TEST

START_TEST(it_walks_to_any_point_and_stops_there)
{
    uint64_t dice = (uint64_t)_i;
    start(_i % 2 ? BUILDING "dt: 0.25" : BUILDING, NULL);
    uint32_t id = embody(5, 3);
    for (int trip = 0; trip < 20; trip++) {
        double x = unit_random(&dice, 0, 9.8), y = unit_random(&dice, 0, 6);
        x += trip % 3 ? 0 : 10.2;
        spot from = where_is(id);
        double began = progress().time_s;
        assert_taken(to_point(id, x, y));
        run_to(MUSTER_WORLD_COMPLETE);
        ck_assert_int_eq(the_news(MUSTER_NEWS_ARRIVAL).site, -1);
        double way = apart(from, (spot){10.1, 3}) + apart((spot){10.1, 3}, (spot){x, y});
        ck_assert_double_lt(progress().time_s - began, way / 1.34 + 1);
        spot there = where_is(id);
        double from_wall = fmin(fmin(fmin(x, 20 - x), fmin(y, 6 - y)), fabs(x - 10.1) - 0.1);
        ck_assert_double_le(apart(there, (spot){x, y}), from_wall > 0.16 ? 0.05 : 0.27);
        step();
        ck_assert_double_eq(apart(where_is(id), there), 0);
    }
    ck_assert_uint_eq(progress().arrived, 0);
}
END_TEST

START_TEST(it_keeps_a_velocity_until_a_wall_or_a_stop)
{
    start(BUILDING, NULL);
    uint32_t id = embody(1, 1);
    assert_taken(drive(id, 3, 0.5));
    run_until(2);
    ck_assert_double_lt(apart(where_is(id), (spot){7, 2}), 0.001);
    ck_assert_double_eq_tol(locate(id).vy, 0.5, 0.001);
    assert_taken(drive(id, 0, 0));
    run_until(3);
    ck_assert_double_lt(apart(where_is(id), (spot){7, 2}), 0.001);
    assert_taken(drive(id, 0, -10));
    run_until(100);
    ck_assert_double_eq_tol(where_is(id).x, 7, 0.05);
    ck_assert_double_eq_tol(where_is(id).y, 0.15, 0.001);
    ck_assert_int_eq(progress().state, MUSTER_WORLD_COMPLETE);

    assert_taken(to_point(id, 7, 5.5));
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_double_eq_tol(progress().time_s, 100 + 5.35 / 1.34, 0.2);
}
END_TEST

START_TEST(it_does_not_plough_through_people)
{
    start(BUILDING "await_alarm: true\ngroups: [{count: 60, area: " WEST_ROOM "}]", NULL);
    uint32_t id = embody(12, 3);
    assert_taken(drive(id, _i ? -10 : -1, 0));
    run_until(20);
    ck_assert_double_lt(where_is(id).x, 9);
    ck_assert_uint_eq(progress().collisions, 0);
}
END_TEST

START_TEST(it_stops_when_its_way_is_closed)
{
    start(BUILDING, NULL);
    uint32_t id = embody(2, 3);
    assert_taken(_i == 2 ? to_point(id, 15, 5) : to_goal(id, "east"));
    run_until(1);
    ck_assert_int_eq(send_event(_i ? "{close: middle}" : "{close: east}"), MUSTER_OK);
    step();
    ck_assert_uint_eq(the_news(MUSTER_NEWS_NO_WAY).id, id);
    ck_assert_int_eq(progress().state, MUSTER_WORLD_COMPLETE);
    spot there = where_is(id);
    assert_refusal(_i == 2 ? to_point(id, 15, 5) : to_goal(id, "east"), MUSTER_INVALID,
                   "no open way");
    ck_assert_int_eq(send_event(_i ? "{open: middle}" : "{open: east}"), MUSTER_OK);
    run_until(5);
    ck_assert_double_eq(apart(where_is(id), there), 0);
}
END_TEST

START_TEST(an_order_waits_while_the_body_is_suspended)
{
    start(BUILDING, NULL);
    uint32_t id = embody(2, 3);
    change(id, MUSTER_SUSPEND);
    assert_taken(to_point(id, 15, 5));
    run_to(MUSTER_WORLD_STALLED);
    assert_stuck(1, "suspended");
    change(id, MUSTER_RESUME);
    run_until(63);
    change(id, MUSTER_SUSPEND);
    run_until(64);
    change(id, MUSTER_RESUME);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_double_le(apart(where_is(id), (spot){15, 5}), 0.05);
}
END_TEST

START_TEST(a_long_walk_is_no_stall_but_a_taken_point_is)
{
    start(BUILDING, NULL);
    assert_taken(try_to_embody((muster_body_def){.x = 1, .y = 3, .speed = 0.1}));
    embody(19, 3);
    assert_taken(to_point(0, 19, 3));
    run_to(MUSTER_WORLD_STALLED);
    ck_assert_double_gt(where_is(0).x, 18);
    assert_stuck(1, "blocked");
}
END_TEST

START_TEST(bad_orders_change_nothing)
{
    start(BUILDING "groups: [{count: 1}]", NULL);
    uint32_t id = embody(2, 3);
    assert_taken(to_point(id, 15, 5));
    uint64_t before = state_hash();
    assert_refusal(try_to_embody((muster_body_def){.x = 10.1, .y = 1}), MUSTER_INVALID,
                   "in a wall");
    assert_refusal(try_to_embody((muster_body_def){.x = NAN}), MUSTER_INVALID, "outside the plan");
    assert_refusal(try_to_embody((muster_body_def){.radius = 2}), MUSTER_INVALID, "radius must be");
    assert_refusal(try_to_embody((muster_body_def){.speed = NAN}), MUSTER_INVALID, "speed must be");
    assert_refusal(to_goal(id, "eest"), MUSTER_INVALID, "did you mean 'east'?");
    assert_refusal(to_goal(id, "middle"), MUSTER_INVALID, "no exit or place 'middle'");
    assert_refusal(to_point(id, 10.1, 1), MUSTER_INVALID, "in a wall");
    assert_refusal(to_point(id, 1e300, NAN), MUSTER_INVALID, "outside the plan");
    assert_refusal(drive(id, 8, 8), MUSTER_INVALID, "up to 10 m/s");
    assert_refusal(drive(id, NAN, 0), MUSTER_INVALID, "up to 10 m/s");
    assert_refusal(drive(0, 1, 0), MUSTER_NOT_FOUND, "no body");
    ck_assert_uint_eq(state_hash(), before);
}
END_TEST

START_TEST(hundreds_of_bodies_reach_their_points)
{
    enum { SIDE = 20, BODIES = SIDE * SIDE };
    start("plan: POLYGON ((0 0, 70 0, 70 32, 0 32, 0 0), (34 8, 36 8, 36 24, 34 24, 34 8))", NULL);
    for (uint32_t id = 0; id < BODIES; id++) {
        uint32_t column = id % SIDE, line = id / SIDE;
        ck_assert_uint_eq(embody(2 + 1.5 * column, 2 + 1.5 * line), id);
        assert_taken(to_point(id, 39 + 1.5 * column, 2 + 1.5 * line));
    }
    size_t arrivals = 0;
    while (progress().state == MUSTER_WORLD_UNDER_WAY) {
        step();
        arrivals += count_news(MUSTER_NEWS_ARRIVAL);
    }
    ck_assert_uint_eq(arrivals, BODIES);
    ck_assert_uint_eq(progress().collisions, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    use_worlds(tests);
    tcase_add_test(tests, a_body_stands_and_heeds_no_alarm);
    tcase_add_test(tests, it_stays_in_a_place_and_leaves_by_an_exit);
    tcase_add_loop_test(tests, it_walks_to_any_point_and_stops_there, 0, 6);
    tcase_add_test(tests, it_keeps_a_velocity_until_a_wall_or_a_stop);
    tcase_add_loop_test(tests, it_does_not_plough_through_people, 0, 2);
    tcase_add_loop_test(tests, it_stops_when_its_way_is_closed, 0, 3);
    tcase_add_test(tests, an_order_waits_while_the_body_is_suspended);
    tcase_add_test(tests, a_long_walk_is_no_stall_but_a_taken_point_is);
    tcase_add_test(tests, bad_orders_change_nothing);
    tcase_add_test(tests, hundreds_of_bodies_reach_their_points);
}
