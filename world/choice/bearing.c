#include "world/choice/bearing.h"

enum { PER_TASK = 128 };

muster_status muster_bearing_prepare(muster_bearing *bearing, muster_guidebook *book,
                                     const muster_rows *rows, uint32_t row, muster_error *error)
{
    const uint32_t size = bearing->size = muster_body_size(rows->radius[row]);
    bearing->mesh = &book->navigation->meshes[size];
    bearing->here = muster_rows_position(rows, row);
    bearing->walks = rows->activity[row] == MUSTER_WALKING;
    bearing->has_goal = rows->goal[row] >= 0;
    MUSTER_TRY(muster_guidebook_trail(book, size, rows->goal[row], &bearing->own, error));
    return muster_guidebook_trail(book, size, -1, &bearing->nearest, error);
}

muster_trek muster_bearing_trek(const muster_bearing *bearing, muster_trail *trail)
{
    if (!trail)
        return (muster_trek){.first.lane = MUSTER_NO_LANE};
    return bearing->walks ? muster_trail_join(trail, bearing->from)
                          : muster_trail_end_at(trail, bearing->from.point);
}

/* As kernels have it: the nearest exit will do for one to which there is no way. */
void muster_bearing_take(muster_bearing *bearing)
{
    bearing->from = muster_mesh_locate(bearing->mesh, bearing->here);
    bearing->trek = muster_bearing_trek(bearing, bearing->own);
    bearing->tries = 1;
    if (!bearing->trek.trail && bearing->has_goal) {
        bearing->trek = muster_bearing_trek(bearing, bearing->nearest);
        bearing->tries++;
    }
}

static uint32_t task_count(size_t count)
{
    return (uint32_t)((count + PER_TASK - 1) / PER_TASK);
}

static size_t start_of(uint32_t task, size_t count)
{
    return (size_t)task * PER_TASK < count ? (size_t)task * PER_TASK : count;
}

static void take_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const muster_bearings *all = context;
    muster_bearing *first = all->items + start_of(task, all->count);
    muster_bearing *end = all->items + start_of(task + 1, all->count);
    /* People are in no order of place, so their cells are fetched together. */
    for (const muster_bearing *next = first; next < end; next++)
        __builtin_prefetch(muster_index_near(&next->mesh->index, next->here).begin);
    for (muster_bearing *next = first; next < end; next++) {
        muster_bearing_take(next);
        /* The forecast would have to work this out on one thread. */
        if (next->trek.first.lane != MUSTER_NO_LANE)
            muster_trail_on(next->trek.trail, next->trek.first.lane);
    }
}

void muster_bearings_take(muster_bearings *bearings, muster_pool *pool)
{
    muster_pool_run(pool, take_task, bearings, task_count(bearings->count));
}

typedef struct {
    float metres;
    muster_bearing *bearing;
} thinker;

typedef struct {
    const muster_forecast *forecast;
    MUSTER_ARRAY(thinker) thinkers;
} weighing;

static int by_metres(const void *a, const void *b)
{
    const thinker *first = a, *second = b;
    return (first->metres > second->metres) - (first->metres < second->metres);
}

static void weigh_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const weighing *self = context;
    const size_t count = self->thinkers.count;
    for (size_t i = start_of(task, count); i < start_of(task + 1, count); i++) {
        muster_bearing *next = self->thinkers.items[i].bearing;
        next->staying = muster_forecast_estimate(self->forecast, next->trek);
    }
}

void muster_bearings_weigh(muster_bearings *bearings, const muster_forecast *forecast,
                           muster_pool *pool)
{
    weighing self = {.forecast = forecast};
    for (size_t i = 0; i < bearings->count; i++)
        if (bearings->items[i].thinks && bearings->items[i].trek.trail)
            MUSTER_PUSH(self.thinkers,
                        (thinker){bearings->items[i].trek.metres, &bearings->items[i]});
    /* Those who have as far to go look at the same turns, which are then still in the cache. */
    if (self.thinkers.count > 0)
        qsort(self.thinkers.items, self.thinkers.count, sizeof(thinker), by_metres);
    muster_pool_run(pool, weigh_task, &self, task_count(self.thinkers.count));
    free(self.thinkers.items);
}
