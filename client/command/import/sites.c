/* Exits, doors, and the areas where people start. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "client/command/import/draft.h"

static const double PORCH_M = 0.5, ASSUMED_PER_M2 = 1;

static figure shifted(figure line, double leftwards)
{
    const muster_vector a = figure_vertex(line, 0), b = figure_vertex(line, 1);
    const double scale = leftwards / figure_length(line);
    const double dx = (a.y - b.y) * scale, dy = (b.x - a.x) * scale;
    return figure_line((muster_vector[]){{a.x + dx, a.y + dy}, {b.x + dx, b.y + dy}}, 2);
}

/* 1 or -1 if the outside is on the line's left or right alone, and otherwise 0. */
static int outer_side(figure line, figure outline)
{
    const double probe_m = 0.2;
    const bool left =
        figure_distance(figure_point(figure_anchor(shifted(line, probe_m))), outline) > 0;
    const bool right =
        figure_distance(figure_point(figure_anchor(shifted(line, -probe_m))), outline) > 0;
    return left - right;
}

typedef struct {
    draft *work;
    figure outline;
    figure_pile porches, gaps;
    size_t skipped;
} openings;

/* An exit on a wall would pass three times what its door does, so it moves to a porch's end. */
static void add_opening(openings *all, figure line, site_type type, bool may_become_exit)
{
    if (figure_vertex_count(line) != 2 || figure_length(line) < SLOPPY_M) {
        if (type == SITE_EXIT)
            draft_add_site(all->work, type, line);
        all->skipped += type == SITE_DOOR;
        return;
    }
    const double half_wall = all->work->thickness / 2 + SLOPPY_M;
    const int outward = outer_side(line, all->outline);
    if (outward && type == SITE_DOOR && !may_become_exit) {
        all->skipped++;
        return;
    }
    figure_pile_add(&all->gaps, figure_grown(line, half_wall));
    site *added = draft_add_site(all->work, outward ? SITE_EXIT : type, line);
    if (outward) {
        const double depth = half_wall + PORCH_M, overlap = 0.2;
        added->shape = shifted(line, outward * depth);
        figure_pile_add(&all->porches, figure_grown(shifted(line, outward * (depth - overlap) / 2),
                                                    (depth + overlap) / 2));
    }
}

void sites_add_openings(draft *work, figure outline, figure *porches, figure *gaps)
{
    openings all = {.work = work, .outline = outline};
    const role_shapes exits = draft_shapes(work, ROLE_EXITS);
    for (size_t i = 0; i < figure_count(exits.areas); i++)
        draft_add_site(work, SITE_EXIT, figure_part(exits.areas, i));
    for (size_t i = 0; i < figure_count(exits.lines); i++)
        add_opening(&all, figure_part(exits.lines, i), SITE_EXIT, true);

    const bool has_exits = work->site_counts[SITE_EXIT] > 0;
    figure doors = draft_elements(work, ROLE_DOORS, GEOS_LINESTRING);
    for (size_t i = 0; i < figure_count(doors); i++)
        add_opening(&all, figure_part(doors, i), SITE_DOOR, !has_exits);

    if (!has_exits && work->site_counts[SITE_EXIT] > 0)
        draft_assume(work, "The doors in the outline are the exits: %zu.",
                     work->site_counts[SITE_EXIT]);
    if (all.porches.count > 0)
        draft_assume(work,
                     "An exit drawn across the outline lies %g m beyond it, so that people "
                     "pass the opening.",
                     PORCH_M);
    if (all.skipped > 0)
        draft_assume(work,
                     "Door lines that are curved, or in the outline but no exit, are left "
                     "out: %zu.",
                     all.skipped);
    *porches = figure_areas(figure_merge(figure_pile_up(&all.porches)));
    *gaps = figure_areas(figure_merge(figure_pile_up(&all.gaps)));
}

/* Takes one "key=value" of JuPedSim's. False if it is not understood. */
static bool set_parameter(site *start, const char *line)
{
    char key[32], *end = NULL;
    int used = 0;
    if (sscanf(line, " %31[^= ] =%n", key, &used) != 1 || used == 0)
        return false;
    const double value = strtod(line + used, &end);
    if (end == line + used || end[strspn(end, " \r")] || !(value >= 0 && value < 1e9))
        return false;
    if (strcasecmp(key, "number") == 0 && value == floor(value)) {
        start->count = (long)value;
        start->count_is_assumed = false;
    } else if (strcasecmp(key, "radius") == 0) {
        start->radius = value;
    } else if (strcasecmp(key, "v0") == 0) {
        start->speed = value;
    } else {
        return false;
    }
    return true;
}

static void read_label(draft *work, const element *label)
{
    site *start = NULL;
    double nearest_m = 1;
    for (size_t i = 0; i < work->sites.count; i++) {
        site *one = &work->sites.items[i];
        const double distance = figure_distance(one->shape, label->shape);
        if (one->type == SITE_START && distance < nearest_m)
            start = one, nearest_m = distance;
    }
    const muster_vector at = figure_anchor(label->shape);
    char *text = muster_copy_text(label->text), *rest = text;
    for (const char *line; (line = strtok_r(rest, "\n", &rest));)
        if (!start || !set_parameter(start, line))
            draft_assume(work, "The text '%s' at (%.1f, %.1f) is left out: %s.", line, at.x, at.y,
                         start ? "it sets no number, radius or v0" : "it is in no start area");
    free(text);
}

static muster_status add_areas(draft *work, layer_role role, site_type type, muster_error *error)
{
    const role_shapes drawn = draft_shapes(work, role);
    if (!figure_is_empty(drawn.lines)) {
        const muster_vector end = figure_vertex(figure_part(drawn.lines, 0), 0);
        return muster_reject(error, ((muster_source){work->sketch.path, 0}),
                             "the edge of a %s is open at (%.2f, %.2f) m; close it",
                             type == SITE_START ? "start area" : "waypoint", end.x, end.y);
    }
    for (size_t i = 0; i < figure_count(drawn.areas); i++) {
        site *added = draft_add_site(work, type, figure_part(drawn.areas, i));
        const double floor_m2 = figure_area(figure_within(added->shape, work->plan));
        added->count = lround(fmax(1, ASSUMED_PER_M2 * floor_m2));
        added->count_is_assumed = type == SITE_START;
    }
    return MUSTER_OK;
}

muster_status sites_add_people(draft *work, muster_error *error)
{
    MUSTER_TRY(add_areas(work, ROLE_WAYPOINTS, SITE_PLACE, error));
    MUSTER_TRY(add_areas(work, ROLE_PEOPLE, SITE_START, error));
    for (size_t i = 0; i < work->sketch.elements.count; i++) {
        const element *item = &work->sketch.elements.items[i];
        if (item->text && element_role(&work->sketch, item) == ROLE_PARAMETERS)
            read_label(work, item);
    }
    size_t assumed = 0;
    for (size_t i = 0; i < work->sites.count; i++)
        assumed += work->sites.items[i].count_is_assumed;
    if (assumed > 0)
        draft_assume(work,
                     "Start areas with no head count get %g person a square metre: %zu. Set "
                     "their 'count'.",
                     ASSUMED_PER_M2, assumed);
    if (work->site_counts[SITE_START] > 0)
        draft_assume(work, "People set off at once, and at the default speed unless v0 is given.");
    else
        draft_assume(work, "Nobody is drawn: add 'groups'.");
    if (work->site_counts[SITE_EXIT] == 0)
        draft_assume(work, "No exit is drawn: add 'exits'.");
    return MUSTER_OK;
}
