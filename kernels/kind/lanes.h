/* Runs a kind's action on the CPU: one agent to a SIMD lane, with each wall and neighbour
 * broadcast to all lanes. Every loop over lanes unpacks one agent into a muster_self, calls the
 * kind and packs it again; the compiler turns that into vector registers.
 * Part of <muster/kind_end.h>. */
#ifndef MUSTER_KERNELS_LANES_H
#define MUSTER_KERNELS_LANES_H

#include "kernels/kind/turns.h"
#ifdef MUSTER_WEIGH
#include "kernels/kind/ranking.h"
#endif

#if defined(MUSTER_ON_NEIGHBOUR) || defined(MUSTER_GLANCE) || defined(MUSTER_RECHECK)
#define MUSTER_MEETS
#endif

#define MUSTER_LANE_MEMBER(type, name) _Alignas(64) type name[MUSTER_MAX_LANES];
#define MUSTER_LANE_PARAM(name, preset, min, max) MUSTER_LANE_MEMBER(float, name)

typedef struct {
    MUSTER_LANE_MEMBER(uint32_t, activity)
    MUSTER_GIVEN(MUSTER_LANE_MEMBER)
    MUSTER_QUEST_GIVEN(MUSTER_LANE_MEMBER)
    MUSTER_WRITABLE(MUSTER_LANE_MEMBER)
    MUSTER_PARAMS(MUSTER_LANE_PARAM)
} muster_lanes;

#define MUSTER_UNPACK(type, name) me.name = lanes->name[lane];
#define MUSTER_UNPACK_PARAM(name, preset, min, max) MUSTER_UNPACK(float, name)
#define MUSTER_PACK(type, name) lanes->name[lane] = me.name;
/* Given `?:`, gcc puts the kind's code behind a branch and stores under a mask, which is slow. */
#define MUSTER_PACK_IF_FELT(type, name)                  \
    muster_restore_unless(felt, &me.name, &before.name); \
    lanes->name[lane] = me.name;

/* For copies within the stack, whose checks would take a sixth of a test's time. */
#ifdef __SANITIZE_ADDRESS__
#define MUSTER_UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#else
#define MUSTER_UNCHECKED
#endif

MUSTER_UNCHECKED MUSTER_FN muster_self muster_lane_unpack(const muster_lanes *lanes,
                                                          const muster_self *common, size_t lane)
{
    muster_self me;
    me.seed = common->seed;
    me.tick = common->tick;
    me.dt = common->dt;
    me.shared = common->shared;
    me.muster_shared_last = common->muster_shared_last;
    me.muster_routes = common->muster_routes;
    me.kind = common->kind;
    me.activity = lanes->activity[lane];
    MUSTER_GIVEN(MUSTER_UNPACK)
    MUSTER_QUEST_GIVEN(MUSTER_UNPACK)
    MUSTER_WRITABLE(MUSTER_UNPACK)
    MUSTER_PARAMS(MUSTER_UNPACK_PARAM)
    return me;
}

