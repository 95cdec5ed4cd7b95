#include "client/lib/conversations/conversation.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/lib/client.h"
#include "client/lib/conversations/sorting.h"
#include "client/lib/from_wire.h"
#include "client/lib/mail/incoming.h"
#include "client/lib/options.h"
#include "client/lib/to_wire.h"

const char *conversation_protocol(muster_performative opening)
{
    switch (opening) {
    case MUSTER_REQUEST:
        return "fipa-request";
    case MUSTER_QUERY_IF:
    case MUSTER_QUERY_REF:
        return "fipa-query";
    case MUSTER_SUBSCRIBE:
        return "fipa-subscribe";
    case MUSTER_CFP:
        return "fipa-contract-net";
    default:
        return NULL;
    }
}

void conversation_set_stage(muster_conversation *conversation, party *one, party_stage stage)
{
    conversation->at_stage[one->stage]--;
    conversation->at_stage[stage]++;
    one->stage = stage;
}

int64_t conversation_reply_by(double within_s)
{
    const double ages_s = 1e10;
    return within_s >= 0 && within_s < ages_s
               ? connection_date_ms() + (int64_t)ceil(1000 * within_s)
               : 0;
}

muster_status conversation_expect(muster_conversation *conversation, size_t count, double within_s,
                                  muster_error *error)
{
    party *parties = ANSWER_NEW(&conversation->memory, party, count);
    if (!parties)
        return out_of_memory(error);
    conversation->parties = parties;
    conversation->party_count = conversation->at_stage[PARTY_ASKED] = count;
    conversation->at_stage[PARTY_ENGAGED] = conversation->at_stage[PARTY_FINISHED] = 0;
    conversation->deadline_s = connection_deadline(within_s);
    return MUSTER_OK;
}

static muster_status remember(muster_conversation *conversation, const Muster__Message *opening,
                              double within_s, muster_error *error)
{
    answer_builder *memory = &conversation->memory;
    conversation->key =
        (conversation_key){answer_aid(memory, opening->sender).name, conversation->id};
    conversation->protocol = answer_text(memory, opening->protocol);
    conversation->language = answer_text(memory, opening->language);
    conversation->ontology = answer_text(memory, opening->ontology);
    MUSTER_TRY(conversation_expect(conversation, opening->n_receivers, within_s, error));
    for (size_t i = 0; i < opening->n_receivers; i++)
        conversation->parties[i].agent = answer_aid(memory, opening->receivers[i]);
    return answer_check(memory, error);
}

static muster_status send_opening(muster_conversation *conversation, muster_message opening,
                                  muster_error *error)
{
    enum { RECEIVERS_A_MESSAGE = 1024 }; /* The daemon's limit. */
    for (size_t left = opening.receiver_count; left; left -= opening.receiver_count) {
        opening.receiver_count = left < RECEIVERS_A_MESSAGE ? left : RECEIVERS_A_MESSAGE;
        MUSTER_TRY(outgoing_post(conversation->client, &opening, error));
        conversation->is_sent = true;
        opening.receivers += opening.receiver_count;
    }
    return MUSTER_OK;
}

static muster_status begin(muster_conversation *conversation, muster_message opening,
                           double within_s, muster_error *error)
{
    conversations_name(conversation, opening.sender.name ? opening.sender.name : "");
    opening.conversation_id = opening.reply_with = conversation->id;
    opening.protocol = conversation_protocol(opening.performative);
    opening.reply_by_ms = conversation_reply_by(within_s);

    draft wire = {0};
    const Muster__Message *checked = draft_message(&wire, &opening);
    muster_status status = draft_check(&wire, error);
    if (status == MUSTER_OK)
        status = remember(conversation, checked, within_s, error);
    muster_arena_release(&wire.arena);
    MUSTER_TRY(status);
    if (!conversations_enter(conversation))
        return out_of_memory(error);
    conversation->opening = opening.performative;
    return send_opening(conversation, opening, error);
}

muster_status muster_conversation_open(muster_client *client, const muster_message *opening,
                                       double within_s, muster_conversation **conversation,
                                       muster_error *error)
{
    *conversation = NULL;
    muster_message message;
    MUSTER_TRY(options_read(opening, &message, sizeof message, error));
    if (!conversation_protocol(message.performative))
        return muster_fail(
            error, MUSTER_INVALID,
            "a conversation opens with request, query-if, query-ref, subscribe or cfp");
    if (message.reply_to_count)
        return muster_fail(
            error, MUSTER_INVALID,
            "a conversation's answers go to its initiator; for a reply-to, use muster_send");
    muster_conversation *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    made->client = client;
    muster_status status = begin(made, message, within_s, error);
    if (status == MUSTER_OK)
        *conversation = made;
    else
        muster_conversation_close(made);
    return status;
}

