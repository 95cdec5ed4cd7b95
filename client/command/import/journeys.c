/* JuPedSim's journeys: lines that lead from start areas, through waypoints, to exits. */
#include "client/command/import/draft.h"

#define NO_SITE SIZE_MAX

typedef struct {
    size_t ends[2];
} leg;

typedef MUSTER_ARRAY(leg) leg_list;

/* Where several hold the point, the smallest. */
static size_t site_at(const draft *work, muster_vector point)
{
    const double reach_m = 0.5;
    figure at = figure_point(point);
    size_t found = NO_SITE;
    double nearest = reach_m;
    for (size_t i = 0; i < work->sites.count; i++) {
        const site *one = &work->sites.items[i];
        const double distance = figure_distance(one->drawn, at) + 1e-9 * figure_area(one->drawn);
        if (one->type != SITE_DOOR && distance < nearest)
            found = i, nearest = distance;
    }
    return found;
}

static void add_legs(draft *work, figure line, leg_list *legs)
{
    const size_t last = figure_vertex_count(line) - 1;
    size_t from = NO_SITE;
    for (size_t i = 0; i <= last; i++) {
        const muster_vector point = figure_vertex(line, i);
        const size_t to = site_at(work, point);
        const bool is_end = i == 0 || i == last;
        if (to == NO_SITE && is_end)
            draft_assume(work, "A journey ends in nothing at (%.1f, %.1f).", point.x, point.y);
        if (to == NO_SITE || (!is_end && work->sites.items[to].type != SITE_PLACE))
            continue;
        if (from != NO_SITE && from != to)
            MUSTER_PUSH(*legs, (leg){{from, to}});
        from = to;
    }
}

/* Lines may be drawn either way round, so this searches outwards: the way with the fewest legs. */
static void plan_trip(draft *work, const leg_list *legs, size_t start)
{
    site *sites = work->sites.items;
    size_t *before = MUSTER_NEW(size_t, work->sites.count), goal = NO_SITE, exits = 0;
    MUSTER_ARRAY(size_t) queue = {0};
    for (size_t i = 0; i < work->sites.count; i++)
        before[i] = NO_SITE;
    MUSTER_PUSH(queue, start);
    for (size_t head = 0; head < queue.count; head++) {
        const size_t here = queue.items[head];
        for (size_t i = 0; i < 2 * legs->count; i++) {
            const size_t *ends = legs->items[i / 2].ends, next = ends[1 - i % 2];
            if (ends[i % 2] != here || before[next] != NO_SITE || sites[next].type == SITE_START)
                continue;
            before[next] = here;
            if (sites[next].type == SITE_PLACE)
                MUSTER_PUSH(queue, next);
            else if (exits++ == 0)
                goal = next;
        }
    }
    for (size_t at = goal; at != NO_SITE && at != start; at = before[at])
        MUSTER_PUSH(sites[start].trip, at);
    if (exits > 1)
        draft_assume(work, "Journeys lead from %s to %zu exits; all go to %s.", sites[start].name,
                     exits, sites[goal].name);
    if (exits == 0)
        draft_assume(work, "No journey leads from %s to an exit; they take the quickest.",
                     sites[start].name);
    free(queue.items);
    free(before);
}

void journeys_follow(draft *work)
{
    leg_list legs = {0};
    figure lines = draft_elements(work, ROLE_JOURNEYS, GEOS_LINESTRING);
    for (size_t i = 0; i < figure_count(lines); i++)
        add_legs(work, figure_part(lines, i), &legs);
    for (size_t i = 0; legs.count > 0 && i < work->sites.count; i++)
        if (work->sites.items[i].type == SITE_START)
            plan_trip(work, &legs, i);
    free(legs.items);
}
