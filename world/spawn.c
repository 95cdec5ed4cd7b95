/* Adding groups to a world, and staging the scene that they need. */
#include <stdio.h>

#include "kernels/stage/stagehand.h"
#include "world/allowance.h"
#include "world/people/headcount.h"
#include "world/people/recruit.h"
#include "world/people/ways.h"
#include "world/state.h"

/* Beyond the longest step, so that a body in the open goes some way between looks at the walls. */
static const float WALL_MARGIN_M = 1.0f;

static bool is_anything_closed(const muster_world *world)
{
    bool closed = false;
    for (uint32_t site = 0; site < world->terrain.site_count; site++)
        closed |= world->terrain.sites[site].closed != 0;
    return closed;
}

static muster_status build_scene(muster_world *world, muster_error *error)
{
    muster_scene *scene = &world->scene;
    float margin = WALL_MARGIN_M + world->largest_radius, sight = 0.0f;
    for (size_t index = 0; index < world->groups.count; index++) {
        const muster_source_group *source = muster_source_of(&world->sources, (uint32_t)index);
        if (source && !source->is_open)
            continue;
        const muster_scene_group *group = &world->groups.items[index];
        muster_batch *batch = &scene->batches[group->batch];
        float speed = world->top_speeds.items[index];
        float range = batch->kind->range(group->params, speed, world->largest_radius);
        batch->range = muster_max(batch->range, muster_min(range, MUSTER_LONGEST_RANGE_M));
        sight = muster_max(sight, batch->range);
        margin =
            muster_max(margin, muster_max(batch->range, WALL_MARGIN_M + world->largest_radius +
                                                            speed * (float)world->scenario->dt));
    }
    MUSTER_TRY(muster_navigation_update(world->navigation, error));

    muster_terrain_renew_walls(&world->terrain, margin, &scene->walls);
    muster_stairways_stage(&scene->stairways, sight, margin);
    scene->stairways.shares = world->stair_shares.items;
    scene->stairways.share_count = (uint32_t)world->stair_shares.count;
    muster_scene_choose_tick(scene, world->largest_radius);
    MUSTER_TRY(
        muster_hazards_stage(&world->hazards, &world->zones, world->navigation, scene, error));
    muster_zones_stage(&world->zones, scene);
    scene->boards = world->navigation->boards;
    scene->meshes = world->navigation->meshes;
    scene->fields = world->navigation->fields;
    scene->size_count = MUSTER_SIZE_COUNT;
    scene->groups = world->groups.items;
    scene->group_count = (uint32_t)world->groups.count;
    world->navigation->has_new_fields = false;
    muster_choice_forget_ways(&world->choice);
    return MUSTER_OK;
}

muster_status muster_world_stage(muster_world *world, muster_error *error)
{
    MUSTER_TRY(build_scene(world, error));
    world->scene_is_stale = false;
    return muster_crowd_set_scene(world->crowd, &world->scene, error);
}

muster_status muster_world_extend(muster_world *world, muster_error *error)
{
    MUSTER_TRY(build_scene(world, error));
    return muster_crowd_extend_scene(world->crowd, &world->scene, error);
}

muster_status muster_world_show_ways(muster_world *world, muster_error *error)
{
    world->navigation->has_new_fields = false;
    MUSTER_TRY(muster_hazards_stage(&world->hazards, &world->zones, world->navigation,
                                    &world->scene, error));
    return muster_crowd_extend_scene(world->crowd, &world->scene, error);
}

static uint32_t batch_of(const muster_scene *scene, const muster_kind *kind)
{
    uint32_t batch = 0;
    while (batch < scene->batch_count && scene->batches[batch].kind != kind)
        batch++;
    return batch;
}

static bool has_group(const muster_world *world, const char *name)
{
    for (size_t i = 0; i < world->rosters.count; i++)
        if (!world->rosters.items[i].is_body && strcmp(world->rosters.items[i].name, name) == 0)
            return true;
    return false;
}

/* Makes room in the scene for a new kind. */
static muster_scene_group entry_for(muster_scene *scene, const muster_group *group,
                                    const muster_recruits *recruits)
{
    muster_scene_group entry = {.batch = batch_of(scene, recruits->kind),
                                .guidance = recruits->guidance,
                                .via = recruits->via,
                                .via_count = recruits->via ? (uint32_t)group->via.count : 0};
    if (entry.batch == scene->batch_count)
        scene->batches[scene->batch_count++].kind = recruits->kind;
    memcpy(entry.params, recruits->params, sizeof entry.params);
    return entry;
}

