#include "client/command/paths/picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "client/command/paths/caption.h"
#include "picture_style.h"

const char *const graph_words[] = {"", "grid", "quadtree", "navmesh", NULL};
const char *const planner_words[] = {"shortest", "astar", "theta", "phi", "cone", NULL};

/* In the canvas's units. */
enum { PADDING = 200, HEAD = 720, FOOT = 480, LEAST_WIDTH = 8600, LEAST_CELL = 30 };
enum { FINE_FIGURES = 5000, FEW_CORNERS = 60 };

typedef struct {
    const path_picture *picture;
    canvas sheet;
    double y_sign;    /* The canvas's y grows upwards. */
    const char *many; /* A class, for more than one path. */
} drawing;

bool picture_shows_floor(const path_picture *picture, const char *floor)
{
    return !picture->options->floor || !floor || strcmp(floor, picture->options->floor) == 0;
}

/* An end may lie anywhere. One that is off the plan is shown at the rim. */
static void draw_to(drawing *figure, muster_vector point, bool from_last)
{
    shape_box box = figure->sheet.box;
    double rim = PADDING / 2.0 / figure->sheet.units_per_m;
    canvas_draw_to(&figure->sheet, fmin(fmax(point.x, box.min_x - rim), box.max_x + rim),
                   fmin(fmax(figure->y_sign * point.y, box.min_y - rim), box.max_y + rim),
                   from_last);
}

static void begin_path(const drawing *figure, const char *class, const char *more)
{
    fprintf(figure->sheet.out, "<path class=\"%s%s\" d=\"", class, more);
}

static void end_path(const drawing *figure)
{
    fputs("\"/>\n", figure->sheet.out);
}

static void draw_line(drawing *figure, const char *class, const muster_vector *points, size_t count)
{
    begin_path(figure, class, figure->many);
    for (size_t i = 0; i < count; i++)
        draw_to(figure, points[i], i > 0);
    end_path(figure);
}

static void draw_dot(drawing *figure, const char *class, muster_vector point)
{
    begin_path(figure, class, figure->many);
    draw_to(figure, point, false);
    fputs("h1", figure->sheet.out);
    end_path(figure);
}

static void draw_edges(drawing *figure, const char *class, muster_figures edges)
{
    if (!edges.count)
        return;
    begin_path(figure, class, "");
    for (const muster_vector *at = edges.points; at < edges.points + 2 * edges.count; at += 2) {
        if (at == edges.points || at->x != at[-1].x || at->y != at[-1].y)
            draw_to(figure, at[0], false);
        draw_to(figure, at[1], true);
    }
    end_path(figure);
}

static void draw_polygon(drawing *figure, const muster_vector *corners, size_t count)
{
    for (size_t i = 0; i < count; i++)
        draw_to(figure, corners[i], i > 0);
    fputc('z', figure->sheet.out);
}

static void draw_cells(drawing *figure, const char *class)
{
    const muster_graph_drawing *graph = figure->picture->graph;
    begin_path(figure, class, "");
    for (size_t i = 0; i < graph->triangles.count; i++)
        draw_polygon(figure, graph->triangles.points + 3 * i, 3);
    for (size_t i = 0; i < graph->boxes.count; i++) {
        muster_vector low = graph->boxes.points[2 * i], high = graph->boxes.points[2 * i + 1];
        draw_polygon(figure, (muster_vector[]){low, {high.x, low.y}, high, {low.x, high.y}}, 4);
    }
    end_path(figure);
}

/* A grid's boxes hold many cells each. */
static void draw_grid_lines(drawing *figure)
{
    const muster_graph_drawing *graph = figure->picture->graph;
    double side = graph->cell_size;
    begin_path(figure, "cells", "");
    for (size_t i = 0; i < graph->boxes.count; i++) {
        muster_vector low = graph->boxes.points[2 * i], high = graph->boxes.points[2 * i + 1];
        for (int k = 0; low.x + (k - 0.5) * side < high.x; k++) {
            draw_to(figure, (muster_vector){low.x + k * side, low.y}, false);
            draw_to(figure, (muster_vector){low.x + k * side, high.y}, true);
        }
        for (int k = 0; low.y + (k - 0.5) * side < high.y; k++) {
            draw_to(figure, (muster_vector){low.x, low.y + k * side}, false);
            draw_to(figure, (muster_vector){high.x, low.y + k * side}, true);
        }
    }
    end_path(figure);
}

static bool shows_cells(const drawing *figure)
{
    const muster_graph_drawing *graph = figure->picture->graph;
    return graph->boxes.count + graph->triangles.count > 0 &&
           (graph->graph != MUSTER_GRAPH_GRID ||
            graph->cell_size * figure->sheet.units_per_m >= LEAST_CELL);
}

static void draw_plan(drawing *figure)
{
    const muster_graph_drawing *graph = figure->picture->graph;
    size_t cells = graph->boxes.count + graph->triangles.count;
    bool is_grid = graph->graph == MUSTER_GRAPH_GRID;
    fputs(graph->walls.count > FINE_FIGURES ? "<g class=\"fine\">\n" : "<g>\n", figure->sheet.out);
    draw_edges(figure, "floor", graph->walls);
    if (cells)
        draw_cells(figure, is_grid ? "free" : "free cells");
    else if (graph->incomplete)
        draw_edges(figure, "room", graph->room);
    if (is_grid && shows_cells(figure))
        draw_grid_lines(figure);
    draw_edges(figure, "wall", graph->walls);
    fputs("</g>\n", figure->sheet.out);
    draw_edges(figure, "open", graph->open_doors);
    draw_edges(figure, "closed", graph->closed_doors);
}

