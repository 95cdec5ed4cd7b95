#include "kernels/stairs/portal.h"

static void portal_corners(const void *portals, uint32_t item, muster_vec2 corners[3])
{
    const muster_portal *portal = (const muster_portal *)portals + item;
    corners[0] = muster_portal_point(portal, -portal->half_width, 0.0f);
    corners[1] = corners[2] = muster_portal_point(portal, portal->half_width, 0.0f);
}

void muster_stairways_stage(muster_stairways *stairways, float sight, float margin)
{
    if (stairways->portal_count == 0)
        return;
    stairways->sight = sight;
    muster_index_release(&stairways->index);
    stairways->index = muster_index_create(stairways->portals, stairways->portal_count,
                                           portal_corners, margin, margin);
}
