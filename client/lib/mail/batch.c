#include "client/lib/mail/batch.h"

#include <stdlib.h>

#include "client/lib/mail/plain.h"
#include "client/lib/to_wire.h"

/* Small enough that the daemon works on one envelope while the next is on its way. */
enum { ENVELOPE_BYTES = 32 << 10 };

/* Sets `*room` to where a packed Message of `size` bytes is to be written. */
static muster_status extend(message_batch *batch, size_t size, uint8_t **room, muster_error *error)
{
    batch->largest = size > batch->largest ? size : batch->largest;
    size_t needed = batch->size + muster_wire_size(MUSTER_FIELD_MESSAGES, size) + size;
    if (needed > batch->capacity) {
        size_t capacity = needed + batch->capacity;
        uint8_t *bytes = realloc(batch->bytes, capacity);
        if (!bytes)
            return out_of_memory(error);
        batch->bytes = bytes;
        batch->capacity = capacity;
    }
    *room = muster_wire_write_head(batch->bytes + batch->size, MUSTER_FIELD_MESSAGES, size);
    batch->size = needed;
    return MUSTER_OK;
}

muster_status batch_add_wire(message_batch *batch, const Muster__Message *message,
                             muster_error *error)
{
    uint8_t *room = NULL;
    MUSTER_TRY(extend(batch, muster__message__get_packed_size(message), &room, error));
    muster__message__pack(message, room);
    return MUSTER_OK;
}

muster_status batch_add(message_batch *batch, const muster_message *message, muster_error *error)
{
    plain_draft plain;
    if (plain_measure(message, &plain)) {
        uint8_t *room = NULL;
        MUSTER_TRY(extend(batch, plain.size, &room, error));
        plain_write(&plain, room);
        return MUSTER_OK;
    }
    draft wire = {0};
    const Muster__Message *drafted = draft_message(&wire, message);
    muster_status status = draft_check(&wire, error);
    if (status == MUSTER_OK)
        status = batch_add_wire(batch, drafted, error);
    muster_arena_release(&wire.arena);
    return status;
}

muster_span batch_cut(muster_span *rest)
{
    const uint8_t *start = rest->at;
    muster_wire_field field;
    muster_wire_read_field(rest, &field);
    for (muster_span ahead = *rest;
         muster_wire_read_field(&ahead, &field) && ahead.at - start <= ENVELOPE_BYTES;)
        *rest = ahead;
    return (muster_span){start, rest->at};
}
