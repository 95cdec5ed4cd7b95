#include "world/zones.h"

static muster_status lay_zone(muster_terrain *terrain, muster_zones *zones, size_t index,
                              muster_error *error)
{
    const muster_zone *zone = &terrain->scenario->zones.items[index];
    GEOSGeometry *shape = zones->shapes[index] =
        muster_terrain_take_in(terrain, zone->surface, zone->shape);
    if (!shape)
        return muster_terrain_fail(terrain, error);
    /* Nobody walks in a stair's recess, but routes end there. */
    const GEOSGeometry *ground = zone->hazard ? terrain->plan : terrain->grounds[zone->surface];
    if (GEOSRelatePattern_r(muster_geos(), shape, ground, "2********") != 1)
        return muster_reject(error, zone->source,
                             "zone '%s' lies inside a wall%s or outside the plan; move it so that "
                             "it covers some of the walkable area",
                             zone->name, muster_terrain_recess_words(terrain));

    muster_scene_site *area = &zones->areas[index];
    area->is_area = true;
    area->first_edge = (uint32_t)terrain->edges.count;
    muster_shape_trace(shape, &terrain->edges);
    area->edge_count = (uint32_t)terrain->edges.count - area->first_edge;
    muster_segments_bound(terrain->edges.items + area->first_edge, area->edge_count, &area->low,
                          &area->high);
    zones->active[index] = zone->active;
    return MUSTER_OK;
}

muster_status muster_zones_create(muster_terrain *terrain, muster_zones *zones, muster_error *error)
{
    const size_t count = terrain->scenario->zones.count;
    *zones = (muster_zones){.scenario = terrain->scenario,
                            .shapes = MUSTER_NEW(GEOSGeometry *, count),
                            .areas = MUSTER_NEW(muster_scene_site, count),
                            .active = MUSTER_NEW(bool, count)};
    for (size_t index = 0; index < count; index++)
        MUSTER_TRY(lay_zone(terrain, zones, index, error));
    return MUSTER_OK;
}

void muster_zones_release(muster_zones *zones)
{
    for (size_t index = 0; zones->scenario && index < zones->scenario->zones.count; index++)
        muster_geos_destroy(zones->shapes[index]);
    free(zones->shapes);
    free(zones->areas);
    free(zones->active);
    free(zones->staged.items);
}

void muster_zones_stage(muster_zones *zones, muster_scene *scene)
{
    zones->staged.count = 0;
    for (size_t index = 0; index < zones->scenario->zones.count; index++) {
        const muster_zone *zone = &zones->scenario->zones.items[index];
        if (zones->active[index])
            MUSTER_PUSH(
                zones->staged,
                (muster_scene_zone){zones->areas[index], (float)zone->speed_factor, zone->hazard});
    }
    scene->zones = zones->staged.items;
    scene->zone_count = (uint32_t)zones->staged.count;
}
