/* The account of mail for client agents and other platforms. Every copy is entered here until its
 * receiver has taken it, so that its sender can be told if that never happens. */
#ifndef MUSTER_DAEMON_CUSTODY_H
#define MUSTER_DAEMON_CUSTODY_H

#include "daemon/post/connections.h"

/* One agent's mail that is held or untaken. Empty when zeroed; it must not move unless it is. */
typedef struct {
    struct muster_copy *first, *last;
    uint32_t count, bytes;
} muster_inbox;

typedef struct {
    muster_peer from;
    const Muster__Message *message; /* With full names. */
    ProtobufCBinaryData packed;     /* The same, without what is about delivery. */
    const char *receiver;           /* Its full name. */
    muster_connection *to;
    muster_inbox *inbox;
    bool hold;
} muster_delivery;

typedef struct muster_custody muster_custody;

muster_custody *muster_custody_create(const muster_origin *home, muster_connections *connections);
/* Every inbox must be empty. */
void muster_custody_destroy(muster_custody *custody);

/* Sends or holds a copy, or says why not. */
muster_status muster_custody_enter(muster_custody *custody, const muster_delivery *delivery,
                                   muster_error *error);
/* The copy was taken; or, if there is a reason, will never be. Ignores a serial that is not open
 * with this connection, since a removal may have come first. */
void muster_custody_settle(muster_custody *custody, const muster_connection *by, uint64_t serial,
                           const char *reason);

typedef struct {
    uint64_t waiting, taken, returned; /* Every copy that was ever entered is one of these. */
} muster_custody_tally;

muster_custody_tally muster_custody_count(const muster_custody *custody);

/* Sends what is held. */
void muster_custody_release(muster_custody *custody, muster_inbox *inbox);
/* For an agent that moves to a new connection. What is held stays; the rest fails, since nobody
 * knows whether it was taken. */
void muster_custody_redirect(muster_custody *custody, muster_inbox *inbox, muster_connection *to);
/* Empties the inbox, with a failure to each sender. The cause follows "was not taken by X: ". */
void muster_custody_return(muster_custody *custody, muster_inbox *inbox, muster_status status,
                           const char *cause);

#endif
