/* `profile: code` and the `cap` event. */
#include "tests/unit/world/building/landings.h"

#define CODE "profile: code\n" TWO_ROOMS
#define CROWD "groups: [{count: 90, area: " WEST_ROOM "}]" COARSE
#define FAR_EXIT "exits: {out: " EAST_EXIT "}\n"

/* Persons a second. */
static double flow_between(const char *site, double from_s, double to_s)
{
    run_until(from_s);
    const uint32_t before = count_at(site);
    run_until(to_s);
    return (count_at(site) - before) / (to_s - from_s);
}

static const struct {
    const char *section, *shape;
    double width_m, effective_m;
    const char *caution;
} drawings[] = {
    {"doors", OPENING, 2, 1.7, NULL},
    {"doors", "'LINESTRING (10.1 -5, 10.1 50)'", 2, 1.7, NULL},
    {"doors", "'MULTILINESTRING ((10.1 2, 10.1 3), (10.1 4, 10.1 3))'", 2, 1.7, NULL},
    {"doors", "'LINESTRING (10.1 2, 11 3, 10.1 4)'", 2, 1.7, "a guess"},
    {"exits", "'LINESTRING (20 1, 20 2.2)'", 1.2, 0.9, NULL},
    {"exits", "'MULTILINESTRING ((20 1, 20 2), (20 4, 20 5))'", 2, 1.4, "share one cap"},
    {"exits", "'POLYGON ((20 1, 25 1, 25 2, 20 2, 20 1))'", 1, 0.7, NULL},
    {"exits", "'POLYGON ((10 2, 10.2 2, 10.2 4, 10 4, 10 2))'", 2, 1.7, NULL},
    {"exits", "'POLYGON ((18 -1, 30 -1, 30 7, 18 7, 18 -1))'", 6, 5.7, NULL},
    {"exits", "'POLYGON ((18 0.001, 20 0.001, 20 5.999, 18 5.999, 18 0.001))'", 6, 5.7, NULL},
    {"exits", "'POLYGON ((19 1, 20 1, 20 2, 19 2, 19 1))'", 1, 0.7, "a guess"},
};

START_TEST(the_width_is_that_of_the_opening_however_it_is_drawn)
{
    char text[500];
    snprintf(text, sizeof text, CODE "%s: {it: %s}", drawings[_i].section, drawings[_i].shape);
    start(text, NULL);
    ck_assert_double_eq_tol(muster_world_cap(world, 0).width_m, drawings[_i].width_m, 0.003);
    ck_assert_double_eq_tol(muster_world_cap(world, 0).max_flow, 1.3 * drawings[_i].effective_m,
                            0.004);
    ck_assert(has_caution(drawings[_i].caution ? drawings[_i].caution : "takes") ==
              !!drawings[_i].caution);
}
END_TEST

START_TEST(a_site_with_no_effective_width_is_refused)
{
    assert_refusal(try_to_start(CODE "exits: {gap: 'LINESTRING (20 1, 20 1.3)'}", NULL),
                   MUSTER_INVALID, "s.yaml:3: under 'profile: code', exit 'gap' passes nobody");
    assert_refusal(try_to_start(CODE "exits: {pit: 'POLYGON ((3 3, 5 3, 5 5, 3 5, 3 3))'}", NULL),
                   MUSTER_INVALID, "draw it as a line");
}
END_TEST

START_TEST(an_opening_without_a_door_draws_a_caution)
{
    start(CODE FAR_EXIT, NULL);
    ck_assert(has_caution("opening of 2.00 m at (10."));
    start(CODE FAR_EXIT "doors: {door: " OPENING "}", NULL);
    ck_assert(!has_caution(""));
    start(TWO_ROOMS FAR_EXIT, NULL);
    ck_assert(!has_caution(""));

#define PASSAGE "profile: code\nplan: POLYGON ((0 0, 8 0, 8 2, 12 2, 12 3, 8 3, 8 5, 0 5, 0 0))\n"
    start(PASSAGE "exits: {out: 'LINESTRING (12 2, 12 3)'}", NULL);
    ck_assert(!has_caution(""));
    start(PASSAGE "doors: {askew: 'LINESTRING (9 2, 10 3)'}", NULL);
    ck_assert(has_caution("opening of 1.00 m"));
}
END_TEST

