#include "daemon/world_agent/timekeeper.h"

#include <math.h>
#include <string.h>

/* Beyond either of these, every other row goes. */
enum { MOST_ROWS = 8192, MOST_COUNTS = 1 << 20 };
enum { MOST_SWITCHES = 1 << 16 };

static size_t row_size(const muster_timekeeper *keeper)
{
    return MUSTER_TIMELINE_HEAD + keeper->site_count;
}

static size_t row_count(const muster_timekeeper *keeper)
{
    return keeper->counts.count / row_size(keeper);
}

void muster_timekeeper_release(muster_timekeeper *keeper)
{
    free(keeper->counts.items);
    free(keeper->latest);
    free(keeper->first_s);
    free(keeper->last_s);
    free(keeper->is_on);
    free(keeper->was_on);
    free(keeper->switches.items);
}

void muster_timekeeper_begin(muster_timekeeper *keeper, const muster_scenario *scenario)
{
    keeper->ticks_per_row = (uint64_t)llround(1 / scenario->dt);
    keeper->site_count = scenario->sites.count;
    keeper->latest = MUSTER_NEW(uint32_t, keeper->site_count);
    keeper->is_on = MUSTER_NEW(bool, keeper->site_count + scenario->zones.count);
    keeper->was_on = MUSTER_NEW(bool, keeper->site_count + scenario->zones.count);
    keeper->first_s = MUSTER_NEW(double, keeper->site_count);
    keeper->last_s = MUSTER_NEW(double, keeper->site_count);
    for (size_t site = 0; site < keeper->site_count; site++)
        keeper->first_s[site] = keeper->last_s[site] = NAN;
}

static void watch_switches(muster_timekeeper *keeper, const muster_world *world, double time_s)
{
    const size_t sites = keeper->site_count, zones = muster_world_scenario(world)->zones.count;
    muster_world_closed_sites(world, keeper->is_on);
    for (size_t zone = 0; zone < zones; zone++)
        keeper->is_on[sites + zone] = muster_world_zone_is_active(world, zone);
    for (size_t i = 0; i < sites + zones && keeper->switches.count < MOST_SWITCHES; i++) {
        if (keeper->is_on[i] == keeper->was_on[i])
            continue;
        Muster__Switch change = MUSTER__SWITCH__INIT;
        change.time_s = time_s;
        change.of_zone = i >= sites;
        change.index = (uint32_t)(change.of_zone ? i - sites : i);
        change.on = keeper->was_on[i] = keeper->is_on[i];
        MUSTER_PUSH(keeper->switches, change);
    }
}

static muster_progress watch_sites(muster_timekeeper *keeper, const muster_world *world)
{
    if (!keeper->ticks_per_row)
        muster_timekeeper_begin(keeper, muster_world_scenario(world));
    const muster_progress now = muster_world_progress(world);
    for (size_t site = 0; site < keeper->site_count; site++) {
        if (now.site_counts[site] > keeper->latest[site]) {
            keeper->first_s[site] = fmin(keeper->first_s[site], now.time_s);
            keeper->last_s[site] = now.time_s;
        }
        keeper->latest[site] = now.site_counts[site];
    }
    return now;
}

static void write_row(const muster_timekeeper *keeper, const muster_world *world, uint32_t *row)
{
    const muster_progress now = muster_world_progress(world);
    const uint32_t to_come = muster_world_people_to_come(world);
    const uint32_t left = now.agents - now.roaming - now.arrived - now.removed - to_come;
    const uint32_t head[MUSTER_TIMELINE_HEAD] = {left, now.arrived, now.removed, to_come};
    memcpy(mempcpy(row, head, sizeof head), keeper->latest, keeper->site_count * sizeof *row);
}

static void thin_out(muster_timekeeper *keeper)
{
    const size_t size = row_size(keeper), kept = row_count(keeper) / 2;
    for (size_t row = 1; row < kept; row++)
        memcpy(keeper->counts.items + row * size, keeper->counts.items + 2 * row * size,
               size * sizeof(uint32_t));
    keeper->counts.count = kept * size;
    keeper->ticks_per_row *= 2;
}

void muster_timekeeper_look(muster_timekeeper *keeper, const muster_world *world)
{
    const muster_progress now = watch_sites(keeper, world);
    watch_switches(keeper, world, now.time_s);
    const size_t rows = row_count(keeper);
    if (now.steps < rows * keeper->ticks_per_row)
        return;
    if (rows % 2 == 0 && (rows >= MOST_ROWS || keeper->counts.count >= MOST_COUNTS))
        thin_out(keeper);
    keeper->counts.items =
        muster_reserve(keeper->counts.items, &keeper->counts.capacity,
                       keeper->counts.count + row_size(keeper), sizeof(uint32_t));
    write_row(keeper, world, keeper->counts.items + keeper->counts.count);
    keeper->counts.count += row_size(keeper);
}

Muster__Timeline *muster_timekeeper_report(muster_timekeeper *keeper, const muster_world *world,
                                           muster_answer *answer)
{
    watch_sites(keeper, world);
    Muster__Timeline *timeline = muster_answer_message(answer, &muster__timeline__descriptor);
    timeline->interval_s = (double)keeper->ticks_per_row * muster_world_scenario(world)->dt;
    timeline->n_counts = keeper->counts.count + row_size(keeper);
    timeline->counts = muster_answer_alloc(answer, timeline->n_counts, sizeof(uint32_t));
    if (keeper->counts.count)
        memcpy(timeline->counts, keeper->counts.items, keeper->counts.count * sizeof(uint32_t));
    write_row(keeper, world, timeline->counts + keeper->counts.count);
    timeline->n_first_s = timeline->n_last_s = keeper->site_count;
    timeline->first_s = keeper->first_s;
    timeline->last_s = keeper->last_s;
    timeline->n_switches = keeper->switches.count;
    timeline->switches = muster_answer_alloc(answer, timeline->n_switches, sizeof(void *));
    for (size_t i = 0; i < timeline->n_switches; i++)
        timeline->switches[i] = &keeper->switches.items[i];
    return timeline;
}
