#include "kernels/rows.h"

#include "base/memory.h"

uint32_t muster_rows_stride(uint32_t count)
{
    /* An odd number of cache lines, so that the columns fall into different cache sets. */
    return ((count + MUSTER_MAX_LANES - 1) / MUSTER_MAX_LANES | 1) * MUSTER_MAX_LANES;
}

muster_rows muster_rows_view(void *words, uint32_t stride, uint32_t columns, uint32_t count)
{
    muster_rows rows = {.words = words, .stride = stride, .columns = columns, .count = count};
#define POINT(type, name) rows.name = (void *)muster_rows_column(&rows, MUSTER_COLUMN_##name);
    MUSTER_ROW_COLUMNS(POINT)
    return rows;
}

muster_rows muster_rows_create(uint32_t count, uint32_t own_columns)
{
    uint32_t stride = muster_rows_stride(count), columns = MUSTER_COMMON_COLUMNS + own_columns;
    void *words = muster_alloc_aligned((size_t)stride * columns * sizeof(muster_word));
    return muster_rows_view(words, stride, columns, count);
}

void muster_rows_release(muster_rows *rows)
{
    free(rows->words);
    *rows = (muster_rows){0};
}

void muster_rows_append(muster_rows *to, const muster_rows *from)
{
    uint32_t end = to->count;
    for (uint32_t column = 0; column < from->columns; column++) {
        const muster_word *source = muster_rows_column(from, column);
        muster_word *target = muster_rows_column(to, column);
        end = to->count;
        for (uint32_t row = 0; row < from->count; row++)
            if (from->activity[row] != MUSTER_GONE)
                target[end++] = source[row];
    }
    for (uint32_t column = from->columns; column < to->columns; column++)
        memset(muster_rows_column(to, column) + to->count, 0,
               (end - to->count) * sizeof(muster_word));
    to->count = end;
}

/* The finaliser of SplitMix64. */
uint64_t muster_hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) + 0x9E3779B97F4A7C15u;
    hash = (hash ^ (hash >> 30)) * 0xBF58476D1CE4E5B9u;
    hash = (hash ^ (hash >> 27)) * 0x94D049BB133111EBu;
    return hash ^ (hash >> 31);
}

uint64_t muster_rows_hash(const muster_rows *rows)
{
    uint64_t total = 0;
    for (uint32_t row = 0; row < rows->count; row++) {
        if (rows->activity[row] == MUSTER_GONE)
            continue;
        uint64_t hash = 0;
        for (uint32_t column = 0; column < rows->columns; column++)
            hash = muster_hash_mix(hash, muster_rows_column(rows, column)[row]);
        total += hash;
    }
    return total;
}
