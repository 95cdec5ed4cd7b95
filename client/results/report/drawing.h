/* One floor or stair as a picture: layers of SVG, and over them labels in HTML, which keep their
 * size. Begin, draw layers from the bottom up, seal, pin, and end. */
#ifndef MUSTER_REPORT_DRAWING_H
#define MUSTER_REPORT_DRAWING_H

#include "client/results/figures/survey.h"
#include "client/results/report/canvas.h"

typedef enum { FULL_WIDTH, HALF_WIDTH, THUMBNAIL } drawing_size;

/* A site, a zone or an end of a stair, as far as it is in the picture. */
typedef struct {
    const char *name, *class;
    const char *sign; /* HTML that follows the name. */
    GEOSGeometry *shape;
} landmark;

typedef struct {
    canvas sheet;
    drawing_size size;
    const muster_results *results;
    const muster_floor_info *floor;
    GEOSGeometry *plan;
    MUSTER_ARRAY(landmark) landmarks;
} drawing;

/* False, with nothing written, if the floor has no plan that can be drawn. */
bool drawing_begin(drawing *figure, FILE *out, const muster_results *results,
                   const muster_floor_info *floor, drawing_size size);
void drawing_add_floor(drawing *figure);
/* Paints over all that lies off the floor, and draws the walls anew. */
void drawing_trim(drawing *figure);
void drawing_add_landmarks(drawing *figure);
void drawing_add_stuck(drawing *figure);
void drawing_seal(drawing *figure);

void drawing_pin_labels(drawing *figure);
void drawing_pin(drawing *figure, const char *class, double x, double y, size_t number);
void drawing_end(drawing *figure);

/* The pictures that the report has. */
void draw_plan(FILE *out, const muster_results *results, const muster_floor_info *floor,
               track_set *tracks, drawing_size size);
void write_plan_key(FILE *out, const muster_results *results, const track_set *tracks);

typedef enum { MAP_OF_PEAKS, MAP_OF_CONGESTION } map_kind;

void draw_map(FILE *out, const survey *all, const surveyed_floor *floor, map_kind kind,
              drawing_size size);
void write_map_key(FILE *out, const survey *all, map_kind kind);

#endif
