#include "world/choice/round.h"

#include <muster/random.h>

#include "world/choice/forecast.h"
#include "world/choice/throng.h"

/* Another exit must save this much, and once more for each earlier change of mind. That ends all
 * dithering, yet lets someone take an exit to which the crowd has carried them. */
static const float LEAST_SAVING_S = 2.0f, LEAST_SAVED_SHARE = 0.1f;

/* Someone who will queue this long before the ways part can choose later, and better. */
static const float UNHURRIED_S = 10.0f;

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
    muster_forecast forecast;
    muster_throng throng;
    MUSTER_ARRAY(wish) wishes;
    muster_notice_list *notices;
    uint64_t treks;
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
    const uint32_t *ids = self->rows->id, place = ids[self->order[rank]] - group->first_id;
    const uint32_t after = place - place % group->party + group->party;
    const uint32_t end_id = group->first_id + (after < group->count ? after : group->count);
    while (rank < self->count && ids[self->order[rank]] < end_id)
        rank++;
    return rank;
}

static muster_footing footing_of(const council *self, uint32_t row)
{
    const muster_mesh *meshes = self->choice->book->navigation->meshes;
    return muster_mesh_locate(&meshes[muster_body_size(self->rows->radius[row])],
                              muster_rows_position(self->rows, row));
}

static muster_status trek_to(council *self, uint32_t row, muster_footing from, int32_t goal,
                             muster_trek *trek)
{
    muster_trail *trail = NULL;
    *trek = (muster_trek){.first.lane = MUSTER_NO_LANE};
    if (goal < 0 || !self->choice->book->scene->sites[goal].closed)
        MUSTER_TRY(muster_guidebook_trail(self->choice->book,
                                          muster_body_size(self->rows->radius[row]), goal, &trail,
                                          self->error));
    if (trail)
        *trek = self->rows->activity[row] == MUSTER_WALKING
                    ? muster_trail_join(trail, from)
                    : muster_trail_end_at(trail, from.point);
    self->treks++;
    return MUSTER_OK;
}

/* As kernels have it: the nearest exit will do for one to which there is no way. */
static muster_status present_trek(council *self, uint32_t row, muster_trek *trek)
{
    const muster_footing from = footing_of(self, row);
    MUSTER_TRY(trek_to(self, row, from, self->rows->goal[row], trek));
    if (!trek->trail && self->rows->goal[row] >= 0)
        MUSTER_TRY(trek_to(self, row, from, -1, trek));
    return MUSTER_OK;
}

