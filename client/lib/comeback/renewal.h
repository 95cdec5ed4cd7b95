/* What a client sends on a link that has come back, and what it tells the application. */
#ifndef MUSTER_LIB_COMEBACK_RENEWAL_H
#define MUSTER_LIB_COMEBACK_RENEWAL_H

#include "client/lib/answer.h"

/* Marks the conversations that the break concerns. */
void renewal_note_break(muster_client *client);

/* Sends the ledger, and then the subscriptions and journeys. It awaits no answer. */
muster_status renewal_send(muster_client *client, muster_error *error);
/* The ledger alone, which changes nothing that the daemon still has. */
muster_status renewal_send_ledger(muster_client *client, muster_error *error);

/* Whether a message answers one of those, and so is for renewal_hear. */
bool renewal_is_answered_by(const Muster__Message *message);
muster_status renewal_hear(muster_client *client, const Muster__Message *message,
                           const Muster__Reply *reply, muster_error *error);

#endif
