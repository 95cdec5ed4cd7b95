/* A building for one radius and one state of its doors: the navmesh of each surface, and the points
 * at which a body can step between a floor and a stair. Points count from their surface's origin.
 */
#ifndef MUSTER_WORLD_STAIRWELLS_H
#define MUSTER_WORLD_STAIRWELLS_H

#include "world/paths/building.h"
#include "world/paths/navmesh/shortest.h"

/* A stair's end, as the floor (side 0) and the stair (side 1) have it. */
typedef struct {
    uint32_t surface[2];
    muster_point a[2], b[2];
    double width, spacing; /* The widest gap between its sampled crossings. */
    bool is_closed;
} muster_threshold;

/* A step over a threshold, so far along it, onto one of its sides. */
typedef struct {
    uint32_t threshold, onto;
    double along;
} muster_crossing;

typedef struct {
    muster_chart *chart;
    const muster_navmesh *navmesh;
    /* The crossings that lead off it. Crossing i ^ 1 is the way back. */
    MUSTER_ARRAY(uint32_t) ways_off;
    double *lengths; /* Between each two of those; NAN until it is needed. */
} muster_charted_surface;

typedef struct {
    const muster_building *building;
    muster_charted_surface *surfaces;
    MUSTER_ARRAY(muster_threshold) thresholds;
    MUSTER_ARRAY(muster_crossing) crossings; /* A sample of all that are possible. */
    muster_navmesh_searcher *searcher;
    uint64_t visited;
} muster_stairwells;

/* Close them on failure too. */
muster_status muster_stairwells_open(muster_stairwells *wells, const muster_building *building,
                                     muster_chart_def def, muster_error *error);
void muster_stairwells_close(muster_stairwells *wells);

typedef struct {
    uint32_t surface;
    muster_point point;
} muster_standpoint;

muster_standpoint muster_crossing_before(const muster_stairwells *wells, muster_crossing crossing);
muster_standpoint muster_crossing_after(const muster_stairwells *wells, muster_crossing crossing);

/* The shortest way within one surface; INFINITY if there is none. */
double muster_stairwells_length(muster_stairwells *wells, muster_standpoint from,
                                muster_standpoint to);

#endif
