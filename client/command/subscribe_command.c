/* world subscribe: a world's bulletins as JSON Lines. */
#include <math.h>
#include <string.h>

#include "client/command/commands.h"
#include "client/command/output.h"
#include "client/command/signals.h"
#include "client/results/summary.h"

static muster_status read_topics(const word_list *operands, uint64_t *topics, muster_error *error)
{
    static const char *const words[] = {"arrivals", "congestion", "stalls"}; /* By bit. */
    *topics = operands->count > 1 ? 0 : (1 << MUSTER_COUNT_OF(words)) - 1;
    for (size_t i = 1; i < operands->count; i++) {
        size_t bit = 0;
        while (bit < MUSTER_COUNT_OF(words) && strcmp(words[bit], operands->items[i]) != 0)
            bit++;
        if (bit == MUSTER_COUNT_OF(words))
            return muster_fail(error, MUSTER_INVALID,
                               "there is no topic '%s'; choose from arrivals, congestion, stalls",
                               operands->items[i]);
        *topics |= (uint64_t)1 << bit;
    }
    return MUSTER_OK;
}

static double rounded(double value)
{
    return round(value * 1e6) / 1e6;
}

static json_t *congestion_to_json(const muster_congestion *congestion)
{
    json_t *queues = json_object(), *dense_areas = json_array();
    for (size_t i = 0; i < congestion->queue_count; i++)
        json_object_set_new(queues, congestion->queues[i]->site,
                            json_integer(congestion->queues[i]->people));
    for (size_t i = 0; i < congestion->dense_area_count; i++) {
        const muster_dense_area *area = congestion->dense_areas[i];
        json_array_append_new(dense_areas,
                              json_pack("{ss sf sf sf sf}", "floor", area->floor, "x",
                                        rounded(area->x), "y", rounded(area->y), "per_m2",
                                        rounded(area->per_m2), "area_m2", area->area_m2));
    }
    return json_pack("{so so}", "queues", queues, "dense_areas", dense_areas);
}

static json_t *bulletin_to_json(const muster_bulletin *bulletin)
{
    json_t *arrivals = json_array();
    for (size_t i = 0; i < bulletin->arrival_count; i++) {
        const muster_arrival_info *arrival = bulletin->arrivals[i];
        json_array_append_new(arrivals, json_pack("{sI sf so}", "id", (json_int_t)arrival->id,
                                                  "time_s", rounded(arrival->time_s), "site",
                                                  json_text_or_null(arrival->site)));
    }
    return json_pack("{sI sf so so? so?}", "tick", (json_int_t)bulletin->tick, "time_s",
                     rounded(bulletin->time_s), "arrivals", arrivals, "congestion",
                     bulletin->congestion ? congestion_to_json(bulletin->congestion) : NULL,
                     "stall", bulletin->stall ? summary_to_json(bulletin->stall, NULL) : NULL);
}

/* The world's end, a signal and a reader that has had enough are the usual ways to end. */
static muster_status print_bulletins(muster_subscription *subscription, muster_error *error)
{
    while (!output_is_abandoned()) {
        const muster_bulletin *bulletin = NULL;
        muster_status status =
            muster_subscription_next(subscription, LOOK_AT_READER_S, &bulletin, error);
        if (status == MUSTER_NOT_FOUND || (status == MUSTER_INTERRUPTED && signals_received()))
            break;
        if (status == MUSTER_TIMEOUT)
            continue;
        MUSTER_TRY(status);
        json_t *line = bulletin_to_json(bulletin);
        if (bulletin->follows_gap)
            json_object_set_new(line, "follows_gap", json_true());
        output_json(line);
        muster_free(bulletin);
        MUSTER_TRY(output_flush(error));
    }
    return MUSTER_OK;
}

muster_status command_world_subscribe(invocation *call, muster_error *error)
{
    const char *world = call->given.operands[0];
    uint64_t topics;
    MUSTER_TRY(read_topics(&call->given.all_operands, &topics, error));
    muster_subscription *subscription = NULL;
    MUSTER_TRY(muster_subscribe(call->client, world, topics, &subscription, error));
    output_text(stderr, "muster: subscribed to %s\n", world);
    muster_status status = print_bulletins(subscription, error);
    muster_subscription_close(subscription);
    return status;
}
