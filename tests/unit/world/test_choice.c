/* Which exit people take, judged from where they go. */
#include <stdio.h>

#include "world/state.h" /* Before libcheck, whose macro `fail` would spoil it. */

#include "tests/unit/scenario/reading.h"
#include "tests/unit/world/worlds.h"

/* A hall of 24 by 8 m. At either end, an opening 1 m wide leads to a porch with an exit. */
#define HALL                                                                                    \
    "plan: POLYGON ((0 0, 24 0, 24 3.5, 25 3.5, 25 0, 28 0, 28 8, 25 8, 25 4.5, 24 4.5, 24 8, " \
    "0 8, 0 4.5, -1 4.5, -1 8, -4 8, -4 0, -1 0, -1 3.5, 0 3.5, 0 0))\n"
#define WEST "'LINESTRING (-4 0, -4 8)'"
#define EAST "'LINESTRING (28 0, 28 8)'"
#define EXITS "exits: {west: " WEST ", east: " EAST "}\n"
#define IN_THE_WEST "area: 'POLYGON ((0 0, 10 0, 10 8, 0 8, 0 0))'"

enum { MOST_PEOPLE = 200 };

typedef struct {
    double egress_s;
    uint32_t west, east;        /* Who were last seen in that porch. */
    uint32_t most_turns, turns; /* About, by 2 m or more: of one person, and of all. */
    bool went_east[MOST_PEOPLE];
} outcome;

static outcome watch(void)
{
    double farthest[MOST_PEOPLE], heading[MOST_PEOPLE] = {0};
    uint32_t turns[MOST_PEOPLE] = {0};
    outcome seen = {0};
    for (bool first = true; progress().state == MUSTER_WORLD_UNDER_WAY; first = false) {
        const muster_positions all = positions();
        for (uint32_t i = 0; i < all.count; i++) {
            const uint32_t id = all.id[i];
            const double x = all.origin_x + all.x[i];
            if (first || (x - farthest[id]) * heading[id] > 0)
                farthest[id] = x;
            if (fabs(x - farthest[id]) > 2) {
                turns[id] += heading[id] != 0;
                heading[id] = x - farthest[id];
                farthest[id] = x;
            }
            seen.went_east[id] = x > 12;
        }
        for (int tick = 0; tick < 5 && progress().state == MUSTER_WORLD_UNDER_WAY; tick++)
            step();
    }
    ck_assert_int_eq(progress().state, MUSTER_WORLD_COMPLETE);
    seen.egress_s = progress().egress_time_s;
    for (uint32_t id = 0; id < progress().agents; id++) {
        *(seen.went_east[id] ? &seen.east : &seen.west) += 1;
        seen.turns += turns[id];
        seen.most_turns = turns[id] > seen.most_turns ? turns[id] : seen.most_turns;
    }
    return seen;
}

static outcome run(const char *sites, const char *group)
{
    char text[900];
    snprintf(text, sizeof text, HALL "%sgroups: [{" IN_THE_WEST ", %s}]", sites, group);
    start(text, NULL);
    return watch();
}

/* The exits are wide: it is the openings before them that hold people up. */
START_TEST(a_queue_sends_some_to_the_farther_exit_without_dithering)
{
    char sites[200];
    snprintf(sites, sizeof sites, EXITS "seed: %d\n", _i);
    const outcome nearest = run(sites, "count: 160, exit_choice: nearest");
    const outcome quickest = run(sites, "count: 160, speed: {uniform: [1, 1.6]}");
    ck_assert_uint_eq(nearest.east, 0);
    ck_assert_uint_gt(quickest.east, 40);
    ck_assert_uint_gt(quickest.west, quickest.east);
    ck_assert_double_lt(quickest.egress_s, 0.75 * nearest.egress_s);
    ck_assert_uint_le(quickest.most_turns, 2);
    ck_assert_uint_le(quickest.turns, quickest.east);
}
END_TEST

START_TEST(a_cap_counts_wherever_it_lies_on_the_way)
{
    const char *const sites[] = {
        "exits: {west: {shape: " WEST ", max_flow: 0.2}, east: " EAST "}\n",
        EXITS "doors: {gate: {shape: 'LINESTRING (-0.5 3.5, -0.5 4.5)', max_flow: 0.2}}\n",
        EXITS "events: [{at: 1, cap: west, max_flow: 0.2}]\n",
    };
    const outcome seen = run(sites[_i], "count: 40");
    ck_assert(seen.west >= 4 && seen.west <= 12);
    ck_assert_double_lt(seen.egress_s, 60); /* By the west alone it takes 200 s. */
    ck_assert_uint_le(seen.most_turns, 1);
}
END_TEST

START_TEST(a_few_take_the_nearest_exit)
{
    start(HALL "exits: {west: {shape: " WEST ", max_flow: 0.01}, east: " EAST "}\n"
               "groups: [{positions: data}]",
          "x,y\n11.9,4\n");
    const outcome alone = watch();
    ck_assert(alone.west == 1 && alone.turns == 0);
    const outcome few = run(EXITS, "count: 12");
    ck_assert(few.west == 12 && few.turns == 0);
}
END_TEST

