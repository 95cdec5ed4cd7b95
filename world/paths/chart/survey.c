#include "world/paths/chart/survey.h"

#include <string.h>

#include "kernels/routes/mesh.h"
#include "world/paths/chart/thresholds.h"

/* The least that outlasts the rounding of corners, so that a closed door stops even a point. */
static const double DOOR_HALF_THICKNESS_M = 2.0 / MUSTER_MESH_STEPS_PER_M;
/* A door that is drawn to end so near to a wall is meant to reach it. */
static const double WIDEST_CRACK_M = 0.02;
/* The rounding of corners would undo less. */
static const double LEAST_RADIUS_M = 0.0001;

muster_survey muster_survey_create(const muster_scenario *scenario, uint32_t surface,
                                   muster_point origin)
{
    const GEOSGeometry *plan = scenario->surfaces.items[surface].plan;
    muster_survey survey = {
        .plan = muster_shape_shift(plan, origin),
        .is_map = scenario->plan_is_map,
        .doors = MUSTER_NEW(GEOSGeometry *, scenario->sites.count),
        .site_count = scenario->sites.count,
    };
    muster_point low = {0}, high = {0};
    GEOSGeom_getExtent_r(muster_geos(), plan, &low.x, &low.y, &high.x, &high.y);
    survey.low = muster_vec((float)(low.x - origin.x), (float)(low.y - origin.y));
    survey.high = muster_vec((float)(high.x - origin.x), (float)(high.y - origin.y));
    GEOSArea_r(muster_geos(), plan, &survey.area);
    for (size_t site = 0; site < survey.site_count; site++)
        if (scenario->sites.items[site].type == MUSTER_DOOR &&
            scenario->sites.items[site].surface == surface)
            survey.doors[site] = muster_shape_shift(scenario->sites.items[site].shape, origin);
    muster_survey_add_thresholds(&survey, scenario, surface, origin);
    return survey;
}

void muster_survey_release(muster_survey *survey)
{
    for (size_t site = 0; site < survey->site_count; site++)
        muster_geos_destroy(survey->doors[site]);
    free(survey->doors);
    free(survey->thresholds.items);
    muster_geos_destroy(survey->plan);
}

/* Takes the area and the line. */
static GEOSGeometry *without_line(GEOSGeometry *area, GEOSGeometry *line, double radius)
{
    GEOSGeometry *leaf = muster_shape_grow_fully(line, radius + DOOR_HALF_THICKNESS_M);
    GEOSGeometry *rest = area && leaf ? GEOSDifference_r(muster_geos(), area, leaf) : NULL;
    muster_geos_destroy(leaf);
    muster_geos_destroy(line);
    muster_geos_destroy(area);
    return rest;
}

/* Takes the area, and closes the cracks between a door's ends and the walls. */
static GEOSGeometry *without_cracks(GEOSGeometry *area, const GEOSGeometry *door,
                                    const GEOSGeometry *plan, double radius)
{
    GEOSContextHandle_t geos = muster_geos();
    GEOSGeometry *ends = GEOSBoundary_r(geos, door), *walls = GEOSBoundary_r(geos, plan);
    for (int i = 0; ends && walls && i < GEOSGetNumGeometries_r(geos, ends); i++) {
        GEOSCoordSequence *points =
            GEOSNearestPoints_r(geos, GEOSGetGeometryN_r(geos, ends, i), walls);
        GEOSGeometry *crack = points ? GEOSGeom_createLineString_r(geos, points) : NULL;
        double width = 0;
        if (crack && GEOSLength_r(geos, crack, &width) && width > 0 && width <= WIDEST_CRACK_M)
            area = without_line(area, crack, radius);
        else
            muster_geos_destroy(crack);
    }
    muster_geos_destroy(ends);
    muster_geos_destroy(walls);
    return area;
}

static GEOSGeometry *without_door(GEOSGeometry *area, const GEOSGeometry *door,
                                  const GEOSGeometry *plan, double radius)
{
    area = without_line(area, GEOSGeom_clone_r(muster_geos(), door), radius);
    return 2 * radius < WIDEST_CRACK_M ? without_cracks(area, door, plan, radius) : area;
}

static bool trace_room(const muster_survey *survey, double radius, const bool *closed,
                       muster_outline *outline)
{
    /* A map's corners are on the mesh's grid already, and GEOS takes seconds to find that out. */
    if (survey->is_map && radius == 0 && !memchr(closed, true, survey->site_count)) {
        muster_shape_trace(survey->plan, outline);
        return true;
    }
    GEOSGeometry *area = radius > LEAST_RADIUS_M ? muster_survey_shrink(survey, radius)
                                                 : GEOSGeom_clone_r(muster_geos(), survey->plan);
    for (size_t site = 0; area && site < survey->site_count; site++)
        if (closed[site])
            area = without_door(area, survey->doors[site], survey->plan, radius);
    bool is_traced = muster_shape_trace_on_grid(area, outline);
    muster_geos_destroy(area);
    return is_traced;
}

muster_status muster_survey_room(const muster_survey *survey, double radius, const bool *closed,
                                 muster_room *room, muster_error *error)
{
    *room = (muster_room){
        .low = survey->low, .high = survey->high, .radius = radius, .is_map = survey->is_map};
    if (!survey->plan || !trace_room(survey, radius, closed, &room->outline))
        return muster_fail(error, MUSTER_INVALID,
                           "cannot work with this plan at a radius of %g m (%s); simplify it near "
                           "that point",
                           radius, muster_geos_error());
    return MUSTER_OK;
}
