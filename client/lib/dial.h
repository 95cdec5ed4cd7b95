/* Finding a daemon, and shaking hands with it. */
#ifndef MUSTER_LIB_DIAL_H
#define MUSTER_LIB_DIAL_H

#include <muster/muster.h>

#define DIAL_PATIENCE_S 4.0

/* `endpoint` is as for muster_connect. */
muster_status dial(muster_client *client, const char *endpoint, muster_error *error);

/* The same in two parts, for the client's last endpoint. The second gives the socket monitor's
 * event, which tells how the handshake has ended; or MUSTER_TIMEOUT. */
muster_status dial_begin(muster_client *client, muster_error *error);
muster_status dial_await(muster_client *client, double deadline_s, int *event, muster_error *error);

#endif
