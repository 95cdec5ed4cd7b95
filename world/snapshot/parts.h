/* The parts of a snapshot. Each function both writes and reads its part. In reading it starts from
 * a world with nobody in it, may rely on the parts above it, and checks whatever serves as an
 * index, a divisor or a size. For the files of this folder alone. */
#ifndef MUSTER_SNAPSHOT_PARTS_H
#define MUSTER_SNAPSHOT_PARTS_H

#include "base/archive.h"
#include "kernels/crowd_state.h"
#include "world/state.h"

typedef void muster_keeper(muster_archive *archive, muster_world *world);

muster_keeper muster_keep_plan, muster_keep_sites, muster_keep_zones;
muster_keeper muster_keep_groups, muster_keep_kinds;
muster_keeper muster_keep_lives, muster_keep_ledger;
muster_keeper muster_keep_ways, muster_keep_events, muster_keep_choice;
muster_keeper muster_keep_mail, muster_keep_book, muster_keep_errands;
muster_keeper muster_keep_parties, muster_keep_tours, muster_keep_helm, muster_keep_sources;

/* Of those who are not gone. Reading creates the rows. */
void muster_keep_present(muster_archive *archive, muster_world *world, muster_rows *rows);
/* Of a source's people, likewise. */
void muster_keep_recruits(muster_archive *archive, const muster_kind *kind, muster_rows *rows);

/* Whether the kernels can work on the row. Its id and group have been checked. */
bool muster_row_is_sound(const muster_world *world, const muster_rows *rows, uint32_t row);

/* A muster_vec2 in each item of a MUSTER_ARRAY. `name` is a literal. */
/* NOLINTBEGIN(bugprone-macro-parentheses): members cannot be parenthesised. */
#define MUSTER_KEEP_POINT(archive, name, array, member)       \
    (MUSTER_KEEP_MEMBER(archive, name ".x", array, member.x), \
     MUSTER_KEEP_MEMBER(archive, name ".y", array, member.y))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint32_t muster_id_count(const muster_world *world)
{
    return world->crowd->lives.count;
}

static inline const muster_kind *muster_kind_of_group(const muster_world *world, uint32_t group)
{
    return world->scene.batches[world->groups.items[group].batch].kind;
}

static inline bool muster_is_member(const muster_world *world, uint32_t id, uint32_t group)
{
    return group < world->rosters.count &&
           id - world->rosters.items[group].first_id < world->rosters.items[group].count;
}

static inline bool muster_is_within(double value, double least, double most)
{
    return value >= least && value <= most;
}

static inline bool muster_is_radius(float radius)
{
    return muster_is_within(radius, (float)MUSTER_MIN_RADIUS_M, (float)MUSTER_MAX_RADIUS_M);
}

/* With room for rounding. */
static inline bool muster_is_speed(double speed)
{
    return muster_is_within(speed, 0.0, 1.01 * MUSTER_MAX_SPEED_M_S);
}

static inline bool muster_has_mesh(const muster_world *world, float radius)
{
    return muster_is_radius(radius) &&
           world->navigation->meshes[muster_body_size(radius)].triangles;
}

static inline bool muster_is_on_sheet(const muster_world *world, muster_vec2 point)
{
    const muster_vec2 low = world->terrain.low, high = world->terrain.high;
    return muster_is_within(point.x, low.x - 0.01, high.x + 0.01) &&
           muster_is_within(point.y, low.y - 0.01, high.y + 0.01);
}

static inline bool muster_is_site(const muster_world *world, int32_t site)
{
    return (uint32_t)site < world->terrain.site_count;
}

/* An exit, a place, or the nearest exit. */
static inline bool muster_is_goal(const muster_world *world, int32_t goal)
{
    return goal == MUSTER_GOAL_ANY_EXIT ||
           (muster_is_site(world, goal) && world->scenario->sites.items[goal].type <= MUSTER_PLACE);
}

#endif
