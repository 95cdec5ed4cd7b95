/* Walking on stairs, and stepping on and off them. */
#ifndef MUSTER_KERNELS_CLIMB_H
#define MUSTER_KERNELS_CLIMB_H

#include "kernels/tick.h"

MUSTER_FN bool muster_is_on_stair(const muster_stairways *stairways, muster_vec2 point)
{
    return stairways->portal_count > 0 && point.y < stairways->border;
}

/* A kind chooses its velocity as on the level, and the body covers this share of it. So on a stair
 * the speed falls at every density, and with it the flow, whatever the kind. */
MUSTER_FN float muster_stair_share(const muster_stairways *stairways, const muster_rows *rows,
                                   uint32_t row)
{
    if (!muster_is_on_stair(stairways, muster_rows_position(rows, row)))
        return 1.0f;
    const muster_stair_shares shares = stairways->shares[rows->id[row]];
    return rows->vy[row] < 0.0f ? shares.down : shares.up;
}

typedef struct {
    int32_t entered; /* The portal in whose recess the step ends, or -1. */
    float distance;  /* From its start to the nearest portal, if that is within the margin. */
} muster_doorstep;

MUSTER_FN muster_doorstep muster_find_doorstep(const muster_stairways *stairways,
                                               muster_segment step)
{
    muster_doorstep doorstep = {-1, INFINITY};
    if (stairways->portal_count == 0)
        return doorstep;
    muster_bucket near = muster_index_near(&stairways->index, step.a);
    for (const uint32_t *item = near.begin; item < near.end; item++) {
        const muster_portal *portal = &stairways->portals[*item];
        doorstep.distance = muster_min(doorstep.distance, muster_portal_distance(portal, step.a));
        if (muster_portal_holds(portal, step.b))
            doorstep.entered = (int32_t)*item;
    }
    return doorstep;
}

/* Nobody is jostled onto a stair who has no way back: who stands or rests. */
MUSTER_FN bool muster_portal_admits(const muster_scene *scene, uint32_t portal,
                                    const muster_rows *rows, uint32_t row)
{
    const uint32_t activity = rows->activity[row];
    const bool walks = activity == MUSTER_WALKING || activity == MUSTER_ARRIVING;
    const bool may = walks || activity == MUSTER_DRIVEN || activity == MUSTER_ROAMING;
    return !muster_portal_leads_onto_stair(portal) ||
           (may && !scene->sites[scene->stairways.portals[portal].site].closed);
}

/* Takes all of a row's points and directions to the portal's twin. */
MUSTER_FN void muster_carry_row(const muster_portal *portals, uint32_t portal,
                                const muster_rows *rows, uint32_t row)
{
#define MUSTER_CARRY(how, column_x, column_y)                                               \
    {                                                                                       \
        muster_vec2 v = how(portals, portal, muster_vec((column_x)[row], (column_y)[row])); \
        (column_x)[row] = v.x;                                                              \
        (column_y)[row] = v.y;                                                              \
    }
    MUSTER_CARRY(muster_portal_carry, rows->x, rows->y)
    MUSTER_CARRY(muster_portal_carry, rows->last_x, rows->last_y)
    MUSTER_CARRY(muster_portal_carry, rows->aim_x, rows->aim_y)
    MUSTER_CARRY(muster_portal_turn, rows->vx, rows->vy)
    MUSTER_CARRY(muster_portal_turn, rows->facing_x, rows->facing_y)
#undef MUSTER_CARRY
}

#endif
