#include "kernels/cpu/portraitist.h"

enum { ROWS_PER_TASK = 8192 };

typedef struct {
    muster_portrait *portraits;
    muster_rows rows;
    size_t count;
} sitting;

static void portray_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const sitting job = *(const sitting *)context;
    const size_t first = (size_t)task * ROWS_PER_TASK;
    const size_t end = job.count - first < ROWS_PER_TASK ? job.count : first + ROWS_PER_TASK;
    for (size_t row = first; row < end; row += 4) {
#define FOUR_OF(type, name) *(const muster_four_words *)(job.rows.name + row),
        muster_four_words v[] = {MUSTER_TRAITS(FOUR_OF)};
        muster_transpose_fours(v);
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            job.portraits[row + i / 2].halves[i % 2] = v[i / 2 + i % 2 * 4];
    }
}

void muster_portray(muster_portrait *portraits, const muster_rows *rows, uint32_t count,
                    muster_pool *pool)
{
    muster_pool_run(pool, portray_task, &(sitting){portraits, *rows, count},
                    (count + ROWS_PER_TASK - 1) / ROWS_PER_TASK);
}
