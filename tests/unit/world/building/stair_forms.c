/* What is made of stairs as people draw them, and what is refused. */
#include "tests/unit/world/building/landings.h"
#include "world/scenario/stair_end.h"

#define WITH(stairs) TWO_FLOORS "stairs:\n" stairs
#define STRAIGHT STAIR("s", "4 2, 4 4", "8 2, 8 4", "")
#define WAY_OUT EXIT_ON("ground", "0 0, 0 1")

/* The directions are from each end to its floor. */
static const struct {
    const char *text;
    muster_point top, bottom;
    double width, length;
} forms[] = {
    {WITH(STRAIGHT), {-1, 0}, {1, 0}, 2, 5},
    {WITH(STAIR("s", "4 4, 4 2", "8 2, 8 4", ", length: 6.8")), {-1, 0}, {1, 0}, 2, 6.8},
    {WITH(STAIR("s", "8 1, 8 5", "4 2.5, 4 3.5", "")), {1, 0}, {-1, 0}, 1, 5},
    /* The outline outranks the other end. */
    {WITH(STAIR("s", "0 2, 0 4", "4 2, 4 4", "")), {1, 0}, {1, 0}, 2, 1.85 * 3 + M_PI},
    {WITH(STAIR("s", "12.01 2, 12.01 4", "2 6, 4 6", ", length: 9")), {-1, 0}, {0, -1}, 2, 9},
    /* A dog-leg in the open lies towards the nearer wall. */
    {WITH(STAIR("s", "9 1, 9 2", "9 3, 9 2", "")), {-1, 0}, {-1, 0}, 1, 1.85 * 3 + M_PI / 2},
    {WITH(STAIR("s", "3 1, 3 2", "3 2, 3 3", ", length: 7")), {1, 0}, {1, 0}, 1, 7},
};

static void assert_faces(muster_stair_end end, muster_point way)
{
    const muster_point middle = muster_stair_end_at(end, 0, 0);
    ck_assert_double_eq_tol(
        muster_stair_end_ahead(end, (muster_point){middle.x + way.x, middle.y + way.y}), 1, 1e-9);
}

START_TEST(side_width_and_length_follow_from_the_drawing)
{
    muster_scenario *scenario = read_well(forms[_i].text, NULL);
    const muster_stair *stair = &scenario->stairs.items[0];
    assert_faces(stair->top, forms[_i].top);
    assert_faces(stair->bottom, forms[_i].bottom);
    ck_assert_double_eq_tol(muster_stair_end_width(stair->top), forms[_i].width, 1e-9);
    ck_assert_double_eq_tol(muster_stair_end_width(stair->bottom), forms[_i].width, 1e-9);
    ck_assert_double_eq_tol(stair->length, forms[_i].length, 1e-9);
    double area = 0;
    GEOSArea_r(muster_geos(), scenario->surfaces.items[2].plan, &area);
    ck_assert_double_eq_tol(area, forms[_i].width * forms[_i].length, 1e-9);
    muster_scenario_destroy(scenario);
}
END_TEST

static const struct {
    const char *text, *place, *words;
} unread[] = {
    {TWO_FLOORS "plan: a.wkt", "s.yaml:4: ", "each floor has its own 'plan'"},
    {"floors: {a: {plan: a.wkt}}", "s.yaml:1: ", "needs a 'plan' and a 'level'"},
    {ROOM "stairs:\n" STRAIGHT, "s.yaml:2: ", "joins two floors"},
    {TWO_FLOORS "exits: {a: 'LINESTRING (0 0, 0 1)'}", "s.yaml:4: ", "'a' is on no floor"},
    {TWO_FLOORS "groups: [{count: 1}]", "s.yaml:4: ", "a group must say which it is on"},
    {TWO_FLOORS "groups: [{count: 1, floor: frist}]", "s.yaml:4: ", "did you mean 'first'?"},
    {WITH(STRAIGHT) "groups: [{count: 1, floor: s}]", "s.yaml:6: ", "'s' is not a floor"},
    {WITH(STRAIGHT) "groups: [{count: 1, floor: first, goal: s}]", "s.yaml:6: ", "'s' is a stair"},
    {TWO_FLOORS "groups: [{count: 1, floor: first, stair_speed: {up: 1}}]",
     "s.yaml:4: ", "both ways"},
    {WITH("  s: {length: 3}"), "s.yaml:5: ", "has no line for its top"},
    {WITH(STAIR("first", "4 2, 4 4", "8 2, 8 4", "")), "s.yaml:5: ", "already names a floor"},
    {WITH(STAIR("out", "4 2, 4 4", "8 2, 8 4", "")) WAY_OUT, "s.yaml:5: ", "already names an exit"},
    {WITH(STAIR("s", "4 2, 4 4", "8 2, 8 4", ", length: 2.9")), "s.yaml:5: ", "must climb 3 m"},
    {WITH(STAIR("s", "4 2, 5 3, 4 4", "8 2, 8 4", "")), "s.yaml:5: ", "one straight line"},
    {WITH(STAIR("s", "4 2, 4 2.2", "8 2, 8 4", "")), "s.yaml:5: ", "from 0.3 to"},
    {WITH(STAIR("s", "4 2, 4 4", "13 2, 13 4", "")), "s.yaml:5: ", "the bottom of stair 's' needs"},
    {WITH(STAIR("s", "4 5, 4 7", "8 2, 8 4", "")), "s.yaml:5: ", "the top of stair 's' needs"},
    {WITH(STRAIGHT STAIR("t", "4 3, 4 5", "8 4, 8 6", "")), "s.yaml:6: ", "in each other's way"},
    {WITH("  s: {top: {floor: ground, shape: &a 'LINESTRING (4 2, 4 4)'},"
          " bottom: {floor: first, shape: *a}}"),
     "s.yaml:5: ", "is not above its bottom"},
};

