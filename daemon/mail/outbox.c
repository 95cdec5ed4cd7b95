#include "daemon/mail/outbox.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

#include "base/memory.h"

/* A parcel weighs more than its bytes, so that a flood of small ones counts as congestion too. */
enum { CONGESTED_WEIGHT = 32 << 20, PARCEL_WEIGHT = 16 << 10 };

struct muster_outbox {
    int bell;
    pthread_t bus_thread;
    atomic_size_t weight;
    pthread_mutex_t lock; /* Guards what follows, and changes to the weight. */
    muster_parcel *first, **end;
    bool rung;
};

static _Thread_local bool is_muted;

bool muster_peer_equal(const muster_peer *a, const muster_peer *b)
{
    return a->number == b->number;
}

zframe_t *muster_zframe_pack(const ProtobufCMessage *message)
{
    zframe_t *bytes = zframe_new(NULL, protobuf_c_message_get_packed_size(message));
    protobuf_c_message_pack(message, zframe_data(bytes));
    return bytes;
}

muster_outbox *muster_outbox_create(void)
{
    int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (bell < 0)
        return NULL;
    muster_outbox *outbox = MUSTER_NEW(muster_outbox, 1);
    outbox->bell = bell;
    outbox->bus_thread = pthread_self();
    outbox->end = &outbox->first;
    pthread_mutex_init(&outbox->lock, NULL);
    return outbox;
}

void muster_outbox_destroy(muster_outbox *outbox)
{
    while (outbox->first)
        outbox->first = muster_parcel_destroy(outbox->first);
    pthread_mutex_destroy(&outbox->lock);
    close(outbox->bell);
    free(outbox);
}

void muster_outbox_mute(bool muted)
{
    is_muted = muted;
}

void muster_outbox_post(muster_outbox *outbox, muster_parcel parcel)
{
    muster_parcel *posted = muster_copy(&parcel, 1, sizeof parcel);
    if (is_muted) {
        muster_parcel_destroy(posted);
        return;
    }
    size_t weight = PARCEL_WEIGHT + (parcel.bytes ? zframe_size(parcel.bytes) : 0) +
                    (parcel.frames ? zmsg_content_size(parcel.frames) : 0);

    pthread_mutex_lock(&outbox->lock);
    *outbox->end = posted;
    outbox->end = &posted->next;
    outbox->weight += weight;
    if (!outbox->rung && !pthread_equal(pthread_self(), outbox->bus_thread))
        outbox->rung = eventfd_write(outbox->bell, 1) == 0;
    pthread_mutex_unlock(&outbox->lock);
}

bool muster_outbox_congested(muster_outbox *outbox)
{
    return outbox->weight > CONGESTED_WEIGHT;
}

int muster_outbox_fd(const muster_outbox *outbox)
{
    return outbox->bell;
}

muster_parcel *muster_outbox_collect(muster_outbox *outbox)
{
    if (outbox->weight == 0)
        return NULL;

    pthread_mutex_lock(&outbox->lock);
    eventfd_t rings;
    if (outbox->rung)
        eventfd_read(outbox->bell, &rings);
    outbox->rung = false;
    muster_parcel *parcels = outbox->first;
    outbox->first = NULL;
    outbox->end = &outbox->first;
    outbox->weight = 0;
    pthread_mutex_unlock(&outbox->lock);
    return parcels;
}

muster_parcel *muster_parcel_destroy(muster_parcel *parcel)
{
    muster_parcel *next = parcel->next;
    zframe_destroy(&parcel->bytes);
    zmsg_destroy(&parcel->frames);
    free(parcel);
    return next;
}
