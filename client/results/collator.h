/* Puts a recording's frames in order of time. Its chunks come in rounds, one for each floor and
 * stair, so someone who takes the stairs would otherwise be seen below before they left above. */
#ifndef MUSTER_RESULTS_COLLATOR_H
#define MUSTER_RESULTS_COLLATOR_H

#include <muster/muster.h>

#include "base/memory.h"

typedef struct {
    uint64_t number;
    size_t floor; /* An index into the description's floors. */
    const muster_crowd *crowd;
} floor_frame;

typedef muster_status floor_frame_fn(void *context, const floor_frame *frame, muster_error *error);

typedef struct {
    uint64_t number;
    size_t first;
    uint32_t count;
} held_frame;

/* Set the first three fields, and zero the rest. */
typedef struct {
    size_t floor_count;
    floor_frame_fn *take; /* Gets frame 0 of each floor, then frame 1 of each, and so on. */
    void *context;

    /* Of the round under way. */
    size_t chunks_held, frames_each, frames_given;
    MUSTER_ARRAY(held_frame) frames;
    MUSTER_ARRAY(uint32_t) id;
    MUSTER_ARRAY(double) x, y;
} collator;

/* Its context is a collator. MUSTER_INVALID if a chunk is damaged, or does not fit its round. */
muster_chunk_fn collator_add;
void collator_release(collator *self);

#endif
