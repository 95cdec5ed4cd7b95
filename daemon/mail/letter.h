/* An ACL message on its way to one of the daemon's agents, with all that it takes to answer it.
 * One thread at a time may use a letter. */
#ifndef MUSTER_DAEMON_LETTER_H
#define MUSTER_DAEMON_LETTER_H

#include "daemon/keys/caller.h"
#include "daemon/mail/actions.h"
#include "daemon/mail/answer.h"
#include "daemon/mail/outbox.h"

/* Where a message came from, and the way back. Both pointers outlast every letter. */
typedef struct {
    muster_outbox *outbox;
    const char *platform;
    muster_peer peer;
    muster_caller caller;
} muster_origin;

typedef struct muster_letter {
    struct muster_letter *next; /* For the mailbox that holds it. */
    muster_origin origin;
    Muster__Performative performative;
    bool wants_receipt;
    bool governs_world; /* It is for a world that its caller may command. */
    /* Names on this platform are local. The bus has checked the sender, which is "" if unnamed. */
    char *sender, *receiver;
    char *protocol, *conversation_id, *reply_with, *in_reply_to;
    ProtobufCBinaryData content; /* Until it is opened. */
    Muster__Request *request;    /* Once it is opened. */
    muster_arena arena;
    struct muster_answered *answered; /* If set, it keeps the answer under `id`. */
    uint8_t id[MUSTER_REQUEST_ID_BYTES];
} muster_letter;

/* Copies what it needs of the message. */
muster_letter *muster_letter_create(const muster_origin *origin, const Muster__Message *message,
                                    const char *receiver);
/* A new one that is answered in the same way, and holds no request. */
muster_letter *muster_letter_copy_address(const muster_letter *letter);
void muster_letter_destroy(muster_letter *letter);
/* From the peer to the AMS in no conversation, for what must be said outside one. It owns nothing,
 * so its texts may be replaced, and it is not to be destroyed. */
muster_letter muster_letter_blank(const muster_origin *home, muster_peer peer);

/* Whether they have the same connection, sender and conversation_id. */
bool muster_letter_same_conversation(const muster_letter *a, const muster_letter *b);

/* Unpacks the request. Says not-understood and returns false if that fails, or if its action does
 * not go with the performative and the addressee. Refuses likewise what its caller may not ask. */
bool muster_letter_open(muster_letter *letter, muster_addressee addressee);
/* Forgets the request, for a letter that is kept only to be answered later. */
void muster_letter_drop_request(muster_letter *letter);

/* The envelope that muster_letter_reply would post. */
zframe_t *muster_letter_pack_reply(const muster_letter *letter, Muster__Performative performative,
                                   const Muster__Reply *reply);

/* None of these answers a failure from an AMS, which might never end. */
void muster_letter_reply(const muster_letter *letter, Muster__Performative performative,
                         const Muster__Reply *reply);
/* Informs, refuses or fails as `status` demands, and releases the answer's memory. */
void muster_letter_answer(const muster_letter *letter, muster_answer *answer, muster_status status);
/* The same, for an answer that is only an error. */
void muster_letter_fail(const muster_letter *letter, muster_status status,
                        const muster_error *error);
void muster_letter_not_understood(const muster_letter *letter, const char *why);

/* In the AMS's name: the letter has reached its receiver, if the sender wants to know; or not. */
void muster_letter_confirm(const muster_letter *letter);
void muster_letter_bounce(const muster_letter *letter, muster_status status,
                          const muster_error *error);

/* Asks the bus to tell the AMS when the sender's connection closes. */
void muster_letter_tie(const muster_letter *letter);

#endif
