/* Finds the fixed shapes (walls, triangles) near a point. Cells are hashed, so memory follows the
 * shapes and not their bounding box; a bucket may also list shapes that are far away. */
#ifndef MUSTER_KERNELS_INDEX_H
#define MUSTER_KERNELS_INDEX_H

#include <muster/maths.h>

typedef struct {
    float cells_per_metre;
    uint32_t bucket_count; /* A power of two. */
    uint32_t *starts;      /* bucket_count + 1 offsets into `items`. */
    uint32_t *items;       /* Rising within a bucket. */
} muster_index;

typedef struct {
    const uint32_t *begin, *end;
} muster_bucket;

/* Rounds towards zero, which is cheaper than floorf and only doubles the cells on the axes. */
MUSTER_FN int32_t muster_index_cell(const muster_index *index, float coordinate)
{
    return (int32_t)(coordinate * index->cells_per_metre);
}

MUSTER_FN uint32_t muster_index_hash(const muster_index *index, int32_t column, int32_t row)
{
    uint32_t mixed = (uint32_t)row * 0x9E3779B1u;
    return ((mixed ^ (mixed >> 15)) + (uint32_t)column) & (index->bucket_count - 1);
}

/* Where `starts` has the bucket of `point`. */
MUSTER_FN const uint32_t *muster_index_start(const muster_index *index, muster_vec2 point)
{
    return index->starts + muster_index_hash(index, muster_index_cell(index, point.x),
                                             muster_index_cell(index, point.y));
}

/* Cells of a row have consecutive buckets, but for the table's end. Returns those from `*column` to
 * `last` or that end as one, and moves `*column` past them. */
MUSTER_FN muster_bucket muster_index_run(const muster_index *index, int32_t *column, int32_t last,
                                         int32_t row)
{
    const uint32_t first = muster_index_hash(index, *column, row);
    const uint32_t wanted = (uint32_t)(last - *column) + 1, left = index->bucket_count - first;
    const uint32_t cells = wanted < left ? wanted : left;
    *column += (int32_t)cells;
    muster_bucket run = {index->items + index->starts[first],
                         index->items + index->starts[first + cells]};
    return run;
}

/* Lists at least every shape that is within the index's margin of `point`. */
MUSTER_FN muster_bucket muster_index_near(const muster_index *index, muster_vec2 point)
{
    const uint32_t *start = muster_index_start(index, point);
    muster_bucket bucket = {index->items + start[0], index->items + start[1]};
    return bucket;
}

/* Writes the corners of shape `item`. A segment repeats one. */
typedef void muster_corners_fn(const void *shapes, uint32_t item, muster_vec2 corners[3]);

muster_index muster_index_create(const void *shapes, uint32_t count, muster_corners_fn *corners,
                                 float cell_size, float margin);
void muster_index_release(muster_index *index);

#endif
