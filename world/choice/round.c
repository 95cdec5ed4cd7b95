#include "world/choice/round.h"

#include <muster/random.h>

#include "world/choice/options.h"
#include "world/choice/throng.h"

/* In a larger crowd, a sample stands for all, and each thinks again more seldom. */
enum { MOST_FORECAST = 32768, MOST_THINKERS = 8192 };

/* In steps of one agent. Rows may have to be fetched from a GPU. */
enum { WORK_PER_ROW = 8, WORK_PER_TREK = 5 };

/* Someone who would be out sooner by another exit. */
typedef struct {
    uint32_t rank; /* In the roll call. */
    int32_t exit;
    muster_trek present, other;
    float margin; /* That it must save. */
} wish;

typedef struct {
    muster_choice *choice;
    const muster_rows *rows;
    const uint32_t *order;
    uint32_t count;
    muster_bearings bearings; /* By rank, of the sample and of those who think. */
    muster_forecast forecast;
    muster_options options; /* By rank. */
    size_t options_heard;
    muster_throng throng;
    MUSTER_ARRAY(wish) wishes;
    muster_notice_list *notices;
    uint64_t treks, hops; /* How many its choices rest on. */
    muster_error *error;
} council;

static muster_mind mind_of(const council *self, uint32_t row)
{
    const uint32_t id = self->rows->id[row];
    return id < self->choice->minds.count ? self->choice->minds.items[id] : (muster_mind){-1, 0};
}

static const muster_choosers *group_of(const council *self, uint32_t row)
{
    return &self->choice->groups.items[self->rows->group[row]];
}

/* Their goal is not one that the scenario names. */
static bool is_free(const council *self, uint32_t row)
{
    return self->rows->goal[row] == -1 || self->rows->goal[row] == mind_of(self, row).exit;
}

static bool is_leaving(const council *self, uint32_t row)
{
    const uint32_t activity = self->rows->activity[row];
    const int32_t goal = self->rows->goal[row];
    return activity >= MUSTER_QUEUING && activity <= MUSTER_ARRIVING &&
           (goal == -1 || (goal >= 0 && self->choice->book->scene->sites[goal].is_exit));
}

/* The rank after those of the party that has `rank`. */
static uint32_t party_end(const council *self, uint32_t rank)
{
    const muster_choosers *group = group_of(self, self->order[rank]);
    if (group->party == 1)
        return rank + 1;
    const uint32_t *ids = self->rows->id, place = ids[self->order[rank]] - group->first_id;
    const uint32_t after = place - place % group->party + group->party;
    const uint32_t end_id = group->first_id + (after < group->count ? after : group->count);
    while (rank < self->count && ids[self->order[rank]] < end_id)
        rank++;
    return rank;
}

static bool is_consulted(const council *self, uint32_t row)
{
    return self->rows->activity[row] == MUSTER_WALKING && is_free(self, row);
}

static bool has_turn(const council *self, uint32_t row)
{
    const uint32_t turns = self->count / MOST_THINKERS + 2;
    return group_of(self, row)->weighs &&
           muster_scramble(self->rows->id[row]) % turns == self->choice->rounds % turns;
}

static muster_status take_bearing(council *self, uint32_t rank, muster_bearing *bearing)
{
    *bearing = (muster_bearing){.rank = rank};
    MUSTER_TRY(muster_bearing_prepare(bearing, self->choice->book, self->rows, self->order[rank],
                                      self->error));
    muster_bearing_take(bearing);
    return MUSTER_OK;
}

static muster_status trek_to(council *self, const muster_bearing *bearing, int32_t exit,
                             muster_trek *trek)
{
    muster_trail *trail;
    MUSTER_TRY(
        muster_guidebook_trail(self->choice->book, bearing->size, exit, &trail, self->error));
    *trek = muster_bearing_trek(bearing, trail);
    self->treks++;
    return MUSTER_OK;
}

static muster_estimate estimate(council *self, muster_trek trek)
{
    const muster_estimate found = muster_forecast_estimate(&self->forecast, trek);
    self->hops += found.hops;
    return found;
}

