/* Shows a block its neighbours, a turn at a time. Part of <muster/kind_end.h>. */
#ifndef MUSTER_KERNELS_TURNS_H
#define MUSTER_KERNELS_TURNS_H

#include "kernels/kind/deal.h"
#include "kernels/kind/hooks.h"

/* Whom each lane meets in one turn. The compiler drops the fetching of what is never read. */
typedef struct {
    muster_gallery bodies;
    uint32_t group[MUSTER_MAX_LANES];
    float *measures; /* By muster_measure, and lane. */
} muster_turn;

MUSTER_FN void muster_turn_load(muster_turn *turn, const muster_tick *tick,
                                const muster_block *block, size_t number, size_t width, bool wide)
{
    size_t rows[MUSTER_MAX_LANES];
#pragma GCC unroll 16
    for (size_t lane = 0; lane < width; lane++) {
        rows[lane] = block->neighbours[block->places[number * width + lane]];
        turn->group[lane] = tick->now.group[rows[lane]];
    }
    muster_hang(&turn->bodies, block->portraits, rows, width, wide);
    turn->measures = block->measures + number * MUSTER_MEASURES * width;
}

/* Keeps what nearly every kind asks of a neighbour. The offsets are still from the origin. */
MUSTER_FN void muster_fetch_turns(const muster_tick *tick, const muster_block *shared, size_t turns,
                                  size_t width, bool wide)
{
    const muster_block block = *shared; /* A copy, which no store can change. */
    for (size_t i = 0; i < turns; i++) {
        muster_turn turn;
        muster_turn_load(&turn, tick, &block, i, width, wide);
        muster_copy_words(turn.measures + MUSTER_OFFSET_X * width, turn.bodies.x, width);
        muster_copy_words(turn.measures + MUSTER_OFFSET_Y * width, turn.bodies.y, width);
        muster_copy_words(turn.measures + MUSTER_VELOCITY_X * width, turn.bodies.vx, width);
        muster_copy_words(turn.measures + MUSTER_VELOCITY_Y * width, turn.bodies.vy, width);
        muster_copy_words(turn.measures + MUSTER_RADIUS * width, turn.bodies.radius, width);
    }
}

/* Works out the measures once for all passes. In one loop with the fetching or a kind's own work, a
 * turn would also be too long a chain for the processor to overlap with the next. Returns false
 * only if no lane is in contact with anyone. */
MUSTER_FN bool muster_measure_turns(const muster_tick *tick, const muster_block *block,
                                    size_t turns, size_t width)
{
    const float contact = 1.01f * MUSTER_CONTACT_SHARE; /* Distances are not exact. */
    const uint32_t nobody = block->neighbour_count;
    _Alignas(64) float x[MUSTER_MAX_LANES], y[MUSTER_MAX_LANES], room[MUSTER_MAX_LANES];
    muster_copy_words(x, tick->next.x + block->first_row, width);
    muster_copy_words(y, tick->next.y + block->first_row, width);
    MUSTER_EACH_LANE (lane, width)
        room[lane] = INFINITY;
    for (size_t i = 0; i < turns; i++) {
        const uint32_t *places = block->places + i * width;
        float *measures = block->measures + i * MUSTER_MEASURES * width;
        MUSTER_EACH_LANE (lane, width) {
            muster_neighbour other = {.offset = {measures[MUSTER_OFFSET_X * width + lane],
                                                 measures[MUSTER_OFFSET_Y * width + lane]}};
            other = muster_neighbour_from(other, x[lane], y[lane]);
            const int32_t unseen = -(int32_t)(places[lane] == nobody);
            const float distance = muster_bits_float(muster_float_bits(other.distance) | unseen);
            measures[MUSTER_OFFSET_X * width + lane] = other.offset.x;
            measures[MUSTER_OFFSET_Y * width + lane] = other.offset.y;
            measures[MUSTER_DISTANCE * width + lane] = distance;
            measures[MUSTER_INVERSE * width + lane] = other.inverse_distance;
            room[lane] =
                muster_min(distance - contact * measures[MUSTER_RADIUS * width + lane], room[lane]);
        }
    }
    const float *radius = tick->next.radius + block->first_row;
    uint32_t close = 0;
    MUSTER_EACH_LANE (lane, width)
        close |= room[lane] < contact * radius[lane];
    return close;
}

/* Its distance has the sign bit set if the lane has run out of neighbours. */
MUSTER_FN muster_neighbour muster_turn_neighbour(const muster_turn *turn, const muster_tick *tick,
                                                 size_t lane, size_t width)
{
    const float *measures = turn->measures + lane;
    muster_neighbour other;
    other.offset = muster_vec(measures[MUSTER_OFFSET_X * width], measures[MUSTER_OFFSET_Y * width]);
    other.distance_squared = muster_dot(other.offset, other.offset);
    other.distance = measures[MUSTER_DISTANCE * width];
    other.inverse_distance = measures[MUSTER_INVERSE * width];
    other.velocity =
        muster_vec(measures[MUSTER_VELOCITY_X * width], measures[MUSTER_VELOCITY_Y * width]);
    other.radius = measures[MUSTER_RADIUS * width];
    other.facing = muster_vec(turn->bodies.facing_x[lane], turn->bodies.facing_y[lane]);
    other.id = turn->bodies.id[lane];
    other.group = turn->group[lane];
    other.kind = tick->scene.groups[other.group].batch;
    return other;
}

#endif
