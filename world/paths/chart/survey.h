/* A plan and its doors in local coordinates, with no detail dropped: what rooms are made from. */
#ifndef MUSTER_WORLD_CHART_SURVEY_H
#define MUSTER_WORLD_CHART_SURVEY_H

#include "world/paths/room.h"
#include "world/scenario/scenario.h"

typedef struct {
    GEOSGeometry *plan; /* NULL if GEOS has failed, which the first room then reports. */
    MUSTER_ARRAY(muster_stair_end) thresholds; /* Each has the plan on its left. */
    bool is_map;
    double area;
    muster_vec2 low, high;
    GEOSGeometry **doors; /* By site, and NULL for other sites. */
    size_t site_count;
} muster_survey;

muster_survey muster_survey_create(const muster_scenario *scenario, uint32_t surface,
                                   muster_point origin);
void muster_survey_release(muster_survey *survey);

/* `closed` is by site. Release the room's outline with free(). */
muster_status muster_survey_room(const muster_survey *survey, double radius, const bool *closed,
                                 muster_room *room, muster_error *error);

#endif
