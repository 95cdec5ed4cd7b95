/* A world as it is seen from outside: floor by floor, in the plan's coordinates. Here a stair
 * counts as a floor, and both go by their index in the scenario's surfaces. */
#ifndef MUSTER_WORLD_STOREYS_H
#define MUSTER_WORLD_STOREYS_H

#include "world/world.h"

/* `name` may be NULL or empty if there is only one. MUSTER_INVALID lists those that there are. */
muster_status muster_find_surface(const muster_scenario *scenario, const char *name,
                                  uint32_t *surface, muster_error *error);

/* Who is on which floor. Zero it before its first use. */
typedef struct {
    muster_positions *by_surface;
    uint32_t *id;
    float *x, *y;
} muster_roll;

/* What it finds lasts until the world or the roll is next used. */
muster_status muster_roll_take(muster_roll *roll, muster_world *world, muster_error *error);
/* The same, of the frame that muster_world_begin_frame began. */
muster_status muster_roll_collect(muster_roll *roll, muster_world *world, muster_error *error);
void muster_roll_release(muster_roll *roll);

#endif
