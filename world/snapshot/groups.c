/* Groups, whether of the scenario or spawned, and their kinds. */
#include "world/snapshot/parts.h"

static void keep_trait(muster_archive *archive, const char *name, muster_trait *first, size_t count)
{
    const size_t stride = sizeof(muster_roster);
    muster_archive_enter(archive, "%s", name);
    muster_archive_texts(archive, "stated", sizeof first->stated,
                         (muster_strided){first->stated, count, stride});
    muster_archive_column(archive, "least", MUSTER_STORED_DOUBLE,
                          (muster_strided){&first->least, count, stride});
    muster_archive_column(archive, "mean", MUSTER_STORED_DOUBLE,
                          (muster_strided){&first->mean, count, stride});
    muster_archive_column(archive, "most", MUSTER_STORED_DOUBLE,
                          (muster_strided){&first->most, count, stride});
    muster_archive_leave(archive);
}

static void keep_rosters(muster_archive *archive, muster_world *world)
{
    MUSTER_KEEP_LENGTH(archive, "count", world->rosters);
    muster_roster *rosters = world->rosters.items;
    const size_t count = world->rosters.count;
    if (count == 0)
        return;
    muster_archive_texts(archive, "name", 0, MUSTER_MEMBERS_OF(rosters, count, name));
    muster_archive_texts(archive, "kind", 0, MUSTER_MEMBERS_OF(rosters, count, kind));
    MUSTER_KEEP_EACH(archive, "count", rosters, count, count);
    MUSTER_KEEP_EACH(archive, "is_body", rosters, count, is_body);
    MUSTER_KEEP_EACH(archive, "tick", rosters, count, tick);
    keep_trait(archive, "speed", &rosters->traits.speed, count);
    keep_trait(archive, "radius", &rosters->traits.radius, count);
    keep_trait(archive, "premovement", &rosters->traits.premovement, count);
    keep_trait(archive, "stair_down", &rosters->traits.stair_down, count);
    keep_trait(archive, "stair_up", &rosters->traits.stair_up, count);
}

/* Finds the kind's batch, or adds one. */
static bool find_batch(muster_archive *archive, muster_world *world, const muster_roster *roster,
                       uint32_t *batch)
{
    const muster_kind *const *kind = muster_platform_kinds(world->platform);
    while (*kind && strcmp((*kind)->name, roster->kind) != 0)
        kind++;
    if (!*kind) {
        muster_archive_refuse(archive,
                              "has the group '%s' of kind '%s', which this musterd lacks; give it "
                              "that kind by --kinds",
                              muster_excerpt_of(roster->name).text,
                              muster_excerpt_of(roster->kind).text);
        return false;
    }
    muster_scene *scene = &world->scene;
    for (*batch = 0; *batch < scene->batch_count; ++*batch)
        if (scene->batches[*batch].kind == *kind)
            return true;
    if (!muster_archive_expect(archive, *batch < MUSTER_MAX_KINDS, "kinds"))
        return false;
    scene->batches[scene->batch_count++].kind = *kind;
    return true;
}

/* Gives each roster its entry in the other arrays that go by group. */
static void enrol_rosters(muster_archive *archive, muster_world *world)
{
    uint32_t id = 0;
    for (size_t i = 0; i < world->rosters.count; i++) {
        muster_roster *roster = &world->rosters.items[i];
        muster_scene_group group = {0};
        if (!muster_archive_expect(archive, roster->count <= MUSTER_MAX_AGENTS - id, "groups") ||
            !find_batch(archive, world, roster, &group.batch))
            return;
        const muster_kind *kind = world->scene.batches[group.batch].kind;
        muster_archive_expect(
            archive, !roster->is_body || (roster->count == 1 && !kind->seeks && !kind->roams),
            "bodies");
        group.guidance = muster_guidance_for(roster->is_body, kind);
        for (uint32_t param = 0; param < kind->param_count; param++)
            group.params[param] = (float)kind->params[param].preset;
        roster->first_id = id;
        roster->time_s = (double)roster->tick * world->scenario->dt;
        MUSTER_PUSH(world->groups, group);
        MUSTER_PUSH(world->top_speeds, 0.0f);
        MUSTER_PUSH(world->choice.groups, (muster_choosers){id, roster->count, 1, false});
        muster_wayfinder_enrol(&world->wayfinder, (muster_routing){0}, 0.0f, 1.0f);
        world->body_count += roster->is_body;
        id += roster->count;
    }
}

static void keep_routing(muster_archive *archive, muster_world *world)
{
    muster_route_style *styles = world->wayfinder.styles.items;
    const size_t count = world->groups.count;
    MUSTER_KEEP_EACH(archive, "routing.graph", styles, count, method.graph);
    MUSTER_KEEP_EACH(archive, "routing.planner", styles, count, method.planner);
    MUSTER_KEEP_EACH(archive, "routing.smooth", styles, count, method.smooth);
    MUSTER_KEEP_EACH(archive, "routing.top_speed", styles, count, method.top_speed);
    MUSTER_KEEP_EACH(archive, "routing.acceleration", styles, count, method.acceleration);
    MUSTER_KEEP_EACH(archive, "routing.clearance", styles, count, clearance);
    for (size_t i = 0; muster_archive_reads(archive) && i < count; i++)
        muster_archive_expect(archive,
                              styles[i].method.graph <= MUSTER_ON_NAVMESH &&
                                  styles[i].method.planner <= MUSTER_BY_CONE &&
                                  muster_is_speed(styles[i].method.top_speed) &&
                                  muster_is_within(styles[i].method.acceleration, 0.0, 1000.0) &&
                                  muster_is_within(styles[i].clearance, 0.0, MUSTER_MAX_EXTENT_M),
                              "routing");
}

