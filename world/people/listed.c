#include "world/people/dice.h"
#include "world/people/placement.h"

enum { MOST_NUDGES = 250 };

static bool covers(const GEOSPreparedGeometry *plan, muster_vec2 a, muster_vec2 b)
{
    GEOSContextHandle_t geos = muster_geos();
    const double ends[] = {a.x, a.y, b.x, b.y};
    GEOSGeometry *path =
        a.x == b.x && a.y == b.y
            ? GEOSGeom_createPointFromXY_r(geos, a.x, a.y)
            : GEOSGeom_createLineString_r(geos, GEOSCoordSeq_copyFromBuffer_r(geos, ends, 2, 0, 0));
    bool inside = GEOSPreparedContainsProperly_r(geos, plan, path) == 1;
    muster_geos_destroy(path);
    return inside;
}

/* People on the very same spot would have no direction in which to ease apart. */
static muster_vec2 nudge_apart(const muster_occupancy *occupancy, const GEOSPreparedGeometry *plan,
                               muster_vec2 spot, uint32_t id)
{
    const float step = 0.002f;
    muster_dice dice = {0, id, MUSTER_DICE_SPOT, 0};
    muster_vec2 nudged = spot;
    while (muster_occupancy_coincides(occupancy, nudged) && dice.rolls < MOST_NUDGES) {
        muster_bits bits = muster_dice_bits(&dice);
        muster_vec2 way = {muster_fraction(bits.a) - 0.5f, muster_fraction(bits.b) - 0.5f};
        nudged = muster_along(spot, muster_unit(way), step * (float)dice.rolls);
        if (!covers(plan, spot, nudged))
            nudged = spot;
    }
    return nudged;
}

muster_status muster_locate_listed(const muster_terrain *terrain, const GEOSPreparedGeometry *plan,
                                   muster_listed_point point, muster_vec2 *spot,
                                   muster_error *error)
{
    const muster_point laid = muster_sheet_from_plan(
        &terrain->sheet, (muster_plan_point){point.surface, point.x, point.y});
    const double x = laid.x, y = laid.y;
    bool in_bounds =
        x >= terrain->low.x && x <= terrain->high.x && y >= terrain->low.y && y <= terrain->high.y;
    *spot = in_bounds ? muster_vec((float)x, (float)y) : terrain->low;
    if (!in_bounds || !covers(plan, *spot, *spot))
        return muster_reject(error, point.source,
                             "the %s (%.10g, %.10g) lies in a wall, on one%s, or outside the plan; "
                             "move it onto the walkable area",
                             point.noun, point.x, point.y, muster_terrain_recess_words(terrain));
    return MUSTER_OK;
}

muster_status muster_fit_listed(const muster_navigation *navigation,
                                const GEOSPreparedGeometry *plan, muster_listed_point point,
                                muster_vec2 spot, float radius, muster_footing *footing,
                                muster_error *error)
{
    *footing = muster_mesh_locate(&navigation->meshes[muster_body_size(radius)], spot);
    if (footing->triangle < 0 || (muster_length(muster_sub(footing->point, spot)) > 0.0f &&
                                  !covers(plan, spot, footing->point)))
        return muster_reject(error, point.source,
                             "a body of radius %.3g m does not fit between the walls at (%.10g, "
                             "%.10g); move the %s, or lower the radius",
                             radius, point.x, point.y, point.noun);
    return MUSTER_OK;
}

static muster_status place_one(const muster_placement *self, const GEOSPreparedGeometry *plan,
                               uint32_t row, muster_error *error)
{
    const muster_person *person = &self->group->people[row];
    muster_listed_point start = {"start",
                                 {self->group->people_file, person->line},
                                 person->x,
                                 person->y,
                                 self->group->surface};
    const float radius = self->rows->radius[row];
    muster_vec2 spot;
    muster_footing footing;
    MUSTER_TRY(muster_locate_listed(self->navigation->terrain, plan, start, &spot, error));
    spot = nudge_apart(self->occupancy, plan, spot, self->rows->id[row]);
    MUSTER_TRY(muster_fit_listed(self->navigation, plan, start, spot, radius, &footing, error));

    self->rows->x[row] = spot.x;
    self->rows->y[row] = spot.y;
    muster_occupancy_add(self->occupancy, spot, radius);
    return MUSTER_OK;
}

muster_status muster_place_listed(const muster_placement *placement, muster_error *error)
{
    const GEOSPreparedGeometry *plan = GEOSPrepare_r(
        muster_geos(), placement->navigation->terrain->grounds[placement->group->surface]);
    muster_status status = MUSTER_OK;
    for (uint32_t row = 0; status == MUSTER_OK && row < placement->rows->count; row++)
        status = place_one(placement, plan, row, error);
    GEOSPreparedGeom_destroy_r(muster_geos(), plan);
    return status;
}
