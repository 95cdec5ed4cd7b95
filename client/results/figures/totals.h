/* How many used each site, and how each group fared. A figure that there is none of is NAN. */
#ifndef MUSTER_FIGURES_TOTALS_H
#define MUSTER_FIGURES_TOTALS_H

#include <muster/muster.h>

enum { PEAK_WINDOW_S = 10 };

typedef struct {
    uint32_t people;
    double first_s, last_s;
    double mean_flow, peak_flow; /* Persons a second. */
} total;

total total_of_site(const muster_results *results, size_t site);

/* Of those who arrived. It has no flows, and no last time until all have. */
total total_of_group(const muster_results *results, size_t group);

/* Persons a second between two moments of the timeline. */
double flow_between(const muster_timeline *timeline, size_t site, size_t from, size_t to);

#endif
