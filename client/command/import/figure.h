/* Geometry as values, on GEOS. Every figure lasts until figures_release, and none is NULL: a failed
 * operation gives an empty one, and figures_failed says so. For one thread. */
#ifndef MUSTER_IMPORT_FIGURE_H
#define MUSTER_IMPORT_FIGURE_H

#include <muster/muster.h>

#include "base/memory.h"
#include "client/results/shapes.h"

typedef const GEOSGeometry *figure;

/* Takes what a call of GEOS has returned. */
figure figure_keep(GEOSGeometry *made);
bool figures_failed(void);
void figures_release(void);

/* Collects figures one by one. Empty when zeroed, and again after figure_pile_up. */
typedef MUSTER_ARRAY(GEOSGeometry *) figure_pile;
void figure_pile_add(figure_pile *pile, figure shape);
figure figure_pile_up(figure_pile *pile);

figure figure_nothing(void);
figure figure_line(const muster_vector *points, size_t count);
figure figure_point(muster_vector point);
/* Inside a closed line. Where that crosses itself, inside each loop. */
figure figure_inside(figure ring);

/* Of a collection; a single shape is its own only part. */
size_t figure_count(figure shape);
figure figure_part(figure shape, size_t index);
/* Of a line. */
size_t figure_vertex_count(figure line);
muster_vector figure_vertex(figure line, size_t index);

bool figure_is_empty(figure shape);
bool figure_is(figure shape, int geos_type);
double figure_area(figure shape);
double figure_length(figure shape);
double figure_distance(figure a, figure b);
/* A point on it. */
muster_vector figure_anchor(figure shape);

/* These work on a grid of 0.1 mm, which makes them robust. */
figure figure_merge(figure parts);
figure figure_plus(figure a, figure b);
figure figure_minus(figure a, figure b);
figure figure_within(figure a, figure b);
/* Its polygons alone. */
figure figure_areas(figure shape);
/* With sharp corners, and flat ends on lines. A negative margin shrinks. */
figure figure_grown(figure shape, double margin);
/* Without its holes. */
figure figure_filled(figure areas);
figure figure_scaled(figure shape, double factor);

/* To be freed. */
char *figure_wkt(figure shape);

#endif
