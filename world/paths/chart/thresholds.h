/* Where a floor meets a stair, the edge of each is no wall: a body's centre can go right up to it.
 */
#ifndef MUSTER_WORLD_CHART_THRESHOLDS_H
#define MUSTER_WORLD_CHART_THRESHOLDS_H

#include "world/paths/chart/survey.h"

/* Also makes a floor's plan end exactly at its stairs. */
void muster_survey_add_thresholds(muster_survey *survey, const muster_scenario *scenario,
                                  uint32_t surface, muster_point origin);

/* The part of the plan that is at least `radius` from any wall. NULL if GEOS fails. */
GEOSGeometry *muster_survey_shrink(const muster_survey *survey, double radius);

#endif
