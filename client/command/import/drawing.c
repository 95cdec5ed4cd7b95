#include "client/command/import/drawing.h"

#include <ctype.h>
#include <jansson.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "client/command/input.h"

enum { DEEPEST_WKT = 16 };

layer *drawing_layer(drawing *sketch, const char *name)
{
    /* CAD programs take no notice of case. */
    for (size_t i = sketch->layers.count; i > 0; i--)
        if (strcasecmp(sketch->layers.items[i - 1].name, name) == 0)
            return &sketch->layers.items[i - 1];
    MUSTER_PUSH(sketch->layers, (layer){.name = muster_copy_text(name)});
    return &sketch->layers.items[sketch->layers.count - 1];
}

static void add_shape(drawing *sketch, const char *layer_name, figure shape, const char *text,
                      double height)
{
    if (GEOSGeomTypeId(shape) >= GEOS_MULTIPOINT) {
        for (size_t i = 0; i < figure_count(shape); i++)
            add_shape(sketch, layer_name, figure_part(shape, i), text, height);
    } else if (!figure_is_empty(shape)) {
        layer *home = drawing_layer(sketch, layer_name);
        home->element_count++;
        MUSTER_PUSH(sketch->elements, (element){(size_t)(home - sketch->layers.items), shape,
                                                text ? muster_copy_text(text) : NULL, height});
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): GEOS sets the signature. */
static int check_point(double *x, double *y, void *is_sound)
{
    *(bool *)is_sound &= fabs(*x) < 1e11 && fabs(*y) < 1e11;
    return 1;
}

/* Takes the shape. NULL if there is none, or it has numbers that no drawing has. */
static figure if_sound(GEOSGeometry *shape)
{
    bool is_sound = true;
    if (shape)
        figure_keep(GEOSGeom_transformXY(figure_keep(shape), check_point, &is_sound));
    return is_sound ? shape : NULL;
}

/* GEOS would recurse as deep as the text does. */
static bool is_shallow(const char *text)
{
    for (int depth = 0; *text; text++)
        if ((depth += (*text == '(') - (*text == ')')) > DEEPEST_WKT)
            return false;
    return true;
}

muster_status drawing_read_wkt(const char *text, drawing *sketch, muster_error *error)
{
    figure whole = is_shallow(text) ? if_sound(GEOSGeomFromWKT(text)) : NULL;
    if (!whole)
        return muster_reject(error, ((muster_source){sketch->path, 0}),
                             "this is neither DXF, GeoJSON nor WKT with closed rings; from a CAD "
                             "program, save an ASCII DXF");
    /* JuPedSim's converter writes a collection for each of these. */
    static const char *const nested[] = {"walkablearea", "exits", "distributions", "waypoints",
                                         "journeys"};
    bool is_nested = figure_count(whole) <= MUSTER_COUNT_OF(nested);
    for (size_t i = 0; i < figure_count(whole); i++)
        is_nested &= figure_is(figure_part(whole, i), GEOS_GEOMETRYCOLLECTION);
    for (size_t i = 0; i < figure_count(whole); i++)
        add_shape(sketch, nested[is_nested ? i : 0], figure_part(whole, i), NULL, 0);
    return MUSTER_OK;
}

static double first_height(const json_t *geometry)
{
    const json_t *point = json_object_get(geometry, "coordinates");
    while (json_is_array(json_array_get(point, 0)))
        point = json_array_get(point, 0);
    return json_number_value(json_array_get(point, 2));
}

/* GEOS 3.11 refuses heights. */
static void drop_heights(json_t *value)
{
    const char *key;
    json_t *inner;
    json_object_foreach(value, key, inner) drop_heights(inner);
    while (json_is_number(json_array_get(value, 2)))
        json_array_remove(value, 2);
    for (size_t i = 0; i < json_array_size(value); i++)
        drop_heights(json_array_get(value, i));
}

static bool is_empty_at(const json_t *list, int depth)
{
    bool found = depth == 0 && json_array_size(list) == 0;
    for (size_t i = 0; depth > 0 && i < json_array_size(list); i++)
        found |= is_empty_at(json_array_get(list, i), depth - 1);
    return found;
}

/* GEOS 3.11 crashes on a point without numbers in a list of points. */
static bool has_empty_point(json_t *value)
{
    const char *key, *type = json_string_value(json_object_get(value, "type"));
    type = type ? type : "";
    const int depth = (strstr(type, "Multi") != NULL) + (strstr(type, "LineString") != NULL) +
                      2 * (strstr(type, "Polygon") != NULL);
    bool found = depth > 0 && is_empty_at(json_object_get(value, "coordinates"), depth);
    json_t *inner;
    json_object_foreach(value, key, inner) found |= has_empty_point(inner);
    for (size_t i = 0; i < json_array_size(value); i++)
        found |= has_empty_point(json_array_get(value, i));
    return found;
}

static const json_t *property(json_t *feature, const char *name)
{
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(feature, "properties"), key, value)
    {
        if (strcasecmp(key, name) == 0)
            return value;
    }
    return NULL;
}

