/* GeoJSON: a geometry, a Feature or a FeatureCollection, in metres. Jansson knows lines only while
 * it parses, so later faults are placed by feature and coordinates. */
#include <jansson.h>
#include <stdio.h>
#include <string.h>

#include "base/headroom.h"
#include "base/limit.h"
#include "base/text/text.h"
#include "world/scenario/shape/formats.h"

typedef muster_status rule(muster_sketch *sketch, const json_t *value);

enum { TREE_BYTES_PER_BYTE = 32 }; /* What Jansson makes of points with short numbers. */

static muster_status reject_nesting(const muster_sketch *sketch)
{
    return muster_sketch_reject(
        sketch, "%s",
        "'coordinates' does not fit the type; write a point as [x, y] in "
        "numbers, a line as a list of points, a Polygon as a list of rings");
}

static muster_status read_each(muster_sketch *sketch, const json_t *list, rule *read_item)
{
    if (!json_is_array(list))
        return reject_nesting(sketch);
    for (size_t i = 0; i < json_array_size(list); i++)
        MUSTER_TRY(read_item(sketch, json_array_get(list, i)));
    return MUSTER_OK;
}

static muster_status read_point(muster_sketch *sketch, const json_t *point)
{
    const json_t *x = json_array_get(point, 0), *y = json_array_get(point, 1);
    if (!json_is_number(x) || !json_is_number(y) || json_array_size(point) > 4)
        return reject_nesting(sketch);
    return muster_sketch_add_point(sketch, json_number_value(x), json_number_value(y));
}

static muster_status read_line(muster_sketch *sketch, const json_t *points)
{
    MUSTER_TRY(read_each(sketch, points, read_point));
    return muster_sketch_end_line(sketch);
}

static muster_status read_ring(muster_sketch *sketch, const json_t *points)
{
    MUSTER_TRY(read_each(sketch, points, read_point));
    return muster_sketch_end_ring(sketch);
}

static muster_status read_polygon(muster_sketch *sketch, const json_t *rings)
{
    MUSTER_TRY(read_each(sketch, rings, read_ring));
    return muster_sketch_end_polygon(sketch);
}

static muster_status read_object(muster_sketch *sketch, const json_t *object, int depth);

static muster_status read_members(muster_sketch *sketch, const json_t *object, const char *key,
                                  int depth)
{
    const json_t *members = json_object_get(object, key);
    if (!json_is_array(members))
        return muster_sketch_reject(sketch, "a collection has no list '%s'; add it", key);
    bool are_features = strcmp(key, "features") == 0;
    for (size_t i = 0; i < json_array_size(members); i++) {
        if (are_features)
            snprintf(sketch->part, sizeof sketch->part, "feature %zu: ", i + 1);
        MUSTER_TRY(read_object(sketch, json_array_get(members, i), depth + 1));
    }
    if (are_features)
        sketch->part[0] = '\0';
    return MUSTER_OK;
}

static muster_status read_object(muster_sketch *sketch, const json_t *object, int depth)
{
    const char *type = json_string_value(json_object_get(object, "type"));
    const json_t *coordinates = json_object_get(object, "coordinates");
    const json_t *geometry = json_object_get(object, "geometry");
    if ((uint64_t)depth >= muster_limit(MUSTER_LIMIT_NESTING))
        return muster_sketch_reject(sketch, "collections are nested over %s; use just one",
                                    muster_limit_named(MUSTER_LIMIT_NESTING).text);
    if (!type)
        return muster_sketch_reject(sketch, "%s",
                                    "a GeoJSON object or its 'type' is missing; write it as in "
                                    "{\"type\": \"Polygon\", \"coordinates\": [...]}");
    if (strcasecmp(type, "FeatureCollection") == 0)
        return read_members(sketch, object, "features", depth);
    if (strcasecmp(type, "GeometryCollection") == 0)
        return read_members(sketch, object, "geometries", depth);
    if (strcasecmp(type, "Feature") == 0)
        return json_is_null(geometry) ? MUSTER_OK : read_object(sketch, geometry, depth + 1);
    if (strcasecmp(type, "Polygon") == 0)
        return read_polygon(sketch, coordinates);
    if (strcasecmp(type, "MultiPolygon") == 0)
        return read_each(sketch, coordinates, read_polygon);
    if (strcasecmp(type, "LineString") == 0)
        return read_line(sketch, coordinates);
    if (strcasecmp(type, "MultiLineString") == 0)
        return read_each(sketch, coordinates, read_line);
    return muster_sketch_reject(sketch, "the type '%s' is of no use here; remove it, or draw a %s",
                                muster_excerpt_of(type).text,
                                sketch->use == MUSTER_AS_LINE ? "LineString" : "Polygon");
}

/* GDAL and QGIS name it as in "urn:ogc:def:crs:EPSG::25832". */
static muster_status check_system(const muster_sketch *sketch, const json_t *root)
{
    const json_t *properties = json_object_get(json_object_get(root, "crs"), "properties");
    const char *name = json_string_value(json_object_get(properties, "name"));
    const char *colon = name ? strrchr(name, ':') : NULL;
    return colon ? muster_sketch_check_system(sketch, strtol(colon + 1, NULL, 10)) : MUSTER_OK;
}

muster_status muster_sketch_geojson(muster_sketch *sketch, const char *text)
{
    const size_t tree_bytes = TREE_BYTES_PER_BYTE * strlen(text);
    MUSTER_TRY(muster_headroom_check(tree_bytes, sketch->source, "reading this", sketch->error));
    json_error_t fault;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    if (!root) {
        sketch->source.line = fault.line;
        return muster_sketch_reject(sketch,
                                    "broken JSON at column %d: %s; mend the brackets, commas, "
                                    "quotes or number there",
                                    fault.column, muster_excerpt_of(fault.text).text);
    }
    muster_status status = check_system(sketch, root);
    if (status == MUSTER_OK)
        status = read_object(sketch, root, 0);
    json_decref(root);
    return status;
}
