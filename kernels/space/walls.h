/* The walls and doors of a plan, indexed by place. */
#ifndef MUSTER_KERNELS_WALLS_H
#define MUSTER_KERNELS_WALLS_H

#include <muster/agent.h>

#include "kernels/space/index.h"
#include "kernels/space/outline.h"

/* A wall faces left. A closed door is two walls back to back; an open one is not solid. */
typedef struct {
    muster_segment line;
    muster_vec2 lead_in; /* The direction of the wall that ends where this one starts. */
    int32_t door;        /* A site's index, or -1. */
    uint32_t solid;
} muster_wall;

typedef struct {
    muster_wall *items;
    uint32_t count;
    float margin; /* The index lists every wall within this distance. */
    muster_index index;
} muster_walls;

/* As muster_wall_hides, where `me` is known to be in front. */
MUSTER_FN bool muster_wall_back_hides(muster_segment wall, muster_vec2 me, muster_vec2 other)
{
    const muster_segment sight = muster_segment_between(me, other);
    const bool between =
        muster_segment_has_on_left(sight, wall.a) != muster_segment_has_on_left(sight, wall.b);
    return between & !muster_segment_has_on_left(wall, other);
}

/* Whether a solid wall hides `other` from `me`. Only its back hides anything. */
MUSTER_FN bool muster_wall_hides(muster_segment wall, muster_vec2 me, muster_vec2 other)
{
    bool in_front = muster_segment_has_on_left(wall, me);
    return in_front & muster_wall_back_hides(wall, me, other);
}

/* Whether `me` feels this solid wall, and at which point. A corner belongs to the wall that starts
 * there, and only if it is nearest, so that a wall acts alike however finely it is divided. */
MUSTER_FN bool muster_wall_felt(const muster_wall *wall, muster_vec2 me, float range,
                                muster_wall_point *point)
{
    float share = muster_segment_share(wall->line, me);
    bool in_front = muster_segment_has_on_left(wall->line, me);
    bool past_last = muster_dot(muster_sub(me, wall->line.a), wall->lead_in) >= 0.0f;
    bool nearest = ((share > 0.0f) & (share < 1.0f) & in_front) | ((share <= 0.0f) & past_last);
    point->offset = muster_segment_offset(wall->line, me);
    point->distance_squared = muster_dot(point->offset, point->offset);
    return nearest & (point->distance_squared < range * range);
}

/* Whether a straight path meets nothing solid among the walls `near`. */
MUSTER_FN bool muster_walls_allow(const muster_walls *walls, muster_bucket near,
                                  muster_segment path)
{
    for (const uint32_t *item = near.begin; item < near.end; item++)
        if (walls->items[*item].solid &&
            muster_wall_hides(walls->items[*item].line, path.a, path.b))
            return false;
    return true;
}

/* A door may have several of these. */
typedef struct {
    muster_segment line;
    int32_t site;
    bool closed;
} muster_door_leaf;

muster_walls muster_walls_create(const muster_outline *outline, const muster_door_leaf *leaves,
                                 size_t leaf_count, float margin);
void muster_walls_release(muster_walls *walls);

#endif
