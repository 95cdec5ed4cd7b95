/* The way to and from other FIPA platforms: HTTP on one side, and on the other a connection to the
 * bus like any client's. It runs on a thread of its own. */
#ifndef MUSTER_DAEMON_GATEWAY_H
#define MUSTER_DAEMON_GATEWAY_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

/* A ROUTER of the bus, in czmq's context. The gateway is its only peer, and is known by this id. */
#define MUSTER_GATEWAY_ENDPOINT "inproc://gateway"
#define MUSTER_GATEWAY_ID "gateway"

/* All of it must outlast the gateway. */
typedef struct {
    const char *platform_name;
    const char *address;      /* HOST:PORT, as typed. */
    const char *const *peers; /* The only URLs that it sends to, as typed. */
    size_t peer_count;
} muster_gateway_def;

typedef struct muster_gateway muster_gateway;

/* Open it after the bus, and close it before. */
muster_status muster_gateway_open(const muster_gateway_def *def, muster_gateway **gateway,
                                  muster_error *error);
/* Takes NULL too. */
void muster_gateway_close(muster_gateway *gateway);

/* Where other platforms send to, with a wildcard port filled in. */
const char *muster_gateway_url(const muster_gateway *gateway);

#endif
