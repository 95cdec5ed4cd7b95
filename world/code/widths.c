#include "world/code/widths.h"

/* The SFPE Handbook's peak specific flows, at doors and on steps of 7 by 11 inches, and the strip
 * at each side that nobody uses. */
static const double FLOW_PER_M_S = 1.3, STAIR_FLOW_PER_M_S = 1.01, BOUNDARY_LAYER_M = 0.15;

/* A line that is drawn on a wall may miss it by this much. */
static const double SLACK_M = 0.004;

/* The unbroken stretches of `line` on `floor`; NULL if GEOS fails. */
static GEOSGeometry *stretches_on(const GEOSGeometry *line, const GEOSGeometry *floor)
{
    GEOSContextHandle_t geos = muster_geos();
    GEOSGeometry *grown = floor ? muster_shape_grow(floor, SLACK_M) : NULL;
    GEOSGeometry *cut = line && grown ? GEOSIntersection_r(geos, line, grown) : NULL;
    GEOSGeometry *merged = cut ? GEOSLineMerge_r(geos, cut) : NULL;
    muster_geos_destroy(grown);
    muster_geos_destroy(cut);
    return merged;
}

/* An end that the slack has let into a wall lies at the wall. */
static muster_point end_on(const GEOSGeometry *floor, GEOSGeometry *end)
{
    GEOSContextHandle_t geos = muster_geos();
    muster_point point = {0};
    GEOSCoordSequence *nearest = end ? GEOSNearestPoints_r(geos, floor, end) : NULL;
    if (nearest) {
        GEOSCoordSeq_getXY_r(geos, nearest, 0, &point.x, &point.y);
        GEOSCoordSeq_destroy_r(geos, nearest);
    }
    muster_geos_destroy(end);
    return point;
}

static muster_width width_of(double metres, double flow_per_m_s)
{
    metres = round(1000 * metres) / 1000;
    if (metres <= 2 * BOUNDARY_LAYER_M)
        return (muster_width){0};
    return (muster_width){.metres = metres, .flow = flow_per_m_s * (metres - 2 * BOUNDARY_LAYER_M)};
}

/* From jamb to jamb, however the line bends between them. */
static muster_width measure_opening(const GEOSGeometry *stretch, const GEOSGeometry *floor)
{
    GEOSContextHandle_t geos = muster_geos();
    const muster_point a = end_on(floor, GEOSGeomGetStartPoint_r(geos, stretch));
    const muster_point b = end_on(floor, GEOSGeomGetEndPoint_r(geos, stretch));
    double length = 0.0;
    GEOSLength_r(geos, stretch, &length);
    muster_width width = width_of(hypot(a.x - b.x, a.y - b.y), FLOW_PER_M_S);
    if (width.flow > 0.0 && length > 1.05 * width.metres)
        width.doubt = MUSTER_BENT_WIDTH;
    return width;
}

static void add_opening(muster_width *width, muster_width opening)
{
    if (opening.flow == 0.0)
        return;
    width->doubt = width->flow > 0.0 ? MUSTER_SHARED_WIDTH : opening.doubt;
    width->metres += opening.metres;
    width->flow += opening.flow;
}

static bool measure_lines(const GEOSGeometry *lines, const GEOSGeometry *floor, muster_width *width)
{
    GEOSContextHandle_t geos = muster_geos();
    GEOSGeometry *stretches = stretches_on(lines, floor);
    for (int i = 0; stretches && i < GEOSGetNumGeometries_r(geos, stretches); i++)
        add_opening(width, measure_opening(GEOSGetGeometryN_r(geos, stretches, i), floor));
    muster_geos_destroy(stretches);
    return stretches != NULL;
}

/* People leave at its rim. If the floor meets that on several sides, as when it fills a doorway
 * with floor beyond, they may all use the narrowest. */
static bool measure_polygon(const GEOSGeometry *polygon, const GEOSGeometry *floor,
                            muster_width *width)
{
    GEOSContextHandle_t geos = muster_geos();
    GEOSGeometry *rim = GEOSBoundary_r(geos, polygon);
    GEOSGeometry *around = GEOSDifference_r(geos, floor, polygon);
    /* Takes off the slivers that are left where it is drawn a hair short of a wall. */
    GEOSGeometry *core = muster_shape_shrink(around, SLACK_M);
    GEOSGeometry *approach = core ? GEOSBufferWithStyle_r(geos, core, SLACK_M, 1, GEOSBUF_CAP_FLAT,
                                                          GEOSBUF_JOIN_MITRE, 5)
                                  : NULL;
    GEOSGeometry *stretches = stretches_on(rim, approach);
    muster_width narrowest = {0};
    double widest = 0.0;
    for (int i = 0; stretches && i < GEOSGetNumGeometries_r(geos, stretches); i++) {
        const muster_width side = measure_opening(GEOSGetGeometryN_r(geos, stretches, i), approach);
        if (side.flow > 0.0 && (narrowest.flow == 0.0 || side.flow < narrowest.flow))
            narrowest = side;
        widest = fmax(widest, side.metres);
    }
    if (widest > 1.05 * narrowest.metres)
        narrowest.doubt = MUSTER_BENT_WIDTH;
    add_opening(width, narrowest);
    GEOSGeometry *used[] = {rim, around, core, approach, stretches};
    for (size_t i = 0; i < MUSTER_COUNT_OF(used); i++)
        muster_geos_destroy(used[i]);
    return stretches != NULL;
}

static bool measure_site(const muster_terrain *terrain, uint32_t index, muster_width *width)
{
    const double border = 1.0;
    GEOSContextHandle_t geos = muster_geos();
    const muster_scene_site *site = &terrain->sites[index];
    const GEOSGeometry *shape = terrain->shapes[index];
    GEOSGeometry *box = GEOSGeom_createRectangle_r(geos, site->low.x - border, site->low.y - border,
                                                   site->high.x + border, site->high.y + border);
    GEOSGeometry *floor = GEOSIntersection_r(geos, terrain->plan, box);
    bool sound = floor && (site->is_area || measure_lines(shape, floor, width));
    for (int i = 0; sound && site->is_area && i < GEOSGetNumGeometries_r(geos, shape); i++)
        sound = measure_polygon(GEOSGetGeometryN_r(geos, shape, i), floor, width);
    muster_geos_destroy(box);
    muster_geos_destroy(floor);
    return sound;
}

muster_status muster_widths_measure(const muster_terrain *terrain, muster_width *widths,
                                    muster_error *error)
{
    for (size_t i = 0; i < terrain->scenario->stairs.count; i++) {
        const muster_stair *stair = &terrain->scenario->stairs.items[i];
        widths[stair->site] = width_of(stair->width, STAIR_FLOW_PER_M_S);
    }
    for (uint32_t index = 0; index < terrain->scenario->sites.count; index++) {
        const muster_site *site = &terrain->scenario->sites.items[index];
        if (site->type == MUSTER_PLACE)
            continue;
        if (site->type != MUSTER_STAIR && !measure_site(terrain, index, &widths[index]))
            return muster_terrain_fail(terrain, error);
        if (widths[index].flow == 0.0)
            return muster_reject(
                error, site->source,
                "under 'profile: code', %s '%s' passes nobody, as it has no "
                "opening over %g m wide; %s",
                muster_site_noun(site), site->name, 2 * BOUNDARY_LAYER_M,
                site->type == MUSTER_STAIR ? "widen it" : "draw it as a line from jamb to jamb");
    }
    return MUSTER_OK;
}
