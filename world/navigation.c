#include "world/navigation.h"

#include "base/headroom.h"
#include "kernels/body/site.h"
#include "kernels/rows.h"
#include "world/board.h"

/* Routes give a closed door this much half-thickness, so that none ends at an exit behind it. */
static const float DOOR_HALF_THICKNESS_M = 2 * MUSTER_TOUCH_M;

enum { BYTES_PER_CORNER = 1024 }; /* About what it takes to build a mesh and a field. */

static size_t field_count(const muster_navigation *self)
{
    return (size_t)MUSTER_SIZE_COUNT * (self->terrain->site_count + 1);
}

static muster_field *field_of(const muster_navigation *self, uint32_t size, int32_t goal)
{
    return &self->fields[muster_field_slot(self->terrain->site_count, size, goal)];
}

static bool is_door(const muster_navigation *self, uint32_t site)
{
    return self->terrain->scenario->sites.items[site].type == MUSTER_DOOR;
}

static bool is_part_of_goal(const muster_navigation *self, uint32_t site, int32_t goal)
{
    return goal < 0 ? self->terrain->sites[site].is_exit && !self->closed[site]
                    : site == (uint32_t)goal;
}

muster_navigation *muster_navigation_create(const muster_terrain *terrain, muster_pool *pool)
{
    muster_navigation *self = MUSTER_NEW(muster_navigation, 1);
    self->terrain = terrain;
    self->pool = pool;
    self->ground = terrain->plan;
    self->closed = MUSTER_NEW(bool, terrain->site_count);
    self->fields = MUSTER_NEW(muster_field, field_count(self));
    return self;
}

void muster_navigation_destroy(muster_navigation *navigation)
{
    if (!navigation)
        return;
    for (size_t i = 0; i < field_count(navigation); i++)
        if (navigation->fields[i].starts)
            muster_field_release(&navigation->fields[i]);
    for (uint32_t size = 0; size < MUSTER_SIZE_COUNT; size++) {
        muster_mesh_release(&navigation->meshes[size]);
        free(navigation->rooms[size]);
        free(navigation->boards[size].cells.words);
        free(navigation->outlines[size].items);
        muster_geos_destroy(navigation->standing_room[size]);
    }
    free(navigation->fields);
    free(navigation->closed);
    free(navigation);
}

static GEOSGeometry *without_closed_doors(const muster_navigation *self, uint32_t size)
{
    GEOSGeometry *room = GEOSGeom_clone_r(muster_geos(), self->standing_room[size]);
    for (uint32_t site = 0; room && site < self->terrain->site_count; site++) {
        if (!is_door(self, site) || !self->closed[site])
            continue;
        GEOSGeometry *door = muster_shape_grow(self->terrain->shapes[site],
                                               muster_mesh_clearance(size) + DOOR_HALF_THICKNESS_M);
        GEOSGeometry *rest = door ? GEOSDifference_r(muster_geos(), room, door) : NULL;
        muster_geos_destroy(door);
        muster_geos_destroy(room);
        room = rest;
    }
    return room;
}

void muster_navigation_lay_board(muster_navigation *navigation, uint32_t size)
{
    if (!navigation->boards[size].cells.words)
        muster_board_lay(&navigation->boards[size], navigation->terrain,
                         &navigation->outlines[size]);
}

static muster_status build_mesh(muster_navigation *self, uint32_t size, muster_error *error)
{
    float clearance = muster_mesh_clearance(size);
    if (!self->standing_room[size])
        self->standing_room[size] = muster_shape_shrink(self->ground, clearance);
    GEOSGeometry *room = self->standing_room[size] ? without_closed_doors(self, size) : NULL;

    muster_outline *outline = &self->outlines[size];
    outline->count = 0;
    muster_mesh_release(&self->meshes[size]);
    /* The margin finds someone who starts with their centre in the very corner of a room. */
    muster_status status =
        muster_shape_trace_on_grid(room, outline)
            ? muster_mesh_create(outline, 1.5f * (clearance + DOOR_HALF_THICKNESS_M),
                                 &self->meshes[size], error)
            : muster_terrain_fail(self->terrain, error);
    muster_geos_destroy(room);
    static _Atomic uint64_t last_edition;
    self->editions[size] = ++last_edition;
    free(self->rooms[size]);
    self->rooms[size] = muster_corner_rooms(&self->meshes[size]);
    if (status == MUSTER_OK && self->boards[size].cells.words)
        muster_board_lay(&self->boards[size], self->terrain, outline);
    return status;
}

