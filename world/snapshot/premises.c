/* The plan, and what has changed on it or is yet to. */
#include "world/snapshot/parts.h"

static uint64_t mix_number(uint64_t hash, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return muster_hash_mix(hash, bits);
}

/* All else refers to sites and zones by index, to times by tick, and to points on the sheet. So the
 * scenario must have been read, and its sheet laid out, as before. */
void muster_keep_plan(muster_archive *archive, muster_world *world)
{
    const muster_scenario *scenario = world->scenario;
    uint64_t names = 0, sheet = 0;
    for (size_t i = 0; i < scenario->sites.count; i++)
        names = muster_hash_mix(names, muster_text_hash(scenario->sites.items[i].name));
    for (size_t i = 0; i < scenario->zones.count; i++)
        names = muster_hash_mix(names, muster_text_hash(scenario->zones.items[i].name));
    for (size_t i = 0; i < scenario->surfaces.count; i++) {
        const muster_sheet_frame *frame = &world->terrain.sheet.frames[i];
        const double numbers[] = {frame->anchor.x, frame->anchor.y, frame->centre.x,
                                  frame->centre.y};
        for (size_t k = 0; k < MUSTER_COUNT_OF(numbers); k++)
            sheet = mix_number(sheet, round(numbers[k] * 1000) + 0.0);
    }
    const uint64_t stepping = mix_number(0, scenario->dt);
    const struct {
        const char *name, *words;
        uint64_t digest;
    } marks[] = {{"names", "exits, places, doors, stairs or zones", names},
                 {"sheet", "floors", sheet},
                 {"dt", "steps of time", stepping}};
    for (size_t i = 0; i < MUSTER_COUNT_OF(marks); i++) {
        uint64_t stored = marks[i].digest;
        muster_archive_expect(archive, MUSTER_KEEP(archive, marks[i].name, stored), "plan");
        if (stored != marks[i].digest)
            muster_archive_refuse(archive, "has other %s than its scenario", marks[i].words);
    }
}

void muster_keep_sites(muster_archive *archive, muster_world *world)
{
    muster_gates *gates = &world->gates;
    const uint32_t count = world->terrain.site_count;
    MUSTER_KEEP_EACH(archive, "closed", world->terrain.sites, count, closed);
    MUSTER_KEEP_ALL(archive, "count", gates->counts, count);
    MUSTER_KEEP_ALL(archive, "max_flow", gates->flows, count);
    MUSTER_KEEP_ALL(archive, "allowance", gates->allowances, count);
    MUSTER_KEEP_EACH(archive, "first_passage", gates->passages, count, first);
    MUSTER_KEEP_EACH(archive, "last_passage", gates->passages, count, last);
    MUSTER_KEEP_LENGTH(archive, "claims.id", gates->claims);
    MUSTER_KEEP_MEMBER(archive, "claims.id", gates->claims, id);
    MUSTER_KEEP_MEMBER(archive, "claims.turn", gates->claims, turn);
    MUSTER_KEEP_MEMBER(archive, "claims.site", gates->claims, site);
    if (!muster_archive_reads(archive))
        return;

    bool sound = true;
    for (uint32_t i = 0; i < count; i++) {
        muster_scene_site *site = &world->terrain.sites[i];
        sound &= site->closed <= 1 && isfinite(gates->flows[i]) && gates->flows[i] >= 0.0;
        if (!site->is_place)
            site->gated = gates->flows[i] > 0.0;
    }
    for (size_t i = 0; i < gates->claims.count; i++)
        sound &= muster_is_site(world, gates->claims.items[i].site);
    muster_archive_expect(archive, sound, "sites");
}

void muster_keep_zones(muster_archive *archive, muster_world *world)
{
    MUSTER_KEEP_ALL(archive, "active", world->zones.active, world->scenario->zones.count);
    MUSTER_KEEP_ARRAY(archive, "exposures", world->hazards.exposures);
    MUSTER_KEEP(archive, "caught", world->hazards.caught);
    MUSTER_KEEP(archive, "trapped", world->hazards.trapped);
}

typedef struct {
    uint32_t size;
    int32_t goal; /* MUSTER_GOAL_POINT for the mesh itself. */
    bool has_board;
} way;

