#include "client/results/report/drawing.h"

#include <math.h>
#include <string.h>

#include "client/results/report/page.h"

enum { FINE_PLAN_POINTS = 5000, MAX_LABELS = 40 };
enum { LABEL_HEIGHT_PX = 20, LABEL_GAP_PX = 6, LABEL_MOST_WIDTH_PX = 160 };

static const canvas_point ROOM_PX[] = {[FULL_WIDTH] = {PAGE_WIDTH_PX, PAGE_HEIGHT_PX},
                                       [HALF_WIDTH] = {440, 440},
                                       [THUMBNAIL] = {124, 124}};

static bool is_here(const drawing *figure, const char *floor)
{
    return !*floor || strcmp(floor, figure->floor->name) == 0;
}

/* Not all of one that reaches far beyond the plan. */
static void add_landmark(drawing *figure, landmark mark, const char *wkt)
{
    shape_box plan = shape_bounds(figure->plan);
    double margin = 0.05 * fmax(plan.max_x - plan.min_x, plan.max_y - plan.min_y);
    mark.shape = shape_read_within(wkt, (shape_box){plan.min_x - margin, plan.min_y - margin,
                                                    plan.max_x + margin, plan.max_y + margin});
    if (mark.shape)
        MUSTER_PUSH(figure->landmarks, mark);
}

static void add_sites(drawing *figure, muster_site_kind kind)
{
    const muster_description *description = figure->results->description;
    for (size_t i = 0; i < description->site_count; i++) {
        const muster_site_info *site = description->sites[i];
        if (site->kind == kind && is_here(figure, site->floor))
            add_landmark(figure, (landmark){site->name, muster_site_kind_name(kind), "", NULL},
                         site->wkt);
    }
}

/* In the order in which they get room for a label. */
static void find_landmarks(drawing *figure)
{
    const muster_description *description = figure->results->description;
    add_sites(figure, MUSTER_SITE_EXIT);
    for (size_t i = 0; i < description->floor_count; i++) {
        const char *name = description->floors[i]->name;
        const muster_stair_info *stair = description->floors[i]->stair;
        if (stair && (is_here(figure, stair->top->floor) || is_here(figure, name)))
            add_landmark(figure, (landmark){name, "stair", " ↓", NULL}, stair->top->wkt);
        if (stair && is_here(figure, stair->bottom->floor))
            add_landmark(figure, (landmark){name, "stair", " ↑", NULL}, stair->bottom->wkt);
    }
    add_sites(figure, MUSTER_SITE_PLACE);
    add_sites(figure, MUSTER_SITE_DOOR);
    for (size_t i = 0; i < description->zone_count; i++) {
        const muster_zone_info *zone = description->zones[i];
        if (is_here(figure, zone->floor))
            add_landmark(figure, (landmark){zone->name, zone->hazard ? "hazard" : "zone", "", NULL},
                         zone->wkt);
    }
}

bool drawing_begin(drawing *figure, FILE *out, const muster_results *results,
                   const muster_floor_info *floor, drawing_size size)
{
    *figure =
        (drawing){.size = size, .results = results, .floor = floor, .plan = shape_read(floor->wkt)};
    if (!figure->plan)
        return false;
    find_landmarks(figure);
    shape_box all = shape_bounds(figure->plan);
    for (size_t i = 0; i < figure->landmarks.count; i++) {
        shape_box box = shape_bounds(figure->landmarks.items[i].shape);
        all = (shape_box){fmin(all.min_x, box.min_x), fmin(all.min_y, box.min_y),
                          fmax(all.max_x, box.max_x), fmax(all.max_y, box.max_y)};
    }
    figure->sheet = canvas_fit(out, all, ROOM_PX[size]);
    const canvas_point extent = figure->sheet.size;
    fprintf(out,
            "<div class=\"ground\" style=\"--width:%ldpx;--aspect:%.4f\">\n<div class=\"plan\">\n"
            "<svg viewBox=\"0 0 %ld %ld\" role=\"img\" aria-label=\"The plan\">\n",
            extent.x / UNITS_PER_PIXEL + 1, (double)extent.x / (double)extent.y, extent.x,
            extent.y);
    return true;
}

static void draw_path(drawing *figure, const char *class, const char *hue,
                      const GEOSGeometry *shape)
{
    fprintf(figure->sheet.out, "<path class=\"%s %s\" d=\"", class, hue);
    canvas_draw_shape(&figure->sheet, shape);
    fputs("\"/>\n", figure->sheet.out);
}

static const char *wall_class(const drawing *figure)
{
    return GEOSGetNumCoordinates(figure->plan) > FINE_PLAN_POINTS ? "wall fine" : "wall";
}

void drawing_add_floor(drawing *figure)
{
    draw_path(figure, "floor", wall_class(figure), figure->plan);
}

void drawing_trim(drawing *figure)
{
    canvas *sheet = &figure->sheet;
    fprintf(sheet->out, "<path class=\"beyond\" d=\"M-20 -20H%ldV%ldH-20Z", sheet->size.x + 20,
            sheet->size.y + 20);
    canvas_draw_shape(sheet, figure->plan);
    fputs("\"/>\n", sheet->out);
    draw_path(figure, "outline", wall_class(figure), figure->plan);
}

void drawing_add_landmarks(drawing *figure)
{
    for (size_t i = figure->landmarks.count; i-- > 0;) {
        const landmark *mark = &figure->landmarks.items[i];
        draw_path(figure, GEOSGeom_getDimensions(mark->shape) == 2 ? "site area" : "site",
                  mark->class, mark->shape);
    }
}

