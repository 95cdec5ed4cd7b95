/* Finds what a block of agents may meet: the walls and neighbours near its lanes, and for each
 * neighbour the lanes from which no wall hides it. Inlined once for each instruction set. */
#ifndef MUSTER_KERNELS_SURVEY_H
#define MUSTER_KERNELS_SURVEY_H

#include "base/memory.h"
#include "kernels/cpu/strips.h"
#include "kernels/kind/descriptor.h"

/* One thread's working memory. */
typedef struct {
    _Alignas(64) muster_block block;
    size_t capacity;             /* Of the arrays by neighbour. */
    float *x, *y;                /* Of the neighbours, if there are walls. */
    uint64_t *listed_in, serial; /* By wall, and then by portal: the last survey that listed it. */
} muster_surveyor;

/* Lanes that lie close together in one strip. */
typedef struct {
    uint32_t lanes;
    muster_vec2 low, high;
} muster_cluster;

static inline void muster_surveyor_reserve(muster_surveyor *self, size_t neighbours)
{
    muster_block *block = &self->block;
    self->capacity = 2 * neighbours;
    block->neighbours = muster_resize(block->neighbours, self->capacity, sizeof(uint32_t));
    block->seen_by = muster_resize(block->seen_by, self->capacity, sizeof(uint32_t));
    block->marks = muster_resize(block->marks, self->capacity, sizeof(uint32_t));
    free(block->distances);
    block->distances = muster_alloc_aligned(self->capacity * MUSTER_MAX_LANES * sizeof(float));
    self->x = muster_resize(self->x, self->capacity, sizeof(float));
    self->y = muster_resize(self->y, self->capacity, sizeof(float));
}

static inline void muster_surveyor_release(muster_surveyor *self)
{
    free(self->block.neighbours);
    free(self->block.seen_by);
    free(self->block.distances);
    free(self->block.marks);
    free(self->block.walls);
    free(self->x);
    free(self->y);
    free(self->listed_in);
}

/* The first cluster among `remaining`, which is not 0. */
MUSTER_FN muster_cluster muster_next_cluster(const muster_strips *strips, const float *x,
                                             const float *y, float range, uint32_t remaining)
{
    int lane = __builtin_ctz(remaining);
    muster_cluster cluster = {0, {x[lane], y[lane]}, {x[lane], y[lane]}};
    uint32_t strip = muster_strip_at(strips, y[lane]);
    for (; remaining; remaining &= remaining - 1) {
        lane = __builtin_ctz(remaining);
        if (x[lane] > cluster.high.x + 2.0f * range || x[lane] < cluster.low.x - 2.0f * range ||
            muster_strip_at(strips, y[lane]) != strip)
            break;
        cluster.lanes |= 1u << lane;
        cluster.low =
            muster_vec(muster_min(cluster.low.x, x[lane]), muster_min(cluster.low.y, y[lane]));
        cluster.high =
            muster_vec(muster_max(cluster.high.x, x[lane]), muster_max(cluster.high.y, y[lane]));
    }
    return cluster;
}

MUSTER_FN void muster_list_stretch(muster_surveyor *self, const muster_strips *strips,
                                   muster_stretch stretch, uint32_t lanes)
{
    muster_block *block = &self->block;
    const size_t count = stretch.end - stretch.first, listed = block->neighbour_count;
    if (listed + count + MUSTER_MAX_LANES > self->capacity)
        muster_surveyor_reserve(self, listed + count + MUSTER_MAX_LANES);

    /* Whole vectors are copied: both ends have room to spare. */
    const uint32_t *restrict order = strips->order + stretch.first;
    uint32_t *restrict neighbours = block->neighbours + listed;
    uint32_t *restrict seen_by = block->seen_by + listed;
    const uint32_t first_lane = stretch.first - block->first_row;
    for (size_t base = 0; base < count; base += MUSTER_MAX_LANES) {
        MUSTER_EACH_LANE (i, MUSTER_MAX_LANES) {
            uint32_t own_lane = first_lane + (uint32_t)base + (uint32_t)i;
            neighbours[base + i] = order[base + i];
            seen_by[base + i] = lanes & ~(1u << (own_lane < 31 ? own_lane : 31));
        }
    }
    block->neighbour_count = (uint32_t)(listed + count);
}

