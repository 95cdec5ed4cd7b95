#include "client/command/paths/picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "client/results/report/canvas.h"
#include "client/results/report/page.h"
#include "picture_style.h"

const char *const graph_words[] = {"", "grid", "quadtree", "navmesh", NULL};
const char *const planner_words[] = {"shortest", "astar", "theta", "phi", "cone", NULL};

/* In the canvas's units. */
enum { MARGIN = 200, PADDING = 200, HEAD = 720, FOOT = 480, LEAST_WIDTH = 8600, LEAST_CELL = 30 };
enum { FINE_FIGURES = 5000, FEW_CORNERS = 60 };

typedef struct {
    const path_picture *picture;
    canvas sheet;
    double y_sign;    /* The canvas's y grows upwards. */
    const char *many; /* A class, for more than one path. */
} drawing;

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

static bool is_drawn(const drawing *figure, const char *floor)
{
    const char *drawn = figure->picture->options->floor;
    return !drawn || !floor || strcmp(floor, drawn) == 0;
}

/* Those parts of it that are on the floor where it starts. */
static void draw_stretches(drawing *figure, const muster_path_info *path)
{
    for (size_t first = 0, end = 0; first < path->point_count; first = end + 1) {
        for (end = first; end < path->point_count && is_drawn(figure, path->floors[end]);)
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
    bool ends_here = is_drawn(figure, figure->picture->options->to_floor);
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

static size_t count_with(const path_picture *picture, muster_path_status status)
{
    size_t count = 0;
    for (size_t i = 0; i < picture->count; i++)
        count += picture->paths[i].status == status;
    return count;
}

static void write_heading(const drawing *figure)
{
    const path_picture *picture = figure->picture;
    const muster_graph_drawing *graph = picture->graph;
    FILE *out = figure->sheet.out;
    fprintf(out, "<text class=\"title\" x=\"%d\" y=\"330\">", MARGIN);
    text_write_html(out, picture->title);
    if (picture->options->floor) {
        fputs(", on ", out);
        text_write_html(out, picture->options->floor);
    }
    if (!is_drawn(figure, picture->options->to_floor)) {
        fputs(", towards ", out);
        text_write_html(out, picture->options->to_floor);
    }
    if (picture->asked != 1)
        fprintf(out, ": %s of %s found", text_count(count_with(picture, MUSTER_PATH_FOUND)).text,
                text_count(picture->count).text);
    else if (picture->paths->status == MUSTER_PATH_FOUND)
        fprintf(out, ": %s m", text_number(picture->paths->length, 2).text);
    else
        fprintf(out, ": %s", muster_path_status_name(picture->paths->status));
    if (picture->count < picture->asked)
        fprintf(out, ", an even sample of %s", text_count(picture->asked).text);

    fprintf(out, "</text>\n<text x=\"%d\" y=\"560\">%s on the %s", MARGIN,
            planner_words[picture->options->planner],
            graph->graph <= MUSTER_GRAPH_NAVMESH ? graph_words[graph->graph] : "graph");
    if (graph->cell_size > 0)
        fprintf(out, " · cells of %g m", graph->cell_size);
    fprintf(out, " · radius %g m%s%s</text>\n", picture->options->radius,
            picture->options->flags & MUSTER_SMOOTH ? " · smoothed" : "",
            shows_cells(figure) ? "" : " · the cells are too many to show");
}

static void write_legend(const drawing *figure, long width, long y)
{
    const path_picture *picture = figure->picture;
    const muster_graph_drawing *graph = picture->graph;
    size_t found = count_with(picture, MUSTER_PATH_FOUND);
    bool paced = found && picture->paths->speeds;
    const struct {
        bool shown;
        const char *class, *stroke, *words;
    } keys[] = {
        {true, "start", "m90 0h1", "start"},
        {is_drawn(figure, picture->options->to_floor), "goal", "m90 0h1", "goal"},
        {found > 0, "way", "h150", "path"},
        {paced, "pace1", "h150", "slower"},
        {paced, "pace0", "h150", "under half speed"},
        {found + count_with(picture, MUSTER_PATH_INVALID) < picture->count, "miss", "h160",
         "no path"},
        {picture->count && !isnan(picture->paths->nearest.x), "nearest", "m90 0h1", "nearest"},
        {graph->open_doors.count > 0, "open", "h170", "open door"},
        {graph->closed_doors.count > 0, "closed", "h140", "closed door"},
        {picture->options->radius > 0 || (graph->boxes.count && !graph->is_map), "floor",
         "m30 -60h130v120h-130z", "off the graph"},
    };
    FILE *out = figure->sheet.out;
    long x = MARGIN;
    for (size_t i = 0; i < MUSTER_COUNT_OF(keys); i++) {
        if (!keys[i].shown)
            continue;
        fprintf(out, "<path class=\"%s\" d=\"M%ld %ld%s\"/><text x=\"%ld\" y=\"%ld\">%s</text>\n",
                keys[i].class, x, y - 40, keys[i].stroke, x + 220, y, keys[i].words);
        x += 380 + 60 * (long)strlen(keys[i].words);
    }
    double bar_m = report_round_step(1000 / figure->sheet.units_per_m);
    long bar = lround(bar_m * figure->sheet.units_per_m), left = width - MARGIN - bar;
    fprintf(out, "<path class=\"bar\" d=\"M%ld 500v60h%ldv-60\"/>\n", left, bar);
    fprintf(out, "<text x=\"%ld\" y=\"560\" text-anchor=\"end\">%g m</text>\n", left - 70, bar_m);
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
    write_heading(&figure);
    fprintf(out, "<g id=\"plan\" transform=\"translate(%ld %d)\">\n", (width - size.x) / 2,
            HEAD + PADDING);
    draw_plan(&figure);
    for (size_t i = 0; i < picture->count; i++)
        if (picture->paths[i].status != MUSTER_PATH_INVALID)
            draw_query(&figure, picture->ends[i], &picture->paths[i]);
    fputs("</g>\n", out);
    write_legend(&figure, width, height - MARGIN);
    fputs("</svg>\n", out);
}
