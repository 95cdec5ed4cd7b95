/* Subscriptions to arrivals, congestion and stalls. */
#include <stdlib.h>

#include "client/lib/news_feed.h"
#include "client/lib/options.h"

struct muster_subscription {
    news_feed feed;
    uint64_t serial; /* Of the last bulletin that was taken. */
};

muster_status muster_subscribe(muster_client *client, const char *world, uint64_t topics,
                               muster_subscription **subscription, muster_error *error)
{
    *subscription = NULL;
    if (topics & ~(uint64_t)(MUSTER_TOPIC_ARRIVALS | MUSTER_TOPIC_CONGESTION | MUSTER_TOPIC_STALLS))
        return option_too_new(error);
    muster_subscription *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    Muster__Topics asked = MUSTER__TOPICS__INIT;
    asked.arrivals = (topics & MUSTER_TOPIC_ARRIVALS) != 0;
    asked.congestion = (topics & MUSTER_TOPIC_CONGESTION) != 0;
    asked.stalls = (topics & MUSTER_TOPIC_STALLS) != 0;
    exchange talk = {
        .to = world, .request = REQUEST(BULLETINS, bulletins, &asked), .expected = BODY(BULLETIN)};
    muster_arena arena = {0};
    muster_status status = news_feed_open(&made->feed, client, &talk, &arena, error);
    if (status == MUSTER_OK) {
        made->serial = talk.reply->bulletin->serial;
        *subscription = made;
    } else {
        muster_subscription_close(made);
    }
    muster_arena_release(&arena);
    return status;
}

void muster_subscription_close(muster_subscription *subscription)
{
    if (subscription)
        news_feed_close(&subscription->feed);
    free(subscription);
}

static const muster_arrival_info **arrivals_of(answer_builder *builder,
                                               const Muster__Bulletin *from)
{
    const muster_arrival_info **all =
        ANSWER_NEW(builder, const muster_arrival_info *, from->n_arrivals);
    for (size_t i = 0; all && i < from->n_arrivals; i++) {
        const Muster__Arrival *arrival = from->arrivals[i];
        all[i] = KEEP(builder, muster_arrival_info, .id = arrival->id, .time_s = arrival->time_s,
                      .site = arrival->site);
    }
    return all;
}

static const muster_congestion *congestion_of(answer_builder *builder,
                                              const Muster__Congestion *from)
{
    const muster_queue_info **queues =
        ANSWER_NEW(builder, const muster_queue_info *, from->n_queues);
    for (size_t i = 0; queues && i < from->n_queues; i++)
        queues[i] = KEEP(builder, muster_queue_info, .site = from->queues[i]->site,
                         .people = from->queues[i]->people);
    const muster_dense_area **dense_areas =
        ANSWER_NEW(builder, const muster_dense_area *, from->n_dense_areas);
    for (size_t i = 0; dense_areas && i < from->n_dense_areas; i++) {
        const Muster__DenseArea *area = from->dense_areas[i];
        dense_areas[i] = KEEP(builder, muster_dense_area, .floor = area->floor, .x = area->x,
                              .y = area->y, .per_m2 = area->per_m2, .area_m2 = area->area_m2);
    }
    return KEEP(builder, muster_congestion, .queue_count = from->n_queues,
                .dense_area_count = from->n_dense_areas, .queues = queues,
                .dense_areas = dense_areas);
}

static muster_status take_bulletin(muster_subscription *self, double patience_s,
                                   answer_builder *builder, const muster_bulletin **bulletin,
                                   muster_error *error)
{
    const Muster__Reply *reply = NULL;
    muster_status status = news_feed_take(&self->feed, patience_s, &builder->arena, &reply, error);
    if (status == MUSTER_TIMEOUT)
        return muster_fail(error, status, "no bulletin came within %g s", patience_s);
    MUSTER_TRY(status);
    if (reply->body_case != BODY(BULLETIN))
        return bad_reply(error);
    const Muster__Bulletin *from = reply->bulletin;
    self->serial = self->feed.follows_gap ? from->serial : self->serial + 1;
    if (from->serial != self->serial)
        return news_feed_break_off(&self->feed, error);
    *bulletin =
        KEEP(builder, muster_bulletin, .tick = reply->tick, .time_s = from->time_s,
             .arrival_count = from->n_arrivals, .arrivals = arrivals_of(builder, from),
             .congestion = from->congestion ? congestion_of(builder, from->congestion) : NULL,
             .stall = from->stall ? answer_summary(builder, self->feed.world, from->stall) : NULL,
             .follows_gap = self->feed.follows_gap);
    return MUSTER_OK;
}

muster_status muster_subscription_next(muster_subscription *subscription, double patience_s,
                                       const muster_bulletin **answer, muster_error *error)
{
    answer_builder builder = {0};
    const muster_bulletin *bulletin = NULL;
    muster_status status = take_bulletin(subscription, patience_s, &builder, &bulletin, error);
    return answer_give(&builder, status, bulletin, answer, error);
}
