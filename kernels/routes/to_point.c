#include "kernels/routes/to_point.h"

/* A route ends this near to the point that was asked for. */
static const float TARGET_M = 0.005f;

static bool is_on_plan(const muster_scene *scene, muster_vec2 point)
{
    return point.x >= scene->low.x && point.x <= scene->high.x && point.y >= scene->low.y &&
           point.y <= scene->high.y;
}

muster_field muster_field_to_point(const muster_scene *scene, const muster_mesh *mesh,
                                   muster_vec2 point)
{
    muster_footing target = {.triangle = -1};
    if (is_on_plan(scene, point))
        target = muster_mesh_locate(mesh, point);

    muster_outline zone = {0};
    muster_vec2 half = {TARGET_M, TARGET_M};
    if (target.triangle >= 0)
        muster_outline_add_box(&zone, muster_sub(target.point, half),
                               muster_add(target.point, half), false);
    const muster_stairways *stairways = &scene->stairways;
    float *tolls = MUSTER_NEW(float, stairways->portal_count);
    for (uint32_t i = 0; i < stairways->portal_count; i++)
        if (muster_portal_leads_onto_stair(i) && scene->sites[stairways->portals[i].site].closed)
            tolls[i] = INFINITY;
    muster_field field = muster_field_create_across(
        mesh, &zone, (muster_tolls){stairways->portals, tolls, stairways->portal_count});
    free(tolls);
    free(zone.items);
    return field;
}

muster_stride muster_stride_to_point(const muster_mesh *mesh, const muster_field *field,
                                     muster_vec2 from, muster_vec2 point)
{
    muster_footing footing = muster_mesh_locate(mesh, from);
    muster_way way = {0};
    if (footing.triangle >= 0)
        way = muster_field_way(field, footing);
    if (!way.waypoint)
        return (muster_stride){MUSTER_NO_ROUTE, from, INFINITY};
    if (way.waypoint->portal) {
        muster_vec2 step = muster_along(way.offset, muster_unit(way.offset), MUSTER_CORNER_GAP_M);
        return (muster_stride){MUSTER_TO_CORNER, muster_add(footing.point, step), way.distance};
    }
    if (way.waypoint->outward.x == 0.0f && way.waypoint->outward.y == 0.0f)
        return (muster_stride){MUSTER_TO_TARGET, point, way.distance};
    muster_vec2 aim = muster_along(way.waypoint->line.a, way.waypoint->outward,
                                   muster_min(MUSTER_CORNER_GAP_M, 0.5f * way.waypoint->room));
    return (muster_stride){MUSTER_TO_CORNER, aim, way.distance};
}
