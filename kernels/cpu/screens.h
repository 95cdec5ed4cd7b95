/* The walls' part of a survey: which of them a block feels, and whom they hide. Whether a wall or a
 * neighbour counts is as good as random, so lists are sifted by arithmetic and not by branches. */
#ifndef MUSTER_KERNELS_SCREENS_H
#define MUSTER_KERNELS_SCREENS_H

#include "kernels/cpu/surveyor.h"

/* Lists the walls in the cluster's buckets that the block has not yet. */
MUSTER_FN void muster_list_walls(muster_surveyor *self, const muster_index *index,
                                 muster_cluster cluster)
{
    const int32_t left = muster_index_cell(index, cluster.low.x);
    const int32_t right = muster_index_cell(index, cluster.high.x);
    const int32_t top = muster_index_cell(index, cluster.high.y);
    const uint64_t serial = self->serial;
    uint64_t *listed_in = self->listed_in;
    uint32_t *listed = self->block.walls, count = self->block.wall_count;
    for (int32_t row = muster_index_cell(index, cluster.low.y); row <= top; row++) {
        for (int32_t column = left; column <= right;) {
            const muster_bucket run = muster_index_run(index, &column, right, row);
            for (const uint32_t *item = run.begin; item < run.end; item++) {
                const uint32_t wall = listed[count] = *item;
                count += listed_in[wall] != serial;
                listed_in[wall] = serial;
            }
        }
    }
    self->block.wall_count = count;
}

/* Keeps the solid walls whose boxes are within reach of the cluster's. */
MUSTER_FN void muster_drop_far_walls(muster_block *block, const muster_wall *walls,
                                     muster_cluster all, float reach)
{
    uint32_t kept = 0;
    for (uint32_t i = 0, count = block->wall_count; i < count; i++) {
        const uint32_t wall = block->walls[kept] = block->walls[i];
        const muster_segment line = walls[wall].line;
        const float aside = muster_max(muster_min(line.a.x, line.b.x) - all.high.x,
                                       all.low.x - muster_max(line.a.x, line.b.x));
        const float above = muster_max(muster_min(line.a.y, line.b.y) - all.high.y,
                                       all.low.y - muster_max(line.a.y, line.b.y));
        kept += (muster_max(aside, above) <= reach) & (walls[wall].solid != 0);
    }
    block->wall_count = kept;
}

/* Keeps the walls that some lane feels, and notes as screens those that some lane faces. */
MUSTER_FN void muster_sift_walls(muster_surveyor *self, const muster_wall *walls, const float *x,
                                 const float *y, float reach, size_t width)
{
    muster_block *block = &self->block;
    const uint32_t own = block->lanes;
    uint32_t kept = 0, screens = 0;
    for (uint32_t i = 0, count = block->wall_count; i < count; i++) {
        const uint32_t index = block->walls[i];
        const muster_wall wall = walls[index];
        uint32_t masks = 0; /* Who faces it, and above them who feels it. */
        MUSTER_EACH_LANE (lane, width) {
            const muster_vec2 me = muster_vec(x[lane], y[lane]);
            muster_wall_point point;
            const bool feels = muster_wall_felt(&wall, me, reach, &point);
            const bool faces = (point.distance_squared < reach * reach) &
                               muster_segment_has_on_left(wall.line, me);
            masks |= muster_lane_if(faces, lane) | muster_lane_if(feels, lane) << MUSTER_MAX_LANES;
        }
        block->walls[kept] = index;
        kept += (masks >> MUSTER_MAX_LANES & own) != 0;
        self->screens[screens] = (muster_screen){index, masks & own};
        screens += (masks & own) != 0;
    }
    block->wall_count = kept;
    self->screen_count = screens;
}

/* Clears, for each neighbour, those of `facing` from which this wall hides it. */
MUSTER_FN void muster_hide_behind(const muster_block *block, muster_segment wall, uint32_t facing,
                                  const float *x, const float *y, size_t width)
{
    const size_t count = block->neighbour_count;
    const float *restrict other_x = block->x, *restrict other_y = block->y;
    uint32_t *restrict seen_by = block->seen_by;

    uint32_t watching = 0;
    MUSTER_EACH_LANE (i, muster_whole_vectors(count, width)) {
        const muster_vec2 other = muster_vec(other_x[i], other_y[i]);
        watching |= seen_by[i] & (muster_segment_has_on_left(wall, other) - 1u);
    }
    for (uint32_t lanes = facing & watching; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const muster_vec2 me = muster_vec(x[lane], y[lane]);
        MUSTER_EACH_LANE (i, muster_whole_vectors(count, width)) {
            const muster_vec2 other = muster_vec(other_x[i], other_y[i]);
            seen_by[i] &= ~muster_lane_if(muster_wall_back_hides(wall, me, other), (size_t)lane);
        }
    }
}

#endif
