#include "daemon/mail/letter.h"

#include "base/memory.h"
#include "daemon/mail/answered.h"
#include "daemon/names.h"
#include "daemon/quotas.h"

/* An answer leaves out a parameter that is too long to repeat. */
static char *copy_echo(const char *parameter)
{
    return muster_copy_text(strlen(parameter) <= MUSTER_MAX_ECHOED_BYTES ? parameter : "");
}

muster_letter *muster_letter_create(const muster_origin *origin, const Muster__Message *message,
                                    const char *receiver)
{
    muster_letter *letter = MUSTER_NEW(muster_letter, 1);
    *letter = (muster_letter){
        .origin = *origin,
        .performative = message->performative,
        .wants_receipt = message->receipt,
        .sender = copy_echo(message->sender ? message->sender->name : ""),
        .receiver = muster_copy_text(receiver),
        .protocol = copy_echo(message->protocol),
        .conversation_id = copy_echo(message->conversation_id),
        .reply_with = copy_echo(message->reply_with),
        .in_reply_to = copy_echo(message->in_reply_to),
        .content = {message->content.len,
                    muster_copy(message->content.data, message->content.len, 1)},
    };
    muster_shorten(letter->sender, origin->platform);
    return letter;
}

muster_letter *muster_letter_copy_address(const muster_letter *letter)
{
    Muster__AgentId sender = MUSTER__AGENT_ID__INIT;
    sender.name = letter->sender;
    Muster__Message message = MUSTER__MESSAGE__INIT;
    message.performative = letter->performative;
    message.sender = &sender;
    message.protocol = letter->protocol;
    message.conversation_id = letter->conversation_id;
    message.reply_with = letter->reply_with;
    return muster_letter_create(&letter->origin, &message, letter->receiver);
}

void muster_letter_destroy(muster_letter *letter)
{
    if (!letter)
        return;
    if (letter->answered)
        muster_answered_abandon(letter);
    muster_letter_drop_request(letter);
    free(letter->content.data);
    free(letter->sender);
    free(letter->receiver);
    free(letter->protocol);
    free(letter->conversation_id);
    free(letter->reply_with);
    free(letter->in_reply_to);
    free(letter);
}

muster_letter muster_letter_blank(const muster_origin *home, muster_peer peer)
{
    return (muster_letter){
        .origin = {.outbox = home->outbox, .platform = home->platform, .peer = peer},
        .sender = "",
        .receiver = MUSTER_AMS,
        .protocol = "",
        .conversation_id = "",
        .reply_with = "",
        .in_reply_to = "",
    };
}

bool muster_letter_same_conversation(const muster_letter *a, const muster_letter *b)
{
    return muster_peer_equal(&a->origin.peer, &b->origin.peer) &&
           strcmp(a->conversation_id, b->conversation_id) == 0 && strcmp(a->sender, b->sender) == 0;
}

static const char *action_name(const muster_letter *letter)
{
    return protobuf_c_message_descriptor_get_field(&muster__request__descriptor,
                                                   letter->request->action_case)
        ->name;
}

static muster_status read_request(muster_letter *letter, muster_addressee addressee,
                                  muster_error *error)
{
    letter->request = muster_unpack(&muster__request__descriptor, letter->content.data,
                                    letter->content.len, &letter->arena, error);
    if (!letter->request)
        return MUSTER_INVALID;
    const size_t id_size = letter->request->id.len;
    if (id_size != 0 && id_size != MUSTER_REQUEST_ID_BYTES)
        return muster_fail(error, MUSTER_INVALID, "a request's id must have %d bytes, not %zu",
                           MUSTER_REQUEST_ID_BYTES, id_size);
    const muster_action *action = muster_action_find(letter->request->action_case);
    if (!action)
        return muster_fail(error, MUSTER_INVALID,
                           "the request names no action that musterd " MUSTER_VERSION " knows");
    if (action->addressee == addressee && action->performative == letter->performative)
        return MUSTER_OK;

    static const char *const names[] = {
        [MUSTER_TO_AMS] = MUSTER_AMS, [MUSTER_TO_DF] = MUSTER_DF, [MUSTER_TO_WORLD] = "a world"};
    const ProtobufCEnumValue *performative = protobuf_c_enum_descriptor_get_value(
        &muster__performative__descriptor, (int)action->performative);
    return muster_fail(error, MUSTER_INVALID, "'%s' must be sent to %s, as %s", action_name(letter),
                       names[action->addressee], performative->name);
}

