/* Sorts agents into horizontal strips, and each strip by x, so that agents who follow each other
 * share their neighbours. A strip has as many cells as agents, spread over the width that they
 * occupy: time and memory follow the crowd, not the plan. */
#ifndef MUSTER_KERNELS_STRIPS_H
#define MUSTER_KERNELS_STRIPS_H

#include "base/pool.h"
#include "kernels/rows.h"

/* How far past the last agent the sorted arrays may be read. */
enum { MUSTER_STRIPS_SPARE = 48 };

typedef struct {
    uint32_t first, count; /* In `order`. */
    float left, right, cells_per_metre;
} muster_strip;

/* Agents by strip, but in no order within one. */
typedef struct {
    uint32_t *rows, *cells;
    float *x, *y;
} muster_strip_entries;

/* Zeroed, it is ready to be laid out. */
typedef struct {
    float bottom, strips_per_metre;
    uint32_t strip_count;
    muster_strip *strips;
    uint32_t *order;       /* Rows, sorted; the last is repeated to fill a SIMD block. */
    float *x, *y;          /* Of those rows. */
    uint32_t *cell_starts; /* Strip s has count + 1 of them, from first + s. */

    uint32_t *counts; /* By part of the rows, and strip. */
    muster_strip_entries entries;
} muster_strips;

typedef struct {
    uint32_t first, end; /* In `order`. */
} muster_stretch;

void muster_strips_lay_out(muster_strips *strips, float bottom, float top, float height,
                           uint32_t capacity, const muster_pool *pool);
void muster_strips_release(muster_strips *strips);

/* Leaves out the rows that are gone. At least one must remain. */
void muster_strips_sort(muster_strips *strips, const muster_rows *rows, muster_pool *pool);

MUSTER_FN uint32_t muster_strip_at(const muster_strips *strips, float y)
{
    float strip = (y - strips->bottom) * strips->strips_per_metre;
    return (uint32_t)(int32_t)muster_quick_min(muster_quick_max(strip, 0.0f),
                                               (float)(strips->strip_count - 1));
}

/* `x` lies from the strip's left to its right. */
MUSTER_FN uint32_t muster_strip_cell(const muster_strip *strip, float x)
{
    return (uint32_t)(int32_t)((x - strip->left) * strip->cells_per_metre);
}

/* Holds at least the agents of that strip between `left` and `right`. Later blocks look further to
 * the right, so it asks for that too: in a large crowd, the strip above is not in the cache. */
MUSTER_FN muster_stretch muster_strips_find(const muster_strips *strips, uint32_t index, float left,
                                            float right)
{
    const muster_strip *strip = &strips->strips[index];
    if (strip->count == 0 || right < strip->left || left > strip->right)
        return (muster_stretch){0, 0};
    const uint32_t *starts = strips->cell_starts + strip->first + index;
    const uint32_t *end = starts + muster_strip_cell(strip, muster_min(right, strip->right)) + 1;
    __builtin_prefetch(end + MUSTER_STRIPS_SPARE);
    __builtin_prefetch(strips->order + *end + MUSTER_STRIPS_SPARE);
    __builtin_prefetch(strips->x + *end + MUSTER_STRIPS_SPARE);
    __builtin_prefetch(strips->y + *end + MUSTER_STRIPS_SPARE);
    return (muster_stretch){starts[muster_strip_cell(strip, muster_max(left, strip->left))], *end};
}

#endif
