/* The client's socket, and the one place where the library waits. */
#ifndef MUSTER_LIB_CONNECTION_H
#define MUSTER_LIB_CONNECTION_H

#include <muster/muster.h>
#include <zmq.h>

enum { MAX_ENDPOINT_BYTES = 320 };

/* Silence is counted by slices of waiting, so that a client that was itself stopped does not blame
 * the daemon. ZeroMQ's heartbeats would, and they can make libzmq 4.3.4 abort in the daemon. */
#define CONNECTION_SLICE_S 0.5
#define CONNECTION_SILENCE_S 10.0

void connection_close(muster_client *client);
/* Closes a link that has broken. MUSTER_TIMEOUT if the client is now trying to come back. */
muster_status connection_lose(muster_client *client, muster_error *error);

/* Fails if the client is interrupted, or known to have no daemon. It makes no system call. */
muster_status connection_check(const muster_client *client, muster_error *error);

/* Waits until `socket` has a message. MUSTER_TIMEOUT at `deadline_s`, which is on muster_clock_s.
 * Fails too if the client is interrupted, and as connection_lose if the link breaks. */
muster_status connection_await(muster_client *client, void *socket, double deadline_s,
                               muster_error *error);

/* Initialises `part` with an envelope, if one is waiting. */
bool connection_receive(muster_client *client, zmq_msg_t *part);

/* Waits only while the daemon is far behind. Likewise if the link breaks. */
muster_status connection_send(muster_client *client, zmq_msg_t *part, muster_error *error);

/* When a patience that starts now runs out. */
double connection_deadline(double patience_s);
/* Since 1970, as in reply_by_ms. */
int64_t connection_date_ms(void);

bool connection_is_tcp(const char *endpoint);
/* A socket fit to connect to `endpoint`, once. NULL on failure. */
void *connection_socket(muster_client *client, int type, const char *endpoint);
void connection_set(void *socket, int option, int value);

/* Explains the errno of a ZeroMQ call. */
muster_status connection_failed(muster_error *error);

#endif
