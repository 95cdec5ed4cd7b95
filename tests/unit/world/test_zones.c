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

#define TWO_ENDS                                      \
    "plan: POLYGON ((0 0, 30 0, 30 10, 0 10, 0 0))\n" \
    "exits: {west: 'LINESTRING (0 0, 0 10)', east: 'LINESTRING (30 0, 30 10)'}\n"
#define BLOCK "shape: 'POLYGON ((10 -1, 20 -1, 20 7, 10 7, 10 -1))'"
#define AT_THE_WEST_END "area: 'POLYGON ((1 0, 6 0, 6 10, 1 10, 1 0))'"

typedef struct {
    double left, right, top;
} box;

/* Runs to the end. Returns the seconds, of all people together, spent over 0.3 m deep in the box.
 */
static double exposure_to(box hazard)
{
    uint32_t ticks = 0;
    for (; progress().state == MUSTER_WORLD_UNDER_WAY; step()) {
        const muster_positions all = positions();
        for (uint32_t i = 0; i < all.count; i++) {
            const double x = all.origin_x + all.x[i], y = all.origin_y + all.y[i];
            ticks += x > hazard.left + 0.3 && x < hazard.right - 0.3 && y < hazard.top - 0.3;
        }
    }
    ck_assert_int_eq(progress().state, MUSTER_WORLD_COMPLETE);
    return 0.05 * ticks;
}

static bool is_cautioned(const char *words)
{
    muster_error cautions[MUSTER_PEOPLE_CAUTIONS] = {0};
    muster_world_people_cautions(world, cautions);
    bool found = false;
    for (size_t i = 0; i < MUSTER_PEOPLE_CAUTIONS; i++)
        found |= strstr(cautions[i].message, words) != NULL;
    return found;
}

START_TEST(routes_go_round_a_hazard)
{
    const char *const groups[] = {"kind: walker", "kind: orca", "goal: east", "goal: cafe",
                                  "radius: {uniform: [0.12, 0.2]}"};
    char text[600];
    snprintf(text, sizeof text,
             HALL "places: {cafe: 'POLYGON ((24 0, 29 0, 29 5, 24 5, 24 0))'}\n"
                  "zones: {fire: {" BLOCK ", hazard: true}}\n"
                  "groups: [{count: 60, " AT_THE_WEST_END ", %s}]",
             groups[_i]);
    start(text, NULL);
    ck_assert_double_eq(exposure_to((box){10, 20, 7}), 0);
    ck_assert(!is_cautioned("hazard"));
}
END_TEST

START_TEST(an_exit_behind_a_hazard_is_given_up_until_that_has_passed)
{
    const char *const text = TWO_ENDS "zones: {fire: {" BAND(2, 4) ", hazard: true}}\n"
                                                                   "groups: [{positions: data}]";
    start(text, "x,y,goal\n6,3,\n6,7,west\n");
    ck_assert_double_eq(exposure_to((box){2, 4, 11}), 0);
    ck_assert_uint_eq(count_at("east"), 2);
    ck_assert(!is_cautioned("hazard"));

    start(text, "x,y,goal\n6,3,\n6,7,west\n");
    ck_assert_int_eq(send_event("{at: 3, deactivate: fire}"), MUSTER_OK);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_uint_eq(count_at("west"), 2);
}
END_TEST

/* The exit lies 10 m on through the hazard, and its edge 1 m to the side. The way on from there
 * takes longer than a stall does. */
START_TEST(those_who_are_caught_step_out_by_the_shortest_way)
{
    start(HALL "zones: {fire: {" BLOCK ", hazard: true, active: false}}\n"
               "groups: [{positions: data, speed: 0.2}]\nevents: [{at: 5, activate: fire}]",
          "x,y\n11,6\n");
    run_until(5);
    ck_assert_double_eq_tol(exposure_to((box){10, 20, 7}), 0.7 / 0.2, 0.3);
    ck_assert(is_cautioned("1 person walked inside a hazard") && !is_cautioned("no way round"));
}
END_TEST

START_TEST(nobody_steps_out_into_a_dead_end)
{
    start(HALL "zones: {fire: {" BAND(10, 20) ", hazard: true}}\n"
                                              "groups: [{positions: data, speed: 1}]",
          "x,y\n11,6\n");
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_double_eq_tol(progress().egress_time_s, 19, 0.5);
}
END_TEST

START_TEST(those_with_no_other_way_go_through_and_are_counted)
{
    const char *const shapes[] = {BAND(10, 20), BAND(10, 31), BAND(-1, 31)};
    char text[600];
    snprintf(text, sizeof text,
             HALL "zones: {fire: {%s, hazard: true}}\ngroups: [{count: 9, " AT_THE_WEST_END "}]",
             shapes[_i]);
    start(text, NULL);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_double_lt(progress().egress_time_s, 25);
    ck_assert(is_cautioned("9 people walked inside"));
    ck_assert(is_cautioned("9 people had no way round") == (_i < 2));
}
END_TEST

START_TEST(a_door_that_closes_can_leave_only_the_way_through)
{
    start(HALL "zones: {fire: {" BLOCK
               ", hazard: true}}\ndoors: {gate: 'LINESTRING (15 7, 15 10)'}\n"
               "groups: [{positions: data}]\nevents: [{at: 1, close: gate}]",
          "x,y\n2,2\n");
    ck_assert_double_gt(exposure_to((box){10, 20, 7}), 0);
    ck_assert(is_cautioned("1 person had no way round"));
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
    assert_refusal(try_to_start(HALL "zones: {a: {" BLOCK ", hazard: true}}\n"
                                     "groups: [{count: 1, kind: seeker}]",
                                NULL),
                   MUSTER_INVALID, "would not avoid the hazard 'a'");
}
END_TEST

void add_tests(TCase *tests)
{
    use_worlds(tests);
    tcase_add_loop_test(tests, the_slowest_zone_sets_the_pace_of_any_kind, 0, 8);
    tcase_add_test(tests, a_zone_begins_at_its_rim);
    tcase_add_test(tests, events_switch_a_zone_round_someone_inside);
    tcase_add_loop_test(tests, routes_go_round_a_hazard, 0, 5);
    tcase_add_test(tests, an_exit_behind_a_hazard_is_given_up_until_that_has_passed);
    tcase_add_test(tests, those_who_are_caught_step_out_by_the_shortest_way);
    tcase_add_test(tests, nobody_steps_out_into_a_dead_end);
    tcase_add_loop_test(tests, those_with_no_other_way_go_through_and_are_counted, 0, 3);
    tcase_add_test(tests, a_door_that_closes_can_leave_only_the_way_through);
    tcase_add_test(tests, a_faulty_zone_is_refused);
}
