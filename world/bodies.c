#include "world/bodies.h"

#include "base/suggest.h"
#include "kernels/body/guide.h"
#include "kernels/stairs/climb.h"
#include "world/state.h"
#include "world/storeys.h"

enum { MOST_BODIES = 10000 }; /* In a world's life, since each leaves a roster. */

static muster_status read_trait(const char *name, double value, double usual, double least,
                                double most, muster_distribution *trait, muster_error *error)
{
    value = value == 0.0 ? usual : value;
    if (!(value >= least && value <= most))
        return muster_fail(error, MUSTER_INVALID, "a body's %s must be from %g to %g, not %g", name,
                           least, most, value);
    *trait = (muster_distribution){MUSTER_CONSTANT, value, 0.0, value, value, 0.0};
    return MUSTER_OK;
}

muster_status muster_world_embody(muster_world *world, const muster_body_def *def, uint32_t *id,
                                  muster_error *error)
{
    muster_person person = {0, def->x, def->y, 0.0, NAN, MUSTER_ANY_EXIT, NAN, NAN};
    muster_group group = {.name = (char *)def->name,
                          .kind = "walker",
                          .count = 1,
                          .people = &person,
                          .goal = MUSTER_ANY_EXIT,
                          .goal_x = NAN,
                          .goal_y = NAN,
                          .is_body = true};
    MUSTER_TRY(read_trait("radius", def->radius, MUSTER_USUAL_RADIUS_M, MUSTER_MIN_RADIUS_M,
                          MUSTER_MAX_RADIUS_M, &group.radius, error));
    MUSTER_TRY(read_trait("speed", def->speed, MUSTER_USUAL_SPEED_M_S, MUSTER_MIN_SPEED_M_S,
                          MUSTER_MAX_SPEED_M_S, &group.speed, error));
    MUSTER_TRY(muster_find_surface(world->scenario, def->floor, &group.surface, error));
    if (group.surface >= world->scenario->floor_count)
        return muster_fail(error, MUSTER_INVALID, "'%s' is a stair; start the body on a floor",
                           def->floor);
    if (world->body_count == MOST_BODIES)
        return muster_fail(error, MUSTER_REFUSED,
                           "the world has had %d bodies, which is the limit; create another",
                           MOST_BODIES);

    uint32_t new_id = (uint32_t)world->ledger.arrivals.count;
    MUSTER_TRY(muster_world_add_groups(world, &group, 1, error));
    muster_helm_enrol(&world->helm, new_id, (uint32_t)world->groups.count - 1,
                      (float)group.radius.a, (float)group.speed.a);
    world->body_count++;
    *id = new_id;
    return MUSTER_OK;
}

/* Also of someone who went in the last tick. */
static muster_status find_row(muster_world *world, uint32_t id, const muster_rows **rows,
                              uint32_t *row, muster_error *error)
{
    MUSTER_TRY(muster_crowd_rows(world->crowd, rows, error));
    for (*row = 0; *row < (*rows)->count; ++*row)
        if ((*rows)->id[*row] == id)
            return MUSTER_OK;
    return muster_fail(error, MUSTER_NOT_FOUND, "agent %u has left the world", id);
}

muster_status muster_world_locate(muster_world *world, uint32_t id, muster_whereabouts *found,
                                  muster_error *error)
{
    if (id >= world->ledger.arrivals.count)
        return muster_fail(error, MUSTER_NOT_FOUND, "the world has no agent %u", id);
    if (muster_world_is_to_come(world, id))
        return muster_fail(error, MUSTER_NOT_FOUND, "agent %u has yet to come in", id);
    uint8_t state = muster_world_states(world)[id];
    bool just_left = world->ledger.arrivals.items[id].time_s == world->tick * world->scenario->dt;
    if (state == MUSTER_REMOVED && !just_left)
        return muster_fail(error, MUSTER_NOT_FOUND, "agent %u has left the world", id);

    const muster_rows *rows;
    uint32_t row;
    MUSTER_TRY(find_row(world, id, &rows, &row, error));
    const muster_sheet *sheet = &world->terrain.sheet;
    muster_plan_point at = muster_sheet_to_plan(sheet, muster_rows_position(rows, row));
    muster_vec2 velocity = muster_vec(0.0f, 0.0f);
    if (state == MUSTER_ACTIVE || state == MUSTER_REMOVED)
        velocity =
            muster_sheet_turn_to_plan(sheet, at.surface, muster_vec(rows->vx[row], rows->vy[row]));
    velocity = muster_scale(velocity, muster_stair_share(&world->scene.stairways, rows, row));
    *found = (muster_whereabouts){at.x, at.y, velocity.x, velocity.y, at.surface};
    return MUSTER_OK;
}

