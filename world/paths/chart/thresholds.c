#include "world/paths/chart/thresholds.h"

#include "world/scenario/stair_end.h"

/* A strip stops this short of the stair's sides, so that walls of no thickness count there too. */
static const double STRIP_M = 0.0001;

typedef GEOSGeometry *overlay_fn(GEOSContextHandle_t, const GEOSGeometry *, const GEOSGeometry *);

/* Takes both. Either may be NULL, and then so is the result. */
static GEOSGeometry *overlay(overlay_fn *operation, GEOSGeometry *a, GEOSGeometry *b)
{
    GEOSGeometry *result = a && b ? operation(muster_geos(), a, b) : NULL;
    muster_geos_destroy(a);
    muster_geos_destroy(b);
    return result;
}

static void add_threshold(muster_survey *survey, muster_stair_end end, bool on_floor,
                          muster_point origin)
{
    end.a = (muster_point){end.a.x - origin.x, end.a.y - origin.y};
    end.b = (muster_point){end.b.x - origin.x, end.b.y - origin.y};
    if (on_floor) {
        const double slack = MUSTER_STAIR_SLACK_M;
        GEOSGeometry *joined =
            overlay(GEOSUnion_r, survey->plan, muster_stair_end_box(end, -slack, 2 * slack, 0));
        survey->plan = overlay(GEOSDifference_r, joined,
                               muster_stair_end_box(end, -MUSTER_STAIR_RECESS_M, 0, STRIP_M));
    }
    GEOSGeometry *strip = muster_stair_end_box(end, -STRIP_M, STRIP_M, -STRIP_M);
    survey->thresholds =
        survey->thresholds ? overlay(GEOSUnion_r, survey->thresholds, strip) : strip;
}

void muster_survey_add_thresholds(muster_survey *survey, const muster_scenario *scenario,
                                  uint32_t surface, muster_point origin)
{
    for (size_t i = 0; i < scenario->stairs.count; i++) {
        const muster_stair *stair = &scenario->stairs.items[i];
        bool is_flight = scenario->floor_count + i == surface;
        if (is_flight || stair->top.floor == surface)
            add_threshold(survey, stair->top, !is_flight, origin);
        if (is_flight)
            add_threshold(survey, (muster_stair_end){.a = stair->foot[0], .b = stair->foot[1]},
                          false, origin);
        if (stair->bottom.floor == surface)
            add_threshold(survey, stair->bottom, true, origin);
    }
}

GEOSGeometry *muster_survey_shrink(const muster_survey *survey, double radius)
{
    GEOSGeometry *room = muster_shape_shrink_fully(survey->plan, radius);
    const GEOSGeometry *strips = survey->thresholds;
    if (!strips)
        return room;

    /* What that took near the thresholds is given back, but for what the true walls take. */
    GEOSContextHandle_t geos = muster_geos();
    GEOSGeometry *walls = overlay(GEOSIntersection_r, GEOSBoundary_r(geos, survey->plan),
                                  muster_shape_grow(strips, 4 * radius));
    walls = overlay(GEOSDifference_r, walls, GEOSGeom_clone_r(geos, strips));
    GEOSGeometry *near = overlay(GEOSIntersection_r, GEOSGeom_clone_r(geos, survey->plan),
                                 muster_shape_grow(strips, 1.5 * radius));
    GEOSGeometry *patches = overlay(GEOSDifference_r, near, muster_shape_grow_fully(walls, radius));
    muster_geos_destroy(walls);
    return overlay(GEOSUnion_r, room, patches);
}