static muster_status outline_goal(const muster_navigation *navigation, uint32_t size, int32_t goal,
                                  muster_outline *rings, muster_error *error)
{
    for (uint32_t site = 0; site < navigation->terrain->site_count; site++) {
        if (!is_part_of_goal(navigation, site, goal))
            continue;
        GEOSGeometry *grown =
            muster_shape_grow(navigation->terrain->shapes[site], muster_goal_reach(size));
        if (!grown)
            return muster_terrain_fail(navigation->terrain, error);
        muster_shape_trace(grown, rings);
        muster_geos_destroy(grown);
    }
    return MUSTER_OK;
}

/* On any thread. */
static muster_status solve(const muster_navigation *navigation, uint32_t size,
                           const muster_outline *rings, muster_field *field, muster_error *error)
{
    muster_field_release(field);
    float *metres = muster_stairs_tolls(navigation->terrain->scenario, navigation->closed);
    const muster_stairways stairways = muster_terrain_scene(navigation->terrain).stairways;
    const muster_status status = muster_field_afford(
        &navigation->meshes[size], navigation->rooms[size], rings,
        (muster_tolls){stairways.portals, metres, stairways.portal_count}, field, error);
    free(metres);
    return status;
}

muster_status muster_navigation_field(const muster_navigation *navigation, uint32_t size,
                                      int32_t goal, muster_outline *rings, muster_field *field,
                                      muster_error *error)
{
    MUSTER_TRY(outline_goal(navigation, size, goal, rings, error));
    return solve(navigation, size, rings, field, error);
}

typedef struct {
    int32_t goal;
    muster_outline rings;
    muster_status status;
    muster_error error;
} commission;

/* Fields on one mesh that are built together. */
typedef struct {
    muster_navigation *navigation;
    uint32_t size, count;
    commission fields[MUSTER_FIELDS_AT_ONCE];
} batch;

static void solve_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    batch *self = context;
    commission *own = &self->fields[task];
    if (own->status == MUSTER_OK)
        own->status = solve(self->navigation, self->size, &own->rings,
                            field_of(self->navigation, self->size, own->goal), &own->error);
}

/* Leaves the batch empty. */
static muster_status build_batch(batch *self, muster_error *error)
{
    commission *first = self->fields, *end = first + self->count;
    for (commission *next = first; next < end; next++)
        next->status =
            outline_goal(self->navigation, self->size, next->goal, &next->rings, &next->error);
    muster_pool_run(self->navigation->pool, solve_task, self, self->count);
    self->navigation->has_new_fields |= self->count > 0;
    self->count = 0;

    muster_status status = MUSTER_OK;
    for (const commission *next = first; next < end; next++) {
        free(next->rings.items);
        if (status == MUSTER_OK && (status = next->status) != MUSTER_OK && error)
            *error = next->error;
    }
    return status;
}

static muster_status add_to_batch(batch *self, int32_t goal, muster_error *error)
{
    self->fields[self->count++] = (commission){.goal = goal};
    return self->count == MUSTER_FIELDS_AT_ONCE ? build_batch(self, error) : MUSTER_OK;
}

static bool is_missing(const batch *self, int32_t goal)
{
    for (uint32_t i = 0; i < self->count; i++)
        if (self->fields[i].goal == goal)
            return false;
    return !field_of(self->navigation, self->size, goal)->starts;
}

static muster_status build_missing(muster_navigation *self, uint32_t size, const int32_t *goals,
                                   uint32_t count, muster_error *error)
{
    batch missing = {.navigation = self, .size = size};
    for (uint32_t i = 0; i < count; i++)
        if (is_missing(&missing, goals[i]))
            MUSTER_TRY(add_to_batch(&missing, goals[i], error));
    return build_batch(&missing, error);
}

