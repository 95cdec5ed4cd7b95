/* What the targets expect of the scenarios that they read. */
#ifndef MUSTER_TESTS_FUZZ_SCENARIOS_H
#define MUSTER_TESTS_FUZZ_SCENARIOS_H

#include "kernels/platform.h"
#include "tests/fuzz/fuzz.h"
#include "world/scenario/scenario.h"

/* Whatever the name asked for. */
muster_files only_file(muster_file *data);

/* A scenario that keeps the promises of scenario.h; or NULL, after a message fit to show. */
muster_scenario *read_scenario(muster_file text, muster_files files);
/* The same, of one whose only file is `data`. */
muster_scenario *read_scenario_with(const char *text, muster_file data);

void expect_sound_group(const muster_scenario *scenario, const muster_group *group);
void expect_sound_event(const muster_scenario *scenario, const muster_event *event);

/* On one thread, with the built-in kinds. */
const muster_platform *fuzz_platform(void);

/* Whether it has few corners and people, on little ground, and so is quick to lay out. */
bool is_small(const muster_scenario *scenario);

#endif
