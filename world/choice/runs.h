/* Deals numbered items into runs of those that are alike, so that a task which takes one run finds
 * what they share in its cache. It is much quicker than sorting them. */
#ifndef MUSTER_CHOICE_RUNS_H
#define MUSTER_CHOICE_RUNS_H

#include <muster/maths.h>

#include "base/memory.h"

#define MUSTER_RUN_END UINT32_MAX

typedef struct {
    uint32_t *first; /* By run. */
    uint32_t *next;  /* By item. */
    uint32_t count;  /* At least 1. */
} muster_runs;

static inline muster_runs muster_runs_create(uint32_t count, size_t item_count)
{
    const muster_runs runs = {MUSTER_NEW(uint32_t, count), MUSTER_NEW(uint32_t, item_count), count};
    for (uint32_t run = 0; run < count; run++)
        runs.first[run] = MUSTER_RUN_END;
    return runs;
}

static inline void muster_runs_release(muster_runs *runs)
{
    free(runs->first);
    free(runs->next);
}

/* `place` goes from 0, for the first run, to 1. */
static inline void muster_runs_add(muster_runs *runs, uint32_t item, float place)
{
    const float last = (float)(runs->count - 1);
    uint32_t *first = &runs->first[(uint32_t)muster_clamp(place * (last + 1.0f), 0.0f, last)];
    runs->next[item] = *first;
    *first = item;
}

#endif