static muster_status build_ways(muster_world *world, const way *ways, size_t count,
                                muster_error *error)
{
    MUSTER_TRY(muster_navigation_update(world->navigation, error));
    for (size_t i = 0; i < count; i++) {
        const way *next = &ways[i];
        MUSTER_TRY(muster_navigation_prepare(world->navigation, next->size, next->goal, error));
        if (next->has_board)
            muster_navigation_lay_board(world->navigation, next->size);
    }
    return MUSTER_OK;
}

/* Only which meshes and fields there are. Reading builds them. */
void muster_keep_ways(muster_archive *archive, muster_world *world)
{
    const muster_navigation *built = world->navigation;
    const uint32_t site_count = world->terrain.site_count;
    MUSTER_ARRAY(way) ways = {0};
    for (uint32_t size = 0; size < MUSTER_SIZE_COUNT; size++) {
        if (!built->meshes[size].triangles)
            continue;
        MUSTER_PUSH(ways, (way){size, MUSTER_GOAL_POINT, built->boards[size].cells.words != NULL});
        for (int32_t goal = -1; goal < (int32_t)site_count; goal++)
            if (built->fields[muster_field_slot(site_count, size, goal)].starts)
                MUSTER_PUSH(ways, (way){size, goal, false});
    }
    MUSTER_KEEP_LENGTH(archive, "size", ways);
    MUSTER_KEEP_MEMBER(archive, "size", ways, size);
    MUSTER_KEEP_MEMBER(archive, "goal", ways, goal);
    MUSTER_KEEP_MEMBER(archive, "has_board", ways, has_board);

    bool sound = true;
    for (size_t i = 0; i < ways.count; i++) {
        const way next = ways.items[i];
        sound &= next.size >= muster_body_size((float)MUSTER_MIN_RADIUS_M) &&
                 next.size < MUSTER_SIZE_COUNT &&
                 (next.goal == MUSTER_GOAL_POINT || muster_is_goal(world, next.goal));
    }
    muster_error why;
    if (muster_archive_reads(archive) && muster_archive_expect(archive, sound, "ways") &&
        build_ways(world, ways.items, ways.count, &why) != MUSTER_OK)
        muster_archive_refuse(archive, "needs routes that cannot be built: %s", why.message);
    free(ways.items);
}

static bool is_order(const muster_world *world, const muster_due_event *event)
{
    if (event->group >= world->groups.count ||
        world->groups.items[event->group].guidance != MUSTER_GUIDED)
        return false;
    if (muster_kind_of_group(world, event->group)->seeks)
        return event->site == MUSTER_GOAL_POINT && isfinite(muster_length(event->point));
    return event->site >= 0 && muster_is_goal(world, event->site);
}

static bool is_event(const muster_world *world, const muster_due_event *event)
{
    switch (event->type) {
    case MUSTER_ALARM:
        return true;
    case MUSTER_CLOSE:
    case MUSTER_OPEN:
        return muster_is_site(world, event->site);
    case MUSTER_SEND:
        return is_order(world, event);
    case MUSTER_ACTIVATE:
    case MUSTER_DEACTIVATE:
        return (size_t)event->site < world->scenario->zones.count;
    case MUSTER_CAP:
        return muster_is_site(world, event->site) && isfinite(event->max_flow) &&
               event->max_flow >= 0.0;
    }
    return false;
}

void muster_keep_events(muster_archive *archive, muster_world *world)
{
    MUSTER_KEEP_LENGTH(archive, "tick", world->events);
    MUSTER_KEEP_MEMBER(archive, "tick", world->events, tick);
    MUSTER_KEEP_MEMBER(archive, "type", world->events, type);
    MUSTER_KEEP_MEMBER(archive, "site", world->events, site);
    MUSTER_KEEP_MEMBER(archive, "group", world->events, group);
    MUSTER_KEEP_POINT(archive, "point", world->events, point);
    MUSTER_KEEP_MEMBER(archive, "max_flow", world->events, max_flow);
    for (size_t i = 0; muster_archive_reads(archive) && i < world->events.count; i++)
        muster_archive_expect(archive, is_event(world, &world->events.items[i]), "events");
}