static void enrol(muster_world *world, const muster_group *group, const muster_recruits *recruits)
{
    if (!recruits->via && group->via.count > 0 && group->count > 0)
        muster_itinerary_enrol(&world->itinerary, group, &recruits->rows);
    if (group->party && group->count > 0)
        muster_parties_enrol(&world->parties, group, &recruits->rows);
    MUSTER_PUSH(world->groups, entry_for(&world->scene, group, recruits));
    muster_choice_enrol(&world->choice, group, recruits->kind,
                        (uint32_t)world->ledger.arrivals.count);
    MUSTER_PUSH(world->top_speeds, recruits->top_speed);
    for (uint32_t row = 0; recruits->stair_shares && row < group->count; row++)
        MUSTER_PUSH(world->stair_shares, recruits->stair_shares[row]);
    muster_wayfinder_enrol(&world->wayfinder, group->routing, recruits->top_speed,
                           recruits->kind->acceleration(recruits->params, recruits->top_speed,
                                                        recruits->largest_radius));
    if (!group->is_source) {
        world->smallest_radius = muster_min(world->smallest_radius, recruits->smallest_radius);
        world->largest_radius = muster_max(world->largest_radius, recruits->largest_radius);
    }

    const bool is_timed = group->is_source && !isnan(group->entry.from);
    const uint64_t tick = is_timed ? muster_world_tick_at(world, group->entry.from) : world->tick;
    MUSTER_PUSH(world->rosters,
                (muster_roster){muster_copy_text(group->name), muster_copy_text(group->kind),
                                (uint32_t)world->ledger.arrivals.count, group->count,
                                group->is_body,
                                muster_traits_of(group, &recruits->rows, recruits->stair_shares,
                                                 world->scenario->dt),
                                tick, (double)tick * world->scenario->dt});
    muster_ledger_enrol(&world->ledger, recruits->guidance, group->count);
    world->last_progress = world->tick;
}

static muster_status check_kind(const muster_world *world, const muster_group *group,
                                const muster_recruits *recruits, muster_error *error)
{
    if (batch_of(&world->scene, recruits->kind) == MUSTER_MAX_KINDS)
        return muster_reject(error, group->source, "a world holds at most %d kinds",
                             MUSTER_MAX_KINDS);
    float range =
        recruits->kind->range(recruits->params, recruits->top_speed, recruits->largest_radius);
    if (range > MUSTER_LONGEST_RANGE_M)
        return muster_reject(
            error, group->source,
            "kind '%s' asks to see %g m far; give it a MUSTER_RANGE of at most %g m", group->kind,
            range, MUSTER_LONGEST_RANGE_M);
    return MUSTER_OK;
}

/* Groups that come in together. */
typedef struct {
    const muster_rows *present;
    muster_occupancy occupancy;
    muster_rows *parts; /* By group. */
    size_t part_count;  /* So far. */
} intake;

/* Shows the kind a copy of the scene that has the group in it. */
static muster_status vet(const muster_world *world, const intake *all, const muster_group *group,
                         const muster_recruits *recruits, muster_error *error)
{
    const size_t last = world->groups.count;
    muster_scene_group *groups = MUSTER_NEW(muster_scene_group, last + 1);
    for (size_t i = 0; i < last; i++)
        groups[i] = world->groups.items[i];
    muster_scene trial = world->scene;
    groups[last] = entry_for(&trial, group, recruits);
    trial.groups = groups;
    trial.group_count = (uint32_t)last + 1;

    muster_error why;
    const muster_status status = muster_stagehand_vet(&trial, groups[last].batch, all->present,
                                                      all->parts, all->part_count, &why);
    free(groups);
    return status == MUSTER_OK ? status : muster_reject(error, group->source, "%s", why.message);
}

muster_recruiter muster_world_recruiter(muster_world *world)
{
    bool closed = is_anything_closed(world);
    if (closed && !world->all_open)
        world->all_open = muster_navigation_create(&world->terrain, world->navigation->pool);
    return (muster_recruiter){
        .kinds = muster_platform_kinds(world->platform),
        .navigation = closed ? world->all_open : world->navigation,
        .first_id = (uint32_t)world->ledger.arrivals.count,
        .group_index = (uint32_t)world->groups.count,
        .must_evacuate = world->scenario->await_alarm || world->ledger.evacuating ||
                         muster_world_expects_alarm(world),
    };
}

