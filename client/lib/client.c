/* A client's life, from creation to taking leave of the daemon. */
#include "client/lib/client.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/random.h>
#include <unistd.h>

#include "client/lib/dial.h"
#include "client/lib/exchange.h"
#include "client/lib/paths/find.h"

const char *muster_version(void)
{
    return MUSTER_VERSION;
}

muster_status muster_client_create(muster_client **client, muster_error *error)
{
    muster_client *made = *client = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    muster_set_reconnect(made, USUAL_RECONNECT_S);
    made->interrupt = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (made->interrupt >= 0 && getentropy(&made->nonce, sizeof made->nonce) == 0)
        made->context = zmq_ctx_new();
    if (made->context)
        return MUSTER_OK;
    muster_status status = connection_failed(error);
    muster_client_destroy(made);
    *client = NULL;
    return status;
}

/* The daemon works in order, so its answer also shows that it has all that was sent before. */
static void take_leave(muster_client *client)
{
    comeback_disarm(client);
    responders_clear(client);
    outgoing_flush(client);
    if (client->has_registered || client->has_mailed) {
        Muster__DeregisterAgents agents = MUSTER__DEREGISTER_AGENTS__INIT;
        agents.all = true;
        exchange talk = {.to = MUSTER_AMS,
                         .request = REQUEST(DEREGISTER_AGENTS, deregister_agents, &agents)};
        exchange_tell(client, &talk, NULL);
    }
    connection_close(client);
    while (client->inbox.all.oldest)
        muster_free(&inbox_remove(client->inbox.all.oldest)->message);
    client->has_registered = client->has_mailed = false;
    client->untold.count = 0;
    ledger_clear(&client->ledger);
    client->comeback.mail_at_stake = false;
    client->connections++;
    client->links++;
}

void muster_client_destroy(muster_client *client)
{
    if (!client)
        return;
    muster_resume(client);
    take_leave(client);
    while (client->context && zmq_ctx_term(client->context) != 0 && errno == EINTR)
        continue;
    if (client->interrupt >= 0)
        close(client->interrupt);
    free(client);
}

muster_status muster_connect(muster_client *client, const char *endpoint, muster_error *error)
{
    take_leave(client);
    client->keys = client->next_keys;
    MUSTER_TRY(dial(client, endpoint, error));
    return comeback_arm(client, error);
}

void muster_interrupt(muster_client *client)
{
    int saved = errno;
    client->interrupted = true;
    eventfd_write(client->interrupt, 1);
    errno = saved;
}

void muster_resume(muster_client *client)
{
    eventfd_t count = 0;
    client->interrupted = false;
    eventfd_read(client->interrupt, &count);
    client->comeback.bars++;
    path_query_call_off(client);
    client->comeback.bars--;
}
