/* Each stair lies apart from the floors, and is joined to them at portals. A portal is a line with
 * a walled recess behind it; whoever steps into that comes out in front of the portal's twin. */
#ifndef MUSTER_KERNELS_PORTAL_H
#define MUSTER_KERNELS_PORTAL_H

#include "kernels/space/index.h"
#include "kernels/space/segment.h"

/* Twins are 2n, which leads from a floor onto a stair, and 2n + 1, which leads off it. */
typedef struct {
    muster_vec2 middle, along; /* `along` has length 1, and the front on its left. */
    float half_width, depth;   /* Of the recess. */
    int32_t site;              /* The stair's. */
} muster_portal;

/* Of someone's speed on the level. */
typedef struct {
    float down, up;
} muster_stair_shares;

/* Zeroed in a scene without stairs. */
typedef struct {
    const muster_portal *portals;
    uint32_t portal_count;
    muster_index index; /* With the margin of the walls. */
    float sight;        /* The longest range of any batch. */
    float border;       /* All stairs lie below this y, with their tops upwards, and no floor. */
    const muster_stair_shares *shares; /* By id. */
    uint32_t share_count;
} muster_stairways;

/* Sets the sight, and makes the index anew. */
void muster_stairways_stage(muster_stairways *stairways, float sight, float margin);

MUSTER_FN uint32_t muster_portal_twin(uint32_t portal)
{
    return portal ^ 1u;
}

MUSTER_FN bool muster_portal_leads_onto_stair(uint32_t portal)
{
    return portal % 2 == 0;
}

/* In the portal's own axes: x along it, and y to its front. */
MUSTER_FN muster_vec2 muster_portal_resolve(const muster_portal *portal, muster_vec2 direction)
{
    return muster_vec(muster_dot(portal->along, direction), muster_cross(portal->along, direction));
}

MUSTER_FN muster_vec2 muster_portal_compose(const muster_portal *portal, muster_vec2 parts)
{
    const muster_vec2 front = {-portal->along.y, portal->along.x};
    return muster_along(muster_scale(portal->along, parts.x), front, parts.y);
}

/* The same for points, from its middle. */
MUSTER_FN muster_vec2 muster_portal_locate(const muster_portal *portal, muster_vec2 point)
{
    return muster_portal_resolve(portal, muster_sub(point, portal->middle));
}

MUSTER_FN muster_vec2 muster_portal_point(const muster_portal *portal, float along, float front)
{
    return muster_add(portal->middle, muster_portal_compose(portal, muster_vec(along, front)));
}

/* What a direction at this portal is at its twin. */
MUSTER_FN muster_vec2 muster_portal_turn(const muster_portal *portals, uint32_t portal,
                                         muster_vec2 direction)
{
    const muster_vec2 parts = muster_portal_resolve(&portals[portal], direction);
    return muster_portal_compose(&portals[muster_portal_twin(portal)], muster_scale(parts, -1.0f));
}

/* The same for a point. */
MUSTER_FN muster_vec2 muster_portal_carry(const muster_portal *portals, uint32_t portal,
                                          muster_vec2 point)
{
    return muster_add(
        portals[muster_portal_twin(portal)].middle,
        muster_portal_turn(portals, portal, muster_sub(point, portals[portal].middle)));
}

MUSTER_FN float muster_portal_distance(const muster_portal *portal, muster_vec2 point)
{
    const muster_vec2 at = muster_portal_locate(portal, point);
    return muster_length(muster_vec(muster_max(fabsf(at.x) - portal->half_width, 0.0f), at.y));
}

/* Whether the point is in the recess. */
MUSTER_FN bool muster_portal_holds(const muster_portal *portal, muster_vec2 point)
{
    const muster_vec2 at = muster_portal_locate(portal, point);
    return fabsf(at.x) < portal->half_width && at.y < 0.0f && at.y > -portal->depth;
}

/* How far along the portal a line crosses it that runs from its front to its back. */
MUSTER_FN float muster_portal_crossing(const muster_portal *portal, muster_segment line)
{
    const muster_vec2 a = muster_portal_locate(portal, line.a);
    const muster_vec2 b = muster_portal_locate(portal, line.b);
    const float before = muster_max(a.y, 0.0f), after = muster_max(-b.y, 1e-6f);
    return a.x + (b.x - a.x) * (before / (before + after));
}

#endif