/* Marks the stretches where the speed is under these shares of the highest. */
static void draw_paces(drawing *figure, const muster_path_info *path)
{
    static const struct {
        const char *class;
        double share;
    } paces[] = {{"pace1", 0.9}, {"pace0", 0.5}};
    double top = 0;
    for (size_t i = 0; i < path->point_count; i++)
        top = fmax(top, path->speeds[i]);
    for (size_t pace = 0; pace < MUSTER_COUNT_OF(paces); pace++) {
        begin_path(figure, paces[pace].class, "");
        for (size_t i = 1; i < path->point_count; i++) {
            if (fmax(path->speeds[i - 1], path->speeds[i]) >= paces[pace].share * top)
                continue;
            draw_to(figure, path->points[i - 1], false);
            draw_to(figure, path->points[i], true);
        }
        end_path(figure);
    }
}

static void draw_way(drawing *figure, const muster_path_info *path)
{
    bool alone = !*figure->many;
    if (alone)
        draw_line(figure, "casing", path->points, path->point_count);
    draw_line(figure, "way", path->points, path->point_count);
    if (path->speeds)
        draw_paces(figure, path);
    else if (alone && path->point_count <= FEW_CORNERS)
        for (size_t i = 1; i + 1 < path->point_count; i++)
            draw_dot(figure, "corner", path->points[i]);
}

/* Those parts of it that are on the floor where it starts. */
static void draw_stretches(drawing *figure, const muster_path_info *path)
{
    for (size_t first = 0, end = 0; first < path->point_count; first = end + 1) {
        for (end = first;
             end < path->point_count && picture_shows_floor(figure->picture, path->floors[end]);)
            end++;
        if (end > first)
            draw_way(figure,
                     &(muster_path_info){.point_count = end - first,
                                         .points = path->points + first,
                                         .speeds = path->speeds ? path->speeds + first : NULL});
    }
}

static void draw_query(drawing *figure, muster_path_ends ends, const muster_path_info *path)
{
    bool ends_here = picture_shows_floor(figure->picture, figure->picture->options->to_floor);
    if (path->point_count) {
        draw_stretches(figure, path);
        ends = (muster_path_ends){path->points[0], path->points[path->point_count - 1]};
    } else if (ends_here) {
        draw_line(figure, "miss", (muster_vector[]){ends.from, ends.to}, 2);
    }
    if (!*figure->many)
        draw_dot(figure, "halo", ends.from);
    draw_dot(figure, "start", ends.from);
    if (!ends_here)
        return;
    if (!*figure->many)
        draw_dot(figure, "halo", ends.to);
    draw_dot(figure, "goal", ends.to);
    if (!isnan(path->nearest.x))
        draw_dot(figure, "nearest", path->nearest);
}

static shape_box bounds(const drawing *figure)
{
    const muster_graph_drawing *graph = figure->picture->graph;
    shape_box box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 2 * graph->walls.count; i++) {
        double x = graph->walls.points[i].x, y = figure->y_sign * graph->walls.points[i].y;
        box = (shape_box){fmin(box.min_x, x), fmin(box.min_y, y), fmax(box.max_x, x),
                          fmax(box.max_y, y)};
    }
    return box;
}

void picture_write(FILE *out, const path_picture *picture)
{
    drawing figure = {.picture = picture,
                      .y_sign = picture->graph->is_map ? -1 : 1,
                      .many = picture->count > 1 ? " many" : ""};
    figure.sheet = canvas_fit(out, bounds(&figure), (canvas_point){PAGE_WIDTH_PX, PAGE_HEIGHT_PX});
    canvas_point size = figure.sheet.size;
    long ground_width = (size.x > LEAST_WIDTH ? size.x : LEAST_WIDTH) + 2L * PADDING;
    long ground_height = size.y + 2L * PADDING;
    long width = ground_width + 2L * MARGIN, height = HEAD + ground_height + FOOT;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%ld\" height=\"%ld\" "
            "viewBox=\"0 0 %ld %ld\">\n<style>\n%s</style>\n"
            "<rect class=\"page\" width=\"100%%\" height=\"100%%\"/>\n"
            "<rect class=\"ground\" x=\"%d\" y=\"%d\" width=\"%ld\" height=\"%ld\" rx=\"80\"/>\n",
            width / UNITS_PER_PIXEL, height / UNITS_PER_PIXEL, width, height, picture_style, MARGIN,
            HEAD, ground_width, ground_height);
    caption_write_heading(&figure.sheet, picture, shows_cells(&figure));
    fprintf(out, "<g id=\"plan\" transform=\"translate(%ld %d)\">\n", (width - size.x) / 2,
            HEAD + PADDING);
    draw_plan(&figure);
    for (size_t i = 0; i < picture->count; i++)
        if (picture->paths[i].status != MUSTER_PATH_INVALID)
            draw_query(&figure, picture->ends[i], &picture->paths[i]);
    fputs("</g>\n", out);
    caption_write_legend(&figure.sheet, picture, width, height - MARGIN);
    fputs("</svg>\n", out);
}
