#include "kernels/lineup.h"

#include <string.h>

#include "base/memory.h"

typedef struct {
    muster_lineup *lineup;
    const muster_rows *rows; /* NULL if the scatter has its words already. */
    muster_scatter scatter;
} job;

/* A coordinate with the bits of MUSTER_VACANT becomes another NaN. */
static void place_by_id(muster_word *restrict by_id, uint32_t id_count, const muster_rows *rows,
                        const muster_word *column)
{
    const uint32_t *id = rows->id, *activity = rows->activity;
    memset(by_id, 0xFF, id_count * sizeof *by_id);
    for (size_t row = 0, count = rows->count; row < count; row++)
        if (activity[row] != MUSTER_GONE)
            by_id[id[row]] = column[row] - (column[row] == MUSTER_VACANT);
}

/* Returns how many are left, and lists them in `ids` unless that is NULL. */
static uint32_t close_ranks(muster_word *to, const muster_word *by_id, uint32_t id_count,
                            uint32_t *restrict ids)
{
    size_t count = 0;
    for (uint32_t id = 0; id < id_count; id++) {
        const uint32_t word = by_id[id];
        to[count] = word;
        if (ids)
            ids[count] = id;
        count += word != MUSTER_VACANT;
    }
    return (uint32_t)count;
}

/* Neighbouring rows have ids from anywhere, so threads that shared an axis would fight over it. */
static void axis_task(void *context, uint32_t axis, uint32_t worker)
{
    (void)worker;
    const job *self = context;
    muster_lineup *lineup = self->lineup;
    const uint32_t id_count = self->scatter.id_count;
    muster_word *to = (muster_word *)(axis == 0 ? lineup->x : lineup->y);
    const muster_word *by_id = self->rows ? to : self->scatter.words + (size_t)axis * id_count;
    if (self->rows)
        place_by_id(to, id_count, self->rows,
                    muster_rows_column(self->rows, axis == 0 ? MUSTER_COLUMN_x : MUSTER_COLUMN_y));
    if (axis == 0)
        lineup->count = close_ranks(to, by_id, id_count, lineup->id);
    else
        close_ranks(to, by_id, id_count, NULL);
}

static void form(job self, muster_pool *pool)
{
    muster_lineup *lineup = self.lineup;
    const uint32_t id_count = self.scatter.id_count;
    lineup->id = muster_resize(lineup->id, id_count, sizeof *lineup->id);
    lineup->x = muster_resize(lineup->x, id_count, sizeof *lineup->x);
    lineup->y = muster_resize(lineup->y, id_count, sizeof *lineup->y);
    muster_pool_run(muster_pool_for_rows(pool, id_count), axis_task, &self, 2);
    lineup->is_current = false; /* Only the crowd can tell. */
}

void muster_lineup_form(muster_lineup *lineup, const muster_rows *rows, uint32_t id_count,
                        muster_pool *pool)
{
    form((job){lineup, rows, {id_count, NULL}}, pool);
}

void muster_lineup_close_up(muster_lineup *lineup, muster_scatter scatter, muster_pool *pool)
{
    form((job){lineup, NULL, scatter}, pool);
}

void muster_lineup_release(muster_lineup *lineup)
{
    free(lineup->id);
    free(lineup->x);
    free(lineup->y);
}
