#include "world/choice/forecast.h"

#include <assert.h>

#include "world/choice/streams.h"

muster_forecast muster_forecast_create(const muster_necks *necks, const muster_trek *treks,
                                       uint32_t count, float weight, float speed, muster_pool *pool)
{
    muster_forecast self = {necks, speed, weight, MUSTER_NEW(muster_lane, 2 * necks->all.count), 0};
    muster_streams_play(&self, treks, count, pool);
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
    /* Without a branch, which could not be foreseen. */
    for (size_t left = high - low; left > 0; left /= 2)
        low += is_before(lane, low + left / 2, time, served) * (left - left / 2);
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
    if (other->turns.count == 0 && other->joined == 0.0f)
        return 0.0f;
    const size_t left = count_after(other, arrival, true, 0);
    return muster_max((float)left * self->weight + other->joined, 0.0f) *
           muster_forecast_headway(self, index);
}

/* An estimate that is under way. */
typedef struct {
    muster_trail *trail;
    size_t behind;
    muster_hop hop; /* The next. */
    float clock, opposed;
    muster_estimate so_far;
} reckoning;

static inline void take_hop(const muster_forecast *self, reckoning *way)
{
    const muster_hop hop = way->hop;
    const float arrival = way->clock + muster_forecast_walk(self, hop);
    way->clock = passing_time(self, hop.lane, arrival, &way->behind);
    way->so_far.delay += way->clock - arrival + hop.drag / self->speed;
    way->opposed = muster_max(way->opposed, opposition(self, hop.lane, arrival));
    if (way->so_far.hops++ == 0)
        way->so_far.first_ahead = way->clock;
    way->hop = muster_trail_on(way->trail, hop.lane);
    if (way->hop.lane != MUSTER_NO_LANE) {
        const muster_lane *next = &self->lanes[way->hop.lane];
        if (way->behind < next->turns.count)
            __builtin_prefetch(&next->turns.items[next->turns.count - way->behind - 1]);
    } else if (muster_is_exit_lane(way->trail->scene, hop.lane)) {
        way->so_far.exit = (int32_t)(hop.lane / 2);
    }
}

/* They take their hops in turn, so that the queue at each one's next neck has time to be fetched.
 */
void muster_forecast_estimate_all(const muster_forecast *forecast, const muster_trek *treks,
                                  uint32_t count, muster_estimate *estimates)
{
    assert(count <= MUSTER_ESTIMATES_AT_ONCE);
    reckoning ways[MUSTER_ESTIMATES_AT_ONCE], *going[MUSTER_ESTIMATES_AT_ONCE];
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        ways[i] = (reckoning){treks[i].trail, .hop = treks[i].first,
                              .so_far = {.first_ahead = -1.0f, .exit = -1}};
        if (treks[i].first.lane != MUSTER_NO_LANE)
            going[left++] = &ways[i];
    }
    while (left > 0) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < left; i++) {
            reckoning *way = going[kept] = going[i];
            take_hop(forecast, way);
            kept += way->hop.lane != MUSTER_NO_LANE;
        }
        left = kept;
    }
    for (uint32_t i = 0; i < count; i++) {
        estimates[i] = ways[i].so_far;
        estimates[i].delay += ways[i].opposed;
        estimates[i].total = treks[i].metres / forecast->speed + estimates[i].delay;
    }
}

muster_estimate muster_forecast_estimate(const muster_forecast *forecast, muster_trek trek)
{
    muster_estimate estimate;
    muster_forecast_estimate_all(forecast, &trek, 1, &estimate);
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