/* One in `weight` of those who leave is sampled. */
static muster_status list_bearings(council *self, uint32_t weight)
{
    for (uint32_t rank = 0, seen = 0, leader = 0; rank < self->count; rank++) {
        const uint32_t row = self->order[rank];
        const bool is_sampled = is_leaving(self, row) && seen++ % weight == 0;
        const bool thinks = rank == leader && has_turn(self, row) && is_consulted(self, row);
        if (rank == leader)
            leader = party_end(self, rank);
        if (!is_sampled && !thinks)
            continue;
        muster_bearing next = {.is_sampled = is_sampled, .thinks = thinks, .rank = rank};
        MUSTER_TRY(muster_bearing_prepare(&next, self->choice->book, self->rows, row, self->error));
        MUSTER_PUSH(self->bearings, next);
    }
    return MUSTER_OK;
}

static muster_status make_forecast(council *self, muster_pool *pool)
{
    uint32_t leaving = 0;
    for (uint32_t rank = 0; rank < self->count; rank++)
        leaving += is_leaving(self, self->order[rank]);
    const uint32_t weight = leaving / MOST_FORECAST + 1;
    MUSTER_TRY(list_bearings(self, weight));
    muster_bearings_take(&self->bearings, pool);

    MUSTER_ARRAY(muster_trek) treks = {0};
    float speeds = 0.0f;
    for (size_t i = 0; i < self->bearings.count; i++) {
        const muster_bearing *next = &self->bearings.items[i];
        if (!next->is_sampled)
            continue;
        MUSTER_PUSH(treks, next->trek);
        self->treks += next->tries;
        speeds += self->rows->free_speed[self->order[next->rank]];
    }
    self->forecast = muster_forecast_create(
        &self->choice->book->necks, treks.items, (uint32_t)treks.count, (float)weight,
        muster_max(speeds / muster_max((float)treks.count, 1.0f), (float)MUSTER_MIN_SPEED_M_S));
    free(treks.items);
    return MUSTER_OK;
}

static muster_status weigh_ways(council *self, muster_pool *pool)
{
    muster_bearings_weigh(&self->bearings, &self->forecast, pool);
    for (size_t i = 0; i < self->bearings.count; i++) {
        const muster_bearing *next = &self->bearings.items[i];
        self->hops += next->staying.hops;
        if (next->thinks && next->trek.trail)
            MUSTER_TRY(muster_options_add(&self->options, self->choice->book, next,
                                          mind_of(self, self->order[next->rank]).changes,
                                          self->error));
    }
    muster_options_weigh(&self->options, &self->forecast, pool);
    return MUSTER_OK;
}

/* Sends the party that `rank` leads. With -1, each takes the nearest. */
static void send(council *self, uint32_t rank, int32_t exit, uint8_t changes)
{
    muster_choice *choice = self->choice;
    for (const uint32_t end = party_end(self, rank); rank < end; rank++) {
        const uint32_t row = self->order[rank], id = self->rows->id[row];
        if (!is_free(self, row) || self->rows->activity[row] == MUSTER_AT_EXIT)
            continue;
        while (choice->minds.count <= id)
            MUSTER_PUSH(choice->minds, (muster_mind){-1, 0});
        choice->minds.items[id] = (muster_mind){(int16_t)exit, changes};
        MUSTER_PUSH(*self->notices,
                    (muster_notice){.id = id, .site = MUSTER_TAKE_EXIT, .next_goal = exit});
    }
}

static float hindrance(council *self, muster_trek trek, muster_footing from)
{
    if (!self->throng.patches)
        self->throng = muster_throng_create(self->rows, self->order, self->count);
    self->treks += 2;
    return muster_throng_hindrance(&self->throng, trek.trail, from);
}

/* Returns whether another exit is worth a change of mind. */
static bool think(council *self, const muster_bearing *bearing)
{
    wish best = {0};
    float most_saved = 0.0f;
    for (; self->options_heard < self->options.count; self->options_heard++) {
        const muster_option *next = &self->options.items[self->options_heard];
        if (next->bearing->rank != bearing->rank)
            break;
        self->treks++;
        self->hops += next->hops;
        const float gain = next->saved - next->margin;
        if (gain <= most_saved)
            continue;
        const float pushing = muster_max(hindrance(self, next->trek, bearing->from) -
                                             hindrance(self, bearing->trek, bearing->from),
                                         0.0f);
        if (gain - pushing > most_saved) {
            most_saved = gain - pushing;
            best = (wish){bearing->rank, next->exit, bearing->trek, next->trek,
                          next->margin + pushing};
        }
    }
    if (most_saved > 0.0f)
        MUSTER_PUSH(self->wishes, best);
    return most_saved > 0.0f;
}

