/* Waypoints, and the areas where people start. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "client/command/import/draft.h"

static const double ASSUMED_PER_M2 = 1;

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
        /* Where several hold it, the smallest. */
        const double distance =
            figure_distance(one->shape, label->shape) + 1e-9 * figure_area(one->shape);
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
        if (draft_has_site(work, type, figure_part(drawn.areas, i)))
            continue;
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
                     "Start areas with no head count: %zu. Each gets %g person a square metre; "
                     "set its 'count'.",
                     assumed, ASSUMED_PER_M2);
    if (work->site_counts[SITE_START] > 0)
        draft_assume(work, "People set off at once, and at the default speed unless v0 is given.");
    else
        draft_assume(work, "Nobody is drawn: add 'groups'.");
    if (work->site_counts[SITE_EXIT] == 0)
        draft_assume(work, "No exit is drawn: add 'exits'.");
    return MUSTER_OK;
}
