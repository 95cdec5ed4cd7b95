/* Runs a kind on a GPU: one agent to a thread, which walks the cells around it. It meets the same
 * walls and neighbours as a lane of kernels/kind/lanes.h, and keeps the same members after each of
 * the kind's functions. Part of <muster/kind_end.h>. */
#ifndef MUSTER_KERNELS_THREADS_H
#define MUSTER_KERNELS_THREADS_H

#include "kernels/cuda/job.h"
#include "kernels/kind/search.h"
#include "kernels/kind/voice.h"
#include "kernels/stairs/ghosts.h"
#ifdef MUSTER_WEIGH
#include "kernels/kind/nearest.h"
#endif

typedef enum {
    MUSTER_LISTING_PASS,
    MUSTER_FIRST_PASS,
    MUSTER_GLANCE_PASS,
    MUSTER_RECHECK_PASS,
} muster_pass;

/* Two candidates in three are out of range, and a warp waits for any thread whose candidate is not.
 * So a thread lists its neighbours once, and each pass goes through the list. One with more
 * neighbours than this searches the cells again for each pass. */
enum { MUSTER_LISTED_NEIGHBOURS = 64 };

/* One agent, and how far it looks. */
typedef struct {
    muster_self me;
    uint32_t row;
    float range, reach; /* The reach allows for rounding. */
    muster_bucket walls;
    uint32_t *neighbours; /* Their rows in `now`. */
    uint32_t neighbour_count;
#ifdef MUSTER_WEIGH
    muster_shortlist *nearest;
#endif
} muster_thread;

#define MUSTER_KEEP(type, name) thread->me.name = me.name;
#define MUSTER_RUN_ON_THREAD(hook)   \
    {                                \
        muster_self me = thread->me; \
        hook(&me);                   \
        MUSTER_WRITABLE(MUSTER_KEEP) \
    }

#ifdef MUSTER_ON_WALL
MUSTER_FN void muster_thread_feel_walls(muster_thread *thread, const muster_wall *walls)
{
    for (const uint32_t *item = thread->walls.begin; item < thread->walls.end; item++) {
        muster_self me = thread->me;
        muster_wall_point point;
        if (!walls[*item].solid ||
            !muster_wall_felt(&walls[*item], muster_vec(me.x, me.y), thread->range, &point))
            continue;
        muster_call_on_wall(&me, point);
        MUSTER_SCRATCH(MUSTER_KEEP)
    }
}
#endif

/* Rounding can make a wall in line with both seem to cross, so one out of reach never counts. */
MUSTER_FN bool muster_thread_sees(const muster_thread *thread, const muster_wall *walls,
                                  muster_vec2 other)
{
    muster_vec2 here = muster_vec(thread->me.x, thread->me.y);
    for (const uint32_t *item = thread->walls.begin; item < thread->walls.end; item++) {
        const muster_wall *wall = &walls[*item];
        if (!wall->solid || !muster_wall_hides(wall->line, here, other))
            continue;
        muster_vec2 offset = muster_segment_offset(wall->line, here);
        if (muster_dot(offset, offset) < thread->reach * thread->reach)
            return false;
    }
    return true;
}

MUSTER_FN void muster_thread_meet(muster_thread *thread, const muster_tick *tick, uint32_t row,
                                  muster_pass pass)
{
    muster_self me = thread->me;
    muster_neighbour other = muster_neighbour_from(muster_neighbour_load(tick, row), me.x, me.y);
    if (pass == MUSTER_GLANCE_PASS)
        muster_call_glance(&me, other);
    if (pass == MUSTER_RECHECK_PASS)
        muster_call_recheck(&me, other);
    if (pass == MUSTER_FIRST_PASS) {
        if (muster_contact(&me, other) && muster_collision(tick, &me, thread->row, other, row))
            muster_count_up(&tick->tally->collisions, 1);
        muster_call_on_neighbour(&me, other);
#ifdef MUSTER_WEIGH
        muster_shortlist_offer(thread->nearest, &tick->now, row, other.distance_squared);
#endif
    }
    MUSTER_SCRATCH(MUSTER_KEEP)
}

MUSTER_FN void muster_thread_find(muster_thread *thread, const muster_tick *tick, uint32_t row,
                                  muster_pass pass)
{
    if (pass != MUSTER_LISTING_PASS)
        muster_thread_meet(thread, tick, row, pass);
    else if (thread->neighbour_count++ < MUSTER_LISTED_NEIGHBOURS)
        thread->neighbours[thread->neighbour_count - 1] = row;
}

