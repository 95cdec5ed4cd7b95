/* A route field, seen as the necks that its ways pass. What lies beyond a neck or a corner is the
 * same for all who come by, and is worked out once. */
#ifndef MUSTER_CHOICE_TRAIL_H
#define MUSTER_CHOICE_TRAIL_H

#include "world/choice/necks.h"

/* A stretch of a way, up to the next neck. The last ends at an exit. */
typedef struct {
    uint32_t lane;
    float metres; /* On the level, that take as long. */
    float drag;   /* What slow zones add to those metres. */
} muster_hop;

#define MUSTER_NO_LANE UINT32_MAX

typedef struct {
    const muster_scene *scene;
    const muster_necks *necks;
    const muster_mesh *mesh;
    const muster_field *field;
    int32_t goal; /* An exit, or -1. */

    /* Zero until they are worked out. */
    float *to_go;                        /* By neck. */
    muster_hop *from_neck, *from_corner; /* By neck, and by waypoint. */
} muster_trail;

/* Someone's way along a trail. */
typedef struct {
    muster_trail *trail; /* NULL if there is none. */
    muster_hop first;
    float metres; /* To its end. */
} muster_trek;

/* Give it the members up to `goal`. */
muster_trail *muster_trail_create(muster_trail given);
void muster_trail_destroy(muster_trail *trail);

muster_trek muster_trail_join(muster_trail *trail, muster_footing from);
/* For someone who is at an exit already, where fields do not reach. */
muster_trek muster_trail_end_at(muster_trail *trail, muster_vec2 point);

/* The hop after one that ended in `lane`. After the last, it has MUSTER_NO_LANE. */
muster_hop muster_trail_on(muster_trail *trail, uint32_t lane);

/* The exit at which the trek ends, or -1 if it peters out. */
int32_t muster_trek_exit(muster_trek trek);

/* One straight part of a way. */
typedef struct {
    muster_segment line;
    muster_vec2 onward;              /* Where the next starts. */
    const muster_waypoint *waypoint; /* NULL if there is no way. */
    float to_go;                     /* From its start. */
    bool is_last;
} muster_straight;

muster_straight muster_trail_straight(const muster_trail *trail, muster_footing from);

#endif