static muster_status finish_the_silent(muster_conversation *conversation, muster_error *error)
{
    size_t count = conversation->at_stage[PARTY_ASKED];
    const char *first = NULL;
    for (party *one = conversation->parties; conversation->at_stage[PARTY_ASKED]; one++) {
        if (one->stage == PARTY_ASKED) {
            first = first ? first : one->agent.name;
            conversation_set_stage(conversation, one, PARTY_FINISHED);
        }
    }
    if (count == 1)
        return muster_fail(error, MUSTER_TIMEOUT, "'%s' did not answer by the deadline", first);
    return muster_fail(error, MUSTER_TIMEOUT, "'%s' and %zu more did not answer by the deadline",
                       first, count - 1);
}

typedef struct {
    muster_conversation *conversation;
    bool (*ready)(void *conversation);
} vigil;

static bool is_over(void *context)
{
    const vigil *wait = context;
    return wait->ready(wait->conversation) || wait->conversation->abandoned;
}

muster_status conversation_await(muster_conversation *conversation, double deadline_s,
                                 bool (*ready)(void *conversation), muster_error *error)
{
    bool theirs_first =
        conversation->at_stage[PARTY_ASKED] && conversation->deadline_s <= deadline_s;
    muster_status status =
        incoming_await(conversation->client, theirs_first ? conversation->deadline_s : deadline_s,
                       is_over, &(vigil){conversation, ready}, error);
    if (status == MUSTER_OK && !ready(conversation))
        return muster_fail(error, MUSTER_NOT_FOUND, "agent '%s' was removed, and hears no answer",
                           conversation->key.initiator);
    if (status != MUSTER_TIMEOUT)
        return status;
    if (theirs_first && conversation->at_stage[PARTY_ASKED])
        return finish_the_silent(conversation, error);
    return muster_fail(error, MUSTER_TIMEOUT, "no answer came in time");
}

const muster_message *conversation_take(muster_conversation *conversation)
{
    letter_queue *answers = &conversation->answers;
    if (!answers->oldest)
        return NULL;
    return outgoing_take(conversation->client, letter_unlink(answers, BY_AGE, answers->oldest));
}

static bool has_answer_or_ended(void *context)
{
    const muster_conversation *conversation = context;
    return conversation->answers.oldest ||
           conversation->at_stage[PARTY_FINISHED] == conversation->party_count;
}

muster_status muster_conversation_next(muster_conversation *conversation, double patience_s,
                                       const muster_message **answer, muster_error *error)
{
    muster_status status = conversation_await(conversation, connection_deadline(patience_s),
                                              has_answer_or_ended, error);
    answer_hand_over(status == MUSTER_OK ? conversation_take(conversation) : NULL, answer);
    return status;
}

static muster_status send_cancels(muster_conversation *conversation, const char *token,
                                  double within_s, muster_error *error)
{
    muster_message cancel = {.performative = MUSTER_CANCEL,
                             .sender.name = conversation->key.initiator,
                             .receiver_count = 1,
                             .language = conversation->language,
                             .ontology = conversation->ontology,
                             .protocol = conversation->protocol,
                             .conversation_id = conversation->id,
                             .reply_with = token,
                             .reply_by_ms = conversation_reply_by(within_s)};
    for (party *one = conversation->parties;
         one < conversation->parties + conversation->party_count; one++) {
        if (one->stage != PARTY_FINISHED) {
            cancel.receivers = &one->agent;
            MUSTER_TRY(outgoing_post(conversation->client, &cancel, error));
            conversation_set_stage(conversation, one, PARTY_ASKED);
        }
    }
    return MUSTER_OK;
}

muster_status muster_conversation_cancel(muster_conversation *conversation, double within_s,
                                         muster_error *error)
{
    snprintf(conversation->cancel_token, sizeof conversation->cancel_token, "%s-cancel",
             conversation->id);
    conversation->deadline_s = connection_deadline(within_s);
    return send_cancels(conversation, conversation->cancel_token, within_s, error);
}

void muster_conversation_close(muster_conversation *conversation)
{
    if (!conversation)
        return;
    conversation->client->comeback.bars++;
    if (conversation->opening == MUSTER_SUBSCRIBE && !*conversation->cancel_token &&
        !conversation->abandoned)
        send_cancels(conversation, OWN_TOKEN, MUSTER_FOREVER, NULL);
    bids_release(conversation);
    conversation->client->comeback.bars--;
    if (conversation->opening)
        conversations_leave(conversation);
    muster_arena_release(&conversation->memory.arena);
    free(conversation);
}
