/* Guides an agent to its goal: gives it an aim, and notices its arrival. This runs only when the
 * agent's leash has run out, about once a second in the open. */
#ifndef MUSTER_KERNELS_GUIDE_H
#define MUSTER_KERNELS_GUIDE_H

#include <muster/random.h>

#include "kernels/body/aim.h"
#include "kernels/body/move.h"
#include "kernels/body/site.h"

#define MUSTER_LONGEST_LEASH_M 4.0f

/* Less than this is no gain on a goal, but only jostling. */
#define MUSTER_GAIN_M 0.1f

#define MUSTER_LAST_STEPS_M 0.25f

/* Longer than any way, so that to come out of a hazard is a gain. */
#define MUSTER_LONGEST_WAY_M 65536.0f

/* One agent under guidance. */
typedef struct {
    const muster_tick *tick;
    const muster_rows *rows;
    uint32_t row;
    uint32_t coming_tick; /* The first in which it will act on what is decided. */
    muster_vec2 here;
    uint32_t size;
} muster_ward;

MUSTER_FN void muster_ward_direct(const muster_ward *ward, uint32_t activity, muster_vec2 aim,
                                  float leash)
{
    ward->rows->activity[ward->row] = activity;
    ward->rows->aim_x[ward->row] = aim.x;
    ward->rows->aim_y[ward->row] = aim.y;
    ward->rows->leash[ward->row] = muster_min(leash, MUSTER_LONGEST_LEASH_M);
}

MUSTER_FN muster_vec2 muster_ward_aim(const muster_ward *ward)
{
    return muster_vec(ward->rows->aim_x[ward->row], ward->rows->aim_y[ward->row]);
}

MUSTER_FN bool muster_ward_gains(const muster_ward *ward, float distance)
{
    if (distance > ward->rows->best[ward->row] - MUSTER_GAIN_M)
        return false;
    ward->rows->best[ward->row] = distance;
    return true;
}

/* A random point well inside the place and in plain sight, or failing that where the agent is. */
MUSTER_FN muster_vec2 muster_pick_spot(const muster_ward *ward, const muster_scene_site *place)
{
    const muster_scene *scene = &ward->tick->scene;
    const muster_mesh *mesh = &scene->meshes[ward->size];
    muster_footing footing = muster_mesh_locate(mesh, ward->here);
    for (uint32_t attempt = 0; attempt < 32 && footing.triangle >= 0; attempt++) {
        muster_bits bits = muster_philox(ward->tick->orders.seed, ward->rows->id[ward->row],
                                         ward->coming_tick, attempt, MUSTER_DRAW_SPOT);
        muster_vec2 size = muster_sub(place->high, place->low);
        muster_vec2 spot = muster_add(place->low, muster_vec(size.x * muster_fraction(bits.a),
                                                             size.y * muster_fraction(bits.b)));
        float wanted_depth = attempt < 16 ? ward->rows->radius[ward->row] : 0.0f;
        if (muster_site_holds(scene, place, spot) &&
            muster_length(muster_site_rim_offset(scene, place, spot)) >= wanted_depth &&
            muster_mesh_cast(mesh, footing, muster_sub(spot, footing.point)) >= 1.0f)
            return spot;
    }
    return ward->here;
}

/* Walks on to its spot while that gets nearer, then stays; pushed out, it picks another. */
MUSTER_FN void muster_guide_resting(const muster_ward *ward, const muster_scene_site *place)
{
    muster_vec2 aim = muster_ward_aim(ward);
    if (!muster_ward_gains(ward, muster_length(muster_sub(aim, ward->here)))) {
        bool inside = muster_site_holds(&ward->tick->scene, place, ward->here);
        aim = inside ? ward->here : muster_pick_spot(ward, place);
        ward->rows->best[ward->row] = muster_length(muster_sub(aim, ward->here));
    }
    muster_ward_direct(ward, MUSTER_RESTING, aim, 0.5f * MUSTER_LONGEST_LEASH_M);
}

/* The agent touches `goal`, whose nearest point is `offset` away. A door may lie in between: on the
 * way to an exit it counts as passed, and on the way to a place it must be walked through. */
