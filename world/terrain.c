#include "world/terrain.h"

/* Detail finer than this is dropped, so that a curve in thousands of edges costs no more than it
 * must. No body notices: walls are met at its radius. */
static const double DETAIL_M = 0.003;

const char *muster_site_noun(const muster_site *site)
{
    static const char *const nouns[] = {[MUSTER_EXIT] = "exit",
                                        [MUSTER_PLACE] = "place",
                                        [MUSTER_DOOR] = "door",
                                        [MUSTER_STAIR] = "stair"};
    return nouns[site->type];
}

const char *muster_terrain_recess_words(const muster_terrain *terrain)
{
    return terrain->scenario->stairs.count ? ", behind a stair's end" : "";
}

muster_status muster_terrain_fail(const muster_terrain *terrain, muster_error *error)
{
    return muster_reject(error, terrain->scenario->plan_source,
                         "cannot work with this plan (%s); simplify it near that point",
                         muster_geos_error());
}

/* Takes the shape. GEOS can break a polygon while simplifying it; it is then left as it was. */
static GEOSGeometry *simplify(GEOSGeometry *shape)
{
    GEOSContextHandle_t geos = muster_geos();
    GEOSGeometry *simple = shape ? GEOSTopologyPreserveSimplify_r(geos, shape, DETAIL_M) : NULL;
    bool sound =
        simple && (GEOSGetNumCoordinates_r(geos, simple) == GEOSGetNumCoordinates_r(geos, shape) ||
                   GEOSisValid_r(geos, simple) == 1);
    muster_geos_destroy(sound ? shape : simple);
    return sound ? simple : shape;
}

/* Takes the shape, and keeps of an oversized one what is near the plan. */
static GEOSGeometry *crop(const muster_terrain *terrain, GEOSGeometry *shape)
{
    const double border = 10.0;
    GEOSContextHandle_t geos = muster_geos();
    GEOSGeometry *box =
        GEOSGeom_createRectangle_r(geos, terrain->low.x - border, terrain->low.y - border,
                                   terrain->high.x + border, terrain->high.y + border);
    if (shape && GEOSCovers_r(geos, box, shape) != 1) {
        GEOSGeometry *whole = shape;
        shape = GEOSIntersection_r(geos, whole, box);
        muster_geos_destroy(whole);
    }
    muster_geos_destroy(box);
    return shape;
}

GEOSGeometry *muster_terrain_take_in(const muster_terrain *terrain, uint32_t surface,
                                     const GEOSGeometry *shape)
{
    return simplify(crop(terrain, muster_sheet_shape(&terrain->sheet, surface, shape)));
}

static muster_status lay_surfaces(muster_terrain *terrain, muster_error *error)
{
    const muster_scenario *scenario = terrain->scenario;
    const muster_sheet *sheet = &terrain->sheet;
    GEOSGeometry **parts = MUSTER_NEW(GEOSGeometry *, scenario->surfaces.count);
    unsigned count = 0;
    for (; count < scenario->surfaces.count; count++) {
        GEOSGeometry *plan = muster_sheet_shape(sheet, count, scenario->surfaces.items[count].plan);
        plan = terrain->grounds[count] =
            muster_stairs_cut(scenario, sheet, count, 0.0, simplify(plan));
        if (plan)
            parts[count] = muster_stairs_add_recesses(scenario, sheet, count,
                                                      GEOSGeom_clone_r(muster_geos(), plan));
        if (!parts[count])
            break;
    }
    if (scenario->surfaces.count == 1) {
        terrain->plan = parts[0];
    } else {
        GEOSGeometry *all =
            GEOSGeom_createCollection_r(muster_geos(), GEOS_GEOMETRYCOLLECTION, parts, count);
        if (all && count == scenario->surfaces.count)
            terrain->plan = GEOSUnaryUnion_r(muster_geos(), all);
        muster_geos_destroy(all);
    }
    free(parts);
    return terrain->plan ? MUSTER_OK : muster_terrain_fail(terrain, error);
}

static muster_status add_site(muster_terrain *terrain, uint32_t index,
                              const GEOSPreparedGeometry *plan, muster_error *error)
{
    const muster_site *site = &terrain->scenario->sites.items[index];
    GEOSGeometry *shape = muster_terrain_take_in(terrain, site->surface, site->shape);
    /* Nobody gets to a door in a recess. A goal there would lead onto the stair, and back. */
    shape = muster_stairs_cut(terrain->scenario, &terrain->sheet, site->surface, 2 * MUSTER_TOUCH_M,
                              shape);
    terrain->shapes[index] = shape;
    if (!shape)
        return muster_terrain_fail(terrain, error);

    size_t first = terrain->edges.count;
    muster_shape_trace(shape, &terrain->edges);
    if (terrain->edges.count == first ||
        GEOSPreparedDistanceWithin_r(muster_geos(), plan, shape, 0.4 * MUSTER_TOUCH_M) != 1)
        return muster_reject(error, site->source,
                             "%s '%s' lies inside a wall%s or outside the plan; move it so that it "
                             "touches the walkable area",
                             muster_site_noun(site), site->name,
                             muster_terrain_recess_words(terrain));

    muster_scene_site *placed = &terrain->sites[index];
    *placed = (muster_scene_site){
        .first_edge = (uint32_t)first,
        .edge_count = (uint32_t)(terrain->edges.count - first),
        .is_exit = site->type == MUSTER_EXIT,
        .is_place = site->type == MUSTER_PLACE,
        .is_area = GEOSGeom_getDimensions_r(muster_geos(), shape) == 2,
        .gated = site->capacity > 0,
    };
    muster_segments_bound(terrain->edges.items + first, placed->edge_count, &placed->low,
                          &placed->high);
    return MUSTER_OK;
}

