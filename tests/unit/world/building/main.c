#include "tests/unit/world/building/building.h"

bool has_caution(const char *words)
{
    muster_error cautions[MUSTER_PEOPLE_CAUTIONS] = {0};
    muster_world_people_cautions(world, cautions);
    bool found = false;
    for (size_t i = 0; i < MUSTER_COUNT_OF(cautions); i++)
        found |= cautions[i].message[0] && strstr(cautions[i].message, words);
    return found;
}

void assert_same_everywhere(const char *text, double until_s)
{
    start(text, NULL);
    run_until(until_s);
    const uint64_t expected = state_hash();
    ck_assert_uint_gt(progress().present, 256); /* Fewer are one thread's work. */
    const char *const backends[] = {"cpu", "cpu-baseline"};
    for (uint32_t i = 0; i < MUSTER_COUNT_OF(backends); i++) {
        ck_assert(switch_backend(backends[i], 3 - i));
        start(text, NULL);
        run_until(until_s);
        ck_assert_uint_eq(state_hash(), expected);
    }
}

void add_tests(TCase *tests)
{
    use_worlds(tests);
    add_cap_tests(tests);
    add_party_tests(tests);
    add_population_tests(tests);
    add_source_tests(tests);
    add_wait_tests(tests);
    add_stair_form_tests(tests);
    add_stair_tests(tests);
    add_tower_tests(tests);
}
