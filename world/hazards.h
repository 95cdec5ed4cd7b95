/* The routes that hazards call for. While one is active there is a second navigation, on the ground
 * that is left, and for each goal a field that leads to where that has a way. */
#ifndef MUSTER_WORLD_HAZARDS_H
#define MUSTER_WORLD_HAZARDS_H

#include "kernels/tick.h"
#include "world/navigation.h"
#include "world/zones.h"

/* Empty when zeroed. */
typedef struct {
    GEOSGeometry *ground; /* These three are NULL while no hazard is active. */
    muster_navigation *safe;
    muster_field *escapes;
    MUSTER_ARRAY(uint8_t) exposures; /* By id, up to the last who has one. */
    uint32_t caught, trapped;        /* Who have walked in a hazard; and had no way round one. */
} muster_hazards;

void muster_hazards_release(muster_hazards *hazards);

/* Call it when a hazard is switched, or anything closes or opens, and stage before the next tick.
 */
void muster_hazards_forget_ways(muster_hazards *hazards);

/* Gives the scene safe ways to all the goals that `plain`, which is up to date, has fields for. */
muster_status muster_hazards_stage(muster_hazards *hazards, const muster_zones *zones,
                                   const muster_navigation *plain, muster_scene *scene,
                                   muster_error *error);

/* Prepares in `plain` every goal that there are safe ways to, so that it outlasts those. */
muster_status muster_hazards_share_goals(muster_hazards *hazards, muster_navigation *plain,
                                         muster_error *error);

/* Takes any report. */
void muster_hazards_hear(muster_hazards *hazards, const muster_report *report);

enum { MUSTER_HAZARD_CAUTIONS = 2 };

void muster_hazards_caution(const muster_hazards *hazards, muster_error *cautions);

#endif
