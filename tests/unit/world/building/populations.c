/* Ready populations and pre-movement times. */
#include "tests/unit/world/building/building.h"
#include "world/people/dice.h"
#include "world/people/population.h"

#define FIELD                                                 \
    "plan: POLYGON ((0 0, 3000 0, 3000 3000, 0 3000, 0 0))\n" \
    "exits: {out: 'LINESTRING (0 0, 0 3000)'}\n"

/* As in test 7 of the IMO's guideline. */
START_TEST(fifty_men_walk_with_the_moments_of_their_range)
{
    char text[300];
    snprintf(text, sizeof text, FIELD "seed: %d\ngroups: [{count: 50, population: imo-men-30-50}]",
             _i);
    start(text, NULL);
    run_until(1);
    double least = INFINITY, most = 0, sum = 0, squares = 0;
    for (uint32_t id = 0; id < 50; id++) {
        const double speed = hypot(locate(id).vx, locate(id).vy);
        least = fmin(least, speed);
        most = fmax(most, speed);
        sum += speed;
        squares += speed * speed;
    }
    ck_assert_double_eq_tol(least, 0.97, 0.015);
    ck_assert_double_eq_tol(most, 1.62, 0.015);
    ck_assert_double_eq_tol(sum / 50, 1.295, 0.008);
    ck_assert_double_eq_tol(squares / 50 - sum * sum / 2500, 0.035, 0.001);
}
END_TEST

static bool is_of(const muster_class *kind, muster_gait gait)
{
    const double fraction = (gait.level - kind->level[0]) / (kind->level[1] - kind->level[0]);
    return fraction >= 0 && fraction <= 1 &&
           fabs(kind->down[0] + fraction * (kind->down[1] - kind->down[0]) - gait.down) < 1e-9 &&
           fabs(kind->up[0] + fraction * (kind->up[1] - kind->up[0]) - gait.up) < 1e-9;
}

START_TEST(each_class_gets_its_share_to_within_a_person)
{
    const struct {
        const char *text;
        double percents[10];
    } mixes[] = {
        {ROOM "groups: [{count: 1, population: imo}]", {7, 7, 7, 7, 16, 16, 10, 10, 10, 10}},
        {ROOM "groups: [{count: 1, population: imo-crew}]", {50, 50}},
        {ROOM "groups: [{count: 1, population: rimea}]", {15, 36, 49}},
    };
    muster_scenario *scenario = read_well(mixes[_i].text, NULL);
    const muster_population population = scenario->groups.items[0].population;
    for (uint32_t count = 1; count <= 200; count += 9) {
        muster_gait *gaits = muster_population_deal(population, count, count, 0);
        for (size_t kind = 0; kind < population.class_count; kind++) {
            uint32_t members = 0;
            for (uint32_t i = 0; i < count; i++)
                members += is_of(&population.classes[kind], gaits[i]);
            ck_assert_double_lt(fabs(members - count * mixes[_i].percents[kind] / 100), 1);
        }
        free(gaits);
    }
    muster_scenario_destroy(scenario);
}
END_TEST

START_TEST(ready_premovement_times_keep_their_ranges_and_medians)
{
    /* A log-normal's median moves down, since its tail is cut. */
    const struct {
        const char *name;
        double least, median, most;
    } times[] = {{"imo-day", 0, 30.9, 300},
                 {"imo-night", 400, 450.9, 700},
                 {"rimea-fast", 0, 30, 60},
                 {"rimea-slow", 60, 180, 300}};
    char text[200];
    snprintf(text, sizeof text, ROOM "groups: [{count: 1, premovement: %s}]", times[_i].name);
    muster_scenario *scenario = read_well(text, NULL);
    muster_dice dice = {0};
    int early = 0, outside = 0;
    for (int i = 0; i < 10000; i++) {
        double time_s = muster_distribution_draw(&scenario->groups.items[0].premovement,
                                                 muster_dice_roll, &dice);
        early += time_s < times[_i].median;
        outside += time_s < times[_i].least || time_s > times[_i].most;
    }
    ck_assert(abs(early - 5000) < 150 && outside == 0);
    muster_scenario_destroy(scenario);
}
END_TEST

START_TEST(a_faulty_preset_is_refused)
{
    assert_refused(ROOM "groups: [{count: 1, population: imo-man-30-50}]", NULL, "s.yaml:2",
                   "did you mean 'imo-men-30-50'");
    assert_refused(ROOM "groups: [{count: 1, population: imo, speed: 1}]", NULL, "s.yaml:2",
                   "remove 'speed'");
    assert_refused(ROOM "groups: [{count: 1, premovement: night}]", NULL, "s.yaml:2", "imo-night");
}
END_TEST

void add_population_tests(TCase *tests)
{
    tcase_add_loop_test(tests, fifty_men_walk_with_the_moments_of_their_range, 0, 3);
    tcase_add_loop_test(tests, each_class_gets_its_share_to_within_a_person, 0, 3);
    tcase_add_loop_test(tests, ready_premovement_times_keep_their_ranges_and_medians, 0, 4);
    tcase_add_test(tests, a_faulty_preset_is_refused);
}