MUSTER_FN void muster_guide_in(const muster_ward *ward, int32_t goal, muster_vec2 offset)
{
    const muster_tick *tick = ward->tick;
    const muster_scene_site *site = &tick->scene.sites[goal];
    uint32_t id = ward->rows->id[ward->row];
    muster_passage last_step = {{ward->here, muster_add(ward->here, offset)}, true};
    muster_vec2 beyond = muster_along(last_step.line.b, muster_unit(offset), MUSTER_TOUCH_M);

    bool through_doors =
        !site->is_exit || muster_doors_admit(tick, ward->rows, ward->row, last_step);
    if (!muster_gate_admits(tick, id, goal) || !through_doors) {
        muster_ward_direct(ward, MUSTER_QUEUING, ward->here, 0.0f);
    } else if (site->is_exit) {
        muster_doors_pass(tick, ward->rows, ward->row, last_step);
        ward->rows->goal[ward->row] = goal;
        muster_ward_direct(ward, MUSTER_AT_EXIT, ward->here, INFINITY);
    } else if (muster_door_on(&tick->scene.walls, last_step, false) &&
               !muster_site_holds(&tick->scene, site, ward->here)) {
        muster_ward_direct(ward, MUSTER_ARRIVING, beyond, 0.0f);
    } else {
        muster_tell(tick, id, MUSTER_REPORT_SETTLED, goal);
        ward->rows->best[ward->row] = INFINITY;
        muster_ward_direct(ward, MUSTER_RESTING, muster_pick_spot(ward, site), 0.0f);
    }
}

/* Fields end a little short of the goal. From there on, the way is straight. */
MUSTER_FN bool muster_guide_last_stretch(const muster_ward *ward, int32_t goal)
{
    const muster_scene *scene = &ward->tick->scene;
    const muster_scene_site *site = &scene->sites[goal];
    float near = muster_goal_reach(ward->size) + MUSTER_TOUCH_M;
    if (site->closed || !muster_site_may_be_within(site, ward->here, near))
        return false;

    muster_vec2 offset = muster_site_offset(scene, site, ward->here);
    float distance = muster_length(offset);
    if (distance > near)
        return false;
    /* An exit may lie on a wall, but not behind one, nor on a closed door. */
    muster_vec2 rim = muster_add(ward->here, offset), onward = muster_unit(offset);
    muster_vec2 before = muster_along(rim, onward, -muster_min(MUSTER_TOUCH_M, distance));
    muster_passage last_step = {{ward->here, rim}, true};
    if (!muster_walls_allow(&scene->walls, muster_index_near(&scene->walls.index, ward->here),
                            muster_segment_between(ward->here, before)) ||
        muster_door_on(&scene->walls, last_step, true))
        return false;

    if (distance <= ward->rows->radius[ward->row] + MUSTER_TOUCH_M)
        muster_guide_in(ward, goal, offset);
    else
        muster_ward_direct(ward, MUSTER_ARRIVING, rim, 0.0f);
    return true;
}

/* Fields to follow, and where the agent stands on their mesh. */
typedef struct {
    const muster_mesh *mesh;
    const muster_field *fields;
    muster_footing footing;
    float beyond; /* Stands for what is left to go where they end. */
} muster_bearings;

MUSTER_FN muster_vec2 muster_choose_aim(const muster_ward *ward, muster_bearings on, muster_way way)
{
    const float berth = ward->rows->berth[ward->row];
    muster_vec2 step = muster_aim_past(on.mesh, on.footing, way, berth);
    /* A new goal or a change of doors resets `best`, and makes the old aim void. */
    if (ward->rows->activity[ward->row] == MUSTER_WALKING && ward->rows->best[ward->row] < INFINITY)
        step = muster_aim_in_curve(
            on.mesh, on.footing, muster_sub(muster_ward_aim(ward), on.footing.point), step, berth);
    return muster_add(on.footing.point, step);
}

