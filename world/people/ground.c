#include "world/people/ground.h"

/* What the floor has of the area, on the sheet. */
static GEOSGeometry *lay_area(const muster_terrain *terrain, uint32_t floor,
                              const GEOSGeometry *area)
{
    if (!area)
        return GEOSGeom_clone_r(muster_geos(), terrain->grounds[floor]);
    return muster_stairs_cut(terrain->scenario, &terrain->sheet, floor, 0.0,
                             muster_sheet_shape(&terrain->sheet, floor, area));
}

static muster_status mesh_area(const muster_navigation *navigation, uint32_t size, uint32_t floor,
                               const GEOSGeometry *area, muster_mesh *mesh, muster_error *error)
{
    const GEOSGeometry *room = navigation->standing_room[size];
    GEOSGeometry *wanted = lay_area(navigation->terrain, floor, area);
    GEOSGeometry *both = wanted ? GEOSIntersection_r(muster_geos(), room, wanted) : NULL;
    muster_outline outline = {0};
    muster_status status = muster_shape_trace_on_grid(both, &outline)
                               ? muster_mesh_create(&outline, 0.0f, mesh, error)
                               : muster_terrain_fail(navigation->terrain, error);
    muster_geos_destroy(wanted);
    muster_geos_destroy(both);
    free(outline.items);
    return status;
}

muster_status muster_ground_create(const muster_navigation *navigation, uint32_t size,
                                   uint32_t floor, const GEOSGeometry *area, muster_ground *ground,
                                   muster_error *error)
{
    *ground =
        (muster_ground){.is_borrowed = !area && navigation->terrain->scenario->floor_count == 1};
    if (!ground->is_borrowed)
        MUSTER_TRY(mesh_area(navigation, size, floor, area, &ground->mesh, error));
    else
        ground->mesh = navigation->meshes[size];
    ground->up_to = MUSTER_NEW(double, ground->mesh.triangle_count);
    double total = 0.0;
    for (uint32_t triangle = 0; triangle < ground->mesh.triangle_count; triangle++)
        ground->up_to[triangle] = total += muster_mesh_area(&ground->mesh, triangle);
    return MUSTER_OK;
}

void muster_ground_release(muster_ground *ground)
{
    if (!ground->is_borrowed)
        muster_mesh_release(&ground->mesh);
    free(ground->up_to);
}

muster_vec2 muster_triangle_spot(const muster_mesh *mesh, uint32_t triangle, muster_bits bits)
{
    muster_segment base = muster_mesh_side(mesh, triangle, 0);
    muster_vec2 tip = muster_mesh_side(mesh, triangle, 1).b;
    muster_vec2 foot = muster_along(base.a, muster_sub(base.b, base.a), muster_fraction(bits.b));
    return muster_along(tip, muster_sub(foot, tip), sqrtf(muster_fraction(bits.c)));
}

muster_vec2 muster_ground_spot(const muster_ground *ground, muster_dice *dice)
{
    muster_bits bits = muster_dice_bits(dice);
    uint32_t low = 0, high = ground->mesh.triangle_count - 1;
    double wanted = ground->up_to[high] * bits.a * 0x1p-32;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (ground->up_to[middle] <= wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return muster_triangle_spot(&ground->mesh, low, bits);
}