muster_status muster_navigation_prepare(muster_navigation *navigation, uint32_t size, int32_t goal,
                                        muster_error *error)
{
    if (!navigation->meshes[size].triangles)
        MUSTER_TRY(build_mesh(navigation, size, error));
    if (goal == MUSTER_GOAL_POINT ||
        (field_of(navigation, size, -1)->starts && field_of(navigation, size, goal)->starts))
        return MUSTER_OK;
    return build_missing(navigation, size, (int32_t[]){-1, goal}, 2, error);
}

static muster_status check_room(const muster_navigation *self, uint32_t fields,
                                muster_source source, muster_error *error)
{
    return muster_headroom_check(self->terrain->outline.count * BYTES_PER_CORNER * fields, source,
                                 "routes for each goal and radius", error);
}

void muster_navigation_foresee(muster_navigation *navigation, uint32_t size, const int32_t *goals,
                               uint32_t count)
{
    muster_error unheard;
    if (check_room(navigation, count, (muster_source){0}, &unheard) == MUSTER_OK &&
        muster_navigation_prepare(navigation, size, goals[0], &unheard) == MUSTER_OK)
        build_missing(navigation, size, goals, count, &unheard);
}

muster_status muster_navigation_afford(muster_navigation *navigation, uint32_t size, int32_t goal,
                                       muster_source source, muster_error *error)
{
    if (!navigation->meshes[size].triangles ||
        (goal != MUSTER_GOAL_POINT && !field_of(navigation, size, goal)->starts))
        MUSTER_TRY(check_room(navigation, 1, source, error));
    return muster_navigation_prepare(navigation, size, goal, error);
}

bool muster_navigation_has_old_doors(const muster_navigation *navigation)
{
    const muster_terrain *terrain = navigation->terrain;
    for (uint32_t site = 0; site < terrain->site_count; site++)
        if (navigation->closed[site] != (terrain->sites[site].closed != 0) &&
            is_door(navigation, site))
            return true;
    return false;
}

muster_status muster_navigation_update(muster_navigation *navigation, muster_error *error)
{
    const muster_terrain *terrain = navigation->terrain;
    bool doors_changed = muster_navigation_has_old_doors(navigation), exits_changed = false;
    bool ways_changed = doors_changed;
    for (uint32_t site = 0; site < terrain->site_count; site++) {
        const bool changed = navigation->closed[site] != (terrain->sites[site].closed != 0);
        exits_changed |= changed;
        ways_changed |= changed && terrain->scenario->sites.items[site].type == MUSTER_STAIR;
        navigation->closed[site] = terrain->sites[site].closed;
    }

    for (uint32_t size = 0; size < MUSTER_SIZE_COUNT; size++) {
        if (!navigation->meshes[size].triangles)
            continue;
        if (doors_changed)
            MUSTER_TRY(build_mesh(navigation, size, error));
        batch outdated = {.navigation = navigation, .size = size};
        for (int32_t goal = -1; goal < (int32_t)terrain->site_count; goal++)
            if (field_of(navigation, size, goal)->starts &&
                (ways_changed || (exits_changed && goal < 0)))
                MUSTER_TRY(add_to_batch(&outdated, goal, error));
        MUSTER_TRY(build_batch(&outdated, error));
    }
    return MUSTER_OK;
}

bool muster_navigation_reaches(const muster_navigation *navigation, uint32_t size, int32_t goal,
                               muster_footing from)
{
    if (from.triangle < 0)
        return false;
    const uint32_t *starts = field_of(navigation, size, goal)->starts + from.triangle;
    if (starts[0] < starts[1])
        return true;

    /* Fields do not cover the goal itself. */
    muster_scene scene = muster_terrain_scene(navigation->terrain);
    for (uint32_t site = 0; site < scene.site_count; site++)
        if (is_part_of_goal(navigation, site, goal) &&
            muster_length(muster_site_offset(&scene, &scene.sites[site], from.point)) <=
                muster_goal_reach(size))
            return true;
    return false;
}
