#include "daemon/bus/doorman.h"

#include "base/memory.h"
#include "daemon/log.h"
#include "daemon/monitor/vitals.h"
#include "daemon/quotas.h"

#define KEYED_DOMAIN "keyed"
#define KEYLESS_DOMAIN "keyless"

enum { HANDSHAKE_MS = 10000 };
/* So that a peer whose machine has vanished ends, even if nothing is sent to it. */
enum { KEEPALIVE_IDLE_S = 30, KEEPALIVE_EVERY_S = 10, KEEPALIVE_TRIES = 3 };

/* The monitor knows a connection only by its file descriptor, which the next may get. */
typedef struct {
    uint64_t left_until;  /* The last number that had been given when it was last closed. */
    bool is_keyed;        /* It is open, and a key has spoken on it. */
    muster_caller caller; /* That key. */
    bool is_watcher;      /* It is open, and came to the stream over TCP. */
} descriptor;

struct muster_doorman {
    const muster_keyring *keyring;
    zsock_t *zap;
    struct {
        zsock_t *socket, *monitor;
    } doors[MUSTER_MAX_LISTENERS + 1]; /* With the stream. */
    size_t door_count;
    uint64_t last_number;
    MUSTER_ARRAY(descriptor) descriptors;
    MUSTER_ARRAY(uint64_t) unheard; /* By owner: connections let in, less those that spoke. */
    bool is_uneasy;
};

muster_doorman *muster_doorman_create(const muster_keyring *keyring)
{
    zsock_t *zap = zsock_new_rep("@inproc://zeromq.zap.01");
    if (!zap)
        return NULL;
    zsock_set_rcvtimeo(zap, 0);
    muster_doorman doorman = {
        .keyring = keyring, .zap = zap, .last_number = MUSTER_GATEWAY_PEER.number};
    return muster_copy(&doorman, 1, sizeof doorman);
}

void muster_doorman_destroy(muster_doorman *doorman)
{
    if (!doorman)
        return;
    for (size_t i = 0; i < doorman->door_count; i++) {
        /* First, since a monitor with no reader would block ZeroMQ's thread. */
        zmq_socket_monitor(zsock_resolve(doorman->doors[i].socket), NULL, 0);
        zsock_destroy(&doorman->doors[i].monitor);
    }
    zsock_destroy(&doorman->zap);
    free(doorman->descriptors.items);
    free(doorman->unheard.items);
    free(doorman);
}

bool muster_doorman_watch(muster_doorman *doorman, zsock_t *socket)
{
    zsock_t *monitor = zsock_new(ZMQ_PAIR);
    if (!monitor)
        return false;
    char address[32];
    snprintf(address, sizeof address, "inproc://door-%zu", doorman->door_count);
    doorman->doors[doorman->door_count].socket = socket;
    doorman->doors[doorman->door_count++].monitor = monitor;
    zsock_set_rcvhwm(monitor, 0);
    zsock_set_rcvtimeo(monitor, 0);
    zsock_set_handshake_ivl(socket, HANDSHAKE_MS);
    zsock_set_tcp_keepalive(socket, 1);
    zsock_set_tcp_keepalive_idle(socket, KEEPALIVE_IDLE_S);
    zsock_set_tcp_keepalive_intvl(socket, KEEPALIVE_EVERY_S);
    zsock_set_tcp_keepalive_cnt(socket, KEEPALIVE_TRIES);
    const bool is_keyed_stream = doorman->keyring && zsock_type(socket) == ZMQ_XPUB;
    const int events = ZMQ_EVENT_DISCONNECTED | (is_keyed_stream ? ZMQ_EVENT_ACCEPTED : 0);
    return zmq_socket_monitor(zsock_resolve(socket), address, events) == 0 &&
           zmq_connect(zsock_resolve(monitor), address) == 0;
}

bool muster_doorman_guard(const muster_doorman *doorman, zsock_t *socket,
                          muster_transport transport)
{
    const int keyed =
        doorman->keyring && transport != MUSTER_IPC_FILE && transport != MUSTER_IPC_ABSTRACT;
    zsock_set_zap_domain(socket, keyed ? KEYED_DOMAIN : KEYLESS_DOMAIN);
    if (!doorman->keyring)
        return true;
    void *handle = zsock_resolve(socket);
    const muster_key *secret = muster_keyring_secret(doorman->keyring);
    return zmq_setsockopt(handle, ZMQ_CURVE_SECRETKEY, secret->text, sizeof secret->text) == 0 &&
           zmq_setsockopt(handle, ZMQ_CURVE_SERVER, &keyed, sizeof keyed) == 0;
}

