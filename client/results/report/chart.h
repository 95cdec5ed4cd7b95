/* Charts. Frames and labels are placed in per cent, so that they keep their size while the data
 * stretch with the page. Classes are those of style.css. */
#ifndef MUSTER_REPORT_CHART_H
#define MUSTER_REPORT_CHART_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *out;
    double min_x, max_x, max_y; /* y starts at 0. */
    bool counts;                /* The values of y are whole numbers. */
    bool is_small;              /* One of several, with fewer labels. */
} chart;

typedef struct {
    double x, y;
} chart_point;

/* Rounds max_y up, and draws the axes. `x_title` may be empty. */
void chart_begin(chart *frame, const char *description, const char *x_title);
void chart_end(const chart *frame);

void chart_line(const chart *frame, const char *class, const chart_point *points, size_t count);
/* The area under that line. */
void chart_area(const chart *frame, const char *class, const chart_point *points, size_t count);
/* A bar stands from each point to the next, so the last point's y is not used. */
void chart_bars(const chart *frame, const char *class, const chart_point *points, size_t count);

/* An upright line, with a label in `tier` 0 or 1 above the chart. */
void chart_mark(const chart *frame, const char *class, const char *label, double x, int tier);

#endif
