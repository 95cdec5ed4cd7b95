/* What goes to the daemon: envelopes of messages, and word of which mail was taken. */
#ifndef MUSTER_LIB_MAIL_OUTGOING_H
#define MUSTER_LIB_MAIL_OUTGOING_H

#include "client/lib/mail/letter.h"

/* Starts the reply_with of the library's own messages, whose answers are not the application's. */
#define OWN_TOKEN "lib#"

static inline bool is_own_token(const char *token)
{
    return token && strncmp(token, OWN_TOKEN, strlen(OWN_TOKEN)) == 0;
}

enum { MAX_UNTOLD_SERIALS = 512 };

/* Serials that the daemon has yet to get back. */
typedef struct {
    uint64_t serials[MAX_UNTOLD_SERIALS];
    size_t count;
} untold_serials;

/* Whatever is sent takes the untold serials along. */
muster_status outgoing_send(muster_client *client, const Muster__Message *message,
                            muster_error *error);
/* For a message of this release, in a conversation that would hear of a broken link. */
muster_status outgoing_post(muster_client *client, const muster_message *message,
                            muster_error *error);
/* As muster_reply, for a reply of this release. */
muster_status outgoing_reply(muster_client *client, const muster_message *original,
                             muster_message reply, muster_error *error);

/* Tells the untold serials. Call it before waiting. */
void outgoing_flush(muster_client *client);

/* Counts a letter, which is in no queue, as taken, and returns it as an answer. */
const muster_message *outgoing_take(muster_client *client, letter *mail);

#endif
