/* Speeds from a ready population. */
#ifndef MUSTER_WORLD_POPULATION_H
#define MUSTER_WORLD_POPULATION_H

#include "world/scenario/scenario.h"

/* In metres a second; on a stair, along the slope. */
typedef struct {
    double level, down, up;
} muster_gait;

/* For `count` people, in random order. Each class gets its share, rounded up or down, and its
 * people lie evenly over its range: who is fast on the level is as fast on a stair.
 * The caller frees the result. */
muster_gait *muster_population_deal(muster_population population, uint32_t count, uint64_t seed,
                                    uint32_t first_id);

#endif
