/* A drawing as its file has it: layers of points, lines and polygons, in its own unit. */
#ifndef MUSTER_IMPORT_DRAWING_H
#define MUSTER_IMPORT_DRAWING_H

#include <stdio.h>

#include "base/error.h"
#include "client/command/import/figure.h"

typedef enum {
    ROLE_UNKNOWN,
    ROLE_WALKABLE,
    ROLE_OBSTACLES,
    ROLE_WALLS,
    ROLE_DOORS,
    ROLE_EXITS,
    ROLE_PEOPLE,
    ROLE_WAYPOINTS,
    ROLE_JOURNEYS,
    ROLE_PARAMETERS,
    ROLE_IGNORED,
    ROLE_COUNT,
} layer_role;

typedef struct {
    char *name;
    bool hidden;         /* Switched off or frozen. */
    bool has_wide_lines; /* Polylines with a width of their own, which is lost. */
    char *unread_type;   /* Of the first entity on it that cannot be read, or NULL. */
    size_t element_count;
    layer_role role;
} layer;

typedef struct {
    size_t layer;
    figure shape;  /* A single one, and not empty. */
    char *text;    /* Or NULL. */
    double height; /* Of its first point. */
} element;

/* Empty when zeroed. */
typedef struct {
    const char *path;
    bool is_dxf;
    int unit_code; /* A DXF's $INSUNITS; 0 if it names none. */
    MUSTER_ARRAY(layer) layers;
    MUSTER_ARRAY(element) elements;
    MUSTER_ARRAY(char *) references; /* To other drawings, which are not read. */
} drawing;

/* DXF, GeoJSON or WKT, told by content. Release it after a failure too. */
muster_status drawing_read(const char *path, drawing *sketch, muster_error *error);
void drawing_release(drawing *sketch);

/* Parts of drawing_read. */
muster_status drawing_read_wkt(const char *text, drawing *sketch, muster_error *error);
muster_status drawing_read_geojson(const char *text, drawing *sketch, muster_error *error);
muster_status drawing_read_dxf(const char *text, drawing *sketch, muster_error *error);
/* Copies what is to be read of a DXF, and notes its unit, its layers' states and what cannot be
 * read. False if it is cut short. */
bool dxf_sift(const char *text, drawing *sketch, FILE *out);

/* Adds it if it is new. */
layer *drawing_layer(drawing *sketch, const char *name);

static inline layer_role element_role(const drawing *sketch, const element *item)
{
    return sketch->layers.items[item->layer].role;
}

#endif
