#include "daemon/post/connections.h"

#include <linux/sockios.h>
#include <math.h>
#include <sys/ioctl.h>

#include "base/memory.h"
#include "daemon/quotas.h"

/* A client that was sent more envelopes than this between two probes is being kept busy. */
enum { BUSY_ENVELOPES = 32 };

struct muster_connections {
    muster_origin home;
    MUSTER_ARRAY(muster_connection *) all, pending;
};

muster_connections *muster_connections_create(const muster_origin *home)
{
    return muster_copy(&(muster_connections){.home = *home}, 1, sizeof(muster_connections));
}

static void release(muster_connection *connection)
{
    muster_backlog_clear(&connection->backlog);
    zframe_destroy(&connection->def.routing_id);
    free(connection);
}

void muster_connections_destroy(muster_connections *connections)
{
    for (size_t i = 0; i < connections->all.count; i++)
        release(connections->all.items[i]);
    free(connections->all.items);
    free(connections->pending.items);
    free(connections);
}

muster_connection *muster_connections_add(muster_connections *connections,
                                          const muster_connection_def *def)
{
    muster_connection *added = MUSTER_NEW(muster_connection, 1);
    added->def = *def;
    added->silent_since_s = added->suspect_since_s = INFINITY;

    MUSTER_PUSH(connections->all, added);
    muster_connection **first = connections->all.items, **at = first + connections->all.count - 1;
    for (; at > first && at[-1]->def.peer.number > def->peer.number; at--)
        *at = at[-1];
    return *at = added;
}

static int compare_peer(const void *peer, const void *item)
{
    uint64_t a = ((const muster_peer *)peer)->number;
    uint64_t b = (*(muster_connection *const *)item)->def.peer.number;
    return (a > b) - (a < b);
}

muster_connection *muster_connections_find(const muster_connections *connections, muster_peer peer)
{
    if (connections->all.count == 0)
        return NULL;
    muster_connection **found = bsearch(&peer, connections->all.items, connections->all.count,
                                        sizeof(muster_connection *), compare_peer);
    return found ? *found : NULL;
}

muster_connection *const *muster_connections_all(const muster_connections *connections,
                                                 size_t *count)
{
    *count = connections->all.count;
    return connections->all.items;
}

void muster_connection_close(muster_connection *connection, double now_s)
{
    connection->closed = true;
    connection->silent_since_s = fmin(connection->silent_since_s, now_s);
    muster_backlog_clear(&connection->backlog);
}

/* ---- Sending ---- */

uint8_t *muster_connections_extend(muster_connections *connections, muster_connection *to,
                                   muster_cargo cargo, size_t size)
{
    assert(!to->closed);
    if (!to->is_pending)
        MUSTER_PUSH(connections->pending, to);
    to->is_pending = true;
    return muster_backlog_extend(&to->backlog, cargo, size);
}

void muster_connections_answer(muster_connections *connections, muster_connection *to,
                               zframe_t *envelope)
{
    size_t size = zframe_size(envelope);
    if (to->backlog.bytes[MUSTER_CARGO_ANSWER] > MUSTER_MAX_BACKLOG_BYTES)
        to->dropped++;
    else if (!to->closed)
        memcpy(muster_connections_extend(connections, to, MUSTER_CARGO_ANSWER, size),
               zframe_data(envelope), size);
}

static void confess_drops(const muster_connections *connections, muster_connection *to)
{
    muster_error error;
    muster_status status = muster_fail(
        &error, MUSTER_FAILED,
        "%zu messages to this connection were dropped, since it left over %d MiB unread",
        to->dropped, MUSTER_MAX_BACKLOG_BYTES >> 20);
    muster_letter letter = muster_letter_blank(&connections->home, to->def.peer);
    muster_letter_fail(&letter, status, &error);
    to->dropped = 0;
}

bool muster_connections_flush(muster_connections *connections)
{
    size_t kept = 0;
    bool confessed = false;
    for (size_t i = 0; i < connections->pending.count; i++) {
        muster_connection *to = connections->pending.items[i];
        while (muster_backlog_send(&to->backlog, to->def.router, to->def.routing_id))
            to->sent++;
        if (to->dropped > 0 && to->backlog.bytes[MUSTER_CARGO_ANSWER] == 0) {
            confess_drops(connections, to);
            confessed = true;
        }
        to->is_pending = to->backlog.first;
        if (to->is_pending)
            connections->pending.items[kept++] = to;
    }
    connections->pending.count = kept;
    return kept > 0 || confessed;
}

void muster_connections_adjourn(muster_connections *connections)
{
    muster_connections_flush(connections);
    for (size_t i = 0; i < connections->all.count; i++)
        if (connections->all.items[i]->has_session)
            muster_connection_close(connections->all.items[i], 0);
}

/* ---- Signs of life ---- */

/* A client's ZeroMQ thread empties its socket however busy the application is, so bytes that stay
 * in the kernel mean a frozen process. ZMTP's heartbeats would say the same, but libzmq 4.3 aborts
 * when a peer that it has stopped reading from dies between two of them. */
static void probe(muster_connections *connections, muster_connection *client, double now_s)
{
    int unread = 0;
    ioctl(client->def.fd, SIOCOUTQ, &unread);
    bool lives = unread == 0 || unread < client->unread || client->has_spoken ||
                 client->sent > BUSY_ENVELOPES;
    client->unread = unread;
    client->has_spoken = false;
    client->sent = 0;

    /* It takes two probes, since the first may have met an envelope that was just leaving. */
    client->silent_since_s = lives ? INFINITY : client->suspect_since_s;
    client->suspect_since_s = lives ? INFINITY : fmin(client->suspect_since_s, now_s);
    if (unread == 0)
        muster_connections_extend(connections, client, MUSTER_CARGO_ANSWER, 0);
}

void muster_connections_sweep(muster_connections *connections, double now_s)
{
    size_t kept = 0;
    for (size_t i = 0; i < connections->all.count; i++) {
        muster_connection *client = connections->all.items[i];
        if (client->container && !client->closed && !client->def.is_gateway)
            probe(connections, client, now_s);
        if (client->closed && !client->container && !client->intake && !client->is_pending)
            release(client);
        else
            connections->all.items[kept++] = client;
    }
    connections->all.count = kept;
}
