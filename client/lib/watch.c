/* A subscription to a world's frames. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zmq.h>

#include "base/clock.h"
#include "client/lib/client.h"
#include "client/lib/exchange.h"
#include "client/lib/mail/incoming.h"
#include "client/lib/options.h"
#include "proto/frame.h"

/* A frame of a million people is 12 MB, so few may wait to be read. */
enum { WAITING_FRAMES = 8 };

struct muster_watch {
    muster_client *client;
    void *socket;
    uint8_t topic[MUSTER_MAX_TOPIC_BYTES];
    size_t topic_size;
    uint64_t link; /* The client's, when it subscribed. */
    double silent_s, patience_s;
    uint64_t serial;     /* Of the last frame. */
    bool more_floors;    /* Its message has further parts. */
    muster_arena memory; /* Holds that frame. */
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

static muster_status subscribe(muster_watch *watch, muster_error *error)
{
    exchange talk = PLATFORM_QUERY;
    muster_arena_release(&watch->memory);
    MUSTER_TRY(exchange_ask(watch->client, &talk, &watch->memory, error));
    char endpoint[MAX_ENDPOINT_BYTES];
    locate_stream(watch->client->endpoint, talk.reply->platform->stream_endpoint, endpoint);
    void *socket = connection_socket(watch->client, ZMQ_SUB, endpoint);
    if (!socket)
        return connection_failed(error);
    if (watch->socket)
        zmq_close(watch->socket);
    watch->socket = socket;
    if (watch->link != watch->client->links) /* It may be another daemon, with its own count. */
        watch->serial = 0;
    watch->link = watch->client->links;
    watch->silent_s = 0;
    connection_set(socket, ZMQ_RCVHWM, WAITING_FRAMES);
    if (zmq_setsockopt(socket, ZMQ_SUBSCRIBE, watch->topic, watch->topic_size) != 0 ||
        zmq_connect(socket, endpoint) != 0)
        return connection_failed(error);
    return MUSTER_OK;
}

muster_status muster_watch_open(muster_client *client, const char *world,
                                const muster_watch_options *options, muster_watch **watch,
                                muster_error *error)
{
    *watch = NULL;
    muster_watch *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    made->client = client;
    made->patience_s = CONNECTION_SILENCE_S;
    muster_status status = pack_topic(world, options, made->topic, &made->topic_size, error);
    if (status == MUSTER_OK)
        status = subscribe(made, error);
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
    muster_arena_release(&watch->memory);
    free(watch);
}

static void add_origin(double *restrict plan, double origin, const char *restrict floats,
                       size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float offset;
        memcpy(&offset, floats + i * sizeof offset, sizeof offset);
        plan[i] = origin + offset;
    }
}

static muster_status unpack(muster_watch *watch, zmq_msg_t *part, const Muster__Frame **frame,
                            muster_error *error)
{
    muster_arena_release(&watch->memory);
    muster_frame_columns sent;
    *frame =
        muster_frame_unpack(zmq_msg_data(part), zmq_msg_size(part), &sent, &watch->memory, error);
    if (!*frame)
        return MUSTER_FAILED;
    const size_t count = sent.count;
    double *x = muster_arena_alloc(&watch->memory, count * (2 * sizeof *x + sizeof(uint32_t)));
    if (!x)
        return out_of_memory(error);
    double *y = x + count;
    uint32_t *id = (uint32_t *)(y + count);
    if (count > 0)
        memcpy(id, sent.id, count * sizeof *id);
    add_origin(x, (*frame)->origin_x, sent.x, count);
    add_origin(y, (*frame)->origin_y, sent.y, count);
    watch->crowd = (muster_crowd){.count = (uint32_t)count, .id = id, .x = x, .y = y};
    return MUSTER_OK;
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
    if (status == MUSTER_OK)
        status = unpack(watch, &part, frame, error);
    zmq_msg_close(&part);
    return status;
}

/* The daemon repeats itself every second, so silence means that the stream's own link has broken,
 * or else that a frame takes very long to cross it. */
static muster_status await_frame(muster_watch *watch, double deadline_s, muster_error *error)
{
    muster_client *client = watch->client;
    for (;;) {
        MUSTER_TRY(comeback_await(client, deadline_s, error));
        const bool is_silent = watch->silent_s >= watch->patience_s;
        if (is_silent)
            watch->patience_s *= 2;
        if (is_silent || watch->link != client->links)
            MUSTER_TRY(subscribe(watch, error));
        const double start_s = muster_clock_s();
        const muster_status status =
            incoming_await_socket(client, watch->socket, fmin(deadline_s, start_s + 1), error);
        const double now_s = muster_clock_s();
        watch->silent_s = status == MUSTER_OK ? 0 : watch->silent_s + fmin(now_s - start_s, 1);
        if (status != MUSTER_TIMEOUT || now_s >= deadline_s)
            return status;
    }
}

/* MUSTER_OK if it was the daemon's end, and another has taken its place. */
static muster_status judge_end(muster_watch *watch, const Muster__Failure *end, muster_error *error)
{
    if (end->code == MUSTER__FAILURE__CODE__UNAVAILABLE && comeback_is_armed(watch->client)) {
        exchange talk = PLATFORM_QUERY;
        MUSTER_TRY(exchange_tell(watch->client, &talk, error));
        if (watch->link != watch->client->links)
            return MUSTER_OK;
    }
    return exchange_failure(end, error);
}

muster_status muster_watch_next(muster_watch *watch, double patience_s, const muster_frame **frame,
                                muster_error *error)
{
    *frame = NULL;
    double deadline_s = connection_deadline(patience_s);
    const Muster__Frame *sent = NULL;
    do { /* A frame comes again when someone else joins the same topic. */
        muster_status status =
            watch->more_floors ? MUSTER_OK : await_frame(watch, deadline_s, error);
        if (status == MUSTER_TIMEOUT)
            return muster_fail(error, status, "no frame came within %g s", patience_s);
        MUSTER_TRY(status);
        MUSTER_TRY(receive(watch, &sent, error));
        if (sent->end)
            MUSTER_TRY(judge_end(watch, sent->end, error));
    } while (sent->end || sent->serial <= watch->serial);
    watch->serial = sent->serial;
    watch->frame = (muster_frame){.floor = sent->floor,
                                  .time_s = sent->time_s,
                                  .crowd = &watch->crowd,
                                  .more_floors = watch->more_floors};
    *frame = &watch->frame;
    return MUSTER_OK;
}