START_TEST(a_wrong_building_is_refused_with_place_and_cause)
{
    assert_refused(unread[_i].text, NULL, unread[_i].place, unread[_i].words);
}
END_TEST

#define ON_THE_STAIR "'POLYGON ((4 2, 5 2, 5 4, 4 4, 4 2))'"
#define GROUP(words) "groups: [{floor: first, " words "}]\n"

static const struct {
    const char *text, *table, *words;
} unrun[] = {
    {TWO_FLOORS WAY_OUT GROUP("count: 2"), NULL, "cannot reach any exit from 'first'"},
    {WITH(STAIR("s", "4 2, 4 2.5", "8 2, 8 4", "")) WAY_OUT GROUP("count: 1, radius: 0.25"), NULL,
     "cannot reach any exit"},
    {WITH(STRAIGHT) WAY_OUT GROUP("positions: data"), "x,y\n4.5,3\n", "behind a stair's end"},
    {WITH(STRAIGHT) WAY_OUT GROUP("positions: data"), "x,y\n46,3\n", "outside the plan"},
    {WITH(STRAIGHT) EXIT_ON("ground", "7.5 2.5, 7.5 3.5"), NULL, "behind a stair's end"},
    {WITH(STRAIGHT) "doors: {d: {floor: first, shape: 'LINESTRING (4.2 2, 4.2 4)'}}", NULL,
     "behind a stair's end"},
    {WITH(STRAIGHT) WAY_OUT GROUP("count: 1, area: " ON_THE_STAIR), NULL, "behind a stair's end"},
    {WITH(STRAIGHT) "zones: {z: {floor: first, speed_factor: 0.5, shape: " ON_THE_STAIR "}}", NULL,
     "behind a stair's end"},
    {WITH(STAIR("s", "4 0, 4 6", "8 0, 8 6", "")) WAY_OUT GROUP("count: 1"), NULL, "walled off"},
    {WITH(STRAIGHT) EXIT_ON("ground", "38 2, 38 4"), NULL, "outside the plan"},
    {WITH(STRAIGHT) WAY_OUT GROUP("count: 1, kind: continuum"), NULL, "cannot take stairs"},
    {WITH(STRAIGHT) GROUP("count: 1, kind: seeker"), NULL, "cannot take stairs"},
    {WITH(STRAIGHT) GROUP("count: 1, kind: momentum"), NULL, "cannot take stairs"},
    {WITH(STRAIGHT) GROUP("count: 1, kind: grid"), NULL, "cannot take stairs"},
    {WITH(STRAIGHT) GROUP("count: 1, kind: squad"), NULL, "cannot take stairs"},
};

START_TEST(what_cannot_be_simulated_is_refused)
{
    assert_refusal(try_to_start(unrun[_i].text, unrun[_i].table), MUSTER_INVALID, unrun[_i].words);
}
END_TEST

START_TEST(positions_name_no_floors)
{
    assert_refused(TWO_FLOORS GROUP("positions: data"), "x,y,Floor\n1,1,first\n",
                   "data:1: ", "give each floor a group");
}
END_TEST

void add_stair_form_tests(TCase *tests)
{
    tcase_add_loop_test(tests, side_width_and_length_follow_from_the_drawing, 0,
                        MUSTER_COUNT_OF(forms));
    tcase_add_loop_test(tests, a_wrong_building_is_refused_with_place_and_cause, 0,
                        MUSTER_COUNT_OF(unread));
    tcase_add_loop_test(tests, what_cannot_be_simulated_is_refused, 0, MUSTER_COUNT_OF(unrun));
    tcase_add_test(tests, positions_name_no_floors);
}
