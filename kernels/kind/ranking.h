/* Finds the nearest neighbours and walls of all lanes at once. Part of <muster/kind_end.h>.
 *
 * A neighbour's key is its squared distance, with its place in the block's list for the lowest
 * bits. So the best keys stay sorted by integer minima and maxima alone, in registers. The few
 * lanes in which the remaining bits cannot tell two apart are ranked again, exactly. */
#ifndef MUSTER_KERNELS_RANKING_H
#define MUSTER_KERNELS_RANKING_H

#include "kernels/kind/descriptor.h"
#include "kernels/kind/nearest.h"

/* One more than is wanted, to show a tie for the last rank. */
enum { MUSTER_KEYS = MUSTER_NEAREST + 1 };

/* How many of a block's list are tried first, for each key. It bears on the speed alone. */
#define MUSTER_FIRST_TRIES 4.0f

typedef struct {
    _Alignas(64) int32_t best[MUSTER_KEYS][MUSTER_MAX_LANES];
    int32_t place_mask;
    float largest_radius; /* Of any in the list. */
} muster_keys;

MUSTER_FN int32_t muster_lesser(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

MUSTER_FN int32_t muster_greater(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

/* Marks, 16 to a word, the places of all who may be within `reach` of a lane. */
MUSTER_FN void muster_mark_close(muster_keys *keys, const muster_tick *tick,
                                 const muster_block *block, float reach, size_t width)
{
    const float *x = tick->next.x + block->first_row, *y = tick->next.y + block->first_row;
    muster_vec2 low = {x[0], y[0]}, high = low;
    for (size_t lane = 1; lane < width; lane++) {
        low = muster_vec(muster_min(low.x, x[lane]), muster_min(low.y, y[lane]));
        high = muster_vec(muster_max(high.x, x[lane]), muster_max(high.y, y[lane]));
    }
    const muster_vec2 rim = {reach + 0.005f, reach + 0.005f}; /* A little more for rounding. */
    low = muster_sub(low, rim);
    high = muster_add(high, rim);

    const float *radius = tick->now.radius;
    const uint32_t count = block->neighbour_count;
    const uint32_t *neighbours = block->neighbours;
    int32_t largest = 0;
    for (size_t first = 0; first < count; first += MUSTER_MAX_LANES) {
        uint32_t marks = 0;
        MUSTER_EACH_LANE (i, MUSTER_MAX_LANES) {
            const muster_vec2 other = {block->x[first + i], block->y[first + i]};
            marks |= muster_lane_if(
                (other.x > low.x) & (other.x < high.x) & (other.y > low.y) & (other.y < high.y), i);
            largest =
                muster_greater(largest, muster_float_bits(radius[(int32_t)neighbours[first + i]]));
        }
        block->marks[first / MUSTER_MAX_LANES] = marks;
    }
    keys->largest_radius = muster_bits_float(largest);
}

/* Takes in those who are marked, or with `flip` all ones those who are not. */
MUSTER_FN void muster_keys_sift(muster_keys *keys, const muster_tick *tick,
                                const muster_block *block, uint32_t flip, size_t width)
{
    const float *x = tick->next.x + block->first_row, *y = tick->next.y + block->first_row;
    const int32_t mask = keys->place_mask;
    for (uint32_t first = 0; first < block->neighbour_count; first += MUSTER_MAX_LANES) {
        const int32_t left =
            muster_lesser((int32_t)(block->neighbour_count - first), MUSTER_MAX_LANES);
        uint32_t marks = (block->marks[first / MUSTER_MAX_LANES] ^ flip) & ((1u << left) - 1);
        for (; marks; marks &= marks - 1) {
            const uint32_t place = first + (uint32_t)__builtin_ctz(marks);
            const uint32_t seen_by = block->seen_by[place];
            const muster_vec2 other = {block->x[place], block->y[place]};
            MUSTER_EACH_LANE (lane, width) {
                muster_vec2 offset = muster_sub(other, muster_vec(x[lane], y[lane]));
                int32_t key =
                    (muster_float_bits(muster_dot(offset, offset)) & ~mask) | (int32_t)place;
                key |= INT32_MAX & -(int32_t)((seen_by & muster_lane_bit[lane]) == 0);
#pragma GCC unroll 16
                for (uint32_t rank = MUSTER_KEYS - 1; rank > 0; rank--)
                    keys->best[rank][lane] = muster_lesser(
                        keys->best[rank][lane], muster_greater(keys->best[rank - 1][lane], key));
                keys->best[0][lane] = muster_lesser(keys->best[0][lane], key);
            }
        }
    }
}

/* In a crowd most of the list is too far to matter. So those within a guessed reach come first, and
 * the rest only if some lane's last rank lies beyond it. */
MUSTER_FN void muster_keys_find(muster_keys *keys, const muster_tick *tick,
                                const muster_block *block, size_t width)
{
    const float share = MUSTER_FIRST_TRIES * MUSTER_KEYS / (float)(block->neighbour_count + 1);
    const float reach = tick->scene.batches[block->batch].range * sqrtf(share);
    muster_mark_close(keys, tick, block, reach, width);
    for (uint32_t rank = 0; rank < MUSTER_KEYS; rank++)
        MUSTER_EACH_LANE (lane, width)
            keys->best[rank][lane] = INT32_MAX;
    muster_keys_sift(keys, tick, block, 0, width);

    uint32_t wanting = 0;
    MUSTER_EACH_LANE (lane, width) {
        const int32_t last = keys->best[MUSTER_NEAREST - 1][lane] | keys->place_mask;
        wanting |= muster_lane_if(last >= muster_float_bits(reach * reach), lane);
    }
    if (wanting & block->lanes)
        muster_keys_sift(keys, tick, block, UINT32_MAX, width);
}

/* Nobody whose key is over `worst` can be among the nearest. */
__attribute__((noinline)) static void muster_rank_exactly(muster_ranks *ranks, size_t lane,
                                                          const muster_tick *tick,
                                                          const muster_block *block, int32_t worst)
{
    const float range = tick->scene.batches[block->batch].range;
    const muster_vec2 here = muster_rows_position(&tick->next, block->first_row + (uint32_t)lane);
    muster_shortlist list;
    muster_shortlist_clear(&list);
    for (uint32_t place = 0; place < block->neighbour_count; place++) {
        const uint32_t row = block->neighbours[place];
        const muster_vec2 offset = muster_sub(muster_rows_position(&tick->now, row), here);
        const float squared = muster_dot(offset, offset);
        if (muster_float_bits(squared) <= worst && squared < range * range &&
            (block->seen_by[place] & muster_lane_bit[lane]))
            muster_shortlist_offer(&list, &tick->now, row, squared);
    }
    muster_ranks_take(ranks, lane, &list);
}

/* Returns false only if no lane is in contact with anyone. */
MUSTER_FN bool muster_rank_neighbours(muster_ranks *ranks, const muster_tick *tick,
                                      const muster_block *block, size_t width)
{
    const float range = tick->scene.batches[block->batch].range;
    const int32_t mask = (int32_t)(UINT32_MAX >> __builtin_clz(block->neighbour_count | 1));
    const int32_t rim = muster_float_bits(range * range) | mask;
    const uint32_t *neighbours = block->neighbours;
    muster_keys keys;
    keys.place_mask = mask;
    muster_keys_find(&keys, tick, block, width);

    uint32_t unsure = 0;
    for (uint32_t rank = 0; rank < MUSTER_NEAREST; rank++) {
        MUSTER_EACH_LANE (lane, width) {
            const int32_t key = keys.best[rank][lane], there = -(int32_t)(key <= rim);
            const int32_t next = muster_lesser(keys.best[rank + 1][lane] | mask, rim);
            ranks->rows[rank][lane] = (int32_t)neighbours[key & mask & there] | ~there;
            unsure |= muster_lane_if((key | mask) == next, lane);
        }
    }
    for (; unsure; unsure &= unsure - 1) {
        const size_t lane = (size_t)__builtin_ctz(unsure);
        muster_rank_exactly(ranks, lane, tick, block, keys.best[MUSTER_NEAREST - 1][lane] | mask);
    }

    const float *radius = tick->next.radius + block->first_row;
    uint32_t close = 0;
    MUSTER_EACH_LANE (lane, width)
        close |= (keys.best[0][lane] & ~mask) <
                 muster_float_bits(muster_contact_squared(radius[lane], keys.largest_radius));
    return close;
}

MUSTER_FN void muster_rank_walls(muster_ranks *ranks, const muster_tick *tick,
                                 const muster_block *block, size_t width)
{
    const float *x = tick->next.x + block->first_row, *y = tick->next.y + block->first_row;
    const float range = tick->scene.batches[block->batch].range;
    const uint32_t own = block->lanes;
    muster_ranks_clear_walls(ranks, width);
    for (uint32_t i = 0; i < block->wall_count; i++) {
        const muster_wall wall = tick->scene.walls.items[block->walls[i]];
        MUSTER_EACH_LANE (lane, width) {
            muster_wall_point point;
            bool felt = muster_wall_felt(&wall, muster_vec(x[lane], y[lane]), range, &point) &
                        ((own & muster_lane_bit[lane]) != 0);
            muster_vec2 offset = muster_vec(muster_choose(felt, point.offset.x, MUSTER_FAR_M),
                                            muster_choose(felt, point.offset.y, 0.0f));
#pragma GCC unroll 4
            for (uint32_t rank = 0; rank < MUSTER_NEAREST_WALLS; rank++)
                offset = muster_ranks_offer_wall(ranks, lane, rank, offset);
        }
    }
}

#endif
