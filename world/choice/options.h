/* The other exits that people think of, and what each would save them. */
#ifndef MUSTER_CHOICE_OPTIONS_H
#define MUSTER_CHOICE_OPTIONS_H

#include "world/choice/bearing.h"

typedef struct {
    const muster_bearing *bearing;
    int32_t exit;
    float margin; /* That it must save. */
    muster_trek trek;

    /* Once it is weighed. */
    float saved; /* 0 if it is out of the question. */
    uint32_t hops;
} muster_option;

typedef MUSTER_ARRAY(muster_option) muster_options;

/* For a bearing that is weighed, of someone who has changed their mind so often. It may build
 * fields. */
muster_status muster_options_add(muster_options *options, muster_guidebook *book,
                                 const muster_bearing *bearing, uint32_t changes,
                                 muster_error *error);
void muster_options_weigh(muster_options *options, const muster_forecast *forecast,
                          muster_pool *pool);

#endif
