/* A shape being drawn, point by point, by the reader of some format. It checks each part as it
 * ends, so that all formats follow the same rules and a fault is named with its place. */
#ifndef MUSTER_SCENARIO_SKETCH_H
#define MUSTER_SCENARIO_SKETCH_H

#include "world/geometry/point.h"
#include "world/scenario/scenario.h"

#define MUSTER_MAX_COORDINATE_M 1e8 /* Room for any national grid. */

typedef enum {
    MUSTER_AS_PLAN,
    MUSTER_AS_AREA,
    MUSTER_AS_LINE,
    MUSTER_AS_AREA_OR_LINE,
} muster_shape_use;

typedef struct {
    muster_point at;
    int line;
} muster_vertex;

typedef MUSTER_ARRAY(GEOSGeometry *) muster_geometries;

/* Start with `use`, `source`, `error` and `caution` set. */
typedef struct {
    muster_shape_use use;
    muster_source source; /* Where the reader is. */
    char part[32];        /* In a format without lines, as in "feature 3: ". */
    muster_error *error, *caution;
    MUSTER_ARRAY(muster_vertex) vertices; /* Of the line or polygon being drawn. */
    MUSTER_ARRAY(size_t) ring_ends;       /* Indices into `vertices`. */
    muster_geometries polygons, lines;
    MUSTER_ARRAY(muster_vertex) starts; /* Each polygon's first corner. */
    bool is_map; /* Of Moving AI. Its polygons are valid together by construction. */
    size_t vertex_total, vertices_before; /* In this shape, and in the scenario's earlier ones. */
    muster_point low, high;
} muster_sketch;

muster_status muster_sketch_add_point(muster_sketch *sketch, double x, double y);
muster_status muster_sketch_end_line(muster_sketch *sketch);
/* A polygon's first ring is its outline, and the rest are holes. */
muster_status muster_sketch_end_ring(muster_sketch *sketch);
muster_status muster_sketch_end_polygon(muster_sketch *sketch);

/* Unites the polygons, or collects the lines. */
muster_status muster_sketch_finish(muster_sketch *sketch, GEOSGeometry **shape);
void muster_sketch_release(muster_sketch *sketch);

/* Refuses a coordinate system, given by its EPSG code, whose unit only looks like a metre. */
muster_status muster_sketch_check_system(const muster_sketch *sketch, long code);
extern const char muster_projection_mend[];

/* `format` is a literal, and takes at least one argument. */
#define muster_sketch_reject(sketch, format, ...) \
    muster_reject((sketch)->error, (sketch)->source, "%s" format, (sketch)->part, __VA_ARGS__)

#endif
