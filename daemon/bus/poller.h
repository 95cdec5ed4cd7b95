/* Waiting for sockets and files. zmq_poll asks every socket twice a call, at two system calls each
 * time, which would double a message's latency. This asks only those that have been used. */
#ifndef MUSTER_DAEMON_POLLER_H
#define MUSTER_DAEMON_POLLER_H

#include <czmq.h>
#include <poll.h>

#include "daemon/quotas.h"

enum { MUSTER_MAX_POLLED = 2 * MUSTER_MAX_LISTENERS + 7 };

/* Empty when zeroed. Its items are numbered in the order that they were added. */
typedef struct {
    struct pollfd files[MUSTER_MAX_POLLED];
    zsock_t *sockets[MUSTER_MAX_POLLED];
    /* After a wait: whether there may be something to read. Before one, set it for each socket that
     * has been used since, since any call on a socket can swallow the signal on its file. */
    bool stirred[MUSTER_MAX_POLLED];
    size_t count;
} muster_poller;

void muster_poller_add_file(muster_poller *poller, int fd);
void muster_poller_add_socket(muster_poller *poller, zsock_t *socket);
void muster_poller_wait(muster_poller *poller, double patience_s);

#endif
