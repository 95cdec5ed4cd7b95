/* What happens in a building: the parts of one test program. */
#ifndef MUSTER_TESTS_BUILDING_H
#define MUSTER_TESTS_BUILDING_H

#include <stdio.h>

#include "tests/unit/scenario/reading.h"
#include "tests/unit/world/worlds.h"

/* Ends a scenario that is dear under sanitizers, and halves its cost. */
#define COARSE "\ndt: 0.1\n"

/* Whether one of the world's cautions on people holds these words. */
bool has_caution(const char *words);

/* Runs the scenario for so long on several back ends, and wants one state of them all. */
void assert_same_everywhere(const char *text, double until_s);

void add_cap_tests(TCase *tests);
void add_party_tests(TCase *tests);
void add_population_tests(TCase *tests);
void add_source_tests(TCase *tests);
void add_wait_tests(TCase *tests);
void add_stair_form_tests(TCase *tests);
void add_stair_tests(TCase *tests);
void add_tower_tests(TCase *tests);

#endif
