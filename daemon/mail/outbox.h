/* The one way from any thread to the sockets, which only the bus thread may touch. */
#ifndef MUSTER_DAEMON_OUTBOX_H
#define MUSTER_DAEMON_OUTBOX_H

#include <czmq.h>

#include "proto/wire.h"

/* A connection, by a number that is never given twice. 0 stands for the worlds' batched agents. */
typedef struct {
    uint64_t number;
} muster_peer;

bool muster_peer_equal(const muster_peer *a, const muster_peer *b);

typedef enum {
    MUSTER_PARCEL_ENVELOPE,  /* Send `bytes` to `peer`. */
    MUSTER_PARCEL_TIE,       /* Something is kept for `peer`, which may have left already. */
    MUSTER_PARCEL_FRAME,     /* Publish `frames` on the topic of `feed`. */
    MUSTER_PARCEL_MAIL,      /* Deliver `bytes`, a packed Message from a batched agent. */
    MUSTER_PARCEL_DF_STORED, /* The DF's scribe has ended a write. */
} muster_parcel_type;

typedef struct muster_parcel {
    struct muster_parcel *next;
    muster_parcel_type type;
    muster_peer peer;
    uint64_t feed;
    zframe_t *bytes;
    zmsg_t *frames; /* One for each floor. */
} muster_parcel;

zframe_t *muster_zframe_pack(const ProtobufCMessage *message);

typedef struct muster_outbox muster_outbox;

/* Call it on the bus thread. NULL, with errno set, if no file descriptor is left. */
muster_outbox *muster_outbox_create(void);
void muster_outbox_destroy(muster_outbox *outbox);

/* Takes the parcel's bytes and frames. Never waits for the bus thread. */
void muster_outbox_post(muster_outbox *outbox, muster_parcel parcel);
/* While it is muted, all that the calling thread posts is dropped. */
void muster_outbox_mute(bool muted);
/* Whether the bus thread is so far behind that frames had better be skipped. */
bool muster_outbox_congested(muster_outbox *outbox);

/* Readable while parcels from other threads wait. */
int muster_outbox_fd(const muster_outbox *outbox);
/* All that wait, oldest first. Cheap if none does. */
muster_parcel *muster_outbox_collect(muster_outbox *outbox);
/* Returns the next one. */
muster_parcel *muster_parcel_destroy(muster_parcel *parcel);

#endif
