/* The walkable area: an outline, less obstacles and walls. */
#include <math.h>

#include "client/command/import/draft.h"

static const double NARROWEST_WAY_M = 0.3; /* The usual body. */
static const double WIDEST_HOLLOW_M = 0.5;

static figure merged_areas(figure areas)
{
    return figure_areas(figure_merge(areas));
}

static muster_status drawn_outline(draft *work, role_shapes walkable, figure *outline,
                                   muster_error *error)
{
    if (!figure_is_empty(walkable.lines)) {
        const muster_vector end = figure_vertex(figure_part(walkable.lines, 0), 0);
        return muster_reject(error, ((muster_source){work->sketch.path, 0}),
                             "the edge of the walkable area is open at (%.2f, %.2f) m; close it, "
                             "or take its layer as walls with --layer walls=NAME",
                             end.x, end.y);
    }
    *outline = merged_areas(walkable.areas);
    if (figure_area(walkable.areas) > 1.001 * figure_area(*outline))
        draft_assume(work, "Walkable shapes overlap, and are united. An obstacle belongs on a "
                           "layer of its own.");
    return MUSTER_OK;
}

/* All that the walls and their openings shut in. Gaps too narrow for anyone do not count. */
static figure enclosed_outline(draft *work)
{
    figure_pile fence = {0};
    figure_pile_add(&fence, draft_elements(work, ROLE_WALLS, GEOS_POLYGON));
    figure_pile_add(&fence, draft_elements(work, ROLE_WALLS, GEOS_LINESTRING));
    figure_pile_add(&fence, work->doors);
    figure_pile_add(&fence, draft_elements(work, ROLE_EXITS, GEOS_LINESTRING));
    const double margin = NARROWEST_WAY_M / 2;
    figure band = figure_keep(GEOSBufferWithStyle(figure_pile_up(&fence), margin, 1,
                                                  GEOSBUF_CAP_SQUARE, GEOSBUF_JOIN_MITRE, 3));
    /* Shrinking a little further wipes out the walls that enclose nothing. */
    const double beyond = 0.01;
    draft_assume(work, "The outline is what the walls and doors enclose.");
    return figure_grown(figure_grown(figure_filled(band), -margin - beyond), beyond);
}

/* A room that is open to the outside is no part of an enclosed outline. */
static void tell_stray_walls(draft *work)
{
    figure_pile edges = {0};
    figure_pile_add(&edges, draft_elements(work, ROLE_WALLS, GEOS_LINESTRING));
    figure hatches = figure_areas(draft_elements(work, ROLE_WALLS, GEOS_POLYGON));
    figure_pile_add(&edges, figure_keep(GEOSBoundary(hatches)));
    figure astray = figure_minus(figure_merge(figure_pile_up(&edges)),
                                 figure_grown(work->plan, THICKEST_WALL_M + work->thickness));
    if (figure_length(astray) <= 1)
        return;
    const muster_vector at = figure_anchor(astray);
    draft_assume(work,
                 "%.0f m of wall, as at (%.1f, %.1f), border on no floor. If a room is missing, "
                 "draw a door across its opening.",
                 figure_length(astray), at.x, at.y);
}

static muster_status find_outline(draft *work, figure *outline, muster_error *error)
{
    const role_shapes walkable = draft_shapes(work, ROLE_WALKABLE);
    const bool is_drawn = !figure_is_empty(walkable.areas) || !figure_is_empty(walkable.lines);
    if (is_drawn)
        MUSTER_TRY(drawn_outline(work, walkable, outline, error));
    if (work->outline)
        *outline = is_drawn ? figure_within(*outline, work->outline) : work->outline;
    else if (!is_drawn)
        *outline = enclosed_outline(work);
    return MUSTER_OK;
}

/* The lines round a hatch are its faces, and add nothing to it. */
static figure off_hatches(figure lines, figure hatches)
{
    if (figure_is_empty(hatches))
        return lines;
    const double on_m = 0.002;
    const GEOSPreparedGeometry *hatched = GEOSPrepare(figure_grown(hatches, on_m));
    figure_pile kept = {0};
    for (size_t i = 0; i < figure_count(lines); i++) {
        figure line = figure_part(lines, i);
        for (size_t k = 1; k < figure_vertex_count(line); k++) {
            const muster_vector ends[] = {figure_vertex(line, k - 1), figure_vertex(line, k)};
            figure piece = figure_line(ends, 2);
            if (GEOSPreparedCovers(hatched, piece) != 1)
                figure_pile_add(&kept, piece);
        }
    }
    GEOSPreparedGeom_destroy(hatched);
    return figure_pile_up(&kept);
}

