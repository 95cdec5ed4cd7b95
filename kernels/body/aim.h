/* Turns the shortest way into an aim. Shortest ways all meet at a corner, so a crowd that followed
 * them would jam there however wide the space. With a berth, it goes round in lanes. */
#ifndef MUSTER_KERNELS_AIM_H
#define MUSTER_KERNELS_AIM_H

#include "kernels/routes/field.h"

#define MUSTER_FAR_WALL_GAP_M 2.0f

/* Anyone may swing this wide. Beyond it, people keep their distance from the inner wall. */
#define MUSTER_INNER_LANES_M 2.0f

/* How much an old aim weighs against the new, for each unit of berth, until it is near. */
#define MUSTER_OLD_AIM_WEIGHT 4.0f
#define MUSTER_NEAR_AIM_M 4.0f

/* The cosine of the sharpest turn that is made in a curve. */
#define MUSTER_SHARPEST_CURVE (-0.3f)

/* The step to a point wide of the next corner by the berth, if that point is in sight. */
MUSTER_FN muster_vec2 muster_aim_past(const muster_mesh *mesh, muster_footing from, muster_way way,
                                      float berth)
{
    const muster_vec2 outward = way.waypoint->outward;
    const float length = muster_length(way.offset), room = way.waypoint->room;
    const float most = muster_max(0.5f * room, room - MUSTER_FAR_WALL_GAP_M);
    const float least = muster_min(most, muster_min(MUSTER_CORNER_GAP_M, 0.5f * length));
    const bool is_corner = outward.x != 0.0f || outward.y != 0.0f;
    float wide = is_corner ? muster_min(most, least + berth * length) : least;
    if (wide > MUSTER_INNER_LANES_M)
        wide = muster_max(MUSTER_INNER_LANES_M,
                          wide * muster_mesh_cast(mesh, from, muster_scale(outward, -wide)));
    for (int attempt = 0; attempt < 2 && wide > least; attempt++) {
        muster_vec2 step = muster_along(way.offset, outward, wide);
        if (muster_mesh_cast(mesh, from, step) >= 1.0f)
            return step;
        wide *= 0.5f;
    }
    return muster_along(way.offset, outward, least);
}

/* Once the way beyond a corner is in sight, the outer lanes would cut across the inner ones. So the
 * step to the aim changes from `before` only part of the way to `now`. */
MUSTER_FN muster_vec2 muster_aim_in_curve(const muster_mesh *mesh, muster_footing from,
                                          muster_vec2 before, muster_vec2 now, float berth)
{
    const float weight = MUSTER_OLD_AIM_WEIGHT * berth;
    const float old_length = muster_length(before), length = muster_length(now);
    const bool curves = weight > 0.05f && muster_min(old_length, length) > MUSTER_NEAR_AIM_M &&
                        muster_dot(before, now) > MUSTER_SHARPEST_CURVE * old_length * length;
    if (!curves)
        return now;
    const muster_vec2 step = muster_along(before, muster_sub(now, before), 1.0f / (1.0f + weight));
    return muster_mesh_cast(mesh, from, step) >= 1.0f ? step : now;
}

#endif
