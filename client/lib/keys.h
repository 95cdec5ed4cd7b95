/* A client's keys, and what it means when a daemon will not shake hands. */
#ifndef MUSTER_LIB_KEYS_H
#define MUSTER_LIB_KEYS_H

#include <muster/client.h>
#include <zmq.h>

#include "proto/certificate.h"

enum {
    HANDSHAKE_FAILURES = ZMQ_EVENT_HANDSHAKE_FAILED_AUTH | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL |
                         ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL
};

/* Empty when zeroed. */
typedef struct {
    muster_certificate own;
    muster_key server;
} client_keys;

/* Before the socket connects. Keys are for TCP alone. False, with errno set, if ZeroMQ fails. */
bool keys_apply(const client_keys *keys, void *socket, const char *endpoint);

/* Fails if this event of a socket monitor means that the daemon has turned the client away. */
muster_status keys_judge_handshake(const client_keys *keys, int event, const char *endpoint,
                                   muster_error *error);

#endif
