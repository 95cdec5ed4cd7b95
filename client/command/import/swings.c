/* Doors as architects draw them: an arc round the hinge, and a leaf that stands open. The opening
 * is one of the arc's two outer radii, and the leaf the other. */
#include <math.h>

#include "client/command/import/draft.h"

static const double TOUCH_M = 0.15; /* Frames and leaves are thinner. */

typedef struct {
    muster_vector hinge, tips[2];
    double radius;
} swing;

typedef MUSTER_ARRAY(swing) swing_list;

static double apart(muster_vector a, muster_vector b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static muster_vector centre_of(muster_vector a, muster_vector b, muster_vector c)
{
    const double bx = b.x - a.x, by = b.y - a.y, cx = c.x - a.x, cy = c.y - a.y;
    const double b2 = bx * bx + by * by, c2 = cx * cx + cy * cy, d = 2 * (bx * cy - by * cx);
    return (muster_vector){a.x + (cy * b2 - by * c2) / d, a.y + (bx * c2 - cx * b2) / d};
}

static bool is_short(figure line, size_t segment)
{
    return apart(figure_vertex(line, segment), figure_vertex(line, segment + 1)) < TOUCH_M;
}

/* The leaf may be part of the same line, so the arc is its run of short segments. */
static bool scan_swing(figure line, swing *found)
{
    size_t first = 0, last = figure_vertex_count(line) - 1;
    while (first < last && !is_short(line, first))
        first++;
    while (last > first && !is_short(line, last - 1))
        last--;
    const muster_vector a = figure_vertex(line, first), b = figure_vertex(line, last);
    const muster_vector hinge = centre_of(a, figure_vertex(line, (first + last) / 2), b);
    *found = (swing){hinge, {a, b}, apart(hinge, a)};
    bool is_round = last - first >= 4 && found->radius > 0.25 && found->radius < 2.2;
    for (size_t i = first; i <= last && is_round; i++)
        is_round = fabs(apart(hinge, figure_vertex(line, i)) - found->radius) < 0.01;
    return is_round && apart(a, b) < 1.6 * found->radius; /* Little over a quarter turn. */
}

/* The other half of a double door, if this tip meets one; or NULL. */
static const swing *partner_at(const swing_list *all, const swing *one, muster_vector tip)
{
    for (const swing *other = all->items; other < all->items + all->count; other++)
        if (fmin(apart(tip, other->tips[0]), apart(tip, other->tips[1])) < TOUCH_M &&
            apart(one->hinge, other->hinge) > one->radius + other->radius - SLOPPY_M)
            return other;
    return NULL;
}

static bool touches(muster_vector point, figure shape, double within)
{
    return figure_distance(figure_point(point), shape) < within;
}

/* 0 if the door cannot shut here. A gap in the wall counts for more than the lack of a leaf. */
static int likelihood(const swing *one, muster_vector tip, figure walls, figure lines)
{
    const muster_vector middle = {(one->hinge.x + tip.x) / 2, (one->hinge.y + tip.y) / 2};
    if (!touches(tip, walls, TOUCH_M))
        return 0;
    return 1 + 2 * !touches(middle, walls, TOUCH_M) + !touches(middle, lines, SLOPPY_M);
}

/* False if it cannot be told. */
static bool add_opening(const swing_list *all, const swing *one, figure walls, figure lines,
                        figure_pile *openings)
{
    int scores[2];
    for (int i = 0; i < 2; i++) {
        const swing *partner = partner_at(all, one, one->tips[i]);
        if (partner && partner > one)
            figure_pile_add(openings,
                            figure_line((muster_vector[]){one->hinge, partner->hinge}, 2));
        if (partner)
            return true;
        scores[i] = likelihood(one, one->tips[i], walls, lines);
    }
    if (scores[0] == scores[1])
        return false;
    const muster_vector ends[] = {one->hinge, one->tips[scores[1] > scores[0]]};
    figure_pile_add(openings, figure_line(ends, 2));
    return true;
}

static bool is_part_of(figure line, const swing *one)
{
    bool is_within = true;
    for (size_t i = 0; i < figure_vertex_count(line) && is_within; i++)
        is_within = apart(figure_vertex(line, i), one->hinge) < one->radius + TOUCH_M;
    if (!is_within)
        return false;
    const muster_vector corners[] = {one->tips[0], one->hinge, one->tips[1]};
    return touches(figure_anchor(line), figure_line(corners, 3), TOUCH_M);
}

static figure all_walls(const draft *work)
{
    figure_pile walls = {0};
    for (size_t i = 0; i < work->sketch.elements.count; i++) {
        const element *item = &work->sketch.elements.items[i];
        const layer_role role = element_role(&work->sketch, item);
        if (role == ROLE_WALKABLE && figure_is(item->shape, GEOS_POLYGON))
            figure_pile_add(&walls, figure_keep(GEOSBoundary(item->shape)));
        else if (role == ROLE_WALKABLE || role == ROLE_WALLS || role == ROLE_OBSTACLES)
            figure_pile_add(&walls, item->shape);
    }
    return figure_pile_up(&walls);
}

figure swings_shut(draft *work, figure lines)
{
    swing_list all = {0};
    figure_pile others = {0}, openings = {0};
    for (size_t i = 0; i < figure_count(lines); i++) {
        swing found;
        if (scan_swing(figure_part(lines, i), &found))
            MUSTER_PUSH(all, found);
        else
            figure_pile_add(&others, figure_part(lines, i));
    }
    figure rest = figure_pile_up(&others);
    if (all.count == 0)
        return rest;
    figure walls = all_walls(work);
    for (const swing *one = all.items; one < all.items + all.count; one++)
        if (!add_opening(&all, one, walls, lines, &openings))
            draft_assume(work,
                         "The door hinged at (%.1f, %.1f) is left out, since it is unclear where "
                         "it shuts. Draw a line across its opening in place of the arc.",
                         one->hinge.x, one->hinge.y);
    if (openings.count > 0)
        draft_assume(work,
                     "Doors drawn by their swing are as wide as their leaves: %zu. A clear width "
                     "is less.",
                     openings.count);
    for (size_t i = 0; i < figure_count(rest); i++) {
        bool is_leaf = false;
        for (size_t k = 0; k < all.count && !is_leaf; k++)
            is_leaf = is_part_of(figure_part(rest, i), &all.items[k]);
        if (!is_leaf)
            figure_pile_add(&openings, figure_part(rest, i));
    }
    free(all.items);
    return figure_pile_up(&openings);
}
