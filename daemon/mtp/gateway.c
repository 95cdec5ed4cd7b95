#include "daemon/mtp/gateway.h"
#include "base/doorway.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "daemon/log.h"
#include "daemon/mtp/address.h"
#include "daemon/mtp/desk.h"
#include "daemon/mtp/reception.h"
#include "daemon/names.h"
#include "proto/fipa/sl/bounce.h"

enum { ENVELOPES_A_TURN = 64 };

struct muster_gateway {
    muster_home home;
    muster_doorway doorway;
    muster_routes routes;
    muster_uplink uplink;
    muster_desk desk;
    CURLM *multi;
    muster_courier *courier;
    muster_reception *reception;
    pthread_t thread;
    bool running;
};

static muster_status check_sender(const muster_gateway *gateway, const Muster__AgentId *sender,
                                  muster_error *error)
{
    if (!sender || !*sender->name)
        return MUSTER_OK;
    if (muster_is_at_home(sender->name, &gateway->home))
        return muster_fail(error, MUSTER_REFUSED,
                           "the sender '%.300s' would pass for an agent of this platform, '%s'; it "
                           "must be name@platform, and each platform needs a name of its own",
                           sender->name, gateway->home.name);
    return muster_check_foreign_name(sender->name, gateway->home.name, error);
}

/* Mail is never passed on to a third platform. */
static muster_status check_receivers(const muster_gateway *gateway,
                                     const muster_xml_envelope *envelope, muster_error *error)
{
    if (envelope->n_intended > MUSTER_MAX_RECEIVERS)
        return muster_fail(error, MUSTER_INVALID, "a message may have up to %d receivers",
                           MUSTER_MAX_RECEIVERS);
    for (size_t i = 0; i < envelope->n_intended; i++)
        if (muster_is_at_home(envelope->intended[i]->name, &gateway->home))
            return MUSTER_OK;
    return muster_fail(error, MUSTER_NOT_FOUND, "this platform is '%s', so '%.300s' is not here",
                       gateway->home.name, envelope->intended[0]->name);
}

static muster_status deliver(muster_gateway *gateway, Muster__Message message, char *receiver,
                             muster_arena *arena, muster_error *error)
{
    bool ams = muster_is_called(receiver, MUSTER_AMS), df = muster_is_called(receiver, MUSTER_DF);
    bool native = strcmp(message.language, MUSTER_LANGUAGE) == 0 &&
                  message.performative != MUSTER__PERFORMATIVE__FAILURE &&
                  message.performative != MUSTER__PERFORMATIVE__NOT_UNDERSTOOD;
    if ((ams || df) && !native)
        return muster_desk_receive(&gateway->desk, &message, ams ? MUSTER_ASK_AMS : MUSTER_ASK_DF,
                                   error);
    muster_bounce_from_sl(&message, arena);
    message.delivered_to = receiver;
    muster_uplink_send(&gateway->uplink, &message);
    return MUSTER_OK;
}

static muster_status on_parcel(void *context, muster_parcel *parcel, muster_arena *arena,
                               muster_error *error)
{
    muster_gateway *gateway = context;
    const muster_xml_envelope *envelope = &parcel->envelope;
    MUSTER_TRY(check_sender(gateway, parcel->message->sender, error));
    MUSTER_TRY(check_sender(gateway, envelope->from, error));
    MUSTER_TRY(check_receivers(gateway, envelope, error));
    if (envelope->from)
        muster_routes_learn(&gateway->routes, envelope->from);
    muster_routes_learn(&gateway->routes, parcel->message->sender);

    char *served[MUSTER_MAX_RECEIVERS];
    for (size_t i = 0; i < envelope->n_intended; i++) {
        served[i] = muster_agent_id_abroad(envelope->intended[i], &gateway->home, arena)->name;
        bool wanted = muster_is_at_home(served[i], &gateway->home);
        for (size_t before = 0; before < i; before++)
            wanted &= strcmp(served[before], served[i]) != 0;
        if (wanted)
            MUSTER_TRY(deliver(gateway, *parcel->message, served[i], arena, error));
    }
    return MUSTER_OK;
}

static void on_report(void *context, muster_ticket ticket, const muster_error *failure)
{
    muster_gateway *gateway = context;
    if (ticket.serial) {
        muster_uplink_settle(&gateway->uplink, ticket.serial, failure);
    } else if (failure) {
        muster_log_warning("an answer to another platform was not sent: %s", failure->message);
        muster_desk_lose(&gateway->desk, ticket.subscription);
    }
}

