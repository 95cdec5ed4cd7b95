/* Where someone stands, and the way that they are on. */
#ifndef MUSTER_CHOICE_BEARING_H
#define MUSTER_CHOICE_BEARING_H

#include "base/pool.h"
#include "kernels/rows.h"
#include "world/choice/forecast.h"
#include "world/choice/guidebook.h"

typedef struct {
    const muster_mesh *mesh;
    muster_trail *own, *nearest; /* To their goal, and to the nearest exit. Either may be NULL. */
    muster_vec2 here;
    uint32_t size;
    bool walks, has_goal;
    bool is_sampled, thinks; /* For the user to set. */
    uint32_t rank;           /* Likewise. */

    /* Once it is taken. */
    uint32_t tries; /* How many treks that took. */
    muster_footing from;
    muster_trek trek;

    /* Once it is weighed. */
    muster_estimate staying;
} muster_bearing;

typedef MUSTER_ARRAY(muster_bearing) muster_bearings;

/* It may build fields. */
muster_status muster_bearing_prepare(muster_bearing *bearing, muster_guidebook *book,
                                     const muster_rows *rows, uint32_t row, muster_error *error);
void muster_bearing_take(muster_bearing *bearing);

/* From a bearing that is taken. Without a trail, there is no way. */
muster_trek muster_bearing_trek(const muster_bearing *bearing, muster_trail *trail);

void muster_bearings_take(muster_bearings *bearings, muster_pool *pool);
/* Those who think, and have a way. */
void muster_bearings_weigh(muster_bearings *bearings, const muster_forecast *forecast,
                           muster_pool *pool);

#endif
