/* What a sample of egress times says about all that there could be. A run that gave no time counts
 * as slower than any that did, so no figure looks better for it. Whatever cannot be told is NAN. */
#ifndef MUSTER_STUDY_STATISTICS_H
#define MUSTER_STUDY_STATISTICS_H

#include <stddef.h>

typedef struct {
    double low, high;
} interval;

typedef struct {
    double mean, sd, min, median, p95, max;
    interval mean_ci95, p95_ci95;
} statistics;

/* A run with no time has NAN. */
statistics statistics_of(const double *times, size_t count);

/* Which of `count` rising values is the 95th percentile, counted from 0: the least that 95 % of
 * them do not exceed. */
static inline size_t statistics_p95_rank(size_t count)
{
    return (95 * count + 99) / 100 - 1;
}

#endif
