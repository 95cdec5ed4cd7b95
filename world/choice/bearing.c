#include "world/choice/bearing.h"

enum { PER_TASK = 128 };

muster_status muster_bearing_prepare(muster_bearing *bearing, muster_guidebook *book,
                                     const muster_rows *rows, uint32_t row, muster_error *error)
{
    const uint32_t size = muster_body_size(rows->radius[row]);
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

typedef struct {
    muster_bearings *bearings;
    const muster_forecast *forecast;
} job;

static muster_bearing *start_of(const job *self, uint32_t task)
{
    const size_t first = (size_t)task * PER_TASK, count = self->bearings->count;
    return self->bearings->items + (first < count ? first : count);
}

static void take_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    muster_bearing *first = start_of(context, task), *end = start_of(context, task + 1);
    /* People are in no order of place, so their cells are fetched together. */
    for (const muster_bearing *next = first; next < end; next++)
        __builtin_prefetch(muster_index_near(&next->mesh->index, next->here).begin);
    for (muster_bearing *next = first; next < end; next++)
        muster_bearing_take(next);
}

static void weigh_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const job *self = context;
    for (muster_bearing *next = start_of(self, task); next < start_of(self, task + 1); next++)
        if (next->thinks && next->trek.trail)
            next->staying = muster_forecast_estimate(self->forecast, next->trek);
}

static void run(muster_task_fn *task, job self, muster_pool *pool)
{
    muster_pool_run(pool, task, &self,
                    (uint32_t)((self.bearings->count + PER_TASK - 1) / PER_TASK));
}

void muster_bearings_take(muster_bearings *bearings, muster_pool *pool)
{
    run(take_task, (job){bearings, NULL}, pool);
}

void muster_bearings_weigh(muster_bearings *bearings, const muster_forecast *forecast,
                           muster_pool *pool)
{
    run(weigh_task, (job){bearings, forecast}, pool);
}
