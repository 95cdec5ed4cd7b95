/* Whom a round looks at, and the ways that they are on. */
#ifndef MUSTER_CHOICE_CANVASS_H
#define MUSTER_CHOICE_CANVASS_H

#include "world/choice/bearing.h"

/* Its lists rise by rank. */
typedef struct {
    MUSTER_ARRAY(muster_trek) sample; /* Of those who leave. */
    uint32_t weight;                  /* So many people each stands for. */
    float speed;                      /* Their mean. */
    _Atomic uint32_t tries;           /* How many treks the sample took. */

    MUSTER_ARRAY(uint32_t) consulted; /* The ranks of those who think again, or lead a party. */
    muster_bearings bearings;         /* Of those among them who think, or are in the sample. */
} muster_canvass;

/* Fills in a zeroed canvass, which must be released in any case. It may build fields. */
muster_status muster_canvass_take(muster_canvass *canvass, const muster_roll *roll,
                                  muster_pool *pool, muster_error *error);
void muster_canvass_release(muster_canvass *canvass);

#endif
