/* Exits and doors, and what they do to the walls and the outline. */
#include <math.h>

#include "client/command/import/draft.h"

static const double PORCH_M = 0.5;

static figure shifted(figure line, double leftwards)
{
    const muster_vector a = figure_vertex(line, 0), b = figure_vertex(line, 1);
    const double scale = leftwards / figure_length(line);
    const double dx = (a.y - b.y) * scale, dy = (b.x - a.x) * scale;
    return figure_line((muster_vector[]){{a.x + dx, a.y + dy}, {b.x + dx, b.y + dy}}, 2);
}

/* What the line sweeps between two shifts. */
static figure band(figure line, double from, double to)
{
    return figure_grown(shifted(line, (from + to) / 2), fabs(to - from) / 2);
}

static bool lies_beside(figure line, double leftwards, figure shape)
{
    return figure_distance(figure_point(figure_anchor(shifted(line, leftwards))), shape) == 0;
}

typedef struct {
    draft *work;
    figure outline, walls;
    figure_pile porches, gaps;
    size_t skipped;
} openings;

/* How far to cut to the left (1) or right (-1), so as to get through the wall. */
static double depth_of_cut(const openings *all, figure line, int side)
{
    const double least = all->work->thickness / 2 + SLOPPY_M;
    for (int steps = 0; steps * SLOPPY_M < THICKEST_WALL_M; steps++)
        if (!lies_beside(line, side * (least + steps * SLOPPY_M), all->walls))
            return least + steps * SLOPPY_M;
    return least;
}

/* An exit on a wall would pass three times what its door does, so it moves to a porch's end. */
static void add_opening(openings *all, figure drawn, site_type type, bool may_become_exit)
{
    figure line = figure_keep(GEOSSimplify(drawn, 0.005));
    if (draft_has_site(all->work, SITE_EXIT, line) || draft_has_site(all->work, type, line))
        return;
    if (figure_vertex_count(line) != 2 || figure_length(line) < SLOPPY_M) {
        if (type == SITE_EXIT)
            draft_add_site(all->work, type, drawn);
        all->skipped += type == SITE_DOOR;
        return;
    }
    const double left = depth_of_cut(all, line, 1), right = depth_of_cut(all, line, -1);
    const double overlap = 0.2;
    const int outward = lies_beside(line, -fmax(right, overlap), all->outline) -
                        lies_beside(line, fmax(left, overlap), all->outline);
    if (outward && type == SITE_DOOR && !may_become_exit) {
        all->skipped++;
        return;
    }
    figure_pile_add(&all->gaps, band(line, -right, left));
    site *added = draft_add_site(all->work, outward ? SITE_EXIT : type, line);
    if (outward) {
        const double depth = (outward > 0 ? left : right) + PORCH_M;
        added->shape = shifted(line, outward * depth);
        figure_pile_add(&all->porches, band(line, -outward * overlap, outward * depth));
    }
}

void openings_add(draft *work, figure outline, figure walls, figure *porches, figure *gaps)
{
    openings all = {.work = work, .outline = outline, .walls = walls};
    const role_shapes exits = draft_shapes(work, ROLE_EXITS);
    for (size_t i = 0; i < figure_count(exits.areas); i++)
        if (!draft_has_site(work, SITE_EXIT, figure_part(exits.areas, i)))
            draft_add_site(work, SITE_EXIT, figure_part(exits.areas, i));
    for (size_t i = 0; i < figure_count(exits.lines); i++)
        add_opening(&all, figure_part(exits.lines, i), SITE_EXIT, true);

    const bool has_exits = work->site_counts[SITE_EXIT] > 0;
    for (size_t i = 0; i < figure_count(work->doors); i++)
        add_opening(&all, figure_part(work->doors, i), SITE_DOOR, !has_exits);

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

void openings_check(draft *work)
{
    const double step_m = 0.15;
    for (size_t i = 0; i < work->sites.count; i++) {
        const site *door = &work->sites.items[i];
        if (door->type != SITE_DOOR || (lies_beside(door->shape, step_m, work->plan) &&
                                        lies_beside(door->shape, -step_m, work->plan)))
            continue;
        const muster_vector at = figure_anchor(door->shape);
        draft_assume(work, "Nobody can pass %s, at (%.1f, %.1f): an obstacle or a wall blocks it.",
                     door->name, at.x, at.y);
    }
}
