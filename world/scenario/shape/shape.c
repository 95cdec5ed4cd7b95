#include "world/scenario/shape/shape.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/limit.h"
#include "world/scenario/shape/formats.h"

/* "plan (2).wkt" is a file, and "POLYGN ((0 0, ..." is WKT with a slip in it. */
static bool is_wkt(const char *text)
{
    const char *dot = strrchr(text, '.');
    if (dot && isalpha((unsigned char)dot[1]) && !strpbrk(dot, " ()"))
        return false;
    return strpbrk(text, "(,") || strcasestr(text, " EMPTY");
}

/* Goes by content, since files are often named otherwise. */
static muster_status sketch_file(muster_sketch *sketch, const char *text)
{
    const char *start = text + strspn(text, " \t\n");
    if (*start == '{')
        return muster_sketch_geojson(sketch, text);
    if (strncasecmp(start, "type", 4) == 0)
        return muster_sketch_grid_map(sketch, text);
    return muster_sketch_wkt(sketch, text, true);
}

static muster_status sketch_field(muster_reader *reader, const muster_field *field,
                                  muster_sketch *sketch)
{
    if (field->value->type != MUSTER_SCALAR)
        return muster_field_reject(field, "WKT or a file's name", reader->error);
    if (is_wkt(field->value->text))
        return muster_sketch_wkt(sketch, field->value->text, false);

    char *text;
    MUSTER_TRY(muster_reader_open(reader, field, &sketch->source.file, &text));
    sketch->source.line = 0;
    muster_status status = sketch_file(sketch, text);
    sketch->source.line = 0;
    free(text);
    return status;
}

static muster_status check_plan_unit(const muster_sketch *sketch)
{
    muster_point low = sketch->low, high = sketch->high;
    double extent = fmax(high.x - low.x, high.y - low.y);
    if (extent > MUSTER_MAX_EXTENT_M)
        return muster_sketch_reject(sketch,
                                    "the plan is %.0f m across, over the limit of %.0f m; if it is "
                                    "drawn in millimetres or centimetres, scale it to metres",
                                    extent, MUSTER_MAX_EXTENT_M);
    if (extent < 0.5 && fabs(low.x) <= 180 && fabs(low.y) <= 180)
        return muster_sketch_reject(sketch,
                                    "the plan is only %.3g across near (%.10g %.10g), so it seems "
                                    "to be in longitude and latitude; %s",
                                    extent, low.x, low.y, muster_projection_mend);
    return MUSTER_OK;
}

static muster_status add_area(muster_reader *reader, const muster_sketch *sketch)
{
    reader->area_m2 += (sketch->high.x - sketch->low.x) * (sketch->high.y - sketch->low.y);
    if (reader->area_m2 > (double)muster_limit(MUSTER_LIMIT_AREA_M2))
        return muster_sketch_reject(
            sketch, "with this plan the floors span %.0f square metres, over %s; crop it",
            ceil(reader->area_m2), muster_limit_named(MUSTER_LIMIT_AREA_M2).text);
    return MUSTER_OK;
}

static void count_meeting(void *polygon, void *count)
{
    (void)polygon;
    ++*(uint64_t *)count;
}

muster_status muster_check_overlaps(const muster_geometries *polygons, muster_source source,
                                    muster_error *error)
{
    const size_t branching = 10;
    GEOSContextHandle_t geos = muster_geos();
    GEOSSTRtree *tree = GEOSSTRtree_create_r(geos, branching);
    for (size_t i = 0; i < polygons->count; i++)
        GEOSSTRtree_insert_r(geos, tree, polygons->items[i], polygons->items[i]);
    /* Each pair is met twice, and each polygon meets itself. */
    const uint64_t most = 2 * muster_limit(MUSTER_LIMIT_VERTICES) + polygons->count;
    uint64_t meetings = 0;
    for (size_t i = 0; i < polygons->count && meetings <= most; i++)
        GEOSSTRtree_query_r(geos, tree, polygons->items[i], count_meeting, &meetings);
    GEOSSTRtree_destroy_r(geos, tree);
    if (meetings > most)
        return muster_reject(
            error, source, "so many of these overlap that their crossings would pass %s; use fewer",
            muster_limit_named(MUSTER_LIMIT_VERTICES).text);
    return MUSTER_OK;
}

muster_status muster_read_shape(muster_reader *reader, const muster_field *field,
                                muster_shape_use use, GEOSGeometry **shape)
{
    muster_sketch sketch = {.use = use,
                            .vertices_before = reader->vertices_read,
                            .source = field->source,
                            .error = reader->error,
                            .caution = &reader->caution};
    muster_status status = sketch_field(reader, field, &sketch);
    reader->vertices_read += sketch.vertex_total;
    if (status == MUSTER_OK && !sketch.is_map)
        status = muster_check_overlaps(&sketch.polygons, sketch.source, reader->error);
    if (status == MUSTER_OK)
        status = muster_sketch_finish(&sketch, shape);
    if (status == MUSTER_OK && use == MUSTER_AS_PLAN) {
        reader->plan_is_map = sketch.is_map;
        status = check_plan_unit(&sketch);
    }
    if (status == MUSTER_OK && use == MUSTER_AS_PLAN)
        status = add_area(reader, &sketch);
    muster_sketch_release(&sketch);
    return status;
}
