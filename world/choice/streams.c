#include "world/choice/streams.h"

#include "base/heap.h"

typedef MUSTER_ARRAY(float) time_list;
typedef MUSTER_ARRAY(uint32_t) lane_list;

/* Streams are numbered from 1, and 0 is none. */
typedef struct {
    muster_trail *trail;
    uint32_t lane;
    uint32_t beside, onward; /* The next in its lane, and the one that it flows into. */
    uint32_t feeder, fellow; /* The first that flows into it, and the next into its onward one. */
    float walk;              /* Seconds from here to that. */
    time_list times;         /* Rising. Of arrival here, and for the `served` at the next. */
    size_t served;
} stream;

typedef struct {
    uint32_t first; /* Of its streams. */
    bool is_played;
    _Atomic uint32_t awaited; /* How many have yet to flow into those. */
} inlet;

typedef struct {
    muster_forecast *forecast;
    inlet *inlets; /* By lane. */
    MUSTER_ARRAY(stream) streams;
    lane_list springs; /* Lanes that await nobody from the start. */
} player;

static uint32_t stream_of(player *self, muster_trail *trail, uint32_t lane)
{
    inlet *in = &self->inlets[lane];
    for (uint32_t number = in->first; number; number = self->streams.items[number].beside)
        if (self->streams.items[number].trail == trail)
            return number;
    MUSTER_PUSH(self->streams, (stream){trail, lane, .beside = in->first});
    return in->first = (uint32_t)self->streams.count - 1;
}