/* Sets `apart` to whether anyone in the party is heading for another exit. */
static muster_status look_for_strays(council *self, uint32_t rank, int32_t exit, bool *apart)
{
    for (const uint32_t end = party_end(self, rank++); !*apart && rank < end; rank++) {
        const uint32_t row = self->order[rank];
        if (!is_consulted(self, row) || self->rows->goal[row] == exit)
            continue;
        muster_bearing bearing;
        MUSTER_TRY(take_bearing(self, rank, &bearing));
        self->treks += bearing.tries;
        *apart = muster_trek_exit(bearing.trek) != exit;
    }
    return MUSTER_OK;
}

/* For someone alone, or the first of a party. */
static muster_status consult(council *self, const muster_bearing *bearing)
{
    const uint32_t rank = bearing->rank, row = self->order[rank];
    const muster_mind mind = mind_of(self, row);
    muster_trek present = bearing->trek;
    self->treks += bearing->tries;
    if (!present.trail || (bearing->thinks && think(self, bearing)))
        return MUSTER_OK;

    /* Whoever has lost their exit does not turn about the moment that it opens again. */
    const bool lost = present.trail->goal != self->rows->goal[row];
    const int32_t exit = bearing->thinks ? bearing->staying.exit : muster_trek_exit(present);
    bool apart = false;
    if (exit >= 0)
        MUSTER_TRY(look_for_strays(self, rank, exit, &apart));
    if (apart)
        MUSTER_TRY(trek_to(self, bearing, exit, &present));
    if (apart && present.trail)
        send(self, rank, exit, mind.changes);
    else if (lost)
        send(self, rank, -1, mind.changes);
    return MUSTER_OK;
}

/* Those with the least detour go first, so that the ways of those who go and stay do not cross. */
static int by_detour(const void *a, const void *b)
{
    const wish *first = a, *second = b;
    const float one = first->other.metres - first->present.metres;
    const float two = second->other.metres - second->present.metres;
    if (one != two)
        return one < two ? -1 : 1;
    return first->rank < second->rank ? -1 : 1;
}

/* Each reckons with those who have gone over before them, so they go as many as it pays. */
static void grant_wishes(council *self)
{
    muster_forecast *forecast = &self->forecast;
    if (self->wishes.count > 0)
        qsort(self->wishes.items, self->wishes.count, sizeof(wish), by_detour);
    for (size_t i = 0; i < self->wishes.count; i++) {
        const wish *next = &self->wishes.items[i];
        if (estimate(self, next->present).total - estimate(self, next->other).total <= next->margin)
            continue;
        const float people = (float)(party_end(self, next->rank) - next->rank);
        muster_forecast_amend(forecast, next->present, -people);
        muster_forecast_amend(forecast, next->other, people);
        send(self, next->rank, next->exit, mind_of(self, self->order[next->rank]).changes + 1);
    }
}

static muster_status consult_all(council *self)
{
    size_t listed = 0;
    for (uint32_t rank = 0; rank < self->count; rank = party_end(self, rank)) {
        while (listed < self->bearings.count && self->bearings.items[listed].rank < rank)
            listed++;
        const uint32_t row = self->order[rank];
        if (!(has_turn(self, row) || group_of(self, row)->party > 1) || !is_consulted(self, row))
            continue;
        muster_bearing bearing;
        if (listed < self->bearings.count && self->bearings.items[listed].rank == rank)
            bearing = self->bearings.items[listed];
        else
            MUSTER_TRY(take_bearing(self, rank, &bearing));
        MUSTER_TRY(consult(self, &bearing));
    }
    grant_wishes(self);
    return MUSTER_OK;
}

muster_status muster_hold_round(muster_choice *choice, const muster_situation *now,
                                muster_notice_list *notices, uint64_t *work, muster_error *error)
{
    council self = {.choice = choice, .notices = notices, .error = error};
    MUSTER_TRY(muster_crowd_roll_call(now->crowd, &self.rows, &self.order, &self.count, error));
    muster_status status = make_forecast(&self, now->pool);
    if (status == MUSTER_OK) {
        status = weigh_ways(&self, now->pool);
        status = status == MUSTER_OK ? consult_all(&self) : status;
        muster_forecast_release(&self.forecast);
    }
    *work = (uint64_t)self.count * WORK_PER_ROW + self.treks * WORK_PER_TREK + self.forecast.hops +
            self.hops;
    free(self.options.items);
    free(self.bearings.items);
    free(self.throng.patches);
    free(self.wishes.items);
    return status;
}