static figure walls_of(draft *work, figure loose_obstacles)
{
    figure_pile lines = {0};
    figure_pile_add(&lines, loose_obstacles);
    figure_pile_add(&lines, draft_elements(work, ROLE_WALLS, GEOS_LINESTRING));
    figure solid = figure_grown(draft_elements(work, ROLE_WALLS, GEOS_POLYGON), 0);
    figure joined = figure_merge(off_hatches(figure_pile_up(&lines), solid));
    if (figure_is_empty(joined))
        return solid;
    draft_assume(work, "%.0f m of lines are walls %g m thick, half of it to either side.",
                 figure_length(joined), work->thickness);
    joined = figure_keep(GEOSLineMerge(joined));
    return figure_plus(figure_grown(joined, work->thickness / 2), solid);
}

/* A wall drawn by its two faces is solid between them. */
static figure with_hollows(draft *work, figure walls, figure outline)
{
    figure rooms = figure_minus(outline, walls);
    figure_pile hollows = {0};
    for (size_t i = 0; !figure_is_empty(walls) && i < figure_count(rooms); i++)
        if (figure_is_empty(figure_grown(figure_part(rooms, i), -WIDEST_HOLLOW_M / 2)))
            figure_pile_add(&hollows, figure_part(rooms, i));
    if (hollows.count == 0)
        return walls;
    draft_assume(work, "Hollows under %g m wide between walls are solid: %zu.%s", WIDEST_HOLLOW_M,
                 hollows.count,
                 work->thickness > SLOPPY_M
                     ? " If walls are drawn by their two faces, give --thickness 0.01."
                     : "");
    return figure_plus(walls, figure_areas(figure_pile_up(&hollows)));
}

/* Subtraction leaves slivers. */
static figure without_slivers(draft *work, figure plan)
{
    figure_pile roomy = {0};
    for (size_t i = 0; i < figure_count(plan); i++)
        if (!figure_is_empty(figure_grown(figure_part(plan, i), -NARROWEST_WAY_M / 2)))
            figure_pile_add(&roomy, figure_part(plan, i));
    if (roomy.count < figure_count(plan))
        draft_assume(work, "Pieces of floor too narrow to stand in are left out: %zu.",
                     figure_count(plan) - roomy.count);
    if (roomy.count > 1)
        draft_assume(work, "The floor is in %zu parts, with no way between them.", roomy.count);
    return figure_areas(figure_pile_up(&roomy));
}

static void tell_heights(draft *work)
{
    const double lowest_storey_m = 2;
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; work->sketch.is_dxf && i < work->sketch.elements.count; i++) {
        const element *item = &work->sketch.elements.items[i];
        const layer_role role = element_role(&work->sketch, item);
        if (role != ROLE_UNKNOWN && role != ROLE_IGNORED)
            low = fmin(low, item->height), high = fmax(high, item->height);
    }
    if (high - low > lowest_storey_m)
        draft_assume(work,
                     "Shapes at heights from %.1f to %.1f m are laid on one floor. If they are of "
                     "several storeys, import one at a time.",
                     low, high);
}

muster_status plan_build(draft *work, muster_error *error)
{
    figure outline = NULL, porches = NULL, gaps = NULL;
    tell_heights(work);
    work->doors = swings_shut(work, draft_elements(work, ROLE_DOORS, GEOS_LINESTRING));
    MUSTER_TRY(find_outline(work, &outline, error));
    const role_shapes obstacles = draft_shapes(work, ROLE_OBSTACLES);
    figure walls = with_hollows(work, walls_of(work, obstacles.lines), outline);
    openings_add(work, outline, walls, &porches, &gaps);
    figure floor = figure_minus(figure_plus(outline, porches), merged_areas(obstacles.areas));
    work->plan = without_slivers(work, figure_minus(floor, figure_minus(walls, gaps)));
    openings_check(work);
    if (!work->outline && !figure_is_empty(work->plan))
        tell_stray_walls(work);

    const muster_source place = {work->sketch.path, 0};
    if (figures_failed())
        return muster_reject(error, place,
                             "its shapes cannot be combined; look for lines that double back or "
                             "lie far away, or import fewer layers");
    if (figure_is_empty(work->plan))
        return muster_reject(error, place,
                             "no floor is left to walk on; check the unit and the layers' roles, "
                             "close the walls with --layer doors=NAME, or give --outline");
    return MUSTER_OK;
}
