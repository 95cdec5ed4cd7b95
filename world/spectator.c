#include "world/spectator.h"

#include "kernels/body/site.h"
#include "kernels/stairs/climb.h"
#include "world/choice/trail.h"
#include "world/state.h"

enum { MOST_STRAIGHTS = 4096 }; /* Rounding can make a way circle. */

muster_status muster_world_rows(muster_world *world, const muster_rows **rows, muster_error *error)
{
    return muster_crowd_rows(world->crowd, rows, error);
}

static muster_doing doing_of(uint32_t activity)
{
    switch (activity & ~(uint32_t)MUSTER_INACTIVE) {
    case MUSTER_NEW:
    case MUSTER_STANDING:
        return MUSTER_IS_STANDING;
    case MUSTER_QUEUING:
        return MUSTER_IS_QUEUING;
    case MUSTER_RESTING:
        return MUSTER_HAS_ARRIVED;
    case MUSTER_CUT_OFF:
    case MUSTER_NO_ROUTE:
    case MUSTER_GAVE_UP:
        return MUSTER_HAS_NO_WAY;
    default:
        return MUSTER_IS_WALKING;
    }
}

muster_demeanour muster_world_demeanour(const muster_world *world, const muster_rows *rows,
                                        uint32_t row, uint32_t surface)
{
    const muster_vec2 velocity = muster_vec(rows->vx[row], rows->vy[row]);
    const muster_vec2 facing = muster_vec(rows->facing_x[row], rows->facing_y[row]);
    const muster_vec2 heading = muster_unit(muster_length(facing) > 0.0f ? facing : velocity);
    const bool is_active = muster_world_states(world)[rows->id[row]] == MUSTER_ACTIVE;
    muster_stairways stairways = world->scene.stairways;
    stairways.shares = world->stair_shares.items; /* They may have moved since the last staging. */
    return (muster_demeanour){muster_sheet_turn_to_plan(&world->terrain.sheet, surface, heading),
                              muster_length(velocity) * muster_stair_share(&stairways, rows, row),
                              is_active ? doing_of(rows->activity[row]) : MUSTER_IS_INACTIVE};
}

/* The world's own scene may be stale between ticks, so fields are taken from where they are kept.
 * `guide` has the scene, and the goal. */
static muster_straight straight_on(muster_trail guide, const muster_navigation *navigation,
                                   const muster_field *fields, uint32_t size, muster_vec2 from)
{
    guide.mesh = &navigation->meshes[size];
    guide.field = &fields[muster_field_slot(guide.scene->site_count, size, guide.goal)];
    if (!guide.mesh->triangles || !guide.field->starts)
        return (muster_straight){0};
    return muster_trail_straight(&guide, muster_mesh_locate(guide.mesh, from));
}

/* In the order of muster_guide_walking: round the hazards, out of them, or as if there were none.
 */
static muster_straight next_straight(const muster_world *world, const muster_scene *scene,
                                     uint32_t size, int32_t goal, muster_vec2 from)
{
    const muster_trail guide = {.scene = scene, .goal = goal};
    const muster_hazards *hazards = &world->hazards;
    muster_straight straight = {0};
    if (hazards->safe) {
        straight = straight_on(guide, hazards->safe, hazards->safe->fields, size, from);
        if (straight.waypoint)
            return straight;
        straight = straight_on(guide, world->navigation, hazards->escapes, size, from);
        straight.is_last = false;
        straight.to_go = NAN; /* That of an escape ends at the hazard's rim. */
    }
    return straight.waypoint
               ? straight
               : straight_on(guide, world->navigation, world->navigation->fields, size, from);
}

static int32_t nearest_open_exit(const muster_scene *scene, muster_vec2 point)
{
    int32_t found = -1;
    float nearest = INFINITY;
    for (uint32_t i = 0; i < scene->site_count; i++) {
        const muster_scene_site *site = &scene->sites[i];
        const float distance = muster_length(muster_site_offset(scene, site, point));
        if (site->is_exit && !site->closed && distance < nearest) {
            nearest = distance;
            found = (int32_t)i;
        }
    }
    return found;
}

