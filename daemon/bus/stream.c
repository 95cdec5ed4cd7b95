#include "daemon/bus/stream.h"

#include <math.h>

#include "base/memory.h"
#include "daemon/quotas.h"
#include "daemon/world_agent/feeds.h"

enum {
    QUEUED_FRAMES = 2, /* For each subscriber: frames can be large, and only new ones matter. */
    MAX_INCOMING_BYTES = 4 * MUSTER_MAX_TOPIC_BYTES, /* The handshake counts too. */
    FAREWELL_MS = 50,
};

/* Exists while it has a subscriber. */
typedef struct {
    uint8_t bytes[MUSTER_MAX_TOPIC_BYTES];
    size_t size;
    uint64_t feed;  /* 0 for none. */
    zmsg_t *latest; /* All floors go in one message, so that none is skipped without the rest. */
    bool fresh;
} topic;

struct muster_stream {
    const muster_worlds *worlds;
    zsock_t *socket;
    topic topics[MUSTER_MAX_TOPICS];
    size_t count;
    uint64_t feeds_begun;
};

muster_stream *muster_stream_create(const muster_worlds *worlds)
{
    zsock_t *socket = zsock_new(ZMQ_XPUB);
    if (!socket)
        return NULL;
    zsock_set_xpub_verbose(socket, true); /* Tell of every subscriber, not only a topic's first. */
    zsock_set_sndhwm(socket, QUEUED_FRAMES);
    zsock_set_maxmsgsize(socket, MAX_INCOMING_BYTES);
    zsock_set_linger(socket, FAREWELL_MS);

    muster_stream *stream = MUSTER_NEW(muster_stream, 1);
    stream->worlds = worlds;
    stream->socket = socket;
    return stream;
}

void muster_stream_destroy(muster_stream *stream)
{
    if (!stream)
        return;
    for (size_t i = 0; i < stream->count; i++)
        zmsg_destroy(&stream->topics[i].latest);
    zsock_destroy(&stream->socket);
    free(stream);
}

zsock_t *muster_stream_socket(const muster_stream *stream)
{
    return stream->socket;
}

static void send_latest(muster_stream *stream, topic *on)
{
    if (!on->latest)
        return;
    zmq_send(zsock_resolve(stream->socket), on->bytes, on->size, ZMQ_SNDMORE | ZMQ_DONTWAIT);
    size_t left = zmsg_size(on->latest);
    for (zframe_t *part = zmsg_first(on->latest); part; part = zmsg_next(on->latest))
        zframe_send(&part, stream->socket,
                    ZFRAME_REUSE | ZFRAME_DONTWAIT | (--left > 0 ? ZFRAME_MORE : 0));
}

/* Takes the frames. */
static void send_new(muster_stream *stream, topic *on, zmsg_t *frames)
{
    zmsg_destroy(&on->latest);
    on->latest = frames;
    on->fresh = true;
    send_latest(stream, on);
}

void muster_stream_publish(muster_stream *stream, uint64_t feed, zmsg_t **frames)
{
    for (size_t i = 0; i < stream->count; i++) {
        if (stream->topics[i].feed == feed) {
            send_new(stream, &stream->topics[i], *frames);
            *frames = NULL;
        }
    }
    zmsg_destroy(frames);
}

void muster_stream_repeat(muster_stream *stream)
{
    for (size_t i = 0; i < stream->count; i++) {
        if (!stream->topics[i].fresh)
            send_latest(stream, &stream->topics[i]);
        stream->topics[i].fresh = false;
    }
}

static muster_status find_world(const muster_stream *stream, const Muster__Watch *watch,
                                muster_agent **agent, muster_error *error)
{
    const Muster__Region *region = watch->region;
    if (!(watch->fps >= 0 && isfinite(watch->fps)))
        return muster_fail(error, MUSTER_INVALID, "the frame rate must be positive, not %g",
                           watch->fps);
    if (region && !(region->min_x <= region->max_x && region->min_y <= region->max_y))
        return muster_fail(error, MUSTER_INVALID,
                           "a region goes from its lower x and y to its higher ones");
    return muster_worlds_find(stream->worlds, watch->world, agent, error);
}

/* Gets a new subscriber a frame at once. */
static void welcome(muster_stream *stream, topic *on, const Muster__Watch *watch)
{
    muster_agent *agent;
    muster_error error;
    muster_status status = find_world(stream, watch, &agent, &error);
    if (status != MUSTER_OK) {
        on->feed = 0;
        send_new(stream, on, muster_frame_of_end(status, &error));
    } else if (muster_agent_is_watched(agent, on->feed)) {
        send_latest(stream, on);
    } else {
        zmsg_destroy(&on->latest);
        on->feed = ++stream->feeds_begun;
        muster_agent_watch(agent, on->feed, watch);
    }
}

static topic *find_topic(muster_stream *stream, const topic *wanted)
{
    for (size_t i = 0; i < stream->count; i++) {
        topic *known = &stream->topics[i];
        if (known->size == wanted->size && memcmp(known->bytes, wanted->bytes, known->size) == 0)
            return known;
    }
    return NULL;
}

static void subscribe(muster_stream *stream, topic *wanted, const Muster__Watch *watch)
{
    topic *known = find_topic(stream, wanted);
    if (!known && stream->count < MUSTER_MAX_TOPICS) {
        known = &stream->topics[stream->count++];
        *known = *wanted;
    }
    if (known) {
        welcome(stream, known, watch);
        return;
    }
    muster_error error;
    muster_status status =
        muster_fail(&error, MUSTER_REFUSED, "the stream has its limit of %d topics; try later",
                    MUSTER_MAX_TOPICS);
    send_new(stream, wanted, muster_frame_of_end(status, &error));
    zmsg_destroy(&wanted->latest);
}

/* ZeroMQ tells of this only when a topic's last subscriber has left. */
static void unsubscribe(muster_stream *stream, const topic *wanted, const Muster__Watch *watch)
{
    topic *known = find_topic(stream, wanted);
    if (!known)
        return;
    muster_agent *agent;
    if (muster_worlds_find(stream->worlds, watch->world, &agent, NULL) == MUSTER_OK)
        muster_agent_unwatch(agent, known->feed);
    zmsg_destroy(&known->latest);
    *known = stream->topics[--stream->count];
}

/* A notice is 1 or 0, for a start or an end, and then the topic. */
static void heed(muster_stream *stream, const uint8_t *notice, size_t size)
{
    if (size < 1 || size > 1 + MUSTER_MAX_TOPIC_BYTES || notice[0] > 1)
        return;
    topic wanted = {.size = size - 1};
    memcpy(wanted.bytes, notice + 1, wanted.size);
    muster_arena arena = {0};
    const Muster__Watch *watch = muster_topic_unpack(wanted.bytes, wanted.size, &arena);
    if (watch && notice[0])
        subscribe(stream, &wanted, watch);
    else if (watch)
        unsubscribe(stream, &wanted, watch);
    muster_arena_release(&arena);
}

bool muster_stream_receive(muster_stream *stream, muster_doorman *doorman)
{
    zmq_msg_t notice;
    zmq_msg_init(&notice);
    const bool received = zmq_msg_recv(&notice, zsock_resolve(stream->socket), ZMQ_DONTWAIT) >= 0;
    if (received) {
        muster_doorman_meet(doorman, &notice); /* Any key that it lets stay may watch. */
        heed(stream, zmq_msg_data(&notice), zmq_msg_size(&notice));
    }
    zmq_msg_close(&notice);
    return received;
}