static muster_status find_goal(const muster_scenario *scenario, const char *name, int32_t *goal,
                               muster_error *error)
{
    muster_suggestion suggestion = {.typed = name};
    for (*goal = 0; (size_t)*goal < scenario->sites.count; ++*goal) {
        const muster_site *site = &scenario->sites.items[*goal];
        if (site->type != MUSTER_EXIT && site->type != MUSTER_PLACE)
            continue;
        if (strcmp(site->name, name) == 0)
            return MUSTER_OK;
        muster_suggestion_offer(&suggestion, site->name);
    }
    if (!suggestion.nearest)
        return muster_fail(error, MUSTER_INVALID,
                           "the world has no exits or places; steer to a point");
    return muster_fail(error, MUSTER_INVALID,
                       "there is no exit or place '%.128s'; did you mean '%s'?", name,
                       suggestion.nearest);
}

static muster_status steer_to_goal(muster_world *world, muster_steered *body, muster_vec2 here,
                                   const char *name, muster_error *error)
{
    int32_t goal;
    MUSTER_TRY(find_goal(world->scenario, name, &goal, error));
    muster_navigation *navigation = world->navigation;
    uint32_t size = muster_body_size(body->radius);
    MUSTER_TRY(muster_navigation_prepare(navigation, size, goal, error));
    muster_footing footing = muster_mesh_locate(&navigation->meshes[size], here);
    if (world->terrain.sites[goal].closed ||
        !muster_navigation_reaches(navigation, size, goal, footing))
        return muster_fail(error, MUSTER_INVALID, "the body has no open way to %s '%s'",
                           muster_site_noun(&world->scenario->sites.items[goal]), name);
    muster_steered_send_to_site(body, goal);
    return MUSTER_OK;
}

/* A point that is too near to a wall for the body is moved off it. */
static bool find_standing_room(const muster_world *world, const muster_steered *body,
                               muster_plan_point wanted, muster_vec2 *point)
{
    const muster_terrain *terrain = &world->terrain;
    const muster_point on_sheet = muster_sheet_from_plan(&terrain->sheet, wanted);
    const double x = on_sheet.x, y = on_sheet.y;
    if (!(x >= terrain->low.x && x <= terrain->high.x && y >= terrain->low.y &&
          y <= terrain->high.y))
        return false;
    GEOSGeometry *spot = GEOSGeom_createPointFromXY_r(muster_geos(), x, y);
    bool walkable = GEOSIntersects_r(muster_geos(), terrain->plan, spot) == 1;
    muster_geos_destroy(spot);

    const muster_mesh *mesh = &world->navigation->meshes[muster_body_size(body->radius)];
    muster_footing footing = muster_mesh_locate(mesh, muster_vec((float)x, (float)y));
    *point = footing.point;
    return walkable && footing.triangle >= 0 &&
           muster_sheet_to_plan(&terrain->sheet, *point).surface == wanted.surface;
}

static muster_status steer_to_point(muster_world *world, muster_steered *body, muster_vec2 here,
                                    const muster_steering *order, muster_error *error)
{
    const double x = order->x, y = order->y;
    uint32_t surface = muster_sheet_to_plan(&world->terrain.sheet, here).surface;
    if (order->floor && *order->floor)
        MUSTER_TRY(muster_find_surface(world->scenario, order->floor, &surface, error));
    muster_vec2 point;
    if (!find_standing_room(world, body, (muster_plan_point){surface, x, y}, &point))
        return muster_fail(error, MUSTER_INVALID,
                           "the point (%.10g, %.10g) lies in a wall, outside the plan, or where "
                           "the body does not fit",
                           x, y);
    if (!muster_steered_send_to_point(body, &world->scene, here, point, (float)world->scenario->dt))
        return muster_fail(error, MUSTER_INVALID, "the body has no open way to (%.10g, %.10g)", x,
                           y);
    return MUSTER_OK;
}

