/* People on stairs between two floors. */
#include "tests/unit/world/building/landings.h"

/* From the east wall of the first floor, 10 m down to the west wall of the ground floor. */
#define ONE_STAIR TWO_FLOORS "stairs:\n" STAIR("s", "12 2, 12 4", "0 2, 0 4", ", length: 10")
#define DOWN ONE_STAIR EXIT_ON("ground", "12 1, 12 5") "groups: [{floor: first, "
#define UP ONE_STAIR EXIT_ON("first", "0 1, 0 5") "groups: [{floor: ground, "

static const struct {
    const char *text;
    double seconds;
} climbs[] = {
    {DOWN "positions: data, speed: 1.25}]", 10 / (0.5 * 1.25)},
    {UP "positions: data, speed: 1.25}]", 10 / (0.4 * 1.25)},
    {DOWN "positions: data, stair_speed: {down: 1, up: 0.4}}]", 10},
    {UP "positions: data, stair_speed: {down: 1, up: 0.4}}]", 25},
    {DOWN "positions: data, stair_speed: {down: 1, up: 0.4}, kind: orca}]", 10},
    {UP "positions: data, stair_speed: {down: 1, up: 0.4}, kind: clearpath}]", 25},
    {DOWN "positions: data, speed: 0.8, stair_speed: {down: 1, up: 1}}]", 10},
};

static void step_until_on(const char *surface, bool wanted)
{
    while ((strcmp(surface_of(0), surface) == 0) != wanted && progress().time_s < 200)
        step();
}

START_TEST(a_stair_takes_its_length_over_the_speed_on_it)
{
    start(climbs[_i].text, "x,y\n6,3.5\n");
    step_until_on("s", true);
    const double entered = progress().time_s;
    step_until_on("s", false);
    ck_assert_double_eq_tol(progress().time_s - entered, climbs[_i].seconds, 0.15);
    /* It has kept to its side. */
    ck_assert_double_eq_tol(find_in_building(0).y, 3.5, 0.01);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_uint_eq(count_at("s"), 1);
}
END_TEST

START_TEST(at_one_speed_the_ends_cost_no_time)
{
    start(DOWN "positions: data, speed: 1, stair_speed: {down: 1, up: 1}}]", "x,y\n6,3\n");
    const watch seen = watch_to_the_end();
    ck_assert_double_eq_tol(progress().egress_time_s, 6 + 10 + 12 - 0.15, 0.06);
    ck_assert_double_eq_tol(seen.longest_step, 0.05, 1e-4);
    ck_assert_uint_eq(seen.most_changes, 2);
}
END_TEST

static double specific_flow(const char *text)
{
    start(text, NULL);
    const watch seen = watch_to_the_end();
    ck_assert_double_ge(seen.least_gap, 0.29);
    ck_assert_double_lt(seen.least_gap, 0.6);
    ck_assert_uint_eq(progress().collisions, 0);
    ck_assert_uint_eq(count_at("s"), 100);
    return muster_world_flow(world, 1) / 2;
}

/* The SFPE handbook has 1.01 persons a second for each metre of effective width, Weidmann some
 * 0.98 down and 0.85 up. */
START_TEST(a_stair_passes_about_one_person_a_metre_and_second)
{
    const double down = specific_flow(DOWN "count: 100}]" COARSE),
                 up = specific_flow(UP "count: 100}]" COARSE);
    ck_assert_msg(down > 0.8 && down < 1.25 && up > 0.65 && up < down, "%g down, %g up", down, up);
}
END_TEST

START_TEST(a_full_stair_backs_up_onto_the_floor_above)
{
    start(TWO_FLOORS "stairs:\n" STAIR(
              "s", "12 2, 12 3", "0 2, 0 3",
              ", length: 3") "exits: {out: {floor: ground, shape: 'LINESTRING (12 1, 12 5)'}}\n"
                             "doors: {foot: {floor: ground, shape: 'LINESTRING (0 2, 0 3)', "
                             "max_flow: 0.25}}\n"
                             "groups: [{floor: first, count: 45}]" COARSE,
          NULL);
    run_until(60);
    ck_assert_uint_le(count_at("foot"), 15);
    ck_assert_uint_ge(count_on("s"), 9);
    ck_assert_uint_ge(count_on("first"), 8);
    ck_assert_double_ge(watch_to_the_end().least_gap, 0.29);
    ck_assert_uint_eq(count_at("foot"), 45);
    ck_assert_uint_eq(progress().collisions, 0);
}
END_TEST

/* There is no room to pass, so only seeing the one who stands keeps the other off. */
START_TEST(someone_on_the_landing_is_seen_from_the_stair)
{
    start(TWO_FLOORS "stairs:\n" STAIR("s", "12 2, 12 2.4", "0 2, 0 2.4", ", length: 3")
              EXIT_ON("ground", "12 1, 12 5") "groups: [{floor: first, count: 1},"
                                              " {floor: ground, positions: data, premovement: 40}]",
          "x,y\n0.16,2.2\n");
    run_until(39);
    ck_assert_str_eq(surface_of(0), "s");
    const double gap = watch_to_the_end().least_gap;
    ck_assert_msg(gap > 0.29 && gap < 0.6, "%g m apart", gap);
}
END_TEST

START_TEST(newcomers_keep_clear_of_those_on_the_stair)
{
    start(DOWN "count: 30, area: 'POLYGON ((11 1, 12 1, 12 5, 11 5, 11 1))', radius: 0.1}]", NULL);
    for (uint32_t id = 0; id < 30; id++) {
        const muster_plan_point at = find_in_building(id);
        ck_assert(at.x <= 11.8 + 1e-3 || fabs(at.y - 3) > 1);
    }
}
END_TEST

