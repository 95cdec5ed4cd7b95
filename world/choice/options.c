#include "world/choice/options.h"

/* Another exit must save this much, and once more for each earlier change of mind. That ends all
 * dithering, yet lets someone take an exit to which the crowd has carried them. */
static const float LEAST_SAVING_S = 2.0f, LEAST_SAVED_SHARE = 0.1f;

/* Someone who will queue this long before the ways part can choose later, and better. */
static const float UNHURRIED_S = 10.0f;

enum { PER_TASK = 128 };

muster_status muster_options_add(muster_options *options, muster_guidebook *book,
                                 const muster_bearing *bearing, uint32_t changes,
                                 muster_error *error)
{
    const muster_estimate staying = bearing->staying;
    const float margin =
        (LEAST_SAVING_S + LEAST_SAVED_SHARE * staying.total) * (float)(1 + changes);
    /* No exit is nearer than the nearest, so where there is no queue no field need be built. */
    if (staying.exit < 0 || (bearing->trek.trail->goal < 0 && staying.delay <= margin))
        return MUSTER_OK;
    const muster_alternatives *others = muster_guidebook_alternatives(book, staying.exit);
    for (const int32_t *other = others->exits; other < others->exits + others->count; other++) {
        muster_option option = {bearing, *other, .margin = margin};
        MUSTER_TRY(muster_guidebook_trail(book, bearing->size, *other, &option.trek.trail, error));
        MUSTER_PUSH(*options, option);
    }
    return MUSTER_OK;
}

static void weigh(muster_option *option, const muster_forecast *forecast)
{
    const muster_bearing *bearing = option->bearing;
    const muster_estimate staying = bearing->staying;
    const muster_trek trek = option->trek = muster_bearing_trek(bearing, option->trek.trail);
    if (!trek.trail || trek.metres / forecast->speed > staying.total - option->margin ||
        (trek.first.lane == bearing->trek.first.lane && staying.first_ahead > UNHURRIED_S))
        return;
    const muster_estimate going = muster_forecast_estimate(forecast, trek);
    option->saved = going.exit < 0 ? 0.0f : staying.total - going.total;
    option->hops = going.hops;
}

typedef struct {
    muster_options *options;
    const muster_forecast *forecast;
} job;

static void weigh_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const job *self = context;
    const size_t first = (size_t)task * PER_TASK;
    for (size_t i = first; i < first + PER_TASK && i < self->options->count; i++)
        weigh(&self->options->items[i], self->forecast);
}

void muster_options_weigh(muster_options *options, const muster_forecast *forecast,
                          muster_pool *pool)
{
    muster_pool_run(pool, weigh_task, &(job){options, forecast},
                    (uint32_t)((options->count + PER_TASK - 1) / PER_TASK));
}
