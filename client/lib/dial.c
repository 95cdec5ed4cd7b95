#include "client/lib/dial.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "client/lib/client.h"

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
    bool ipc = strncmp(endpoint, "ipc://", strlen("ipc://")) == 0,
         tcp = connection_is_tcp(endpoint);
    if (ipc && strlen(endpoint) - strlen("ipc://") > longest_path)
        return muster_fail(error, MUSTER_INVALID,
                           "'%s' is too long for a socket; choose a path of at most %zu bytes",
                           endpoint, longest_path);
    if (ipc || (tcp && ends_with_port(endpoint) && strlen(endpoint) < MAX_ENDPOINT_BYTES))
        return MUSTER_OK;
    return not_an_endpoint(endpoint, error);
}

muster_status dial_begin(muster_client *client, muster_error *error)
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

muster_status dial_await(muster_client *client, double deadline_s, int *event, muster_error *error)
{
    MUSTER_TRY(connection_await(client, client->monitor, deadline_s, error));
    uint16_t first = 0; /* The first part starts with the event; the second is an address. */
    zmq_recv(client->monitor, &first, sizeof first, ZMQ_DONTWAIT);
    zmq_recv(client->monitor, NULL, 0, ZMQ_DONTWAIT);
    *event = first;
    return MUSTER_OK;
}

static bool is_forbidden(const char *endpoint)
{
    return !connection_is_tcp(endpoint) && access(endpoint + strlen("ipc://"), W_OK) != 0 &&
           errno == EACCES;
}

static muster_status await_handshake(muster_client *client, muster_error *error)
{
    int event = 0;
    muster_status status = dial_await(client, connection_deadline(DIAL_PATIENCE_S), &event, error);
    if (status != MUSTER_OK && status != MUSTER_TIMEOUT)
        return status;
    if (event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED)
        return MUSTER_OK;
    MUSTER_TRY(keys_judge_handshake(&client->keys, event, client->endpoint, error));
    if (is_forbidden(client->endpoint))
        return muster_fail(error, MUSTER_UNAVAILABLE,
                           "you may not use the socket %s; join the group that owns it",
                           client->endpoint);
    return muster_fail(error, MUSTER_UNAVAILABLE,
                       "no daemon answers at %s; start one with 'musterd --listen %s'",
                       client->endpoint, client->endpoint);
}

static muster_status connect_to(muster_client *client, const char *endpoint, muster_error *error)
{
    MUSTER_TRY(check_endpoint(endpoint, error));
    snprintf(client->endpoint, sizeof client->endpoint, "%s", endpoint);
    muster_status status = dial_begin(client, error);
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
        const bool is_last = i + 1 == sizeof folders / sizeof *folders;
        if ((status != MUSTER_UNAVAILABLE && status != MUSTER_INVALID) ||
            (is_last && is_forbidden(endpoint)))
            return status;
        size_t used = strlen(tried);
        snprintf(tried + used, sizeof tried - used, "%s%.128s", used ? " or " : "", endpoint);
    }
    return muster_fail(error, MUSTER_UNAVAILABLE,
                       "no daemon answers at %s; start musterd, or name its endpoint", tried);
}

muster_status dial(muster_client *client, const char *endpoint, muster_error *error)
{
    return endpoint ? connect_to(client, endpoint, error) : connect_to_default(client, error);
}
