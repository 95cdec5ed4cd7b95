/* Shows a block its neighbours. Each half of the lanes gets a list of its own, since it sees only
 * two thirds of what the block does, and a turn shows both halves their next.
 * Part of <muster/kind_end.h>. */
#ifndef MUSTER_KERNELS_HALVES_H
#define MUSTER_KERNELS_HALVES_H

#include "kernels/kind/descriptor.h"
#include "kernels/kind/hooks.h"

/* Fills in the block's `halves`, and returns the number of turns. */
MUSTER_FN size_t muster_halve(const muster_block *block, size_t width)
{
    const uint32_t count = block->neighbour_count, low_lanes = (1u << width / 2) - 1;
    const uint32_t *restrict seen_by = block->seen_by;
    uint32_t *low = block->halves[0], *high = block->halves[1];
    size_t lows = 0, highs = 0;
    for (uint32_t first = 0; first < count; first += 8) {
#pragma GCC unroll 8
        for (uint32_t i = 0; i < 8; i++) {
            const uint32_t lanes = seen_by[(size_t)first + i];
            low[lows] = high[highs] = first + i;
            lows += (lanes & low_lanes) != 0;
            highs += lanes > low_lanes;
        }
    }
    /* The shorter list is made up with the one past the end, whom nobody sees. */
    const size_t turns = lows > highs ? lows : highs;
    uint32_t *shorter = lows > highs ? high : low;
    size_t filled = lows > highs ? highs : lows;
    do {
        MUSTER_EACH_LANE (i, 8)
            shorter[filled + i] = count;
    } while ((filled += 8) < turns);
    return turns;
}

typedef struct {
    muster_neighbour low, high; /* As seen from the origin. */
    float *measures;            /* By muster_measure, and lane. */
} muster_turn;

MUSTER_FN muster_neighbour muster_listed_body(const muster_tick *tick, const muster_block *block,
                                              uint32_t place)
{
    muster_neighbour body = muster_neighbour_load(tick, block->neighbours[place]);
    body.offset = muster_vec(block->x[place], block->y[place]); /* The same, but nearer to hand. */
    return body;
}

MUSTER_FN muster_turn muster_turn_load(const muster_tick *tick, const muster_block *block,
                                       size_t turn, size_t width)
{
    return (muster_turn){muster_listed_body(tick, block, block->halves[0][turn]),
                         muster_listed_body(tick, block, block->halves[1][turn]),
                         block->measures + turn * MUSTER_MEASURES * width};
}

MUSTER_FN bool muster_is_low_lane(size_t lane, size_t width)
{
    return muster_lane_bit[lane] < 1u << width / 2;
}

MUSTER_FN muster_neighbour muster_turn_body(const muster_turn *turn, size_t lane, size_t width)
{
    const bool is_low = muster_is_low_lane(lane, width);
    const muster_neighbour low = turn->low, high = turn->high;
    muster_neighbour body = low;
#define MUSTER_PICK(member) body.member = is_low ? low.member : high.member;
    MUSTER_PICK(offset.x)
    MUSTER_PICK(offset.y)
    MUSTER_PICK(velocity.x)
    MUSTER_PICK(velocity.y)
    MUSTER_PICK(facing.x)
    MUSTER_PICK(facing.y)
    MUSTER_PICK(radius)
    MUSTER_PICK(id)
    MUSTER_PICK(group)
    MUSTER_PICK(kind)
#undef MUSTER_PICK
    return body;
}

/* Works out the measures once for all passes. In one loop with a kind's own work, a turn would also
 * be too long a chain for the processor to overlap with the next. Returns false only if no lane is
 * in contact with anyone. */
MUSTER_FN bool muster_measure_turns(const muster_tick *tick, const muster_block *block,
                                    size_t turns, size_t width)
{
    const float contact = 1.01f * MUSTER_CONTACT_SHARE; /* Distances are not exact. */
    _Alignas(64) float x[MUSTER_MAX_LANES], y[MUSTER_MAX_LANES], room[MUSTER_MAX_LANES];
    muster_copy_words(x, tick->next.x + block->first_row, width);
    muster_copy_words(y, tick->next.y + block->first_row, width);
    MUSTER_EACH_LANE (lane, width)
        room[lane] = INFINITY;
    for (size_t i = 0; i < turns; i++) {
        const muster_turn turn = muster_turn_load(tick, block, i, width);
        const uint32_t low = block->seen_by[block->halves[0][i]];
        const uint32_t high = block->seen_by[block->halves[1][i]];
        MUSTER_EACH_LANE (lane, width) {
            const muster_neighbour other =
                muster_neighbour_from(muster_turn_body(&turn, lane, width), x[lane], y[lane]);
            const uint32_t seen_by = muster_is_low_lane(lane, width) ? low : high;
            const int32_t unseen = -(int32_t)((seen_by & muster_lane_bit[lane]) == 0);
            const float distance = muster_bits_float(muster_float_bits(other.distance) | unseen);
            turn.measures[MUSTER_OFFSET_X * width + lane] = other.offset.x;
            turn.measures[MUSTER_OFFSET_Y * width + lane] = other.offset.y;
            turn.measures[MUSTER_DISTANCE * width + lane] = distance;
            turn.measures[MUSTER_INVERSE * width + lane] = other.inverse_distance;
            turn.measures[MUSTER_RADIUS * width + lane] = other.radius;
            room[lane] = muster_min(distance - contact * other.radius, room[lane]);
        }
    }
    const float *radius = tick->next.radius + block->first_row;
    uint32_t close = 0;
    MUSTER_EACH_LANE (lane, width)
        close |= room[lane] < contact * radius[lane];
    return close;
}

/* Its distance has the sign bit set if the lane does not see it. */
MUSTER_FN muster_neighbour muster_turn_neighbour(const muster_turn *turn, size_t lane, size_t width)
{
    const float *measures = turn->measures + lane;
    muster_neighbour other = muster_turn_body(turn, lane, width);
    other.offset = muster_vec(measures[MUSTER_OFFSET_X * width], measures[MUSTER_OFFSET_Y * width]);
    other.distance_squared = muster_dot(other.offset, other.offset);
    other.distance = measures[MUSTER_DISTANCE * width];
    other.inverse_distance = measures[MUSTER_INVERSE * width];
    other.radius = measures[MUSTER_RADIUS * width];
    return other;
}

#endif
