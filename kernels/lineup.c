#include "kernels/lineup.h"

#include <string.h>

#include "base/memory.h"

/* The bits of one NaN stand for nobody. A coordinate that has them becomes another NaN. */
#define NOBODY UINT32_MAX

typedef struct {
    muster_lineup *lineup;
    const muster_rows *rows;
    uint32_t id_count;
} job;

static void place_by_id(muster_word *restrict by_id, uint32_t id_count, const muster_rows *rows,
                        const muster_word *column)
{
    const uint32_t *id = rows->id, *activity = rows->activity;
    memset(by_id, 0xFF, id_count * sizeof *by_id);
    for (size_t row = 0, count = rows->count; row < count; row++)
        if (activity[row] != MUSTER_GONE)
            by_id[id[row]] = column[row] - (column[row] == NOBODY);
}

/* Returns how many are left, and lists them in `ids` unless that is NULL. */
static uint32_t close_ranks(muster_word *by_id, uint32_t id_count, uint32_t *restrict ids)
{
    size_t count = 0;
    for (uint32_t id = 0; id < id_count; id++) {
        const uint32_t word = by_id[id];
        by_id[count] = word;
        if (ids)
            ids[count] = id;
        count += word != NOBODY;
    }
    return (uint32_t)count;
}

/* Neighbouring rows have ids from anywhere, so threads that shared an axis would fight over it. */
static void axis_task(void *context, uint32_t axis, uint32_t worker)
{
    (void)worker;
    const job *self = context;
    muster_lineup *lineup = self->lineup;
    muster_word *by_id = (muster_word *)(axis == 0 ? lineup->x : lineup->y);
    place_by_id(by_id, self->id_count, self->rows,
                muster_rows_column(self->rows, axis == 0 ? MUSTER_COLUMN_x : MUSTER_COLUMN_y));
    if (axis == 0)
        lineup->count = close_ranks(by_id, self->id_count, lineup->id);
    else
        close_ranks(by_id, self->id_count, NULL);
}

void muster_lineup_form(muster_lineup *lineup, const muster_rows *rows, uint32_t id_count,
                        muster_pool *pool)
{
    lineup->id = muster_resize(lineup->id, id_count, sizeof *lineup->id);
    lineup->x = muster_resize(lineup->x, id_count, sizeof *lineup->x);
    lineup->y = muster_resize(lineup->y, id_count, sizeof *lineup->y);
    muster_pool_run(muster_pool_for_rows(pool, id_count), axis_task, &(job){lineup, rows, id_count},
                    2);
    lineup->is_current = true;
}

void muster_lineup_release(muster_lineup *lineup)
{
    free(lineup->id);
    free(lineup->x);
    free(lineup->y);
}
