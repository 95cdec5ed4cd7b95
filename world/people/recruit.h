/* Turns a group as written into rows, or says why it cannot be simulated. Changes no world. */
#ifndef MUSTER_WORLD_RECRUIT_H
#define MUSTER_WORLD_RECRUIT_H

#include "kernels/kind/descriptor.h"
#include "world/navigation.h"
#include "world/people/occupancy.h"

typedef struct {
    const muster_kind *const *kinds;
    muster_navigation *navigation; /* With every door open. */
    muster_occupancy *occupancy;   /* Gains the recruits; NULL for a source. */
    uint32_t first_id, group_index;
    bool must_evacuate; /* Those bound for places need a way out too. */
} muster_recruiter;

typedef struct {
    const muster_kind *kind;
    muster_guidance guidance;
    float params[MUSTER_MAX_PARAMS];
    muster_rows rows;
    muster_vec2 *via;                  /* The group's stops, if they are points. */
    muster_stair_shares *stair_shares; /* By row, if there are stairs. */
    float top_speed, smallest_radius, largest_radius;
} muster_recruits;

static inline muster_guidance muster_guidance_for(bool is_body, const muster_kind *kind)
{
    return is_body ? MUSTER_STEERED : kind->roams ? MUSTER_UNGUIDED : MUSTER_GUIDED;
}

/* Release the rows, `via` and `stair_shares` on failure too. */
muster_status muster_recruit(const muster_recruiter *recruiter, const muster_group *group,
                             muster_recruits *recruits, muster_error *error);

/* For people who are in the world, and are to have the `goal` of their rows or the group's point.
 * Prepares the way, and sets the points of those who seek, or says why they cannot get there. */
muster_status muster_recruit_anew(const muster_recruiter *recruiter, const muster_group *group,
                                  const muster_rows *rows, muster_error *error);

/* The first tick, counted from 0, whose time is not before `time_s`. */
uint64_t muster_ticks_in(double time_s, double dt);

#endif
