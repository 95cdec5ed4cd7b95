/* What a group's people were to be like, and what they came out as. */
#ifndef MUSTER_WORLD_TRAITS_H
#define MUSTER_WORLD_TRAITS_H

#include "kernels/rows.h"
#include "kernels/stairs/portal.h"
#include "world/scenario/scenario.h"

typedef struct {
    char stated[128];         /* In a scenario's words, with defaults filled in. */
    double least, mean, most; /* NAN for an empty group. */
} muster_trait;

typedef struct {
    muster_trait speed, radius, premovement;
    muster_trait stair_down, stair_up; /* Zeroed in a world without stairs. */
} muster_traits;

/* `rows` are the group's, as recruited, and so are `shares`, which are NULL without stairs. */
muster_traits muster_traits_of(const muster_group *group, const muster_rows *rows,
                               const muster_stair_shares *shares, double dt);

#endif
