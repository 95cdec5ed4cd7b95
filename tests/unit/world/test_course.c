/* A world in time: starts, the alarm, events, stalls and the end. */
#include <stdio.h>

#include "tests/unit/world/worlds.h"

#define EASTWARDS TWO_ROOMS "exits: {east: " EAST_EXIT "}\n"
#define LISTED "groups: [{positions: data}]\n"
#define TEN_IN_THE_WEST "groups: [{count: 10, area: " WEST_ROOM "}]\n"

/* The agent stands until `time_s`, and moves in the tick that begins then. */
static void assert_sets_off(uint32_t id, double time_s)
{
    spot home = where_is(id);
    run_until(time_s);
    ck_assert_double_eq(apart(where_is(id), home), 0);
    step();
    ck_assert_double_gt(apart(where_is(id), home), 0);
}

START_TEST(premovement_ends_on_its_tick)
{
    const double dts[] = {0.05, 0.01, 0.25, 0.07}, starts[] = {0, 0.15, 1.01, 4, 8.05, 73.3};
    for (size_t i = 0; i < MUSTER_COUNT_OF(starts); i++) {
        char text[400], table[80];
        snprintf(text, sizeof text, EASTWARDS LISTED "dt: %g", dts[_i]);
        snprintf(table, sizeof table, "x,y,start\n3,3,%g", starts[i]);
        start(text, table);
        assert_sets_off(0, starts[i]);
        ck_assert_double_ge(progress().time_s - dts[_i], starts[i] - 1e-9);
        ck_assert_double_lt(progress().time_s - dts[_i], starts[i] + dts[_i] - 1e-9);
    }
}
END_TEST

START_TEST(premovement_counts_from_the_first_alarm)
{
    start(EASTWARDS LISTED "events: [{at: 70, alarm: true}, {at: 71, alarm: true}]",
          "x,y,start\n7,3,0\n2,3,2.5");
    ck_assert(isnan(progress().alarm_s));
    assert_sets_off(0, 70);
    assert_sets_off(1, 72.5);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_double_eq_tol(progress().alarm_s, 70, 1e-9);
    ck_assert_double_eq(progress().egress_time_s, muster_world_arrivals(world)[1].time_s);
    ck_assert_double_eq(progress().egress_time_s, progress().time_s);
}
END_TEST

START_TEST(a_newcomer_counts_from_the_spawn_or_from_an_awaited_alarm)
{
    start(EASTWARDS "events: [{at: 10, alarm: true}]", NULL);
    run_until(3);
    ck_assert(spawn("{positions: data}", "x,y,start\n7,3,1") == MUSTER_OK);
    assert_sets_off(0, 11);
    run_until(12);
    ck_assert(spawn("{positions: data}", "x,y,start\n2,3,2") == MUSTER_OK);
    assert_sets_off(1, 14);
}
END_TEST

START_TEST(an_alarm_that_never_comes_stalls_the_world)
{
    start(EASTWARDS TEN_IN_THE_WEST "await_alarm: true", NULL);
    run_until(59.9);
    assert_stuck(0, "");
    run_to(MUSTER_WORLD_STALLED);
    ck_assert_double_eq_tol(progress().time_s, 60, 0.06);
    ck_assert(isnan(progress().egress_time_s));
    assert_stuck(10, "waiting for an alarm");

    ck_assert(send_event("{alarm: true}") == MUSTER_OK);
    run_to(MUSTER_WORLD_COMPLETE);
    assert_stuck(0, "");
}
END_TEST

START_TEST(a_stall_names_those_cut_off_and_the_world_can_go_on)
{
    start(EASTWARDS "doors: {door: " OPENING "}\n" LISTED "events: [{at: 0, close: door}]",
          "x,y\n2,1\n15,3\n5,5");
    run_to(MUSTER_WORLD_STALLED);
    double first_stall_s = progress().time_s;
    ck_assert_double_eq_tol(first_stall_s, muster_world_arrivals(world)[1].time_s + 60, 0.06);
    assert_stuck(2, "no open way to the goal");
    ck_assert_double_lt(apart(where_is(2), (spot){5, 5}), 1e-6);

    run_to(MUSTER_WORLD_STALLED);
    ck_assert_double_eq_tol(progress().time_s, first_stall_s + 60, 0.06);
    ck_assert(send_event("{open: door}") == MUSTER_OK);
    run_to(MUSTER_WORLD_COMPLETE);
}
END_TEST

