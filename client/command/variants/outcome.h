/* What came of one run of a variant, and of several together. */
#ifndef MUSTER_COMMAND_OUTCOME_H
#define MUSTER_COMMAND_OUTCOME_H

#include <jansson.h>
#include <muster/muster.h>

#include "client/results/text.h"

typedef enum {
    END_COMPLETE,
    END_STALLED,
    END_STOPPED, /* At --until. */
    END_REFUSED, /* The variant cannot be run. */
    END_FAILED,  /* Through no fault of the variant. */
    END_SKIPPED, /* After a signal. */
    END_COUNT,
} run_end;

extern const char *const end_names[END_COUNT];

typedef enum {
    FIGURE_TIME_TO_GOAL,
    FIGURE_EGRESS,
    FIGURE_COLLISIONS,
    FIGURE_PATH,
    FIGURE_ACCELERATION,
    FIGURE_COST,
    FIGURE_FLOW,
    FIGURE_COUNT,
} figure_id;

typedef struct {
    const char *key; /* In JSON and CSV. */
    const char *name, *unit;
    int decimals;
    const char *meaning;
} figure_spec;

extern const figure_spec figure_specs[FIGURE_COUNT];

typedef unsigned figure_set;
#define FIGURE_BIT(id) (1u << (id))

typedef struct {
    uint64_t seed;
    run_end end;
    char *why; /* Of one that was refused or failed, and NULL otherwise. */
    uint32_t people, arrived;
    uint64_t state_hash;
    double figures[FIGURE_COUNT]; /* NAN if not known. Only collisions and cost are ever known of a
                                     run that is not complete. */
} outcome;

/* Of a run that has not begun. */
outcome outcome_for(uint64_t seed);
/* Takes a copy of `why`. */
void outcome_fail(outcome *run, run_end end, const char *why);
/* Frees the array too. */
void outcomes_release(outcome *runs, size_t count);

static inline bool outcome_ran(const outcome *run)
{
    return run->end <= END_STOPPED;
}

json_t *number_or_null(double value);
json_t *outcome_to_json(const outcome *run, figure_set figures);
void outcome_write_csv_headings(FILE *out, const char *first, figure_set figures);
/* Ends a row with the seed, status, arrivals, figures and reason. */
void outcome_write_csv(FILE *out, const outcome *run, figure_set figures);

/* Of the values that are known; NAN where those are too few. */
typedef struct {
    size_t count;
    double mean, sd, min, max;
} spread;

typedef struct {
    const outcome *runs;
    size_t count, ends[END_COUNT];
    spread figures[FIGURE_COUNT];
} tally;

tally tally_of(const outcome *runs, size_t count);

/* Adds `runs`, the count of each end, the figures' spreads and `by_seed` to an object. */
void tally_to_json(const tally *runs, figure_set figures, json_t *object);

/* Fails if any run was refused or failed, and says whether one stalled. */
muster_status tally_judge(const tally *runs, bool *people_left, muster_error *error);

/* Such as "8 complete, 2 stalled", to be freed. */
char *tally_ends(const tally *runs);

/* Such as "21.4 ± 0.8", or a dash. */
number_text spread_text(spread values, int decimals);

#endif
