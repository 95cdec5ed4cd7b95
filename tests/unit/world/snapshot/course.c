/* A restored world goes on as if nothing had happened. */
#include "kernels/rows.h"
#include "tests/unit/world/snapshot/snapshots.h"

enum { TICKS = 220, SEEDS = 2 };

static uint64_t mix_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        uint8_t byte;
        memcpy(&byte, (const uint8_t *)bytes + i, 1);
        hash = hash * 31 + byte;
    }
    return muster_hash_mix(hash, size);
}

#define MIX(value) (hash = mix_bytes(hash, &(value), sizeof(value)))
#define MIX_TEXT(text) (hash = mix_bytes(hash, text, strlen(text)))

static uint64_t mix_rosters(uint64_t hash)
{
    size_t count;
    const muster_roster *roster = muster_world_rosters(world, &count);
    for (; count > 0; count--, roster++) {
        const muster_traits *all = &roster->traits;
        const muster_trait traits[] = {all->speed, all->radius, all->premovement, all->stair_down,
                                       all->stair_up};
        for (size_t i = 0; i < MUSTER_COUNT_OF(traits); i++) {
            MIX_TEXT(traits[i].stated);
            MIX(((double[]){traits[i].least, traits[i].mean, traits[i].most}));
        }
        MIX_TEXT(roster->name);
        MIX_TEXT(roster->kind);
        MIX(((double[]){roster->first_id, roster->count, roster->is_body, roster->time_s}));
    }
    return hash;
}

/* All that a user can learn of the world. */
static uint64_t results(void)
{
    uint64_t hash = mix_rosters(state_hash());
    const muster_progress now = progress();
    MIX(((double[]){now.state, now.time_s, now.egress_time_s, now.alarm_s, now.agents, now.arrived,
                    now.removed, now.roaming, now.present, now.to_come, now.routed,
                    (double)now.collisions, muster_world_people_to_come(world)}));
    const muster_scenario *scenario = muster_world_scenario(world);
    bool closed[16];
    muster_world_closed_sites(world, closed);
    for (size_t site = 0; site < scenario->sites.count; site++)
        MIX(((double[]){now.site_counts[site], muster_world_flow(world, site), closed[site],
                        muster_world_cap(world, site).max_flow}));
    for (size_t zone = 0; zone < scenario->zones.count; zone++)
        hash = muster_hash_mix(hash, muster_world_zone_is_active(world, zone));
    muster_error cautions[MUSTER_PEOPLE_CAUTIONS] = {0};
    muster_world_people_cautions(world, cautions);
    for (size_t i = 0; i < MUSTER_PEOPLE_CAUTIONS; i++)
        MIX_TEXT(cautions[i].message);
    return hash;
}

static uint64_t mix_news(uint64_t hash)
{
    size_t count;
    const muster_news *news = muster_world_news(world, &count);
    for (; count > 0; count--, news++) {
        MIX(((double[]){news->type, news->id, news->site}));
        MIX(news->mail);
    }
    return hash;
}

static void restart(const play *script)
{
    const snapshot first = save();
    if (try_to_restore(script->scenario, first) != MUSTER_OK)
        ck_abort_msg("%s: %s", script->name, refusal.message);
    const snapshot second = save();
    if (first.size != second.size || memcmp(first.bytes, second.bytes, first.size) != 0)
        ck_abort_msg("%s is saved in another way after it is restored", script->name);
    free(first.bytes);
    free(second.bytes);
}

/* The second run is restarted before and after commands, and is spared those that were refused, as
 * in the replay of a journal. */
START_TEST(restarts_do_not_change_the_course)
{
    const play *script = &plays[_i % PLAY_COUNT];
    const uint64_t seed = (uint64_t)_i << 32;
    uint64_t expected[TICKS], dice = seed;
    bool accepted[TICKS];
    start(script->scenario, NULL);
    for (int tick = 0; tick < TICKS; tick++) {
        accepted[tick] = meddle(script, seed + tick);
        step();
        expected[tick] = mix_news(results());
    }

    start(script->scenario, NULL);
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick == 0 || unit_random(&dice, 0, 25) < 1)
            restart(script);
        if (accepted[tick] && !meddle(script, seed + tick))
            ck_abort_msg("%s refuses the command at tick %d", script->name, tick);
        if (accepted[tick] && unit_random(&dice, 0, 8) < 1)
            restart(script);
        step();
        if (mix_news(results()) != expected[tick])
            ck_abort_msg("%s differs after tick %d", script->name, tick);
    }
}
END_TEST

START_TEST(the_minute_before_a_stall_runs_on)
{
    const play stuck = {.name = "stuck",
                        .scenario = TWO_ROOMS "dt: 0.25\nexits: {east: " EAST_EXIT "}\n"
                                              "groups: [{count: 2, area: " WEST_ROOM "}]\n"
                                              "events: [{at: 3, close: east}]"};
    start(stuck.scenario, NULL);
    run_to(MUSTER_WORLD_STALLED);
    const uint64_t expected = results();
    start(stuck.scenario, NULL);
    run_until(40);
    restart(&stuck);
    run_to(MUSTER_WORLD_STALLED);
    restart(&stuck);
    ck_assert_uint_eq(results(), expected);
    assert_stuck(2, "no open way to the goal");
}
END_TEST

/* Many of these ways have twins of the same length, between which an index chooses otherwise. It
 * pays after some 3,300 requests. */
START_TEST(routes_do_not_depend_on_those_asked_for_before)
{
    const play twins = {
        .name = "twins",
        .scenario =
            "plan: POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0), (1 1, 1.5 1, 1.5 3, 1 3, 1 1),"
            " (2.5 1, 3 1, 3 3, 2.5 3, 2.5 1))\ndt: 0.25\n"
            "groups: [{kind: seeker, count: 8000, radius: 0.05, speed: 10, enter: {rate: 200},"
            " params: {memory: 0}, route: {graph: grid}}]"};
    start(twins.scenario, NULL);
    run_until(40);
    const uint64_t expected = results();
    start(twins.scenario, NULL);
    run_until(37);
    restart(&twins);
    run_until(40);
    ck_assert_uint_eq(results(), expected);
}
END_TEST

void add_course_tests(TCase *tests)
{
    tcase_add_loop_test(tests, restarts_do_not_change_the_course, 0, SEEDS * PLAY_COUNT);
    tcase_add_test(tests, the_minute_before_a_stall_runs_on);
    tcase_add_test(tests, routes_do_not_depend_on_those_asked_for_before);
}
