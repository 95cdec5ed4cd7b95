/* Finds what a block of agents meets: the walls that its lanes feel, the neighbours that they see,
 * and which lanes see each. Inlined once for each instruction set. */
#ifndef MUSTER_KERNELS_SURVEY_H
#define MUSTER_KERNELS_SURVEY_H

#include "kernels/cpu/glimpse.h"
#include "kernels/cpu/screens.h"
#include "kernels/cpu/strips.h"

/* The lanes that are far from the one before, or in another strip. */
MUSTER_FN uint32_t muster_find_breaks(const muster_strips *strips, uint32_t first_row, float reach,
                                      size_t width)
{
    const float *x = strips->x + first_row, *y = strips->y + first_row;
    uint32_t breaks = 0;
    MUSTER_EACH_LANE (lane, width) {
        const bool far = fabsf(x[lane + 1] - x[lane]) > 2.0f * reach;
        const bool above = muster_strip_at(strips, y[lane + 1]) != muster_strip_at(strips, y[lane]);
        breaks |= muster_lane_if(far | above, lane);
    }
    return breaks << 1;
}

MUSTER_FN muster_cluster muster_cluster_join(muster_cluster a, muster_cluster b)
{
    return (muster_cluster){a.lanes | b.lanes,
                            {muster_min(a.low.x, b.low.x), muster_min(a.low.y, b.low.y)},
                            {muster_max(a.high.x, b.high.x), muster_max(a.high.y, b.high.y)}};
}

MUSTER_FN muster_cluster muster_cluster_of(const float *x, const float *y, int lane)
{
    return (muster_cluster){1u << lane, {x[lane], y[lane]}, {x[lane], y[lane]}};
}

/* The first cluster among `remaining`, which is not 0. */
MUSTER_FN muster_cluster muster_next_cluster(const float *x, const float *y, uint32_t breaks,
                                             uint32_t remaining)
{
    const int first = __builtin_ctz(remaining);
    const uint32_t later = breaks & (UINT32_MAX << (first + 1));
    const uint32_t lanes = remaining & (later - 1) & ~later;
    muster_cluster cluster = muster_cluster_of(x, y, first);
    for (uint32_t rest = lanes & (lanes - 1); rest; rest &= rest - 1)
        cluster = muster_cluster_join(cluster, muster_cluster_of(x, y, __builtin_ctz(rest)));
    cluster.lanes = lanes;
    return cluster;
}

/* For MUSTER_LIST_STEP sorted rows from `from` on, the bit of the lane that holds each, or 0. */
MUSTER_FN const uint32_t *muster_own_bits(size_t from, size_t first_row)
{
    enum { BEYOND = MUSTER_LIST_STEP + MUSTER_MAX_LANES };
    static const uint32_t bits[BEYOND + MUSTER_LIST_STEP] = {[MUSTER_LIST_STEP] = MUSTER_LANE_BITS};
    const size_t place = from + MUSTER_LIST_STEP - first_row;
    return bits + (place < BEYOND ? place : BEYOND);
}

/* Adds the stretch as candidates for these lanes, but nobody as their own. */
MUSTER_FN void muster_list_stretch(muster_surveyor *self, const muster_strips *strips,
                                   muster_stretch stretch, uint32_t lanes)
{
    muster_block *block = &self->block;
    const size_t count = stretch.end - stretch.first, listed = block->neighbour_count;
    muster_surveyor_make_room(self, count);

    for (size_t base = 0; base < count; base += MUSTER_LIST_STEP) {
        const size_t from = stretch.first + base, to = listed + base;
        muster_copy_words(block->neighbours + to, strips->order + from, MUSTER_LIST_STEP);
        muster_copy_words(block->x + to, strips->x + from, MUSTER_LIST_STEP);
        muster_copy_words(block->y + to, strips->y + from, MUSTER_LIST_STEP);
        const uint32_t *own = muster_own_bits(from, block->first_row);
        uint32_t *seen_by = block->seen_by + to;
#pragma GCC unroll 4
        for (size_t part = 0; part < MUSTER_LIST_STEP; part += 8)
            MUSTER_EACH_LANE (i, 8)
                seen_by[part + i] = lanes & ~own[part + i];
    }
    block->neighbour_count = (uint32_t)(listed + count);
}

/* Clears, for each candidate, the lanes that have it out of range. */
MUSTER_FN void muster_heed_range(const muster_block *block, const float *x, const float *y,
                                 float range, size_t width)
{
    const float *restrict other_x = block->x, *restrict other_y = block->y;
    uint32_t *restrict seen_by = block->seen_by;
    for (size_t base = 0, count = block->neighbour_count; base < count; base += width) {
        _Alignas(64) uint32_t near[MUSTER_MAX_LANES] = {0};
#pragma GCC unroll 16
        for (size_t lane = 0; lane < width; lane++) {
            MUSTER_EACH_LANE (i, width) {
                const muster_vec2 offset =
                    muster_vec(x[lane] - other_x[base + i], y[lane] - other_y[base + i]);
                near[i] |= muster_lane_if(muster_dot(offset, offset) < range * range, lane);
            }
        }
        MUSTER_EACH_LANE (i, width)
            seen_by[base + i] &= near[i];
    }
}

