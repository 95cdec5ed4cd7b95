/* The initiator's side of a conversation. */
#ifndef MUSTER_LIB_CONVERSATIONS_CONVERSATION_H
#define MUSTER_LIB_CONVERSATIONS_CONVERSATION_H

#include "client/lib/exchange.h"
#include "client/lib/mail/letter.h"

enum { CONVERSATION_ID_BYTES = 48 };

typedef enum { PARTY_ASKED, PARTY_ENGAGED, PARTY_FINISHED, PARTY_STAGES } party_stage;

typedef struct {
    muster_aid agent;
    party_stage stage;
    muster_performative last; /* 0 until it has answered. */
    letter *verdict;          /* That answer, for as long as nobody takes it. */
} party;

typedef struct {
    const char *initiator, *id;
} conversation_key;

struct muster_conversation {
    conversation_key key; /* First, so that a key can stand for one in a search. */
    char id[CONVERSATION_ID_BYTES];
    char cancel_token[CONVERSATION_ID_BYTES + 8]; /* Empty until it is cancelled. */
    muster_client *client;
    answer_builder memory; /* Holds the text, the parties and the list of bids. */
    muster_performative opening;
    const char *protocol, *language, *ontology;

    party *parties;
    size_t party_count, at_stage[PARTY_STAGES];
    double deadline_s; /* For those who were asked. */
    letter_queue answers;
    bool abandoned;
    bool is_sent, is_cut_off; /* The last, from a break of the link until it is told of. */

    struct { /* What opened it, if it is with the daemon's own agent. */
        const void *content;
        size_t size;
        Muster__Request__ActionCase action;
        uint8_t id[MUSTER_REQUEST_ID_BYTES];
    } service;

    muster_bids bids;
    bool bids_closed, awarded;
};

/* NULL unless a conversation opens with it. */
const char *conversation_protocol(muster_performative opening);
void conversation_set_stage(muster_conversation *conversation, party *one, party_stage stage);
/* Replaces the parties by `count` that were just asked. The caller fills in their agents. */
muster_status conversation_expect(muster_conversation *conversation, size_t count, double within_s,
                                  muster_error *error);
/* Waits until `ready`, which gets the conversation, or until `deadline_s`. If the parties' own
 * deadline comes first, it finishes the silent ones, and says who they were. */
muster_status conversation_await(muster_conversation *conversation, double deadline_s,
                                 bool (*ready)(void *conversation), muster_error *error);
/* The oldest answer, or NULL. */
const muster_message *conversation_take(muster_conversation *conversation);
/* A message's reply_by_ms. */
int64_t conversation_reply_by(double within_s);

/* Opens one with the daemon's own agent, and returns once that has said yes. An agree is dropped.
 */
muster_status conversation_with_service(muster_client *client, exchange *talk,
                                        muster_conversation **conversation, muster_error *error);
/* Sends its opening again, on a new link. */
muster_status conversation_reopen(muster_conversation *conversation, muster_error *error);

/* Rejects and releases what a conversation that closes has of bids. */
void bids_release(muster_conversation *conversation);
void bid_reject(muster_client *client, const muster_message *proposal, const char *reason);

#endif
