/* Waiting times at the stops of a `via`. */
#include "tests/unit/world/building/building.h"

#define OFFICE TWO_ROOMS "exits: {out: " EAST_EXIT "}\n"
#define DESK "places: {desk: " CANTEEN "}\n"

static double egress_time(const char *text)
{
    start(text, NULL);
    run_to(MUSTER_WORLD_COMPLETE);
    return progress().egress_time_s;
}

/* It is longer than a run may go without progress. */
START_TEST(a_wait_delays_the_arrival_and_is_no_stall)
{
    const double direct =
        egress_time(OFFICE DESK "groups: [{count: 1, via: [desk], area: " WEST_ROOM "}]");
    const double delayed = egress_time(
        OFFICE DESK "groups: [{count: 1, via: [{place: desk, wait: 100}], area: " WEST_ROOM "}]");
    /* Meanwhile they stroll up to 4 m into the place. */
    ck_assert_double_eq_tol(delayed - direct, 100 - 1.5, 1.6);
}
END_TEST

START_TEST(each_draws_a_wait_of_their_own)
{
    egress_time(
        OFFICE DESK
        "groups: [{count: 30, via: [{place: desk, wait: {uniform: [100, 300]}}], area: " CANTEEN
        "}]");
    double first = INFINITY, sum = 0;
    for (uint32_t id = 0; id < 30; id++) {
        first = fmin(first, muster_world_arrivals(world)[id].time_s);
        sum += muster_world_arrivals(world)[id].time_s;
    }
    ck_assert(first > 100 && first < 130 && progress().egress_time_s > 270 &&
              progress().egress_time_s < 310);
    ck_assert_double_eq_tol(sum / 30, 203, 30);
}
END_TEST

START_TEST(a_desk_for_one_serves_in_turn)
{
    const double all = egress_time(
        OFFICE "places: {desk: {capacity: 1, shape: " CANTEEN "}}\n"
               "groups: [{count: 5, via: [{place: desk, wait: 20}], area: " WEST_ROOM "}]");
    ck_assert(all > 100 && all < 120);
}
END_TEST

START_TEST(the_alarm_ends_a_wait)
{
    ck_assert_double_eq_tol(
        egress_time(OFFICE DESK
                    "events: [{at: 30, alarm: true}]\n"
                    "groups: [{count: 3, via: [{place: desk, wait: 1000}], area: " WEST_ROOM "}]"),
        33, 3);
    assert_refused(ROOM SITES "groups: [{count: 1, via: [{place: Süd, wait: -1}]}]", NULL,
                   "s.yaml:5", "'wait'");
}
END_TEST

void add_wait_tests(TCase *tests)
{
    tcase_add_test(tests, a_wait_delays_the_arrival_and_is_no_stall);
    tcase_add_test(tests, each_draws_a_wait_of_their_own);
    tcase_add_test(tests, a_desk_for_one_serves_in_turn);
    tcase_add_test(tests, the_alarm_ends_a_wait);
}
