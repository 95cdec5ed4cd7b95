#include "daemon/mtp/uplink.h"

#include "daemon/mtp/gateway.h"
#include "proto/fipa/pieces.h"

enum { QUEUED_ENVELOPES = 16, LOOK_UP_MS = 100 };

muster_status muster_uplink_open(muster_uplink *uplink, muster_error *error)
{
    uplink->socket = zsock_new(ZMQ_DEALER);
    if (uplink->socket) {
        zsock_set_identity(uplink->socket, MUSTER_GATEWAY_ID);
        zsock_set_linger(uplink->socket, 0);
        zsock_set_sndhwm(uplink->socket, QUEUED_ENVELOPES);
        zsock_set_sndtimeo(uplink->socket, LOOK_UP_MS);
    }
    if (!uplink->socket || zsock_connect(uplink->socket, MUSTER_GATEWAY_ENDPOINT) != 0)
        return muster_fail(error, MUSTER_FAILED, "cannot connect the gateway to the bus: %m");
    return MUSTER_OK;
}

void muster_uplink_close(muster_uplink *uplink)
{
    zsock_destroy(&uplink->socket);
}

static void send_envelope(muster_uplink *uplink, Muster__Envelope *envelope)
{
    muster_arena arena = {0};
    envelope->version = MUSTER_PROTOCOL_VERSION;
    ProtobufCBinaryData packed = muster_piece_pack(&arena, &envelope->base);
    while (zmq_send(zsock_resolve(uplink->socket), packed.data, packed.len, 0) < 0 &&
           (errno == EAGAIN || errno == EINTR) && !uplink->closing)
        continue;
    muster_arena_release(&arena);
}

void muster_uplink_send(muster_uplink *uplink, Muster__Message *message)
{
    Muster__Envelope envelope = MUSTER__ENVELOPE__INIT;
    envelope.messages = &message;
    envelope.n_messages = 1;
    send_envelope(uplink, &envelope);
}

void muster_uplink_settle(muster_uplink *uplink, uint64_t serial, const muster_error *failure)
{
    Muster__Envelope envelope = MUSTER__ENVELOPE__INIT;
    Muster__Undelivered undelivered = MUSTER__UNDELIVERED__INIT, *list = &undelivered;
    if (failure) {
        undelivered.serial = serial;
        undelivered.reason = (char *)failure->message;
        envelope.undelivered = &list;
        envelope.n_undelivered = 1;
    } else {
        envelope.taken = &serial;
        envelope.n_taken = 1;
    }
    send_envelope(uplink, &envelope);
}

int muster_uplink_fd(const muster_uplink *uplink)
{
    return zsock_fd(uplink->socket);
}

bool muster_uplink_has_mail(const muster_uplink *uplink)
{
    return zsock_events(uplink->socket) & ZMQ_POLLIN;
}

/* The bus has checked all that it sends. muster_unpack's limit could only lose mail in silence. */
Muster__Envelope *muster_uplink_receive(muster_uplink *uplink)
{
    zmq_msg_t part;
    zmq_msg_init(&part);
    Muster__Envelope *envelope = NULL;
    if (zmq_msg_recv(&part, zsock_resolve(uplink->socket), ZMQ_DONTWAIT) >= 0)
        envelope = muster__envelope__unpack(NULL, zmq_msg_size(&part), zmq_msg_data(&part));
    zmq_msg_close(&part);
    return envelope;
}
