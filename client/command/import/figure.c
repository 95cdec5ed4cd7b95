#include "client/command/import/figure.h"

#include <math.h>

static const double GRID_M = 1e-4;

static figure_pile kept;
static bool has_failed;

figure figure_keep(GEOSGeometry *made)
{
    has_failed |= !made;
    if (!made)
        made = GEOSGeom_createEmptyPolygon();
    MUSTER_PUSH(kept, made);
    return made;
}

bool figures_failed(void)
{
    return has_failed;
}

void figures_release(void)
{
    for (size_t i = 0; i < kept.count; i++)
        GEOSGeom_destroy(kept.items[i]);
    free((void *)kept.items);
    kept = (figure_pile){0};
}

void figure_pile_add(figure_pile *pile, figure shape)
{
    if (GEOSGeomTypeId(shape) >= GEOS_MULTIPOINT)
        for (size_t i = 0; i < figure_count(shape); i++)
            figure_pile_add(pile, figure_part(shape, i));
    else if (!figure_is_empty(shape))
        MUSTER_PUSH(*pile, GEOSGeom_clone(shape));
}

static figure pile_up_as(figure_pile *pile, int type)
{
    figure whole = figure_keep(GEOSGeom_createCollection(type, pile->items, (unsigned)pile->count));
    free((void *)pile->items);
    *pile = (figure_pile){0};
    return whole;
}

figure figure_pile_up(figure_pile *pile)
{
    return pile_up_as(pile, GEOS_GEOMETRYCOLLECTION);
}

figure figure_nothing(void)
{
    return figure_keep(GEOSGeom_createEmptyPolygon());
}

figure figure_line(const muster_vector *points, size_t count)
{
    GEOSCoordSequence *sequence = GEOSCoordSeq_create((unsigned)count, 2);
    for (size_t i = 0; i < count; i++)
        GEOSCoordSeq_setXY(sequence, (unsigned)i, points[i].x, points[i].y);
    return figure_keep(GEOSGeom_createLineString(sequence));
}

figure figure_point(muster_vector point)
{
    return figure_keep(GEOSGeom_createPointFromXY(point.x, point.y));
}

figure figure_inside(figure ring)
{
    figure noded = figure_merge(ring);
    return figure_merge(figure_keep(GEOSPolygonize(&noded, 1)));
}

size_t figure_count(figure shape)
{
    return figure_is_empty(shape) ? 0 : (size_t)GEOSGetNumGeometries(shape);
}

figure figure_part(figure shape, size_t index)
{
    return GEOSGetGeometryN(shape, (int)index);
}

size_t figure_vertex_count(figure line)
{
    return (size_t)GEOSGetNumCoordinates(line);
}

muster_vector figure_vertex(figure line, size_t index)
{
    muster_vector point = {0};
    GEOSCoordSeq_getXY(GEOSGeom_getCoordSeq(line), (unsigned)index, &point.x, &point.y);
    return point;
}

bool figure_is_empty(figure shape)
{
    return GEOSisEmpty(shape) != 0;
}

bool figure_is(figure shape, int geos_type)
{
    return GEOSGeomTypeId(shape) == geos_type;
}

double figure_area(figure shape)
{
    double area = 0;
    GEOSArea(shape, &area);
    return area;
}

double figure_length(figure shape)
{
    double length = 0;
    GEOSLength(shape, &length);
    return length;
}

double figure_distance(figure a, figure b)
{
    double distance = INFINITY;
    if (!figure_is_empty(a) && !figure_is_empty(b))
        GEOSDistance(a, b, &distance);
    return distance;
}

muster_vector figure_anchor(figure shape)
{
    figure on =
        figure_keep(figure_is(shape, GEOS_LINESTRING) ? GEOSInterpolateNormalized(shape, 0.5)
                                                      : GEOSPointOnSurface(shape));
    return figure_is_empty(on) ? (muster_vector){0} : figure_vertex(on, 0);
}

figure figure_merge(figure parts)
{
    return figure_is_empty(parts) ? figure_nothing()
                                  : figure_keep(GEOSUnaryUnionPrec(parts, GRID_M));
}

figure figure_areas(figure shape)
{
    figure_pile areas = {0};
    for (size_t i = 0; i < figure_count(shape); i++)
        if (GEOSGeom_getDimensions(figure_part(shape, i)) == 2)
            figure_pile_add(&areas, figure_part(shape, i));
    return pile_up_as(&areas, GEOS_MULTIPOLYGON);
}

/* Rounding may leave lines of an area, which the next operation would refuse. */
static figure like(figure model, GEOSGeometry *made)
{
    figure result = figure_keep(made);
    return GEOSGeom_getDimensions(model) == 2 ? figure_areas(result) : result;
}

figure figure_plus(figure a, figure b)
{
    return figure_is_empty(a) ? b : like(a, GEOSUnionPrec(a, b, GRID_M));
}

figure figure_minus(figure a, figure b)
{
    return figure_is_empty(a) || figure_is_empty(b) ? a : like(a, GEOSDifferencePrec(a, b, GRID_M));
}

figure figure_within(figure a, figure b)
{
    return like(a, GEOSIntersectionPrec(a, b, GRID_M));
}

figure figure_grown(figure shape, double margin)
{
    const double longest_mitre = 3;
    return figure_keep(
        GEOSBufferWithStyle(shape, margin, 1, GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, longest_mitre));
}

figure figure_filled(figure areas)
{
    figure_pile shells = {0};
    for (size_t i = 0; i < figure_count(areas); i++) {
        GEOSGeometry *ring = GEOSGeom_clone(GEOSGetExteriorRing(figure_part(areas, i)));
        MUSTER_PUSH(shells, GEOSGeom_createPolygon(ring, NULL, 0));
    }
    return figure_areas(figure_merge(figure_pile_up(&shells)));
}

static int scale_point(double *x, double *y, void *factor)
{
    *x *= *(const double *)factor;
    *y *= *(const double *)factor;
    return 1;
}

figure figure_scaled(figure shape, double factor)
{
    return figure_keep(GEOSGeom_transformXY(shape, scale_point, &factor));
}

char *figure_wkt(figure shape)
{
    GEOSWKTWriter *writer = GEOSWKTWriter_create();
    GEOSWKTWriter_setTrim(writer, true);
    GEOSWKTWriter_setRoundingPrecision(writer, 4);
    char *written =
        GEOSWKTWriter_write(writer, figure_count(shape) == 1 ? figure_part(shape, 0) : shape);
    char *wkt = muster_copy_text(written ? written : "");
    GEOSFree(written);
    GEOSWKTWriter_destroy(writer);
    return wkt;
}
