/* plan.svg: what was made of the drawing, with what was left out of it on top. */
#include <math.h>
#include <string.h>

#include "client/command/import/draft.h"
#include "client/results/report/canvas.h"
#include "client/results/text.h"
#include "import_style.h"

/* In the canvas's units. */
enum { MARGIN = 200, PADDING = 400, HEAD = 720, FOOT = 480, LEAST_WIDTH = 7000, MOST_NAMES = 60 };

static const char *const site_classes[SITE_TYPE_COUNT] = {"exit", "door", "waypoint", "start"};

static void draw(canvas *sheet, const char *class, figure shape)
{
    fprintf(sheet->out, "<path class=\"%s\" d=\"", class);
    canvas_draw_shape(sheet, shape);
    fputs("\"/>\n", sheet->out);
}

static figure left_out(const draft *work, shape_box box)
{
    figure_pile near = {0};
    for (size_t i = 0; i < work->sketch.elements.count; i++) {
        const element *item = &work->sketch.elements.items[i];
        if (element_role(&work->sketch, item) == ROLE_UNKNOWN &&
            !figure_is(item->shape, GEOS_POINT))
            figure_pile_add(&near, figure_keep(GEOSClipByRect(item->shape, box.min_x, box.min_y,
                                                              box.max_x, box.max_y)));
    }
    return figure_pile_up(&near);
}

static void draw_trip(canvas *sheet, const draft *work, const site *start)
{
    muster_vector at = figure_anchor(start->shape);
    fputs("<path class=\"journey\" d=\"", sheet->out);
    canvas_draw_to(sheet, at.x, at.y, false);
    for (size_t i = start->trip.count; i > 0; i--) {
        at = figure_anchor(work->sites.items[start->trip.items[i - 1]].shape);
        canvas_draw_to(sheet, at.x, at.y, true);
    }
    fputs("\"/>\n", sheet->out);
}

static void write_name(canvas *sheet, const site *one)
{
    const muster_vector anchor = figure_anchor(one->shape);
    const canvas_point at = canvas_locate(sheet, anchor.x, anchor.y);
    const long y = at.y + (one->type == SITE_EXIT ? -120 : one->type == SITE_DOOR ? 200 : 40);
    for (int pass = 0; pass < 2; pass++) {
        fprintf(sheet->out, "<text class=\"name%s\" x=\"%ld\" y=\"%ld\">%s", pass ? "" : " halo",
                at.x, y, one->name);
        if (one->type == SITE_START)
            fprintf(sheet->out, ": %ld", one->count);
        fputs("</text>\n", sheet->out);
    }
}

static void draw_sites(canvas *sheet, const draft *work)
{
    const site *end = work->sites.items + work->sites.count;
    for (const site *one = work->sites.items; one < end; one++) {
        draw(sheet, site_classes[one->type], one->shape);
        if (one->trip.count > 0)
            draw_trip(sheet, work, one);
    }
    for (const site *one = work->sites.items; one < end; one++)
        if (work->site_counts[one->type] <= MOST_NAMES)
            write_name(sheet, one);
}

static void write_key(FILE *out, long *x, long y, const char *class, const char *words)
{
    fprintf(
        out,
        "<path class=\"%s\" d=\"M%ld %ldh120v-90h-120z\"/><text x=\"%ld\" y=\"%ld\">%s</text>\n",
        class, *x, y, *x + 190, y, words);
    *x += 380 + 60 * (long)strlen(words);
}

static void write_heading(const canvas *sheet, const draft *work)
{
    const shape_box box = sheet->box;
    fprintf(sheet->out, "<text class=\"title\" x=\"%d\" y=\"340\">", MARGIN);
    text_write_html(sheet->out, basename(work->sketch.path));
    fprintf(sheet->out,
            "</text>\n<text x=\"%d\" y=\"560\">%.1f × %.1f m, from (%.1f, %.1f) at the lower left; "
            "%s m² walkable</text>\n",
            MARGIN, box.max_x - box.min_x, box.max_y - box.min_y, box.min_x, box.min_y,
            text_count((uint64_t)llround(figure_area(work->plan))).text);
}

char *picture_text(const draft *work)
{
    text_stream text;
    FILE *out = text_stream_open(&text);
    canvas sheet =
        canvas_fit(out, shape_bounds(work->plan), (canvas_point){PAGE_WIDTH_PX, PAGE_HEIGHT_PX});
    const long ground_width =
        (sheet.size.x > LEAST_WIDTH ? sheet.size.x : LEAST_WIDTH) + 2L * PADDING;
    const long ground_height = sheet.size.y + 2L * PADDING;
    const long width = ground_width + 2L * MARGIN, height = HEAD + ground_height + FOOT;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%ld\" height=\"%ld\" "
            "viewBox=\"0 0 %ld %ld\">\n<style>\n%s</style>\n"
            "<rect class=\"page\" width=\"100%%\" height=\"100%%\"/>\n"
            "<rect class=\"ground\" x=\"%d\" y=\"%d\" width=\"%ld\" height=\"%ld\" rx=\"80\"/>\n",
            width / UNITS_PER_PIXEL, height / UNITS_PER_PIXEL, width, height, import_style, MARGIN,
            HEAD, ground_width, ground_height);
    write_heading(&sheet, work);

    figure unused = left_out(work, sheet.box);
    fprintf(out, "<g transform=\"translate(%ld %d)\">\n", (width - sheet.size.x) / 2,
            HEAD + PADDING);
    draw(&sheet, "floor", work->plan);
    draw(&sheet, "unused", unused);
    draw_sites(&sheet, work);
    fputs("</g>\n", out);

    long x = MARGIN;
    write_key(out, &x, height - MARGIN, "floor", "walkable");
    for (site_type type = 0; type < SITE_TYPE_COUNT; type++)
        if (work->site_counts[type] > 0)
            write_key(out, &x, height - MARGIN, site_classes[type], site_classes[type]);
    if (!figure_is_empty(unused))
        write_key(out, &x, height - MARGIN, "unused", "left out");
    fputs("</svg>\n", out);
    return text_stream_close(&text);
}