/* Whole vectors may then be read. */
MUSTER_FN void muster_end_list(const muster_block *block)
{
    static const uint32_t nobody[MUSTER_DEAL_STEP];
    muster_copy_words(block->neighbours + block->neighbour_count, nobody, MUSTER_MAX_LANES);
    muster_copy_words(block->x + block->neighbour_count, nobody, MUSTER_MAX_LANES);
    muster_copy_words(block->y + block->neighbour_count, nobody, MUSTER_MAX_LANES);
    muster_copy_words(block->seen_by + block->neighbour_count, nobody, MUSTER_DEAL_STEP);
}

/* Keeps the neighbours that some lane sees. */
MUSTER_FN void muster_drop_unseen(muster_block *block)
{
    uint32_t *restrict neighbours = block->neighbours, *restrict seen_by = block->seen_by;
    size_t kept = 0;
    for (size_t i = 0, count = block->neighbour_count; i < count; i++) {
        const uint32_t lanes = seen_by[kept] = seen_by[i];
        neighbours[kept] = neighbours[i];
        kept += lanes != 0;
    }
    block->neighbour_count = (uint32_t)kept;
}

MUSTER_FN void muster_hide_neighbours(muster_surveyor *self, const muster_tick *tick,
                                      const float *x, const float *y, size_t width)
{
    muster_block *block = &self->block;
    muster_drop_unseen(block);
    muster_end_list(block);
    for (uint32_t i = 0; i < block->neighbour_count; i++) {
        block->x[i] = tick->now.x[block->neighbours[i]];
        block->y[i] = tick->now.y[block->neighbours[i]];
    }
    for (uint32_t i = 0; block->neighbour_count > 0 && i < self->screen_count; i++)
        muster_hide_behind(block, tick->scene.walls.items[self->screens[i].wall].line,
                           self->screens[i].lanes, x, y, width);
}

/* Asks for those whom a later block will meet in this strip, if it is full enough to tell. */
MUSTER_FN void muster_ask_for_portraits(const muster_block *block, const muster_strips *strips,
                                        muster_stretch stretch, size_t width)
{
    if (!block->portraits || stretch.end - stretch.first < width)
        return;
    const muster_portrait *later = block->portraits + strips->order[stretch.end + width];
#pragma GCC unroll 8
    for (size_t i = 0; i < width; i += 2)
        __builtin_prefetch(later + width / 2 + i);
}

MUSTER_FN void muster_list_candidates(muster_surveyor *self, const muster_strips *strips,
                                      muster_cluster cluster, float reach, size_t width)
{
    const float left = cluster.low.x - reach, right = cluster.high.x + reach;
    const uint32_t top = muster_strip_at(strips, cluster.high.y + reach);
    for (uint32_t strip = muster_strip_at(strips, cluster.low.y - reach); strip <= top; strip++) {
        const muster_stretch stretch = muster_strips_find(strips, strip, left, right);
        muster_ask_for_portraits(&self->block, strips, stretch, width);
        muster_list_stretch(self, strips, stretch, cluster.lanes);
    }
}

/* Lists more than the block meets. The index of a large plan is not in the cache, so each step into
 * it is asked for on behalf of all clusters before any takes it. */
MUSTER_FN void muster_list_near(muster_surveyor *self, const muster_walls *walls,
                                const muster_strips *strips, float reach, size_t width)
{
    muster_block *block = &self->block;
    const float *x = strips->x + block->first_row, *y = strips->y + block->first_row;
    const uint32_t breaks = muster_find_breaks(strips, block->first_row, reach, width);
    muster_cluster clusters[MUSTER_MAX_LANES];
    muster_cluster all = muster_cluster_of(x, y, __builtin_ctz(block->lanes));
    size_t count = 0;
    for (uint32_t remaining = block->lanes; remaining; remaining &= ~clusters[count++].lanes) {
        clusters[count] = muster_next_cluster(x, y, breaks, remaining);
        all = muster_cluster_join(all, clusters[count]);
        __builtin_prefetch(muster_index_start(&walls->index, clusters[count].low));
    }
    for (size_t i = 0; i < count; i++) {
        muster_list_candidates(self, strips, clusters[i], reach, width);
        __builtin_prefetch(muster_index_near(&walls->index, clusters[i].low).begin);
    }
    for (size_t i = 0; i < count; i++)
        muster_list_walls(self, &walls->index, clusters[i]);
    muster_drop_far_walls(block, walls->items, all, reach);
}

/* Fills in the block, whose first row, batch and lanes are set. */
MUSTER_FN void muster_survey(muster_surveyor *self, const muster_tick *tick,
                             const muster_strips *strips, size_t width)
{
    muster_block *block = &self->block;
    const muster_batch *batch = &tick->scene.batches[block->batch];
    const float *x = strips->x + block->first_row, *y = strips->y + block->first_row;
    const float reach = muster_batch_reach(batch);
    block->neighbour_count = block->wall_count = 0;
    self->serial++;

    muster_list_near(self, &tick->scene.walls, strips, reach, width);
    muster_sift_walls(self, tick->scene.walls.items, x, y, reach, width);
    if (batch->kind->meets || self->screen_count > 0)
        muster_heed_range(block, x, y, batch->range, width);
    if (self->screen_count > 0)
        muster_hide_neighbours(self, tick, x, y, width);
    if (tick->scene.stairways.portal_count > 0)
        muster_glimpse(self, tick);
    muster_end_list(block);
}

#endif
