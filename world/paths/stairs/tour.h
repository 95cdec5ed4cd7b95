/* Which stairs the shortest way takes, and where it steps on and off them. */
#ifndef MUSTER_WORLD_TOUR_H
#define MUSTER_WORLD_TOUR_H

#include "world/paths/stairs/stairwells.h"

/* Set the first three fields, and zero the rest. Release `crossings` with free(). */
typedef struct {
    muster_standpoint from, to; /* Finite. */
    bool wants_nearest;

    muster_trip_status status;
    MUSTER_ARRAY(muster_crossing) crossings;
    muster_point
        nearest; /* If not found: on the goal's surface, or NAN if none of it is reached. */
} muster_tour;

/* Finds the best of the sampled crossings. */
void muster_tour_find(muster_stairwells *wells, muster_tour *tour);

/* Slides them along their thresholds until the way is taut. */
void muster_tour_tighten(muster_stairwells *wells, muster_tour *tour);

#endif
