#include "world/scenario/shape/sketch.h"

#include <math.h>

#include "base/limit.h"

const char muster_projection_mend[] =
    "project it to metres, as with 'ogr2ogr -t_srs EPSG:25832' and the code of its UTM zone";

static muster_status reject_geos(const muster_sketch *sketch)
{
    return muster_sketch_reject(sketch,
                                "cannot build this shape (%s); round its coordinates to "
                                "millimetres, and remove slivers",
                                muster_geos_error());
}

static void destroy_all(muster_geometries *geometries)
{
    for (size_t i = 0; i < geometries->count; i++)
        muster_geos_destroy(geometries->items[i]);
    free(geometries->items);
    *geometries = (muster_geometries){0};
}

/* Takes the parts, of which there is at least one, out of the array. */
static GEOSGeometry *collect(muster_geometries *parts, int type)
{
    unsigned count = (unsigned)parts->count;
    parts->count = 0;
    return count == 1 ? parts->items[0]
                      : GEOSGeom_createCollection_r(muster_geos(), type, parts->items, count);
}

static GEOSGeometry *unite(muster_geometries *polygons)
{
    bool is_one = polygons->count == 1;
    GEOSGeometry *all = collect(polygons, GEOS_GEOMETRYCOLLECTION);
    if (is_one || !all)
        return all;
    GEOSGeometry *united = GEOSUnaryUnion_r(muster_geos(), all);
    muster_geos_destroy(all);
    return united;
}

static GEOSCoordSequence *sequence_of(const muster_vertex *vertices, size_t count)
{
    GEOSContextHandle_t geos = muster_geos();
    GEOSCoordSequence *sequence = GEOSCoordSeq_create_r(geos, (unsigned)count, 2);
    for (unsigned i = 0; i < count; i++)
        GEOSCoordSeq_setXY_r(geos, sequence, i, vertices[i].at.x, vertices[i].at.y);
    return sequence;
}

static size_t ring_start(const muster_sketch *sketch, size_t ring)
{
    return ring > 0 ? sketch->ring_ends.items[ring - 1] : 0;
}

/* The polygon that has ring `first` as its outline, and the following `hole_count` as holes. */
static GEOSGeometry *polygon_of(const muster_sketch *sketch, size_t first, size_t hole_count)
{
    GEOSGeometry **rings = MUSTER_NEW(GEOSGeometry *, 1 + hole_count);
    for (size_t i = 0; i <= hole_count; i++) {
        size_t start = ring_start(sketch, first + i), end = sketch->ring_ends.items[first + i];
        rings[i] = GEOSGeom_createLinearRing_r(
            muster_geos(), sequence_of(sketch->vertices.items + start, end - start));
    }
    GEOSGeometry *polygon =
        GEOSGeom_createPolygon_r(muster_geos(), rings[0], rings + 1, (unsigned)hole_count);
    free(rings);
    return polygon;
}

static bool same_point(muster_point a, muster_point b)
{
    return a.x == b.x && a.y == b.y;
}

muster_status muster_sketch_add_point(muster_sketch *sketch, double x, double y)
{
    if (fabs(x) > MUSTER_MAX_COORDINATE_M || fabs(y) > MUSTER_MAX_COORDINATE_M)
        return muster_sketch_reject(
            sketch, "the point (%.10g %.10g) is too far from the origin; give it in metres", x, y);
    if (sketch->vertices_before + sketch->vertex_total >= muster_limit(MUSTER_LIMIT_VERTICES))
        return muster_sketch_reject(sketch, "this shape passes %s; simplify it",
                                    muster_limit_named(MUSTER_LIMIT_VERTICES).text);
    /* Rounding noise this small underflows when GEOS multiplies it. */
    muster_point at = {fabs(x) < 1e-30 ? 0 : x, fabs(y) < 1e-30 ? 0 : y};
    if (sketch->vertex_total++ == 0)
        sketch->low = sketch->high = at;
    sketch->low = (muster_point){fmin(sketch->low.x, at.x), fmin(sketch->low.y, at.y)};
    sketch->high = (muster_point){fmax(sketch->high.x, at.x), fmax(sketch->high.y, at.y)};

    size_t count = sketch->vertices.count;
    bool repeats = count > ring_start(sketch, sketch->ring_ends.count) &&
                   same_point(sketch->vertices.items[count - 1].at, at);
    if (!repeats)
        MUSTER_PUSH(sketch->vertices, (muster_vertex){at, sketch->source.line});
    return MUSTER_OK;
}