static int by_time(const void *a, const void *b)
{
    const float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

static void lay_out(player *self, const muster_trek *treks, uint32_t count)
{
    MUSTER_PUSH(self->streams, (stream){0});
    for (const muster_trek *trek = treks; trek < treks + count; trek++) {
        if (trek->first.lane == MUSTER_NO_LANE)
            continue;
        const uint32_t number = stream_of(self, trek->trail, trek->first.lane);
        MUSTER_PUSH(self->streams.items[number].times,
                    muster_forecast_walk(self->forecast, trek->first));
    }
    for (size_t number = 1; number < self->streams.count; number++) {
        const stream from = self->streams.items[number];
        const muster_hop hop = muster_trail_on(from.trail, from.lane);
        if (hop.lane == MUSTER_NO_LANE)
            continue;
        const uint32_t onward = stream_of(self, from.trail, hop.lane);
        stream *feeder = &self->streams.items[number];
        feeder->onward = onward;
        feeder->walk = muster_forecast_walk(self->forecast, hop);
        feeder->fellow = self->streams.items[onward].feeder;
        self->streams.items[onward].feeder = (uint32_t)number;
        self->inlets[hop.lane].awaited++;
    }
}

/* Takes `added`. */
static void merge(time_list *times, time_list added)
{
    const size_t count = times->count + added.count;
    const time_list both = {muster_resize(NULL, count, sizeof(float)), count, count};
    size_t old = 0, new = 0;
    while (old < times->count && new < added.count) {
        const float own = times->items[old], other = added.items[new];
        both.items[old + new] = muster_min(other, own);
        old += own <= other;
        new += !(own <= other);
    }
    if (old < times->count)
        memcpy(both.items + old + new, times->items + old, (count - old - new) * sizeof(float));
    else if (new < added.count)
        memcpy(both.items + old + new, added.items + new, (count - old - new) * sizeof(float));
    free(times->items);
    free(added.items);
    *times = both;
}

/* Puts in order those who start on the stream, and those who have come from played lanes. */
static void gather(const player *self, stream *into)
{
    if (into->times.count > 1)
        qsort(into->times.items, into->times.count, sizeof(float), by_time);
    for (uint32_t number = into->feeder; number; number = self->streams.items[number].fellow) {
        stream *from = &self->streams.items[number];
        if (!self->inlets[from->lane].is_played)
            continue;
        merge(&into->times, from->times);
        from->times = (time_list){0};
    }
}

/* The lane's stream whose next arrival is the soonest, and `until` when no other has one. */
static stream *next_up(const player *self, uint32_t lane, float *until)
{
    stream *soonest = NULL;
    float first = *until = INFINITY;
    for (uint32_t number = self->inlets[lane].first; number;) {
        stream *next = &self->streams.items[number];
        number = next->beside;
        if (next->served == next->times.count)
            continue;
        const float arrival = next->times.items[next->served];
        *until = muster_min(*until, muster_max(first, arrival));
        if (!soonest || arrival < first) {
            soonest = next;
            first = arrival;
        }
    }
    return soonest;
}

/* Serves so many arrivals, which rise, and turns each into the time of arrival `walk` further on.
 */
static void serve(muster_forecast *forecast, uint32_t index, float *times, size_t count, float walk)
{
    muster_lane *lane = &forecast->lanes[index];
    const float headway = forecast->weight * muster_forecast_headway(forecast, index);
    lane->turns.items = muster_reserve(lane->turns.items, &lane->turns.capacity,
                                       lane->turns.count + count, sizeof(muster_turn));
    muster_turn *turns = lane->turns.items + lane->turns.count;
    float free_at = lane->turns.count ? turns[-1].free_at : 0.0f;
    for (size_t i = 0; i < count; i++) {
        const float passing = muster_max(times[i], free_at);
        free_at = passing + headway;
        turns[i] = (muster_turn){times[i], free_at};
        times[i] = passing + walk;
    }
    lane->turns.count += count;
}

/* Adds to `ready` the lanes that awaited only this one. */
static void play_lane(player *self, uint32_t lane, lane_list *ready)
{
    stream *streams = self->streams.items;
    inlet *in = &self->inlets[lane];
    for (uint32_t number = in->first; number; number = streams[number].beside)
        gather(self, &streams[number]);
    float until;
    for (stream *next; (next = next_up(self, lane, &until));) {
        const size_t first = next->served;
        next->served = until == INFINITY ? next->times.count : first + 1;
        while (next->served < next->times.count && !(next->times.items[next->served] > until))
            next->served++;
        serve(self->forecast, lane, next->times.items + first, next->served - first, next->walk);
    }
    in->is_played = true;
    for (uint32_t number = in->first; number; number = streams[number].beside) {
        const stream *to = &streams[streams[number].onward];
        if (streams[number].onward && --self->inlets[to->lane].awaited == 0)
            MUSTER_PUSH(*ready, to->lane);
    }
}

/* Of those that flow together, the last to arrive goes on. */
static void play_from_spring(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    player *self = context;
    lane_list ready = {0};
    play_lane(self, self->springs.items[task], &ready);
    while (ready.count > 0)
        play_lane(self, ready.items[--ready.count], &ready);
    free(ready.items);
}

/* Trails to several exits can form a ring of lanes that await each other. In such a ring and beyond
 * it, people are served one by one. */
static void play_rings(player *self)
{
    muster_heap arrivals = {0};
    for (uint32_t number = 1; number < self->streams.count; number++) {
        stream *next = &self->streams.items[number];
        if (self->inlets[next->lane].is_played)
            continue;
        gather(self, next);
        for (size_t i = 0; i < next->times.count; i++)
            muster_heap_push(&arrivals, next->times.items[i], number);
    }
    while (arrivals.count > 0) {
        const muster_heap_entry next = muster_heap_pop(&arrivals);
        const stream *from = &self->streams.items[next.value];
        float time = (float)next.key;
        serve(self->forecast, from->lane, &time, 1, from->walk);
        if (from->onward)
            muster_heap_push(&arrivals, time, from->onward);
    }
    free(arrivals.items);
}

void muster_streams_play(muster_forecast *forecast, const muster_trek *treks, uint32_t count,
                         muster_pool *pool)
{
    const size_t lanes = 2 * forecast->necks->all.count;
    player self = {forecast, .inlets = MUSTER_NEW(inlet, lanes)};
    lay_out(&self, treks, count);
    for (uint32_t lane = 0; lane < lanes; lane++)
        if (self.inlets[lane].first && self.inlets[lane].awaited == 0)
            MUSTER_PUSH(self.springs, lane);
    muster_pool_run(muster_pool_for_rows(pool, count), play_from_spring, &self,
                    (uint32_t)self.springs.count);
    play_rings(&self);
    for (size_t lane = 0; lane < lanes; lane++)
        forecast->hops += forecast->lanes[lane].turns.count;
    for (size_t number = 1; number < self.streams.count; number++)
        free(self.streams.items[number].times.items);
    free(self.streams.items);
    free(self.springs.items);
    free(self.inlets);
}
