/* The XPUB socket. It turns subscriptions into feeds of the worlds, and publishes their frames. */
#ifndef MUSTER_DAEMON_STREAM_H
#define MUSTER_DAEMON_STREAM_H

#include "daemon/ams/worlds.h"
#include "daemon/bus/doorman.h"

typedef struct muster_stream muster_stream;

/* NULL, with errno set, if the socket cannot be had. The worlds must outlast every other call. */
muster_stream *muster_stream_create(const muster_worlds *worlds);
void muster_stream_destroy(muster_stream *stream);

zsock_t *muster_stream_socket(const muster_stream *stream);

/* Takes in one subscription or its end, if one waits. Returns whether there was one. */
bool muster_stream_receive(muster_stream *stream, muster_doorman *doorman);
/* Takes the frames. */
void muster_stream_publish(muster_stream *stream, uint64_t feed, zmsg_t **frames);
/* Sends each topic's latest frame again, unless it is new since the last call. */
void muster_stream_repeat(muster_stream *stream);

#endif
