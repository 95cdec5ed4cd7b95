/* A plan with its doors, and the charts that were last made of it. One thread at a time may use it.
 */
#ifndef MUSTER_WORLD_ATLAS_H
#define MUSTER_WORLD_ATLAS_H

#include "world/paths/chart.h"
#include "world/scenario/scenario.h"

typedef struct muster_atlas muster_atlas;

/* Copies a surface's plan and doors, to coordinates that count from `origin`, which is whole. */
muster_atlas *muster_atlas_create(const muster_scenario *scenario, uint32_t surface,
                                  muster_point origin);
/* Accepts NULL. Every chart must have been put back. */
void muster_atlas_destroy(muster_atlas *atlas);

typedef struct {
    double radius;
    double cell_size;   /* 0 to have one chosen. */
    const bool *closed; /* By site, or NULL if all are open. Only doors count. */
} muster_chart_def;

/* Costs next to nothing, since a chart checks and builds what it needs when it is first asked. */
muster_chart *muster_atlas_take(muster_atlas *atlas, muster_chart_def def);
/* Accepts NULL. */
void muster_atlas_put_back(muster_atlas *atlas, muster_chart *chart);

#endif
