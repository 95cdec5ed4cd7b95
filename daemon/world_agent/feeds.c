#include "daemon/world_agent/feeds.h"

#include <pthread.h>
#include <stdatomic.h>

#include "daemon/mail/answer.h"
#include "daemon/world_agent/recorder.h"
#include "proto/frame.h"
#include "world/storeys.h"

typedef struct {
    uint64_t id;
    double fps;
    bool everywhere;
    Muster__Region region;
    char floor[MUSTER_MAX_TOPIC_BYTES]; /* Empty for all. */

    bool started;
    uint64_t shown_tick;
    uint32_t shown_agents, shown_present; /* They tell of changes within the tick. */
} feed;

typedef MUSTER_ARRAY(feed) feed_list;

struct muster_feeds {
    muster_outbox *outbox;
    muster_pool *pool;
    muster_roll roll; /* The world thread's. */
    pthread_mutex_t lock;
    feed_list all;
};

static zframe_t *seal(Muster__Frame *head, muster_frame_columns columns, muster_pool *pool)
{
    static atomic_uint_fast64_t last_serial;
    head->serial = ++last_serial;
    zframe_t *bytes = zframe_new(NULL, muster_frame_size(head, columns.count));
    muster_frame_pack(head, columns, pool, zframe_data(bytes));
    return bytes;
}

zmsg_t *muster_frame_of_end(muster_status status, const muster_error *error)
{
    Muster__Failure end = muster_failure_of(status, error);
    Muster__Frame frame = MUSTER__FRAME__INIT;
    frame.end = &end;
    zmsg_t *message = zmsg_new();
    zmsg_add(message, seal(&frame, (muster_frame_columns){0}, NULL));
    return message;
}

muster_feeds *muster_feeds_create(muster_outbox *outbox, muster_pool *pool)
{
    muster_feeds *feeds = MUSTER_NEW(muster_feeds, 1);
    feeds->outbox = outbox;
    feeds->pool = pool;
    pthread_mutex_init(&feeds->lock, NULL);
    return feeds;
}

void muster_feeds_destroy(muster_feeds *feeds)
{
    pthread_mutex_destroy(&feeds->lock);
    muster_roll_release(&feeds->roll);
    free(feeds->all.items);
    free(feeds);
}

void muster_feeds_add(muster_feeds *feeds, uint64_t id, const Muster__Watch *watch)
{
    feed added = {.id = id, .fps = watch->fps, .everywhere = !watch->region};
    if (watch->region)
        added.region = *watch->region;
    snprintf(added.floor, sizeof added.floor, "%s", watch->floor);
    pthread_mutex_lock(&feeds->lock);
    MUSTER_PUSH(feeds->all, added);
    pthread_mutex_unlock(&feeds->lock);
}

void muster_feeds_remove(muster_feeds *feeds, uint64_t id)
{
    pthread_mutex_lock(&feeds->lock);
    for (size_t i = feeds->all.count; i-- > 0;)
        if (feeds->all.items[i].id == id)
            feeds->all.items[i] = feeds->all.items[--feeds->all.count];
    pthread_mutex_unlock(&feeds->lock);
}

bool muster_feeds_has(muster_feeds *feeds, uint64_t id)
{
    bool found = false;
    pthread_mutex_lock(&feeds->lock);
    for (size_t i = 0; i < feeds->all.count; i++)
        found |= feeds->all.items[i].id == id;
    pthread_mutex_unlock(&feeds->lock);
    return found;
}

static bool is_due(const feed *to, const muster_world *world, const muster_progress *now,
                   bool at_rest)
{
    if (!to->started)
        return true;
    bool moved = now->steps != to->shown_tick;
    if (at_rest)
        return moved || now->agents != to->shown_agents || now->present != to->shown_present;
    return moved && now->steps % muster_ticks_per_frame(muster_world_scenario(world), to->fps) == 0;
}

