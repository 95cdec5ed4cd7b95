/* The other exits that people think of, and what each would save them. */
#ifndef MUSTER_CHOICE_OPTIONS_H
#define MUSTER_CHOICE_OPTIONS_H

#include "world/choice/bearing.h"

typedef struct {
    const muster_bearing *bearing;
    int32_t exit;
    float margin;     /* That it must save. */
    muster_trek trek; /* Only its trail, until it is weighed and has a chance. */

    /* Once it is weighed. */
    float saved; /* 0 if it is out of the question. */
    uint32_t hops;
} muster_option;

typedef MUSTER_ARRAY(muster_option) muster_options;

/* Weighs the way of each who thinks, and then lists and weighs their options, by rank. It may build
 * fields. */
muster_status muster_options_find(muster_options *options, muster_guidebook *book,
                                  muster_bearings *bearings, const muster_forecast *forecast,
                                  muster_pool *pool, muster_error *error);

#endif
