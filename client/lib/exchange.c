#include "client/lib/exchange.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "base/clock.h"
#include "base/text/utf8.h"
#include "client/lib/client.h"
#include "client/lib/comeback/renewal.h"
#include "client/lib/from_wire.h"
#include "client/lib/mail/incoming.h"
#include "client/lib/news_feed.h"

enum { MAX_TRIES = 10 }; /* The question itself may be what ends the daemon. */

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

/* The others change nothing, or only what the ledger puts back as it was before they are sent
 * again.
 */
static bool needs_id(const exchange *talk)
{
    switch (talk->request.action_case) {
    case MUSTER__REQUEST__ACTION_CHECK_SCENARIO:
    case MUSTER__REQUEST__ACTION_DEREGISTER_AGENTS:
    case MUSTER__REQUEST__ACTION_MODIFY_AGENT:
        return false;
    case MUSTER__REQUEST__ACTION_MODIFY_ENTRY:
    case MUSTER__REQUEST__ACTION_DEREGISTER_ENTRY:
        return !talk->from;
    default:
        return talk->act == ACT_REQUEST;
    }
}

muster_status exchange_identify(exchange *talk, muster_error *error)
{
    if (talk->request.id.len || !needs_id(talk))
        return MUSTER_OK;
    talk->request.id = (ProtobufCBinaryData){sizeof talk->id, talk->id};
    return getentropy(talk->id, sizeof talk->id) == 0 ? MUSTER_OK : connection_failed(error);
}

muster_status exchange_pack(exchange *talk, ProtobufCBinaryData *content, muster_error *error)
{
    MUSTER_TRY(exchange_check_name("a world", talk->to, error));
    if (talk->from)
        draft_name(&talk->wire, "an agent's name", talk->from);
    MUSTER_TRY(draft_check(&talk->wire, error));
    if (talk->act == ACT_CANCEL)
        return MUSTER_OK;
    *content = muster_pack(&talk->request.base);
    return content->data ? MUSTER_OK : out_of_memory(error);
}

static muster_status send_question(muster_client *client, exchange *talk, const char *token,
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
    ProtobufCBinaryData content = {0};
    if (!talk->packed.data)
        MUSTER_TRY(exchange_pack(talk, &content, error));
    message.content = talk->packed.data ? talk->packed : content;
    muster_status status = outgoing_send(client, &message, error);
    free(content.data);
    return status;
}

muster_status exchange_send(muster_client *client, exchange *talk, const char *token,
                            muster_error *error)
{
    muster_status status = send_question(client, talk, token, error);
    muster_arena_release(&talk->wire.arena);
    return status;
}

muster_status exchange_greet(muster_client *client, const char *token, muster_error *error)
{
    Muster__AgentName name = MUSTER__AGENT_NAME__INIT;
    name.name = MUSTER_AMS;
    exchange talk = {.to = MUSTER_AMS,
                     .act = ACT_QUERY,
                     .request = REQUEST(DESCRIBE_AGENT, describe_agent, &name)};
    return exchange_send(client, &talk, token, error);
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

muster_status exchange_hear(muster_client *client, const Muster__Message *message,
                            muster_error *error)
{
    struct question *asked = client->question;
    if (asked && !asked->talk->reply &&
        (!*message->in_reply_to || strcmp(message->in_reply_to, asked->token) == 0)) {
        asked->talk->reply = unpack_reply(message, asked->arena, error);
        return asked->talk->reply ? MUSTER_OK : MUSTER_FAILED;
    }
    if (news_feeds_claim(client, message) || !renewal_is_answered_by(message))
        return MUSTER_OK;
    muster_arena scratch = {0};
    const Muster__Reply *reply = unpack_reply(message, &scratch, error);
    const muster_status status =
        reply ? renewal_hear(client, message, reply, error) : MUSTER_FAILED;
    muster_arena_release(&scratch);
    return status;
}

bool exchange_awaits_transient_world(const muster_client *client)
{
    const Muster__Request *request = client->question ? &client->question->talk->request : NULL;
    return request && request->action_case == MUSTER__REQUEST__ACTION_CREATE_WORLD &&
           request->create_world->transient;
}

/* Returns with no reply if the link has broken. */
static muster_status ask_once(muster_client *client, struct question *asked, muster_error *error)
{
    muster_status status = send_question(client, asked->talk, asked->token, error);
    client->question = asked;
    for (const uint64_t link = client->links;
         status == MUSTER_OK && !asked->talk->reply && link == client->links;)
        status = incoming_fetch(client, INFINITY, error);
    client->question = NULL;
    return status;
}

static muster_status await_reply(muster_client *client, exchange *talk, muster_arena *arena,
                                 muster_error *error)
{
    struct question asked = {.talk = talk, .arena = arena};
    snprintf(asked.token, sizeof asked.token, OWN_TOKEN "%" PRIu64, ++client->serial);
    const double start_s = muster_clock_s();
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        MUSTER_TRY(ask_once(client, &asked, error));
        if (talk->reply)
            return MUSTER_OK;
        MUSTER_TRY(comeback_await(client, INFINITY, error));
        talk->request.waited_ms =
            (uint32_t)fmin(1 + 1000 * (muster_clock_s() - start_s), UINT32_MAX);
    }
    return muster_fail(error, MUSTER_UNAVAILABLE,
                       "the link to %s broke %d times before the answer came; look whether the "
                       "request was carried out",
                       client->endpoint, MAX_TRIES);
}

/* The daemon may remember having granted what has since lapsed. */
static bool may_have_lapsed(const Muster__Request *request)
{
    return request->waited_ms && (request->action_case == MUSTER__REQUEST__ACTION_REGISTER_AGENTS ||
                                  request->action_case == MUSTER__REQUEST__ACTION_REGISTER_ENTRY ||
                                  request->action_case == MUSTER__REQUEST__ACTION_EMBODY);
}

static muster_status ask(muster_client *client, exchange *talk, muster_arena *arena,
                         muster_error *error)
{
    MUSTER_TRY(exchange_identify(talk, error));
    MUSTER_TRY(await_reply(client, talk, arena, error));
    if (talk->reply->body_case == BODY(FAILURE))
        return exchange_failure(talk->reply->failure, error);
    if (talk->expected && talk->reply->body_case != talk->expected)
        return bad_reply(error);
    MUSTER_TRY(
        ledger_note(&client->ledger, talk->from, talk->to, &talk->request, talk->reply, error));
    return may_have_lapsed(&talk->request) ? renewal_send_ledger(client, error) : MUSTER_OK;
}

muster_status exchange_ask(muster_client *client, exchange *talk, muster_arena *arena,
                           muster_error *error)
{
    talk->reply = NULL;
    muster_status status = ask(client, talk, arena, error);
    muster_arena_release(&talk->wire.arena);
    return status;
}

muster_status exchange_tell(muster_client *client, exchange *talk, muster_error *error)
{
    muster_arena arena = {0};
    muster_status status = exchange_ask(client, talk, &arena, error);
    muster_arena_release(&arena);
    talk->reply = NULL;
    return status;
}
