/* Tells a spreading route field when it has reached a portal, so that it can go on from the twin.
 * A portal is as far from the goal as the farthest of a few probes along it. With one distance for
 * all its width, nobody cuts to one of its corners; with the farthest, nobody is sent back. */
#ifndef MUSTER_KERNELS_CROSSINGS_H
#define MUSTER_KERNELS_CROSSINGS_H

#include "base/memory.h"
#include "kernels/routes/field.h"

typedef struct {
    muster_vec2 point;
    double distance;
    uint32_t portal;
    uint32_t next; /* 1 + the next probe in its triangle, or 0. */
} muster_probe;

typedef struct {
    muster_tolls tolls;
    MUSTER_ARRAY(muster_probe) probes; /* Those within the goal start at distance 0. */
    uint32_t *first_in;                /* By triangle, as `next`; NULL without portals. */
    uint32_t *unsettled;               /* By portal, how many of its probes are. */
    bool *taken;                       /* By portal, whether ways lead into it. */
} muster_crossings;

muster_crossings muster_crossings_create(const muster_mesh *mesh, const muster_outline *goal,
                                         muster_tolls tolls);
void muster_crossings_release(muster_crossings *crossings);

/* The probe's distance is final. Returns the portal that ways now lead into, or -1. */
int32_t muster_crossings_settle(muster_crossings *crossings, uint32_t probe);

#endif