/* One dot for each square of a few pixels that holds anyone, so that no spot goes unmarked. */
static void draw_stuck(drawing *figure, const char *class)
{
    canvas *sheet = &figure->sheet;
    const muster_summary *summary = figure->results->summary;
    const long side = (summary->stuck_count > 2000 ? 6L : 2L) * UNITS_PER_PIXEL;
    long columns = sheet->size.x / side + 1, rows = sheet->size.y / side + 1;
    bool *marked = MUSTER_NEW(bool, (size_t)(columns * rows));
    fprintf(sheet->out, "<path class=\"%s\" d=\"", class);
    for (size_t i = 0; i < summary->stuck_count; i++) {
        const muster_stuck_agent *agent = summary->stuck[i];
        canvas_point at = canvas_locate(sheet, agent->x, agent->y);
        if (!is_here(figure, agent->floor) || at.x < 0 || at.y < 0 || at.x > sheet->size.x ||
            at.y > sheet->size.y)
            continue;
        bool *square = &marked[at.y / side * columns + at.x / side];
        if (!*square)
            canvas_draw_dot(sheet, agent->x, agent->y);
        *square = true;
    }
    fputs("\"/>\n", sheet->out);
    free(marked);
}

void drawing_add_stuck(drawing *figure)
{
    if (figure->results->summary->stuck_count) {
        draw_stuck(figure, "halo");
        draw_stuck(figure, "stuck");
    }
}

void drawing_seal(drawing *figure)
{
    fputs("</svg>\n", figure->sheet.out);
}

/* In pixels, at the page's full width. */
typedef struct {
    double left, top, width;
} label_box;

static bool is_free(label_box box, const label_box *taken, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fabs(box.top - taken[i].top) < LABEL_HEIGHT_PX + 1 &&
            box.left < taken[i].left + taken[i].width && taken[i].left < box.left + box.width)
            return false;
    return true;
}

/* Puts the label above or below its landmark, whichever is nearer the plan's edge and free.
 * Shifting it by the share of the plan that lies to its left keeps it on the page. */
static void write_label(drawing *figure, const landmark *mark, label_box *taken, size_t *count)
{
    const canvas *sheet = &figure->sheet;
    shape_box box = shape_bounds(mark->shape);
    canvas_point top = canvas_locate(sheet, (box.min_x + box.max_x) / 2, box.max_y);
    canvas_point bottom = canvas_locate(sheet, box.min_x, box.min_y);
    double across = (double)top.x / (double)sheet->size.x;
    double width =
        fmin(LABEL_MOST_WIDTH_PX, 16 + 7.5 * (double)strlen(mark->name) + (*mark->sign ? 15 : 0));
    bool below = top.y + bottom.y > sheet->size.y + sheet->size.y / 10;
    for (int attempt = 0; attempt < 4; attempt++, below = !below) {
        double y = (double)(below ? bottom.y : top.y);
        int gap = LABEL_GAP_PX + (attempt < 2 ? 0 : LABEL_HEIGHT_PX + 2);
        int shift = below ? gap : -gap - LABEL_HEIGHT_PX;
        label_box place = {(double)top.x / UNITS_PER_PIXEL - across * width,
                           y / UNITS_PER_PIXEL + shift, width};
        if (!is_free(place, taken, *count))
            continue;
        taken[(*count)++] = place;
        fprintf(sheet->out,
                "<span class=\"label %s\" style=\"left:%.2f%%;top:%.2f%%;"
                "transform:translate(%.0f%%,%dpx)\">",
                mark->class, 100 * across, 100 * y / (double)sheet->size.y, -100 * across, shift);
        text_write_html(sheet->out, mark->name);
        fprintf(sheet->out, "%s</span>\n", mark->sign);
        return;
    }
}

void drawing_pin_labels(drawing *figure)
{
    label_box taken[MAX_LABELS];
    size_t count = 0;
    for (size_t i = 0; i < figure->landmarks.count && count < MAX_LABELS; i++)
        write_label(figure, &figure->landmarks.items[i], taken, &count);
}

void drawing_pin(drawing *figure, const char *class, double x, double y, size_t number)
{
    const canvas *sheet = &figure->sheet;
    canvas_point at = canvas_locate(sheet, x, y);
    fprintf(sheet->out, "<b class=\"pin %s\" style=\"left:%.2f%%;top:%.2f%%\">%zu</b>\n", class,
            100 * (double)at.x / (double)sheet->size.x, 100 * (double)at.y / (double)sheet->size.y,
            number);
}

void drawing_end(drawing *figure)
{
    const canvas *sheet = &figure->sheet;
    double width_m = (double)sheet->size.x / sheet->units_per_m;
    double bar_m = report_round_step(width_m / 5);
    fputs("</div>\n", sheet->out);
    if (figure->size != THUMBNAIL)
        fprintf(sheet->out, "<p class=\"scale\"><i style=\"width:%.2f%%\"></i>%g m</p>\n",
                100 * bar_m / width_m, bar_m);
    fputs("</div>\n", sheet->out);
    for (size_t i = 0; i < figure->landmarks.count; i++)
        GEOSGeom_destroy(figure->landmarks.items[i].shape);
    free(figure->landmarks.items);
    GEOSGeom_destroy(figure->plan);
}
