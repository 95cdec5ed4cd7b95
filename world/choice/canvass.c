#include "world/choice/canvass.h"

#include <muster/random.h>

#include "world/choice/runs.h"

/* In a larger crowd, a sample stands for all, and each thinks again more seldom. */
enum { MOST_FORECAST = 32768, MOST_THINKERS = 8192 };

enum { PER_TASK = 256, NOWHERE = -1 };

/* Someone whose bearing is to be taken. */
typedef struct {
    uint32_t row;
    int32_t in_sample, in_bearings;
} visit;

typedef struct {
    muster_canvass *canvass;
    const muster_roll *roll;
    uint32_t turn, turns; /* Each thinks in one of so many rounds. */
    MUSTER_ARRAY(visit) visits;
    muster_runs runs; /* Of the visits. */
} canvasser;

static bool is_leaving(const muster_roll *roll, uint32_t row)
{
    const uint32_t activity = roll->rows->activity[row];
    const int32_t goal = roll->rows->goal[row];
    return activity >= MUSTER_QUEUING && activity <= MUSTER_ARRIVING &&
           (goal == -1 || (goal >= 0 && roll->choice->book->scene->sites[goal].is_exit));
}

static bool has_turn(const canvasser *self, uint32_t row)
{
    return muster_roll_group(self->roll, row)->weighs &&
           muster_scramble(self->roll->rows->id[row]) % self->turns == self->turn;
}

/* For someone alone, or the first of a party. Returns where their bearing is to go. */
static int32_t list_leader(canvasser *self, uint32_t rank, bool is_sampled)
{
    const muster_roll *roll = self->roll;
    const uint32_t row = roll->order[rank];
    const bool thinks = has_turn(self, row);
    if (!(thinks || muster_roll_group(roll, row)->party > 1) || !muster_roll_may_turn(roll, row))
        return NOWHERE;
    MUSTER_PUSH(self->canvass->consulted, rank);
    if (!thinks && !is_sampled)
        return NOWHERE;
    MUSTER_PUSH(self->canvass->bearings,
                (muster_bearing){.rank = rank,
                                 .thinks = thinks,
                                 .changes = muster_roll_mind(roll, row).changes});
    return (int32_t)self->canvass->bearings.count - 1;
}

static muster_status list_visits(canvasser *self, muster_error *error)
{
    const muster_roll *roll = self->roll;
    muster_canvass *canvass = self->canvass;
    float speeds = 0.0f;
    for (uint32_t rank = 0, seen = 0, leader = 0; rank < roll->count; rank++) {
        visit next = {roll->order[rank], NOWHERE, NOWHERE};
        if (is_leaving(roll, next.row) && seen++ % canvass->weight == 0) {
            next.in_sample = (int32_t)canvass->sample.count++;
            speeds += roll->rows->free_speed[next.row];
        }
        if (rank == leader) {
            next.in_bearings = list_leader(self, rank, next.in_sample != NOWHERE);
            leader = muster_roll_party_end(roll, rank);
        }
        if (next.in_sample == NOWHERE && next.in_bearings == NOWHERE)
            continue;
        MUSTER_TRY(muster_bearing_prepare(roll, next.row, error));
        MUSTER_PUSH(self->visits, next);
    }
    canvass->speed = muster_max(speeds / muster_max((float)canvass->sample.count, 1.0f),
                                (float)MUSTER_MIN_SPEED_M_S);
    return MUSTER_OK;
}

static const uint32_t *cell_of(const muster_roll *roll, uint32_t row)
{
    return muster_index_start(&muster_roll_mesh(roll, row)->index,
                              muster_rows_position(roll->rows, row));
}

static void visit_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const canvasser *self = context;
    const muster_roll *roll = self->roll;
    muster_canvass *canvass = self->canvass;
    const visit *visits = self->visits.items;
    /* Each would wait for the memory twice: for their cell, and for its triangles. */
    for (uint32_t i = self->runs.first[task]; i != MUSTER_RUN_END; i = self->runs.next[i])
        __builtin_prefetch(cell_of(roll, visits[i].row));
    for (uint32_t i = self->runs.first[task]; i != MUSTER_RUN_END; i = self->runs.next[i])
        __builtin_prefetch(muster_roll_mesh(roll, visits[i].row)->index.items +
                           *cell_of(roll, visits[i].row));

    uint32_t tries = 0;
    for (uint32_t i = self->runs.first[task]; i != MUSTER_RUN_END; i = self->runs.next[i]) {
        const visit next = visits[i];
        muster_bearing passing, *bearing = &passing;
        if (next.in_bearings != NOWHERE)
            bearing = &canvass->bearings.items[next.in_bearings];
        muster_bearing_take(bearing, roll, next.row);
        if (next.in_sample == NOWHERE)
            continue;
        canvass->sample.items[next.in_sample] = bearing->trek;
        tries += bearing->tries;
        /* The forecast would have to do this on one thread. */
        muster_trek_explore(bearing->trek);
    }
    canvass->tries += tries;
}

/* Rows are in the order of place, and ids in none. So those with rows close together need the same
 * part of the mesh and the fields. */
static void visit_all(canvasser *self, muster_pool *pool)
{
    muster_canvass *canvass = self->canvass;
    canvass->sample.items =
        muster_reserve(NULL, &canvass->sample.capacity, canvass->sample.count, sizeof(muster_trek));
    const uint32_t count = (uint32_t)self->visits.count;
    self->runs = muster_runs_create(count / PER_TASK + 1, count);
    for (uint32_t i = 0; i < count; i++)
        muster_runs_add(&self->runs, i,
                        (float)self->visits.items[i].row / (float)self->roll->rows->count);
    muster_pool_run(pool, visit_task, self, self->runs.count);
    muster_runs_release(&self->runs);
}

muster_status muster_canvass_take(muster_canvass *canvass, const muster_roll *roll,
                                  muster_pool *pool, muster_error *error)
{
    uint32_t leaving = 0;
    for (uint32_t row = 0; row < roll->rows->count; row++)
        leaving += is_leaving(roll, row);
    canvass->weight = leaving / MOST_FORECAST + 1;

    const uint32_t turns = roll->count / MOST_THINKERS + 2;
    canvasser self = {canvass, roll, roll->choice->rounds % turns, .turns = turns};
    const muster_status status = list_visits(&self, error);
    if (status == MUSTER_OK)
        visit_all(&self, pool);
    free(self.visits.items);
    return status;
}

void muster_canvass_release(muster_canvass *canvass)
{
    free(canvass->sample.items);
    free(canvass->consulted.items);
    free(canvass->bearings.items);
}
