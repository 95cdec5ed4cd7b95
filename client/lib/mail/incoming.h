/* What comes from the daemon. Each message goes to the question that is under way, to a
 * conversation, to a handler, or to the inbox. */
#ifndef MUSTER_LIB_MAIL_INCOMING_H
#define MUSTER_LIB_MAIL_INCOMING_H

#include "client/lib/mail/letter.h"

/* Sorts a message as if it had just come. */
muster_status incoming_add(muster_client *client, const Muster__Message *message,
                           muster_error *error);

/* Waits for one envelope, and sorts it; or until a broken link is back. A MUSTER_TIMEOUT leaves
 * `error` alone. */
muster_status incoming_fetch(muster_client *client, double deadline_s, muster_error *error);

/* As connection_await for another socket, but it attends to the bus while that is quiet.
 * MUSTER_TIMEOUT also once a broken link is back. */
muster_status incoming_await_socket(muster_client *client, void *socket, double deadline_s,
                                    muster_error *error);

/* Sorts mail, and runs handlers, until `ready` is true. Likewise for MUSTER_TIMEOUT. */
muster_status incoming_await(muster_client *client, double deadline_s, bool (*ready)(void *context),
                             void *context, muster_error *error);

/* Drops the handlers of an agent that was removed, and the mail that its senders were told of. */
void incoming_forget(muster_client *client, const char *agent);

#endif
