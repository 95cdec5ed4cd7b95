#include "client/results/shapes.h"

#include <math.h>

void start_geos(void)
{
    static bool started;
    if (!started)
        initGEOS(NULL, NULL);
    started = true;
}

static GEOSGeometry *if_drawable(GEOSGeometry *shape)
{
    double length = 0;
    if (shape && !(GEOSLength(shape, &length) && isfinite(length) && length > 0)) {
        GEOSGeom_destroy(shape);
        return NULL;
    }
    return shape;
}

GEOSGeometry *shape_read(const char *wkt)
{
    start_geos();
    return if_drawable(GEOSGeomFromWKT(wkt));
}

GEOSGeometry *shape_read_within(const char *wkt, shape_box box)
{
    GEOSGeometry *whole = shape_read(wkt);
    if (!whole)
        return NULL;
    GEOSGeometry *part = GEOSClipByRect(whole, box.min_x, box.min_y, box.max_x, box.max_y);
    GEOSGeom_destroy(whole);
    return if_drawable(part);
}

shape_box shape_bounds(const GEOSGeometry *shape)
{
    shape_box box = {0};
    GEOSGeom_getExtent(shape, &box.min_x, &box.min_y, &box.max_x, &box.max_y);
    return box;
}

static void trace_line(const GEOSGeometry *line, shape_pen *pen, void *context)
{
    const GEOSCoordSequence *points = GEOSGeom_getCoordSeq(line);
    unsigned count = 0;
    if (points)
        GEOSCoordSeq_getSize(points, &count);
    for (unsigned i = 0; i < count; i++) {
        double x = 0, y = 0;
        GEOSCoordSeq_getXY(points, i, &x, &y);
        pen(context, x, y, i > 0);
    }
}

void shape_trace(const GEOSGeometry *shape, shape_pen *pen, void *context)
{
    for (int i = 0; i < GEOSGetNumGeometries(shape); i++) {
        const GEOSGeometry *part = GEOSGetGeometryN(shape, i);
        bool polygon = GEOSGeomTypeId(part) == GEOS_POLYGON;
        trace_line(polygon ? GEOSGetExteriorRing(part) : part, pen, context);
        for (int hole = 0; polygon && hole < GEOSGetNumInteriorRings(part); hole++)
            trace_line(GEOSGetInteriorRingN(part, hole), pen, context);
    }
}

static void add_edge(void *context, double x, double y, bool from_last)
{
    shape_edges *edges = context;
    muster_density_point to = {x, y};
    muster_density_point from = from_last ? edges->items[edges->count - 1].b : to;
    MUSTER_PUSH(*edges, (muster_density_wall){from, to});
}

shape_edges shape_edges_of(const GEOSGeometry *shape)
{
    shape_edges edges = {0};
    shape_trace(shape, add_edge, &edges);
    return edges;
}

static const GEOSGeometry *largest_part(const GEOSGeometry *plan)
{
    const GEOSGeometry *largest = NULL;
    double largest_area = -1;
    for (int i = 0; i < GEOSGetNumGeometries(plan); i++) {
        double area = 0;
        GEOSArea(GEOSGetGeometryN(plan, i), &area);
        if (area > largest_area) {
            largest = GEOSGetGeometryN(plan, i);
            largest_area = area;
        }
    }
    return largest;
}

/* The shortest line from each part to the largest; of no length where the two touch. */
static GEOSGeometry *lines_to_largest_part(const GEOSGeometry *plan)
{
    const GEOSGeometry *largest = largest_part(plan);
    const GEOSPreparedGeometry *prepared = GEOSPrepare(largest);
    GEOSGeometry **lines = MUSTER_NEW(GEOSGeometry *, (size_t)GEOSGetNumGeometries(plan));
    unsigned count = 0;
    for (int i = 0; i < GEOSGetNumGeometries(plan); i++) {
        const GEOSGeometry *part = GEOSGetGeometryN(plan, i);
        GEOSCoordSequence *ends =
            part == largest ? NULL : GEOSPreparedNearestPoints(prepared, part);
        if (ends)
            lines[count++] = GEOSGeom_createLineString(ends);
    }
    GEOSGeometry *all = GEOSGeom_createCollection(GEOS_MULTILINESTRING, lines, count);
    free((void *)lines);
    GEOSPreparedGeom_destroy(prepared);
    return all;
}

char *shape_links_wkt(const GEOSGeometry *plan)
{
    if (GEOSGetNumGeometries(plan) < 2)
        return NULL;
    GEOSGeometry *lines = lines_to_largest_part(plan);
    GEOSGeometry *strips = GEOSBuffer(lines, 0.00005, 1);
    char *wkt = strips ? GEOSGeomToWKT(strips) : NULL;
    char *copy = wkt ? muster_copy_text(wkt) : NULL;
    GEOSFree(wkt);
    GEOSGeom_destroy(strips);
    GEOSGeom_destroy(lines);
    return copy;
}
