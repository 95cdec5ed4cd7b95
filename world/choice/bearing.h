/* Where someone stands, and the way that they are on. */
#ifndef MUSTER_CHOICE_BEARING_H
#define MUSTER_CHOICE_BEARING_H

#include "world/choice/forecast.h"
#include "world/choice/roll.h"

typedef struct {
    uint32_t rank;
    uint8_t changes; /* Of mind, so far. */
    bool thinks;

    /* Once it is taken. */
    bool walks;
    uint32_t size;
    uint32_t tries; /* How many treks that took. */
    muster_footing from;
    muster_trek trek;

    /* Once it is weighed. */
    muster_estimate staying;
} muster_bearing;

typedef MUSTER_ARRAY(muster_bearing) muster_bearings;

/* Lays the trails that the row's bearing needs. It may build fields. */
static inline muster_status muster_bearing_prepare(const muster_roll *roll, uint32_t row,
                                                   muster_error *error)
{
    const uint32_t size = muster_body_size(roll->rows->radius[row]);
    MUSTER_TRY(muster_guidebook_prepare(roll->choice->book, size, roll->rows->goal[row], error));
    return muster_guidebook_prepare(roll->choice->book, size, -1, error);
}

/* For a row that has been prepared, on any thread. */
void muster_bearing_take(muster_bearing *bearing, const muster_roll *roll, uint32_t row);

/* From a bearing that is taken. Without a trail, there is no way. */
muster_trek muster_bearing_trek(const muster_bearing *bearing, muster_trail *trail);

#endif
