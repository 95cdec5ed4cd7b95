#include "world/choice/forecast.h"

#include "world/choice/streams.h"

muster_forecast muster_forecast_create(const muster_necks *necks, const muster_trek *treks,
                                       uint32_t count, float weight, float speed)
{
    muster_forecast self = {necks, speed, weight, MUSTER_NEW(muster_lane, 2 * necks->all.count), 0};
    muster_streams_play(&self, treks, count);
    return self;
}

void muster_forecast_release(muster_forecast *forecast)
{
    for (size_t lane = 0; lane < 2 * forecast->necks->all.count; lane++)
        free(forecast->lanes[lane].turns.items);
    free(forecast->lanes);
}

static bool is_before(const muster_lane *lane, size_t turn, float time, bool served)
{
    return (served ? lane->turns.items[turn].free_at : lane->turns.items[turn].arrival) < time;
}

/* How many arrive at `time` or later, or with `served` have not passed by then. That changes little
 * from one neck of a way to the next, so the search gallops from a guess. */
static inline size_t count_after(const muster_lane *lane, float time, bool served, size_t guess)
{
    const size_t count = lane->turns.count;
    size_t low = guess < count ? count - guess : 0, high = low;
    for (size_t stride = 1; low > 0 && !is_before(lane, low - 1, time, served); stride *= 4) {
        high = low - 1;
        low = low > stride ? low - stride : 0;
    }
    for (size_t stride = 1; high < count && is_before(lane, high, time, served); stride *= 4) {
        low = high + 1;
        high = high + stride < count ? high + stride : count;
    }
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (is_before(lane, middle, time, served))
            low = middle + 1;
        else
            high = middle;
    }
    return count - low;
}

/* Nobody is ahead of themself. `behind` is carried from neck to neck. */
static inline float passing_time(const muster_forecast *self, uint32_t index, float arrival,
                                 size_t *behind)
{
    const muster_lane *lane = &self->lanes[index];
    *behind = count_after(lane, arrival, false, *behind);
    const size_t ahead = lane->turns.count - *behind;
    float free_at = ahead ? lane->turns.items[ahead - 1].free_at : 0.0f;
    if (lane->joined > 0.0f)
        free_at = muster_max(free_at, muster_min(lane->first_joiner, arrival));
    return muster_max(arrival, free_at + lane->joined * muster_forecast_headway(self, index));
}

/* The time that a neck still needs for those who come the other way. */
static float opposition(const muster_forecast *self, uint32_t index, float arrival)
{
    const muster_lane *other = &self->lanes[index ^ 1];
    const size_t left = count_after(other, arrival, true, 0);
    return muster_max((float)left * self->weight + other->joined, 0.0f) *
           muster_forecast_headway(self, index);
}

muster_estimate muster_forecast_estimate(const muster_forecast *forecast, muster_trek trek)
{
    muster_estimate estimate = {.first_ahead = -1.0f, .exit = -1};
    float clock = 0.0f, opposed = 0.0f;
    size_t behind = 0;
    for (muster_hop hop = trek.first; hop.lane != MUSTER_NO_LANE;
         hop = muster_trail_on(trek.trail, hop.lane), estimate.hops++) {
        const float arrival = clock + muster_forecast_walk(forecast, hop);
        clock = passing_time(forecast, hop.lane, arrival, &behind);
        estimate.delay += clock - arrival + hop.drag / forecast->speed;
        opposed = muster_max(opposed, opposition(forecast, hop.lane, arrival));
        if (estimate.first_ahead < 0.0f)
            estimate.first_ahead = clock;
        if (muster_is_exit_lane(trek.trail->scene, hop.lane))
            estimate.exit = (int32_t)(hop.lane / 2);
    }
    estimate.delay += opposed;
    estimate.total = trek.metres / forecast->speed + estimate.delay;
    return estimate;
}

void muster_forecast_amend(muster_forecast *forecast, muster_trek trek, float people)
{
    float clock = 0.0f;
    size_t behind = 0;
    for (muster_hop hop = trek.first; hop.lane != MUSTER_NO_LANE;
         hop = muster_trail_on(trek.trail, hop.lane)) {
        muster_lane *lane = &forecast->lanes[hop.lane];
        const float arrival = clock + muster_forecast_walk(forecast, hop);
        clock = passing_time(forecast, hop.lane, arrival, &behind);
        if (people > 0.0f && (lane->joined <= 0.0f || arrival < lane->first_joiner))
            lane->first_joiner = arrival;
        lane->joined += people;
    }
}
