/* musterd's command line. */
#ifndef MUSTER_DAEMON_OPTIONS_H
#define MUSTER_DAEMON_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "daemon/bus/endpoint.h"
#include "daemon/quotas.h"

typedef struct {
    const char *print; /* The help or the version, if that is all that was asked for. */
    muster_endpoint endpoints[MUSTER_MAX_LISTENERS];
    size_t endpoint_count;
    const char *platform, *backend;
    const char *state, *keys, *kinds, *http, *mtp; /* May be NULL. */
    const char *mtp_peers[MUSTER_MAX_MTP_PEERS];
    size_t mtp_peer_count;
    bool mtp_commands;
    uint32_t threads;
} muster_options;

/* The options point into `argv`. */
muster_status muster_options_parse(int argc, char **argv, muster_options *options,
                                   muster_error *error);

#endif
