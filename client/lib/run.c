/* Starting a run, and waiting for its end. */
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "client/lib/client.h"
#include "client/lib/exchange.h"
#include "client/lib/options.h"

/* Its news only wakes the waiter, who looks often enough to do without it after a break. */
static muster_status subscribe(muster_client *client, const char *world, muster_error *error)
{
    exchange talk = {
        .to = world, .act = ACT_SUBSCRIBE, .request = REQUEST(RUN_ENDS, run_ends, NOTHING)};
    muster_error why;
    muster_status status = exchange_tell(client, &talk, &why);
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
    exchange talk = {.to = world, .request = REQUEST(RUN, run, &run)};
    return exchange_tell(client, &talk, error);
}

static muster_status ask_progress(muster_client *client, const char *world, answer_builder *builder,
                                  const Muster__Progress **progress, muster_error *error)
{
    exchange talk = {.to = world,
                     .act = ACT_QUERY,
                     .request = REQUEST(PROGRESS, progress, NOTHING),
                     .expected = BODY(PROGRESS)};
    MUSTER_TRY(exchange_ask(client, &talk, &builder->arena, error));
    *progress = talk.reply->progress;
    return MUSTER_OK;
}

static muster_status give_progress(answer_builder *builder, muster_status status, const char *world,
                                   const Muster__Progress *progress,
                                   const muster_world_info **answer, muster_error *error)
{
    const muster_world_info *info =
        status == MUSTER_OK ? answer_world(builder, world, progress) : NULL;
    return answer_give(builder, status, info, answer, error);
}

muster_status muster_get_world(muster_client *client, const char *world,
                               const muster_world_info **answer, muster_error *error)
{
    answer_builder builder = {0};
    const Muster__Progress *progress = NULL;
    muster_status status = ask_progress(client, world, &builder, &progress, error);
    return give_progress(&builder, status, world, progress, answer, error);
}

static muster_status conclude(muster_client *client, const char *world, const Muster__Progress *end,
                              muster_error *error)
{
    exchange talk = {.to = world, .act = ACT_CANCEL};
    muster_error why;
    muster_status status = exchange_tell(client, &talk, &why);
    if (status != MUSTER_OK && status != MUSTER_NOT_FOUND) /* A failure or a break has ended it. */
        return muster_fail(error, status, "%s", why.message);
    return *end->failure
               ? muster_fail(error, MUSTER_FAILED, "the run was cut short: %s", end->failure)
               : MUSTER_OK;
}

static muster_status await_end(muster_client *client, const char *world, double deadline_s,
                               answer_builder *builder, const Muster__Progress **progress,
                               muster_error *error)
{
    for (;;) {
        MUSTER_TRY(ask_progress(client, world, builder, progress, error));
        if ((*progress)->status != MUSTER__PROGRESS__STATUS__RUNNING)
            return conclude(client, world, *progress, error);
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
    const Muster__Progress *progress = NULL;
    muster_status status =
        await_end(client, world, connection_deadline(patience_s), &builder, &progress, error);
    return give_progress(&builder, status, world, progress, answer, error);
}
