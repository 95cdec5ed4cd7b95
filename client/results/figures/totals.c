#include "client/results/figures/totals.h"

#include <math.h>

double flow_between(const muster_timeline *timeline, size_t site, size_t from, size_t to)
{
    const muster_moment *before = timeline->moments[from], *after = timeline->moments[to];
    return ((double)after->site_counts[site] - before->site_counts[site]) /
           (after->time_s - before->time_s);
}

static double peak_flow(const muster_timeline *timeline, size_t site)
{
    const size_t window = (size_t)fmax(1, round(PEAK_WINDOW_S / timeline->interval_s));
    const size_t last = timeline->moment_count - 1;
    double peak = NAN;
    for (size_t to = window; to < last; to++)
        peak = fmax(peak, flow_between(timeline, site, to - window, to));
    /* The last interval may be short, and so must not be all of a window. */
    return last > window ? fmax(peak, flow_between(timeline, site, last - window - 1, last)) : peak;
}

total total_of_site(const muster_results *results, size_t site)
{
    const muster_site_use *use = results->summary->sites[site];
    const muster_timeline *timeline = results->timeline;
    if (!use->count)
        return (total){0, NAN, NAN, NAN, NAN};
    const bool flows = use->kind != MUSTER_SITE_PLACE && !isnan(use->flow);
    return (total){use->count, timeline->first_s[site], timeline->last_s[site],
                   flows ? use->flow : NAN,
                   flows ? fmax(use->flow, peak_flow(timeline, site)) : NAN};
}

total total_of_group(const muster_results *results, size_t group)
{
    const muster_group_info *info = results->description->groups[group];
    total sum = {0, NAN, NAN, NAN, NAN};
    for (uint32_t i = 0; i < info->count; i++) {
        const double time_s = results->arrival_s[info->first_id + i];
        sum.people += !isnan(time_s);
        sum.first_s = fmin(sum.first_s, time_s);
        sum.last_s = fmax(sum.last_s, time_s);
    }
    if (sum.people < info->count)
        sum.last_s = NAN;
    return sum;
}