START_TEST(waiting_for_what_is_bound_to_come_is_no_stall)
{
    const char *const texts[] = {
        EASTWARDS "groups: [{count: 2, premovement: 200}]",
        EASTWARDS "groups: [{count: 2, premovement: 100}]\nevents: [{at: 100, alarm: true}]",
        EASTWARDS "groups: [{count: 2}]\nevents: [{at: 0, close: east}, {at: 200, open: east}]",
        EASTWARDS "groups: [{count: 1, speed: 0.05, area: " WEST_ROOM "}]",
        TWO_ROOMS "exits: {east: {shape: " EAST_EXIT ", max_flow: 0.005}}\ngroups: [{count: 2}]",
        EASTWARDS "doors: {door: {shape: " OPENING ", max_flow: 0.005}}\n"
                  "groups: [{count: 2, area: " WEST_ROOM "}]",
    };
    start(texts[_i], NULL);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_double_gt(progress().egress_time_s, 200);
}
END_TEST

START_TEST(an_event_whose_time_has_passed_is_refused)
{
    start(EASTWARDS LISTED "await_alarm: true", "x,y\n3,3");
    run_until(1);
    assert_refusal(send_event("{at: 0.95, alarm: true}"), MUSTER_REFUSED, "has passed");
    run_until(2);
    ck_assert(send_event("{at: 2, alarm: true}") == MUSTER_OK);
    assert_sets_off(0, 2);
}
END_TEST

START_TEST(events_apply_by_time_and_then_as_written)
{
    start(EASTWARDS LISTED "events: [{at: 5, close: east}, {at: 5, open: east},"
                           " {at: 0, open: east}, {at: 0, close: east}]",
          "x,y\n3,3");
    assert_sets_off(0, 5);
    run_to(MUSTER_WORLD_COMPLETE);
}
END_TEST

START_TEST(an_empty_world_is_complete_and_can_be_stepped)
{
    start(_i ? TWO_ROOMS : EASTWARDS "groups: [{count: 0}]\nevents: [{at: 1, close: east}]", NULL);
    ck_assert_int_eq(progress().state, MUSTER_WORLD_COMPLETE);
    uint64_t hash = state_hash();
    run_until(70);
    ck_assert_int_eq(progress().state, MUSTER_WORLD_COMPLETE);
    ck_assert_double_eq(progress().egress_time_s, 0);
    ck_assert_uint_eq(positions().count, 0);
    ck_assert_uint_eq(state_hash(), hash);
}
END_TEST

START_TEST(nobody_overshoots_an_exit_for_ever)
{
    const char *const paces[] = {"dt: 0.25\ngroups: [{positions: data, speed: 1.6}]",
                                 "dt: 0.25\ngroups: [{positions: data, speed: 10, radius: 0.05}]",
                                 "dt: 0.05\ngroups: [{positions: data, speed: 10}]"};
    for (int i = 0; i < 20; i++) {
        char text[400], table[80];
        snprintf(text, sizeof text, TWO_ROOMS "exits: {line: 'LINESTRING (15 1, 15 5)'}\n%s",
                 paces[_i]);
        snprintf(table, sizeof table, "x,y\n%g,3", 1 + 0.37 * i);
        start(text, table);
        run_to(MUSTER_WORLD_COMPLETE);
        ck_assert_double_lt(progress().egress_time_s, 20);
    }
}
END_TEST

