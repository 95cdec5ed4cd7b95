#include "world/stairs.h"

#include "world/scenario/stair_end.h"

/* The thickness of a recess's side walls, which part it from one beside it. They come out of the
 * stair's width, all along it. */
static const double RIM_M = 0.004;

typedef GEOSGeometry *overlay_fn(GEOSContextHandle_t, const GEOSGeometry *, const GEOSGeometry *);

/* Takes the shape, and the box, which is in the plan's coordinates. */
static GEOSGeometry *overlay(overlay_fn *operation, GEOSGeometry *shape, const muster_sheet *sheet,
                             uint32_t surface, GEOSGeometry *box)
{
    GEOSGeometry *laid = muster_sheet_shape(sheet, surface, box);
    GEOSGeometry *result = shape && laid ? operation(muster_geos(), shape, laid) : NULL;
    muster_geos_destroy(laid);
    muster_geos_destroy(box);
    muster_geos_destroy(shape);
    return result;
}

/* Numbers all ends: each stair's top, and then its bottom. */
static muster_stair_end end_number(const muster_scenario *scenario, size_t number)
{
    const muster_stair *stair = &scenario->stairs.items[number / 2];
    return number % 2 ? stair->bottom : stair->top;
}

GEOSGeometry *muster_stairs_cut(const muster_scenario *scenario, const muster_sheet *sheet,
                                uint32_t surface, double margin, GEOSGeometry *shape)
{
    const double back = MUSTER_STAIR_RECESS_M + MUSTER_STAIR_SLACK_M + margin;
    for (size_t i = 0; i < 2 * scenario->stairs.count; i++)
        if (end_number(scenario, i).floor == surface)
            shape = overlay(GEOSDifference_r, shape, sheet, surface,
                            muster_stair_end_box(end_number(scenario, i), -back, -margin, margin));
    return shape;
}

GEOSGeometry *muster_stairs_add_recesses(const muster_scenario *scenario, const muster_sheet *sheet,
                                         uint32_t surface, GEOSGeometry *shape)
{
    const double depth = MUSTER_STAIR_RECESS_M, lip = 1.5 * MUSTER_STAIR_SLACK_M;
    if (surface >= scenario->floor_count) {
        const muster_stair *stair = &scenario->stairs.items[surface - scenario->floor_count];
        muster_geos_destroy(shape);
        GEOSGeometry *box = muster_stair_end_box(stair->top, -stair->length - depth, depth, -RIM_M);
        shape = muster_sheet_shape(sheet, surface, box);
        muster_geos_destroy(box);
    }
    for (size_t i = 0; i < 2 * scenario->stairs.count; i++)
        if (end_number(scenario, i).floor == surface)
            shape = overlay(GEOSUnion_r, shape, sheet, surface,
                            muster_stair_end_box(end_number(scenario, i), -depth, lip, -RIM_M));
    return shape;
}

static muster_portal portal_on(const muster_sheet *sheet, const muster_stair *stair,
                               uint32_t surface, muster_point a, muster_point b)
{
    a = muster_sheet_from_plan(sheet, (muster_plan_point){surface, a.x, a.y});
    b = muster_sheet_from_plan(sheet, (muster_plan_point){surface, b.x, b.y});
    return (muster_portal){
        .middle = {(float)((a.x + b.x) / 2), (float)((a.y + b.y) / 2)},
        .along = {(float)((b.x - a.x) / stair->width), (float)((b.y - a.y) / stair->width)},
        .half_width = (float)(stair->width / 2 - RIM_M),
        .depth = (float)MUSTER_STAIR_RECESS_M,
        .site = stair->site,
    };
}

muster_portal *muster_stairs_portals(const muster_scenario *scenario, const muster_sheet *sheet)
{
    muster_portal *portals =
        MUSTER_NEW(muster_portal, MUSTER_PORTALS_PER_STAIR * scenario->stairs.count);
    muster_portal *next = portals;
    for (uint32_t i = 0; i < scenario->stairs.count; i++) {
        const muster_stair *stair = &scenario->stairs.items[i];
        const muster_stair_end top = stair->top, bottom = stair->bottom;
        const uint32_t surface = scenario->floor_count + i;
        *next++ = portal_on(sheet, stair, top.floor, top.a, top.b);
        *next++ = portal_on(sheet, stair, surface, top.b, top.a);
        *next++ = portal_on(sheet, stair, bottom.floor, bottom.a, bottom.b);
        *next++ = portal_on(sheet, stair, surface, stair->foot[1], stair->foot[0]);
    }
    return portals;
}

/* A field is shared by many, so it reckons with the usual speeds. */
float *muster_stairs_tolls(const muster_scenario *scenario, const bool *closed)
{
    float *tolls = MUSTER_NEW(float, MUSTER_PORTALS_PER_STAIR * scenario->stairs.count);
    for (size_t end = 0; end < 2 * scenario->stairs.count; end++) {
        const muster_stair *stair = &scenario->stairs.items[end / 2];
        const float share = end % 2 ? MUSTER_USUAL_STAIR_SHARES.up : MUSTER_USUAL_STAIR_SHARES.down;
        tolls[2 * end] = closed[stair->site] ? INFINITY : (float)stair->length * (1 / share - 1);
    }
    return tolls;
}