MUSTER_FN void muster_lanes_load_params(muster_lanes *lanes, const muster_tick *tick, size_t width)
{
    uint32_t mixed = 0;
    MUSTER_EACH_LANE (lane, width)
        mixed |= lanes->group[lane] ^ lanes->group[0];

    const muster_scene_group *groups = tick->scene.groups;
    (void)groups;
#define MUSTER_GATHER_PARAM(name, preset, min, max) \
    lanes->name[lane] = groups[lanes->group[lane]].params[muster_param_##name];
#define MUSTER_SPREAD_PARAM(name, preset, min, max) \
    lanes->name[lane] = groups[lanes->group[0]].params[muster_param_##name];
    if (mixed) {
        MUSTER_EACH_LANE (lane, width) {
            MUSTER_PARAMS(MUSTER_GATHER_PARAM)
        }
    } else {
        MUSTER_EACH_LANE (lane, width) {
            MUSTER_PARAMS(MUSTER_SPREAD_PARAM)
        }
    }
}

MUSTER_FN void muster_lanes_load(muster_lanes *lanes, const muster_tick *tick,
                                 const muster_block *block, size_t width)
{
    const muster_rows *rows = &tick->next;
    const size_t first = block->first_row;
    static const uint32_t zeros[MUSTER_MAX_LANES];
#define MUSTER_LOAD_LANES(type, name) muster_copy_words(lanes->name, rows->name + first, width);
#define MUSTER_LOAD_OWN_LANES(type, name) \
    muster_copy_words(lanes->name, MUSTER_OWN(rows, type, name) + first, width);
#define MUSTER_CLEAR_LANES(type, name) muster_copy_words(lanes->name, zeros, width);
    MUSTER_LOAD_LANES(uint32_t, activity)
    MUSTER_GIVEN(MUSTER_LOAD_LANES)
    MUSTER_CHOSEN(MUSTER_LOAD_LANES)
    MUSTER_QUEST_GIVEN(MUSTER_LOAD_OWN_LANES)
    MUSTER_KEPT(MUSTER_LOAD_OWN_LANES)
    MUSTER_ROUTE_REQUEST(MUSTER_CLEAR_LANES)
    MUSTER_SCRATCH(MUSTER_CLEAR_LANES)
    muster_lanes_load_params(lanes, tick, width);
}

/* The members that all agents share. Beside the lanes, clang would take them to change. */
MUSTER_FN void muster_common_load(muster_self *common, const muster_tick *tick,
                                  const muster_block *block)
{
    common->seed = tick->orders.seed;
    common->tick = tick->orders.number;
    common->dt = tick->orders.dt;
    common->shared = tick->orders.shared[block->batch];
    common->muster_shared_last = tick->orders.shared_counts[block->batch] - 1;
    common->muster_routes = tick->orders.routes;
    common->kind = block->batch;
}

/* Lanes that hold inactive agents, or another kind's, keep what they had. */
MUSTER_FN void muster_lanes_store(const muster_lanes *lanes, const muster_tick *tick,
                                  const muster_block *block, size_t width)
{
    const muster_rows rows = tick->next;
    const size_t first = block->first_row;
    const uint32_t own = block->lanes;
    uint32_t requests = 0;
#define MUSTER_STORE_INTO(column, name) \
    muster_restore_unless(!mine, &(column)[first + lane], &lanes->name[lane]);
#define MUSTER_STORE_LANE(type, name) MUSTER_STORE_INTO(rows.name, name)
#define MUSTER_STORE_OWN_LANE(type, name) MUSTER_STORE_INTO(MUSTER_OWN(&rows, type, name), name)
    MUSTER_EACH_LANE (lane, width) {
        bool mine = own & muster_lane_bit[lane];
        requests |= lanes->requesting[lane];
        MUSTER_CHOSEN(MUSTER_STORE_LANE)
        MUSTER_KEPT(MUSTER_STORE_OWN_LANE)
    }

    for (uint32_t lane = 0; requests && lane < width; lane++)
        if (lanes->requesting[lane] && (own & muster_lane_bit[lane]))
            muster_post_request(tick, &tick->next, block->first_row + lane, lanes->requesting[lane],
                                muster_vec(lanes->request_x[lane], lanes->request_y[lane]));
}

#define MUSTER_RUN_ON_LANES(hook)                                 \
    MUSTER_EACH_LANE (lane, width) {                              \
        muster_self me = muster_lane_unpack(lanes, common, lane); \
        hook(&me);                                                \
        MUSTER_WRITABLE(MUSTER_PACK)                              \
    }

#define MUSTER_RUN_ON_NEIGHBOURS(hook)                                                      \
    for (size_t i = 0; i < turns; i++) {                                                    \
        muster_keep_rolled();                                                               \
        muster_turn turn;                                                                   \
        muster_turn_load(&turn, tick, block, i, width, wide);                               \
        MUSTER_EACH_LANE (lane, width) {                                                    \
            const muster_self before = muster_lane_unpack(lanes, common, lane);             \
            muster_self me = before;                                                        \
            const muster_neighbour other = muster_turn_neighbour(&turn, tick, lane, width); \
            const bool felt = muster_float_bits(other.distance) >= 0;                       \
            hook(&me, other);                                                               \
            MUSTER_SCRATCH(MUSTER_PACK_IF_FELT)                                             \
        }                                                                                   \
    }

/* Contacts are rare, so the look at where the two were before has a pass of its own. */
MUSTER_FN void muster_lanes_count_collisions(const muster_lanes *lanes, const muster_self *common,
                                             const muster_tick *tick, const muster_block *block,
                                             size_t width)
{
    _Alignas(64) uint32_t counts[MUSTER_MAX_LANES] = {0};
    for (size_t i = 0; i < block->neighbour_count; i++) {
        const uint32_t row = block->neighbours[i], seen_by = block->seen_by[i];
        const muster_neighbour body = muster_neighbour_load(tick, row);
        MUSTER_EACH_LANE (lane, width) {
            const muster_self me = muster_lane_unpack(lanes, common, lane);
            const muster_neighbour other = muster_neighbour_from(body, me.x, me.y);
            counts[lane] += ((seen_by & muster_lane_bit[lane]) != 0) &
                            muster_collision(tick, &me, block->first_row + lane, other, row);
        }
    }
    uint32_t collisions = 0;
    MUSTER_EACH_LANE (lane, width)
        collisions += counts[lane];
    if (collisions)
        muster_count_up(&tick->tally->collisions, collisions);
}

#ifdef MUSTER_WEIGH
typedef struct {
    muster_lanes *lanes;
    const muster_self *common;
} muster_members;

MUSTER_FN muster_self muster_gang_member(const muster_gang *gang, size_t i)
{
    const muster_members *members = gang->members;
    return muster_lane_unpack(members->lanes, members->common, i);
}

MUSTER_FN void muster_gang_keep(const muster_gang *gang, size_t i, muster_self me)
{
    muster_lanes *lanes = ((const muster_members *)gang->members)->lanes;
    const size_t lane = i;
    MUSTER_WRITABLE(MUSTER_PACK)
}
#endif

/* Asks for a third of the columns of later rows. The processor awaits only some 24 cache lines at
 * once, so this is done in parts, each before work that needs nothing from memory. */
MUSTER_FN void muster_ask_ahead(const muster_tick *tick, const muster_block *block, size_t third)
{
    const size_t stride = tick->now.stride, end = tick->now.columns * stride;
    for (uint32_t i = 0; i < block->later_count; i++) {
#pragma GCC unroll 2
        for (size_t at = third * stride; at < end; at += 3 * stride)
            __builtin_prefetch(block->later[i] + at);
    }
}

MUSTER_FN void muster_lanes_act(const muster_tick *tick, const muster_block *block, size_t width,
                                bool wide)
{
    (void)wide;
    muster_lanes storage, *const lanes = &storage;
    muster_self shared, *const common = &shared;
    muster_lanes_load(lanes, tick, block, width);
    muster_common_load(common, tick, block);
    MUSTER_RUN_ON_LANES(muster_call_prepare)

#ifdef MUSTER_ON_WALL
    const float range = tick->scene.batches[block->batch].range;
    for (uint32_t i = 0; i < block->wall_count; i++) {
        const muster_wall wall = tick->scene.walls.items[block->walls[i]];
        MUSTER_EACH_LANE (lane, width) {
            const muster_self before = muster_lane_unpack(lanes, common, lane);
            muster_self me = before;
            muster_wall_point point;
            bool felt = muster_wall_felt(&wall, muster_vec(me.x, me.y), range, &point);
            muster_call_on_wall(&me, point);
            MUSTER_SCRATCH(MUSTER_PACK_IF_FELT)
        }
    }
#endif

    bool may_touch = true;
#ifdef MUSTER_WEIGH
    _Alignas(64) muster_ranks ranks;
    muster_rank_walls(&ranks, tick, block, width);
    may_touch = muster_rank_neighbours(&ranks, tick, block, width);
#endif
#ifdef MUSTER_MEETS
    const size_t turns = muster_deal(block, width);
    muster_fetch_turns(tick, block, turns, width, wide);
    may_touch &= muster_measure_turns(tick, block, turns, width);
#endif
    muster_ask_ahead(tick, block, 0);
    if (may_touch)
        muster_lanes_count_collisions(lanes, common, tick, block, width);
#ifdef MUSTER_ON_NEIGHBOUR
    MUSTER_RUN_ON_NEIGHBOURS(muster_call_on_neighbour)
#endif
    if (muster_is_time_to_glance(&tick->orders)) {
#ifdef MUSTER_GLANCE
        MUSTER_RUN_ON_NEIGHBOURS(muster_call_glance)
#endif
        MUSTER_RUN_ON_LANES(muster_call_reflect)
    }
    muster_ask_ahead(tick, block, 1);
    MUSTER_RUN_ON_LANES(muster_call_decide)
    muster_ask_ahead(tick, block, 2);
#ifdef MUSTER_WEIGH
    const muster_gang gang = {tick, &ranks, &(muster_members){lanes, common}, width,
                              muster_ranks_count_walls(&ranks, width)};
    muster_call_weigh(&gang);
#endif
#ifdef MUSTER_RECHECK
    MUSTER_RUN_ON_NEIGHBOURS(muster_call_recheck)
#endif
    MUSTER_RUN_ON_LANES(muster_call_action)
    muster_lanes_store(lanes, tick, block, width);
}

#endif
