/* The goal points of those who seek. */
#include "world/people/ground.h"
#include "world/people/placement.h"

enum { THROWS = 1000 };

/* What is known for one body size. */
typedef struct {
    uint32_t *regions;    /* By triangle: equal where a way joins the two. */
    muster_ground ground; /* Where goals are drawn. */
    muster_footing *stops;
} outlook;

typedef struct {
    const muster_placement *job;
    const GEOSPreparedGeometry *plan;
    outlook sizes[MUSTER_SIZE_COUNT];
} chooser;

static uint32_t *label_regions(const muster_mesh *mesh)
{
    uint32_t *regions = MUSTER_NEW(uint32_t, mesh->triangle_count);
    uint32_t *waiting = MUSTER_NEW(uint32_t, mesh->triangle_count), count = 0;
    for (uint32_t first = 0; first < mesh->triangle_count; first++) {
        if (!regions[first]) {
            regions[first] = first + 1;
            waiting[count++] = first;
        }
        while (count > 0) {
            const int32_t *across = mesh->triangles[waiting[--count]].across;
            for (int side = 0; side < 3; side++) {
                if (across[side] < 0 || regions[across[side]])
                    continue;
                regions[across[side]] = first + 1;
                waiting[count++] = (uint32_t)across[side];
            }
        }
    }
    free(waiting);
    return regions;
}

static bool are_joined(const outlook *known, muster_footing a, muster_footing b)
{
    return a.triangle >= 0 && b.triangle >= 0 &&
           known->regions[a.triangle] == known->regions[b.triangle];
}

/* Someone in a tiny pocket of the plan may miss it with every throw, and then stays close by. */
static muster_footing draw_goal(const chooser *self, uint32_t row, muster_footing start)
{
    const muster_placement *job = self->job;
    const uint32_t size = muster_body_size(job->rows->radius[row]);
    const muster_mesh *mesh = &job->navigation->meshes[size];
    const outlook *known = &self->sizes[size];
    muster_dice dice = {job->navigation->terrain->scenario->seed, job->rows->id[row],
                        MUSTER_DICE_GOAL, 0};
    muster_footing goal = {start.point, -1};
    while (dice.rolls < THROWS && !are_joined(known, start, goal))
        goal = muster_mesh_locate(mesh, muster_ground_spot(&known->ground, &dice));
    if (job->group->goal_area || start.triangle < 0 || are_joined(known, start, goal))
        return goal;
    start.point = muster_triangle_spot(mesh, (uint32_t)start.triangle, muster_dice_bits(&dice));
    return start;
}

static muster_status get_to_know(chooser *self, uint32_t size, muster_error *error)
{
    const muster_group *group = self->job->group;
    outlook *known = &self->sizes[size];
    known->regions = label_regions(&self->job->navigation->meshes[size]);
    MUSTER_TRY(muster_ground_create(self->job->navigation, size, group->surface, group->goal_area,
                                    &known->ground, error));
    if (known->ground.mesh.triangle_count == 0)
        return muster_reject(error, group->source,
                             "the goal_area of group '%s' lies in a wall, outside the plan or "
                             "where no body fits; move it, or lower the radius",
                             group->name);
    return MUSTER_OK;
}

static muster_status locate_stops(chooser *self, float radius, outlook *known, muster_error *error)
{
    const muster_placement *job = self->job;
    known->stops = MUSTER_NEW(muster_footing, job->group->via.count);
    for (size_t i = 0; i < job->group->via.count; i++) {
        const muster_stop *stop = &job->group->via.items[i];
        muster_listed_point listed = {"stop", stop->source, stop->x, stop->y, job->group->surface};
        MUSTER_TRY(muster_locate_listed(job->navigation->terrain, self->plan, listed, &job->via[i],
                                        error));
        MUSTER_TRY(muster_fit_listed(job->navigation, self->plan, listed, job->via[i], radius,
                                     &known->stops[i], error));
    }
    return MUSTER_OK;
}

static muster_status choose(chooser *self, uint32_t row, bool *trapped, muster_error *error)
{
    const muster_navigation *navigation = self->job->navigation;
    const muster_group *group = self->job->group;
    const muster_rows *rows = self->job->rows;
    const uint32_t size = muster_body_size(rows->radius[row]);
    if (!self->sizes[size].regions) {
        MUSTER_TRY(get_to_know(self, size, error));
        MUSTER_TRY(locate_stops(self, rows->radius[row], &self->sizes[size], error));
    }

    muster_listed_point listed = {"goal", group->source, group->goal_x, group->goal_y,
                                  group->surface};
    if (group->people) {
        const muster_person *person = &group->people[row];
        if (person->goal_x != listed.x || person->goal_y != listed.y)
            listed = (muster_listed_point){"goal",
                                           {group->people_file, person->line},
                                           person->goal_x,
                                           person->goal_y,
                                           group->surface};
    }
    muster_footing goal,
        start = muster_mesh_locate(&navigation->meshes[size], muster_rows_position(rows, row));
    if (isnan(listed.x)) {
        goal = draw_goal(self, row, start);
    } else {
        muster_vec2 spot;
        MUSTER_TRY(muster_locate_listed(navigation->terrain, self->plan, listed, &spot, error));
        MUSTER_TRY(muster_fit_listed(navigation, self->plan, listed, spot, rows->radius[row], &goal,
                                     error));
    }
    MUSTER_OWN(rows, float, muster_goal_x)[row] = goal.point.x;
    MUSTER_OWN(rows, float, muster_goal_y)[row] = goal.point.y;
    *trapped = !are_joined(&self->sizes[size], start, goal);
    for (size_t i = 0; i < group->via.count; i++)
        *trapped |= !are_joined(&self->sizes[size], start, self->sizes[size].stops[i]);
    return MUSTER_OK;
}

muster_status muster_place_goals(const muster_placement *placement, bool *trapped,
                                 muster_error *error)
{
    chooser self = {.job = placement,
                    .plan = GEOSPrepare_r(muster_geos(), placement->navigation->terrain->plan)};
    muster_status status = MUSTER_OK;
    for (uint32_t row = 0; status == MUSTER_OK && row < placement->rows->count; row++)
        status = choose(&self, row, &trapped[row], error);
    for (uint32_t size = 0; size < MUSTER_SIZE_COUNT; size++) {
        if (self.sizes[size].regions)
            muster_ground_release(&self.sizes[size].ground);
        free(self.sizes[size].regions);
        free(self.sizes[size].stops);
    }
    GEOSPreparedGeom_destroy_r(muster_geos(), self.plan);
    return status;
}