/* Returns false if there is no way to `goal`, a site or -1 for the nearest open exit. */
MUSTER_FN bool muster_guide_towards(const muster_ward *ward, muster_bearings on, int32_t goal)
{
    const muster_scene *scene = &ward->tick->scene;
    if (goal >= 0 && scene->sites[goal].closed)
        return false;
    const int32_t last = goal >= 0 ? goal : (int32_t)scene->site_count - 1;
    for (int32_t site = goal >= 0 ? goal : 0; site <= last; site++)
        if ((goal >= 0 || scene->sites[site].is_exit) && muster_guide_last_stretch(ward, site))
            return true;

    const muster_field *field = &on.fields[muster_field_slot(scene->site_count, ward->size, goal)];
    if (on.footing.triangle < 0 || !field->starts)
        return false;
    muster_way way = muster_field_way(field, on.footing);
    if (!way.waypoint)
        return false;
    const muster_vec2 aim = muster_choose_aim(ward, on, way);
    if (muster_ward_gains(ward, way.distance + on.beyond))
        muster_count_up(&ward->tick->tally->gains, 1);
    muster_ward_direct(ward, way.distance < MUSTER_LAST_STEPS_M ? MUSTER_ARRIVING : MUSTER_WALKING,
                       aim, 0.5f * muster_length(way.offset));
    return true;
}

/* With `any_exit`, the nearest open exit will do for the agent's own. */
MUSTER_FN bool muster_guide_on(const muster_ward *ward, muster_bearings on, int32_t goal,
                               bool any_exit)
{
    for (; !muster_guide_towards(ward, on, goal); goal = -1)
        if (!any_exit || goal < 0)
            return false;
    return true;
}

/* The ways that an agent tries in turn: round the hazards, out of or through them, and any. */
enum { MUSTER_SAFE_WAYS, MUSTER_ESCAPES, MUSTER_PLAIN_WAYS };

MUSTER_FN muster_bearings muster_bearings_on(const muster_ward *ward, int ways)
{
    const muster_scene *scene = &ward->tick->scene;
    const muster_mesh *meshes = ways == MUSTER_SAFE_WAYS ? scene->hazards.meshes : scene->meshes;
    const muster_bearings on = {
        &meshes[ward->size],
        ways == MUSTER_SAFE_WAYS ? scene->hazards.fields
        : ways == MUSTER_ESCAPES ? scene->hazards.escapes
                                 : scene->fields,
        muster_mesh_locate(&meshes[ward->size], ward->here),
        ways == MUSTER_ESCAPES ? MUSTER_LONGEST_WAY_M : 0.0f,
    };
    return on;
}

/* Returns false if it is cut off. With `any_exit`, any open exit will do for an exit of its own.
 * All this is inlined, so each further call of muster_guide_on would add much to the build. */
MUSTER_FN bool muster_guide_walking(const muster_ward *ward, bool any_exit)
{
    const muster_scene *scene = &ward->tick->scene;
    const int32_t goal = ward->rows->goal[ward->row];
    any_exit &= goal < 0 || scene->sites[goal].is_exit;
    bool was_on_mesh = false;
    for (int ways = scene->hazards.meshes ? MUSTER_SAFE_WAYS : MUSTER_PLAIN_WAYS;
         ways <= MUSTER_PLAIN_WAYS; ways++) {
        const muster_bearings on = muster_bearings_on(ward, ways);
        if (muster_guide_on(ward, on, ways == MUSTER_ESCAPES && any_exit ? -1 : goal, any_exit)) {
            if (ways == MUSTER_ESCAPES)
                muster_tell(ward->tick, ward->rows->id[ward->row],
                            was_on_mesh ? MUSTER_REPORT_NO_SAFE_WAY : MUSTER_REPORT_IN_HAZARD, -1);
            return true;
        }
        was_on_mesh = on.footing.triangle >= 0;
    }
    const uint32_t activity = ward->rows->activity[ward->row];
    if (was_on_mesh || (activity != MUSTER_WALKING && activity != MUSTER_ARRIVING))
        return false;
    /* Squeezed into a gap that routes avoid, it goes on towards its last aim. */
    muster_ward_direct(ward, MUSTER_WALKING, muster_ward_aim(ward), 0.0f);
    return true;
}

#endif