START_TEST(utm_coordinates_change_nothing)
{
    const spot origins[] = {{0, 0}, {412000, 5268000}};
    uint64_t hashes[2];
    spot spots[2];
    for (int i = 0; i < 2; i++) {
        char text[600];
        double x = origins[i].x, y = origins[i].y;
        snprintf(
            text, sizeof text,
            "plan: POLYGON ((%f %f, %f %f, %f %f, %f %f))\n"
            "exits: {side: 'LINESTRING (%f %f, %f %f)'}\ngroups: [{count: 30, premovement: 1}]",
            x, y, x + 30.25, y, x, y + 20.5, x, y, x, y + 2.125, x, y + 3.125);
        start(text, NULL);
        run_until(1.1);
        spots[i] = (spot){where_is(7).x - x, where_is(7).y - y};
        run_to(MUSTER_WORLD_COMPLETE);
        hashes[i] = state_hash();
    }
    ck_assert_double_lt(apart(spots[0], spots[1]), 1e-6);
    ck_assert_uint_eq(hashes[0], hashes[1]);
}
END_TEST

START_TEST(looking_changes_nothing_but_the_seed_does)
{
    uint64_t hashes[3];
    for (int i = 0; i < 3; i++) {
        start(i < 2 ? EASTWARDS TEN_IN_THE_WEST : EASTWARDS TEN_IN_THE_WEST "seed: 1", NULL);
        while (progress().state != MUSTER_WORLD_COMPLETE) {
            step();
            if (i == 1) {
                ck_assert_uint_eq(positions().count, progress().agents - progress().arrived);
                state_hash();
                assert_stuck(0, "");
            }
        }
        hashes[i] = state_hash();
    }
    ck_assert_uint_eq(hashes[0], hashes[1]);
    ck_assert_uint_ne(hashes[0], hashes[2]);
}
END_TEST

/* More goals than are solved at once, at the start and when a door has closed. */
static uint64_t walk_to_ten_places(void)
{
    char text[4096] = TWO_ROOMS "doors: {gate: 'LINESTRING (5 0, 5 4)'}\n"
                                "events: [{at: 0.5, close: gate}]\nplaces:\n";
    for (int i = 0; i < 10; i++) {
        const int x = 11 + i % 5 * 2, y = i / 5 * 4;
        sprintf(strchr(text, 0), "  p%d: 'POLYGON ((%d %d, %d %d, %d %d, %d %d))'\n", i, x, y,
                x + 1, y, x, y + 2, x, y);
    }
    sprintf(strchr(text, 0), "groups:\n");
    for (int i = 0; i < 10; i++)
        sprintf(strchr(text, 0),
                "  - {count: 1, goal: p%d, area: 'POLYGON ((0 0, 3 0, 3 4, 0 4, 0 0))'}\n", i);
    start(text, NULL);
    run_to(MUSTER_WORLD_COMPLETE);
    const muster_site *sites = muster_world_scenario(world)->sites.items;
    for (int i = 0; i < 10; i++)
        ck_assert_int_eq(sites[muster_world_arrivals(world)[i].site].name[1], '0' + i);
    return state_hash();
}

START_TEST(routes_that_threads_solve_together_lead_each_to_their_own_goal)
{
    const uint64_t alone = walk_to_ten_places();
    ck_assert(switch_backend("cpu", 3));
    ck_assert_uint_eq(walk_to_ten_places(), alone);
}
END_TEST

void add_tests(TCase *tests)
{
    use_worlds(tests);
    tcase_add_loop_test(tests, premovement_ends_on_its_tick, 0, 4);
    tcase_add_test(tests, premovement_counts_from_the_first_alarm);
    tcase_add_test(tests, a_newcomer_counts_from_the_spawn_or_from_an_awaited_alarm);
    tcase_add_test(tests, an_alarm_that_never_comes_stalls_the_world);
    tcase_add_test(tests, a_stall_names_those_cut_off_and_the_world_can_go_on);
    tcase_add_loop_test(tests, waiting_for_what_is_bound_to_come_is_no_stall, 0, 6);
    tcase_add_test(tests, an_event_whose_time_has_passed_is_refused);
    tcase_add_test(tests, events_apply_by_time_and_then_as_written);
    tcase_add_loop_test(tests, an_empty_world_is_complete_and_can_be_stepped, 0, 2);
    tcase_add_loop_test(tests, nobody_overshoots_an_exit_for_ever, 0, 3);
    tcase_add_test(tests, utm_coordinates_change_nothing);
    tcase_add_test(tests, looking_changes_nothing_but_the_seed_does);
    tcase_add_test(tests, routes_that_threads_solve_together_lead_each_to_their_own_goal);
}
