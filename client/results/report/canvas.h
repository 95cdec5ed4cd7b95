/* Drawing in plan coordinates as SVG paths. Units are whole numbers from the top left corner:
 * short to write, and safe from the browser's single precision even for a plan in UTM. */
#ifndef MUSTER_REPORT_CANVAS_H
#define MUSTER_REPORT_CANVAS_H

#include <stdbool.h>
#include <stdio.h>

#include "client/results/shapes.h"

enum { UNITS_PER_PIXEL = 10 }; /* At the page's full width. */

typedef struct {
    long x, y;
} canvas_point;

typedef struct {
    FILE *out;
    shape_box box;
    double units_per_m;
    canvas_point size, pen;
} canvas;

/* All the room that a page has. */
enum { PAGE_WIDTH_PX = 938, PAGE_HEIGHT_PX = 640 };

canvas canvas_fit(FILE *out, shape_box box, canvas_point room_px);
canvas_point canvas_locate(const canvas *sheet, double x, double y);

/* These write parts of a path's `d` attribute. */
void canvas_draw_to(canvas *sheet, double x, double y, bool from_last);
void canvas_draw_dot(canvas *sheet, double x, double y);
void canvas_draw_shape(canvas *sheet, const GEOSGeometry *shape);

#endif
