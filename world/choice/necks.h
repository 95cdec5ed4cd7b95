/* The necks of a plan, at which queues can form: exits, stairs, capped doors, and wherever a
 * passage is at its narrowest. A site's neck has the site's index. */
#ifndef MUSTER_CHOICE_NECKS_H
#define MUSTER_CHOICE_NECKS_H

#include "kernels/scene.h"

typedef struct {
    muster_vec2 middle;
    float headway; /* Seconds from one person to the next; 0 if it holds nobody up. */
} muster_neck;

/* Spans a neck, from wall to wall. */
typedef struct {
    muster_segment line;
    uint32_t neck;
} muster_sill;

typedef struct {
    MUSTER_ARRAY(muster_neck) all;
    MUSTER_ARRAY(muster_sill) sills;
    muster_index index; /* Of the sills. */
    float step;         /* Its cells' size. */
} muster_necks;

/* A neck and a direction through it. */
static inline uint32_t muster_lane_of(uint32_t neck, bool leftwards)
{
    return 2 * neck + leftwards;
}

typedef struct {
    uint32_t lane;
    float share; /* Of the leg, up to there. */
} muster_crossing;

/* `mesh` is that of bodies of `size`. `caps` are by site, in persons a second, or 0. */
muster_necks muster_necks_find(const muster_scene *scene, const muster_mesh *mesh, uint32_t size,
                               const double *caps);
void muster_necks_release(muster_necks *necks);

/* Finds the first crossing on the leg beyond the share that `crossing` has. */
bool muster_necks_next(const muster_necks *necks, muster_segment leg, muster_crossing *crossing);

#endif