#define TWO_STAIRS(east_length)                                                     \
    TWO_FLOORS "stairs:\n" STAIR("west", "0 4, 0 5.5", "0 4, 0 5.5", ", length: 5") \
        STAIR("east", "12 4, 12 5.5", "12 4, 12 5.5", ", length: " east_length)     \
            EXIT_ON("ground", "5 0, 7 0")
#define ONE_AT_THE_EAST "groups: [{floor: first, positions: data, exit_choice: nearest}]\n"

/* The east stair is 8 m nearer. Going down, that is worth 4 m of stair. */
START_TEST(routes_weigh_a_stair_by_its_speed)
{
    start(_i ? TWO_STAIRS("9.5") ONE_AT_THE_EAST : TWO_STAIRS("8.5") ONE_AT_THE_EAST,
          "x,y\n10,4.7\n");
    ck_assert_uint_eq(watch_to_the_end().most_changes, 2);
    ck_assert_uint_eq(count_at(_i ? "west" : "east"), 1);
}
END_TEST

START_TEST(a_closed_stair_empties_and_takes_nobody_until_it_opens)
{
    start(TWO_STAIRS(
              "5") "groups: [{floor: first, count: 80}]\nevents: [{at: 6, close: east}]" COARSE,
          NULL);
    run_until(6);
    uint32_t on_it = count_on("east");
    ck_assert_uint_gt(on_it, 3);
    for (; progress().time_s < 20; step()) {
        ck_assert_uint_le(count_on("east"), on_it);
        on_it = count_on("east");
    }
    ck_assert_uint_eq(on_it, 0);

    ck_assert_int_eq(send_event("{close: west}"), MUSTER_OK);
    run_to(MUSTER_WORLD_STALLED);
    const uint32_t left = count_on("first"), by_east = count_at("east");
    ck_assert_uint_gt(left, 5);
    ck_assert_uint_eq(progress().arrived + left, 80);
    ck_assert_int_eq(send_event("{open: east}"), MUSTER_OK);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_uint_eq(count_at("east"), by_east + left);
}
END_TEST

/* It has passed the middle by over a metre when the door closes. */
START_TEST(a_closed_door_at_the_foot_turns_people_back)
{
    start(TWO_STAIRS("5") ONE_AT_THE_EAST
          "doors: {foot: {floor: ground, shape: 'LINESTRING (12 4, 12 5.5)'}}\n"
          "events: [{at: 6.5, close: foot}]",
          "x,y\n10,4.7\n");
    ck_assert_uint_eq(watch_to_the_end().most_changes, 4);
    ck_assert_uint_eq(count_at("west"), 1);
    ck_assert_uint_eq(count_at("east"), 0);
    ck_assert_uint_eq(count_at("foot"), 0);
}
END_TEST

START_TEST(an_exit_may_lie_on_the_foot)
{
    start(ONE_STAIR EXIT_ON("ground", "0 2, 0 4") "groups: [{floor: first, count: 10}]", NULL);
    watch_to_the_end();
    ck_assert_uint_eq(count_at("out"), 10);
}
END_TEST

START_TEST(stops_orders_and_newcomers_span_floors)
{
    start(ONE_STAIR EXIT_ON(
              "ground",
              "12 1, 12 5") "places:\n"
                            "  desk: {floor: first, shape: &box 'POLYGON ((6 0, 9 0, 9 2, 6 2, 6 "
                            "0))'}\n"
                            "  hall: {floor: ground, shape: *box}\n"
                            "groups: [{name: a, floor: ground, count: 4, via: [desk], goal: hall}]",
          NULL);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_uint_eq(count_at("s"), 8);
    ck_assert_uint_eq(count_on("ground"), 4);
    ck_assert_int_eq(send_event("{send: a, to: desk}"), MUSTER_OK);
    ck_assert_int_eq(spawn("{floor: first, count: 3}", NULL), MUSTER_OK);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_uint_eq(count_on("first"), 4);
    ck_assert_uint_eq(count_at("out"), 3);
}
END_TEST

START_TEST(stairs_are_the_same_on_all_back_ends)
{
    assert_same_everywhere(
        "profile: code\n" TWO_STAIRS(
            "5") "zones: {smoke: {floor: ground, shape: 'POLYGON ((9 3, 12 3, 12 6, 9 6, 9 3))',"
                 " speed_factor: 0.5, hazard: true, active: false}}\n"
                 "groups: [{floor: first, count: 180, party: 3}, {floor: first, count: 40, kind: "
                 "orca},"
                 " {floor: ground, count: 50, premovement: 20},"
                 " {floor: first, count: 9, enter: {rate: 3}}]\n"
                 "events: [{at: 4, activate: smoke}]" COARSE,
        6);
}
END_TEST

void add_stair_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_stair_takes_its_length_over_the_speed_on_it, 0,
                        MUSTER_COUNT_OF(climbs));
    tcase_add_test(tests, at_one_speed_the_ends_cost_no_time);
    tcase_add_test(tests, a_stair_passes_about_one_person_a_metre_and_second);
    tcase_add_test(tests, a_full_stair_backs_up_onto_the_floor_above);
    tcase_add_test(tests, someone_on_the_landing_is_seen_from_the_stair);
    tcase_add_test(tests, newcomers_keep_clear_of_those_on_the_stair);
    tcase_add_loop_test(tests, routes_weigh_a_stair_by_its_speed, 0, 2);
    tcase_add_test(tests, a_closed_stair_empties_and_takes_nobody_until_it_opens);
    tcase_add_test(tests, a_closed_door_at_the_foot_turns_people_back);
    tcase_add_test(tests, an_exit_may_lie_on_the_foot);
    tcase_add_test(tests, stops_orders_and_newcomers_span_floors);
    tcase_add_test(tests, stairs_are_the_same_on_all_back_ends);
}