muster_status muster_terrain_create(const muster_scenario *scenario, muster_terrain *terrain,
                                    muster_error *error)
{
    GEOSContextHandle_t geos = muster_geos();
    *terrain = (muster_terrain){
        .scenario = scenario,
        .sheet = muster_sheet_lay_out(scenario),
        .grounds = MUSTER_NEW(GEOSGeometry *, scenario->surfaces.count),
        .shapes = MUSTER_NEW(GEOSGeometry *, scenario->sites.count),
        .sites = MUSTER_NEW(muster_scene_site, scenario->sites.count),
        .site_count = (uint32_t)scenario->sites.count,
    };
    terrain->origin = terrain->sheet.frames[0].anchor;
    terrain->portals = muster_stairs_portals(scenario, &terrain->sheet);
    MUSTER_TRY(lay_surfaces(terrain, error));
    muster_shape_trace(terrain->plan, &terrain->outline);
    if (terrain->outline.count < 3)
        return muster_reject(error, scenario->plan_source,
                             "the plan has no area; give it in metres");
    muster_segments_bound(terrain->outline.items, terrain->outline.count, &terrain->low,
                          &terrain->high);
    const muster_vec2 extent = muster_sub(terrain->high, terrain->low);
    if (scenario->floor_count > 1 && muster_max(extent.x, extent.y) > MUSTER_MAX_EXTENT_M)
        return muster_reject(error, scenario->plan_source,
                             "side by side, the floors are over %.0f m across; use fewer or "
                             "smaller ones",
                             MUSTER_MAX_EXTENT_M);

    const GEOSPreparedGeometry *plan = GEOSPrepare_r(geos, terrain->plan);
    muster_status status = MUSTER_OK;
    for (uint32_t site = 0; status == MUSTER_OK && site < terrain->site_count; site++)
        status = add_site(terrain, site, plan, error);
    GEOSPreparedGeom_destroy_r(geos, plan);
    return status;
}

void muster_terrain_release(muster_terrain *terrain)
{
    for (uint32_t site = 0; site < terrain->site_count; site++)
        muster_geos_destroy(terrain->shapes[site]);
    for (size_t i = 0; terrain->grounds && i < terrain->scenario->surfaces.count; i++)
        muster_geos_destroy(terrain->grounds[i]);
    free(terrain->grounds);
    free(terrain->portals);
    muster_geos_destroy(terrain->plan);
    muster_sheet_release(&terrain->sheet);
    free(terrain->shapes);
    free(terrain->sites);
    free(terrain->outline.items);
    free(terrain->edges.items);
    *terrain = (muster_terrain){0};
}

muster_scene muster_terrain_scene(const muster_terrain *terrain)
{
    return (muster_scene){
        .low = terrain->low,
        .high = terrain->high,
        .is_map = terrain->scenario->plan_is_map,
        .stairways = {.portals = terrain->portals,
                      .portal_count = MUSTER_PORTALS_PER_STAIR * terrain->sheet.stairs.count,
                      .border = (float)terrain->sheet.floors.low.y},
        .sites = terrain->sites,
        .site_count = terrain->site_count,
        .edges = terrain->edges.items,
        .edge_count = (uint32_t)terrain->edges.count,
    };
}

/* A stair closes at its ends. Its line only counts. */
static bool is_closed_door(const muster_terrain *terrain, uint32_t site)
{
    return terrain->sites[site].closed && terrain->scenario->sites.items[site].type == MUSTER_DOOR;
}

muster_walls muster_terrain_walls(const muster_terrain *terrain, float margin)
{
    MUSTER_ARRAY(muster_door_leaf) leaves = {0};
    for (uint32_t index = 0; index < terrain->site_count; index++) {
        const muster_scene_site *site = &terrain->sites[index];
        const bool closed = is_closed_door(terrain, index);
        for (uint32_t i = 0; !site->is_exit && !site->is_place && i < site->edge_count; i++)
            MUSTER_PUSH(leaves, (muster_door_leaf){terrain->edges.items[site->first_edge + i],
                                                   (int32_t)index, closed});
    }
    muster_walls walls = muster_walls_create(&terrain->outline, leaves.items, leaves.count, margin);
    free(leaves.items);
    return walls;
}

void muster_terrain_renew_walls(const muster_terrain *terrain, float margin, muster_walls *walls)
{
    bool good = walls->items && walls->margin == margin;
    for (size_t i = terrain->outline.count; good && i < walls->count; i++)
        good =
            (walls->items[i].solid != 0) == is_closed_door(terrain, (uint32_t)walls->items[i].door);
    if (good)
        return;
    muster_walls_release(walls);
    *walls = muster_terrain_walls(terrain, margin);
}