muster_status muster_sketch_end_line(muster_sketch *sketch)
{
    size_t count = sketch->vertices.count;
    if (count == 0)
        return MUSTER_OK;
    muster_point start = sketch->vertices.items[0].at;
    if (sketch->use == MUSTER_AS_PLAN || sketch->use == MUSTER_AS_AREA)
        return muster_sketch_reject(sketch,
                                    "a line starts at (%.10g %.10g), where an area is needed; "
                                    "draw a POLYGON, with any walls as its holes",
                                    start.x, start.y);
    if (count < 2)
        return muster_sketch_reject(
            sketch, "the line at (%.10g %.10g) has no length; give it two different points",
            start.x, start.y);
    GEOSGeometry *line =
        GEOSGeom_createLineString_r(muster_geos(), sequence_of(sketch->vertices.items, count));
    if (!line)
        return reject_geos(sketch);
    MUSTER_PUSH(sketch->lines, line);
    sketch->vertices.count = 0;
    return MUSTER_OK;
}

muster_status muster_sketch_end_ring(muster_sketch *sketch)
{
    size_t start = ring_start(sketch, sketch->ring_ends.count), end = sketch->vertices.count;
    if (start == end)
        return muster_sketch_reject(sketch, "%s", "a ring has no points; remove it");
    muster_point first = sketch->vertices.items[start].at,
                 last = sketch->vertices.items[end - 1].at;
    if (!same_point(first, last))
        return muster_sketch_reject(sketch,
                                    "a ring is not closed: it starts at (%.15g %.15g) and ends at "
                                    "(%.15g %.15g); repeat its first point at the end",
                                    first.x, first.y, last.x, last.y);
    if (end - start < 4)
        return muster_sketch_reject(
            sketch, "the ring at (%.10g %.10g) encloses nothing; give it three corners or more",
            first.x, first.y);
    MUSTER_PUSH(sketch->ring_ends, end);
    return MUSTER_OK;
}

/* The line on which the ring's corner nearest to the point was written. */
static int line_near(const muster_sketch *sketch, size_t ring, muster_point point)
{
    int line = 0;
    double least = INFINITY;
    for (size_t i = ring_start(sketch, ring); i < sketch->ring_ends.items[ring]; i++) {
        const muster_vertex *vertex = &sketch->vertices.items[i];
        double distance = hypot(vertex->at.x - point.x, vertex->at.y - point.y);
        if (distance < least) {
            least = distance;
            line = vertex->line;
        }
    }
    return line;
}

static muster_status check_ring(muster_sketch *sketch, size_t ring, const GEOSGeometry *filled)
{
    GEOSContextHandle_t geos = muster_geos();
    char *reason = NULL;
    GEOSGeometry *location = NULL;
    if (filled && GEOSisValidDetail_r(geos, filled, 0, &reason, &location) == 1)
        return MUSTER_OK;
    GEOSFree_r(geos, reason);
    if (!location)
        return reject_geos(sketch);
    muster_point at = {0};
    GEOSGeomGetX_r(geos, location, &at.x);
    GEOSGeomGetY_r(geos, location, &at.y);
    muster_geos_destroy(location);
    sketch->source.line = line_near(sketch, ring, at);
    return muster_sketch_reject(sketch,
                                "%s crosses or touches itself at (%.10g %.10g); list its corners "
                                "in order round the edge, each once",
                                ring == 0 ? "the outline" : "a hole", at.x, at.y);
}

static muster_status fill_holes(muster_sketch *sketch, const GEOSPreparedGeometry *outline,
                                muster_geometries *holes)
{
    for (size_t ring = 1; ring < sketch->ring_ends.count; ring++) {
        GEOSGeometry *hole = polygon_of(sketch, ring, 0);
        MUSTER_PUSH(*holes, hole);
        MUSTER_TRY(check_ring(sketch, ring, hole));
        if (GEOSPreparedIntersects_r(muster_geos(), outline, hole) == 1 &&
            GEOSPreparedTouches_r(muster_geos(), outline, hole) == 0)
            continue;
        muster_vertex first = sketch->vertices.items[ring_start(sketch, ring)];
        sketch->source.line = first.line;
        return muster_sketch_reject(sketch,
                                    "the hole at (%.10g %.10g) lies outside the outline; move it "
                                    "inside, or use a MULTIPOLYGON for several areas",
                                    first.at.x, first.at.y);
    }
    return MUSTER_OK;
}

/* People draw walls as holes that meet the outline and each other. No valid polygon has such
 * holes, but what is meant is plain: they are taken away from the outline's area. */
static muster_status subtract_holes(muster_sketch *sketch, const GEOSGeometry *outline,
                                    GEOSGeometry **polygon)
{
    GEOSContextHandle_t geos = muster_geos();
    MUSTER_TRY(check_ring(sketch, 0, outline));
    const GEOSPreparedGeometry *prepared = GEOSPrepare_r(geos, outline);
    muster_geometries holes = {0};
    muster_status status = fill_holes(sketch, prepared, &holes);
    GEOSPreparedGeom_destroy_r(geos, prepared);

    GEOSGeometry *walls = status == MUSTER_OK && holes.count > 0 ? unite(&holes) : NULL;
    destroy_all(&holes);
    *polygon = walls ? GEOSDifference_r(geos, outline, walls) : NULL;
    muster_geos_destroy(walls);
    return status == MUSTER_OK && !*polygon ? reject_geos(sketch) : status;
}