static muster_status steer_at_velocity(muster_world *world, muster_steered *body, muster_vec2 here,
                                       double x, double y, muster_error *error)
{
    if (!(hypot(x, y) <= MUSTER_MAX_SPEED_M_S))
        return muster_fail(error, MUSTER_INVALID,
                           "the velocity (%g, %g) is too high; give one of up to %g m/s", x, y,
                           MUSTER_MAX_SPEED_M_S);
    /* The faster it goes, the further it must see. Whole numbers spare most changes of scene. */
    float *top_speed = &world->top_speeds.items[body->group];
    if ((float)hypot(x, y) > *top_speed) {
        *top_speed = (float)ceil(hypot(x, y));
        world->scene_is_stale = true;
    }
    const muster_sheet *sheet = &world->terrain.sheet;
    muster_steered_drive(
        body, muster_sheet_turn_from_plan(sheet, muster_sheet_to_plan(sheet, here).surface,
                                          muster_vec((float)x, (float)y)));
    return MUSTER_OK;
}

static muster_status give_order(muster_world *world, muster_steered *body,
                                const muster_steering *steering, muster_error *error)
{
    const muster_rows *rows;
    uint32_t row;
    MUSTER_TRY(find_row(world, body->command.id, &rows, &row, error));
    muster_vec2 here = muster_rows_position(rows, row);
    if (steering->type == MUSTER_STEER_AT_VELOCITY)
        return steer_at_velocity(world, body, here, steering->x, steering->y, error);
    return steering->type == MUSTER_STEER_TO_GOAL
               ? steer_to_goal(world, body, here, steering->goal, error)
               : steer_to_point(world, body, here, steering, error);
}

muster_status muster_world_steer(muster_world *world, uint32_t id, const muster_steering *steering,
                                 muster_error *error)
{
    muster_steered *body = muster_helm_find(&world->helm, id);
    if (!body)
        return muster_fail(error, MUSTER_NOT_FOUND, "the world has no body with the id %u", id);
    MUSTER_TRY(give_order(world, body, steering, error));

    bool bound = steering->type != MUSTER_STEER_AT_VELOCITY;
    muster_world_unsettle(world, id);
    muster_ledger_await(&world->ledger, id, bound);
    muster_ledger_balance(&world->ledger);
    if (bound)
        world->last_progress = world->tick;
    return MUSTER_OK;
}

static void end_order(muster_world *world, muster_steered *body, muster_news_type news)
{
    muster_steered_stop(body);
    muster_ledger_await(&world->ledger, body->command.id, false);
    muster_world_announce(world, news, body->command.id, -1);
}

static bool lead_on(muster_world *world, muster_steered *body, muster_vec2 here)
{
    muster_course course =
        muster_steered_lead(body, &world->scene, here, (float)world->scenario->dt);
    if (course != MUSTER_ON_COURSE) {
        end_order(world, body,
                  course == MUSTER_AT_POINT ? MUSTER_NEWS_ARRIVAL : MUSTER_NEWS_NO_WAY);
        return true;
    }
    bool gains = body->to_go <= body->least_to_go - MUSTER_GAIN_M;
    if (gains)
        body->least_to_go = body->to_go;
    return gains;
}

bool muster_world_hear_body(muster_world *world, const muster_report *report)
{
    muster_steered *body = muster_helm_find(&world->helm, report->id);
    if (!body)
        return false;
    if (report->type == MUSTER_REPORT_WHERE_NEXT)
        return lead_on(world, body, report->from);
    if (report->type == MUSTER_REPORT_NO_WAY)
        end_order(world, body, MUSTER_NEWS_NO_WAY);
    if (report->type == MUSTER_REPORT_SETTLED || report->type == MUSTER_REPORT_FINISHED)
        muster_world_announce(world, MUSTER_NEWS_ARRIVAL, report->id, report->site);
    if (report->type == MUSTER_REPORT_FINISHED)
        muster_helm_dismiss(&world->helm, report->id);
    return false;
}