MUSTER_FN void muster_thread_search_portals(muster_thread *thread, const muster_tick *tick,
                                            muster_pass pass)
{
    const muster_vec2 here = muster_vec(thread->me.x, thread->me.y);
    muster_bucket near = muster_index_near(&tick->scene.stairways.index, here);
    for (const uint32_t *item = near.begin; item < near.end; item++) {
        const muster_portal *portal = &tick->scene.stairways.portals[*item];
        if (!muster_looks_into(&tick->scene, *item, here))
            continue;
        for (uint32_t ghost = tick->ghosts[*item]; ghost;
             ghost = *muster_next_ghost(&tick->now, ghost)) {
            const muster_vec2 there = muster_rows_position(&tick->now, ghost);
            const muster_vec2 offset = muster_sub(there, here);
            if (muster_dot(offset, offset) < thread->range * thread->range &&
                muster_portal_shows(portal, here, there))
                muster_thread_find(thread, tick, ghost, pass);
        }
    }
}

/* Positions are read from `next`, where they lie in order, and have not changed yet. */
MUSTER_FN void muster_thread_search_slots(muster_thread *thread, const muster_job *job,
                                          uint32_t slot, uint32_t end, muster_pass pass)
{
    const muster_tick *tick = &job->tick;
    for (; slot < end; slot++) {
        muster_vec2 other = muster_rows_position(&tick->next, slot);
        muster_vec2 offset = muster_sub(other, muster_vec(thread->me.x, thread->me.y));
        if (!(muster_dot(offset, offset) < thread->range * thread->range) || slot == thread->row ||
            !muster_thread_sees(thread, tick->scene.walls.items, other))
            continue;
        muster_thread_find(thread, tick, job->grid.order[slot], pass);
    }
}

MUSTER_FN void muster_thread_search(muster_thread *thread, const muster_job *job, muster_pass pass)
{
    const muster_grid *grid = &job->grid;
    muster_vec2 at = muster_sub(muster_vec(thread->me.x, thread->me.y), grid->low);
    muster_cell_run columns = muster_grid_around(grid, at.x, thread->reach, grid->width);
    muster_cell_run lines = muster_grid_around(grid, at.y, thread->reach, grid->height);
    for (uint32_t line = lines.first; line < lines.first + lines.count; line++) {
        for (muster_cell_run left = columns; left.count > 0;) {
            const uint32_t *start = &grid->starts[muster_grid_wrap(grid, left.first, line)];
            uint32_t cells = muster_grid_take_unwrapped(grid, &left);
            muster_thread_search_slots(thread, job, start[0], start[cells], pass);
        }
    }
    if (job->tick.scene.stairways.portal_count > 0)
        muster_thread_search_portals(thread, &job->tick, pass);
}

MUSTER_FN void muster_thread_meet_all(muster_thread *thread, const muster_job *job,
                                      muster_pass pass)
{
    if (thread->neighbour_count > MUSTER_LISTED_NEIGHBOURS) {
        muster_thread_search(thread, job, pass);
        return;
    }
    for (uint32_t i = 0; i < thread->neighbour_count; i++)
        muster_thread_meet(thread, &job->tick, thread->neighbours[i], pass);
}

#ifdef MUSTER_WEIGH
MUSTER_FN muster_self muster_gang_member(const muster_gang *gang, size_t i)
{
    (void)i;
    return ((const muster_thread *)gang->members)->me;
}

MUSTER_FN void muster_gang_keep(const muster_gang *gang, size_t i, muster_self me)
{
    (void)i;
    muster_thread *thread = (muster_thread *)gang->members;
    MUSTER_WRITABLE(MUSTER_KEEP)
}

MUSTER_FN void muster_thread_weigh(muster_thread *thread, const muster_tick *tick)
{
    const muster_vec2 here = muster_vec(thread->me.x, thread->me.y);
    muster_ranks ranks;
    muster_ranks_take(&ranks, 0, thread->nearest);
    muster_ranks_clear_walls(&ranks, 1);
    for (const uint32_t *item = thread->walls.begin; item < thread->walls.end; item++) {
        const muster_wall *wall = &tick->scene.walls.items[*item];
        muster_wall_point point;
        if (wall->solid && muster_wall_felt(wall, here, thread->range, &point))
            for (uint32_t rank = 0; rank < MUSTER_NEAREST_WALLS; rank++)
                point.offset = muster_ranks_offer_wall(&ranks, 0, rank, point.offset);
    }
    const muster_gang gang = {tick, &ranks, thread, 1, muster_ranks_count_walls(&ranks, 1)};
    muster_call_weigh(&gang);
}
#endif

