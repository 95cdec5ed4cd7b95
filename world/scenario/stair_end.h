/* The geometry of a stair's ends. */
#ifndef MUSTER_SCENARIO_STAIR_END_H
#define MUSTER_SCENARIO_STAIR_END_H

#include "world/scenario/scenario.h"

/* An end may lie this far off its floor. */
#define MUSTER_STAIR_SLACK_M 0.02
/* This much of the floor before an end must be clear. */
#define MUSTER_STAIR_APPROACH_M 0.3
/* This much behind an end belongs to the stair, even where the plan shows floor. */
#define MUSTER_STAIR_RECESS_M 1.0

double muster_stair_end_width(muster_stair_end end);

/* The point `along` the end from its middle, and `ahead` of it on the floor's side. */
muster_point muster_stair_end_at(muster_stair_end end, double along, double ahead);

/* How far the point is ahead of the end. */
double muster_stair_end_ahead(muster_stair_end end, muster_point point);

/* The rectangle between two distances ahead of the end, and wider by `spread` on each side. */
GEOSGeometry *muster_stair_end_box(muster_stair_end end, double from, double to, double spread);

/* Turns the ends so that each has its floor on the left. Returns one that has no clear floor on
 * either side, or NULL. */
const muster_stair_end *muster_stair_orient(const muster_scenario *scenario, muster_stair *stair);

/* Whether one end's recess takes from the other's, or from its approach. */
bool muster_stair_ends_clash(muster_stair_end end, muster_stair_end other);

#endif
