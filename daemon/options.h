/* musterd's options, from its command line and its config file. */
#ifndef MUSTER_DAEMON_OPTIONS_H
#define MUSTER_DAEMON_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "base/memory.h"
#include "daemon/bus/endpoint.h"
#include "daemon/quotas.h"

typedef struct {
    bool help, version; /* If either is set, the rest is not. */
    muster_endpoint endpoints[MUSTER_MAX_LISTENERS];
    size_t endpoint_count;
    const char *platform, *backend;
    const char *config, *state, *keys, *kinds, *http, *http_token, *mtp; /* May be NULL. */
    const char *mtp_peers[MUSTER_MAX_MTP_PEERS];
    size_t mtp_peer_count;
    bool mtp_commands;
    uint32_t threads;
    MUSTER_ARRAY(char *) texts; /* What the above point at. */
} muster_options;

/* Also sets the process's limits. Release the options whether or not this succeeds. */
muster_status muster_options_parse(int argc, char **argv, muster_options *options,
                                   muster_error *error);
void muster_options_release(muster_options *options);

void muster_options_print_help(FILE *stream);

#endif