void muster_doorman_join(const muster_doorman *doorman, muster_poller *poller)
{
    muster_poller_add_socket(poller, doorman->zap);
    for (size_t i = 0; i < doorman->door_count; i++)
        muster_poller_add_socket(poller, doorman->doors[i].monitor);
}

/* ---- Leaving ---- */

static descriptor *descriptor_of(muster_doorman *doorman, size_t fd)
{
    while (doorman->descriptors.count <= fd)
        MUSTER_PUSH(doorman->descriptors, (descriptor){0});
    return &doorman->descriptors.items[fd];
}

static uint64_t *unheard_of(muster_doorman *doorman, muster_owner owner)
{
    while (doorman->unheard.count <= owner)
        MUSTER_PUSH(doorman->unheard, 0);
    return &doorman->unheard.items[owner];
}

/* Its first part has its type in two bytes, and then the descriptor. The second has the endpoint.
 * Returns whether it is of a departure. */
static bool note_event(muster_doorman *doorman, zmsg_t *event)
{
    uint16_t type;
    uint32_t fd;
    memcpy(&type, zframe_data(zmsg_first(event)), sizeof type);
    memcpy(&fd, zframe_data(zmsg_first(event)) + sizeof type, sizeof fd);
    descriptor *known = descriptor_of(doorman, fd);
    if (type == ZMQ_EVENT_ACCEPTED)
        known->is_watcher = memcmp(zframe_data(zmsg_last(event)), "tcp", strlen("tcp")) == 0;
    else
        *known = (descriptor){.left_until = doorman->last_number};
    return type != ZMQ_EVENT_ACCEPTED;
}

static bool note_departures(muster_doorman *doorman)
{
    bool any_left = false;
    /* The stream's door is the first, and is read last: its newcomers follow others' departures. */
    for (size_t i = doorman->door_count; i-- > 0;) {
        for (zmsg_t *event; (event = zmsg_recv(doorman->doors[i].monitor)); zmsg_destroy(&event))
            any_left |= note_event(doorman, event);
    }
    return any_left;
}

/* ZeroMQ has no call for this, and may close the descriptor at any time. But it reports that first,
 * so a copy that was taken before the reports were read is of the right connection. */
static bool hang_up(muster_doorman *doorman, size_t fd)
{
    const uint64_t left_until = descriptor_of(doorman, fd)->left_until;
    const int copy = fcntl((int)fd, F_DUPFD_CLOEXEC, 0);
    const bool any_left = note_departures(doorman);
    const descriptor *known = descriptor_of(doorman, fd);
    /* Strangers may have used up all descriptors. */
    if (known->left_until == left_until && (known->is_keyed || known->is_watcher))
        shutdown(copy >= 0 ? copy : (int)fd, SHUT_RDWR);
    if (copy >= 0)
        close(copy);
    return any_left;
}

static bool may_a_revoked_key_lurk(const muster_doorman *doorman)
{
    for (muster_owner owner = MUSTER_FIRST_KEY_OWNER; owner < doorman->unheard.count; owner++)
        if (doorman->unheard.items[owner] > 0 &&
            muster_keyring_role(doorman->keyring, owner) == MUSTER_NOBODY)
            return true;
    return false;
}

/* A connection's key is unknown until it speaks, but ZeroMQ serves a subscription before it tells
 * of it. So if one of the stream's silent connections may be a revoked key's, they all go. */
static bool dismiss_the_demoted(muster_doorman *doorman)
{
    const bool suspects_silence = may_a_revoked_key_lurk(doorman);
    bool any_left = false;
    for (size_t fd = 0; fd < doorman->descriptors.count; fd++) {
        descriptor *known = descriptor_of(doorman, fd);
        if (!known->is_keyed) {
            any_left |= known->is_watcher && suspects_silence && hang_up(doorman, fd);
            continue;
        }
        const muster_role role = muster_keyring_role(doorman->keyring, known->caller.owner);
        if (role == MUSTER_NOBODY || role < known->caller.role)
            any_left |= hang_up(doorman, fd);
        else
            known->caller.role = role;
    }
    doorman->is_uneasy = false;
    return any_left;
}

/* ---- Coming ---- */

