#include <string.h>

#include "world/paths/chart/batch.h"

#include "base/limit.h"

muster_status muster_inquiry_check(const muster_inquiry *inquiry, size_t point_count,
                                   uint64_t visited, muster_error *error)
{
    if (inquiry->abandoned && *inquiry->abandoned)
        return muster_fail(error, MUSTER_INTERRUPTED, "the search for paths was abandoned");
    if (inquiry->most_points && point_count > inquiry->most_points)
        return muster_fail(error, MUSTER_REFUSED,
                           "these paths have over %zu points; ask for fewer at once, or for their "
                           "lengths alone",
                           inquiry->most_points);
    if (visited > muster_limit(MUSTER_LIMIT_QUERY_NODES))
        return muster_fail(
            error, MUSTER_REFUSED,
            "these paths take more than %s; ask for fewer at once, or use the planner 'shortest'",
            muster_limit_named(MUSTER_LIMIT_QUERY_NODES).text);
    return MUSTER_OK;
}

muster_findings muster_findings_blank(const muster_inquiry *inquiry)
{
    uint32_t count = inquiry->count;
    muster_findings findings = {
        .statuses = MUSTER_NEW(uint8_t, count),
        .lengths = MUSTER_NEW(double, count),
        .too_coarse = MUSTER_NEW(bool, count),
        .nearest = inquiry->method.wants_nearest ? MUSTER_NEW(muster_point, count) : NULL,
        .point_counts = inquiry->method.wants_points ? MUSTER_NEW(uint32_t, count) : NULL,
    };
    memset(findings.statuses, MUSTER_TRIP_INVALID, count);
    for (uint32_t row = 0; row < count; row++) {
        findings.lengths[row] = NAN;
        if (findings.nearest)
            findings.nearest[row] = (muster_point){NAN, NAN};
    }
    return findings;
}

static muster_status answer(muster_batch *batch, muster_error *error)
{
    const muster_method *method = &batch->inquiry->method;
    if (method->planner != MUSTER_BY_SHORTEST || method->graph == MUSTER_ON_QUADTREE)
        return muster_batch_by_planner(batch, error);
    return method->graph == MUSTER_ON_GRID ? muster_batch_on_grid(batch, error)
                                           : muster_batch_on_navmesh(batch, error);
}

muster_status muster_chart_answer(muster_chart *chart, const muster_inquiry *inquiry,
                                  muster_findings *findings, muster_error *error)
{
    *findings = (muster_findings){0};
    muster_graphs graphs;
    MUSTER_TRY(muster_chart_prepare(chart, &inquiry->method, &graphs, error));
    muster_batch batch;
    muster_batch_open(&batch, inquiry, graphs, findings);
    return muster_batch_close(&batch, answer(&batch, error));
}

void muster_findings_release(muster_findings *findings)
{
    free(findings->statuses);
    free(findings->lengths);
    free(findings->too_coarse);
    free(findings->nearest);
    free(findings->point_counts);
    free(findings->points);
    free(findings->speeds);
    free(findings->surfaces);
    *findings = (muster_findings){0};
}