START_TEST(a_queue_passes_at_the_lower_of_the_two_caps)
{
    const double own[] = {1000, 1}, expected[] = {1.3 * 1.7, 1};
    char text[500];
    snprintf(text, sizeof text,
             CODE CROWD FAR_EXIT "doors: {door: {shape: " OPENING ", max_flow: %g}}", own[_i]);
    start(text, NULL);
    ck_assert_double_eq_tol(flow_between("door", 5, 30), expected[_i], 0.08);
}
END_TEST

START_TEST(an_event_caps_a_door_and_lifts_the_cap)
{
    start(TWO_ROOMS CROWD FAR_EXIT "doors: {door: " OPENING "}\n"
                                   "events: [{at: 5, cap: door, max_flow: 0.5}]",
          NULL);
    ck_assert_double_gt(flow_between("door", 2, 5), 2);
    ck_assert_double_eq_tol(flow_between("door", 5, 25), 0.5, 0.06);
    ck_assert_int_eq(send_event("{cap: door, max_flow: 1}"), MUSTER_OK);
    ck_assert_double_eq_tol(flow_between("door", 25, 45), 1, 0.06);
    ck_assert_int_eq(send_event("{cap: door, max_flow: none}"), MUSTER_OK);
    ck_assert_double_gt(flow_between("door", 45, 50), 2);
    run_to(MUSTER_WORLD_COMPLETE);
}
END_TEST

START_TEST(no_event_lifts_the_cap_of_the_code)
{
    start(CODE CROWD "exits: {out: {shape: 'LINESTRING (0 2, 0 3)', max_flow: 0.2}}\n"
                     "events: [{at: 5, cap: out, max_flow: none}]",
          NULL);
    ck_assert_double_eq_tol(flow_between("out", 5, 30), 0.91, 0.06);
}
END_TEST

#define STAIR_TO(y) "profile: code\n" TWO_FLOORS "stairs:\n" STAIR("s", "4 2, 4 " y, "8 2, 8 4", "")

START_TEST(the_code_caps_a_stair_by_its_width)
{
    start(STAIR_TO("3.5")
              EXIT_ON("ground", "12 0, 12 6") "groups: [{floor: first, count: 50}]" COARSE,
          NULL);
    ck_assert_double_eq_tol(flow_between("s", 10, 35), 1.01 * 1.2, 0.06);
    assert_refusal(try_to_start(STAIR_TO("2.3"), NULL), MUSTER_INVALID, "stair 's' passes nobody");
}
END_TEST

START_TEST(a_faulty_cap_is_refused)
{
    assert_refused(ROOM "profile: Code", NULL, "s.yaml:2", "measured or code");
    assert_refused(ROOM SITES "events: [{at: 1, cap: main}]", NULL, "s.yaml:5", "add 'max_flow'");
    assert_refused(ROOM SITES "events: [{at: 1, cap: main, max_flow: 0}]", NULL, "s.yaml:5",
                   "0.001");
    assert_refused(ROOM SITES "events: [{at: 1, cap: Süd, max_flow: 1}]", NULL, "s.yaml:5",
                   "a place");
    assert_refused(ROOM SITES "events: [{at: 1, open: main, max_flow: 1}]", NULL, "s.yaml:5",
                   "'cap' alone");
}
END_TEST

void add_cap_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_width_is_that_of_the_opening_however_it_is_drawn, 0,
                        MUSTER_COUNT_OF(drawings));
    tcase_add_test(tests, a_site_with_no_effective_width_is_refused);
    tcase_add_test(tests, an_opening_without_a_door_draws_a_caution);
    tcase_add_loop_test(tests, a_queue_passes_at_the_lower_of_the_two_caps, 0, 2);
    tcase_add_test(tests, an_event_caps_a_door_and_lifts_the_cap);
    tcase_add_test(tests, no_event_lifts_the_cap_of_the_code);
    tcase_add_test(tests, the_code_caps_a_stair_by_its_width);
    tcase_add_test(tests, a_faulty_cap_is_refused);
}