MUSTER_FN void muster_list_walls(muster_surveyor *self, const muster_walls *walls,
                                 muster_cluster cluster, float reach)
{
    const muster_index *index = &walls->index;
    int32_t left = muster_index_cell(index, cluster.low.x);
    int32_t right = muster_index_cell(index, cluster.high.x);
    int32_t top = muster_index_cell(index, cluster.high.y);
    for (int32_t row = muster_index_cell(index, cluster.low.y); row <= top; row++) {
        for (int32_t column = left; column <= right; column++) {
            muster_bucket bucket = muster_index_bucket(index, column, row);
            for (const uint32_t *item = bucket.begin; item < bucket.end; item++) {
                muster_segment line = walls->items[*item].line;
                if (self->listed_in[*item] == self->serial || !walls->items[*item].solid ||
                    muster_min(line.a.x, line.b.x) > cluster.high.x + reach ||
                    muster_max(line.a.x, line.b.x) < cluster.low.x - reach ||
                    muster_min(line.a.y, line.b.y) > cluster.high.y + reach ||
                    muster_max(line.a.y, line.b.y) < cluster.low.y - reach)
                    continue;
                self->listed_in[*item] = self->serial;
                self->block.walls[self->block.wall_count++] = *item;
            }
        }
    }
}

/* Clears the lanes from which this wall hides each neighbour. */
MUSTER_FN void muster_hide_behind(muster_surveyor *self, muster_segment wall, const float *x,
                                  const float *y, float reach, size_t width)
{
    const muster_block *block = &self->block;
    const size_t count = block->neighbour_count;
    const float *restrict other_x = self->x, *restrict other_y = self->y;
    uint32_t *restrict seen_by = block->seen_by;

    uint32_t facing = 0;
    MUSTER_EACH_LANE (lane, width) {
        muster_vec2 me = muster_vec(x[lane], y[lane]), offset = muster_segment_offset(wall, me);
        bool near = muster_dot(offset, offset) < reach * reach;
        facing |= (near & muster_segment_has_on_left(wall, me)) ? muster_lane_bit[lane] : 0;
    }
    for (size_t base = 0; facing && base < count; base += width) {
        uint32_t watching = 0;
        MUSTER_EACH_LANE (i, width) {
            muster_vec2 other = muster_vec(other_x[base + i], other_y[base + i]);
            watching |= seen_by[base + i] & (muster_segment_has_on_left(wall, other) - 1u);
        }
        for (uint32_t lanes = facing & watching; lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            muster_vec2 me = muster_vec(x[lane], y[lane]);
            MUSTER_EACH_LANE (i, width) {
                muster_vec2 other = muster_vec(other_x[base + i], other_y[base + i]);
                seen_by[base + i] &= ~((uint32_t)muster_wall_hides(wall, me, other) << lane);
            }
        }
    }
}

/* Keeps the neighbours that some lane sees. */
MUSTER_FN void muster_drop_unseen(muster_block *block)
{
    uint32_t kept = 0;
    for (uint32_t i = 0, count = block->neighbour_count; i < count; i++) {
        uint32_t seen_by = block->seen_by[kept] = block->seen_by[i];
        block->neighbours[kept] = block->neighbours[i];
        kept += seen_by != 0;
    }
    block->neighbour_count = kept;
}

/* Fills in the block, whose first row, batch and lanes are set. */
MUSTER_FN void muster_survey(muster_surveyor *self, const muster_tick *tick,
                             const muster_strips *strips, size_t width)
{
    muster_block *block = &self->block;
    const float *x = tick->next.x + block->first_row, *y = tick->next.y + block->first_row;
    const float reach = muster_batch_reach(&tick->scene.batches[block->batch]);
    block->neighbour_count = block->wall_count = 0;
    self->serial++;

    for (uint32_t remaining = block->lanes; remaining;) {
        muster_cluster cluster = muster_next_cluster(strips, x, y, reach, remaining);
        remaining &= ~cluster.lanes;
        uint32_t top = muster_strip_at(strips, cluster.high.y + reach);
        for (uint32_t strip = muster_strip_at(strips, cluster.low.y - reach); strip <= top; strip++)
            muster_list_stretch(
                self, strips,
                muster_strips_find(strips, strip, cluster.low.x - reach, cluster.high.x + reach),
                cluster.lanes);
        muster_list_walls(self, &tick->scene.walls, cluster, reach);
    }
    if (block->wall_count == 0)
        return;

    for (uint32_t i = 0; i < block->neighbour_count; i++) {
        self->x[i] = tick->now.x[block->neighbours[i]];
        self->y[i] = tick->now.y[block->neighbours[i]];
    }
    for (size_t i = block->neighbour_count; i < block->neighbour_count + width; i++) {
        self->x[i] = self->y[i] = 0.0f;
        block->seen_by[i] = 0;
    }
    for (uint32_t i = 0; i < block->wall_count; i++)
        muster_hide_behind(self, tick->scene.walls.items[block->walls[i]].line, x, y, reach, width);
    muster_drop_unseen(block);
}

#endif
