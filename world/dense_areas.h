/* Follows where a running world is congested, by the rule of base/density.h. */
#ifndef MUSTER_WORLD_DENSE_AREAS_H
#define MUSTER_WORLD_DENSE_AREAS_H

#include "world/world.h"

/* Connected congested ground. */
typedef struct {
    muster_plan_point peak; /* Where it is densest. */
    double per_m2;          /* There. */
    double area_m2;
} muster_dense_area;

/* Starts zeroed. */
typedef struct {
    MUSTER_ARRAY(struct muster_density_gauge) gauges; /* By surface. */
    MUSTER_ARRAY(muster_dense_area) areas;            /* As of the last survey. */
} muster_dense_areas;

/* Call it at each second of the world's time. Reads the whole crowd, and leaves its course alone.
 */
muster_status muster_dense_areas_survey(muster_dense_areas *self, muster_world *world,
                                        muster_error *error);

/* Leaves it zeroed. */
void muster_dense_areas_release(muster_dense_areas *self);

#endif
