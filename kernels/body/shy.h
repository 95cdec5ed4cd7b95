/* A hazard is no wall, and kinds do not see it. This keeps those who are routed round one from
 * being jostled into it. */
#ifndef MUSTER_KERNELS_SHY_H
#define MUSTER_KERNELS_SHY_H

#include "kernels/body/site.h"
#include "kernels/tick.h"

MUSTER_FN bool muster_has_safe_way(const muster_scene *scene, const muster_rows *rows, uint32_t row)
{
    const uint32_t size = muster_body_size(rows->radius[row]);
    const int32_t own = rows->goal[row];
    if (rows->activity[row] != MUSTER_WALKING || own == MUSTER_GOAL_POINT)
        return false;
    const bool any_exit = own < 0 || (scene->sites[own].is_exit &&
                                      scene->groups[rows->group[row]].guidance == MUSTER_GUIDED);
    const muster_field *field =
        &scene->hazards.fields[muster_field_slot(scene->site_count, size, any_exit ? -1 : own)];
    const int32_t triangle =
        muster_mesh_locate(&scene->hazards.meshes[size], muster_rows_position(rows, row)).triangle;
    return triangle >= 0 && field->starts && field->starts[triangle] < field->starts[triangle + 1];
}

/* Before a careful move: turns a step into a hazard along its rim, or failing that stops it. */
MUSTER_FN void muster_shy_away(const muster_tick *tick, uint32_t row)
{
    const muster_scene *scene = &tick->scene;
    const muster_rows *rows = &tick->next;
    const muster_vec2 here = muster_rows_position(rows, row);
    for (uint32_t i = 0; scene->hazards.meshes && i < scene->zone_count; i++) {
        const muster_scene_site *area = &scene->zones[i].area;
        muster_vec2 velocity = muster_vec(rows->vx[row], rows->vy[row]);
        const muster_vec2 there = muster_along(here, velocity, tick->orders.dt);
        if (!scene->zones[i].is_hazard || !muster_site_may_be_within(area, there, 0.0f) ||
            !muster_site_holds(scene, area, there) || muster_site_holds(scene, area, here) ||
            !muster_has_safe_way(scene, rows, row))
            continue;
        const muster_vec2 inward = muster_unit(muster_site_rim_offset(scene, area, here));
        velocity = muster_along(velocity, inward, -muster_dot(velocity, inward));
        if (muster_site_holds(scene, area, muster_along(here, velocity, tick->orders.dt)))
            velocity = muster_vec(0.0f, 0.0f);
        rows->vx[row] = velocity.x;
        rows->vy[row] = velocity.y;
    }
}

#endif
