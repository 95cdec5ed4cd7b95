/* What the world does for some of its groups: parties, tours, bodies and sources. */
#include "world/snapshot/parts.h"

static bool are_ids(const muster_world *world, uint32_t first, size_t count)
{
    return first + count <= muster_id_count(world);
}

static void keep_party_speeds(muster_archive *archive, muster_party_group *group)
{
    MUSTER_ARRAY(float) speeds = {group->speeds, group->count, group->count};
    MUSTER_KEEP_ARRAY(archive, "speed", speeds);
    group->speeds = speeds.items;
    group->count = (uint32_t)speeds.count;
    for (size_t i = 0; muster_archive_reads(archive) && i < speeds.count; i++)
        muster_archive_expect(archive, muster_is_speed(speeds.items[i]), "parties");
}

void muster_keep_parties(muster_archive *archive, muster_world *world)
{
    MUSTER_KEEP_LENGTH(archive, "first_id", world->parties);
    MUSTER_KEEP_MEMBER(archive, "first_id", world->parties, first_id);
    MUSTER_KEEP_MEMBER(archive, "size", world->parties, size);
    for (size_t i = 0; i < world->parties.count; i++) {
        muster_party_group *group = &world->parties.items[i];
        muster_archive_enter(archive, "%zu", i);
        keep_party_speeds(archive, group);
        muster_archive_leave(archive);
        muster_archive_expect(archive,
                              are_ids(world, group->first_id, group->count) &&
                                  muster_is_within(group->size, 1, MUSTER_LARGEST_PARTY),
                              "parties");
    }
}

static void keep_stops(muster_archive *archive, const muster_world *world, muster_tour *tour)
{
    MUSTER_ARRAY(muster_stop) stops = {tour->stops, tour->stop_count, tour->stop_count};
    MUSTER_KEEP_LENGTH(archive, "stops.place", stops);
    MUSTER_KEEP_MEMBER(archive, "stops.place", stops, place);
    MUSTER_KEEP_MEMBER(archive, "stops.together", stops, together);
    MUSTER_KEEP_MEMBER(archive, "stops.wait.law", stops, wait.law);
    MUSTER_KEEP_MEMBER(archive, "stops.wait.a", stops, wait.a);
    MUSTER_KEEP_MEMBER(archive, "stops.wait.b", stops, wait.b);
    MUSTER_KEEP_MEMBER(archive, "stops.wait.min", stops, wait.min);
    MUSTER_KEEP_MEMBER(archive, "stops.wait.max", stops, wait.max);
    MUSTER_KEEP_MEMBER(archive, "stops.wait.shift", stops, wait.shift);
    tour->stops = stops.items;
    tour->stop_count = (uint32_t)stops.count;
    for (size_t i = 0; i < stops.count; i++)
        muster_archive_expect(archive,
                              muster_is_goal(world, stops.items[i].place) &&
                                  stops.items[i].wait.law <= MUSTER_WEIBULL,
                              "stops");
}

static void keep_travellers(muster_archive *archive, const muster_world *world, muster_tour *tour)
{
    MUSTER_ARRAY(muster_traveller) travellers = {tour->travellers, tour->count, tour->count};
    MUSTER_KEEP_LENGTH(archive, "goal", travellers);
    MUSTER_KEEP_MEMBER(archive, "goal", travellers, goal);
    MUSTER_KEEP_MEMBER(archive, "stop", travellers, stop);
    MUSTER_KEEP_MEMBER(archive, "until", travellers, until);
    MUSTER_KEEP_MEMBER(archive, "waits", travellers, waits);
    tour->travellers = travellers.items;
    tour->count = (uint32_t)travellers.count;
    if (!muster_archive_reads(archive))
        return;

    bool sound = are_ids(world, tour->first_id, tour->count) && tour->party > 0;
    for (size_t i = 0; i < travellers.count; i++) {
        const muster_traveller *one = &travellers.items[i];
        sound &= muster_is_goal(world, one->goal) &&
                 (uint64_t)one->stop + one->waits <= tour->stop_count;
        tour->waiting += one->waits;
    }
    muster_archive_expect(archive, sound, "tours");
}

void muster_keep_tours(muster_archive *archive, muster_world *world)
{
    MUSTER_KEEP_LENGTH(archive, "first_id", world->itinerary);
    MUSTER_KEEP_MEMBER(archive, "first_id", world->itinerary, first_id);
    MUSTER_KEEP_MEMBER(archive, "party", world->itinerary, party);
    for (size_t i = 0; i < world->itinerary.count; i++) {
        muster_archive_enter(archive, "%zu", i);
        keep_stops(archive, world, &world->itinerary.items[i]);
        keep_travellers(archive, world, &world->itinerary.items[i]);
        muster_archive_leave(archive);
    }
}

static bool is_steered(const muster_world *world, const muster_steered *body)
{
    const muster_command *command = &body->command;
    return muster_is_member(world, command->id, body->group) &&
           world->rosters.items[body->group].is_body && muster_has_mesh(world, body->radius) &&
           muster_is_speed(body->free_speed) && muster_is_speed(command->speed) &&
           command->activity <= MUSTER_DRIVEN && isfinite(muster_length(command->aim)) &&
           (command->goal == MUSTER_GOAL_POINT ? muster_is_on_sheet(world, body->point)
                                               : muster_is_goal(world, command->goal));
}

