#include "world/geometry/shapes.h"

#include "kernels/routes/mesh.h"
#include "world/geometry/piecewise.h"

enum { MOST_HOLES_AT_ONCE = 1000, MOST_ATTEMPTS = 4 };

/* How far shrinking may move a wall, in distances. A mitre between two chords comes to 1.045. */
static const double REACH = 1.1;

static int subtract_origin(double *x, double *y, void *context)
{
    const muster_point *origin = context;
    *x -= origin->x;
    *y -= origin->y;
    return 1;
}

GEOSGeometry *muster_shape_shift(const GEOSGeometry *shape, muster_point origin)
{
    return shape ? GEOSGeom_transformXY_r(muster_geos(), shape, subtract_origin, &origin) : NULL;
}

GEOSGeometry *muster_shape_grow(const GEOSGeometry *shape, double distance)
{
    return shape ? GEOSBuffer_r(muster_geos(), shape, distance, 4) : NULL;
}

/* A sliver of the distance cuts each corner into chords, and the rest is added with mitres. */
GEOSGeometry *muster_shape_grow_fully(const GEOSGeometry *shape, double distance)
{
    const double sliver = distance / 64, mitre_limit = 2.0;
    GEOSGeometry *blunt = muster_shape_grow(shape, sliver);
    GEOSGeometry *grown =
        blunt ? GEOSBufferWithStyle_r(muster_geos(), blunt, distance - sliver, 4, GEOSBUF_CAP_ROUND,
                                      GEOSBUF_JOIN_MITRE, mitre_limit)
              : NULL;
    muster_geos_destroy(blunt);
    return grown;
}

typedef GEOSGeometry *grow_fn(const GEOSGeometry *shape, double distance);

typedef struct {
    double low[2], high[2];
} box;

/* The polygons, and not the lines or points, that the shape has in common with the box. */
static GEOSGeometry *clip(const GEOSGeometry *shape, box bounds, double border)
{
    GEOSContextHandle_t geos = muster_geos();
    GEOSGeometry *frame =
        GEOSGeom_createRectangle_r(geos, bounds.low[0] - border, bounds.low[1] - border,
                                   bounds.high[0] + border, bounds.high[1] + border);
    GEOSGeometry *part = shape ? GEOSIntersection_r(geos, shape, frame) : NULL;
    muster_geos_destroy(frame);
    if (!part || GEOSGeomTypeId_r(geos, part) == GEOS_POLYGON ||
        GEOSGeomTypeId_r(geos, part) == GEOS_MULTIPOLYGON)
        return part;
    GEOSGeometry *polygons = muster_shape_grow(part, 0.0);
    muster_geos_destroy(part);
    return polygons;
}

static int count_holes(const GEOSGeometry *shape)
{
    GEOSContextHandle_t geos = muster_geos();
    int count = 0;
    for (int i = 0; i < GEOSGetNumGeometries_r(geos, shape); i++) {
        const GEOSGeometry *part = GEOSGetGeometryN_r(geos, shape, i);
        count += muster_geos_is_polygon(part) ? GEOSGetNumInteriorRings_r(geos, part) : 0;
    }
    return count;
}

static GEOSGeometry *apply(muster_reshape_fn *reshape, const void *context, double reach,
                           const GEOSGeometry *shape)
{
    if (!shape)
        return NULL;
    return count_holes(shape) <= MOST_HOLES_AT_ONCE
               ? reshape(shape, context)
               : muster_shape_piecewise(shape, reach, reshape, context);
}

/* Many holes that are too close to be taken apart are dealt with in halves.
 * The shape need only be right as far beyond the bounds as the border. */
static GEOSGeometry *shrink_within(grow_fn *grow, const GEOSGeometry *shape, double distance,
                                   box bounds)
{
    const double border = 2 * distance;
    int axis = bounds.high[1] - bounds.low[1] > bounds.high[0] - bounds.low[0];
    if (!shape)
        return NULL;
    if (count_holes(shape) <= MOST_HOLES_AT_ONCE ||
        bounds.high[axis] - bounds.low[axis] < 8 * border) {
        GEOSGeometry *shrunk = grow(shape, -distance), *inner = clip(shrunk, bounds, 0.0);
        muster_geos_destroy(shrunk);
        return inner;
    }

    box halves[] = {bounds, bounds};
    halves[0].high[axis] = halves[1].low[axis] = (bounds.low[axis] + bounds.high[axis]) / 2;
    GEOSGeometry *shrunk[2];
    for (int i = 0; i < 2; i++) {
        GEOSGeometry *part = clip(shape, halves[i], border);
        shrunk[i] = shrink_within(grow, part, distance, halves[i]);
        muster_geos_destroy(part);
    }
    GEOSGeometry *whole =
        shrunk[0] && shrunk[1] ? GEOSUnion_r(muster_geos(), shrunk[0], shrunk[1]) : NULL;
    muster_geos_destroy(shrunk[0]);
    muster_geos_destroy(shrunk[1]);
    return whole;
}

