#include "client/results/collator.h"

#include "base/error.h"

static muster_status out_of_step(muster_error *error)
{
    return muster_fail(error, MUSTER_INVALID, "the floors' frames do not match");
}

static muster_status hold(void *context, uint64_t frame, const muster_crowd *crowd,
                          muster_error *error)
{
    (void)error;
    collator *self = context;
    MUSTER_PUSH(self->frames, (held_frame){frame, self->id.count, crowd->count});
    for (uint32_t row = 0; row < crowd->count; row++) {
        MUSTER_PUSH(self->id, crowd->id[row]);
        MUSTER_PUSH(self->x, crowd->x[row]);
        MUSTER_PUSH(self->y, crowd->y[row]);
    }
    return MUSTER_OK;
}

/* Takes a frame of the last floor, which need not be held: so a single floor costs no copy. */
static muster_status give(void *context, uint64_t frame, const muster_crowd *crowd,
                          muster_error *error)
{
    collator *self = context;
    size_t last = self->chunks_held, turn = self->frames_given++;
    for (size_t floor = 0; floor < last; floor++) {
        if (turn >= self->frames_each)
            return out_of_step(error);
        held_frame held = self->frames.items[floor * self->frames_each + turn];
        if (held.number != frame)
            return out_of_step(error);
        muster_crowd there = {0};
        if (held.count > 0)
            there = (muster_crowd){held.count, self->id.items + held.first,
                                   self->x.items + held.first, self->y.items + held.first};
        MUSTER_TRY(self->take(self->context, &(floor_frame){frame, floor, &there}, error));
    }
    return self->take(self->context, &(floor_frame){frame, last, crowd}, error);
}

muster_status collator_add(void *context, const char *floor, const void *bytes, size_t size,
                           muster_error *error)
{
    (void)floor;
    collator *self = context;
    if (self->chunks_held + 1 < self->floor_count) {
        MUSTER_TRY(muster_decode_chunk(bytes, size, hold, self, error));
        if (self->chunks_held++ == 0)
            self->frames_each = self->frames.count;
        return self->frames.count == self->chunks_held * self->frames_each ? MUSTER_OK
                                                                           : out_of_step(error);
    }
    MUSTER_TRY(muster_decode_chunk(bytes, size, give, self, error));
    if (self->frames_given < self->frames_each)
        return out_of_step(error);
    self->chunks_held = self->frames_given = self->frames.count = 0;
    self->id.count = self->x.count = self->y.count = 0;
    return MUSTER_OK;
}

void collator_release(collator *self)
{
    free(self->frames.items);
    free(self->id.items);
    free(self->x.items);
    free(self->y.items);
}
