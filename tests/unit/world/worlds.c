#include "tests/unit/world/worlds.h"

#include "agents/agents.h"
#include "kernels/scene.h"
#include "tests/unit/scenario/reading.h"
#include "world/snapshot.h"

muster_world *world;
muster_error refusal;

static muster_platform *platform;
static muster_error error;

extern const muster_kind muster_kind_sentry, muster_kind_pilgrim;

static void open_platform(void)
{
    static const muster_kind *kinds[MUSTER_MAX_KINDS];
    size_t count = 0;
    for (; muster_builtin_kinds[count]; count++)
        kinds[count] = muster_builtin_kinds[count];
    kinds[count] = &muster_kind_sentry;
    kinds[count + 1] = &muster_kind_pilgrim;
    muster_platform_def def = {"cpu", 1, kinds};
    assert_ok(muster_platform_open(&def, &platform, &error));
}

static void discard_world(void)
{
    muster_world_destroy(world);
    world = NULL;
}

static void close_platform(void)
{
    discard_world();
    muster_platform_close(platform);
}

void use_worlds(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_platform, close_platform);
}

bool switch_backend(const char *backend, uint32_t threads)
{
    close_platform();
    platform = NULL;
    muster_platform_def def = {backend, threads, muster_builtin_kinds};
    return muster_platform_open(&def, &platform, &refusal) == MUSTER_OK;
}

muster_status try_to_start(const char *text, const char *table)
{
    discard_world();
    return muster_world_create(read_well(text, table), platform, &world, &refusal);
}

void start(const char *text, const char *table)
{
    ck_assert_msg(try_to_start(text, table) == MUSTER_OK, "%s", refusal.message);
}

snapshot save(void)
{
    snapshot stored;
    assert_ok(muster_world_save(world, &stored.bytes, &stored.size, &error));
    return stored;
}

muster_status try_to_restore(const char *text, snapshot stored)
{
    discard_world();
    return muster_world_restore(read_well(text, NULL), platform, stored.bytes, stored.size, &world,
                                &refusal);
}

static muster_status spawn_as(const char *group, const char *table, bool initiated)
{
    muster_file file = file_of("data", table);
    muster_group read;
    assert_ok(muster_group_read(muster_world_scenario(world), file_of("group", group),
                                files_with(&file), &read, &error));
    read.initiated = initiated;
    muster_status status = muster_world_spawn(world, &read, &refusal);
    muster_group_release(&read);
    return status;
}

muster_status spawn(const char *group, const char *table)
{
    return spawn_as(group, table, false);
}

void spawn_initiated(const char *group, const char *table)
{
    ck_assert_msg(spawn_as(group, table, true) == MUSTER_OK, "%s", refusal.message);
}

muster_status send_event(const char *event)
{
    muster_event read;
    uint64_t tick;
    assert_ok(
        muster_event_read(muster_world_scenario(world), file_of("event", event), &read, &error));
    return muster_world_schedule(world, &read, &tick, &refusal);
}

void assert_refusal(muster_status status, muster_status expected, const char *words)
{
    ck_assert_msg(status == expected && strstr(refusal.message, words),
                  "wanted \"%s\", got status %d: %s", words, status, refusal.message);
}

/* Not through assert_ok, since libcheck makes a system call for each check that passes. */
void step(void)
{
    if (muster_world_step(world, &error) != MUSTER_OK)
        ck_abort_msg("%s", error.message);
}

void run_until(double time_s)
{
    while (progress().steps < muster_world_tick_at(world, time_s))
        step();
}

void run_to(muster_world_state expected)
{
    do
        step();
    while (progress().state == MUSTER_WORLD_UNDER_WAY && progress().time_s < 2000);
    ck_assert_msg(progress().state == expected, "in state %d at %g s, with %u of %u arrived",
                  progress().state, progress().time_s, progress().arrived, progress().agents);
}

void assert_stuck(size_t count, const char *reason)
{
    const muster_stuck *stuck;
    size_t found;
    assert_ok(muster_world_stuck(world, &stuck, &found, &error));
    ck_assert_uint_eq(found, count);
    for (size_t i = 0; i < count; i++) {
        ck_assert_str_eq(stuck[i].reason, reason);
        ck_assert(i == 0 || stuck[i].id > stuck[i - 1].id);
        ck_assert(isnan(muster_world_arrivals(world)[stuck[i].id].time_s));
        ck_assert_double_eq(apart(where_is(stuck[i].id), (spot){stuck[i].x, stuck[i].y}), 0);
    }
}

muster_progress progress(void)
{
    return muster_world_progress(world);
}

uint32_t count_at(const char *site)
{
    const muster_scenario *scenario = muster_world_scenario(world);
    for (size_t i = 0; i < scenario->sites.count; i++)
        if (strcmp(scenario->sites.items[i].name, site) == 0)
            return progress().site_counts[i];
    ck_abort_msg("no site is called %s", site);
    return 0;
}

uint64_t state_hash(void)
{
    uint64_t hash;
    assert_ok(muster_world_hash(world, &hash, &error));
    return hash;
}

muster_positions positions(void)
{
    muster_positions all;
    assert_ok(muster_world_positions(world, &all, &error));
    return all;
}

spot where_is(uint32_t id)
{
    muster_positions all = positions();
    for (uint32_t i = 0; i < all.count; i++)
        if (all.id[i] == id)
            return (spot){all.origin_x + all.x[i], all.origin_y + all.y[i]};
    ck_abort_msg("agent %u is not present", id);
    return (spot){NAN, NAN};
}

double apart(spot a, spot b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

muster_whereabouts locate(uint32_t id)
{
    muster_whereabouts found;
    assert_ok(muster_world_locate(world, id, &found, &error));
    return found;
}

muster_life_state state_of(uint32_t id)
{
    return muster_world_states(world)[id];
}

void change(uint32_t id, muster_transition transition)
{
    ck_assert_uint_eq(muster_world_change_state(world, (muster_id_range){id, 1}, transition), 1);
}

void post(uint32_t id, muster_performative performative, uint64_t topic, float first, float second)
{
    muster_mail mail = {topic, TEST_OUTSIDER, performative, {first, second}};
    assert_ok(muster_world_post(world, (muster_id_range){id, 1}, &mail, &error));
}

size_t count_news(muster_news_type type)
{
    size_t count, found = 0;
    const muster_news *news = muster_world_news(world, &count);
    for (size_t i = 0; i < count; i++)
        found += news[i].type == type;
    return found;
}

muster_news the_news(muster_news_type type)
{
    ck_assert_uint_eq(count_news(type), 1);
    const muster_news *news = muster_world_news(world, &(size_t){0});
    while (news->type != type)
        news++;
    return *news;
}
