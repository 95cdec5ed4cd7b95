/* Starting a run, and waiting for its end. */
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "client/lib/client.h"
#include "client/lib/exchange.h"
#include "client/lib/options.h"

static muster_status subscribe(muster_client *client, const char *world, muster_error *error)
{
    exchange talk = {
        .to = world, .act = ACT_SUBSCRIBE, .request = REQUEST(RUN_ENDS, run_ends, NOTHING)};
    muster_error why;
    muster_status status = exchange_tell(client, &talk, &why);
    client->run_link = client->links;
    if (status == MUSTER_OK || status == MUSTER_REFUSED) /* Still subscribed from the last run. */
        return MUSTER_OK;
    return muster_fail(error, status, "%s", why.message);
}

muster_status muster_run_world(muster_client *client, const char *world,
                               const muster_run_options *options, muster_error *error)
{
    muster_run_options chosen;
    MUSTER_TRY(options_read(options, &chosen, sizeof chosen, error));
    Muster__Run run = MUSTER__RUN__INIT;
    run.speed = chosen.speed;
    if (chosen.until_s) {
        run.limit_case = MUSTER__RUN__LIMIT_UNTIL_S;
        run.until_s = *chosen.until_s;
    }
    Muster__Document when = MUSTER__DOCUMENT__INIT;
    if (chosen.when) {
        when.shown_name = "<condition>";
        when.text = (ProtobufCBinaryData){strlen(chosen.when), (uint8_t *)chosen.when};
        run.when = &when;
    }
    MUSTER_TRY(subscribe(client, world, error));
    run_failures_take(&client->run_failures, world, NULL);
    exchange talk = {.to = world, .request = REQUEST(RUN, run, &run)};
    return exchange_tell(client, &talk, error);
}

static muster_status ask_progress(muster_client *client, const char *world, answer_builder *builder,
                                  const muster_world_info **info, muster_error *error)
{
    exchange talk = {.to = world,
                     .act = ACT_QUERY,
                     .request = REQUEST(PROGRESS, progress, NOTHING),
                     .expected = BODY(PROGRESS)};
    MUSTER_TRY(exchange_ask(client, &talk, &builder->arena, error));
    *info = answer_world(builder, world, talk.reply->progress);
    return answer_check(builder, error);
}

muster_status muster_get_world(muster_client *client, const char *world,
                               const muster_world_info **answer, muster_error *error)
{
    answer_builder builder = {0};
    const muster_world_info *info = NULL;
    muster_status status = ask_progress(client, world, &builder, &info, error);
    return answer_give(&builder, status, info, answer, error);
}

/* The world answers in order, so any news of a failure has come by the time that it does. */
static muster_status unsubscribe(muster_client *client, const char *world, muster_error *error)
{
    exchange talk = {.to = world, .act = ACT_CANCEL};
    muster_error why;
    muster_status status = exchange_tell(client, &talk, &why);
    if (status != MUSTER_OK && status != MUSTER_NOT_FOUND) /* A failure ends a subscription. */
        return muster_fail(error, status, "%s", why.message);
    return run_failures_take(&client->run_failures, world, error);
}

static muster_status await_end(muster_client *client, const char *world, double deadline_s,
                               answer_builder *builder, const muster_world_info **info,
                               muster_error *error)
{
    for (;;) {
        MUSTER_TRY(ask_progress(client, world, builder, info, error));
        if (client->run_link && client->run_link != client->links) {
            MUSTER_TRY(subscribe(client, world, error));
            muster_arena_release(&builder->arena);
            continue;
        }
        if ((*info)->status != MUSTER_RUN_RUNNING)
            return unsubscribe(client, world, error);
        if (muster_clock_s() >= deadline_s)
            return MUSTER_OK;
        muster_arena_release(&builder->arena);
        /* Any news is a reason to look again. None comes of a run that another client started. */
        double look_again_s = fmin(deadline_s, connection_deadline(0.05));
        muster_status status = connection_await(client, client->bus, look_again_s, error);
        if (status != MUSTER_OK && status != MUSTER_TIMEOUT)
            return status;
    }
}

muster_status muster_wait_for_world(muster_client *client, const char *world, double patience_s,
                                    const muster_world_info **answer, muster_error *error)
{
    answer_builder builder = {0};
    const muster_world_info *info = NULL;
    muster_status status =
        await_end(client, world, connection_deadline(patience_s), &builder, &info, error);
    return answer_give(&builder, status, info, answer, error);
}
