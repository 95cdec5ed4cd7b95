/* Groups that come in over time. */
#include "tests/unit/world/building/building.h"

#define HALL TWO_ROOMS "exits: {east: " EAST_EXIT "}\n"
#define PORCH "area: 'POLYGON ((0 2, 1 2, 1 4, 0 4, 0 2))'"

static void assert_nobody_overlaps(void)
{
    const muster_positions all = positions();
    float least = INFINITY;
    for (uint32_t i = 0; i < all.count; i++)
        for (uint32_t j = 0; j < i; j++)
            least = fminf(least, hypotf(all.x[i] - all.x[j], all.y[i] - all.y[j]));
    if (least < 0.29f)
        ck_abort_msg("two are %g m apart at %g s", least, progress().time_s);
}

static const char *const kinds[] = {"walker", "orca", "seeker, goal: [19, 3]"};

START_TEST(people_come_in_on_time_in_their_area_and_in_order)
{
    char text[500];
    snprintf(text, sizeof text,
             HALL "groups: [{count: 10, enter: {from: 100, rate: 0.5}, " PORCH ", kind: %s},\n"
                  "  {count: 2, area: " CANTEEN "}]",
             kinds[_i]);
    start(text, NULL);
    ck_assert(positions().count == 2 && positions().id[0] == 10 && progress().agents == 12);
    for (uint32_t id = 0; id < 10; id++) {
        run_until(100 + 2 * id);
        ck_assert_int_eq(progress().state, MUSTER_WORLD_UNDER_WAY);
        ck_assert(state_of(id) == MUSTER_INITIATED && progress().to_come == 10 - id);
        step();
        ck_assert(state_of(id) == MUSTER_ACTIVE &&
                  muster_world_news(world, &(size_t){0})->id == id);
        ck_assert(where_is(id).x < 1.1 && fabs(where_is(id).y - 3) < 1.1);
    }
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_uint_eq(progress().arrived, 12);
    ck_assert_double_eq_tol(progress().egress_time_s, 118 + 19 / 1.34, 1.5);
    ck_assert(!has_caution(""));
}
END_TEST

START_TEST(a_crowded_source_waits_and_says_so)
{
    start(HALL "groups: [{count: 60, enter: {rate: 50}, " PORCH "}]", NULL);
    while (progress().state == MUSTER_WORLD_UNDER_WAY && progress().time_s < 200) {
        step();
        assert_nobody_overlaps();
    }
    ck_assert(progress().arrived == 60 && progress().collisions == 0);
    ck_assert(has_caution("had to wait for room"));
}
END_TEST

START_TEST(a_source_that_stays_blocked_stalls_the_run)
{
    start(HALL "await_alarm: true\ngroups: [{count: 60, enter: {}, " PORCH "}]", NULL);
    run_to(MUSTER_WORLD_STALLED);
    const muster_stuck *stuck;
    size_t count;
    ck_assert_int_eq(muster_world_stuck(world, &stuck, &count, &refusal), MUSTER_OK);
    ck_assert_uint_eq(count, 60);
    for (uint32_t id = 0; id < 60; id++) {
        ck_assert_uint_eq(stuck[id].id, id);
        ck_assert_str_eq(stuck[id].reason,
                         id < progress().present ? "waiting for an alarm" : "no room to come in");
    }
    ck_assert(has_caution("had to wait for room"));
    ck_assert_int_eq(send_event("{alarm: true}"), MUSTER_OK);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_uint_eq(count_at("east"), 60);
}
END_TEST

START_TEST(those_who_come_after_the_alarm_leave_after_their_premovement)
{
    start(HALL "places: {canteen: " CANTEEN "}\nevents: [{at: 5, alarm: true}]\n"
               "groups: [{count: 2, enter: {rate: 0.01}, goal: canteen, premovement: 30, " PORCH
               "}]",
          NULL);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_uint_eq(count_at("east"), 2);
    ck_assert_double_eq_tol(muster_world_arrivals(world)[0].time_s, 35 + 3, 3);
    ck_assert_double_eq_tol(muster_world_arrivals(world)[1].time_s, 130 + 3, 3);
}
END_TEST