MUSTER_FN void muster_thread_store(const muster_thread *thread, const muster_tick *tick)
{
    const muster_self *me = &thread->me;
    muster_self_store(me, &tick->next, thread->row);
    if (me->requesting)
        muster_post_request(tick, &tick->next, thread->row, me->requesting,
                            muster_vec(me->request_x, me->request_y));
}

MUSTER_FN void muster_thread_act(const muster_job *job, uint32_t row)
{
    const muster_tick *tick = &job->tick;
    const muster_scene_group *group = muster_group_of(tick, &tick->next, row);
    if (group->batch != job->batch || !muster_row_takes_part(&tick->next, row))
        return;
    const muster_batch *batch = &tick->scene.batches[job->batch];
    uint32_t neighbours[MUSTER_LISTED_NEIGHBOURS]; /* Apart, so that the rest stays in registers. */
#ifdef MUSTER_WEIGH
    muster_shortlist nearest;
    muster_shortlist_clear(&nearest);
#endif
    muster_thread storage = {
        muster_self_load(tick, &tick->next, row, job->batch, group->params),
        row,
        batch->range,
        muster_batch_reach(batch),
        muster_index_near(&tick->scene.walls.index, muster_rows_position(&tick->next, row)),
        neighbours,
        0,
#ifdef MUSTER_WEIGH
        &nearest,
#endif
    };
    muster_thread *const thread = &storage;

#ifdef MUSTER_SOLITARY
    if (!muster_scene_is_lean(&tick->scene))
#endif
        muster_thread_search(thread, job, MUSTER_LISTING_PASS);
    MUSTER_RUN_ON_THREAD(muster_call_prepare)
#ifdef MUSTER_ON_WALL
    muster_thread_feel_walls(thread, tick->scene.walls.items);
#endif
    muster_thread_meet_all(thread, job, MUSTER_FIRST_PASS);
    if (muster_is_time_to_glance(&tick->orders)) {
#ifdef MUSTER_GLANCE
        muster_thread_meet_all(thread, job, MUSTER_GLANCE_PASS);
#endif
        MUSTER_RUN_ON_THREAD(muster_call_reflect)
    }
    MUSTER_RUN_ON_THREAD(muster_call_decide)
#ifdef MUSTER_WEIGH
    muster_thread_weigh(thread, tick);
#endif
#ifdef MUSTER_RECHECK
    muster_thread_meet_all(thread, job, MUSTER_RECHECK_PASS);
#endif
    MUSTER_RUN_ON_THREAD(muster_call_action)
    muster_thread_store(thread, tick);
}

MUSTER_FN void muster_thread_setup(const muster_job *job, uint32_t row)
{
    muster_setup_row(&job->tick, job->batch, row);
}

MUSTER_FN void muster_thread_read(const muster_job *job, uint32_t row)
{
    muster_read_row(&job->tick, job->batch, row);
}

MUSTER_FN void muster_thread_done(const muster_job *job, uint32_t row)
{
    if (muster_group_of(&job->tick, &job->tick.next, row)->batch == job->batch)
        muster_done_row(&job->tick, &job->tick.next, job->batch, row);
}

/* There are only as many threads as workspaces, and each takes agents one after another. */
MUSTER_FN void muster_thread_seek(const muster_job *job, uint32_t thread)
{
#ifdef MUSTER_SEEKS
    muster_search_rows(&job->tick, job->batch, thread, job->tick.now.count, job->threads,
                       job->workspaces + (size_t)thread * (MUSTER_WORKSPACE));
#else
    (void)job, (void)thread;
#endif
}

MUSTER_KERNEL(MUSTER_KIND, search, muster_thread_seek)
MUSTER_KERNEL(MUSTER_KIND, setup, muster_thread_setup)
MUSTER_KERNEL(MUSTER_KIND, read, muster_thread_read)
MUSTER_KERNEL(MUSTER_KIND, action, muster_thread_act)
MUSTER_KERNEL(MUSTER_KIND, done, muster_thread_done)

#endif