static void send_abroad(muster_gateway *gateway, Muster__Message message)
{
    muster_arena arena = {0};
    const Muster__AgentId *receiver = muster_agent_id_create(&arena, message.delivered_to);
    for (size_t i = message.n_receivers; i-- > 0;)
        if (strcmp(message.receivers[i]->name, message.delivered_to) == 0)
            receiver = message.receivers[i];
    muster_bounce_to_sl(&message, &gateway->home, &arena);
    muster_ticket ticket = {.serial = message.serial};
    muster_error error;
    if (muster_courier_send(gateway->courier, &message, receiver, ticket, &error) != MUSTER_OK)
        on_report(gateway, ticket, &error);
    muster_arena_release(&arena);
}

static void read_bus(muster_gateway *gateway)
{
    for (int turn = 0; turn < ENVELOPES_A_TURN; turn++) {
        Muster__Envelope *envelope = muster_uplink_receive(&gateway->uplink);
        if (!envelope)
            return;
        for (size_t i = 0; i < envelope->n_messages; i++)
            if (!muster_desk_hear(&gateway->desk, envelope->messages[i]))
                send_abroad(gateway, *envelope->messages[i]);
        muster__envelope__free_unpacked(envelope, NULL);
    }
}

static void *serve(void *context)
{
    muster_gateway *gateway = context;
    while (!gateway->uplink.closing) {
        muster_reception_work(gateway->reception);
        read_bus(gateway);
        muster_courier_work(gateway->courier);

        struct curl_waitfd others[] = {
            {.fd = muster_reception_fd(gateway->reception), .events = CURL_WAIT_POLLIN},
            {.fd = muster_uplink_fd(&gateway->uplink), .events = CURL_WAIT_POLLIN},
        };
        if (!muster_uplink_has_mail(&gateway->uplink))
            curl_multi_poll(gateway->multi, others, MUSTER_COUNT_OF(others),
                            muster_reception_patience_ms(gateway->reception), NULL);
    }
    return NULL;
}

static muster_status start(muster_gateway *gateway, const muster_gateway_def *def,
                           muster_error *error)
{
    gateway->multi = curl_multi_init();
    if (!gateway->multi)
        return muster_fail(error, MUSTER_FAILED, "cannot start libcurl");
    for (size_t i = 0; i < def->peer_count; i++)
        MUSTER_TRY(muster_routes_add_peer(&gateway->routes, def->peers[i], error));
    const muster_doorway_def door = {
        .address = def->address,
        .flag = "--mtp",
        .path = "/acc",
        .mend = "FIPA's HTTP transport has no keys, so use 127.0.0.1, and reach that through a "
                "tunnel such as ssh",
    };
    MUSTER_TRY(muster_doorway_open(&door, &gateway->doorway, error));
    MUSTER_TRY(
        muster_reception_open(gateway->doorway.fd, on_parcel, gateway, &gateway->reception, error));
    gateway->home = (muster_home){def->platform_name, gateway->doorway.url};
    muster_courier_def courier = {&gateway->home, &gateway->routes, gateway->multi, on_report,
                                  gateway};
    MUSTER_TRY(muster_courier_open(&courier, &gateway->courier, error));
    MUSTER_TRY(muster_uplink_open(&gateway->uplink, error));
    muster_desk_start(&gateway->desk, (muster_errand_means){&gateway->home, &gateway->routes,
                                                            gateway->courier, &gateway->uplink});

    gateway->running = pthread_create(&gateway->thread, NULL, serve, gateway) == 0;
    if (!gateway->running)
        return muster_fail(error, MUSTER_FAILED, "cannot start the gateway's thread");
    return MUSTER_OK;
}

muster_status muster_gateway_open(const muster_gateway_def *def, muster_gateway **gateway,
                                  muster_error *error)
{
    if (curl_global_init(CURL_GLOBAL_NOTHING) != CURLE_OK)
        return muster_fail(error, MUSTER_FAILED, "cannot start libcurl");
    muster_gateway *made = MUSTER_NEW(muster_gateway, 1);
    muster_status status = start(made, def, error);
    if (status == MUSTER_OK)
        *gateway = made;
    else
        muster_gateway_close(made);
    return status;
}

void muster_gateway_close(muster_gateway *gateway)
{
    if (!gateway)
        return;
    if (gateway->running) {
        gateway->uplink.closing = true;
        curl_multi_wakeup(gateway->multi);
        pthread_join(gateway->thread, NULL);
    }
    muster_reception_close(gateway->reception);
    muster_desk_release(&gateway->desk);
    muster_courier_close(gateway->courier);
    muster_uplink_close(&gateway->uplink);
    muster_routes_release(&gateway->routes);
    curl_multi_cleanup(gateway->multi);
    curl_global_cleanup();
    free(gateway);
}

const char *muster_gateway_url(const muster_gateway *gateway)
{
    return gateway->doorway.url;
}
