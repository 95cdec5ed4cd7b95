/* A stored world whose columns are changed, and whose checksum is put right. The first line names
 * the world. Each further one is "COLUMN ROW VALUE": a row past the end stands for all, and without
 * a value the column is cut off there. What is restored must bear being stepped and saved. */
#include <stdio.h>
#include <string.h>

#include "tests/fuzz/scenarios.h"
#include "tests/unit/world/snapshot/snapshots.h"
#include "world/snapshot.h"

#define PLAN "plan: 'POLYGON ((0 0, 8 0, 8 4, 0 4, 0 0))'"

enum { STEPS_BEFORE = 12, STEPS_AFTER = 2 };

static struct {
    const char *name, *scenario;
    snapshot saved;
} worlds[] = {
    {.name = "walkers",
     PLAN "\ndt: 0.25\nexits: {out: {shape: 'LINESTRING (0 1, 0 3)', max_flow: 0.4}}\n"
          "places: {desk: {shape: 'POLYGON ((6 0, 8 0, 8 2, 6 0))', capacity: 2}}\n"
          "groups: [{name: a, count: 4, params: {earshot: 1}},\n"
          "  {count: 2, party: 2, via: [{place: desk, wait: 9, together: true}]},\n"
          "  {count: 3, enter: {rate: 0.5}}]\n"
          "events: [{at: 3.1, send: a, to: desk}]"},
    {.name = "stair",
     "dt: 0.25\nfloors: {g: {" PLAN ", level: 0}, f: {" PLAN ", level: 2}}\n"
     "stairs: {s: {top: {floor: f, shape: 'LINESTRING (8 1, 8 3)'},\n"
     "  bottom: {floor: g, shape: 'LINESTRING (8 1, 8 3)'}, length: 4}}\n"
     "exits: {out: {floor: g, shape: 'LINESTRING (0 1, 0 3)'}}\ngroups: [{floor: f, count: 3}]"},
    {.name = "seekers",
     PLAN "\ndt: 0.25\ngroups: [{kind: seeker, count: 2, speed: 0.3},\n"
          "  {kind: momentum, count: 2, speed: 0.3, premovement: {uniform: [2, 3]}}]"},
};

static muster_scenario *scenario_of(size_t which)
{
    muster_scenario *scenario = read_scenario_with(worlds[which].scenario, (muster_file){0});
    EXPECT(scenario);
    return scenario;
}

static snapshot save_anew(size_t which)
{
    muster_world *first;
    muster_error error;
    snapshot saved;
    EXPECT_OK(muster_world_create(scenario_of(which), fuzz_platform(), &first, &error));
    for (int i = 0; i < STEPS_BEFORE; i++)
        EXPECT_OK(muster_world_step(first, &error));
    EXPECT_OK(muster_world_save(first, &saved.bytes, &saved.size, &error));
    muster_world_destroy(first);
    return saved;
}

/* An unknown name stands for some column too, since libFuzzer could not guess the names.
 * With $FUZZ_VERBOSE, it says for which. */
static void spoil(column_list columns, char *line)
{
    const char *name = strsep(&line, " ");
    column *victim = column_named(columns, name);
    if (!line)
        return;
    if (!victim)
        victim = &columns.items[muster_text_hash(name) % columns.count];
    if (getenv("FUZZ_VERBOSE"))
        fprintf(stderr, "%s %s\n", victim->name, line);
    const size_t row = strtoul(line, &line, 10);
    if (!*line && row < victim->count)
        victim->count = row;
    const double wide = strtod(line, NULL);
    const float narrow = strtof(line, NULL);
    const int64_t whole = strtoll(line, NULL, 10);
    const void *value = victim->type == MUSTER_STORED_FLOAT    ? &narrow
                        : victim->type == MUSTER_STORED_DOUBLE ? &wide
                                                               : (const void *)&whole;
    for (size_t i = 0; *line && i < victim->count; i++)
        if (i == row || row >= victim->count)
            memcpy(victim->values + i * victim->width, value, victim->width);
}

static bool restore_and_step(size_t which, snapshot stored)
{
    muster_world *restored;
    muster_error error;
    if (muster_world_restore(scenario_of(which), fuzz_platform(), stored.bytes, stored.size,
                             &restored, &error) != MUSTER_OK)
        return false;
    muster_status status = MUSTER_OK;
    for (int i = 0; i < STEPS_AFTER && status == MUSTER_OK; i++)
        status = muster_world_step(restored, &error);
    if (status == MUSTER_OK) {
        EXPECT_OK(muster_world_save(restored, &stored.bytes, &stored.size, &error));
        free(stored.bytes);
    }
    muster_world_destroy(restored);
    return true;
}

static bool forge(size_t which, char *lines)
{
    snapshot *saved = &worlds[which].saved;
    if (!saved->bytes)
        *saved = save_anew(which);
    const snapshot copy = {muster_copy(saved->bytes, saved->size, 1), saved->size};
    const column_list columns = columns_of(copy);
    while (lines)
        spoil(columns, strsep(&lines, "\n"));
    const snapshot forged = archive_of(columns);
    const bool accepted = restore_and_step(which, forged);
    free(forged.bytes);
    free(columns.items);
    free(copy.bytes);
    return accepted;
}

bool fuzz_snapshot(const char *bytes, size_t size)
{
    char *text = strndup(bytes, size), *lines = text;
    const char *name = strsep(&lines, "\n");
    bool accepted = false;
    for (size_t i = 0; i < MUSTER_COUNT_OF(worlds); i++)
        if (strcmp(name, worlds[i].name) == 0)
            accepted = forge(i, lines);
    free(text);
    return accepted;
}
