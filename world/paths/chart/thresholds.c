#include "world/paths/chart/thresholds.h"

#include "world/scenario/stair_end.h"

/* More than rounding moves an edge, and less than a mesh can tell. */
static const double HAIR_M = 0.0001;

typedef GEOSGeometry *overlay_fn(GEOSContextHandle_t, const GEOSGeometry *, const GEOSGeometry *);

/* Takes both. Either may be NULL, and then so is the result. */
static GEOSGeometry *overlay(overlay_fn *operation, GEOSGeometry *a, GEOSGeometry *b)
{
    GEOSGeometry *result = a && b ? operation(muster_geos(), a, b) : NULL;
    muster_geos_destroy(a);
    muster_geos_destroy(b);
    return result;
}

static void add_threshold(muster_survey *survey, muster_point a, muster_point b,
                          muster_point origin)
{
    MUSTER_PUSH(survey->thresholds, (muster_stair_end){.a = {a.x - origin.x, a.y - origin.y},
                                                       .b = {b.x - origin.x, b.y - origin.y}});
}

static void cut_recess(muster_survey *survey, muster_stair_end end)
{
    const double slack = MUSTER_STAIR_SLACK_M;
    GEOSGeometry *joined =
        overlay(GEOSUnion_r, survey->plan, muster_stair_end_box(end, -slack, 2 * slack, 0));
    survey->plan = overlay(GEOSDifference_r, joined,
                           muster_stair_end_box(end, -MUSTER_STAIR_RECESS_M - slack, 0, HAIR_M));
}

void muster_survey_add_thresholds(muster_survey *survey, const muster_scenario *scenario,
                                  uint32_t surface, muster_point origin)
{
    if (surface >= scenario->floor_count) {
        const muster_stair *stair = &scenario->stairs.items[surface - scenario->floor_count];
        add_threshold(survey, stair->top.b, stair->top.a, origin);
        add_threshold(survey, stair->foot[1], stair->foot[0], origin);
        return;
    }
    for (size_t i = 0; i < scenario->stairs.count; i++) {
        const muster_stair *stair = &scenario->stairs.items[i];
        if (stair->top.floor == surface)
            add_threshold(survey, stair->top.a, stair->top.b, origin);
        if (stair->bottom.floor == surface)
            add_threshold(survey, stair->bottom.a, stair->bottom.b, origin);
    }
    for (size_t i = 0; i < survey->thresholds.count; i++)
        cut_recess(survey, survey->thresholds.items[i]);
}

static GEOSGeometry *side_of(muster_stair_end end, double along)
{
    const muster_point ends[] = {muster_stair_end_at(end, along, 0),
                                 muster_stair_end_at(end, along, -MUSTER_STAIR_SLACK_M)};
    return GEOSGeom_createLineString_r(
        muster_geos(), GEOSCoordSeq_copyFromBuffer_r(muster_geos(), (const double *)ends, 2, 0, 0));
}

/* The plan's edges less the thresholds, and with the first bit of each stair's sides: those count
 * even where two stairs touch. */
static GEOSGeometry *true_walls(const muster_survey *survey)
{
    const muster_stair_end *ends = survey->thresholds.items;
    GEOSGeometry *walls = GEOSBoundary_r(muster_geos(), survey->plan);
    for (size_t i = 0; i < survey->thresholds.count; i++)
        walls = overlay(GEOSDifference_r, walls,
                        muster_stair_end_box(ends[i], -HAIR_M, HAIR_M, 2 * HAIR_M));
    for (size_t i = 0; i < survey->thresholds.count; i++) {
        double half = muster_stair_end_width(ends[i]) / 2;
        walls = overlay(GEOSUnion_r, walls, side_of(ends[i], -half));
        walls = overlay(GEOSUnion_r, walls, side_of(ends[i], half));
    }
    return walls;
}

GEOSGeometry *muster_survey_shrink(const muster_survey *survey, double radius)
{
    GEOSGeometry *room = muster_shape_shrink_fully(survey->plan, radius);
    if (survey->thresholds.count == 0)
        return room;

    /* What that took near each threshold is given back, but for what the true walls take. */
    GEOSContextHandle_t geos = muster_geos();
    GEOSGeometry *walls = true_walls(survey);
    for (size_t i = 0; i < survey->thresholds.count; i++) {
        muster_stair_end end = survey->thresholds.items[i];
        GEOSGeometry *near_walls =
            overlay(GEOSIntersection_r, walls ? GEOSGeom_clone_r(geos, walls) : NULL,
                    muster_stair_end_box(end, -3 * radius, 3 * radius, 3 * radius));
        GEOSGeometry *patch = overlay(GEOSIntersection_r, GEOSGeom_clone_r(geos, survey->plan),
                                      muster_stair_end_box(end, -HAIR_M, 1.5 * radius, radius));
        /* Edges that merely touch the box come back as lines, which overlays refuse. */
        GEOSGeometry *mixed = patch;
        patch = muster_shape_grow(mixed, 0);
        muster_geos_destroy(mixed);
        patch = overlay(GEOSDifference_r, patch, muster_shape_grow_fully(near_walls, radius));
        room = overlay(GEOSUnion_r, room, patch);
        muster_geos_destroy(near_walls);
    }
    muster_geos_destroy(walls);
    return room;
}
