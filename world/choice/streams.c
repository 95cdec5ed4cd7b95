#include "world/choice/streams.h"

#include "base/heap.h"

typedef MUSTER_ARRAY(float) time_list;

/* Streams are numbered from 1, and 0 is none. */
typedef struct {
    muster_trail *trail;
    uint32_t lane;
    uint32_t beside, onward; /* The next in its lane, and the one that it flows into. */
    float walk;              /* Seconds from here to that. */
    time_list times;         /* Rising. Of arrival here, and for the `served` at the next. */
    size_t served;
} stream;

typedef struct {
    uint32_t first;   /* Of its streams. */
    uint32_t awaited; /* How many have yet to flow into those. */
} inlet;

typedef struct {
    muster_forecast *forecast;
    inlet *inlets; /* By lane. */
    MUSTER_ARRAY(stream) streams;
    MUSTER_ARRAY(uint32_t) ready; /* Lanes that await no more. */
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
        if (from.times.count > 1)
            qsort(from.times.items, from.times.count, sizeof(float), by_time);
        const muster_hop hop = muster_trail_on(from.trail, from.lane);
        if (hop.lane == MUSTER_NO_LANE)
            continue;
        const uint32_t onward = stream_of(self, from.trail, hop.lane);
        self->streams.items[number].onward = onward;
        self->streams.items[number].walk = muster_forecast_walk(self->forecast, hop);
        self->inlets[hop.lane].awaited++;
    }
}

/* Takes `added`. */
static void merge(time_list *times, time_list added)
{
    size_t old = times->count, left = added.count;
    times->count += left;
    times->items = muster_reserve(times->items, &times->capacity, times->count, sizeof(float));
    float *items = times->items;
    for (; left > 0 && old > 0 && added.items[left - 1] >= items[old - 1]; left--)
        items[old + left - 1] = added.items[left - 1];
    while (left > 0) {
        const size_t slot = old + left - 1;
        items[slot] =
            old > 0 && items[old - 1] > added.items[left - 1] ? items[--old] : added.items[--left];
    }
    free(added.items);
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
        const float passing = muster_quick_max(times[i], free_at);
        free_at = passing + headway;
        turns[i] = (muster_turn){times[i], free_at};
        times[i] = passing + walk;
    }
    lane->turns.count += count;
    forecast->hops += count;
}

static void play_lane(player *self, uint32_t lane)
{
    float until;
    for (stream *next; (next = next_up(self, lane, &until));) {
        const size_t first = next->served++;
        while (next->served < next->times.count && !(next->times.items[next->served] > until))
            next->served++;
        serve(self->forecast, lane, next->times.items + first, next->served - first, next->walk);
    }
    for (uint32_t number = self->inlets[lane].first; number;) {
        stream *from = &self->streams.items[number], *to = &self->streams.items[from->onward];
        number = from->beside;
        if (!from->onward)
            continue;
        merge(&to->times, from->times);
        from->times = (time_list){0};
        if (--self->inlets[to->lane].awaited == 0)
            MUSTER_PUSH(self->ready, to->lane);
    }
}

/* Trails to several exits can form a ring of lanes that await each other. In such a ring and beyond
 * it, people are served one by one. */
static void play_rings(player *self)
{
    muster_heap arrivals = {0};
    for (uint32_t number = 1; number < self->streams.count; number++) {
        const stream *next = &self->streams.items[number];
        for (size_t i = next->served; i < next->times.count; i++)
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

void muster_streams_play(muster_forecast *forecast, const muster_trek *treks, uint32_t count)
{
    const size_t lanes = 2 * forecast->necks->all.count;
    player self = {forecast, .inlets = MUSTER_NEW(inlet, lanes)};
    lay_out(&self, treks, count);
    for (uint32_t lane = 0; lane < lanes; lane++)
        if (self.inlets[lane].first && self.inlets[lane].awaited == 0)
            MUSTER_PUSH(self.ready, lane);
    while (self.ready.count > 0)
        play_lane(&self, self.ready.items[--self.ready.count]);
    play_rings(&self);
    for (size_t number = 1; number < self.streams.count; number++)
        free(self.streams.items[number].times.items);
    free(self.streams.items);
    free(self.ready.items);
    free(self.inlets);
}
