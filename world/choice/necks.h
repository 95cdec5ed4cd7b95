/* The necks of a plan, at which queues can form: exits, stairs, capped doors, and wherever a
 * passage is at its narrowest. A site's neck has the site's index. */
#ifndef MUSTER_CHOICE_NECKS_H
#define MUSTER_CHOICE_NECKS_H

#include "kernels/scene.h"
#include "world/navigation.h"

typedef struct {
    muster_vec2 middle;
    float headway; /* Seconds from one person to the next; 0 if it holds nobody up. */
    float width;   /* Of one that is no site. */
} muster_neck;

/* Spans a neck, from wall to wall. */
typedef struct {
    muster_segment line;
    uint32_t neck;
} muster_sill;

/* Empty when zeroed. */
typedef struct {
    MUSTER_ARRAY(muster_neck) all;
    MUSTER_ARRAY(muster_sill) sills;
    muster_index index; /* Of the sills. */
    float step;         /* Its cells' size. */

    size_t site_sills; /* So many come first. */
    uint64_t edition;  /* Of the mesh that the others are from. */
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

/* Brings them up to date, for bodies of `size`. `caps` are by site, in persons a second, or 0.
 * What comes of it does not depend on what they were, but they are not sought anew in vain. */
void muster_necks_renew(muster_necks *necks, const muster_scene *scene,
                        const muster_navigation *navigation, uint32_t size, const double *caps);
void muster_necks_release(muster_necks *necks);

/* Finds the first crossing on the leg beyond the share that `crossing` has. */
bool muster_necks_next(const muster_necks *necks, muster_segment leg, muster_crossing *crossing);

#endif