static GEOSGeometry *shrink_once(grow_fn *grow, const GEOSGeometry *shape, double distance)
{
    if (count_holes(shape) <= MOST_HOLES_AT_ONCE)
        return grow(shape, -distance);
    box bounds = {{0}, {0}};
    GEOSGeom_getExtent_r(muster_geos(), shape, &bounds.low[0], &bounds.low[1], &bounds.high[0],
                         &bounds.high[1]);
    return shrink_within(grow, shape, distance, bounds);
}

static bool meets_walls(const GEOSGeometry *shrunk, const GEOSGeometry *shape)
{
    GEOSContextHandle_t geos = muster_geos();
    GEOSGeometry *walls = GEOSBoundary_r(geos, shape);
    const GEOSPreparedGeometry *area = GEOSPrepare_r(geos, shrunk);
    bool meets = !walls || !area || GEOSPreparedIntersects_r(geos, area, walls) != 0;
    GEOSPreparedGeom_destroy_r(geos, area);
    muster_geos_destroy(walls);
    return meets;
}

typedef struct {
    grow_fn *grow;
    double distance;
} shrinking;

/* Where walls are exactly twice the distance apart, GEOS 3.11 now and then loses a hole without a
 * word. A slightly larger distance avoids that. */
static GEOSGeometry *shrink(const GEOSGeometry *shape, const void *context)
{
    const shrinking *how = context;
    const double nudge_m = 1e-6;
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        GEOSGeometry *shrunk = shrink_once(how->grow, shape, how->distance + attempt * nudge_m);
        if (!shrunk || !meets_walls(shrunk, shape))
            return shrunk;
        muster_geos_destroy(shrunk);
    }
    muster_geos_blame("GEOS loses an obstacle when it moves the walls in");
    return NULL;
}

GEOSGeometry *muster_shape_shrink(const GEOSGeometry *shape, double distance)
{
    return apply(shrink, &(shrinking){muster_shape_grow, distance}, REACH * distance, shape);
}

GEOSGeometry *muster_shape_shrink_fully(const GEOSGeometry *shape, double distance)
{
    return apply(shrink, &(shrinking){muster_shape_grow_fully, distance}, REACH * distance, shape);
}

static muster_vec2 corner_of(const GEOSCoordSequence *corners, unsigned index)
{
    double x = 0.0, y = 0.0;
    GEOSCoordSeq_getXY_r(muster_geos(), corners, index, &x, &y);
    return muster_vec((float)x, (float)y);
}

static void trace_line(const GEOSGeometry *line, bool backwards, muster_outline *outline)
{
    const GEOSCoordSequence *corners = GEOSGeom_getCoordSeq_r(muster_geos(), line);
    unsigned count = 0;
    GEOSCoordSeq_getSize_r(muster_geos(), corners, &count);
    for (unsigned i = 1; i < count; i++) {
        muster_vec2 a = corner_of(corners, backwards ? count - i : i - 1);
        muster_vec2 b = corner_of(corners, backwards ? count - i - 1 : i);
        if (a.x != b.x || a.y != b.y)
            MUSTER_PUSH(*outline, muster_segment_between(a, b));
    }
}

static void trace_ring(const GEOSGeometry *ring, bool is_hole, muster_outline *outline)
{
    char anticlockwise = 0;
    GEOSCoordSeq_isCCW_r(muster_geos(), GEOSGeom_getCoordSeq_r(muster_geos(), ring),
                         &anticlockwise);
    trace_line(ring, (anticlockwise != 0) == is_hole, outline);
}

static void trace(const GEOSGeometry *shape, bool with_lines, muster_outline *outline)
{
    GEOSContextHandle_t geos = muster_geos();
    int type = GEOSGeomTypeId_r(geos, shape);
    if (type == GEOS_POINT || GEOSisEmpty_r(geos, shape))
        return;
    if (type == GEOS_LINESTRING || type == GEOS_LINEARRING) {
        if (with_lines)
            trace_line(shape, false, outline);
    } else if (type == GEOS_POLYGON) {
        trace_ring(GEOSGetExteriorRing_r(geos, shape), false, outline);
        for (int i = 0; i < GEOSGetNumInteriorRings_r(geos, shape); i++)
            trace_ring(GEOSGetInteriorRingN_r(geos, shape, i), true, outline);
    } else {
        for (int i = 0; i < GEOSGetNumGeometries_r(geos, shape); i++)
            trace(GEOSGetGeometryN_r(geos, shape, i), with_lines, outline);
    }
}

void muster_shape_trace(const GEOSGeometry *shape, muster_outline *outline)
{
    trace(shape, true, outline);
}

static GEOSGeometry *snap(const GEOSGeometry *shape, const void *step)
{
    return GEOSGeom_setPrecision_r(muster_geos(), shape, *(const double *)step, 0);
}

bool muster_shape_trace_on_grid(const GEOSGeometry *shape, muster_outline *outline)
{
    const double step_m = 1.0 / MUSTER_MESH_STEPS_PER_M;
    GEOSGeometry *snapped = apply(snap, &step_m, 2 * step_m, shape);
    if (!snapped)
        return false;
    trace(snapped, false, outline);
    muster_geos_destroy(snapped);
    return true;
}