/* What a request to the AMS or the DF is about, only they can tell; so they check its owner. */
static muster_status check_right(const muster_letter *letter, muster_answer *answer)
{
    const muster_action *action = muster_action_find(letter->request->action_case);
    const muster_role role = letter->origin.caller.role;
    if (action->right == MUSTER_FOR_ADMINISTRATORS && role < MUSTER_ADMINISTRATOR)
        return MUSTER_EXCEPT(answer, "unauthorised", MUSTER_REFUSED,
                             "'%s' takes an administrator's key", action_name(letter));
    if (role < (action->right == MUSTER_FOR_OBSERVERS ? MUSTER_OBSERVER : MUSTER_USER))
        return MUSTER_EXCEPT(answer, "unauthorised", MUSTER_REFUSED,
                             "'%s' takes a user's key; an observer's may only look",
                             action_name(letter));
    if (action->right == MUSTER_FOR_OWNERS && action->addressee == MUSTER_TO_WORLD &&
        !letter->governs_world)
        return muster_answer_not_yours(answer, letter->receiver);
    return MUSTER_OK;
}

bool muster_letter_open(muster_letter *letter, muster_addressee addressee)
{
    muster_answer answer = MUSTER_ANSWER_INIT;
    muster_status status = read_request(letter, addressee, &answer.error);
    free(letter->content.data);
    letter->content = (ProtobufCBinaryData){0};
    if (status != MUSTER_OK) {
        muster_letter_not_understood(letter, answer.error.message);
        return false;
    }
    status = check_right(letter, &answer);
    if (status != MUSTER_OK)
        muster_letter_answer(letter, &answer, status);
    return status == MUSTER_OK;
}

void muster_letter_drop_request(muster_letter *letter)
{
    muster_arena_release(&letter->arena);
    letter->request = NULL;
}

static zframe_t *pack_as(const char *agent, const muster_letter *letter,
                         Muster__Performative performative, const Muster__Reply *reply)
{
    muster_full_name from_name, to_name;
    Muster__AgentId from = MUSTER__AGENT_ID__INIT, to = MUSTER__AGENT_ID__INIT;
    from.name = muster_qualify(from_name, agent, letter->origin.platform);
    to.name = muster_qualify(to_name, letter->sender, letter->origin.platform);

    Muster__Message message = MUSTER__MESSAGE__INIT;
    message.performative = performative;
    message.sender = &from;
    message.n_receivers = *to.name ? 1 : 0;
    message.receivers = (Muster__AgentId *[]){&to};
    message.delivered_to = to.name;
    message.language = MUSTER_LANGUAGE;
    message.ontology = MUSTER_ONTOLOGY;
    message.protocol = letter->protocol;
    message.conversation_id = letter->conversation_id;
    message.in_reply_to = letter->reply_with;
    message.content.data = muster_alloc(muster__reply__get_packed_size(reply), 1);
    message.content.len = muster__reply__pack(reply, message.content.data);

    Muster__Envelope envelope = MUSTER__ENVELOPE__INIT;
    envelope.version = MUSTER_PROTOCOL_VERSION;
    envelope.n_messages = 1;
    envelope.messages = (Muster__Message *[]){&message};
    zframe_t *packed = muster_zframe_pack(&envelope.base);
    free(message.content.data);
    return packed;
}

zframe_t *muster_letter_pack_reply(const muster_letter *letter, Muster__Performative performative,
                                   const Muster__Reply *reply)
{
    return pack_as(letter->receiver, letter, performative, reply);
}

static void reply_as(const char *agent, const muster_letter *letter,
                     Muster__Performative performative, const Muster__Reply *reply)
{
    if (letter->performative == MUSTER__PERFORMATIVE__FAILURE && muster_is_an_ams(letter->sender))
        return;
    muster_outbox_post(letter->origin.outbox,
                       (muster_parcel){.type = MUSTER_PARCEL_ENVELOPE,
                                       .peer = letter->origin.peer,
                                       .bytes = pack_as(agent, letter, performative, reply)});
}

