/* muster-parity: runs every kind on every back end that this machine has, compares the
 * results bit for bit, and times them. */
#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/pool.h"
#include "daemon/kinds/shelf.h"
#include "tests/parity/fields.h"
#include "tests/parity/story.h"

static const char USAGE[] =
    "Usage: muster-parity [--agents N] [--ticks N] [--threads N] [--kinds DIR] [--backend B]...\n"
    "Checks that the CPU and the GPU give the same bits for every kind, and times both:\n"
    "in a plain evacuation, in an eventful one with mail, suspensions and steering, and in\n"
    "one with stairs.\n"
    "Then it does the same for goal fields, on maps with a cell for each agent.\n\n"
    "  --agents N   1 to 10000000 (default: 100000); at most 1000 of a kind\n"
    "               that seeks and plans on the host\n"
    "  --ticks N    2 to 1000000 (default: 200)\n"
    "  --threads N  of the CPU, 0 to 256 (default: 0, one for each processor)\n"
    "  --kinds DIR  also those that `muster kind build` wrote there\n"
    "  --backend B  cpu-baseline, cpu-avx2, cpu-avx512 or cuda (default: all)\n\n"
    "Exit code: 0 if all agree, 1 on a mismatch or a failure, 2 for bad usage.\n";

enum { EXIT_USAGE = 2 };

static const char *const BACKENDS[] = {"cpu-baseline", "cpu-avx2", "cpu-avx512", "cuda"};

typedef struct {
    uint32_t agents, ticks, threads;
    const char *kinds;
    uint32_t backends; /* A bit for each that was named. */
} settings;

typedef struct {
    muster_platform *items[MUSTER_COUNT_OF(BACKENDS)];
    size_t count;
} platform_list;

typedef struct {
    uint64_t hash;
    uint32_t present;
    double ns_per_agent_step, ms_per_tick;
} result;

static bool read_number(const char *text, long least, long most, uint32_t *value)
{
    char *end;
    long number = strtol(text, &end, 10);
    *value = (uint32_t)number;
    return end > text && *end == '\0' && number >= least && number <= most;
}

static bool read_option(const char *name, const char *value, settings *chosen)
{
    if (strcmp(name, "--agents") == 0)
        return read_number(value, 1, 10000000, &chosen->agents);
    if (strcmp(name, "--ticks") == 0)
        return read_number(value, 2, 1000000, &chosen->ticks);
    if (strcmp(name, "--kinds") == 0) {
        chosen->kinds = value;
        return true;
    }
    for (size_t i = 0; strcmp(name, "--backend") == 0 && i < MUSTER_COUNT_OF(BACKENDS); i++) {
        if (strcmp(value, BACKENDS[i]) == 0) {
            chosen->backends |= 1u << i;
            return true;
        }
    }
    return strcmp(name, "--threads") == 0 &&
           read_number(value, 0, MUSTER_MAX_THREADS, &chosen->threads);
}

static platform_list open_platforms(settings chosen, const muster_kind *const *kinds)
{
    platform_list open = {0};
    for (size_t i = 0; i < MUSTER_COUNT_OF(BACKENDS); i++) {
        if (chosen.backends && !(chosen.backends & 1u << i))
            continue;
        muster_platform_def def = {BACKENDS[i], chosen.threads, kinds};
        muster_error error;
        if (muster_platform_open(&def, &open.items[open.count], &error) != MUSTER_OK) {
            printf("%-13s left out: %s\n", BACKENDS[i], error.message);
            continue;
        }
        const muster_platform *platform = open.items[open.count++];
        if (muster_platform_device(platform))
            printf("%-13s device: %s\n", BACKENDS[i], muster_platform_device(platform));
        else
            printf("%-13s threads: %" PRIu32 "\n", BACKENDS[i], muster_platform_threads(platform));
    }
    return open;
}

typedef enum { PLAIN, EVENTFUL, STAIRS, PLOT_COUNT } plot;

static const char *const PLOTS[PLOT_COUNT] = {"plain", "eventful", "stairs"};

/* One kind in one kind of evacuation. */
typedef struct {
    test_hall hall;
    bool eventful;
} scene;

static muster_status advance(test_trial *trial, const scene *played, uint32_t ticks,
                             muster_error *error)
{
    return played->eventful ? story_advance(trial, &played->hall, ticks, error)
                            : trial_advance(trial, ticks, error);
}

/* The first tick, in which everyone is set up and routed, is not timed. */
static muster_status measure(test_trial *trial, const scene *played, uint32_t ticks, result *found,
                             muster_error *error)
{
    MUSTER_TRY(advance(trial, played, 1, error));
    trial->agent_steps = 0;
    double start = muster_clock_s();
    MUSTER_TRY(advance(trial, played, ticks - 1, error));
    double took_s = muster_clock_s() - start;
    found->ns_per_agent_step = 1e9 * took_s / fmax((double)trial->agent_steps, 1);
    found->ms_per_tick = 1e3 * took_s / (ticks - 1);
    found->present = trial->present;
    return trial_hash(trial, &found->hash, error);
}