static muster_status add_feature(drawing *sketch, json_t *feature, size_t number,
                                 muster_error *error)
{
    json_t *geometry = json_object_get(feature, "geometry");
    if (json_is_null(geometry) || json_is_true(property(feature, "PaperSpace")))
        return MUSTER_OK;
    geometry = geometry ? geometry : feature;
    const double height = first_height(geometry);
    drop_heights(geometry);
    char *text = has_empty_point(geometry) ? NULL : json_dumps(geometry, JSON_COMPACT);
    GEOSGeoJSONReader *reader = GEOSGeoJSONReader_create();
    figure shape = text ? if_sound(GEOSGeoJSONReader_readGeometry(reader, text)) : NULL;
    GEOSGeoJSONReader_destroy(reader);
    free(text);
    const char *named = json_string_value(property(feature, "layer"));
    named = named ? named : "0";
    if (!shape)
        return muster_reject(
            error, ((muster_source){sketch->path, 0}),
            "shape %zu, on layer '%s', is malformed: coordinates are plain numbers, a "
            "line has two points, and a ring four, closed; mend or remove it",
            number, named);
    add_shape(sketch, named, shape, json_string_value(property(feature, "Text")), height);
    return MUSTER_OK;
}

static muster_status add_features(drawing *sketch, json_t *root, muster_error *error)
{
    const char *system = "";
    json_unpack(root, "{s{s{ss}}}", "crs", "properties", "name", &system);
    if (strstr(system, ":3857") || strstr(system, ":900913") || strstr(system, ":4326") ||
        strstr(system, "CRS84"))
        return muster_reject(error, ((muster_source){sketch->path, 0}),
                             "its coordinates (%s) are not true metres; project it, as with "
                             "'ogr2ogr -t_srs EPSG:25832' for your UTM zone",
                             system);
    json_t *features = json_object_get(root, "features");
    if (!features)
        return add_feature(sketch, root, 1, error);
    for (size_t i = 0; i < json_array_size(features); i++)
        MUSTER_TRY(add_feature(sketch, json_array_get(features, i), i + 1, error));
    return MUSTER_OK;
}

muster_status drawing_read_geojson(const char *text, drawing *sketch, muster_error *error)
{
    json_error_t fault;
    json_t *root = json_loads(text, JSON_DECODE_INT_AS_REAL, &fault);
    if (!root)
        return muster_reject(error, ((muster_source){sketch->path, fault.line}),
                             "this is not valid JSON: %s", fault.text);
    muster_status status = add_features(sketch, root, error);
    json_decref(root);
    return status;
}

static bool is_binary_cad(const char *path)
{
    struct stat about;
    char start[20] = "";
    /* A pipe cannot be read twice. */
    FILE *file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    const bool is_read = fgets(start, sizeof start, file) != NULL;
    fclose(file);
    return is_read && (strncmp(start, "AC10", 4) == 0 || strstr(start, "Binary DXF"));
}

muster_status drawing_read(const char *path, drawing *sketch, muster_error *error)
{
    *sketch = (drawing){.path = path};
    if (is_binary_cad(path))
        return muster_reject(error, ((muster_source){path, 0}),
                             "DWG and binary DXF cannot be read; save the drawing as an ASCII DXF");
    char *text = NULL;
    MUSTER_TRY(input_read_text(path, &text, error));
    const char *start = text + strspn(text, " \t\r\n");
    muster_status status = *start == '{' ? drawing_read_geojson(text, sketch, error)
                           : isdigit((unsigned char)*start)
                               ? drawing_read_dxf(start, sketch, error)
                               : drawing_read_wkt(start, sketch, error);
    free(text);
    if (status == MUSTER_OK && sketch->elements.count == 0)
        return muster_reject(error, ((muster_source){path, 0}), "there is no shape in it");
    return status;
}

void drawing_release(drawing *sketch)
{
    for (size_t i = 0; i < sketch->layers.count; i++) {
        free(sketch->layers.items[i].name);
        free(sketch->layers.items[i].unread_type);
    }
    for (size_t i = 0; i < sketch->references.count; i++)
        free(sketch->references.items[i]);
    free((void *)sketch->references.items);
    for (size_t i = 0; i < sketch->elements.count; i++)
        free(sketch->elements.items[i].text);
    free(sketch->layers.items);
    free(sketch->elements.items);
}
