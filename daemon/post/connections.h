/* The daemon's clients, and sending to them without ever waiting for one. */
#ifndef MUSTER_DAEMON_CONNECTIONS_H
#define MUSTER_DAEMON_CONNECTIONS_H

#include "daemon/mail/letter.h"
#include "daemon/post/backlog.h"

typedef struct {
    muster_peer peer;
    muster_caller caller;
    zsock_t *router;
    zframe_t *routing_id;
    int fd;                      /* ZeroMQ's, and only to be looked at. The gateway has -1. */
    const char *stream_endpoint; /* Of the same transport. */
    bool is_gateway, may_command;
} muster_connection_def;

typedef struct {
    muster_connection_def def;
    bool closed;
    double silent_since_s; /* When it closed or ceased to read; INFINITY while it lives. */
    bool has_spoken;       /* Since the last probe. */
    bool has_session;      /* Its client would come back, and name this one again. */
    uint8_t session[MUSTER_SESSION_BYTES];

    /* Other modules' own. While either pointer is set, the connection is kept even if closed. */
    struct muster_container *container;
    struct muster_intake *intake;
    size_t owed_bytes;

    /* The rest is this module's. */
    muster_backlog backlog;
    bool is_pending;
    size_t dropped, sent;
    int unread;
    double suspect_since_s;
} muster_connection;

typedef struct muster_connections muster_connections;

/* `home` has all but a peer. */
muster_connections *muster_connections_create(const muster_origin *home);
void muster_connections_destroy(muster_connections *connections);

/* Takes the routing id. */
muster_connection *muster_connections_add(muster_connections *connections,
                                          const muster_connection_def *def);
/* NULL if it is long gone. */
muster_connection *muster_connections_find(const muster_connections *connections, muster_peer peer);
/* In the order of their numbers. Valid until the next add or sweep. */
muster_connection *const *muster_connections_all(const muster_connections *connections,
                                                 size_t *count);
/* Nothing more is sent to it. */
void muster_connection_close(muster_connection *connection, double now_s);

/* Room in the backlog of an open connection, whose limit is the caller's to keep. */
uint8_t *muster_connections_extend(muster_connections *connections, muster_connection *to,
                                   muster_cargo cargo, size_t size);
/* Copies a packed envelope to the backlog. If that is full, the client is told later how many
 * answers it has lost. */
void muster_connections_answer(muster_connections *connections, muster_connection *to,
                               zframe_t *envelope);
/* Sends what can be sent. Returns whether anything still waits. */
bool muster_connections_flush(muster_connections *connections);
/* As the daemon ends: closes those with a session, which will ask the next daemon what this one
 * could only fail. */
void muster_connections_adjourn(muster_connections *connections);

/* Once a second: probes those that have agents, and releases the closed. */
void muster_connections_sweep(muster_connections *connections, double now_s);

#endif
