#include "client/lib/connection.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <time.h>

#include "base/clock.h"
#include "client/lib/client.h"

enum { HANDSHAKE_MS = 4000, SILENCE_S = 10 };

muster_status connection_failed(muster_error *error)
{
    return muster_fail(error, MUSTER_FAILED, "cannot talk to the daemon: %s", zmq_strerror(errno));
}

void connection_close(muster_client *client)
{
    if (client->bus) {
        zmq_socket_monitor(client->bus, NULL, 0);
        zmq_close(client->bus);
    }
    if (client->monitor)
        zmq_close(client->monitor);
    client->bus = client->monitor = NULL;
    client->silent_s = 0;
    client->probed = false;
}

double connection_deadline(double patience_s)
{
    return patience_s >= 0 ? muster_clock_s() + patience_s : INFINITY;
}

int64_t connection_date_ms(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void connection_set(void *socket, int option, int value)
{
    zmq_setsockopt(socket, option, &value, sizeof value);
}

void *connection_socket(muster_client *client, int type, const char *endpoint)
{
    void *socket = zmq_socket(client->context, type);
    if (socket && !keys_apply(&client->keys, socket, endpoint)) {
        zmq_close(socket);
        return NULL;
    }
    if (socket) {
        connection_set(socket, ZMQ_LINGER, 0);
        connection_set(socket, ZMQ_IPV6, strchr(endpoint, '[') != NULL);
        /* A daemon that came back would know nothing of what was asked of the old one. */
        connection_set(socket, ZMQ_RECONNECT_IVL, -1);
    }
    return socket;
}

static muster_status lose_daemon(muster_client *client, muster_error *error)
{
    connection_close(client);
    const bool keyed = *client->keys.server.text && connection_is_tcp(client->endpoint);
    return muster_fail(error, MUSTER_UNAVAILABLE,
                       "lost the daemon at %s: it has ended, or no longer answers%s",
                       client->endpoint, keyed ? ", or has revoked your key" : "");
}

static muster_status not_connected(muster_error *error)
{
    return muster_fail(error, MUSTER_UNAVAILABLE, "not connected; call muster_connect");
}

static muster_status interrupted(muster_error *error)
{
    return muster_fail(error, MUSTER_INTERRUPTED, "interrupted");
}

muster_status connection_check(const muster_client *client, muster_error *error)
{
    if (!client->bus)
        return not_connected(error);
    return client->interrupted ? interrupted(error) : MUSTER_OK;
}

static muster_status await_events(muster_client *client, void *socket, short events,
                                  double deadline_s, muster_error *error)
{
    MUSTER_TRY(connection_check(client, error));
    enum { INTERRUPT, MONITOR, WANTED };
    zmq_pollitem_t items[] = {
        [INTERRUPT] = {.fd = client->interrupt, .events = ZMQ_POLLIN},
        [MONITOR] = {.socket = client->monitor, .events = ZMQ_POLLIN},
        [WANTED] = {.socket = socket, .events = events},
    };
    for (double now_s = muster_clock_s();;) {
        double slice_s = fmax(0, fmin(deadline_s - now_s, CONNECTION_SLICE_S));
        if (zmq_poll(items, 3, (long)ceil(1000 * slice_s)) < 0) {
            if (errno != EINTR)
                return connection_failed(error);
        } else if (items[INTERRUPT].revents) {
            return interrupted(error);
        } else if (items[WANTED].revents) {
            client->silent_s = 0;
            return MUSTER_OK;
        } else if (items[MONITOR].revents || (client->silent_s += slice_s) >= SILENCE_S) {
            return lose_daemon(client, error); /* After the handshake, any news is bad news. */
        }
        if ((now_s = muster_clock_s()) >= deadline_s)
            return MUSTER_TIMEOUT;
    }
}

muster_status connection_await(muster_client *client, void *socket, double deadline_s,
                               muster_error *error)
{
    return await_events(client, socket, ZMQ_POLLIN, deadline_s, error);
}

bool connection_receive(muster_client *client, zmq_msg_t *part)
{
    zmq_msg_init(part);
    if (!client->bus || zmq_msg_recv(part, client->bus, ZMQ_DONTWAIT) < 0)
        return false;
    client->silent_s = 0;
    client->probed = false;
    return true;
}

muster_status connection_send(muster_client *client, zmq_msg_t *part, muster_error *error)
{
    if (!client->bus)
        return not_connected(error);
    while (zmq_msg_send(part, client->bus, ZMQ_DONTWAIT) < 0) {
        if (errno != EINTR && errno != EAGAIN)
            return connection_failed(error);
        MUSTER_TRY(await_events(client, client->bus, ZMQ_POLLOUT, INFINITY, error));
    }
    return MUSTER_OK;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool connection_is_tcp(const char *endpoint)
{
    return starts_with(endpoint, "tcp://");
}

static bool ends_with_port(const char *endpoint)
{
    const char *digits = strrchr(endpoint, ':') + 1;
    long port = strtol(digits, NULL, 10);
    return !digits[strspn(digits, "0123456789")] && port > 0 && port <= UINT16_MAX;
}

static muster_status not_an_endpoint(const char *endpoint, muster_error *error)
{
    return muster_fail(error, MUSTER_INVALID,
                       "'%s' is not an endpoint; write ipc://PATH or tcp://HOST:PORT", endpoint);
}

static muster_status check_endpoint(const char *endpoint, muster_error *error)
{
    size_t longest_path = sizeof((struct sockaddr_un){0}).sun_path - 1;
    bool ipc = starts_with(endpoint, "ipc://"), tcp = connection_is_tcp(endpoint);
    if (ipc && strlen(endpoint) - strlen("ipc://") > longest_path)
        return muster_fail(error, MUSTER_INVALID,
                           "'%s' is too long for a socket; choose a path of at most %zu bytes",
                           endpoint, longest_path);
    if (ipc || (tcp && ends_with_port(endpoint) && strlen(endpoint) < MAX_ENDPOINT_BYTES))
        return MUSTER_OK;
    return not_an_endpoint(endpoint, error);
}

static muster_status open_sockets(muster_client *client, muster_error *error)
{
    char address[48];
    snprintf(address, sizeof address, "inproc://monitor-%" PRIu64, ++client->serial);
    int events = ZMQ_EVENT_HANDSHAKE_SUCCEEDED | HANDSHAKE_FAILURES | ZMQ_EVENT_DISCONNECTED |
                 ZMQ_EVENT_CLOSED;
    client->bus = connection_socket(client, ZMQ_DEALER, client->endpoint);
    client->monitor = connection_socket(client, ZMQ_PAIR, address);
    if (!client->bus || !client->monitor || zmq_socket_monitor(client->bus, address, events) != 0 ||
        zmq_connect(client->monitor, address) != 0)
        return connection_failed(error);
    /* The daemon takes a client that does not read for frozen, and bounds its mailboxes. */
    connection_set(client->bus, ZMQ_RCVHWM, 0);
    if (zmq_connect(client->bus, client->endpoint) != 0)
        return not_an_endpoint(client->endpoint, error);
    return MUSTER_OK;
}

static muster_status await_handshake(muster_client *client, muster_error *error)
{
    double deadline_s = connection_deadline(HANDSHAKE_MS / 1000.0);
    muster_status status = connection_await(client, client->monitor, deadline_s, error);
    uint16_t event = 0;
    if (status == MUSTER_OK) { /* The first part starts with the event; the second is an address. */
        zmq_recv(client->monitor, &event, sizeof event, ZMQ_DONTWAIT);
        zmq_recv(client->monitor, NULL, 0, ZMQ_DONTWAIT);
    } else if (status != MUSTER_TIMEOUT && status != MUSTER_UNAVAILABLE) {
        return status;
    }
    if (event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED)
        return MUSTER_OK;
    MUSTER_TRY(keys_judge_handshake(&client->keys, event, client->endpoint, error));
    return muster_fail(error, MUSTER_UNAVAILABLE,
                       "no daemon answers at %s; start one with 'musterd --listen %s'",
                       client->endpoint, client->endpoint);
}

static muster_status connect_to(muster_client *client, const char *endpoint, muster_error *error)
{
    MUSTER_TRY(check_endpoint(endpoint, error));
    snprintf(client->endpoint, sizeof client->endpoint, "%s", endpoint);
    muster_status status = open_sockets(client, error);
    if (status == MUSTER_OK)
        status = await_handshake(client, error);
    if (status != MUSTER_OK)
        connection_close(client);
    return status;
}

static muster_status connect_to_default(muster_client *client, muster_error *error)
{
    const char *folders[] = {getenv("XDG_RUNTIME_DIR"), "/run"};
    char tried[MAX_ENDPOINT_BYTES] = "";
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        if (!folders[i] || folders[i][0] != '/')
            continue;
        char endpoint[MAX_ENDPOINT_BYTES];
        snprintf(endpoint, sizeof endpoint, "ipc://%s/muster/bus", folders[i]);
        muster_status status = connect_to(client, endpoint, error);
        if (status != MUSTER_UNAVAILABLE && status != MUSTER_INVALID)
            return status;
        size_t used = strlen(tried);
        snprintf(tried + used, sizeof tried - used, "%s%.128s", used ? " or " : "", endpoint);
    }
    return muster_fail(error, MUSTER_UNAVAILABLE,
                       "no daemon answers at %s; start musterd, or name its endpoint", tried);
}

muster_status connection_open(muster_client *client, const char *endpoint, muster_error *error)
{
    return endpoint ? connect_to(client, endpoint, error) : connect_to_default(client, error);
}
