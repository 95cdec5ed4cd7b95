#include "kernels/lineup.h"

#include <string.h>

#include "base/memory.h"
#include "kernels/cpu/simd.h"

enum { RANK = 16 }; /* So many ids move up as one, if none of them is vacant. */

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
#pragma GCC unroll 4
    for (size_t row = 0, count = rows->count; row < count; row++)
        if (activity[row] != MUSTER_GONE)
            by_id[id[row]] = column[row] < MUSTER_VACANT - 1 ? column[row] : MUSTER_VACANT - 1;
}

static bool has_vacancy(const muster_word *words)
{
    uint32_t found = 0;
    MUSTER_EACH_LANE (i, RANK)
        found |= 0u - (words[i] == MUSTER_VACANT);
    return found;
}

/* Moves those from `id` to `end` up to row `count`, and returns the new count. It lists them in
 * `ids` unless that is NULL. A vacancy at the end spoils the row that follows. */
MUSTER_FN size_t close_ranks(muster_word *to, uint32_t *restrict ids, size_t count,
                             const muster_word *by_id, size_t id, size_t end)
{
    while (id < end) {
        if (id + RANK <= end && !has_vacancy(by_id + id)) {
            muster_word rank[RANK];
            memcpy(rank, by_id + id, sizeof rank);
            memcpy(to + count, rank, sizeof rank);
            for (uint32_t i = 0; ids && i < RANK; i++)
                ids[count + i] = (uint32_t)id + i;
            count += RANK;
            id += RANK;
            continue;
        }
        for (const size_t last = id + RANK < end ? id + RANK : end; id < last; id++) {
            const uint32_t word = by_id[id];
            to[count] = word;
            if (ids)
                ids[count] = (uint32_t)id;
            count += word != MUSTER_VACANT;
        }
    }
    return count;
}

/* Neighbouring rows have ids from anywhere, so threads that shared an axis would fight over it.
 * Each axis lists half of the ids. */
static void line_up_task(void *context, uint32_t axis, uint32_t worker)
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
    size_t half = id_count / 2;
    while (half > 0 && by_id[half - 1] == MUSTER_VACANT)
        half--;
    size_t count = close_ranks(to, axis == 0 ? lineup->id : NULL, 0, by_id, 0, half);
    count = close_ranks(to, axis == 0 ? NULL : lineup->id, count, by_id, half, id_count);
    if (axis == 0)
        lineup->count = (uint32_t)count;
}

static void form(job self, muster_pool *pool)
{
    muster_lineup *lineup = self.lineup;
    const uint32_t id_count = self.scatter.id_count;
    lineup->id = muster_resize(lineup->id, id_count, sizeof *lineup->id);
    lineup->x = muster_resize(lineup->x, id_count, sizeof *lineup->x);
    lineup->y = muster_resize(lineup->y, id_count, sizeof *lineup->y);
    muster_pool_run(muster_pool_for_rows(pool, id_count), line_up_task, &self, 2);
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
