/* Brings rows from `now` into their sorted places in `next`. */
#ifndef MUSTER_KERNELS_CARRY_H
#define MUSTER_KERNELS_CARRY_H

#include "kernels/kind/descriptor.h"

/* How many rows ahead memory is asked for, and how far apart two lie that share no cache line. */
enum { MUSTER_ROWS_AHEAD = 32, MUSTER_ROWS_APART = 16 };

/* Of eight rows; idle lanes get harmless numbers. Three times in four, they were together before.
 */
MUSTER_FN void muster_carry_eight(const muster_tick *tick, const uint32_t *order, size_t first)
{
    const size_t stride = tick->now.stride, end = tick->now.columns * stride;
    const muster_word *from = tick->now.words;
    muster_word *to = tick->next.words + first;
    order += first;

    uint32_t apart = 0;
    MUSTER_EACH_LANE (i, 8)
        apart |= (order[i] - (uint32_t)i) ^ order[0];
    if (!apart) {
        from += order[0];
#pragma GCC unroll 4
        for (size_t at = 0; at < end; at += stride)
            muster_copy_words(to + at, from + at, 8);
        return;
    }
    const size_t row[8] = {order[0], order[1], order[2], order[3],
                           order[4], order[5], order[6], order[7]};
    for (size_t at = 0; at < end; at += stride, from += stride)
        *(muster_eight_words *)(to + at) =
            (muster_eight_words){from[row[0]], from[row[1]], from[row[2]], from[row[3]],
                                 from[row[4]], from[row[5]], from[row[6]], from[row[7]]};
}

MUSTER_FN bool muster_rows_lie_close(uint32_t a, uint32_t b)
{
    return a - b + MUSTER_ROWS_APART <= 2 * MUSTER_ROWS_APART;
}

/* Notes the rows that later blocks will carry. There are more columns than the processor follows by
 * itself, and someone who has changed strips comes from afar. */
MUSTER_FN void muster_note_later_rows(muster_block *block, const muster_tick *tick,
                                      const uint32_t *order, size_t first, size_t width)
{
    const uint32_t *ahead = order + first + MUSTER_ROWS_AHEAD / 2;
    uint32_t count = 0, strays = 0;
    /* A cache line holds 16 rows, so with 8 lanes the two tables take turns. */
    if ((first + width) % 16 == 0)
        block->later[count++] = tick->now.words + order[first + width - 1] + MUSTER_ROWS_AHEAD;
    if (first % 16 == 0)
        block->later[count++] = tick->next.words + first + MUSTER_ROWS_AHEAD;
    MUSTER_EACH_LANE (i, width)
        strays |= muster_lane_if(muster_rows_lie_close(ahead[i], ahead[i + 2]) >
                                     muster_rows_lie_close(ahead[i], ahead[i + 1]),
                                 i);
    block->later[count] = tick->now.words + ahead[1 + __builtin_ctz(strays | 1u << width)];
    block->later_count = count + (strays != 0);
}

#endif