void muster_letter_reply(const muster_letter *letter, Muster__Performative performative,
                         const Muster__Reply *reply)
{
    if (letter->answered)
        muster_answered_note(letter, performative, reply);
    reply_as(letter->receiver, letter, performative, reply);
}

void muster_letter_confirm(const muster_letter *letter)
{
    if (!letter->wants_receipt)
        return;
    muster_full_name name;
    Muster__AgentName receipt = MUSTER__AGENT_NAME__INIT;
    receipt.name = muster_qualify(name, letter->receiver, letter->origin.platform);
    Muster__Reply reply = MUSTER__REPLY__INIT;
    reply.body_case = MUSTER__REPLY__BODY_RECEIPT;
    reply.receipt = &receipt;
    reply_as(MUSTER_AMS, letter, MUSTER__PERFORMATIVE__CONFIRM, &reply);
}

void muster_letter_bounce(const muster_letter *letter, muster_status status,
                          const muster_error *error)
{
    muster_full_name name;
    Muster__Failure failure = muster_failure_of(status, error);
    failure.agent = muster_qualify(name, letter->receiver, letter->origin.platform);
    Muster__Reply reply = MUSTER__REPLY__INIT;
    reply.body_case = MUSTER__REPLY__BODY_FAILURE;
    reply.failure = &failure;
    reply_as(MUSTER_AMS, letter, MUSTER__PERFORMATIVE__FAILURE, &reply);
}

static void reply_with_error(const muster_letter *letter, Muster__Performative performative,
                             muster_answer *answer, muster_status status)
{
    Muster__Failure failure = muster_failure_of(status, &answer->error);
    if (answer->wanted_file)
        failure.wanted_file = answer->wanted_file;
    if (answer->exception)
        failure.exception = answer->exception;
    Muster__Reply reply = answer->reply;
    reply.body_case = MUSTER__REPLY__BODY_FAILURE;
    reply.failure = &failure;
    muster_letter_reply(letter, performative, &reply);
}

void muster_letter_answer(const muster_letter *letter, muster_answer *answer, muster_status status)
{
    /* FIPA counts a second registration as a failure, though it is not allowed either. */
    bool registered = answer->exception && strcmp(answer->exception, "already-registered") == 0;
    if (status == MUSTER_OK)
        muster_letter_reply(letter, MUSTER__PERFORMATIVE__INFORM, &answer->reply);
    else if ((status == MUSTER_INVALID || status == MUSTER_REFUSED) && !registered)
        reply_with_error(letter, MUSTER__PERFORMATIVE__REFUSE, answer, status);
    else
        reply_with_error(letter, MUSTER__PERFORMATIVE__FAILURE, answer, status);
    muster_arena_release(&answer->arena);
}

void muster_letter_fail(const muster_letter *letter, muster_status status,
                        const muster_error *error)
{
    muster_answer answer = MUSTER_ANSWER_INIT;
    answer.error = *error;
    muster_letter_answer(letter, &answer, status);
}

void muster_letter_not_understood(const muster_letter *letter, const char *why)
{
    muster_answer answer = MUSTER_ANSWER_INIT;
    muster_status status = muster_fail(&answer.error, MUSTER_INVALID, "%s", why);
    if (letter->performative != MUSTER__PERFORMATIVE__NOT_UNDERSTOOD) /* Or it never ends. */
        reply_with_error(letter, MUSTER__PERFORMATIVE__NOT_UNDERSTOOD, &answer, status);
    else if (letter->wants_receipt) /* Its sender waits to hear one way or the other. */
        reply_with_error(letter, MUSTER__PERFORMATIVE__FAILURE, &answer, status);
}

void muster_letter_tie(const muster_letter *letter)
{
    muster_outbox_post(letter->origin.outbox,
                       (muster_parcel){.type = MUSTER_PARCEL_TIE, .peer = letter->origin.peer});
}
