/* YAML: as a scenario, and as a group, an event and conditions for a running world. A small
 * scenario is also set up and stepped, since `muster check` and the world do the rest of its
 * checking. */
#include <string.h>

#include "tests/fuzz/scenarios.h"
#include "world/scenario/condition.h"
#include "world/world.h"

#define ROOM "POLYGON ((0 0, 12 0, 12 8, 0 8, 0 0), (5 3, 6 3, 6 4, 5 3))"

/* Any name will do, so that the examples can serve as seeds. */
static muster_status find_file(void *context, const char *name, muster_file *file,
                               muster_error *error)
{
    (void)context;
    const char *text = strstr(name, ".csv")   ? "x,y,start\n1,1,0\n2,2,\n3,1,5\n"
                       : strstr(name, ".map") ? "type octile\nheight 2\nwidth 4\nmap\n....\n.@..\n"
                       : strstr(name, ".wkt") ? ROOM
                                              : NULL;
    if (!text)
        return muster_fail(error, MUSTER_NOT_FOUND, "No such file or directory");
    *file = (muster_file){"data", text, strlen(text)};
    return MUSTER_OK;
}

static const muster_files files = {find_file, NULL};

/* Takes the scenario. */
static void set_up(muster_scenario *scenario)
{
    muster_error error;
    muster_world *world;
    if (muster_world_create(scenario, fuzz_platform(), &world, &error) != MUSTER_OK) {
        expect_printable(error.message);
        return;
    }
    EXPECT_OK(muster_world_step(world, &error));
    muster_world_destroy(world);
}

static bool read_for_world(muster_file text)
{
    static const char running[] = "plan: " ROOM "\n"
                                  "exits: {main: 'LINESTRING (0 4, 0 6)'}\n"
                                  "places: {desk: 'POLYGON ((0 0, 4 0, 4 4, 0 0))'}\n"
                                  "doors: {lobby: 'LINESTRING (9 0, 9 8)'}\n"
                                  "zones: {smoke: {shape: a.wkt, hazard: true, active: false}}\n"
                                  "groups: [{name: staff, count: 1}]\n";
    static const muster_scenario *scenario;
    if (!scenario)
        scenario = read_scenario((muster_file){"s.yaml", running, strlen(running)}, files);
    muster_error error;
    muster_event event;
    if (muster_event_read(scenario, text, &event, &error) == MUSTER_OK) {
        expect_sound_event(scenario, &event);
        return true;
    }
    expect_printable(error.message);
    muster_conditions when;
    if (muster_conditions_read(scenario, text, &when, &error) == MUSTER_OK) {
        for (uint32_t i = 0; i < when.count; i++)
            EXPECT(when.items[i].site < (int)scenario->sites.count);
        return true;
    }
    expect_printable(error.message);
    muster_group group;
    if (muster_group_read(scenario, text, files, &group, &error) == MUSTER_OK) {
        expect_sound_group(scenario, &group);
        muster_group_release(&group);
        return true;
    }
    expect_printable(error.message);
    return false;
}

bool fuzz_scenario(const char *bytes, size_t size)
{
    const muster_file text = {"s.yaml", bytes, size};
    muster_scenario *scenario = read_scenario(text, files);
    if (!scenario)
        return !memmem(bytes, size, "plan", 4) && read_for_world(text);
    /* Setting up takes many times as long as reading, so only a share of the inputs get to it. */
    if (size % 4 == 0 && is_small(scenario))
        set_up(scenario);
    else
        muster_scenario_destroy(scenario);
    return true;
}
