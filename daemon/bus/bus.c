#include "daemon/bus/bus.h"

#include <math.h>

#include "base/clock.h"
#include "daemon/ams/homecoming.h"
#include "daemon/ams/life.h"
#include "daemon/bus/entrance.h"
#include "daemon/bus/router.h"
#include "daemon/bus/stream.h"
#include "daemon/monitor/notify.h"
#include "daemon/mtp/gateway.h"

#define SWEEP_S 1.0
#define RETRY_S 0.004 /* A ROUTER does not tell when one peer has room again. */
#define SHUTDOWN_PATIENCE_S 1.0

enum { SUBSCRIPTIONS_PER_TURN = 64 };

/* The poller's items. After the listeners' routers come the gateway's, and the doorman's sockets.
 */
enum { STOP, OUTBOX, PROBE, STREAM, ROUTERS };

struct muster_bus {
    muster_post post;
    muster_ams *ams;
    muster_keyring *keyring;
    muster_entrance entrance;
    muster_stream *stream;
    muster_probe *probe; /* May be NULL. */
    muster_listener listeners[MUSTER_MAX_LISTENERS];
    size_t listener_count;
    muster_poller poller;
    double sweep_s, lease_s; /* When each is next due. */
};

/* ---- From the daemon's own agents ---- */

static void send_parcel(muster_bus *bus, muster_parcel *parcel)
{
    const muster_connection *tied;
    switch (parcel->type) {
    case MUSTER_PARCEL_ENVELOPE:
        muster_post_answer(&bus->post, parcel->peer, parcel->bytes);
        if (parcel->peer.number == 0)
            muster_route_back(bus->ams, parcel->bytes);
        break;
    case MUSTER_PARCEL_TIE:
        tied = muster_connections_find(bus->post.connections, parcel->peer);
        if (!tied || tied->closed)
            muster_ams_forget(bus->ams, parcel->peer);
        break;
    case MUSTER_PARCEL_FRAME:
        muster_stream_publish(bus->stream, parcel->feed, &parcel->frames);
        bus->poller.stirred[STREAM] = true;
        break;
    case MUSTER_PARCEL_DF_STORED:
        muster_df_settle(bus->ams->df);
        break;
    case MUSTER_PARCEL_MAIL:
        muster_route(bus->ams, NULL, zframe_data(parcel->bytes), zframe_size(parcel->bytes));
        break;
    }
}

/* Returns whether there were any, which may have caused more. */
static bool send_parcels(muster_bus *bus)
{
    muster_parcel *parcel = muster_outbox_collect(bus->post.home.outbox);
    if (!parcel)
        return false;
    muster_worlds_survey(&bus->ams->worlds); /* Before a world's creator hears that it is up. */
    for (; parcel; parcel = muster_parcel_destroy(parcel))
        send_parcel(bus, parcel);
    return true;
}

static void after_message(void *bus)
{
    send_parcels(bus);
}

/* ---- Opening and closing ---- */

/* Left alone, czmq would take over signals, and log to standard output. */
static void tame_czmq(void)
{
    zsys_handler_set(NULL);
    zsys_set_logstream(stderr);
}

static muster_status open_sockets(muster_bus *bus, const muster_bus_def *def, muster_error *error)
{
    for (size_t i = 0; i < def->endpoint_count; i++)
        MUSTER_TRY(muster_endpoint_check(&def->endpoints[i], def->keyring, error));
    bus->entrance.doorman = muster_doorman_create(def->keyring);
    bus->stream = bus->entrance.doorman ? muster_stream_create(&bus->ams->worlds) : NULL;
    if (!bus->stream ||
        !muster_doorman_watch(bus->entrance.doorman, muster_stream_socket(bus->stream)))
        return muster_fail(error, MUSTER_FAILED, "cannot open a socket: %s", zmq_strerror(errno));
    for (size_t i = 0; i < def->endpoint_count; i++)
        MUSTER_TRY(muster_listener_open(&bus->listeners[bus->listener_count++], &def->endpoints[i],
                                        bus->entrance.doorman, muster_stream_socket(bus->stream),
                                        error));
    return MUSTER_OK;
}