muster_status muster_sketch_end_polygon(muster_sketch *sketch)
{
    if (sketch->ring_ends.count == 0)
        return MUSTER_OK;
    muster_point start = sketch->vertices.items[0].at;
    if (sketch->use == MUSTER_AS_LINE)
        return muster_sketch_reject(sketch,
                                    "a polygon starts at (%.10g %.10g), where a line is needed; "
                                    "draw a LINESTRING across the opening",
                                    start.x, start.y);

    GEOSGeometry *polygon = polygon_of(sketch, 0, sketch->ring_ends.count - 1);
    if (!polygon)
        return reject_geos(sketch);
    if (!sketch->is_map && GEOSisValid_r(muster_geos(), polygon) != 1) {
        muster_geos_destroy(polygon);
        GEOSGeometry *outline = polygon_of(sketch, 0, 0);
        muster_status status = subtract_holes(sketch, outline, &polygon);
        muster_geos_destroy(outline);
        MUSTER_TRY(status);
    }
    MUSTER_PUSH(sketch->polygons, polygon);
    MUSTER_PUSH(sketch->starts, sketch->vertices.items[0]);
    sketch->vertices.count = sketch->ring_ends.count = 0;
    if (GEOSisEmpty_r(muster_geos(), polygon))
        return muster_sketch_reject(
            sketch, "holes cover all of the polygon at (%.10g %.10g); put its outline first",
            start.x, start.y);
    return MUSTER_OK;
}

typedef struct {
    const GEOSGeometry *outer;
    const GEOSPreparedGeometry *prepared;
    GEOSGeometry **inner;
} nesting_search;

static void note_if_nested(void *item, void *context)
{
    GEOSContextHandle_t geos = muster_geos();
    nesting_search *search = context;
    GEOSGeometry **polygon = item;
    if (!search->inner && *polygon != search->outer &&
        GEOSPreparedCovers_r(geos, search->prepared, *polygon) == 1 &&
        GEOSEquals_r(geos, search->outer, *polygon) == 0)
        search->inner = polygon;
}

/* A polygon within a larger one adds no floor. It may be a zone, or an obstacle that is lost. */
static void caution_if_nested(muster_sketch *sketch)
{
    GEOSContextHandle_t geos = muster_geos();
    GEOSGeometry **polygons = sketch->polygons.items;
    GEOSSTRtree *tree = GEOSSTRtree_create_r(geos, 10);
    for (size_t i = 0; i < sketch->polygons.count; i++)
        GEOSSTRtree_insert_r(geos, tree, polygons[i], (void *)&polygons[i]);
    nesting_search search = {0};
    for (size_t i = 0; i < sketch->polygons.count && !search.inner; i++) {
        search.outer = polygons[i];
        search.prepared = GEOSPrepare_r(geos, polygons[i]);
        GEOSSTRtree_query_r(geos, tree, polygons[i], note_if_nested, &search);
        GEOSPreparedGeom_destroy_r(geos, search.prepared);
    }
    GEOSSTRtree_destroy_r(geos, tree);
    if (!search.inner)
        return;

    muster_vertex start = sketch->starts.items[search.inner - polygons];
    muster_error_write(sketch->caution, (muster_source){sketch->source.file, start.line},
                       "the polygon at (%.10g %.10g) lies within another, so people walk over it. "
                       "If it is an obstacle, make it a hole of the other.",
                       start.at.x, start.at.y);
}

muster_status muster_sketch_finish(muster_sketch *sketch, GEOSGeometry **shape)
{
    if (sketch->polygons.count == 0 && sketch->lines.count == 0)
        return muster_sketch_reject(sketch, "this shape is empty; draw a %s",
                                    sketch->use == MUSTER_AS_LINE ? "LINESTRING" : "POLYGON");
    if (sketch->polygons.count > 0 && sketch->lines.count > 0)
        return muster_sketch_reject(sketch, "%s",
                                    "this shape mixes polygons and lines; keep one or the other");
    if (sketch->use == MUSTER_AS_PLAN && !sketch->is_map)
        caution_if_nested(sketch);
    if (sketch->lines.count > 0)
        *shape = collect(&sketch->lines, GEOS_MULTILINESTRING);
    else if (sketch->is_map)
        *shape = collect(&sketch->polygons, GEOS_MULTIPOLYGON);
    else
        *shape = unite(&sketch->polygons);
    return *shape ? MUSTER_OK : reject_geos(sketch);
}

void muster_sketch_release(muster_sketch *sketch)
{
    destroy_all(&sketch->polygons);
    destroy_all(&sketch->lines);
    free(sketch->vertices.items);
    free(sketch->ring_ends.items);
    free(sketch->starts.items);
}

muster_status muster_sketch_check_system(const muster_sketch *sketch, long code)
{
    if (code == 3857 || code == 900913)
        return muster_sketch_reject(
            sketch, "this shape is in Web Mercator, which stretches every length; %s",
            muster_projection_mend);
    return MUSTER_OK;
}