static void keep_via(muster_archive *archive, const muster_world *world, muster_scene_group *group)
{
    MUSTER_ARRAY(muster_vec2) via = {group->via, group->via_count, group->via_count};
    MUSTER_KEEP_LENGTH(archive, "x", via);
    MUSTER_KEEP_MEMBER(archive, "x", via, x);
    MUSTER_KEEP_MEMBER(archive, "y", via, y);
    group->via = via.items;
    group->via_count = (uint32_t)via.count;
    for (size_t i = 0; muster_archive_reads(archive) && i < via.count; i++)
        muster_archive_expect(archive, muster_is_on_sheet(world, via.items[i]), "stops");
}

void muster_keep_groups(muster_archive *archive, muster_world *world)
{
    keep_rosters(archive, world);
    if (muster_archive_reads(archive))
        enrol_rosters(archive, world);
    MUSTER_KEEP(archive, "smallest_radius", world->smallest_radius);
    MUSTER_KEEP(archive, "largest_radius", world->largest_radius);
    MUSTER_KEEP_ALL(archive, "top_speed", world->top_speeds.items, world->groups.count);
    keep_routing(archive, world);
    bool sound = muster_is_radius(world->smallest_radius) &&
                 (muster_is_radius(world->largest_radius) || world->largest_radius == 0.0f);
    for (size_t i = 0; i < world->groups.count; i++) {
        muster_archive_enter(archive, "%zu.via", i);
        keep_via(archive, world, &world->groups.items[i]);
        muster_archive_leave(archive);
        sound &= muster_is_speed(world->top_speeds.items[i]);
    }
    muster_archive_expect(archive, sound, "groups");
}

/* Each has a value for each of the kind's groups. */
static void keep_params(muster_archive *archive, muster_world *world, uint32_t batch)
{
    const muster_kind *kind = world->scene.batches[batch].kind;
    muster_scene_group *groups = world->groups.items;
    float *values = MUSTER_NEW(float, world->groups.count);
    for (uint32_t number = 0; number < kind->param_count; number++) {
        const muster_param *param = &kind->params[number];
        size_t count = 0;
        for (size_t i = 0; i < world->groups.count; i++)
            if (groups[i].batch == batch)
                values[count++] = groups[i].params[number];
        if (!MUSTER_KEEP_ALL(archive, param->name, values, count) || !muster_archive_reads(archive))
            continue;
        for (size_t i = world->groups.count; i-- > 0;) {
            if (groups[i].batch != batch)
                continue;
            const float value = groups[i].params[number] = values[--count];
            if (value != (float)param->preset &&
                !muster_is_within(value, (float)param->min, (float)param->max))
                muster_archive_refuse(archive, "has %g for '%s', which kind '%s' does not allow",
                                      value, param->name, kind->name);
        }
    }
    free(values);
}

static void keep_memory(muster_archive *archive, muster_stage_block *block)
{
    MUSTER_ARRAY(uint8_t) bytes = {block->bytes, block->size, block->size};
    MUSTER_KEEP_ARRAY(archive, "bytes", bytes);
    *block = (muster_stage_block){bytes.items, bytes.count};
}

static void keep_kind(muster_archive *archive, muster_world *world, uint32_t batch)
{
    const muster_kind *kind = world->scene.batches[batch].kind;
    bool roams = kind->roams, seeks = kind->seeks;
    uint32_t layout = kind->memory_layout;
    MUSTER_KEEP(archive, "roams", roams);
    MUSTER_KEEP(archive, "seeks", seeks);
    MUSTER_KEEP(archive, "memory_layout", layout);
    if (roams != kind->roams || seeks != kind->seeks || layout != kind->memory_layout)
        muster_archive_refuse(archive, "needs kind '%s' as it was, but its %s has changed",
                              kind->name,
                              layout != kind->memory_layout ? "MUSTER_MEMORY_LAYOUT"
                              : roams != kind->roams        ? "MUSTER_ROAMS"
                                                            : "MUSTER_SEEKS");
    MUSTER_KEEP(archive, "range", world->scene.batches[batch].range);
    muster_archive_expect(
        archive, muster_is_within(world->scene.batches[batch].range, 0.0, MUSTER_LONGEST_RANGE_M),
        "kinds");
    muster_archive_enter(archive, "params");
    keep_params(archive, world, batch);
    muster_archive_leave(archive);

    muster_stage_block *blocks = world->crowd->stagehand.blocks[batch];
    for (uint32_t slot = 0; slot <= MUSTER_STAGE_SLOTS; slot++) {
        if (slot < MUSTER_STAGE_SLOTS)
            muster_archive_enter(archive, "memory.%u", slot);
        else
            muster_archive_enter(archive, "shared");
        keep_memory(archive, &blocks[slot]);
        muster_archive_leave(archive);
    }
}

void muster_keep_kinds(muster_archive *archive, muster_world *world)
{
    for (uint32_t batch = 0; batch < world->scene.batch_count; batch++) {
        muster_archive_enter(archive, "%s", world->scene.batches[batch].kind->name);
        keep_kind(archive, world, batch);
        muster_archive_leave(archive);
    }
}
