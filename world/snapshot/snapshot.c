#include "world/snapshot.h"

#include "world/people/headcount.h"
#include "world/snapshot/parts.h"

/* These numbers are stored, so they stay as they are. */
#define PIN(name, number) _Static_assert((name) == (number), #name " is stored as " #number)
/* clang-format off */
PIN(MUSTER_NEW, 0); PIN(MUSTER_STANDING, 1); PIN(MUSTER_CUT_OFF, 2); PIN(MUSTER_QUEUING, 3);
PIN(MUSTER_WALKING, 4); PIN(MUSTER_ARRIVING, 5); PIN(MUSTER_DRIVEN, 6); PIN(MUSTER_RESTING, 7);
PIN(MUSTER_AT_EXIT, 8); PIN(MUSTER_ROAMING, 9); PIN(MUSTER_ASKING, 10); PIN(MUSTER_TO_CORNER, 11);
PIN(MUSTER_TO_TARGET, 12); PIN(MUSTER_NO_ROUTE, 13); PIN(MUSTER_GONE, 14); PIN(MUSTER_GAVE_UP, 16);
PIN(MUSTER_HALTED, 0x100); PIN(MUSTER_ASLEEP, 0x200);
PIN(MUSTER_GOAL_ANY_EXIT, -1); PIN(MUSTER_GOAL_POINT, -2);
PIN(MUSTER_CONTENT, 0); PIN(MUSTER_SEARCH_ON, 1); PIN(MUSTER_SEARCH_AFRESH, 2);
PIN(MUSTER_ALARM, 0); PIN(MUSTER_CLOSE, 1); PIN(MUSTER_OPEN, 2); PIN(MUSTER_SEND, 3);
PIN(MUSTER_ACTIVATE, 4); PIN(MUSTER_DEACTIVATE, 5); PIN(MUSTER_CAP, 6);
PIN(MUSTER_CONSTANT, 0); PIN(MUSTER_NORMAL, 1); PIN(MUSTER_LOGNORMAL, 2); PIN(MUSTER_UNIFORM, 3);
PIN(MUSTER_GAMMA, 4); PIN(MUSTER_WEIBULL, 5);
PIN(MUSTER_ON_GRID, 0); PIN(MUSTER_ON_QUADTREE, 1); PIN(MUSTER_ON_NAVMESH, 2);
PIN(MUSTER_BY_SHORTEST, 0); PIN(MUSTER_BY_ASTAR, 1); PIN(MUSTER_BY_THETA, 2);
PIN(MUSTER_BY_PHI, 3); PIN(MUSTER_BY_CONE, 4);
/* clang-format on */

static void keep_course(muster_archive *archive, muster_world *world)
{
    MUSTER_KEEP(archive, "seed", world->scenario->seed);
    MUSTER_KEEP(archive, "tick", world->tick);
    MUSTER_KEEP(archive, "alarm_tick", world->alarm_tick);
    MUSTER_KEEP(archive, "last_start", world->last_start);
    MUSTER_KEEP(archive, "last_progress", world->last_progress);
    MUSTER_KEEP(archive, "has_fresh_mail", world->has_fresh_mail);
    MUSTER_KEEP(archive, "scene_is_stale", world->scene_is_stale);
    MUSTER_KEEP(archive, "has_changed", world->crowd->changed);
    MUSTER_KEEP(archive, "collisions", world->collisions);
    MUSTER_KEEP(archive, "setup_wall_s", world->setup_wall_s);
    MUSTER_KEEP(archive, "step_wall_s", world->step_wall_s);
    muster_archive_expect(archive,
                          world->tick < MUSTER_NEVER && isfinite(world->setup_wall_s) &&
                              isfinite(world->step_wall_s),
                          "course");
}

static const struct {
    const char *name;
    muster_keeper *keep;
} PARTS[] = {
    {"plan", muster_keep_plan},       {"course", keep_course},
    {"sites", muster_keep_sites},     {"zones", muster_keep_zones},
    {"groups", muster_keep_groups},   {"kinds", muster_keep_kinds},
    {"lives", muster_keep_lives},     {"ledger", muster_keep_ledger},
    {"ways", muster_keep_ways},       {"events", muster_keep_events},
    {"choice", muster_keep_choice},   {"mail", muster_keep_mail},
    {"book", muster_keep_book},       {"errands", muster_keep_errands},
    {"parties", muster_keep_parties}, {"tours", muster_keep_tours},
    {"helm", muster_keep_helm},       {"sources", muster_keep_sources},
};

static void keep_world(muster_archive *archive, muster_world *world, muster_rows *present)
{
    for (size_t i = 0; i < MUSTER_COUNT_OF(PARTS) && muster_archive_is_sound(archive); i++) {
        muster_archive_enter(archive, "%s", PARTS[i].name);
        PARTS[i].keep(archive, world);
        muster_archive_leave(archive);
    }
    muster_archive_enter(archive, "rows");
    if (muster_archive_is_sound(archive))
        muster_keep_present(archive, world, present);
    muster_archive_leave(archive);
}

muster_status muster_world_save(muster_world *world, uint8_t **bytes, size_t *size,
                                muster_error *error)
{
    const muster_rows *rows;
    MUSTER_TRY(muster_crowd_rows(world->crowd, &rows, error));
    muster_rows present = *rows;
    muster_archive *archive = muster_archive_create();
    keep_world(archive, world, &present);
    *bytes = muster_archive_seal(archive, size);
    return MUSTER_OK;
}

static muster_status read_world(muster_world *world, const uint8_t *bytes, size_t size,
                                muster_error *error)
{
    muster_rows present = {0};
    muster_archive *archive = muster_archive_open(bytes, size, "the stored world");
    keep_world(archive, world, &present);
    muster_status status = muster_archive_close(archive, error);
    if (status == MUSTER_OK)
        status = muster_headcount_claim(&world->headcount, muster_id_count(world),
                                        (muster_source){0}, error);

    muster_batch batches[MUSTER_MAX_KINDS];
    memcpy(batches, world->scene.batches, sizeof batches);
    if (status == MUSTER_OK)
        status = muster_world_extend(world, error);
    /* Its ranges were yet to catch up with its speeds, as they will before the next tick. */
    if (world->scene_is_stale)
        memcpy(world->scene.batches, batches, sizeof batches);
    if (status != MUSTER_OK) {
        muster_rows_release(&present);
        return status;
    }
    world->crowd->present = present.count;
    return world->crowd->backend->set_rows(world->crowd->backend, present, error);
}

muster_status muster_world_restore(muster_scenario *scenario, const muster_platform *platform,
                                   const uint8_t *bytes, size_t size, muster_world **world,
                                   muster_error *error)
{
    muster_world *self;
    muster_status status = muster_world_lay_out(scenario, platform, &self, error);
    if (status == MUSTER_OK)
        status = read_world(self, bytes, size, error);
    if (status == MUSTER_OK)
        *world = self;
    else
        muster_world_destroy(self);
    return status;
}
