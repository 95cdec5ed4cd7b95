#include "client/lib/connection.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "client/lib/client.h"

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
        /* ZeroMQ would come back unnoticed, to a daemon that knows nothing of this client. */
        connection_set(socket, ZMQ_RECONNECT_IVL, -1);
    }
    return socket;
}

muster_status connection_lose(muster_client *client, muster_error *error)
{
    connection_close(client);
    if (comeback_is_armed(client)) {
        comeback_begin(client);
        return MUSTER_TIMEOUT;
    }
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
    if (!client->bus && !client->comeback.is_away)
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
        } else if (socket != client->monitor &&
                   (items[MONITOR].revents ||
                    (client->silent_s += slice_s) >= CONNECTION_SILENCE_S)) {
            return connection_lose(client, error); /* After the handshake, any news is bad news. */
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
    if (!client->bus || client->comeback.is_away ||
        zmq_msg_recv(part, client->bus, ZMQ_DONTWAIT) < 0)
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

bool connection_is_tcp(const char *endpoint)
{
    return strncmp(endpoint, "tcp://", strlen("tcp://")) == 0;
}
