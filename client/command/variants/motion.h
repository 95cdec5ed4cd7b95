/* How far and how smoothly people moved, from a recording's frames. */
#ifndef MUSTER_COMMAND_MOTION_H
#define MUSTER_COMMAND_MOTION_H

#include "client/results/collator.h"

typedef struct {
    muster_vector position, velocity;
    size_t floor;
    bool seen;
    bool has_changed_floor; /* So `velocity` points as it did on the last one. */
} last_sight;

typedef struct {
    uint32_t agents;
    const double *arrival_s;
    double fps;
    last_sight *last; /* By id. */

    uint64_t frames, sightings;
    /* Of those who arrive, until they do: */
    double distance_m;
    double speed_changes_m_s; /* The sum of the lengths of the changes in velocity. */
    uint64_t moves;           /* Frames in which someone moved, or came to a stop. */
} motion;

motion motion_begin(uint32_t agents, const double *arrival_s, double fps);
floor_frame_fn motion_add;
void motion_release(motion *sums);

#endif