void muster_keep_helm(muster_archive *archive, muster_world *world)
{
    muster_helm *helm = &world->helm;
    MUSTER_KEEP_LENGTH(archive, "id", helm->bodies);
    MUSTER_KEEP_MEMBER(archive, "id", helm->bodies, command.id);
    MUSTER_KEEP_MEMBER(archive, "group", helm->bodies, group);
    MUSTER_KEEP_MEMBER(archive, "radius", helm->bodies, radius);
    MUSTER_KEEP_MEMBER(archive, "free_speed", helm->bodies, free_speed);
    MUSTER_KEEP_POINT(archive, "point", helm->bodies, point);
    MUSTER_KEEP_MEMBER(archive, "to_go", helm->bodies, to_go);
    MUSTER_KEEP_MEMBER(archive, "least_to_go", helm->bodies, least_to_go);
    MUSTER_KEEP_MEMBER(archive, "command.is_pending", helm->bodies, pending);
    MUSTER_KEEP_MEMBER(archive, "command.activity", helm->bodies, command.activity);
    MUSTER_KEEP_MEMBER(archive, "command.goal", helm->bodies, command.goal);
    MUSTER_KEEP_POINT(archive, "command.aim", helm->bodies, command.aim);
    MUSTER_KEEP_MEMBER(archive, "command.speed", helm->bodies, command.speed);
    MUSTER_KEEP_MEMBER(archive, "command.leash", helm->bodies, command.leash);
    for (size_t i = 0; muster_archive_reads(archive) && i < helm->bodies.count; i++)
        muster_archive_expect(archive, is_steered(world, &helm->bodies.items[i]), "bodies");
}

static void keep_spares(muster_archive *archive, const muster_world *world, muster_rows *spares)
{
    if (muster_archive_reads(archive))
        *spares = muster_rows_create((uint32_t)muster_archive_length(archive, "spares.x", 0), 0);
    MUSTER_KEEP_ALL(archive, "spares.x", spares->x, spares->count);
    MUSTER_KEEP_ALL(archive, "spares.y", spares->y, spares->count);
    for (uint32_t row = 0; muster_archive_reads(archive) && row < spares->count; row++)
        muster_archive_expect(archive, muster_is_on_sheet(world, muster_rows_position(spares, row)),
                              "sources");
}

/* Adds to `to_come` those who are. */
static bool is_source(const muster_world *world, const muster_source_group *source,
                      uint32_t *to_come)
{
    const muster_roster *roster = &world->rosters.items[source->group];
    const muster_rows *rows = &source->rows;
    bool sound = rows->count == roster->count && source->next <= rows->count && source->party > 0 &&
                 source->rate > 0.0 && muster_is_radius(source->smallest_radius) &&
                 muster_is_radius(source->largest_radius) &&
                 (source->is_open ? source->largest_radius <= world->largest_radius
                                  : source->next == 0 || source->first_tick >= world->tick);
    for (uint32_t row = 0; sound && row < rows->count; row++) {
        sound = rows->id[row] == roster->first_id + row && rows->group[row] == source->group;
        if (!sound || !muster_world_is_to_come(world, rows->id[row]))
            continue;
        sound = row >= source->next && muster_row_is_sound(world, rows, row) &&
                rows->radius[row] <= source->largest_radius;
        ++*to_come;
    }
    return sound;
}

void muster_keep_sources(muster_archive *archive, muster_world *world)
{
    muster_sources *sources = &world->sources;
    MUSTER_KEEP_LENGTH(archive, "group", sources->all);
    MUSTER_KEEP_MEMBER(archive, "group", sources->all, group);
    MUSTER_KEEP_MEMBER(archive, "next", sources->all, next);
    MUSTER_KEEP_MEMBER(archive, "party", sources->all, party);
    MUSTER_KEEP_MEMBER(archive, "first_tick", sources->all, first_tick);
    MUSTER_KEEP_MEMBER(archive, "rate", sources->all, rate);
    MUSTER_KEEP_MEMBER(archive, "is_open", sources->all, is_open);
    MUSTER_KEEP_MEMBER(archive, "smallest_radius", sources->all, smallest_radius);
    MUSTER_KEEP_MEMBER(archive, "largest_radius", sources->all, largest_radius);
    MUSTER_KEEP_POINT(archive, "low", sources->all, low);
    MUSTER_KEEP_POINT(archive, "high", sources->all, high);
    MUSTER_KEEP_MEMBER(archive, "late", sources->all, late);
    MUSTER_KEEP_MEMBER(archive, "longest_delay", sources->all, longest_delay);
    uint32_t to_come = 0;
    for (size_t i = 0; i < sources->all.count; i++) {
        muster_source_group *source = &sources->all.items[i];
        if (!muster_archive_expect(archive,
                                   source->group < world->groups.count &&
                                       (i == 0 || source->group > source[-1].group),
                                   "sources"))
            return;
        muster_archive_enter(archive, "%zu", i);
        muster_keep_recruits(archive, muster_kind_of_group(world, source->group), &source->rows);
        keep_spares(archive, world, &source->spares);
        muster_archive_leave(archive);
        if (muster_archive_reads(archive))
            muster_archive_expect(archive, is_source(world, source, &to_come), "sources");
    }
    if (muster_archive_reads(archive))
        muster_archive_expect(archive, to_come == world->crowd->lives.to_come, "sources");
}
