#include "tests/unit/world/building/landings.h"

#include "world/scenario/stair_end.h"

enum { MOST_PEOPLE = 1000 };

static const muster_surface *surface_number(uint32_t surface)
{
    return &muster_world_scenario(world)->surfaces.items[surface];
}

static muster_plan_point on_plan(const muster_positions *all, uint32_t i)
{
    return muster_sheet_to_plan(muster_world_sheet(world), muster_vec(all->x[i], all->y[i]));
}

muster_plan_point find_in_building(uint32_t id)
{
    const muster_positions all = positions();
    for (uint32_t i = 0; i < all.count; i++)
        if (all.id[i] == id)
            return on_plan(&all, i);
    ck_abort_msg("agent %u is not present", id);
    return (muster_plan_point){0};
}

const char *surface_of(uint32_t id)
{
    return surface_number(find_in_building(id).surface)->name;
}

uint32_t count_on(const char *surface)
{
    const muster_positions all = positions();
    uint32_t count = 0;
    for (uint32_t i = 0; i < all.count; i++)
        count += strcmp(surface_number(on_plan(&all, i).surface)->name, surface) == 0;
    return count;
}

/* As far along the end, and as far to its floor's side. */
static spot seen_from(muster_stair_end end, muster_plan_point point)
{
    const double ahead = muster_stair_end_ahead(end, (muster_point){point.x, point.y});
    const muster_point foot = muster_stair_end_at(end, 0, ahead);
    return (spot){
        ((point.x - foot.x) * (end.b.x - end.a.x) + (point.y - foot.y) * (end.b.y - end.a.y)) /
            muster_stair_end_width(end),
        ahead};
}

/* In a straight line over a stair's end; INFINITY if that does not join them. */
static double distance_over_end(muster_plan_point one, muster_plan_point other)
{
    const muster_scenario *scenario = muster_world_scenario(world);
    if (one.surface > other.surface)
        return distance_over_end(other, one);
    if (other.surface < scenario->floor_count)
        return INFINITY;
    const muster_stair *stair = &scenario->stairs.items[other.surface - scenario->floor_count];
    const bool at_top = one.surface == stair->top.floor;
    if (!at_top && one.surface != stair->bottom.floor)
        return INFINITY;
    const muster_stair_end foot = {other.surface, stair->foot[0], stair->foot[1]};
    const spot on_floor = seen_from(at_top ? stair->top : stair->bottom, one);
    return on_floor.y < -0.001 ? INFINITY
                               : apart(on_floor, seen_from(at_top ? stair->top : foot, other));
}

static void assert_on_surface(muster_plan_point at)
{
    GEOSGeometry *point = GEOSGeom_createPointFromXY_r(muster_geos(), at.x, at.y);
    double distance = INFINITY;
    GEOSDistance_r(muster_geos(), surface_number(at.surface)->plan, point, &distance);
    muster_geos_destroy(point);
    if (distance > 0.001)
        ck_abort_msg("(%g, %g) is off '%s'", at.x, at.y, surface_number(at.surface)->name);
}

typedef struct {
    muster_plan_point last, came_in;
    bool is_in_doorway; /* It has stayed near to where it came in. */
    uint32_t changes;
} track;

static void follow(track *person, muster_plan_point at, watch *seen)
{
    const muster_plan_point before = person->last;
    const bool changed = at.surface != before.surface;
    const double step_m =
        changed ? distance_over_end(at, before) : hypot(at.x - before.x, at.y - before.y);
    seen->longest_step = fmax(seen->longest_step, step_m);
    if (changed) {
        assert_on_surface(at);
        person->changes += !person->is_in_doorway;
        person->came_in = at;
        person->is_in_doorway = true;
    }
    person->is_in_doorway &= hypot(at.x - person->came_in.x, at.y - person->came_in.y) < 0.5;
    person->last = at;
    if (person->changes > seen->most_changes)
        seen->most_changes = person->changes;
}

watch watch_to_the_end(void)
{
    static track people[MOST_PEOPLE];
    watch seen = {.least_gap = INFINITY};
    for (bool first = true; progress().state == MUSTER_WORLD_UNDER_WAY; first = false, step()) {
        muster_positions all;
        if (muster_world_positions(world, &all, &refusal) != MUSTER_OK || progress().time_s > 1000)
            break;
        const uint64_t tick = progress().steps;
        for (uint32_t i = 0; i < all.count; i++) {
            const muster_plan_point at = on_plan(&all, i);
            if (first)
                people[all.id[i]] = (track){.last = at};
            follow(&people[all.id[i]], at, &seen);
            if ((tick + i) % 32 == 0)
                assert_on_surface(at);
            for (uint32_t j = 0; tick % 8 == 0 && j < i; j++)
                if (people[all.id[j]].last.surface != at.surface)
                    seen.least_gap =
                        fmin(seen.least_gap, distance_over_end(at, people[all.id[j]].last));
        }
    }
    ck_assert_msg(progress().state == MUSTER_WORLD_COMPLETE, "%u of %u have arrived at %g s",
                  progress().arrived, progress().agents, progress().time_s);
    return seen;
}
