/* Getting a broken link back. A client has no thread, so this goes on while its calls wait. */
#ifndef MUSTER_LIB_COMEBACK_COMEBACK_H
#define MUSTER_LIB_COMEBACK_COMEBACK_H

#include "client/lib/answer.h"

#define USUAL_RECONNECT_S 60.0

typedef struct {
    double patience_s, next_patience_s; /* Of this connection, and of those to come. */
    uint8_t session[MUSTER_SESSION_BYTES];
    bool owes_session; /* The daemon has yet to hear it on this link. */

    bool is_away;
    unsigned bars; /* While there are any, a call fails rather than wait for the link. */
    double end_s, attempt_s, pause_s;

    bool mail_at_stake; /* Some was sent on this link. */
    bool owes_warning;  /* The application has yet to hear that mail may be lost. */
    bool lease_ran_out;
} comeback;

/* After muster_connect has succeeded, and before the client takes its leave. */
muster_status comeback_arm(muster_client *client, muster_error *error);
void comeback_disarm(muster_client *client);

/* Whether the client would come back if its link broke now. */
bool comeback_is_armed(const muster_client *client);
/* The link has broken, and its sockets are closed. */
void comeback_begin(muster_client *client);

/* Waits until there is a link, on which all has been renewed. A MUSTER_TIMEOUT, at `deadline_s`,
 * leaves `error` alone. */
muster_status comeback_await(muster_client *client, double deadline_s, muster_error *error);

#endif
