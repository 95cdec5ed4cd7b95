#include "world/choice/options.h"

#include "world/choice/runs.h"

/* Another exit must save this much, and once more for each earlier change of mind. That ends all
 * dithering, yet lets someone take an exit to which the crowd has carried them. */
static const float LEAST_SAVING_S = 2.0f, LEAST_SAVED_SHARE = 0.1f;

/* Someone who will queue this long before the ways part can choose later, and better. */
static const float UNHURRIED_S = 10.0f;

enum { PER_TASK = 128 };

typedef struct {
    const muster_forecast *forecast;
    muster_bearings *bearings;
    muster_runs runs; /* Of the bearings. */
    muster_options *options;
} weighing;

static bool has_way_to_weigh(const muster_bearing *bearing)
{
    return bearing->thinks && bearing->trek.trail;
}

static void weigh_ways_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const weighing *self = context;
    for (uint32_t next = self->runs.first[task]; next != MUSTER_RUN_END;) {
        muster_bearing *bearings[MUSTER_ESTIMATES_AT_ONCE];
        muster_trek treks[MUSTER_ESTIMATES_AT_ONCE];
        muster_estimate estimates[MUSTER_ESTIMATES_AT_ONCE];
        uint32_t count = 0;
        for (; count < MUSTER_ESTIMATES_AT_ONCE && next != MUSTER_RUN_END; count++) {
            bearings[count] = &self->bearings->items[next];
            treks[count] = bearings[count]->trek;
            next = self->runs.next[next];
        }
        muster_forecast_estimate_all(self->forecast, treks, count, estimates);
        for (uint32_t i = 0; i < count; i++)
            bearings[i]->staying = estimates[i];
    }
}

/* Those who have as far to go look at the same turns, which are then still in the cache. */
static void weigh_ways(weighing *self, muster_pool *pool)
{
    const muster_bearing *all = self->bearings->items;
    const uint32_t count = (uint32_t)self->bearings->count;
    float farthest = 1.0f;
    for (uint32_t i = 0; i < count; i++)
        if (has_way_to_weigh(&all[i]))
            farthest = muster_max(all[i].trek.metres, farthest);
    self->runs = muster_runs_create(count / PER_TASK + 1, count);
    for (uint32_t i = 0; i < count; i++)
        if (has_way_to_weigh(&all[i]))
            muster_runs_add(&self->runs, i, all[i].trek.metres / farthest);
    muster_pool_run(pool, weigh_ways_task, self, self->runs.count);
    muster_runs_release(&self->runs);
}

static muster_status add_options(muster_options *options, muster_guidebook *book,
                                 const muster_bearing *bearing, muster_error *error)
{
    const muster_estimate staying = bearing->staying;
    const float margin =
        (LEAST_SAVING_S + LEAST_SAVED_SHARE * staying.total) * (float)(1 + bearing->changes);
    /* No exit is nearer than the nearest, so where there is no queue no field need be built. */
    if (staying.exit < 0 || (bearing->trek.trail->goal < 0 && staying.delay <= margin))
        return MUSTER_OK;
    const muster_alternatives *others = muster_guidebook_alternatives(book, staying.exit);
    for (const int32_t *other = others->exits; other < others->exits + others->count; other++) {
        MUSTER_TRY(muster_guidebook_prepare(book, bearing->size, *other, error));
        muster_trail *trail = muster_guidebook_trail(book, bearing->size, *other);
        MUSTER_PUSH(*options, (muster_option){bearing, *other, margin, .trek.trail = trail});
    }
    return MUSTER_OK;
}

static void weigh(muster_option *option, const muster_forecast *forecast)
{
    const muster_bearing *bearing = option->bearing;
    const muster_estimate staying = bearing->staying;
    muster_trail *trail = option->trek.trail;
    if (!trail)
        return;
    /* Most are too far, and then the necks on the way need not be looked for. */
    const float metres = bearing->walks ? muster_trail_straight(trail, bearing->from).to_go : 0.0f;
    if (metres / forecast->speed > staying.total - option->margin)
        return;
    const muster_trek trek = option->trek = muster_bearing_trek(bearing, trail);
    if (!trek.trail ||
        (trek.first.lane == bearing->trek.first.lane && staying.first_ahead > UNHURRIED_S))
        return;
    const muster_estimate going = muster_forecast_estimate(forecast, trek);
    option->saved = going.exit < 0 ? 0.0f : staying.total - going.total;
    option->hops = going.hops;
}

static void weigh_options_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const weighing *self = context;
    const size_t first = (size_t)task * PER_TASK;
    for (size_t i = first; i < first + PER_TASK && i < self->options->count; i++)
        weigh(&self->options->items[i], self->forecast);
}

muster_status muster_options_find(muster_options *options, muster_guidebook *book,
                                  muster_bearings *bearings, const muster_forecast *forecast,
                                  muster_pool *pool, muster_error *error)
{
    weighing self = {forecast, bearings, .options = options};
    weigh_ways(&self, pool);
    for (size_t i = 0; i < bearings->count; i++)
        if (has_way_to_weigh(&bearings->items[i]))
            MUSTER_TRY(add_options(options, book, &bearings->items[i], error));
    muster_pool_run(pool, weigh_options_task, &self,
                    (uint32_t)((options->count + PER_TASK - 1) / PER_TASK));
    return MUSTER_OK;
}