/* The parts of a request in ZAP, ZeroMQ's RFC 27. Only CURVE's has the last. */
enum { VERSION, REQUEST_ID, DOMAIN, ADDRESS, ROUTING_ID, MECHANISM, CLIENT_KEY, ZAP_PARTS };

static muster_caller recognise(muster_doorman *doorman, zframe_t *const parts[ZAP_PARTS])
{
    if (zframe_streq(parts[DOMAIN], KEYLESS_DOMAIN))
        return MUSTER_KEYLESS_CALLER;
    if (!zframe_streq(parts[MECHANISM], "CURVE") || !parts[CLIENT_KEY] ||
        zframe_size(parts[CLIENT_KEY]) != MUSTER_KEY_BYTES)
        return (muster_caller){0};
    muster_key key;
    zmq_z85_encode(key.text, zframe_data(parts[CLIENT_KEY]), MUSTER_KEY_BYTES);
    const muster_caller caller = muster_keyring_find(doorman->keyring, &key);
    if (caller.role == MUSTER_NOBODY) {
        muster_vitals_count(MUSTER_KEY_REFUSED);
        muster_log_warning("refused the key \"%s\" from %.*s", key.text,
                           (int)zframe_size(parts[ADDRESS]),
                           (const char *)zframe_data(parts[ADDRESS]));
    }
    return caller;
}

/* The user id, which no client can set, is the connection's number and then its owner. */
static void answer(muster_doorman *doorman, zmsg_t *request)
{
    zframe_t *parts[ZAP_PARTS];
    for (size_t i = 0; i < ZAP_PARTS; i++)
        parts[i] = i == 0 ? zmsg_first(request) : zmsg_next(request);
    const muster_caller caller = recognise(doorman, parts);
    const bool admitted = caller.role != MUSTER_NOBODY;
    char user[40] = "";
    if (admitted) {
        snprintf(user, sizeof user, "%" PRIu64 " %" PRIu32, ++doorman->last_number, caller.owner);
        ++*unheard_of(doorman, caller.owner);
    }
    zsock_send(doorman->zap, "ffsssz", parts[VERSION], parts[REQUEST_ID], admitted ? "200" : "400",
               "", user);
}

bool muster_doorman_attend(muster_doorman *doorman)
{
    /* In this order: whoever had the newcomer's descriptor was reported before the newcomer came.
     */
    zmsg_t *request = zmsg_recv(doorman->zap);
    bool any_left = note_departures(doorman);
    if (doorman->is_uneasy)
        any_left |= dismiss_the_demoted(doorman);
    if (request)
        answer(doorman, request);
    zmsg_destroy(&request);
    return any_left;
}

/* ---- Telling who is who ---- */

bool muster_doorman_identify(const zmq_msg_t *part, muster_peer *peer)
{
    const char *user = zmq_msg_gets(part, "User-Id");
    if (user)
        peer->number = strtoull(user, NULL, 10);
    return user;
}

bool muster_doorman_saw_leave(const muster_doorman *doorman, muster_peer peer, int fd)
{
    return fd >= 0 && (size_t)fd < doorman->descriptors.count &&
           peer.number <= doorman->descriptors.items[fd].left_until;
}

muster_caller muster_doorman_meet(muster_doorman *doorman, const zmq_msg_t *part)
{
    const char *user = zmq_msg_gets(part, "User-Id");
    if (!user)
        return (muster_caller){0};
    char *rest;
    const muster_peer peer = {strtoull(user, &rest, 10)};
    const muster_owner owner = (muster_owner)strtoul(rest, NULL, 10);
    if (owner == MUSTER_KEYLESS_OWNER)
        return MUSTER_KEYLESS_CALLER;

    const muster_caller caller = {muster_keyring_role(doorman->keyring, owner), owner};
    const int fd = zmq_msg_get(part, ZMQ_SRCFD);
    if (fd >= 0 && !muster_doorman_saw_leave(doorman, peer, fd)) {
        descriptor *known = descriptor_of(doorman, (size_t)fd);
        *unheard_of(doorman, owner) -= !known->is_keyed;
        known->is_keyed = true;
        known->caller = caller;
        doorman->is_uneasy |= caller.role == MUSTER_NOBODY;
    }
    return caller;
}

void muster_doorman_review(muster_doorman *doorman)
{
    doorman->is_uneasy = true;
}

bool muster_doorman_is_uneasy(const muster_doorman *doorman)
{
    return doorman->is_uneasy;
}
