/* Subscriptions to paths. */
#include <stdlib.h>

#include "client/lib/news_feed.h"
#include "client/lib/paths/inquiry.h"

struct muster_path_watch {
    news_feed feed;
    inquiry asked;
    muster_path_ends ends;
};

static muster_status subscribe(muster_path_watch *watch, muster_client *client, const char *world,
                               const muster_path_options *options, muster_error *error)
{
    MUSTER_TRY(inquiry_init(&watch->asked, options, error));
    inquiry_set_ends(&watch->asked, &watch->ends, 1);
    watch->asked.query.wants_points = true;
    exchange talk = {.to = world, .request = REQUEST(WATCH_PATH, watch_path, &watch->asked.query)};
    muster_arena arena = {0};
    muster_status status = news_feed_open(&watch->feed, client, &talk, &arena, error);
    muster_arena_release(&arena);
    return status;
}

muster_status muster_path_watch_open(muster_client *client, const char *world,
                                     muster_path_ends ends, const muster_path_options *options,
                                     muster_path_watch **watch, muster_error *error)
{
    muster_path_watch *made = *watch = malloc(sizeof *made);
    if (!made)
        return out_of_memory(error);
    *made = (muster_path_watch){.feed.keeps_only_latest = true, .ends = ends};
    muster_status status = subscribe(made, client, world, options, error);
    if (status != MUSTER_OK) {
        muster_path_watch_close(made);
        *watch = NULL;
    }
    return status;
}

void muster_path_watch_close(muster_path_watch *watch)
{
    if (watch)
        news_feed_close(&watch->feed);
    free(watch);
}

muster_status muster_path_watch_next(muster_path_watch *watch, double patience_s,
                                     const muster_path_info **answer, muster_error *error)
{
    answer_builder builder = {0};
    const Muster__Reply *reply = NULL;
    const muster_path_info *path = NULL;
    muster_status status = news_feed_take(&watch->feed, patience_s, &builder.arena, &reply, error);
    if (status == MUSTER_TIMEOUT)
        status = muster_fail(error, status, "the path did not change within %g s", patience_s);
    else if (status == MUSTER_OK && reply->body_case != BODY(PATHS))
        status = bad_reply(error);
    else if (status == MUSTER_OK)
        path = answer_path(&builder, &watch->asked, reply->paths);
    return answer_give(&builder, status, path, answer, error);
}
