/* What a spectator sees of a world: its people, and the ways that they follow. Nothing here builds
 * or changes anything, so that to look has no bearing on a world's course. */
#ifndef MUSTER_WORLD_SPECTATOR_H
#define MUSTER_WORLD_SPECTATOR_H

#include "base/doing.h"
#include "kernels/rows.h"
#include "world/world.h"

/* In no fixed order, and with some who are gone. */
muster_status muster_world_rows(muster_world *world, const muster_rows **rows, muster_error *error);

typedef struct {
    muster_vec2 heading; /* On the plan: a unit vector, or zero. */
    float speed;
    muster_doing doing;
} muster_demeanour;

muster_demeanour muster_world_demeanour(const muster_world *world, const muster_rows *rows,
                                        uint32_t row, uint32_t surface);

typedef struct {
    MUSTER_ARRAY(muster_plan_point) points; /* From where the person is. Free the items. */
    int32_t goal;                           /* The site at its end, or -1. */
} muster_way_ahead;

/* As far as the next stop. Of someone who is not guided by a field, only as far as the aim. */
muster_way_ahead muster_world_way_ahead(const muster_world *world, const muster_rows *rows,
                                        uint32_t row);

/* The smallest body size that has a field to the goal, a site or -1; false if none has. */
bool muster_world_field_size(const muster_world *world, int32_t goal, uint32_t *size);

/* Where that field leads from a point, on the plan. False where it has no way. */
bool muster_world_field_at(const muster_world *world, uint32_t size, int32_t goal,
                           muster_plan_point from, muster_vec2 *direction, float *to_go);

#endif
