#include "daemon/post/backlog.h"

#include "base/memory.h"
#include "proto/fields.h"
#include "proto/wire.h"

enum { FIRST_BYTES = 512, BATCH_BYTES = 64 << 10 };

typedef struct muster_batch {
    struct muster_batch *next;
    uint8_t *envelope;
    size_t size, capacity;
    size_t bytes[MUSTER_CARGOES];
} batch;

static void begin_batch(muster_backlog *backlog)
{
    batch *begun = MUSTER_NEW(batch, 1);
    begun->envelope = muster_reserve(NULL, &begun->capacity, FIRST_BYTES, 1);
    uint8_t *end =
        muster_wire_write_number(begun->envelope, MUSTER_FIELD_VERSION, MUSTER_PROTOCOL_VERSION);
    begun->size = (size_t)(end - begun->envelope);
    *(backlog->last ? &backlog->last->next : &backlog->first) = begun;
    backlog->last = begun;
}

uint8_t *muster_backlog_extend(muster_backlog *backlog, muster_cargo cargo, size_t size)
{
    if (!backlog->last || backlog->last->size + size > BATCH_BYTES)
        begin_batch(backlog);
    batch *last = backlog->last;
    last->size += size;
    last->envelope = muster_reserve(last->envelope, &last->capacity, last->size, 1);
    last->bytes[cargo] += size;
    backlog->bytes[cargo] += size;
    return last->envelope + last->size - size;
}

static void drop_first(muster_backlog *backlog)
{
    batch *first = backlog->first;
    for (int cargo = 0; cargo < MUSTER_CARGOES; cargo++)
        backlog->bytes[cargo] -= first->bytes[cargo];
    backlog->first = first->next;
    if (!backlog->first)
        backlog->last = NULL;
    free(first->envelope);
    free(first);
}

bool muster_backlog_send(muster_backlog *backlog, zsock_t *router, zframe_t *routing_id)
{
    /* A ROUTER that has taken the address is bound to take the envelope. */
    void *socket = zsock_resolve(router);
    if (!backlog->first || zmq_send(socket, zframe_data(routing_id), zframe_size(routing_id),
                                    ZMQ_SNDMORE | ZMQ_DONTWAIT) < 0)
        return false;
    /* A copy, since ThreadSanitizer cannot follow a buffer that ZeroMQ hands to another thread. */
    zmq_send(socket, backlog->first->envelope, backlog->first->size, ZMQ_DONTWAIT);
    drop_first(backlog);
    return true;
}

void muster_backlog_clear(muster_backlog *backlog)
{
    while (backlog->first)
        drop_first(backlog);
}