/* Copies, so that the bus thread never waits for frames to be built. */
static feed_list take_due(muster_feeds *feeds, const muster_world *world, bool at_rest)
{
    muster_progress now = muster_world_progress(world);
    feed_list due = {0};
    pthread_mutex_lock(&feeds->lock);
    for (size_t i = 0; i < feeds->all.count; i++) {
        feed *to = &feeds->all.items[i];
        if (!is_due(to, world, &now, at_rest))
            continue;
        if (to->started && !at_rest && muster_outbox_congested(feeds->outbox))
            continue;
        to->started = true;
        to->shown_tick = now.steps;
        to->shown_agents = now.agents;
        to->shown_present = now.present;
        MUSTER_PUSH(due, *to);
    }
    pthread_mutex_unlock(&feeds->lock);
    return due;
}

static zframe_t *build_frame(const char *floor, const muster_positions *people,
                             const muster_progress *now, muster_pool *pool)
{
    Muster__Frame frame = MUSTER__FRAME__INIT;
    frame.floor = (char *)floor;
    frame.tick = now->steps;
    frame.time_s = now->time_s;
    frame.origin_x = people->origin_x;
    frame.origin_y = people->origin_y;
    return seal(&frame, (muster_frame_columns){people->count, people->id, people->x, people->y},
                pool);
}

static zframe_t *build_frame_within(const Muster__Region *region, const char *floor,
                                    const muster_positions *people, const muster_progress *now)
{
    uint32_t *id = MUSTER_NEW(uint32_t, people->count);
    float *x = MUSTER_NEW(float, people->count), *y = MUSTER_NEW(float, people->count);
    muster_positions inside = {people->origin_x, people->origin_y, 0, id, x, y};
    for (uint32_t i = 0; i < people->count; i++) {
        double plan_x = people->origin_x + people->x[i], plan_y = people->origin_y + people->y[i];
        if (plan_x < region->min_x || plan_x > region->max_x || plan_y < region->min_y ||
            plan_y > region->max_y)
            continue;
        id[inside.count] = people->id[i];
        x[inside.count] = people->x[i];
        y[inside.count++] = people->y[i];
    }
    zframe_t *frame = build_frame(floor, &inside, now, NULL);
    free(id);
    free(x);
    free(y);
    return frame;
}

static void post(muster_feeds *feeds, const feed *to, zmsg_t *frames)
{
    muster_outbox_post(
        feeds->outbox,
        (muster_parcel){.type = MUSTER_PARCEL_FRAME, .feed = to->id, .frames = frames});
}

static void serve(muster_feeds *feeds, const feed *to, const muster_world *world,
                  const muster_positions *by_floor)
{
    const muster_scenario *scenario = muster_world_scenario(world);
    uint32_t first = 0, count = *to->floor ? 1 : (uint32_t)scenario->surfaces.count;
    muster_error why;
    if (*to->floor && muster_find_surface(scenario, to->floor, &first, &why) != MUSTER_OK) {
        muster_feeds_remove(feeds, to->id);
        post(feeds, to, muster_frame_of_end(MUSTER_NOT_FOUND, &why));
        return;
    }
    muster_progress now = muster_world_progress(world);
    zmsg_t *frames = zmsg_new();
    for (uint32_t floor = first; floor < first + count; floor++) {
        const char *name = scenario->surfaces.items[floor].name;
        zmsg_add(frames, to->everywhere
                             ? build_frame(name, &by_floor[floor], &now, feeds->pool)
                             : build_frame_within(&to->region, name, &by_floor[floor], &now));
    }
    post(feeds, to, frames);
}

muster_status muster_feeds_serve(muster_feeds *feeds, muster_world *world, bool at_rest,
                                 muster_error *error)
{
    feed_list due = take_due(feeds, world, at_rest);
    if (due.count == 0)
        return MUSTER_OK;

    muster_status status = muster_roll_take(&feeds->roll, world, error);
    for (size_t i = 0; status == MUSTER_OK && i < due.count; i++)
        serve(feeds, &due.items[i], world, feeds->roll.by_surface);
    free(due.items);
    return status;
}

void muster_feeds_end(muster_feeds *feeds, muster_status status, const muster_error *error)
{
    pthread_mutex_lock(&feeds->lock);
    for (size_t i = 0; i < feeds->all.count; i++)
        post(feeds, &feeds->all.items[i], muster_frame_of_end(status, error));
    feeds->all.count = 0;
    pthread_mutex_unlock(&feeds->lock);
}
