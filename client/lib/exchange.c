#include "client/lib/exchange.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/lib/client.h"
#include "client/lib/from_wire.h"
#include "client/lib/mail/incoming.h"
#include "client/lib/news_feed.h"
#include "proto/utf8.h"

struct question {
    exchange *talk;
    muster_arena *arena;
    char token[32];
};

muster_status exchange_check_name(const char *what, const char *name, muster_error *error)
{
    if (!name || !*name || !muster_utf8_valid(name))
        return muster_fail(error, MUSTER_INVALID, "%s's name must be UTF-8 text, and not empty",
                           what);
    return MUSTER_OK;
}

muster_status exchange_failure(const Muster__Failure *failure, muster_error *error)
{
    return muster_fail(error, failure_status(failure), "%s", failure->message);
}

static const struct {
    Muster__Performative performative;
    char *protocol;
} acts[] = {
    [ACT_REQUEST] = {MUSTER__PERFORMATIVE__REQUEST, "fipa-request"},
    [ACT_QUERY] = {MUSTER__PERFORMATIVE__QUERY_REF, "fipa-query"},
    [ACT_SUBSCRIBE] = {MUSTER__PERFORMATIVE__SUBSCRIBE, "fipa-subscribe"},
    [ACT_CANCEL] = {MUSTER__PERFORMATIVE__CANCEL, "fipa-subscribe"},
};

muster_status exchange_pack(exchange *talk, ProtobufCBinaryData *content, muster_error *error)
{
    muster_status status = exchange_check_name("a world", talk->to, error);
    if (talk->from)
        draft_name(&talk->wire, "an agent's name", talk->from);
    if (status == MUSTER_OK)
        status = draft_check(&talk->wire, error);
    if (status == MUSTER_OK && talk->act != ACT_CANCEL) {
        *content = muster_pack(&talk->request.base);
        status = content->data ? MUSTER_OK : out_of_memory(error);
    }
    muster_arena_release(&talk->wire.arena);
    return status;
}

muster_status exchange_send(muster_client *client, exchange *talk, const char *token,
                            muster_error *error)
{
    Muster__AgentId sender = MUSTER__AGENT_ID__INIT, receiver = MUSTER__AGENT_ID__INIT;
    sender.name = (char *)talk->from;
    receiver.name = (char *)talk->to;
    Muster__Message message = MUSTER__MESSAGE__INIT;
    message.performative = acts[talk->act].performative;
    message.protocol = acts[talk->act].protocol;
    message.sender = talk->from ? &sender : NULL;
    message.n_receivers = 1;
    message.receivers = (Muster__AgentId *[]){&receiver};
    message.language = MUSTER_LANGUAGE;
    message.ontology = MUSTER_ONTOLOGY;
    message.reply_with = (char *)token;
    if (talk->act == ACT_SUBSCRIBE || talk->act == ACT_CANCEL || talk->conversation)
        message.conversation_id = talk->conversation ? (char *)talk->conversation : receiver.name;
    MUSTER_TRY(exchange_pack(talk, &message.content, error));
    muster_status status = outgoing_send(client, &message, error);
    free(message.content.data);
    return status;
}

static Muster__Reply *unpack_reply(const Muster__Message *message, muster_arena *arena,
                                   muster_error *error)
{
    return muster_unpack(&muster__reply__descriptor, message->content.data, message->content.len,
                         arena, error);
}

/* A daemon that could not read an envelope cannot say which question it held. */
static bool is_unaddressed_complaint(const muster_client *client, const Muster__Message *message)
{
    return message->performative == MUSTER__PERFORMATIVE__NOT_UNDERSTOOD &&
           !*message->in_reply_to && !client->has_mailed;
}

bool exchange_is_for_library(const muster_client *client, const Muster__Message *message)
{
    return !message->serial &&
           (is_own_token(message->in_reply_to) || is_unaddressed_complaint(client, message));
}

/* Of other news, and the answers to interrupted questions, only a failed run matters. */
static muster_status take_news(muster_client *client, const Muster__Message *message,
                               muster_arena *scratch, muster_error *error)
{
    if (message->performative != MUSTER__PERFORMATIVE__FAILURE || !*message->conversation_id)
        return MUSTER_OK;
    const Muster__Reply *reply = unpack_reply(message, scratch, NULL);
    if (!reply || reply->body_case != BODY(FAILURE) ||
        reply->failure->code != MUSTER__FAILURE__CODE__FAILED)
        return MUSTER_OK;
    return run_failures_add(&client->run_failures, message->conversation_id,
                            reply->failure->message, error);
}

muster_status exchange_hear(muster_client *client, const Muster__Message *message,
                            muster_error *error)
{
    struct question *asked = client->question;
    if (asked && !asked->talk->reply &&
        (!*message->in_reply_to || strcmp(message->in_reply_to, asked->token) == 0)) {
        asked->talk->reply = unpack_reply(message, asked->arena, error);
        return asked->talk->reply ? MUSTER_OK : MUSTER_FAILED;
    }
    if (news_feeds_claim(client, message))
        return MUSTER_OK;
    muster_arena scratch = {0};
    muster_status status = take_news(client, message, &scratch, error);
    muster_arena_release(&scratch);
    return status;
}

muster_status exchange_ask(muster_client *client, exchange *talk, muster_arena *arena,
                           muster_error *error)
{
    talk->reply = NULL;
    struct question asked = {.talk = talk, .arena = arena};
    snprintf(asked.token, sizeof asked.token, OWN_TOKEN "%" PRIu64, ++client->serial);
    muster_status status = exchange_send(client, talk, asked.token, error);
    client->question = &asked;
    while (status == MUSTER_OK && !talk->reply)
        status = incoming_fetch(client, INFINITY, error);
    client->question = NULL;
    MUSTER_TRY(status);

    if (talk->reply->body_case == BODY(FAILURE))
        return exchange_failure(talk->reply->failure, error);
    if (talk->expected && talk->reply->body_case != talk->expected)
        return bad_reply(error);
    return MUSTER_OK;
}

muster_status exchange_tell(muster_client *client, exchange *talk, muster_error *error)
{
    muster_arena arena = {0};
    muster_status status = exchange_ask(client, talk, &arena, error);
    muster_arena_release(&arena);
    talk->reply = NULL;
    return status;
}
