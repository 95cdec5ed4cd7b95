/* Parties that keep together. */
#include "tests/unit/world/building/building.h"

enum { SIZE = 4 };

/* A hall of 20 by 10 m, a door of 1 m, and 40 m of corridor. */
#define LONG_WAY                                                                                 \
    "plan: POLYGON ((0 0, 20 0, 20 4.5, 20.2 4.5, 20.2 3, 60 3, 60 7, 20.2 7, 20.2 5.5, 20 5.5," \
    " 20 10, 0 10, 0 0))\nexits: {out: 'LINESTRING (60 3, 60 7)'}\n"
#define HALL "area: 'POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0))'"

/* The mean over the parties of the greatest distance between two members. All must be present. */
static double spread_m(void)
{
    double sum = 0;
    for (uint32_t first = 0; first < progress().agents; first += SIZE) {
        double most = 0;
        for (uint32_t pair = 0; pair < SIZE * SIZE; pair++)
            most = fmax(most, apart(where_is(first + pair / SIZE), where_is(first + pair % SIZE)));
        sum += most;
    }
    return sum * SIZE / progress().agents;
}

/* The same for the time between the first and the last to arrive. */
static double spread_s(void)
{
    const muster_arrival *arrivals = muster_world_arrivals(world);
    double sum = 0;
    for (uint32_t first = 0; first < progress().agents; first += SIZE) {
        double most = 0;
        for (uint32_t pair = 0; pair < SIZE * SIZE; pair++)
            most = fmax(most, arrivals[first + pair / SIZE].time_s -
                                  arrivals[first + pair % SIZE].time_s);
        sum += most;
    }
    return sum * SIZE / progress().agents;
}

static void start_crowd(uint32_t count, int party, const char *more)
{
    char text[600];
    snprintf(text, sizeof text,
             LONG_WAY "groups: [{count: %u, party: %d, population: imo, " HALL "%s}]" COARSE, count,
             party, more);
    start(text, NULL);
}

START_TEST(a_party_starts_walks_and_arrives_together)
{
    const char *const ways[] = {"", ", premovement: {uniform: [0, 60]}", ", enter: {rate: 1}"};
    start_crowd(24, 1, ways[_i]);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_double_gt(spread_s(), 30);

    start_crowd(24, SIZE, ways[_i]);
    for (int time_s = 0; progress().to_come == 0 && time_s <= 40; time_s += 20) {
        run_until(time_s);
        ck_assert_double_lt(spread_m(), time_s ? 2.5 : 1.5);
    }
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_double_lt(spread_s(), 3);
}
END_TEST

/* A jam parts them, but by less than it parts strangers. */
START_TEST(a_dense_crowd_of_parties_gets_through_a_door)
{
    start_crowd(80, 1, "");
    run_to(MUSTER_WORLD_COMPLETE);
    const double among_strangers = spread_s(), egress_s = progress().egress_time_s;
    start_crowd(80, SIZE, "");
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_double_lt(spread_s(), among_strangers / 3);
    ck_assert_double_lt(progress().egress_time_s, 2 * egress_s);
    ck_assert_uint_eq(progress().collisions, 0);
}
END_TEST

START_TEST(the_others_go_on_without_one_who_is_gone)
{
    start(LONG_WAY "groups: [{party: 2, positions: data}]",
          "x,y,speed,start\n30,4,0.5,\n30,6,1.5,10");
    run_until(10);
    ck_assert_double_eq_tol(where_is(0).x, 30, 0.01);
    run_until(30);
    ck_assert_double_eq_tol(where_is(0).x, 40, 0.1);
    ck_assert_double_eq_tol(where_is(1).x, 41, 0.5);
    change(0, _i ? MUSTER_SUSPEND : MUSTER_DESTROY);
    run_until(40);
    ck_assert_double_eq_tol(where_is(1).x, 56, 1);
}
END_TEST

START_TEST(a_party_waits_equally_long_at_a_stop)
{
    start(LONG_WAY
          "places: {desk: 'POLYGON ((30 3, 33 3, 33 7, 30 7, 30 3))'}\n"
          "groups: [{count: 16, party: 4, via: [{place: desk, wait: {uniform: [0, 100]}}], " HALL
          "}]",
          NULL);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert_double_lt(spread_s(), 3);
}
END_TEST

/* Each would be nearer to another exit, if they went alone. */
START_TEST(a_party_takes_one_exit)
{
    const char *const kinds[] = {"walker", "orca", "clearpath"};
    char text[400];
    snprintf(text, sizeof text,
             TWO_ROOMS "exits: {west: " WEST_EXIT ", east: " EAST_EXIT "}\n"
                       "groups: [{party: 2, positions: data, kind: %s}]",
             kinds[_i]);
    start(text, "x,y,speed\n9.6,3,0.7\n10.6,3,1.5");
    run_to(MUSTER_WORLD_COMPLETE);
    const muster_arrival *arrivals = muster_world_arrivals(world);
    ck_assert_int_eq(arrivals[0].site, arrivals[1].site);
    ck_assert_double_eq_tol(arrivals[0].time_s, arrivals[1].time_s, 3);
}
END_TEST

START_TEST(a_faulty_party_is_refused)
{
    assert_refused(ROOM "groups: [{count: 1, party: 31}]", NULL, "s.yaml:2", "30");
    assert_refused(ROOM SITES "groups: [{positions: data, party: 2}]",
                   "x,y,goal\n1,1,main\n2,2,Süd", "data:3", "another goal");
    assert_refusal(try_to_start(LONG_WAY "groups: [{count: 2, kind: seeker, party: 2}]", NULL),
                   MUSTER_INVALID, "remove 'party'");
}
END_TEST

void add_party_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_party_starts_walks_and_arrives_together, 0, 3);
    tcase_add_test(tests, a_dense_crowd_of_parties_gets_through_a_door);
    tcase_add_loop_test(tests, the_others_go_on_without_one_who_is_gone, 0, 2);
    tcase_add_test(tests, a_party_waits_equally_long_at_a_stop);
    tcase_add_loop_test(tests, a_party_takes_one_exit, 0, 3);
    tcase_add_test(tests, a_faulty_party_is_refused);
}