static void follow_field(const muster_world *world, uint32_t size, muster_vec2 from,
                         muster_way_ahead *way)
{
    const muster_sheet *sheet = &world->terrain.sheet;
    const muster_scene scene = muster_terrain_scene(&world->terrain);
    if (way->goal >= 0 && scene.sites[way->goal].closed)
        way->goal = -1;
    for (int straights = 0; straights < MOST_STRAIGHTS; straights++) {
        const muster_straight straight = next_straight(world, &scene, size, way->goal, from);
        if (!straight.waypoint)
            return;
        MUSTER_PUSH(way->points, muster_sheet_to_plan(sheet, straight.line.b));
        if (straight.waypoint->portal)
            MUSTER_PUSH(way->points, muster_sheet_to_plan(sheet, straight.onward));
        from = straight.onward;
        if (straight.is_last) {
            way->goal = way->goal >= 0 ? way->goal : nearest_open_exit(&scene, from);
            return;
        }
    }
}

muster_way_ahead muster_world_way_ahead(const muster_world *world, const muster_rows *rows,
                                        uint32_t row)
{
    const muster_sheet *sheet = &world->terrain.sheet;
    const muster_vec2 here = muster_rows_position(rows, row);
    const uint32_t activity = rows->activity[row] & ~(uint32_t)MUSTER_INACTIVE;
    const int32_t goal = rows->goal[row];
    const bool guided = world->groups.items[rows->group[row]].guidance == MUSTER_GUIDED;
    muster_way_ahead way = {.goal = goal >= 0 ? goal : -1};
    MUSTER_PUSH(way.points, muster_sheet_to_plan(sheet, here));

    const bool under_way = activity == MUSTER_WALKING || activity == MUSTER_ARRIVING;
    if (goal != MUSTER_GOAL_POINT &&
        (under_way || (guided && doing_of(activity) == MUSTER_IS_STANDING)))
        follow_field(world, muster_body_size(rows->radius[row]), here, &way);
    else if (under_way || activity == MUSTER_TO_CORNER || activity == MUSTER_TO_TARGET)
        MUSTER_PUSH(way.points,
                    muster_sheet_to_plan(sheet, muster_vec(rows->aim_x[row], rows->aim_y[row])));
    return way;
}

bool muster_world_field_size(const muster_world *world, int32_t goal, uint32_t *size)
{
    const uint32_t sites = world->terrain.site_count;
    for (*size = 0; *size < MUSTER_SIZE_COUNT; ++*size)
        if (world->navigation->fields[muster_field_slot(sites, *size, goal)].starts)
            return true;
    return false;
}

bool muster_world_field_at(const muster_world *world, uint32_t size, int32_t goal,
                           muster_plan_point from, muster_vec2 *direction, float *to_go)
{
    const muster_sheet *sheet = &world->terrain.sheet;
    const muster_scene scene = muster_terrain_scene(&world->terrain);
    const muster_point laid = muster_sheet_from_plan(sheet, from);
    const muster_vec2 point = muster_vec((float)laid.x, (float)laid.y);
    if (point.x < scene.low.x || point.x > scene.high.x || point.y < scene.low.y ||
        point.y > scene.high.y || muster_sheet_to_plan(sheet, point).surface != from.surface)
        return false;
    const muster_straight straight = next_straight(world, &scene, size, goal, point);
    /* A point in a wall finds its footing beside it. */
    if (!straight.waypoint || muster_length(muster_sub(straight.line.a, point)) > MUSTER_TOUCH_M)
        return false;
    *direction = muster_sheet_turn_to_plan(
        sheet, from.surface, muster_unit(muster_sub(straight.line.b, straight.line.a)));
    *to_go = straight.to_go;
    return true;
}
