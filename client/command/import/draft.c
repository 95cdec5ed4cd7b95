#include "client/command/import/draft.h"

#include <math.h>
#include <stdarg.h>

#include "client/results/text.h"

void draft_assume(draft *work, const char *format, ...)
{
    text_stream text;
    va_list values;
    va_start(values, format);
    vfprintf(text_stream_open(&text), format, values);
    va_end(values);
    MUSTER_PUSH(work->assumptions, text_stream_close(&text));
}

site *draft_add_site(draft *work, site_type type, figure shape)
{
    static const char *const words[SITE_TYPE_COUNT] = {"exit", "door", "waypoint", "start"};
    site added = {.type = type, .shape = shape, .drawn = shape};
    snprintf(added.name, sizeof added.name, "%s%zu", words[type], ++work->site_counts[type]);
    MUSTER_PUSH(work->sites, added);
    return &work->sites.items[work->sites.count - 1];
}

bool draft_has_site(const draft *work, site_type type, figure shape)
{
    for (size_t i = 0; i < work->sites.count; i++) {
        const site *one = &work->sites.items[i];
        double farthest = INFINITY;
        if (one->type == type && figure_distance(one->drawn, shape) < SLOPPY_M)
            GEOSHausdorffDistance(one->drawn, shape, &farthest);
        if (farthest < SLOPPY_M)
            return true;
    }
    return false;
}

void draft_release(draft *work)
{
    for (size_t i = 0; i < work->assumptions.count; i++)
        free(work->assumptions.items[i]);
    for (size_t i = 0; i < work->sites.count; i++)
        free(work->sites.items[i].trip.items);
    free((void *)work->assumptions.items);
    free(work->sites.items);
    drawing_release(&work->sketch);
}

figure draft_elements(const draft *work, layer_role role, int type)
{
    figure_pile found = {0};
    for (size_t i = 0; i < work->sketch.elements.count; i++) {
        const element *item = &work->sketch.elements.items[i];
        if (element_role(&work->sketch, item) == role && figure_is(item->shape, type))
            figure_pile_add(&found, item->shape);
    }
    return figure_pile_up(&found);
}

/* Empty unless the line's ends all but meet. */
static figure enclosed_by(figure line)
{
    const size_t count = figure_vertex_count(line);
    const muster_vector ends[] = {figure_vertex(line, count - 1), figure_vertex(line, 0)};
    if (count < 4 || hypot(ends[0].x - ends[1].x, ends[0].y - ends[1].y) > SLOPPY_M)
        return figure_nothing();
    figure_pile ring = {0};
    figure_pile_add(&ring, line);
    figure_pile_add(&ring, figure_line(ends, 2));
    return figure_areas(figure_inside(figure_pile_up(&ring)));
}

/* Adds what each line encloses to `areas`, and returns the others. */
static figure close_up(figure lines, figure_pile *areas)
{
    figure_pile open = {0};
    for (size_t i = 0; i < figure_count(lines); i++) {
        figure line = figure_part(lines, i), inside = enclosed_by(line);
        figure_pile_add(areas, inside);
        if (figure_is_empty(inside))
            figure_pile_add(&open, line);
    }
    return figure_pile_up(&open);
}

role_shapes draft_shapes(const draft *work, layer_role role)
{
    figure_pile areas = {0};
    figure polygons = draft_elements(work, role, GEOS_POLYGON);
    for (size_t i = 0; i < figure_count(polygons); i++)
        figure_pile_add(&areas, figure_areas(figure_keep(GEOSMakeValid(figure_part(polygons, i)))));
    figure open = close_up(draft_elements(work, role, GEOS_LINESTRING), &areas);
    if (!figure_is_empty(open))
        open = close_up(figure_keep(GEOSLineMerge(figure_merge(open))), &areas);
    return (role_shapes){figure_pile_up(&areas), open};
}
