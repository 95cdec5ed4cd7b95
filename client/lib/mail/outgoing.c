#include "client/lib/mail/outgoing.h"

#include <math.h>
#include <stdlib.h>

#include "client/lib/client.h"
#include "client/lib/mail/batch.h"
#include "client/lib/message_limit.h"
#include "client/lib/options.h"

static muster_status send_envelope(muster_client *client, muster_span messages, muster_error *error)
{
    Muster__Envelope head = MUSTER__ENVELOPE__INIT;
    head.version = MUSTER_PROTOCOL_VERSION;
    head.n_taken = client->untold.count;
    head.taken = client->untold.serials;
    if (client->comeback.owes_session)
        head.session = (ProtobufCBinaryData){MUSTER_SESSION_BYTES, client->comeback.session};
    size_t size = (size_t)(messages.end - messages.at);
    zmq_msg_t part;
    if (zmq_msg_init_size(&part, muster__envelope__get_packed_size(&head) + size) != 0)
        return out_of_memory(error);
    uint8_t *bytes = zmq_msg_data(&part);
    memcpy(bytes + muster__envelope__pack(&head, bytes), messages.at, size);
    muster_status status = connection_send(client, &part, error);
    zmq_msg_close(&part);
    if (status == MUSTER_OK) {
        client->untold.count = 0;
        client->comeback.owes_session = false;
    }
    return status;
}

/* An envelope that the link did not take before it broke goes on the next. */
static muster_status send_surely(muster_client *client, muster_span messages, muster_error *error)
{
    muster_status status = MUSTER_TIMEOUT;
    while (status == MUSTER_TIMEOUT) {
        MUSTER_TRY(comeback_await(client, INFINITY, error));
        status = send_envelope(client, messages, error);
    }
    return status;
}

/* Sends the batch if `status`, which is that of filling it, allows. Releases it in any case. */
static muster_status send_batch(muster_client *client, muster_status status, message_batch *batch,
                                bool is_at_stake, muster_error *error)
{
    if (status == MUSTER_OK)
        status = message_limit_check(client, batch->largest, error);
    muster_span rest = {batch->bytes, batch->size ? batch->bytes + batch->size : batch->bytes};
    while (status == MUSTER_OK && rest.at != rest.end) {
        status = send_surely(client, batch_cut(&rest), error);
        client->comeback.mail_at_stake |= is_at_stake;
    }
    free(batch->bytes);
    return status;
}

muster_status outgoing_send(muster_client *client, const Muster__Message *message,
                            muster_error *error)
{
    message_batch batch = {0};
    return send_batch(client, batch_add_wire(&batch, message, error), &batch, false, error);
}

/* What ends this ends the caller's next step too, which then reports it. */
void outgoing_flush(muster_client *client)
{
    static const uint8_t none[1];
    if (client->untold.count)
        send_envelope(client, (muster_span){none, none}, NULL);
}

const muster_message *outgoing_take(muster_client *client, letter *mail)
{
    untold_serials *untold = &client->untold;
    if (mail->serial && mail->link == client->links && untold->count < MAX_UNTOLD_SERIALS)
        untold->serials[untold->count++] = mail->serial;
    if (untold->count >= MAX_UNTOLD_SERIALS / 2) /* The other half is for when this fails. */
        outgoing_flush(client);
    return &mail->message;
}

muster_status outgoing_post(muster_client *client, const muster_message *message,
                            muster_error *error)
{
    message_batch batch = {0};
    client->has_mailed = true;
    return send_batch(client, batch_add(&batch, message, error), &batch, false, error);
}

muster_status outgoing_reply(muster_client *client, const muster_message *original,
                             muster_message reply, muster_error *error)
{
    reply.sender.name = original->delivered_to;
    reply.receiver_count = original->reply_to_count ? original->reply_to_count : 1;
    reply.receivers = original->reply_to_count ? original->reply_to : &original->sender;
    reply.protocol = original->protocol;
    reply.conversation_id = original->conversation_id;
    reply.in_reply_to = original->reply_with;
    reply.language = reply.language ? reply.language : original->language;
    reply.ontology = reply.ontology ? reply.ontology : original->ontology;
    MUSTER_TRY(outgoing_post(client, &reply, error));
    client->comeback.mail_at_stake = true;
    return MUSTER_OK;
}

static muster_status read_message(const muster_message *given, muster_message *message,
                                  muster_error *error)
{
    MUSTER_TRY(options_read(given, message, sizeof *message, error));
    if (is_own_token(message->reply_with))
        return muster_fail(error, MUSTER_INVALID,
                           "a reply-with that starts with '" OWN_TOKEN
                           "' is the library's; choose another");
    return MUSTER_OK;
}

muster_status muster_send_many(muster_client *client, const muster_message *const *messages,
                               size_t count, muster_error *error)
{
    message_batch batch = {0};
    muster_status status = MUSTER_OK;
    for (size_t i = 0; status == MUSTER_OK && i < count; i++) {
        muster_message message;
        status = read_message(messages[i], &message, error);
        if (status == MUSTER_OK)
            status = batch_add(&batch, &message, error);
    }
    client->has_mailed = true;
    return send_batch(client, status, &batch, true, error);
}

muster_status muster_send(muster_client *client, const muster_message *message, muster_error *error)
{
    return muster_send_many(client, &message, 1, error);
}

muster_status muster_reply(muster_client *client, const muster_message *original,
                           const muster_message *reply, muster_error *error)
{
    muster_message message;
    MUSTER_TRY(read_message(reply, &message, error));
    return outgoing_reply(client, original, message, error);
}
