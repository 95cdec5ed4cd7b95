/* Runs one kind in the hall on one thread, for vectorised.py, and prints how many agent-steps
 * `counted_ticks` took. Exits with 77 if this machine lacks the back end. */
#include <inttypes.h>
#include <stdio.h>

#include "agents/agents.h"
#include "tests/parity/trial.h"

enum { AGENTS = 2000, TICKS = 20, EXIT_SKIPPED = 77 };

__attribute__((noinline)) static muster_status counted_ticks(test_trial *trial, muster_error *error)
{
    const uint64_t before = trial->agent_steps;
    MUSTER_TRY(trial_advance(trial, TICKS, error));
    printf("%" PRIu64 "\n", trial->agent_steps - before);
    return MUSTER_OK;
}

/* The first tick sets everyone up, and is not counted. */
static muster_status run(const muster_platform *platform, const test_hall *hall,
                         muster_error *error)
{
    test_trial trial;
    muster_status status = trial_start(&trial, platform, hall, error);
    if (status == MUSTER_OK)
        status = trial_advance(&trial, 1, error);
    if (status == MUSTER_OK)
        status = counted_ticks(&trial, error);
    trial_end(&trial);
    return status;
}

int main(int argc, char **argv)
{
    const muster_kind *const *kind = muster_builtin_kinds;
    while (argc == 3 && *kind && strcmp((*kind)->name, argv[1]) != 0)
        kind++;
    if (argc != 3 || !*kind) {
        fputs("Usage: ticks KIND BACKEND\n", stderr);
        return EXIT_FAILURE;
    }

    const muster_kind *const kinds[] = {*kind, NULL};
    muster_platform *platform;
    muster_error error;
    muster_status status =
        muster_platform_open(&(muster_platform_def){argv[2], 1, kinds}, &platform, &error);
    if (status == MUSTER_OK) {
        test_hall hall;
        status = hall_build(&hall, kinds, AGENTS, &error);
        if (status == MUSTER_OK)
            status = run(platform, &hall, &error);
        hall_release(&hall);
        muster_platform_close(platform);
    }
    if (status == MUSTER_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "%s\n", error.message);
    return status == MUSTER_UNAVAILABLE ? EXIT_SKIPPED : EXIT_FAILURE;
}