START_TEST(those_to_come_can_be_sent_and_killed_but_not_invoked)
{
    start(TWO_ROOMS "exits: {west: " WEST_EXIT ", east: " EAST_EXIT "}\n"
                    "groups: [{name: late, count: 5, enter: {rate: 0.1}, " PORCH "}]",
          NULL);
    run_until(5);
    ck_assert_uint_eq(muster_world_change_state(world, (muster_id_range){0, 5}, MUSTER_INVOKE), 0);
    assert_refusal(muster_world_locate(world, 1, &(muster_whereabouts){0}, &refusal),
                   MUSTER_NOT_FOUND, "yet to come");
    change(2, MUSTER_DESTROY);
    change(4, MUSTER_DESTROY);
    ck_assert_int_eq(send_event("{send: late, to: east}"), MUSTER_OK);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert(count_at("west") == 1 && count_at("east") == 2 && progress().removed == 2);
    ck_assert(progress().present == 0 && progress().time_s < 50);
}
END_TEST

START_TEST(mail_is_held_until_its_reader_comes_in)
{
    start(HALL "await_alarm: true\ngroups: [{count: 1, enter: {from: 5}, " PORCH "}]", NULL);
    post(0, MUSTER_INFORM, MUSTER_TOPIC("alarm"), 0, 0);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_double_eq_tol(progress().egress_time_s, 5 + 19 / 1.34, 1);
}
END_TEST

#define FIRST HALL "groups:\n- {count: 40, area: " WEST_ROOM "}\n"
#define LATE "{name: late, count: 9, radius: 0.25, speed: 2, enter: {from: 8, rate: 2}, " PORCH "}"

START_TEST(a_source_that_is_sent_early_acts_as_if_written)
{
    start(FIRST "- " LATE, NULL);
    run_until(15);
    const uint64_t written = state_hash();
    start(FIRST, NULL);
    run_until(3);
    ck_assert_int_eq(spawn(LATE, NULL), MUSTER_OK);
    run_until(15);
    ck_assert_uint_eq(state_hash(), written);
    assert_refusal(spawn("{count: 1, enter: {from: 14}}", NULL), MUSTER_REFUSED, "has passed");
    ck_assert_uint_eq(state_hash(), written);
}
END_TEST

START_TEST(a_faulty_source_is_refused)
{
    assert_refused(ROOM "groups: [{count: 1, enter: {rate: 0}}]", NULL, "s.yaml:2", "0.001");
    assert_refused(ROOM "groups: [{count: 2000, enter: {rate: 0.001}}]", NULL, "s.yaml:2",
                   "raise it");
    assert_refused(ROOM "groups: [{positions: data, enter: {}}]", "x,y\n1,1", "s.yaml:2",
                   "'positions'");
    assert_refusal(try_to_start(HALL "groups: [{count: 1, kind: continuum, enter: {}}]", NULL),
                   MUSTER_INVALID, "remove 'enter'");
    assert_refusal(
        try_to_start(HALL
                     "groups: [{count: 1, enter: {}, area: 'POLYGON ((40 0, 41 0, 41 1, 40 0))'}]",
                     NULL),
        MUSTER_INVALID, "room for 0");
}
END_TEST

/* With all that this program tests, and with more newcomers than the crowd keeps room for. */
START_TEST(the_course_is_the_same_on_every_back_end)
{
    assert_same_everywhere("profile: code\nplan: POLYGON ((0 0, 40 0, 40 20, 0 20, 0 0))\nexits: "
                           "{east: 'LINESTRING (40 8, 40 12)'}\n"
                           "places: {desk: 'POLYGON ((20 0, 25 0, 25 20, 20 20, 20 0))'}\n"
                           "events: [{at: 2, cap: east, max_flow: 2}]\ngroups:\n"
                           "- {count: 100, population: imo, party: 4}\n"
                           "- {count: 700, party: 3, enter: {rate: 200}, via: [{place: desk, wait: "
                           "{uniform: [0, 2]}}]}" COARSE,
                           5);
}
END_TEST

void add_source_tests(TCase *tests)
{
    tcase_add_loop_test(tests, people_come_in_on_time_in_their_area_and_in_order, 0,
                        MUSTER_COUNT_OF(kinds));
    tcase_add_test(tests, a_crowded_source_waits_and_says_so);
    tcase_add_test(tests, a_source_that_stays_blocked_stalls_the_run);
    tcase_add_test(tests, those_who_come_after_the_alarm_leave_after_their_premovement);
    tcase_add_test(tests, those_to_come_can_be_sent_and_killed_but_not_invoked);
    tcase_add_test(tests, a_source_that_is_sent_early_acts_as_if_written);
    tcase_add_test(tests, mail_is_held_until_its_reader_comes_in);
    tcase_add_test(tests, a_faulty_source_is_refused);
    tcase_add_test(tests, the_course_is_the_same_on_every_back_end);
}
