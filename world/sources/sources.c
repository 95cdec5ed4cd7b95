/* Setting sources up, and what they have to tell. */
#include "world/people/placement.h"
#include "world/state.h"

/* Spare spots: so many, and more for each who is due within a second. */
enum { FEWEST_SPARES = 256, SPARES_EACH = 8, MOST_SPARES = 1 << 20 };

void muster_sources_release(muster_sources *sources)
{
    for (size_t i = 0; i < sources->all.count; i++) {
        muster_rows_release(&sources->all.items[i].rows);
        muster_rows_release(&sources->all.items[i].spares);
    }
    free(sources->all.items);
    free(sources->newcomers.items);
}

static uint64_t first_tick_of(const muster_world *world, const muster_group *group)
{
    return isnan(group->entry.from) ? world->tick : muster_world_tick_at(world, group->entry.from);
}

muster_status muster_sources_check(const muster_world *world, const muster_group *group,
                                   muster_error *error)
{
    if (group->initiated)
        return muster_reject(error, group->source,
                             "a source invokes its people as they come in, so it cannot be spawned "
                             "as initiated; remove one or the other");
    if (first_tick_of(world, group) < world->tick)
        return muster_fail(error, MUSTER_REFUSED,
                           "the group's time, %g s, has passed: the world is at %g s; leave out "
                           "'from' to begin now",
                           group->entry.from, world->tick * world->scenario->dt);
    return MUSTER_OK;
}

/* Those in a sealed room, which nobody's own spot happened to fall in, are left out. */
static void keep_those_with_a_way(const muster_navigation *navigation, muster_rows *spares)
{
    const uint32_t size = muster_body_size(spares->radius[0]), drawn = spares->count;
    spares->count = 0;
    for (uint32_t row = 0; row < drawn; row++) {
        const muster_vec2 spot = muster_rows_position(spares, row);
        if (!muster_navigation_reaches(navigation, size, spares->goal[row],
                                       muster_mesh_locate(&navigation->meshes[size], spot)))
            continue;
        spares->x[spares->count] = spot.x;
        spares->y[spares->count++] = spot.y;
    }
}

static muster_rows draw_spares(const muster_navigation *navigation, const muster_group *group,
                               const muster_recruits *recruits)
{
    muster_group crowd = *group;
    crowd.party = 0;
    crowd.count = (uint32_t)fmin(
        FEWEST_SPARES + SPARES_EACH * fmin(group->count, group->entry.rate), MOST_SPARES);
    muster_rows spares = muster_rows_create(crowd.count, 0);
    for (uint32_t row = 0; row < spares.count; row++) {
        spares.id[row] = MUSTER_MAX_AGENTS + recruits->rows.id[0] + row; /* Nobody's dice. */
        spares.radius[row] = recruits->largest_radius;
        spares.goal[row] = recruits->rows.goal[0];
    }
    const muster_placement placement = {.group = &crowd, .navigation = navigation, .rows = &spares};
    if (muster_place_scattered(&placement, NULL) != MUSTER_OK)
        spares.count = 0;
    else if (recruits->guidance == MUSTER_GUIDED && !recruits->kind->seeks)
        keep_those_with_a_way(navigation, &spares);
    return spares;
}

static void bound(muster_source_group *source, const muster_rows *spots)
{
    for (uint32_t row = 0; row < spots->count; row++) {
        source->low = muster_vec(muster_min(source->low.x, spots->x[row]),
                                 muster_min(source->low.y, spots->y[row]));
        source->high = muster_vec(muster_max(source->high.x, spots->x[row]),
                                  muster_max(source->high.y, spots->y[row]));
    }
}

void muster_sources_enrol(muster_world *world, const muster_group *group, muster_recruits *recruits)
{
    muster_source_group source = {
        .group = (uint32_t)world->groups.count - 1,
        .rows = recruits->rows,
        .party = group->party ? group->party : 1,
        .first_tick = first_tick_of(world, group),
        .rate = group->entry.rate,
        .smallest_radius = recruits->smallest_radius,
        .largest_radius = recruits->largest_radius,
        .spares = draw_spares(muster_world_recruiter(world).navigation, group, recruits),
        .low = {INFINITY, INFINITY},
        .high = {-INFINITY, -INFINITY},
    };
    bound(&source, &source.rows);
    bound(&source, &source.spares);
    muster_crowd_expect(world->crowd, source.rows.id[0], source.rows.count, recruits->kind);
    MUSTER_PUSH(world->sources.all, source);
    recruits->rows = (muster_rows){0};
}

const muster_source_group *muster_source_of(const muster_sources *sources, uint32_t group)
{
    const muster_source_group *all = sources->all.items;
    const uint32_t i = muster_count_below(all, (uint32_t)sources->all.count, sizeof *all, group);
    return i < sources->all.count && all[i].group == group ? &all[i] : NULL;
}

uint64_t muster_source_due(const muster_source_group *source, uint32_t row, double dt)
{
    return source->first_tick + muster_ticks_in((row - row % source->party) / source->rate, dt);
}

bool muster_world_is_to_come(const muster_world *world, uint32_t id)
{
    return muster_crowd_lives(world->crowd)->is_to_come[id];
}

void muster_sources_edit(const muster_world *world, muster_row_editor *edit, void *context)
{
    for (size_t i = 0; i < world->sources.all.count; i++) {
        const muster_source_group *source = &world->sources.all.items[i];
        for (uint32_t row = source->next; row < source->rows.count; row++)
            if (muster_world_is_to_come(world, source->rows.id[row]))
                edit(context, &source->rows, row);
    }
}

/* Counts those who are waiting now, too. */
void muster_sources_caution(const muster_world *world, muster_error *caution)
{
    const double dt = world->scenario->dt;
    const uint64_t second = muster_world_tick_at(world, 1.0);
    uint64_t longest = 0;
    uint32_t late = 0, worst = 0;
    for (size_t i = 0; i < world->sources.all.count; i++) {
        const muster_source_group *source = &world->sources.all.items[i];
        uint64_t delay = source->longest_delay;
        late += source->late;
        for (uint32_t row = source->next; row < source->rows.count; row++) {
            const uint64_t due = muster_source_due(source, row, dt);
            if (due + second >= world->tick)
                break;
            late += muster_world_is_to_come(world, source->rows.id[row]);
            delay = world->tick - due > delay ? world->tick - due : delay;
        }
        if (delay > longest) {
            longest = delay;
            worst = source->group;
        }
    }
    if (late > 0)
        muster_error_write(caution, (muster_source){0},
                           "%u %s had to wait for room to come in, for up to %.1f s in group '%s'. "
                           "The egress time includes that wait, but the queue is not on the plan.",
                           late, late == 1 ? "person" : "people", (double)longest * dt,
                           world->rosters.items[worst].name);
}
