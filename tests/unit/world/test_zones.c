/* Zones that slow people, and hazards. */
#include <stdio.h>

#include "tests/unit/scenario/reading.h"
#include "tests/unit/world/worlds.h"

#define HALL                                          \
    "plan: POLYGON ((0 0, 30 0, 30 10, 0 10, 0 0))\n" \
    "exits: {east: 'LINESTRING (30 0, 30 10)'}\n"
#define BAND(from, to) \
    "shape: 'POLYGON ((" #from " -1, " #to " -1, " #to " 11, " #from " 11, " #from " -1))'"

/* The mean speed of person 0, who walks east, between two values of x. */
static double speed_between(double from, double to)
{
    while (where_is(0).x < from && progress().time_s < 200)
        step();
    const double x = where_is(0).x, time_s = progress().time_s;
    while (where_is(0).x < to && progress().time_s < 200)
        step();
    return (where_is(0).x - x) / (progress().time_s - time_s);
}

START_TEST(the_slowest_zone_sets_the_pace_of_any_kind)
{
    const char *const kinds[] = {"walker",
                                 "orca",
                                 "clearpath",
                                 "continuum",
                                 "seeker, goal: [29.5, 5.5]",
                                 "momentum, goal: [29.5, 5.5]",
                                 "squad, goal: [29.5, 5.5]",
                                 "grid, goal: [29.5, 5.5]"};
    char text[600];
    snprintf(
        text, sizeof text,
        HALL "zones: {haze: {" BAND(
            6, 20) ", speed_factor: 0.5},"
                   " smoke: {" BAND(10, 14) ", speed_factor: 0.25}}\n"
                                            "groups: [{positions: data, speed: 1.2, kind: %s}]",
        kinds[_i]);
    start(text, "x,y\n0.5,5.5\n");
    /* The grid's beat lasts whole ticks. */
    ck_assert_double_eq_tol(speed_between(3, 5.5), 1.2, 0.1);
    ck_assert_double_eq_tol(speed_between(6.5, 9.5), 0.6, 0.03);
    ck_assert_double_eq_tol(speed_between(10.5, 13.5), 0.3, 0.015);
    ck_assert_double_eq_tol(speed_between(15.5, 19.5), 0.6, 0.03);
    ck_assert_double_eq_tol(speed_between(22.5, 26.5), 1.2, 0.1);
    run_to(MUSTER_WORLD_COMPLETE);
}
END_TEST

START_TEST(a_zone_begins_at_its_rim)
{
    start(HALL "zones: {haze: {" BAND(6, 20) ", speed_factor: 0.5}}\n"
                                             "groups: [{positions: data, speed: 1}]",
          "x,y\n1,5\n");
    ck_assert_double_eq_tol(speed_between(5.8, 5.95), 1.0, 0.01);
    ck_assert_double_eq_tol(speed_between(6.0, 6.1), 0.5, 0.01);
    ck_assert_double_eq_tol(speed_between(19.8, 19.95), 0.5, 0.01);
    ck_assert_double_eq_tol(speed_between(20.0, 20.2), 1.0, 0.01);
}
END_TEST

START_TEST(events_switch_a_zone_round_someone_inside)
{
    start(HALL "zones: {smoke: {" BAND(-1, 31) ", speed_factor: 0.5, active: false}}\n"
                                               "groups: [{positions: data, speed: 1}]\n"
                                               "events: [{at: 5, activate: smoke}]",
          "x,y\n1,5\n");
    ck_assert_int_eq(send_event("{at: 11, deactivate: smoke}"), MUSTER_OK);
    run_until(3);
    const double x = where_is(0).x;
    run_until(15);
    ck_assert_double_eq_tol(where_is(0).x - x, 2 + 0.5 * 6 + 4, 0.02);
}
END_TEST

START_TEST(a_faulty_zone_is_refused)
{
    const char *const faults[][2] = {
        {"zones: {a: {" BAND(1, 2) "}}", "does nothing"},
        {"zones: {a: 'POLYGON ((0 0, 1 0, 1 1, 0 0))'}", "must say what it does"},
        {"zones: {a: {hazard: true}}", "has no shape"},
        {"zones: {a: {" BAND(1, 2) ", speed_factor: 0}}", "speed_factor"},
        {"zones: {smoke: {" BAND(1, 2) ", hazard: true}}\nevents: [{at: 1, deactivate: smok}]",
         "did you mean 'smoke'"},
        {"events: [{at: 1, activate: east}]", "is not a zone"},
        {"zones: {a: {" BAND(1, 2) ", hazard: true}}\nevents: [{at: 9, activate: a}]",
         "give it 'active: false'"},
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(faults); i++) {
        char text[400];
        snprintf(text, sizeof text, HALL "%s", faults[i][0]);
        assert_refused(text, NULL, "s.yaml:", faults[i][1]);
    }
    assert_refusal(try_to_start(HALL "zones: {a: {" BAND(30, 32) ", hazard: true}}", NULL),
                   MUSTER_INVALID, "outside the plan");
}
END_TEST

void add_tests(TCase *tests)
{
    use_worlds(tests);
    tcase_add_loop_test(tests, the_slowest_zone_sets_the_pace_of_any_kind, 0, 8);
    tcase_add_test(tests, a_zone_begins_at_its_rim);
    tcase_add_test(tests, events_switch_a_zone_round_someone_inside);
    tcase_add_test(tests, a_faulty_zone_is_refused);
}
