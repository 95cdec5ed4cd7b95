/* The addresses that musterd may listen on. */
#ifndef MUSTER_DAEMON_ENDPOINT_H
#define MUSTER_DAEMON_ENDPOINT_H

#include <stdbool.h>

#include "base/error.h"

enum { MUSTER_ENDPOINT_BYTES = 128 };

typedef enum {
    MUSTER_IPC_FILE,
    MUSTER_IPC_ABSTRACT,
    MUSTER_TCP_IPV4,
    MUSTER_TCP_IPV6,
} muster_transport;

/* In the form that ZeroMQ binds. Paths are absolute, so that they serve any client. */
typedef struct {
    muster_transport transport;
    bool is_remote; /* Other machines may reach it. */
    char bus[MUSTER_ENDPOINT_BYTES];
    char stream[MUSTER_ENDPOINT_BYTES];
} muster_endpoint;

muster_status muster_endpoint_parse(const char *text, muster_endpoint *endpoint,
                                    muster_error *error);

/* muster/bus in the runtime folder. Creates the folder `muster`. */
muster_status muster_endpoint_default(muster_endpoint *endpoint, muster_error *error);

/* Refuses an endpoint that other machines could reach without a key. */
muster_status muster_endpoint_check(const muster_endpoint *endpoint, bool has_keys,
                                    muster_error *error);

/* The file of an ipc address. */
const char *muster_ipc_path(const char *address);

#endif
