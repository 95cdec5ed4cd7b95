/* A route field, seen as the necks that its ways pass. What lies beyond a neck or a corner is the
 * same for all who come by, and is worked out once. Threads may share a trail: two who work
 * out the same thing at once note the same. */
#ifndef MUSTER_CHOICE_TRAIL_H
#define MUSTER_CHOICE_TRAIL_H

#include <stdatomic.h>

#include "world/choice/necks.h"

/* A stretch of a way, up to the next neck. The last ends at an exit. */
typedef struct {
    uint32_t lane;
    float metres; /* On the level, that take as long. */
    float drag;   /* What slow zones add to those metres. */
} muster_hop;

#define MUSTER_NO_LANE UINT32_MAX

static inline bool muster_is_exit_lane(const muster_scene *scene, uint32_t lane)
{
    return lane / 2 < scene->site_count && scene->sites[lane / 2].is_exit;
}

/* `metres` is written last. */
typedef struct {
    _Atomic uint32_t lane;
    _Atomic float metres, drag;
} muster_noted_hop;

static inline muster_hop muster_hop_recall(const muster_noted_hop *noted)
{
    const float metres = noted->metres;
    return (muster_hop){noted->lane, metres, noted->drag};
}

typedef struct {
    const muster_scene *scene;
    const muster_necks *necks;
    const muster_mesh *mesh;
    const muster_field *field;
    int32_t goal; /* An exit, or -1. */

    /* Zero until they are worked out. */
    _Atomic float *to_go;                      /* By neck. */
    muster_noted_hop *from_neck, *from_corner; /* By neck, and by waypoint. */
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

/* Notes the hop from a neck. */
void muster_trail_explore(muster_trail *trail, uint32_t neck);

/* The hop after one that ended in `lane`. After the last, it has MUSTER_NO_LANE. */
static inline muster_hop muster_trail_on(muster_trail *trail, uint32_t lane)
{
    const muster_noted_hop *noted = &trail->from_neck[lane / 2];
    if (noted->metres == 0.0f)
        muster_trail_explore(trail, lane / 2);
    return muster_hop_recall(noted);
}

/* Notes the hops that lie ahead, up to one that is known. */
void muster_trek_explore(muster_trek trek);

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
