#include "world/choice/round.h"

#include "world/choice/canvass.h"
#include "world/choice/options.h"
#include "world/choice/throng.h"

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
    muster_roll roll;
    muster_canvass canvass;
    muster_forecast forecast;
    muster_options options; /* By rank. */
    size_t options_heard;
    muster_throng throng;
    MUSTER_ARRAY(wish) wishes;
    muster_notice_list *notices;
    uint64_t treks, hops; /* How many its choices rest on. */
    muster_error *error;
} council;

static muster_status take_bearing(council *self, uint32_t rank, muster_bearing *bearing)
{
    const uint32_t row = self->roll.order[rank];
    *bearing =
        (muster_bearing){.rank = rank, .changes = muster_roll_mind(&self->roll, row).changes};
    MUSTER_TRY(muster_bearing_prepare(&self->roll, row, self->error));
    muster_bearing_take(bearing, &self->roll, row);
    return MUSTER_OK;
}

static muster_status trek_to(council *self, const muster_bearing *bearing, int32_t exit,
                             muster_trek *trek)
{
    muster_guidebook *book = self->roll.choice->book;
    MUSTER_TRY(muster_guidebook_prepare(book, bearing->size, exit, self->error));
    *trek = muster_bearing_trek(bearing, muster_guidebook_trail(book, bearing->size, exit));
    self->treks++;
    return MUSTER_OK;
}

static muster_estimate estimate(council *self, muster_trek trek)
{
    const muster_estimate found = muster_forecast_estimate(&self->forecast, trek);
    self->hops += found.hops;
    return found;
}

/* Sends the party that `rank` leads. With -1, each takes the nearest. */
static void send(council *self, uint32_t rank, int32_t exit, uint8_t changes)
{
    muster_choice *choice = self->roll.choice;
    for (const uint32_t end = muster_roll_party_end(&self->roll, rank); rank < end; rank++) {
        const uint32_t row = self->roll.order[rank], id = self->roll.rows->id[row];
        if (!muster_roll_is_free(&self->roll, row) ||
            self->roll.rows->activity[row] == MUSTER_AT_EXIT)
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
        self->throng = muster_throng_create(self->roll.rows, self->roll.order, self->roll.count);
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
    for (const uint32_t end = muster_roll_party_end(&self->roll, rank++); !*apart && rank < end;
         rank++) {
        const uint32_t row = self->roll.order[rank];
        if (!muster_roll_may_turn(&self->roll, row) || self->roll.rows->goal[row] == exit)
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
    const uint32_t rank = bearing->rank, row = self->roll.order[rank];
    muster_trek present = bearing->trek;
    self->treks += bearing->tries;
    self->hops += bearing->staying.hops;
    if (!present.trail || (bearing->thinks && think(self, bearing)))
        return MUSTER_OK;

    /* Whoever has lost their exit does not turn about the moment that it opens again. */
    const bool lost = present.trail->goal != self->roll.rows->goal[row];
    const int32_t exit = bearing->thinks ? bearing->staying.exit : muster_trek_exit(present);
    bool apart = false;
    if (exit >= 0)
        MUSTER_TRY(look_for_strays(self, rank, exit, &apart));
    if (apart)
        MUSTER_TRY(trek_to(self, bearing, exit, &present));
    if (apart && present.trail)
        send(self, rank, exit, bearing->changes);
    else if (lost)
        send(self, rank, -1, bearing->changes);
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
        const float people = (float)(muster_roll_party_end(&self->roll, next->rank) - next->rank);
        muster_forecast_amend(forecast, next->present, -people);
        muster_forecast_amend(forecast, next->other, people);
        const muster_mind mind = muster_roll_mind(&self->roll, self->roll.order[next->rank]);
        send(self, next->rank, next->exit, mind.changes + 1);
    }
}

static muster_status consult_all(council *self)
{
    const muster_canvass *canvass = &self->canvass;
    for (size_t i = 0, taken = 0; i < canvass->consulted.count; i++) {
        const uint32_t rank = canvass->consulted.items[i];
        muster_bearing late, *bearing = &late;
        if (taken < canvass->bearings.count && canvass->bearings.items[taken].rank == rank)
            bearing = &canvass->bearings.items[taken++];
        else
            MUSTER_TRY(take_bearing(self, rank, bearing));
        MUSTER_TRY(consult(self, bearing));
    }
    grant_wishes(self);
    return MUSTER_OK;
}

static muster_status deliberate(council *self, muster_pool *pool)
{
    muster_guidebook *book = self->roll.choice->book;
    muster_canvass *canvass = &self->canvass;
    self->forecast =
        muster_forecast_create(book->necks, canvass->sample.items, (uint32_t)canvass->sample.count,
                               (float)canvass->weight, canvass->speed, pool);
    muster_status status = muster_options_find(&self->options, book, &canvass->bearings,
                                               &self->forecast, pool, self->error);
    if (status == MUSTER_OK)
        status = consult_all(self);
    self->treks += canvass->tries;
    self->hops += self->forecast.hops;
    muster_forecast_release(&self->forecast);
    return status;
}

muster_status muster_hold_round(muster_choice *choice, const muster_situation *now,
                                muster_notice_list *notices, uint64_t *work, muster_error *error)
{
    council self = {.roll.choice = choice, .notices = notices, .error = error};
    muster_roll *roll = &self.roll;
    MUSTER_TRY(muster_crowd_roll_call(now->crowd, &roll->rows, &roll->order, &roll->count, error));
    muster_status status = muster_canvass_take(&self.canvass, roll, now->pool, error);
    if (status == MUSTER_OK)
        status = deliberate(&self, now->pool);
    *work = (uint64_t)roll->count * WORK_PER_ROW + self.treks * WORK_PER_TREK + self.hops;
    muster_canvass_release(&self.canvass);
    free(self.options.items);
    free(self.throng.patches);
    free(self.wishes.items);
    return status;
}
