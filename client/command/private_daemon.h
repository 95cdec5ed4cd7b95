/* A musterd that serves one command and cannot outlive it. */
#ifndef MUSTER_COMMAND_PRIVATE_DAEMON_H
#define MUSTER_COMMAND_PRIVATE_DAEMON_H

#include <muster/muster.h>
#include <sys/types.h>

#include "client/command/arguments.h"
#include "client/command/variants/workers.h"

typedef struct {
    pid_t pid;          /* 0 when none is running. */
    int log;            /* Holds what it has printed. */
    char side_door[48]; /* For the viewer: an endpoint for connections that are made later. */
} private_daemon;

/* Starts one and connects to it, the crew too. It gets those of the given options that are for a
 * daemon. */
muster_status private_daemon_start(private_daemon *daemon, const arguments *given,
                                   muster_client *client, const workers *crew, muster_error *error);

/* Ends it, if there is one. If it had failed, what it printed goes to standard error. */
void private_daemon_stop(private_daemon *daemon);

#endif
