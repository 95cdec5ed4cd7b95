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
    bool is_known;
    bool is_in_doorway; /* It has stayed near to where it came in. */
    uint32_t changes;
    muster_plan_point boarded; /* Where its visit to a stair began, while that lasts. */
    muster_plan_point left;    /* Where it last was on that stair. */
    bool got_through;
} track;

/* NULL for a point on a floor. */
static const muster_stair *stair_under(muster_plan_point at)
{
    const muster_scenario *scenario = muster_world_scenario(world);
    return at.surface < scenario->floor_count
               ? NULL
               : &scenario->stairs.items[at.surface - scenario->floor_count];
}

static bool is_in_upper_half(const muster_stair *stair, muster_plan_point at)
{
    return seen_from(stair->top, at).y > -stair->length / 2;
}

static void end_visit(track *person, watch *seen)
{
    const muster_stair *stair = stair_under(person->boarded);
    if (!stair)
        return;
    const ptrdiff_t index = stair - muster_world_scenario(world)->stairs.items;
    if (is_in_upper_half(stair, person->boarded) != is_in_upper_half(stair, person->left))
        seen->passages[index]++;
    else
        seen->about_turns[index] += person->got_through;
    person->boarded.surface = 0;
    person->got_through = false;
}

static double distance_to_end(const muster_stair *stair, muster_plan_point at)
{
    const spot from = seen_from(at.surface == stair->top.floor ? stair->top : stair->bottom, at);
    return hypot(fmax(fabs(from.x) - stair->width / 2, 0), from.y);
}

/* A visit is over half a metre from the stair. */
static void follow_visit(track *person, muster_plan_point at, watch *seen)
{
    const muster_stair *visited = stair_under(person->boarded);
    if (stair_under(at)) {
        person->boarded = visited ? person->boarded : at;
        person->left = at;
    } else if (visited) {
        person->got_through |=
            is_in_upper_half(visited, person->boarded) != (at.surface == visited->top.floor);
        if (distance_to_end(visited, at) > 0.5)
            end_visit(person, seen);
    }
}

static void follow(track *person, muster_plan_point at, const bool *closed, watch *seen)
{
    if (!person->is_known)
        *person = (track){.last = at, .is_known = true};
    const muster_plan_point before = person->last;
    const bool changed = at.surface != before.surface;
    const double step_m =
        changed ? distance_over_end(at, before) : hypot(at.x - before.x, at.y - before.y);
    seen->longest_step = fmax(seen->longest_step, step_m);
    if (changed) {
        assert_on_surface(at);
        if (stair_under(at) && closed[stair_under(at)->site])
            ck_abort_msg("someone is let onto a closed stair at %g s", progress().time_s);
        person->changes += !person->is_in_doorway;
        person->came_in = at;
        person->is_in_doorway = true;
    }
    follow_visit(person, at, seen);
    person->is_in_doorway &= hypot(at.x - person->came_in.x, at.y - person->came_in.y) < 0.5;
    person->last = at;
    if (person->changes > seen->most_changes)
        seen->most_changes = person->changes;
}

static void look(track *people, const bool *closed, watch *seen)
{
    muster_positions all;
    if (muster_world_positions(world, &all, &refusal) != MUSTER_OK)
        ck_abort_msg("%s", refusal.message);
    const uint64_t tick = progress().steps;
    for (uint32_t i = 0; i < all.count; i++) {
        const muster_plan_point at = on_plan(&all, i);
        follow(&people[all.id[i]], at, closed, seen);
        if ((tick + i) % 128 == 0)
            assert_on_surface(at);
    }
    for (uint32_t i = 0; tick % 8 == 0 && i < all.count; i++) {
        const muster_plan_point at = people[all.id[i]].last;
        const muster_stair *stair = stair_under(at);
        if (!stair || fabs(seen_from(stair->top, at).y + stair->length / 2) < stair->length / 2 - 1)
            continue;
        for (uint32_t j = 0; j < all.count; j++)
            if (!stair_under(people[all.id[j]].last))
                seen->least_gap =
                    fmin(seen->least_gap, distance_over_end(at, people[all.id[j]].last));
    }
}

static void assert_complete(void)
{
    const muster_stuck *stuck;
    size_t count;
    ck_assert_int_eq(muster_world_stuck(world, &stuck, &count, &refusal), MUSTER_OK);
    if (count > 0)
        ck_abort_msg("%zu are stuck, such as %u at (%.2f, %.2f) on '%s': %s", count, stuck->id,
                     stuck->x, stuck->y, surface_number(stuck->surface)->name, stuck->reason);
    ck_assert_int_eq(progress().state, MUSTER_WORLD_COMPLETE);
}

watch watch_and_meddle(void (*meddle)(void))
{
    track *people = MUSTER_NEW(track, MOST_PEOPLE);
    bool *closed = MUSTER_NEW(bool, muster_world_scenario(world)->sites.count);
    watch seen = {.least_gap = INFINITY};
    look(people, closed, &seen);
    while (progress().state == MUSTER_WORLD_UNDER_WAY && progress().time_s < 1000) {
        if (meddle)
            meddle();
        muster_world_closed_doors(world, closed);
        step();
        look(people, closed, &seen);
    }
    for (uint32_t id = 0; id < MOST_PEOPLE; id++)
        end_visit(&people[id], &seen);
    free(people);
    free(closed);
    assert_complete();
    return seen;
}

watch watch_to_the_end(void)
{
    return watch_and_meddle(NULL);
}