START_TEST(a_named_exit_is_kept_to_whatever_its_queue)
{
    ck_assert_uint_eq(run(EXITS, "count: 100, goal: west").east, 0);
    ck_assert_uint_eq(
        run(EXITS "events: [{at: 3, send: all, to: east}]\n", "count: 100, name: all").west, 0);
}
END_TEST

START_TEST(those_who_chose_an_exit_that_closes_take_another)
{
    const outcome seen = run(EXITS "events: [{at: 8, close: east}]\n", "count: 120");
    ck_assert(seen.east == 0 && seen.turns > 10 && seen.most_turns <= 2);
}
END_TEST

START_TEST(an_exit_that_opens_draws_on_the_queue)
{
    const outcome seen =
        run(EXITS "events: [{at: 0, close: east}, {at: 15, open: east}]\n", "count: 160");
    ck_assert(seen.east > 20 && seen.most_turns <= 2);
}
END_TEST

/* The queue fills a passage 1.2 m wide, so that only its tail can turn round. */
START_TEST(nobody_turns_against_a_queue_in_a_passage)
{
    double times[2];
    for (int weighs = 0; weighs < 2; weighs++) {
        char text[400];
        snprintf(text, sizeof text,
                 "plan: POLYGON ((0 0, 44 0, 44 1.2, 0 1.2, 0 0))\nseed: %d\n"
                 "exits: {west: {shape: 'LINESTRING (0 0, 0 1.2)', max_flow: 0.6},"
                 " east: 'LINESTRING (44 0, 44 1.2)'}\n"
                 "groups: [{count: 60, area: 'POLYGON ((0 0, 20 0, 20 2, 0 2, 0 0))',"
                 " exit_choice: %s}]",
                 _i, weighs ? "quickest" : "nearest");
        start(text, NULL);
        const outcome seen = watch();
        times[weighs] = seen.egress_s;
        ck_assert_uint_le(seen.most_turns, 1);
    }
    ck_assert_double_lt(times[1], 0.7 * times[0]);
}
END_TEST

START_TEST(a_party_takes_one_exit)
{
    const char *const groups[] = {"count: 120, party: 4, " IN_THE_WEST,
                                  "count: 40, party: 4, exit_choice: nearest, area: 'POLYGON ((11 "
                                  "0, 13 0, 13 8, 11 8, 11 0))'"};
    char text[600];
    snprintf(text, sizeof text, HALL EXITS "groups: [{%s}]", groups[_i]);
    start(text, NULL);
    const outcome seen = watch();
    ck_assert(seen.east > 0 && seen.west > 0);
    for (uint32_t id = 0; id < seen.east + seen.west; id++)
        ck_assert(seen.went_east[id] == seen.went_east[id - id % 4]);
}
END_TEST

/* Two flights lead down from the ends of the upper floor to separate rooms. */
#define TWO_FLIGHTS                                                                \
    "floors:\n"                                                                    \
    "  up: {plan: 'POLYGON ((0 0, 24 0, 24 8, 0 8, 0 0))', level: 3}\n"            \
    "  down: {level: 0, plan: 'MULTIPOLYGON (((-12 0, -6 0, -6 8, -12 8, -12 0))," \
    " ((30 0, 36 0, 36 8, 30 8, 30 0)))'}\n"                                       \
    "stairs:\n"                                                                    \
    "  a: {top: {floor: up, shape: 'LINESTRING (0 3.4, 0 4.6)'},"                  \
    " bottom: {floor: down, shape: 'LINESTRING (-6 3.4, -6 4.6)'}}\n"              \
    "  b: {top: {floor: up, shape: 'LINESTRING (24 3.4, 24 4.6)'},"                \
    " bottom: {floor: down, shape: 'LINESTRING (30 3.4, 30 4.6)'}}\n"              \
    "exits:\n"                                                                     \
    "  west: {floor: down, shape: 'LINESTRING (-12 0, -12 8)'}\n"                  \
    "  east: {floor: down, shape: 'LINESTRING (36 0, 36 8)'}\n"

START_TEST(a_queue_for_a_stair_counts)
{
    start(TWO_FLIGHTS "groups: [{floor: up, count: 120, exit_choice: nearest, " IN_THE_WEST "}]",
          NULL);
    run_to(MUSTER_WORLD_COMPLETE);
    const double nearest_s = progress().egress_time_s;
    ck_assert_uint_eq(count_at("b"), 0);
    start(TWO_FLIGHTS "groups: [{floor: up, count: 120, " IN_THE_WEST "}]", NULL);
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert(count_at("b") > 35 && count_at("b") == count_at("east"));
    ck_assert_double_lt(progress().egress_time_s, 0.75 * nearest_s);
}
END_TEST

START_TEST(a_zone_on_another_floor_counts)
{
    const char *const effects[] = {"hazard: true", "speed_factor: 0.1"};
    char text[1200];
    snprintf(text, sizeof text,
             TWO_FLIGHTS "zones: {smoke: {floor: down, %s,"
                         " shape: 'POLYGON ((-11 0, -7 0, -7 8, -11 8, -11 0))'}}\n"
                         "groups: [{floor: up, positions: data}]",
             effects[_i]);
    start(text, "x,y\n9,4\n");
    run_to(MUSTER_WORLD_COMPLETE);
    ck_assert(count_at("east") == 1 && count_at("a") == 0);
}
END_TEST

