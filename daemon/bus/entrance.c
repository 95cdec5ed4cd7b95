#include "daemon/bus/entrance.h"

#include "base/clock.h"
#include "daemon/ams/life.h"

/* How much one socket may deliver before the others are looked at. */
#define TURN_S 0.004
enum { TURN_ENVELOPES = 256, TURN_BYTES = 256 << 10 };

static void see_off(muster_entrance *entrance, muster_connection *client)
{
    if (client->closed ||
        !muster_doorman_saw_leave(entrance->doorman, client->def.peer, client->def.fd))
        return;
    muster_connection_close(client, muster_clock_s());
    muster_ams_forget(entrance->intakes.ams, client->def.peer);
}

bool muster_entrance_attend(muster_entrance *entrance)
{
    if (!muster_doorman_attend(entrance->doorman))
        return false;
    size_t count;
    muster_connection *const *all =
        muster_connections_all(entrance->intakes.ams->post->connections, &count);
    for (size_t i = 0; i < count; i++)
        see_off(entrance, all[i]);
    return true;
}

/* What it has sent and is still to be routed will be refused. */
static void expel(muster_entrance *entrance, muster_connection *client)
{
    client->def.caller.role = MUSTER_NOBODY;
    muster_connection_close(client, muster_clock_s());
    muster_ams_forget(entrance->intakes.ams, client->def.peer);
    muster_life_evict(entrance->intakes.ams, client, "its client's key has lost its rights");
}

void muster_entrance_review(muster_entrance *entrance, const muster_keyring *keyring)
{
    muster_doorman_review(entrance->doorman);
    size_t count;
    muster_connection *const *all =
        muster_connections_all(entrance->intakes.ams->post->connections, &count);
    for (size_t i = 0; i < count; i++) {
        muster_caller *caller = &all[i]->def.caller;
        if (caller->owner < MUSTER_FIRST_KEY_OWNER || caller->role == MUSTER_NOBODY)
            continue;
        const muster_role role = muster_keyring_role(keyring, caller->owner);
        if (role < caller->role)
            expel(entrance, all[i]);
        else
            caller->role = role;
    }
}

/* A connection is entered with its first envelope, which may outlast it. NULL for a stranger. */
static muster_connection *find_sender(muster_entrance *entrance, const muster_listener *listener,
                                      zmq_msg_t *routing_id, const zmq_msg_t *part)
{
    muster_peer peer = MUSTER_GATEWAY_PEER;
    if (listener && !muster_doorman_identify(part, &peer))
        return NULL;
    muster_connection *known =
        muster_connections_find(entrance->intakes.ams->post->connections, peer);
    if (known || !listener)
        return known;
    muster_connection_def def = {
        .peer = peer,
        .caller = muster_doorman_meet(entrance->doorman, part),
        .router = listener->router,
        .routing_id = zframe_new(zmq_msg_data(routing_id), zmq_msg_size(routing_id)),
        .fd = zmq_msg_get(part, ZMQ_SRCFD),
        .stream_endpoint = listener->endpoint.stream,
        .may_command = true,
    };
    muster_connection *added =
        muster_connections_add(entrance->intakes.ams->post->connections, &def);
    see_off(entrance, added);
    if (def.caller.role == MUSTER_NOBODY) /* It was revoked between its handshake and now. */
        expel(entrance, added);
    return added;
}

void muster_entrance_receive(muster_entrance *entrance, const muster_listener *listener)
{
    zsock_t *router = listener ? listener->router : entrance->gateway;
    void *socket = zsock_resolve(router);
    zmq_msg_t routing_id, part;
    zmq_msg_init(&routing_id);
    zmq_msg_init(&part);
    double deadline_s = muster_clock_s() + TURN_S;
    for (size_t count = 0, bytes = 0; count < TURN_ENVELOPES && bytes < TURN_BYTES; count++) {
        if (zmq_msg_recv(&routing_id, socket, ZMQ_DONTWAIT) < 0 ||
            zmq_msg_recv(&part, socket, ZMQ_DONTWAIT) < 0)
            break;
        bytes += zmq_msg_size(&part);
        bool single = !zmq_msg_more(&part);
        if (!single)
            zsock_flush(router);
        muster_connection *from = find_sender(entrance, listener, &routing_id, &part);
        if (!from)
            continue;
        from->has_spoken = true;
        if (single)
            muster_intakes_receive(&entrance->intakes, from, &part);
        else
            muster_intakes_reject(&entrance->intakes, from,
                                  "an envelope must be a single ZeroMQ part, sent from a DEALER");
        if (muster_clock_s() > deadline_s)
            break;
    }
    zmq_msg_close(&routing_id);
    zmq_msg_close(&part);
}