/* Enrols the group if it can be simulated, and adds its rows to the intake. */
static muster_status admit(muster_world *world, const muster_group *group, intake *all,
                           muster_error *error)
{
    if (!group->is_body && has_group(world, group->name))
        return muster_reject(error, group->source,
                             "the world has a group '%s' already; choose another name",
                             group->name);
    if (group->is_source)
        MUSTER_TRY(muster_sources_check(world, group, error));

    muster_recruiter recruiter = muster_world_recruiter(world);
    recruiter.occupancy = group->is_source ? NULL : &all->occupancy;
    const bool closed = recruiter.navigation != world->navigation;
    muster_recruits recruits;
    muster_status status = muster_recruit(&recruiter, group, &recruits, error);
    all->parts[all->part_count++] = recruits.rows;
    if (status == MUSTER_OK)
        status = check_kind(world, group, &recruits, error);
    if (status == MUSTER_OK && recruits.kind->vet && group->count > 0)
        status = vet(world, all, group, &recruits, error);
    if (status == MUSTER_OK && closed)
        status = muster_prepare_ways(world->navigation, group, &recruits.rows, error);
    for (uint32_t row = 0; status == MUSTER_OK && recruits.kind->searches && row < group->count;
         row++)
        muster_navigation_lay_board(world->navigation, muster_body_size(recruits.rows.radius[row]));
    if (status == MUSTER_OK)
        enrol(world, group, &recruits);
    else
        free(recruits.via);
    free(recruits.stair_shares);
    if (status == MUSTER_OK && group->is_source) {
        muster_sources_enrol(world, group, &recruits);
        all->part_count--;
    }
    return status;
}

/* A source that is announced must not change the course of a world before its time. */
static muster_status bring_in(muster_world *world, const intake *all, muster_error *error)
{
    if (all->part_count == 0 && world->tick > 0)
        return muster_world_extend(world, error);
    MUSTER_TRY(muster_world_stage(world, error));
    return muster_crowd_add(world->crowd, all->parts, all->part_count, error);
}

static muster_status add_groups(muster_world *world, const muster_group *groups, size_t count,
                                muster_error *error)
{
    const muster_rows *present;
    MUSTER_TRY(muster_crowd_rows(world->crowd, &present, error));
    size_t expected = present->count;
    float largest_radius = muster_max(world->largest_radius, (float)MUSTER_MIN_RADIUS_M);
    for (size_t i = 0; i < count; i++) {
        const muster_distribution *radius = &groups[i].radius;
        expected += groups[i].is_source ? 0 : groups[i].count;
        largest_radius = muster_max(
            largest_radius, (float)(radius->law == MUSTER_CONSTANT ? radius->a : radius->max));
    }
    intake all = {.present = present, .parts = MUSTER_NEW(muster_rows, count)};
    all.occupancy = muster_occupancy_create(expected, largest_radius);
    for (uint32_t row = 0; row < present->count; row++)
        if (present->activity[row] != MUSTER_GONE)
            muster_occupancy_add(&all.occupancy, muster_rows_position(present, row),
                                 present->radius[row]);

    muster_status status = MUSTER_OK;
    for (size_t i = 0; status == MUSTER_OK && i < count; i++) {
        if (i % MUSTER_FIELDS_AT_ONCE == 0) {
            const muster_recruiter recruiter = muster_world_recruiter(world);
            muster_foresee_ways(&recruiter, groups + i, count - i);
        }
        status = admit(world, &groups[i], &all, error);
    }
    muster_occupancy_release(&all.occupancy);
    if (status == MUSTER_OK)
        status = bring_in(world, &all, error);
    for (size_t i = 0; i < all.part_count; i++)
        muster_rows_release(&all.parts[i]);
    free(all.parts);
    return status;
}

muster_status muster_world_add_groups(muster_world *world, const muster_group *groups, size_t count,
                                      muster_error *error)
{
    muster_status status = muster_world_afford_groups(world, groups, count, error);
    if (status == MUSTER_OK)
        status = add_groups(world, groups, count, error);
    muster_headcount_claim(&world->headcount, world->ledger.arrivals.count, (muster_source){0},
                           NULL);
    return status;
}

muster_status muster_world_spawn(muster_world *world, const muster_group *group,
                                 muster_error *error)
{
    char numbered[32];
    muster_group named = *group;
    for (size_t number = world->rosters.count - world->body_count + 1; !named.name[0]; number++) {
        snprintf(numbered, sizeof numbered, "group%zu", number);
        if (!has_group(world, numbered))
            named.name = numbered;
    }
    return muster_world_add_groups(world, &named, 1, error);
}