muster_status muster_bus_open(const muster_bus_def *def, muster_bus **bus, muster_error *error)
{
    tame_czmq();
    muster_outbox *outbox = muster_outbox_create();
    if (!outbox)
        return muster_fail(error, MUSTER_FAILED, "cannot open the bus: %m");

    muster_bus *opened = MUSTER_NEW(muster_bus, 1);
    opened->keyring = def->keyring;
    opened->post = muster_post_open(outbox, def->platform_name);
    opened->ams = muster_ams_create(&opened->post, def->platform, def->spool_folder);
    opened->ams->worlds.state_folder = def->state_folder;
    opened->ams->worlds.keyring = def->keyring;
    opened->entrance.intakes =
        (muster_intakes){.ams = opened->ams, .after_message = after_message, .context = opened};

    muster_status status = MUSTER_OK;
    if (def->state_folder)
        status = muster_df_start_storing(opened->ams->df, def->state_folder, def->keyring, outbox,
                                         error);
    if (status == MUSTER_OK)
        status = open_sockets(opened, def, error);
    if (status == MUSTER_OK)
        status = muster_ams_recall_worlds(opened->ams, error);
    if (status == MUSTER_OK)
        *bus = opened;
    else
        muster_bus_close(opened);
    return status;
}

const char *muster_bus_endpoint(const muster_bus *bus, size_t index)
{
    return bus->listeners[index].endpoint.bus;
}

muster_status muster_bus_admit_gateway(muster_bus *bus, const char *address, bool may_command,
                                       muster_error *error)
{
    bus->entrance.gateway = muster_router_create();
    if (!bus->entrance.gateway ||
        zmq_bind(zsock_resolve(bus->entrance.gateway), MUSTER_GATEWAY_ENDPOINT) != 0)
        return muster_fail(error, MUSTER_FAILED, "cannot open a socket for the gateway: %s",
                           zmq_strerror(errno));
    bus->ams->mtp_address = muster_copy_text(address);
    muster_connection_def def = {
        .peer = MUSTER_GATEWAY_PEER,
        .caller = {bus->keyring ? MUSTER_USER : MUSTER_ADMINISTRATOR, MUSTER_GATEWAY_OWNER},
        .router = bus->entrance.gateway,
        .routing_id = zframe_from(MUSTER_GATEWAY_ID),
        .fd = -1,
        .stream_endpoint = "",
        .is_gateway = true,
        .may_command = may_command,
    };
    muster_connections_add(bus->post.connections, &def);
    return MUSTER_OK;
}

void muster_bus_admit_probe(muster_bus *bus, muster_probe *probe)
{
    bus->probe = probe;
}

bool muster_bus_close(muster_bus *bus)
{
    muster_connections_adjourn(bus->post.connections);
    muster_intakes_close(&bus->entrance.intakes);
    bool ended = muster_ams_stop(bus->ams, SHUTDOWN_PATIENCE_S);
    send_parcels(bus);
    send_parcels(bus);
    muster_connections_flush(bus->post.connections);
    muster_doorman_destroy(bus->entrance.doorman);
    muster_stream_destroy(bus->stream);
    zsock_destroy(&bus->entrance.gateway);
    for (size_t i = 0; i < bus->listener_count; i++)
        muster_listener_close(&bus->listeners[i]);
    zsys_shutdown();
    if (!ended)
        return false;

    muster_ams_destroy(bus->ams);
    muster_post_close(&bus->post);
    muster_outbox_destroy(bus->post.home.outbox);
    free(bus);
    return true;
}

/* ---- The loop ---- */

