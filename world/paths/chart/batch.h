/* An inquiry under way: spreading its rows over threads, and filing what is found. */
#ifndef MUSTER_WORLD_CHART_BATCH_H
#define MUSTER_WORLD_CHART_BATCH_H

#include "world/paths/chart/goals.h"
#include "world/paths/chart/graphs.h"

typedef struct muster_batch muster_batch;

/* Plans one trip. It may run on several workers at once. */
typedef void muster_plan_fn(const muster_batch *batch, const void *context, uint32_t worker,
                            const muster_trip *trip, muster_path *path);

/* Buys an index for the graph, between searches. */
typedef struct {
    muster_account *account;
    uint64_t price; /* In visits. */
    void (*build)(const muster_graphs *graphs);
} muster_offer;

struct muster_batch {
    const muster_inquiry *inquiry;
    muster_graphs graphs;
    muster_pool *pool;
    uint64_t budget;
    /* A small budget would tell whether an index or a field was used, so it rules both out. */
    bool may_hasten;

    muster_findings *findings;
    struct muster_desk *desks;  /* By worker. */
    struct muster_filed *filed; /* By row, if points are wanted. */
    atomic_size_t point_count;
};

/* Every row starts as MUSTER_TRIP_INVALID. */
void muster_batch_open(muster_batch *batch, const muster_inquiry *inquiry, muster_graphs graphs,
                       muster_findings *findings);
/* Completes the findings, if `status` says that all went well, and releases the batch. */
muster_status muster_batch_close(muster_batch *batch, muster_status status);

/* Fails once the inquiry is abandoned, has too many points, or has visited too many nodes. */
muster_status muster_batch_check(const muster_batch *batch, muster_error *error);

/* `offer` may be NULL. */
muster_status muster_batch_plan(muster_batch *batch, muster_rows rows, muster_plan_fn *plan,
                                const void *context, const muster_offer *offer,
                                muster_error *error);

/* The ways to answer a whole batch: two for the shortest paths, and one for every other planner. */
muster_status muster_batch_on_grid(muster_batch *batch, muster_error *error);
muster_status muster_batch_on_navmesh(muster_batch *batch, muster_error *error);
muster_status muster_batch_by_planner(muster_batch *batch, muster_error *error);

#endif
