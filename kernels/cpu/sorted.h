/* The CPU's tick where agents see each other: rows are sorted by place, and then act in blocks. */
#ifndef MUSTER_KERNELS_SORTED_H
#define MUSTER_KERNELS_SORTED_H

#include "kernels/cpu/strips.h"
#include "kernels/cpu/surveyor.h"

/* A task's rows go through all stages while they are in the first-level cache. */
enum { MUSTER_TASK_ROWS = 256 };

static inline uint32_t muster_task_count(uint32_t rows)
{
    return (rows + MUSTER_TASK_ROWS - 1) / MUSTER_TASK_ROWS;
}

static inline uint32_t muster_task_end(uint32_t task, uint32_t rows)
{
    return rows - task * MUSTER_TASK_ROWS > MUSTER_TASK_ROWS ? (task + 1) * MUSTER_TASK_ROWS : rows;
}

typedef struct {
    muster_pool *pool;
    muster_strips strips;
    muster_portrait *portraits; /* NULL if no kind needs them. */
    bool fits;                  /* Those two suit the scene and the number of rows. */
    muster_surveyor *surveyors; /* By worker. */
} muster_sorter;

muster_sorter muster_sorter_create(muster_pool *pool);
void muster_sorter_release(muster_sorter *sorter);
void muster_sorter_set_scene(muster_sorter *sorter, const muster_scene *scene);

/* All that follows the search. `present` rows of `now` are not gone; afterwards it holds no other.
 */
void muster_sorted_advance(muster_sorter *sorter, muster_tick *tick, uint32_t present,
                           muster_isa isa);

#endif
