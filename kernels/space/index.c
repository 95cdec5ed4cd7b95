#include "kernels/space/index.h"

#include "base/memory.h"

/* Added to the margin, against rounding. */
static const float SLACK_M = 0.01f;

typedef struct {
    int32_t column, row;
    uint32_t item;
} entry;

typedef MUSTER_ARRAY(entry) entry_list;

/* Widens [*left, *right] by the part of the edge from a to b that lies between two heights. */
static void span_edge(muster_vec2 a, muster_vec2 b, float low, float high, float *left,
                      float *right)
{
    if (muster_max(a.y, b.y) < low || muster_min(a.y, b.y) > high)
        return;
    float first = a.x, last = b.x;
    if (a.y != b.y) {
        first = a.x + (b.x - a.x) * ((muster_clamp(a.y, low, high) - a.y) / (b.y - a.y));
        last = a.x + (b.x - a.x) * ((muster_clamp(b.y, low, high) - a.y) / (b.y - a.y));
    }
    *left = muster_min(*left, muster_min(first, last));
    *right = muster_max(*right, muster_max(first, last));
}

static void cover(const muster_index *index, const muster_vec2 corners[3], float margin,
                  uint32_t item, entry_list *entries)
{
    float bottom = muster_min(corners[0].y, muster_min(corners[1].y, corners[2].y)) - margin;
    float top = muster_max(corners[0].y, muster_max(corners[1].y, corners[2].y)) + margin;
    for (int32_t row = muster_index_cell(index, bottom); row <= muster_index_cell(index, top);
         row++) {
        float low = (float)(row > 0 ? row : row - 1) / index->cells_per_metre - margin;
        float high = (float)(row < 0 ? row : row + 1) / index->cells_per_metre + margin;
        float left = INFINITY, right = -INFINITY;
        for (int i = 0; i < 3; i++)
            span_edge(corners[i], corners[(i + 1) % 3], low, high, &left, &right);
        if (left > right)
            continue;
        int32_t last = muster_index_cell(index, right + margin);
        for (int32_t column = muster_index_cell(index, left - margin); column <= last; column++)
            MUSTER_PUSH(*entries, (entry){column, row, item});
    }
}

/* A counting sort by bucket. Entries come by rising item, which exposes repeats. */
static void fill_buckets(muster_index *index, entry_list *entries)
{
    uint32_t *last_item = MUSTER_NEW(uint32_t, index->bucket_count);
    size_t kept = 0;
    for (size_t i = 0; i < entries->count; i++) {
        entry next = entries->items[i];
        uint32_t bucket = muster_index_hash(index, next.column, next.row);
        if (last_item[bucket] == next.item + 1)
            continue;
        last_item[bucket] = next.item + 1;
        index->starts[bucket]++;
        entries->items[kept++] = next;
    }
    free(last_item);

    for (uint32_t bucket = 0; bucket < index->bucket_count; bucket++)
        index->starts[bucket + 1] += index->starts[bucket];
    index->items = MUSTER_NEW(uint32_t, kept);
    while (kept-- > 0) {
        entry next = entries->items[kept];
        index->items[--index->starts[muster_index_hash(index, next.column, next.row)]] = next.item;
    }
}

/* How many cells the box round the entries has. */
static uint64_t cells_spanned(const entry_list *entries)
{
    entry low = entries->items[0], high = low;
    for (size_t i = 1; i < entries->count; i++) {
        const entry next = entries->items[i];
        low.column = next.column < low.column ? next.column : low.column;
        low.row = next.row < low.row ? next.row : low.row;
        high.column = next.column > high.column ? next.column : high.column;
        high.row = next.row > high.row ? next.row : high.row;
    }
    return (uint64_t)(high.column - low.column + 1) * (uint64_t)(high.row - low.row + 1);
}

/* Dense shapes share cells, so a large table need not grow with their entries. */
static uint32_t count_buckets(const entry_list *entries)
{
    const uint64_t large = 1 << 20;
    const uint64_t enough = 4 * entries->count > large ? 8 * cells_spanned(entries) : 0;
    uint32_t count = 1;
    while (count < 4 * entries->count && (count < large || count < enough))
        count *= 2;
    return count;
}

muster_index muster_index_create(const void *shapes, uint32_t count, muster_corners_fn *corners,
                                 float cell_size, float margin)
{
    muster_index index = {.cells_per_metre = 1.0f / cell_size};
    entry_list entries = {0};
    for (uint32_t item = 0; item < count; item++) {
        muster_vec2 points[3];
        corners(shapes, item, points);
        cover(&index, points, margin + SLACK_M, item, &entries);
    }

    index.bucket_count = count_buckets(&entries);
    index.starts = MUSTER_NEW(uint32_t, (size_t)index.bucket_count + 1);
    fill_buckets(&index, &entries);
    free(entries.items);
    return index;
}

void muster_index_release(muster_index *index)
{
    free(index->starts);
    free(index->items);
    *index = (muster_index){0};
}
