/* Seeing through portals. At the start of a tick, each who looks into a portal gets a ghost behind
 * its twin: a copy in a spare row of `now`, which those who look into the twin take for a
 * neighbour. A portal's ghosts form a chain, in no fixed order. */
#ifndef MUSTER_KERNELS_GHOSTS_H
#define MUSTER_KERNELS_GHOSTS_H

#include "kernels/stairs/climb.h"

/* Someone who has just come through may be this far behind the line, by rounding. */
#define MUSTER_PORTAL_TOLERANCE_M 0.01f

/* How many ghosts a tick may have. */
static inline uint32_t muster_ghost_capacity(const muster_scene *scene, uint32_t row_count)
{
    return scene->stairways.portal_count > 0 ? 3 * row_count + 1024 : 0;
}

/* The first is the tick's `ghosts[portal]`. The chain ends in 0, which is nobody's ghost. */
MUSTER_FN uint32_t *muster_next_ghost(const muster_rows *now, uint32_t ghost)
{
    return &now->delay[ghost];
}

/* Whether the portal is in range, and in plain sight from its front. */
MUSTER_FN bool muster_looks_into(const muster_scene *scene, uint32_t index, muster_vec2 here)
{
    const muster_portal *portal = &scene->stairways.portals[index];
    const muster_vec2 at = muster_portal_locate(portal, here);
    if (at.y < -MUSTER_PORTAL_TOLERANCE_M ||
        !(muster_portal_distance(portal, here) < scene->stairways.sight))
        return false;
    if (!muster_portal_leads_onto_stair(index))
        return true; /* Nothing stands on a stair but people. */
    const float inside = portal->half_width - MUSTER_PORTAL_TOLERANCE_M;
    const muster_vec2 nearest =
        muster_portal_point(portal, muster_clamp(at.x, -inside, inside), MUSTER_PORTAL_TOLERANCE_M);
    return muster_walls_allow(&scene->walls, muster_index_near(&scene->walls.index, here),
                              muster_segment_between(here, nearest));
}

/* For someone who looks into the portal. */
MUSTER_FN bool muster_portal_shows(const muster_portal *portal, muster_vec2 here, muster_vec2 ghost)
{
    return fabsf(muster_portal_crossing(portal, muster_segment_between(here, ghost))) <
           portal->half_width;
}

MUSTER_FN void muster_cast_ghosts(const muster_tick *tick, uint32_t row)
{
    const muster_stairways *stairways = &tick->scene.stairways;
    const muster_rows *now = &tick->now;
    const muster_vec2 here = muster_rows_position(now, row);
    if (now->activity[row] == MUSTER_GONE)
        return;
    muster_bucket near = muster_index_near(&stairways->index, here);
    for (const uint32_t *item = near.begin; item < near.end; item++) {
        if (!muster_looks_into(&tick->scene, *item, here))
            continue;
        const uint32_t ghost = now->count + muster_count_up(&tick->tally->ghosts, 1);
        if (ghost >= now->stride)
            return;
        for (uint32_t column = 0; column < MUSTER_COMMON_COLUMNS; column++)
            muster_rows_column(now, column)[ghost] = muster_rows_column(now, column)[row];
        muster_carry_row(stairways->portals, *item, now, ghost);
        *muster_next_ghost(now, ghost) =
            muster_exchange(&tick->ghosts[muster_portal_twin(*item)], ghost);
    }
}

#endif
