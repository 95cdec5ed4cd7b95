#include "daemon/world_agent/durable/letters.h"

#include "daemon/bus/doorman.h"

/* No connection of a running daemon has this bit. */
#define FORMER_PEER ((uint64_t)1 << 63)

/* Batched agents and the gateway are the same peers in every life. */
static uint64_t lasting_number(muster_peer peer, uint64_t life)
{
    if (peer.number <= MUSTER_GATEWAY_PEER.number || peer.number & FORMER_PEER)
        return peer.number;
    return FORMER_PEER | life << 32 | (uint32_t)peer.number;
}

static ProtobufCBinaryData pack_request(const muster_letter *letter, muster_answer *memory)
{
    Muster__Request request = MUSTER__REQUEST__INIT;
    if (letter->request)
        request = *letter->request;
    else if (letter->answered)
        request.id = (ProtobufCBinaryData){sizeof letter->id, (uint8_t *)letter->id};
    request.waited_ms = 0;
    return muster_answer_pack(memory, &request.base);
}

Muster__Stored__Letter *muster_letter_store(const muster_letter *letter, uint64_t life,
                                            muster_answer *memory)
{
    if (!letter)
        return NULL;
    Muster__Stored__Letter *stored =
        muster_answer_message(memory, &muster__stored__letter__descriptor);
    stored->performative = letter->performative;
    stored->connection = lasting_number(letter->origin.peer, life);
    stored->sender = letter->sender;
    stored->receiver = letter->receiver;
    stored->protocol = letter->protocol;
    stored->conversation_id = letter->conversation_id;
    stored->reply_with = letter->reply_with;
    stored->in_reply_to = letter->in_reply_to;
    stored->content = letter->content;
    stored->request = pack_request(letter, memory);
    return stored;
}

muster_letter *muster_letter_recall(const Muster__Stored__Letter *stored, const muster_origin *home,
                                    muster_answered *answered)
{
    Muster__AgentId sender = MUSTER__AGENT_ID__INIT;
    sender.name = stored->sender;
    Muster__Message message = MUSTER__MESSAGE__INIT;
    message.performative = (Muster__Performative)stored->performative;
    message.sender = &sender;
    message.protocol = stored->protocol;
    message.conversation_id = stored->conversation_id;
    message.reply_with = stored->reply_with;
    message.in_reply_to = stored->in_reply_to;
    message.content = stored->content;
    const muster_origin origin = {
        .outbox = home->outbox, .platform = home->platform, .peer = {stored->connection}};
    muster_letter *letter = muster_letter_create(&origin, &message, stored->receiver);
    if (stored->request.len == 0)
        return letter;

    letter->request = muster_unpack(&muster__request__descriptor, stored->request.data,
                                    stored->request.len, &letter->arena, NULL);
    if (!letter->request) {
        muster_letter_destroy(letter);
        return NULL;
    }
    if (letter->request->id.len == MUSTER_REQUEST_ID_BYTES)
        muster_answered_admit(answered, letter);
    return letter;
}

Muster__Stored__Answer muster_kept_answer_store(const muster_kept_answer *answer)
{
    Muster__Stored__Answer stored = MUSTER__STORED__ANSWER__INIT;
    stored.id = (ProtobufCBinaryData){sizeof answer->id, (uint8_t *)answer->id};
    stored.taken_ms = answer->taken_ms;
    stored.reply = answer->reply;
    return stored;
}

void muster_kept_answer_recall(const Muster__Stored__Answer *stored, muster_answered *answered)
{
    muster_kept_answer answer = {.taken_ms = stored->taken_ms, .reply = stored->reply};
    if (stored->id.len != sizeof answer.id)
        return;
    memcpy(answer.id, stored->id.data, sizeof answer.id);
    muster_answered_restore(answered, &answer);
}
