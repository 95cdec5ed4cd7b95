#include "world/choice/forecast.h"

#include "base/heap.h"

static float walking_time(const muster_forecast *self, muster_hop hop)
{
    return (hop.metres + hop.drag) / self->speed;
}

static float headway_of(const muster_forecast *self, uint32_t lane)
{
    return self->necks->all.items[lane / 2].headway;
}

/* Returns when the newcomer passes. */
static float queue_up(muster_forecast *self, uint32_t index, float arrival)
{
    muster_lane *lane = &self->lanes[index];
    const size_t count = lane->turns.count;
    const float passing = muster_max(arrival, count ? lane->turns.items[count - 1].free_at : 0.0f);
    MUSTER_PUSH(lane->turns,
                (muster_turn){arrival, passing + self->weight * headway_of(self, index)});
    return passing;
}

muster_forecast muster_forecast_create(const muster_necks *necks, const muster_trek *treks,
                                       uint32_t count, float weight, float speed)
{
    muster_forecast self = {necks, speed, weight, MUSTER_NEW(muster_lane, 2 * necks->all.count), 0};
    uint32_t *lanes = MUSTER_NEW(uint32_t, count);
    muster_heap arrivals = {0};
    for (uint32_t i = 0; i < count; i++) {
        lanes[i] = treks[i].first.lane;
        if (lanes[i] != MUSTER_NO_LANE)
            muster_heap_push(&arrivals, walking_time(&self, treks[i].first), i);
    }
    for (; arrivals.count > 0; self.hops++) {
        const muster_heap_entry next = muster_heap_pop(&arrivals);
        const float passing = queue_up(&self, lanes[next.value], (float)next.key);
        const muster_hop hop = muster_trail_on(treks[next.value].trail, lanes[next.value]);
        lanes[next.value] = hop.lane;
        if (hop.lane != MUSTER_NO_LANE)
            muster_heap_push(&arrivals, passing + walking_time(&self, hop), next.value);
    }
    free(arrivals.items);
    free(lanes);
    return self;
}

void muster_forecast_release(muster_forecast *forecast)
{
    for (size_t lane = 0; lane < 2 * forecast->necks->all.count; lane++)
        free(forecast->lanes[lane].turns.items);
    free(forecast->lanes);
}

/* How many arrive before `time`, or with `served` have passed by then. Nobody is ahead of themself.
 */
static size_t count_before(const muster_lane *lane, float time, bool served)
{
    size_t low = 0, high = lane->turns.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const muster_turn turn = lane->turns.items[middle];
        if ((served ? turn.free_at : turn.arrival) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static float passing_time(const muster_forecast *self, uint32_t index, float arrival)
{
    const muster_lane *lane = &self->lanes[index];
    const size_t ahead = count_before(lane, arrival, false);
    float free_at = ahead ? lane->turns.items[ahead - 1].free_at : 0.0f;
    if (lane->joined > 0.0f)
        free_at = muster_max(free_at, muster_min(lane->first_joiner, arrival));
    return muster_max(arrival, free_at + lane->joined * headway_of(self, index));
}

/* The time that a neck still needs for those who come the other way. */
static float opposition(const muster_forecast *self, uint32_t index, float arrival)
{
    const muster_lane *other = &self->lanes[index ^ 1];
    const size_t left = other->turns.count - count_before(other, arrival, true);
    return muster_max((float)left * self->weight + other->joined, 0.0f) * headway_of(self, index);
}

muster_estimate muster_forecast_estimate(muster_forecast *forecast, muster_trek trek)
{
    muster_estimate estimate = {.first_ahead = -1.0f};
    float clock = 0.0f, opposed = 0.0f;
    for (muster_hop hop = trek.first; hop.lane != MUSTER_NO_LANE;
         hop = muster_trail_on(trek.trail, hop.lane), forecast->hops++) {
        const float arrival = clock + walking_time(forecast, hop);
        clock = passing_time(forecast, hop.lane, arrival);
        estimate.delay += clock - arrival + hop.drag / forecast->speed;
        opposed = muster_max(opposed, opposition(forecast, hop.lane, arrival));
        if (estimate.first_ahead < 0.0f)
            estimate.first_ahead = clock;
    }
    estimate.delay += opposed;
    estimate.total = trek.metres / forecast->speed + estimate.delay;
    return estimate;
}

void muster_forecast_amend(muster_forecast *forecast, muster_trek trek, float people)
{
    float clock = 0.0f;
    for (muster_hop hop = trek.first; hop.lane != MUSTER_NO_LANE;
         hop = muster_trail_on(trek.trail, hop.lane)) {
        muster_lane *lane = &forecast->lanes[hop.lane];
        const float arrival = clock + walking_time(forecast, hop);
        clock = passing_time(forecast, hop.lane, arrival);
        if (people > 0.0f && (lane->joined <= 0.0f || arrival < lane->first_joiner))
            lane->first_joiner = arrival;
        lane->joined += people;
    }
}