static muster_status run(const muster_platform *platform, const scene *played, uint32_t ticks,
                         result *found, muster_error *error)
{
    test_trial trial;
    muster_status status = trial_start(&trial, platform, &played->hall, error);
    if (status == MUSTER_OK)
        status = measure(&trial, played, ticks, found, error);
    trial_end(&trial);
    return status;
}

/* Clears `agreed` if a back end differs from the first. */
static muster_status compare(const platform_list *platforms, const muster_kind *kind, plot told,
                             settings chosen, bool *agreed, muster_error *error)
{
    /* Their searches run on one thread of the host, and would take hours for a million. */
    enum { MOST_PLANNED = 1000 };
    if (kind->seeks && kind->serial && chosen.agents > MOST_PLANNED)
        chosen.agents = MOST_PLANNED;
    if (told == STAIRS && !muster_kind_takes_stairs(kind))
        return MUSTER_OK;
    scene played = {.eventful = told == EVENTFUL};
    muster_status status =
        hall_build(&played.hall, (const muster_kind *[]){kind, NULL}, chosen.agents, error);
    if (told == EVENTFUL)
        story_cast(&played.hall);
    if (told == STAIRS)
        hall_add_portals(&played.hall);
    result found[MUSTER_COUNT_OF(BACKENDS)];
    for (size_t i = 0; status == MUSTER_OK && i < platforms->count; i++) {
        status = run(platforms->items[i], &played, chosen.ticks, &found[i], error);
        if (status != MUSTER_OK)
            break;
        bool same = found[i].hash == found[0].hash;
        *agreed &= same;
        printf("%-12s %-13s %-9s %9" PRIu32 " %14.2f %9.3f  %016" PRIx64 "%s\n", kind->name,
               muster_platform_backend(platforms->items[i]), PLOTS[told], found[i].present,
               found[i].ns_per_agent_step, found[i].ms_per_tick, found[i].hash,
               same ? "" : "  MISMATCH");
        fflush(stdout);
    }
    hall_release(&played.hall);
    return status;
}

static int compare_all(const platform_list *platforms, settings chosen)
{
    printf("\n%" PRIu32 " agents, %" PRIu32 " ticks\n%-12s %-13s %-9s %9s %14s %9s  %s\n",
           chosen.agents, chosen.ticks, "kind", "back end", "scene", "remaining", "ns/agent-step",
           "ms/tick", "hash");
    bool agreed = true;
    for (const muster_kind *const *kind = muster_platform_kinds(platforms->items[0]); *kind;
         kind++) {
        muster_error error;
        for (plot told = PLAIN; told < PLOT_COUNT; told++) {
            if (compare(platforms, *kind, told, chosen, &agreed, &error) == MUSTER_OK)
                continue;
            fprintf(stderr, "muster-parity: %s: %s\n", (*kind)->name, error.message);
            return EXIT_FAILURE;
        }
    }

    muster_error error;
    const muster_platform *last = platforms->items[platforms->count - 1];
    if (fields_compare(last, chosen.agents, &agreed, &error) != MUSTER_OK) {
        fprintf(stderr, "muster-parity: goal fields: %s\n", error.message);
        return EXIT_FAILURE;
    }

    const char *verdict = agreed ? "The results agree." : "The results DIFFER.";
    printf("\n%s\n", platforms->count > 1 ? verdict : "There was nothing to compare with.");
    if (!muster_platform_device(last))
        puts("No GPU was checked.");
    return agreed ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    settings chosen = {.agents = 100000, .ticks = 200};
    for (int i = 1; i < argc; i += 2) {
        if (strcmp(argv[i], "--help") == 0) {
            fputs(USAGE, stdout);
            return EXIT_SUCCESS;
        }
        if (i + 1 == argc || !read_option(argv[i], argv[i + 1], &chosen)) {
            fprintf(stderr, "muster-parity: unknown option or bad value at '%s'\n\n%s", argv[i],
                    USAGE);
            return EXIT_USAGE;
        }
    }

    muster_shelf *shelf;
    muster_error error;
    if (muster_shelf_open(chosen.kinds, &shelf, &error) != MUSTER_OK) {
        fprintf(stderr, "muster-parity: %s\n", error.message);
        return EXIT_USAGE;
    }
    platform_list platforms = open_platforms(chosen, muster_shelf_kinds(shelf));
    int code = platforms.count > 0 ? compare_all(&platforms, chosen) : EXIT_FAILURE;
    for (size_t i = 0; i < platforms.count; i++)
        muster_platform_close(platforms.items[i]);
    muster_shelf_close(shelf);
    return code;
}
