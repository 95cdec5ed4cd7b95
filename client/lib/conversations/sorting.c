#include "client/lib/conversations/sorting.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>

#include "client/lib/client.h"
#include "client/lib/mail/names.h"

/* An id is this, a stamp of client and initiator, and a serial. So an answer can be known as late
 * without a record of each closed conversation. */
#define ID_START "talk-"

static int write_id_start(const muster_client *client, const char *initiator, char *id)
{
    return snprintf(id, CONVERSATION_ID_BYTES, ID_START "%012" PRIx64 "-",
                    (client->nonce >> 16) ^ name_hash(initiator));
}

/* A key without an id stands for any conversation of its initiator. */
static int compare_keys(const void *a, const void *b)
{
    const conversation_key *one = a, *other = b;
    int order = name_compare_local(one->initiator, other->initiator);
    return order || !one->id ? order : strcmp(one->id, other->id);
}

void conversations_name(muster_conversation *conversation, const char *initiator)
{
    int length = write_id_start(conversation->client, initiator, conversation->id);
    snprintf(conversation->id + length, sizeof conversation->id - (size_t)length, "%" PRIu64,
             ++conversation->client->serial);
}

bool conversations_enter(muster_conversation *conversation)
{
    return tsearch(conversation, &conversation->client->conversations, compare_keys);
}

void conversations_leave(muster_conversation *conversation)
{
    tdelete(conversation, &conversation->client->conversations, compare_keys);
}

/* An agent may be its own responder. */
static bool is_initiators_act(muster_performative act)
{
    return conversation_protocol(act) || act == MUSTER_CANCEL || act == MUSTER_ACCEPT_PROPOSAL ||
           act == MUSTER_REJECT_PROPOSAL;
}

static party_stage stage_after(const muster_conversation *conversation, const party *one,
                               const muster_message *answer)
{
    bool cancelled = *conversation->cancel_token;
    bool news = conversation->opening == MUSTER_SUBSCRIBE &&
                answer->performative == MUSTER_INFORM &&
                !(cancelled && strcmp(answer->in_reply_to, conversation->cancel_token) == 0);
    if (answer->performative != MUSTER_AGREE && !news)
        return PARTY_FINISHED;
    bool still_asked = cancelled || (conversation->opening == MUSTER_CFP && !conversation->awarded);
    return still_asked ? one->stage : PARTY_ENGAGED;
}

/* The platform speaks for a receiver that it cannot reach, or for all if it refuses the sender. */
static void note_answer(muster_conversation *conversation, letter *mail)
{
    const muster_message *answer = &mail->message;
    const muster_notice *failure = answer->notice && answer->notice->status ? answer->notice : NULL;
    const char *speaker = failure && *failure->agent ? failure->agent : answer->sender.name;
    bool for_all = failure && !*failure->agent && name_means(MUSTER_AMS, speaker, answer);
    if (answer->notice && answer->performative == MUSTER_CONFIRM) /* A receipt. */
        return;
    for (party *one = conversation->parties;
         one < conversation->parties + conversation->party_count; one++) {
        if (one->stage != PARTY_FINISHED &&
            (for_all || name_means(one->agent.name, speaker, answer))) {
            one->last = failure ? MUSTER_FAILURE : answer->performative;
            one->verdict = mail;
            conversation_set_stage(conversation, one, stage_after(conversation, one, answer));
        }
    }
}

bool conversations_claim(muster_client *client, letter *mail)
{
    const muster_message *message = &mail->message;
    if (strncmp(message->conversation_id, ID_START, strlen(ID_START)) != 0 ||
        is_initiators_act(message->performative))
        return false;
    char start[CONVERSATION_ID_BYTES];
    size_t length = (size_t)write_id_start(client, message->delivered_to, start);
    if (strncmp(message->conversation_id, start, length) != 0)
        return false;

    conversation_key key = {message->delivered_to, message->conversation_id};
    muster_conversation *const *found = tfind(&key, &client->conversations, compare_keys);
    bool late_bid = message->performative == MUSTER_PROPOSE && (!found || (*found)->bids_closed);
    bool agrees_again = found && (*found)->service.content && (*found)->at_stage[PARTY_ENGAGED] &&
                        message->performative == MUSTER_AGREE;
    if (found && !late_bid && !agrees_again) {
        note_answer(*found, mail);
        letter_append(&(*found)->answers, BY_AGE, mail);
        return true;
    }
    outgoing_take(client, mail);
    if (late_bid)
        bid_reject(client, message, "the bid came too late");
    muster_free(message);
    return true;
}

void conversations_abandon(muster_client *client, const char *initiator)
{
    conversation_key key = {.initiator = initiator};
    for (muster_conversation *const *found;
         (found = tfind(&key, &client->conversations, compare_keys));) {
        (*found)->abandoned = true;
        conversations_leave(*found);
    }
}
