#include "tests/unit/unit.h"

#include <errno.h>
#include <stdlib.h>

/* SplitMix64. */
double unit_random(uint64_t *state, double low, double high)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
    return low + (high - low) * (double)((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}

int main(void)
{
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 0); /* meson ends a program that hangs. */
    add_tests(tests);
    Suite *suite = suite_create(program_invocation_short_name);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
#ifdef __SANITIZE_ADDRESS__
    /* A fork and a search for leaks cost more than most tests. One at the end finds as much. */
    srunner_set_fork_status(runner, CK_NOFORK);
#endif
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