START_TEST(the_choice_is_the_same_on_any_back_end)
{
    const char *const text =
        HALL EXITS "zones: {haze: {shape: 'POLYGON ((9 0, 14 0, 14 8, 9 0))', speed_factor: 0.6}}\n"
                   "groups: [{count: 300, radius: {uniform: [0.13, 0.16]}, " IN_THE_WEST "}]";
    start(text, NULL);
    run_until(12);
    const uint64_t hash = state_hash();
    uint32_t gone_east = 0;
    const muster_positions all = positions();
    for (uint32_t i = 0; i < all.count; i++)
        gone_east += all.origin_x + all.x[i] > 12;
    ck_assert_uint_gt(gone_east, 10);
    ck_assert(switch_backend("cpu-baseline", 3));
    start(text, NULL);
    run_until(12);
    ck_assert_uint_eq(state_hash(), hash);
}
END_TEST

START_TEST(a_faulty_exit_choice_is_refused)
{
    assert_refused(ROOM "groups: [{count: 1, exit_choice: near}]", NULL, "s.yaml:2",
                   "quickest or nearest");
    assert_refusal(try_to_start(HALL EXITS
                                "groups: [{count: 1, kind: continuum, exit_choice: nearest}]",
                                NULL),
                   MUSTER_INVALID, "finds its own way");
}
END_TEST

static void assert_necks_are_as_new(void)
{
    const muster_necks *kept = &world->choice.necks;
    muster_necks fresh = {0};
    muster_necks_renew(&fresh, &world->scene,
                       world->hazards.safe ? world->hazards.safe : world->navigation,
                       muster_body_size(world->smallest_radius), world->gates.flows);
    ck_assert(kept->all.count == fresh.all.count && kept->sills.count == fresh.sills.count);
    ck_assert_mem_eq(kept->all.items, fresh.all.items, fresh.all.count * sizeof(muster_neck));
    ck_assert_mem_eq(kept->sills.items, fresh.sills.items, fresh.sills.count * sizeof(muster_sill));
    muster_necks_release(&fresh);
}

/* Or a restored world, which has none to keep, would go another way. */
START_TEST(necks_are_kept_only_while_new_ones_would_be_the_same)
{
    const struct {
        const char *event;
        bool keeps;
    } changes[] = {{"close: west", true},
                   {"activate: mud", true},
                   {"{cap: gate, max_flow: 1}", false},
                   {"{cap: gate, max_flow: 2}", true},
                   {"close: gate", false},
                   {"open: gate", false},
                   {"activate: fire", false},
                   {"deactivate: fire", false}};
    start(HALL EXITS "doors: {gate: 'LINESTRING (24.5 3.5, 24.5 4.5)'}\n"
                     "zones:\n"
                     "  mud: {shape: 'POLYGON ((-3 0, 3 0, 3 8, -3 8, -3 0))', speed_factor: 0.5,"
                     " active: false}\n"
                     "  fire: {shape: 'POLYGON ((14 0, 16 0, 16 6, 14 6, 14 0))', hazard: true,"
                     " active: false}\n"
                     "groups: [{count: 2, premovement: 100, " IN_THE_WEST "}]",
          NULL);
    run_until(1);
    for (size_t i = 0; i < MUSTER_COUNT_OF(changes); i++) {
        const uintptr_t before = (uintptr_t)world->choice.necks.index.starts;
        ck_assert_int_eq(send_event(changes[i].event), MUSTER_OK);
        run_until(progress().time_s + 3);
        assert_necks_are_as_new();
        ck_assert_msg(((uintptr_t)world->choice.necks.index.starts == before) == changes[i].keeps,
                      "after %s", changes[i].event);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    use_worlds(tests);
    tcase_add_loop_test(tests, a_queue_sends_some_to_the_farther_exit_without_dithering, 0, 2);
    tcase_add_loop_test(tests, a_cap_counts_wherever_it_lies_on_the_way, 0, 3);
    tcase_add_test(tests, a_few_take_the_nearest_exit);
    tcase_add_test(tests, a_named_exit_is_kept_to_whatever_its_queue);
    tcase_add_test(tests, those_who_chose_an_exit_that_closes_take_another);
    tcase_add_test(tests, an_exit_that_opens_draws_on_the_queue);
    tcase_add_loop_test(tests, nobody_turns_against_a_queue_in_a_passage, 0, 3);
    tcase_add_loop_test(tests, a_party_takes_one_exit, 0, 2);
    tcase_add_test(tests, a_queue_for_a_stair_counts);
    tcase_add_loop_test(tests, a_zone_on_another_floor_counts, 0, 2);
    tcase_add_test(tests, the_choice_is_the_same_on_any_back_end);
    tcase_add_test(tests, necks_are_kept_only_while_new_ones_would_be_the_same);
    tcase_add_test(tests, a_faulty_exit_choice_is_refused);
}
