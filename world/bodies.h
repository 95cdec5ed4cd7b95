/* Bodies that are steered from outside. Each is a walker with an id and a roster of its own, so it
 * is seen, counted at doors and recorded like anyone. muster_world_change_state suspends and
 * removes it. Coordinates are the plan's. On failure nothing changes. */
#ifndef MUSTER_WORLD_BODIES_H
#define MUSTER_WORLD_BODIES_H

#include "world/society.h"

typedef struct {
    const char *name; /* Of its agent, for its roster. */
    double x, y;
    double radius, speed; /* 0 for a scenario's default. */
    const char *floor;    /* Needed if there are several. */
} muster_body_def;

/* The body stands, heeds no alarm, and keeps no run from completing, until it is steered.
 * MUSTER_INVALID for a number out of range, or a spot that it does not fit on. */
muster_status muster_world_embody(muster_world *world, const muster_body_def *def, uint32_t *id,
                                  muster_error *error);

typedef struct {
    enum { MUSTER_STEER_TO_GOAL, MUSTER_STEER_TO_POINT, MUSTER_STEER_AT_VELOCITY } type;
    const char *goal;  /* An exit's or place's name. */
    double x, y;       /* The point or the velocity. */
    const char *floor; /* Of the point; NULL or empty for the one that the body is on. */
} muster_steering;

/* A goal or point ends in news of an arrival or of no way, unless another order comes first.
 * MUSTER_INVALID for a goal that is unknown or out of reach. */
muster_status muster_world_steer(muster_world *world, uint32_t id, const muster_steering *steering,
                                 muster_error *error);

typedef struct {
    double x, y, vx, vy;
    uint32_t surface;
} muster_whereabouts;

/* Of any agent. For one that left during the last step, where it left; MUSTER_NOT_FOUND if it was
 * removed before. */
muster_status muster_world_locate(muster_world *world, uint32_t id, muster_whereabouts *found,
                                  muster_error *error);

#endif
