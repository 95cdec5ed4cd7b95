#include "client/results/report/canvas.h"

#include <math.h>

canvas canvas_fit(FILE *out, shape_box box, canvas_point room_px)
{
    double width_m = fmax(box.max_x - box.min_x, 1e-3),
           height_m = fmax(box.max_y - box.min_y, 1e-3);
    double scale =
        UNITS_PER_PIXEL * fmin((double)room_px.x / width_m, (double)room_px.y / height_m);
    canvas_point size = {lround(fmax(1, width_m * scale)), lround(fmax(1, height_m * scale))};
    return (canvas){.out = out, .box = box, .units_per_m = scale, .size = size};
}

canvas_point canvas_locate(const canvas *sheet, double x, double y)
{
    return (canvas_point){lround((x - sheet->box.min_x) * sheet->units_per_m),
                          lround((sheet->box.max_y - y) * sheet->units_per_m)};
}

void canvas_draw_to(canvas *sheet, double x, double y, bool from_last)
{
    canvas_point to = canvas_locate(sheet, x, y);
    if (!from_last)
        fprintf(sheet->out, "M%ld %ld", to.x, to.y);
    else if (to.x != sheet->pen.x || to.y != sheet->pen.y)
        fprintf(sheet->out, "l%ld %ld", to.x - sheet->pen.x, to.y - sheet->pen.y);
    sheet->pen = to;
}

/* A line of next to no length, whose round caps make the dot. */
void canvas_draw_dot(canvas *sheet, double x, double y)
{
    canvas_draw_to(sheet, x, y, false);
    fputs("h1", sheet->out);
}

static void draw_to(void *sheet, double x, double y, bool from_last)
{
    canvas_draw_to(sheet, x, y, from_last);
}

void canvas_draw_shape(canvas *sheet, const GEOSGeometry *shape)
{
    shape_trace(shape, draw_to, sheet);
}