/* Does what is due. Returns when the next thing will be. */
static double keep_time(muster_bus *bus, double now_s)
{
    if (now_s >= bus->sweep_s) {
        muster_connections_sweep(bus->post.connections, now_s);
        muster_sniffers_sweep(&bus->post.sniffers);
        muster_stream_repeat(bus->stream);
        bus->poller.stirred[STREAM] = true;
        muster_worlds_survey(&bus->ams->worlds);
        muster_notify_status(bus->ams->worlds.count, zhashx_size(bus->ams->registry.by_name));
        bus->sweep_s = now_s + SWEEP_S;
        bus->lease_s = 0;
    }
    if (now_s >= bus->lease_s)
        bus->lease_s = muster_life_expire(bus->ams, now_s);
    return fmin(fmin(bus->sweep_s, bus->lease_s),
                fmin(muster_df_expire(bus->ams->df, now_s), muster_notify_keep_time(now_s)));
}

/* Returns how long the bus may then sleep. */
static double work(muster_bus *bus)
{
    bool busy = muster_intakes_work(&bus->entrance.intakes);
    double now_s = muster_clock_s(), idle_s = keep_time(bus, now_s) - now_s;
    if (send_parcels(bus))
        busy |= send_parcels(bus);
    if (muster_connections_flush(bus->post.connections))
        idle_s = fmin(idle_s, RETRY_S);
    return busy ? 0 : fmax(idle_s, 0);
}

/* Returns the first of the doorman's items. */
static size_t fill_poller(muster_bus *bus, int stop_fd)
{
    muster_poller *poller = &bus->poller;
    *poller = (muster_poller){0};
    muster_poller_add_file(poller, stop_fd);
    muster_poller_add_file(poller, muster_outbox_fd(bus->post.home.outbox));
    muster_poller_add_file(poller, bus->probe ? muster_probe_fd(bus->probe) : -1);
    muster_poller_add_socket(poller, muster_stream_socket(bus->stream));
    for (size_t i = 0; i < bus->listener_count; i++)
        muster_poller_add_socket(poller, bus->listeners[i].router);
    if (bus->entrance.gateway)
        muster_poller_add_socket(poller, bus->entrance.gateway);
    size_t doors = poller->count;
    muster_doorman_join(bus->entrance.doorman, poller);
    return doors;
}

static void attend_doors(muster_bus *bus, size_t doors)
{
    bool *stirred = &bus->poller.stirred[doors];
    size_t count = bus->poller.count - doors;
    if (!memchr(stirred, true, count) && !muster_doorman_is_uneasy(bus->entrance.doorman))
        return;
    memset(stirred, true, count);
    if (muster_entrance_attend(&bus->entrance))
        bus->lease_s = 0;
}

void muster_bus_serve(muster_bus *bus, int stop_fd)
{
    size_t doors = fill_poller(bus, stop_fd);
    bool *stirred = bus->poller.stirred;
    while (!stirred[STOP]) {
        if (muster_doorman_is_uneasy(bus->entrance.doorman)) /* Before any more is sent. */
            attend_doors(bus, doors);
        muster_poller_wait(&bus->poller, work(bus));
        if (stirred[PROBE])
            muster_probe_answer(bus->probe, bus->ams);
        attend_doors(bus, doors);
        for (size_t i = 0; ROUTERS + i < doors; i++) {
            if (stirred[ROUTERS + i])
                muster_entrance_receive(&bus->entrance,
                                        i < bus->listener_count ? &bus->listeners[i] : NULL);
            stirred[ROUTERS + i] = true; /* Any of them may be sent on. */
        }
        for (int turn = 0; stirred[STREAM] && turn < SUBSCRIPTIONS_PER_TURN; turn++)
            if (!muster_stream_receive(bus->stream, bus->entrance.doorman))
                break;
    }
}

void muster_bus_reread_keys(muster_bus *bus)
{
    muster_keyring_reread(bus->keyring);
    muster_entrance_review(&bus->entrance, bus->keyring);
}
