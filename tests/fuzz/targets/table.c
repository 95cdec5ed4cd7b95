/* CSV, or Moving AI's .scen: as a group's positions, and as the queries of `muster path`. */
#include <string.h>

#include "tests/fuzz/scenarios.h"

static bool read_positions(muster_file data)
{
    static const muster_scenario *scenario;
    if (!scenario)
        scenario = read_scenario_with("plan: POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))\n"
                                      "exits: {main: 'LINESTRING (0 4, 0 6)'}\n"
                                      "places: {Süd: 'POLYGON ((0 0, 4 0, 4 4, 0 0))'}\n",
                                      data);
    static const char text[] = "{name: listed, positions: data}";
    muster_group group;
    muster_error error;
    if (muster_group_read(scenario, (muster_file){"group", text, strlen(text)}, only_file(&data),
                          &group, &error) != MUSTER_OK) {
        expect_printable(error.message);
        return false;
    }
    expect_sound_group(scenario, &group);
    muster_group_release(&group);
    return true;
}

bool fuzz_table(const char *bytes, size_t size)
{
    const bool has_positions = read_positions((muster_file){"data", bytes, size});
    return fuzz_queries(bytes, size) || has_positions;
}
