/* The inside of muster_sightlines. */
#ifndef MUSTER_WORLD_NAVMESH_SIGHTLINES_H
#define MUSTER_WORLD_NAVMESH_SIGHTLINES_H

#include "world/paths/navmesh/shortest.h"
#include "world/paths/navmesh/sight.h"

enum { LANDMARK_COUNT = 16 };

/* The length of the shortest path to each of a region's landmarks. One cache line. */
typedef struct {
    float to[LANDMARK_COUNT];
} muster_ranges;

/* A step from one bend to the next. */
typedef struct {
    uint32_t bend;
    uint32_t hand : 2;    /* Which way a path turns there. */
    uint32_t onward : 30; /* How many lines of the outlook on that hand keep it taut. */
} muster_sightline;

/* The lines from a bend on one hand, as offsets into `lines`, from the wall outwards. A path cannot
 * go on from those after `dead_ends`, which only a search for every bend needs. */
typedef struct {
    uint32_t first, dead_ends, end;
} muster_outlook;

struct muster_sightlines {
    muster_outlook (*outlooks)[2]; /* By corner and hand. */
    MUSTER_ARRAY(muster_sightline) lines;
    muster_ranges *ranges; /* By corner. */
    float rounding;        /* More than floats can be off in a sum of ranges. */
};

/* What a line to the bend from that point would have as `onward`. */
uint32_t muster_sightlines_onward(const muster_sightlines *sightlines,
                                  const muster_navmesh *navmesh, muster_point from, uint32_t bend,
                                  muster_hand hand);

/* What is known of a goal's ranges. */
typedef struct {
    muster_ranges least, most;
} muster_bearings;

/* Sets `ranges` and `rounding`, given the rest. */
void muster_landmarks_place(muster_sightlines *sightlines, const muster_navmesh *navmesh);

/* Takes them from the bends in a view around the goal, which need not be complete. */
muster_bearings muster_landmarks_bearings(const muster_sightlines *sightlines,
                                          const muster_navmesh *navmesh, muster_eye goal,
                                          const muster_view *view);

/* No path from the bend to the goal is shorter, by the triangle inequality (Goldberg and Harrelson,
 * 2005). */
static inline double muster_landmarks_bound(const muster_sightlines *sightlines,
                                            const muster_bearings *goal, uint32_t bend)
{
    const float *to = sightlines->ranges[bend].to;
    float bounds[4] = {0}; /* In lanes, which GCC vectorises only if they stay a loop. */
    for (int first = 0; first < LANDMARK_COUNT; first += 4) {
#pragma GCC unroll 1
        for (int lane = 0; lane < 4; lane++) {
            int i = first + lane;
            bounds[lane] = muster_max(
                bounds[lane], muster_max(to[i] - goal->most.to[i], goal->least.to[i] - to[i]));
        }
    }
    return muster_max(muster_max(bounds[0], bounds[1]), muster_max(bounds[2], bounds[3])) -
           sightlines->rounding;
}

#endif
