/* Conversations with one agent, whose first or last answer decides how a call ends. */
#include <math.h>
#include <stdlib.h>

#include "client/lib/client.h"
#include "client/lib/conversations/conversation.h"
#include "client/lib/options.h"

enum { MAX_UNREAD_SNIFFS = 1000 }; /* Envelopes. */

static muster_status quote(const muster_message *answer, muster_status status, const char *verb,
                           muster_error *error)
{
    if (answer->notice && answer->notice->status)
        return muster_fail(error, answer->notice->status, "%s", answer->notice->reason);
    muster_error_write(error, (muster_source){0}, "'%s' %s%s%s", answer->sender.name, verb,
                       answer->content_size ? ": " : "", (const char *)answer->content);
    return status;
}

static muster_status judge(const muster_message *answer, muster_error *error)
{
    switch (answer->performative) {
    case MUSTER_REFUSE:
        return quote(answer, MUSTER_REFUSED, "refused", error);
    case MUSTER_FAILURE:
        return quote(answer, MUSTER_FAILED, "failed", error);
    case MUSTER_NOT_UNDERSTOOD:
        return quote(answer, MUSTER_INVALID, "did not understand", error);
    default:
        return MUSTER_OK;
    }
}

static bool has_ended(void *context)
{
    const muster_conversation *conversation = context;
    return conversation->at_stage[PARTY_FINISHED] == conversation->party_count;
}

static muster_status await_result(muster_conversation *conversation, const muster_message **result,
                                  muster_error *error)
{
    MUSTER_TRY(conversation_await(conversation, conversation->deadline_s, has_ended, error));
    letter *last = conversation->parties[0].verdict;
    MUSTER_TRY(judge(&last->message, error));
    *result =
        outgoing_take(conversation->client, letter_unlink(&conversation->answers, BY_AGE, last));
    return MUSTER_OK;
}

static muster_status check_question(const muster_message *given, muster_error *error)
{
    muster_message question;
    MUSTER_TRY(options_read(given, &question, sizeof question, error));
    muster_performative act = question.performative;
    if (question.receiver_count != 1 ||
        (act != MUSTER_REQUEST && act != MUSTER_QUERY_IF && act != MUSTER_QUERY_REF))
        return muster_fail(
            error, MUSTER_INVALID,
            "muster_ask takes a request or a query to one agent; open a conversation for more");
    return MUSTER_OK;
}

muster_status muster_ask(muster_client *client, const muster_message *question, double within_s,
                         const muster_message **answer, muster_error *error)
{
    muster_conversation *conversation = NULL;
    const muster_message *result = NULL;
    muster_status status = check_question(question, error);
    if (status == MUSTER_OK)
        status = muster_conversation_open(client, question, within_s, &conversation, error);
    if (status == MUSTER_OK)
        status = await_result(conversation, &result, error);
    muster_conversation_close(conversation);
    answer_hand_over(result, answer);
    return status;
}

static bool has_answer(void *context)
{
    const muster_conversation *conversation = context;
    return conversation->answers.oldest != NULL;
}

static muster_status await_consent(muster_conversation *conversation, muster_error *error)
{
    MUSTER_TRY(conversation_await(conversation, INFINITY, has_answer, error));
    const muster_message *first = &conversation->answers.oldest->message;
    MUSTER_TRY(judge(first, error));
    if (first->performative == MUSTER_AGREE)
        muster_free(conversation_take(conversation));
    return MUSTER_OK;
}

/* Sniffed mail has no mailbox to bound it, so the daemon must notice a reader that lags. */
static void expect_news(muster_client *client, Muster__Request__ActionCase action)
{
    if (action == MUSTER__REQUEST__ACTION_SNIFF && client->bus)
        connection_set(client->bus, ZMQ_RCVHWM, MAX_UNREAD_SNIFFS);
}

muster_status conversation_reopen(muster_conversation *conversation, muster_error *error)
{
    expect_news(conversation->client, conversation->service.action);
    const muster_message opening = {.performative = conversation->opening,
                                    .sender.name = conversation->key.initiator,
                                    .receiver_count = 1,
                                    .receivers = &conversation->parties[0].agent,
                                    .content = conversation->service.content,
                                    .content_size = conversation->service.size,
                                    .language = MUSTER_LANGUAGE,
                                    .ontology = MUSTER_ONTOLOGY,
                                    .protocol = conversation->protocol,
                                    .conversation_id = conversation->id,
                                    .reply_with = conversation->id};
    return outgoing_post(conversation->client, &opening, error);
}

static muster_status open_with_service(muster_client *client, const exchange *talk,
                                       ProtobufCBinaryData content, muster_conversation **opened,
                                       muster_error *error)
{
    muster_message opening = {.size = sizeof opening,
                              .performative =
                                  talk->act == ACT_SUBSCRIBE ? MUSTER_SUBSCRIBE : MUSTER_REQUEST,
                              .sender.name = talk->from,
                              MUSTER_TO(talk->to),
                              .content = content.data,
                              .content_size = content.len,
                              .language = MUSTER_LANGUAGE,
                              .ontology = MUSTER_ONTOLOGY};
    MUSTER_TRY(muster_conversation_open(client, &opening, MUSTER_FOREVER, opened, error));
    muster_conversation *made = *opened;
    expect_news(client, talk->request.action_case);
    made->service.content = answer_keep(&made->memory, content.data, content.len);
    made->service.size = content.len;
    made->service.action = talk->request.action_case;
    memcpy(made->service.id, talk->id, sizeof talk->id);
    return answer_check(&made->memory, error);
}

muster_status conversation_with_service(muster_client *client, exchange *talk,
                                        muster_conversation **conversation, muster_error *error)
{
    ProtobufCBinaryData content = {0};
    muster_conversation *opened = NULL;
    muster_status status = exchange_pack(talk, &content, error);
    muster_arena_release(&talk->wire.arena);
    if (status == MUSTER_OK)
        status = open_with_service(client, talk, content, &opened, error);
    free(content.data);
    if (status == MUSTER_OK)
        status = await_consent(opened, error);
    if (status == MUSTER_OK && conversation)
        *conversation = opened;
    else
        muster_conversation_close(opened);
    return status;
}

muster_status muster_sniff(muster_client *client, const char *const *agents, size_t count,
                           muster_conversation **conversation, muster_error *error)
{
    *conversation = NULL;
    Muster__Sniff sniff = MUSTER__SNIFF__INIT;
    exchange talk = {
        .to = MUSTER_AMS, .act = ACT_SUBSCRIBE, .request = REQUEST(SNIFF, sniff, &sniff)};
    sniff.n_agents = count;
    sniff.agents = draft_names(&talk.wire, "an agent's name", (muster_texts){count, agents});
    return conversation_with_service(client, &talk, conversation, error);
}
