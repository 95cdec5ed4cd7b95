/* The tracks of a sample of the crowd, few and coarse enough to draw whatever its size. */
#ifndef MUSTER_FIGURES_TRACKS_H
#define MUSTER_FIGURES_TRACKS_H

#include <muster/muster.h>

#include "base/memory.h"

enum { MAX_TRACKS = 600, MAX_TRACK_POINTS = 120 };

#define EARLIER_VISIT UINT32_MAX

typedef struct {
    double x, y;
} plan_point;

typedef struct {
    uint32_t id; /* EARLIER_VISIT once its person has come back to the floor. */
    size_t group;
    uint64_t last_frame;
    double tolerance_m; /* Grows whenever the points run out. */
    MUSTER_ARRAY(plan_point) points;
} track;

typedef MUSTER_ARRAY(track) track_set; /* By rising id. */

/* Picks people evenly from every group; nobody if the run was not recorded. */
void track_set_init(track_set *tracks, const muster_results *results);
void track_set_release(track_set *tracks);

size_t track_set_people(const track_set *tracks);

/* Takes the frames of one floor. */
muster_crowd_fn track_set_add;

/* Drops points, straying by about `tolerance_m`, or by more until MAX_TRACK_POINTS are left. */
void track_simplify(track *path, double tolerance_m);

#endif
