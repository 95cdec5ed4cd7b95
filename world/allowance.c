#include "world/allowance.h"

#include "base/headroom.h"
#include "world/people/headcount.h"

enum { BYTES_PER_PERSON = 430, BYTES_PER_SOURCE = 32 << 10 }; /* About so many. */

static double length_of(const muster_outline *lines)
{
    double metres = 0;
    for (size_t i = 0; i < lines->count; i++)
        metres += muster_length(muster_sub(lines->items[i].b, lines->items[i].a));
    return metres;
}

muster_status muster_terrain_afford_walls(const muster_terrain *terrain, muster_error *error)
{
    const double bytes_per_metre = 256;
    const double metres = length_of(&terrain->outline) + length_of(&terrain->edges);
    return muster_headroom_check((uint64_t)(bytes_per_metre * metres),
                                 terrain->scenario->plan_source, "walls of this length", error);
}

/* Placing a group tells exactly how many fit, but takes the memory for all of them first. */
static muster_status check_fit(const muster_world *world, const muster_group *group,
                               muster_error *error)
{
    const uint32_t quickly_placed = 100000;
    if (group->count <= quickly_placed || group->is_source || group->people)
        return MUSTER_OK;
    const double radius =
        group->radius.law == MUSTER_CONSTANT ? group->radius.a : group->radius.min;
    double area = 0;
    GEOSArea_r(muster_geos(), world->terrain.grounds[group->surface], &area);
    if (group->count * M_PI * radius * radius > area)
        return muster_reject(error, group->source,
                             "group '%s' has %u people, whose bodies would cover more than the "
                             "floor's %.0f square metres; lower the count",
                             group->name, group->count, area);
    return MUSTER_OK;
}

muster_status muster_world_afford_groups(muster_world *world, const muster_group *groups,
                                         size_t count, muster_error *error)
{
    uint64_t people = world->ledger.arrivals.count, bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const muster_group *group = &groups[i];
        people += group->count;
        if (people > MUSTER_MAX_AGENTS)
            return muster_reject(error, group->source,
                                 "a world holds at most %u people; lower the count",
                                 MUSTER_MAX_AGENTS);
        MUSTER_TRY(check_fit(world, group, error));
        MUSTER_TRY(muster_headcount_claim(&world->headcount, people, group->source, error));
        bytes +=
            (uint64_t)group->count * BYTES_PER_PERSON + (group->is_source ? BYTES_PER_SOURCE : 0);
        MUSTER_TRY(muster_headroom_check(bytes, group->source, "these people", error));
    }
    return MUSTER_OK;
}
