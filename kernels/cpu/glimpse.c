#include "kernels/cpu/glimpse.h"

#include "kernels/stairs/ghosts.h"

static muster_vec2 position_of(const muster_tick *tick, const muster_block *block, uint32_t lanes)
{
    return muster_rows_position(&tick->next, block->first_row + (uint32_t)__builtin_ctz(lanes));
}

static void list_ghosts(muster_surveyor *surveyor, const muster_tick *tick, uint32_t index)
{
    const muster_portal *portal = &tick->scene.stairways.portals[index];
    muster_block *block = &surveyor->block;
    const float range = tick->scene.batches[block->batch].range;
    uint32_t looking = 0;
    for (uint32_t rest = block->lanes; rest; rest &= rest - 1)
        if (muster_looks_into(&tick->scene, index, position_of(tick, block, rest)))
            looking |= rest & -rest;

    for (uint32_t ghost = tick->ghosts[index]; looking && ghost;
         ghost = *muster_next_ghost(&tick->now, ghost)) {
        const muster_vec2 there = muster_rows_position(&tick->now, ghost);
        uint32_t seen_by = 0;
        for (uint32_t rest = looking; rest; rest &= rest - 1) {
            const muster_vec2 here = position_of(tick, block, rest), way = muster_sub(there, here);
            if (muster_dot(way, way) < range * range && muster_portal_shows(portal, here, there))
                seen_by |= rest & -rest;
        }
        muster_surveyor_make_room(surveyor, 1);
        block->neighbours[block->neighbour_count] = ghost;
        block->x[block->neighbour_count] = there.x;
        block->y[block->neighbour_count] = there.y;
        block->seen_by[block->neighbour_count] = seen_by;
        block->neighbour_count += seen_by != 0;
    }
}

void muster_glimpse(muster_surveyor *surveyor, const muster_tick *tick)
{
    for (uint32_t rest = surveyor->block.lanes; rest; rest &= rest - 1) {
        muster_bucket near = muster_index_near(&tick->scene.stairways.index,
                                               position_of(tick, &surveyor->block, rest));
        for (const uint32_t *item = near.begin; item < near.end; item++) {
            if (tick->ghosts[*item] && surveyor->glimpsed_in[*item] != surveyor->serial)
                list_ghosts(surveyor, tick, *item);
            surveyor->glimpsed_in[*item] = surveyor->serial;
        }
    }
}
