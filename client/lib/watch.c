/* A subscription to a world's frames. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zmq.h>

#include "client/lib/client.h"
#include "client/lib/exchange.h"
#include "client/lib/mail/incoming.h"
#include "client/lib/options.h"

/* A frame of a million people is 12 MB, so few may wait to be read. */
enum { WAITING_FRAMES = 8 };

struct muster_watch {
    muster_client *client;
    void *socket;
    uint64_t serial;       /* Of the last frame. */
    bool more_floors;      /* Its message has further parts. */
    answer_builder memory; /* Holds that frame. */
    muster_crowd crowd;
    muster_frame frame;
};

static muster_status pack_topic(const char *world, const muster_watch_options *given,
                                uint8_t *topic, size_t *size, muster_error *error)
{
    muster_watch_options options;
    MUSTER_TRY(options_read(given, &options, sizeof options, error));
    MUSTER_TRY(exchange_check_name("a world", world, error));
    Muster__Watch watch = MUSTER__WATCH__INIT;
    watch.world = (char *)world;
    watch.fps = options.fps;
    if (options.floor) {
        MUSTER_TRY(exchange_check_name("a floor", options.floor, error));
        watch.floor = (char *)options.floor;
    }
    Muster__Region region = MUSTER__REGION__INIT;
    if (options.region) {
        region.min_x = options.region->min_x;
        region.min_y = options.region->min_y;
        region.max_x = options.region->max_x;
        region.max_y = options.region->max_y;
        watch.region = &region;
    }
    *size = muster_topic_pack(&watch, topic);
    if (!*size)
        return muster_fail(error, MUSTER_INVALID, "no world or floor has so long a name");
    return MUSTER_OK;
}

/* A daemon does not know by which address it is reached, so only its port is taken. */
static void locate_stream(const char *bus, const char *told, char endpoint[MAX_ENDPOINT_BYTES])
{
    const char *port = connection_is_tcp(bus) ? strrchr(told, ':') : NULL;
    if (port)
        snprintf(endpoint, MAX_ENDPOINT_BYTES, "%.*s%s", (int)(strrchr(bus, ':') - bus), bus, port);
    else
        snprintf(endpoint, MAX_ENDPOINT_BYTES, "%s", told);
}

static muster_status subscribe(muster_watch *watch, const char *told, const uint8_t *topic,
                               size_t size, muster_error *error)
{
    char endpoint[MAX_ENDPOINT_BYTES];
    locate_stream(watch->client->endpoint, told, endpoint);
    watch->socket = connection_socket(watch->client, ZMQ_SUB, endpoint);
    if (!watch->socket)
        return connection_failed(error);
    connection_set(watch->socket, ZMQ_RCVHWM, WAITING_FRAMES);
    if (zmq_setsockopt(watch->socket, ZMQ_SUBSCRIBE, topic, size) != 0 ||
        zmq_connect(watch->socket, endpoint) != 0)
        return connection_failed(error);
    return MUSTER_OK;
}

muster_status muster_watch_open(muster_client *client, const char *world,
                                const muster_watch_options *options, muster_watch **watch,
                                muster_error *error)
{
    *watch = NULL;
    uint8_t topic[MUSTER_MAX_TOPIC_BYTES];
    size_t size = 0;
    MUSTER_TRY(pack_topic(world, options, topic, &size, error));
    muster_watch *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    made->client = client;

    exchange talk = PLATFORM_QUERY;
    muster_status status = exchange_ask(client, &talk, &made->memory.arena, error);
    if (status == MUSTER_OK)
        status = subscribe(made, talk.reply->platform->stream_endpoint, topic, size, error);
    if (status == MUSTER_OK)
        *watch = made;
    else
        muster_watch_close(made);
    return status;
}

void muster_watch_close(muster_watch *watch)
{
    if (!watch)
        return;
    if (watch->socket)
        zmq_close(watch->socket);
    muster_arena_release(&watch->memory.arena);
    free(watch);
}

static muster_status receive(muster_watch *watch, const Muster__Frame **frame, muster_error *error)
{
    zmq_msg_t part;
    zmq_msg_init(&part);
    int size = 0;
    /* A message is the topic, and then a frame for each floor. */
    for (int parts = watch->more_floors ? 1 : 2; parts > 0 && (size >= 0 || errno == EINTR);) {
        size = zmq_msg_recv(&part, watch->socket, ZMQ_DONTWAIT);
        parts -= size >= 0;
    }
    watch->more_floors = size >= 0 && zmq_msg_more(&part);
    muster_status status = size < 0 ? connection_failed(error) : MUSTER_OK;
    if (status == MUSTER_OK) {
        muster_arena_release(&watch->memory.arena);
        *frame = muster_unpack(&muster__frame__descriptor, zmq_msg_data(&part), zmq_msg_size(&part),
                               &watch->memory.arena, error);
        status = *frame ? MUSTER_OK : MUSTER_FAILED;
    }
    zmq_msg_close(&part);
    return status;
}

static muster_status show(muster_watch *watch, const Muster__Frame *sent, muster_error *error)
{
    if (sent->n_x != sent->n_id || sent->n_y != sent->n_id)
        return bad_reply(error);
    double *x = ANSWER_NEW(&watch->memory, double, sent->n_id);
    double *y = ANSWER_NEW(&watch->memory, double, sent->n_id);
    if (!x || !y)
        return out_of_memory(error);
    for (size_t i = 0; i < sent->n_id; i++) {
        x[i] = sent->origin_x + sent->x[i];
        y[i] = sent->origin_y + sent->y[i];
    }
    watch->serial = sent->serial;
    watch->crowd = (muster_crowd){.count = (uint32_t)sent->n_id, .id = sent->id, .x = x, .y = y};
    watch->frame = (muster_frame){.floor = sent->floor,
                                  .time_s = sent->time_s,
                                  .crowd = &watch->crowd,
                                  .more_floors = watch->more_floors};
    return MUSTER_OK;
}

muster_status muster_watch_next(muster_watch *watch, double patience_s, const muster_frame **frame,
                                muster_error *error)
{
    *frame = NULL;
    double deadline_s = connection_deadline(patience_s);
    const Muster__Frame *sent = NULL;
    do { /* A frame comes again when someone else joins the same topic. */
        muster_status status =
            watch->more_floors
                ? MUSTER_OK
                : incoming_await_socket(watch->client, watch->socket, deadline_s, error);
        if (status == MUSTER_TIMEOUT)
            return muster_fail(error, status, "no frame came within %g s", patience_s);
        MUSTER_TRY(status);
        MUSTER_TRY(receive(watch, &sent, error));
        if (sent->end)
            return exchange_failure(sent->end, error);
    } while (sent->serial <= watch->serial);
    MUSTER_TRY(show(watch, sent, error));
    *frame = &watch->frame;
    return MUSTER_OK;
}