static muster_status make_forecast(council *self)
{
    uint32_t leaving = 0;
    for (uint32_t rank = 0; rank < self->count; rank++)
        leaving += is_leaving(self, self->order[rank]);
    const uint32_t weight = leaving / MOST_FORECAST + 1;
    MUSTER_ARRAY(muster_trek) treks = {0};
    float speeds = 0.0f;
    muster_status status = MUSTER_OK;
    for (uint32_t rank = 0, seen = 0; status == MUSTER_OK && rank < self->count; rank++) {
        const uint32_t row = self->order[rank];
        if (!is_leaving(self, row) || seen++ % weight != 0)
            continue;
        muster_trek trek;
        status = present_trek(self, row, &trek);
        MUSTER_PUSH(treks, trek);
        speeds += self->rows->free_speed[row];
    }
    self->forecast = muster_forecast_create(
        &self->choice->book->necks, treks.items, (uint32_t)treks.count, (float)weight,
        muster_max(speeds / muster_max((float)treks.count, 1.0f), (float)MUSTER_MIN_SPEED_M_S));
    free(treks.items);
    return status;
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

/* Sets `wished` if another exit is worth a change of mind. */
static muster_status think(council *self, uint32_t rank, muster_trek present, bool *wished)
{
    const uint32_t row = self->order[rank];
    const int32_t exit = muster_trek_exit(present);
    const muster_estimate staying = muster_forecast_estimate(&self->forecast, present);
    const float margin = (LEAST_SAVING_S + LEAST_SAVED_SHARE * staying.total) *
                         (float)(1 + mind_of(self, row).changes);
    /* No exit is nearer than the nearest, so where there is no queue no field need be built. */
    if (exit < 0 || (present.trail->goal < 0 && staying.delay <= margin))
        return MUSTER_OK;

    const muster_footing from = footing_of(self, row);
    const muster_alternatives *others = muster_guidebook_alternatives(self->choice->book, exit);
    wish best = {0};
    float most_saved = 0.0f;
    for (const int32_t *other = others->exits; other < others->exits + others->count; other++) {
        muster_trek trek;
        MUSTER_TRY(trek_to(self, row, from, *other, &trek));
        if (!trek.trail || trek.metres / self->forecast.speed > staying.total - margin ||
            (trek.first.lane == present.first.lane && staying.first_ahead > UNHURRIED_S))
            continue;
        const float saved = staying.total - muster_forecast_estimate(&self->forecast, trek).total;
        if (saved - margin <= most_saved || muster_trek_exit(trek) < 0)
            continue;
        const float pushing =
            muster_max(hindrance(self, trek, from) - hindrance(self, present, from), 0.0f);
        if (saved - margin - pushing > most_saved) {
            most_saved = saved - margin - pushing;
            best = (wish){rank, *other, present, trek, margin + pushing};
        }
    }
    *wished = most_saved > 0.0f;
    if (*wished)
        MUSTER_PUSH(self->wishes, best);
    return MUSTER_OK;
}

/* Sets `apart` to whether anyone in the party is heading for another exit. */
static muster_status look_for_strays(council *self, uint32_t rank, int32_t exit, bool *apart)
{
    for (const uint32_t end = party_end(self, rank++); !*apart && rank < end; rank++) {
        const uint32_t row = self->order[rank];
        muster_trek trek;
        if (!is_free(self, row) || self->rows->activity[row] != MUSTER_WALKING ||
            self->rows->goal[row] == exit)
            continue;
        MUSTER_TRY(present_trek(self, row, &trek));
        *apart = muster_trek_exit(trek) != exit;
    }
    return MUSTER_OK;
}

/* For someone alone, or the first of a party. */
static muster_status consult(council *self, uint32_t rank, bool has_turn)
{
    const uint32_t row = self->order[rank];
    const muster_mind mind = mind_of(self, row);
    muster_trek present;
    MUSTER_TRY(present_trek(self, row, &present));
    if (!present.trail)
        return MUSTER_OK;
    bool wished = false, apart = false;
    if (has_turn)
        MUSTER_TRY(think(self, rank, present, &wished));
    if (wished)
        return MUSTER_OK;

    /* Whoever has lost their exit does not turn about the moment that it opens again. */
    const bool lost = present.trail->goal != self->rows->goal[row];
    const int32_t exit = muster_trek_exit(present);
    if (exit >= 0)
        MUSTER_TRY(look_for_strays(self, rank, exit, &apart));
    if (apart)
        MUSTER_TRY(trek_to(self, row, footing_of(self, row), exit, &present));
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
        if (muster_forecast_estimate(forecast, next->present).total -
                muster_forecast_estimate(forecast, next->other).total <=
            next->margin)
            continue;
        const float people = (float)(party_end(self, next->rank) - next->rank);
        muster_forecast_amend(forecast, next->present, -people);
        muster_forecast_amend(forecast, next->other, people);
        send(self, next->rank, next->exit, mind_of(self, self->order[next->rank]).changes + 1);
    }
}

muster_status muster_hold_round(muster_choice *choice, muster_crowd *crowd,
                                muster_notice_list *notices, uint64_t *work, muster_error *error)
{
    council self = {.choice = choice, .notices = notices, .error = error};
    MUSTER_TRY(muster_crowd_roll_call(crowd, &self.rows, &self.order, &self.count, error));
    muster_status status = make_forecast(&self);
    const uint32_t turns = self.count / MOST_THINKERS + 2;
    for (uint32_t rank = 0; status == MUSTER_OK && rank < self.count;
         rank = party_end(&self, rank)) {
        const uint32_t row = self.order[rank];
        const muster_choosers *group = group_of(&self, row);
        const bool has_turn =
            group->weighs && muster_scramble(self.rows->id[row]) % turns == choice->rounds % turns;
        if ((has_turn || group->party > 1) && self.rows->activity[row] == MUSTER_WALKING &&
            is_free(&self, row))
            status = consult(&self, rank, has_turn);
    }
    if (status == MUSTER_OK)
        grant_wishes(&self);
    *work = (uint64_t)self.count * WORK_PER_ROW + self.treks * WORK_PER_TREK + self.forecast.hops;
    muster_forecast_release(&self.forecast);
    free(self.throng.patches);
    free(self.wishes.items);
    return status;
}
