/* Gives each lane a list of its own neighbours, since it sees only a quarter of the block's.
 * Part of <muster/kind_end.h>. */
#ifndef MUSTER_KERNELS_DEAL_H
#define MUSTER_KERNELS_DEAL_H

#include "kernels/kind/descriptor.h"

/* Turns 32 words of `seen_by` round: each lane gets a bit for each whom it sees, and adds their
 * number to its count. Several words are packed into one, and dealt with at once. */
MUSTER_FN void muster_note_seen(uint32_t *seen, uint32_t *counts, const uint32_t *seen_by,
                                size_t width)
{
    const uint32_t ones = width == 8 ? 0x01010101u : 0x00010001u;
    _Alignas(64) uint32_t packed[MUSTER_MAX_LANES];
    MUSTER_EACH_LANE (i, width) {
        uint32_t word = 0;
#pragma GCC unroll 4
        for (size_t part = 0; part < 32; part += width)
            word |= seen_by[part + i] << part;
        packed[i] = word;
    }
    MUSTER_EACH_LANE (lane, width) {
        uint32_t bits = 0, sums = 0;
#pragma GCC unroll 16
        for (size_t i = 0; i < width; i++) {
            const uint32_t some = packed[i] >> muster_lane_number[lane] & ones;
            bits |= some << i;
            sums += some;
        }
        seen[lane] = bits;
        counts[lane] += sums * ones >> (32 - width);
    }
}

/* For a word with one bit, its number; for 0, nearly UINT32_MAX. AVX2 cannot count zeros, but a
 * float's exponent does. */
MUSTER_FN uint32_t muster_bit_number(uint32_t bit)
{
    return ((uint32_t)muster_float_bits((float)(int32_t)bit) << 1 >> 24) - 127;
}

/* Deals out MUSTER_DEAL_STEP of the block's list, and returns the number of turns that they make.
 */
MUSTER_FN size_t muster_deal_some(const muster_block *block, uint32_t first, uint32_t *places,
                                  size_t width)
{
    _Alignas(64) uint32_t low[MUSTER_MAX_LANES], high[MUSTER_MAX_LANES];
    _Alignas(64) uint32_t counts[MUSTER_MAX_LANES] = {0};
    muster_note_seen(low, counts, block->seen_by + first, width);
    muster_note_seen(high, counts, block->seen_by + first + 32, width);
    uint32_t turns = 0;
    MUSTER_EACH_LANE (lane, width)
        turns = counts[lane] > turns ? counts[lane] : turns;

    const uint32_t left = block->neighbour_count - first;
    for (size_t turn = 0; turn < turns; turn++, places += width) {
        muster_keep_rolled();
        MUSTER_EACH_LANE (lane, width) {
            const uint32_t is_high = 0u - (low[lane] == 0);
            const uint32_t bits = low[lane] | (high[lane] & is_high), bit = bits & (0u - bits);
            const uint32_t number = muster_bit_number(bit) + (32 & is_high);
            places[lane] = first + (number < left ? number : left);
            low[lane] &= low[lane] - 1;
            high[lane] ^= bit & is_high;
        }
    }
    return turns;
}

/* Fills in the block's `places`, by turn and lane, and returns the number of turns. A lane that has
 * run out gets the place past the list's end. */
MUSTER_FN size_t muster_deal(const muster_block *block, size_t width)
{
    size_t turns = 0;
    for (uint32_t first = 0; first < block->neighbour_count; first += MUSTER_DEAL_STEP)
        turns += muster_deal_some(block, first, block->places + turns * width, width);
    return turns;
}

#endif
