/* A scenario's `obstacles`: blocks of whole cells, which are taken out of the plan. */
#include <math.h>

#include "world/scenario/reader.h"
#include "world/scenario/shape/shape.h"

static muster_status read_cell(const muster_field *field, const char *key, muster_point *cell,
                               muster_error *error)
{
    if (field->value->type != MUSTER_LIST || field->value->fields.count != 2)
        return muster_reject(error, field->source, "a cell is two whole numbers; write [x, y]");
    double *numbers[] = {&cell->x, &cell->y};
    for (size_t i = 0; i < 2; i++) {
        muster_field number = field->value->fields.items[i];
        number.key = (char *)key;
        MUSTER_TRY(muster_field_number(&number, muster_coordinates, numbers[i], error));
        if (*numbers[i] != floor(*numbers[i]))
            return muster_field_reject(&number, "in whole cells", error);
    }
    return MUSTER_OK;
}

static muster_status read_wall(const muster_field *wall, muster_point ends[2], muster_error *error)
{
    if (wall->value->type != MUSTER_LIST || wall->value->fields.count != 2 ||
        wall->value->fields.items[0].value->type != MUSTER_LIST)
        return muster_reject(error, wall->source, "a wall is two cells; write [[x, y], [x, y]]");
    for (size_t i = 0; i < 2; i++)
        MUSTER_TRY(read_cell(&wall->value->fields.items[i], wall->key, &ends[i], error));
    if (ends[0].x != ends[1].x && ends[0].y != ends[1].y)
        return muster_reject(error, wall->source,
                             "a wall runs along a row or a column; give its ends one x or one y");
    return MUSTER_OK;
}

static muster_status read_block(const muster_field *field, GEOSGeometry **block,
                                muster_error *error)
{
    enum { POINT, WALL, COTTAGE };
    static const char *const forms[] = {"point", "wall", "cottage", NULL};
    int form;
    MUSTER_TRY(muster_field_check_keys(field, "an obstacle", forms, error));
    MUSTER_TRY(muster_field_choose(field, "an obstacle", forms, &form, error));
    const muster_field *cells = muster_field_find(field, forms[form]);
    muster_point ends[2] = {{0, 0}, {0, 0}};
    MUSTER_TRY(form == WALL ? read_wall(cells, ends, error)
                            : read_cell(cells, cells->key, ends, error));
    const muster_point a = ends[0], b = ends[form == WALL];
    const double rim = form == COTTAGE;
    *block = GEOSGeom_createRectangle_r(muster_geos(), fmin(a.x, b.x) - rim, fmin(a.y, b.y) - rim,
                                        fmax(a.x, b.x) + 1 + rim, fmax(a.y, b.y) + 1 + rim);
    return MUSTER_OK;
}

static muster_status read_blocks(const muster_field *list, const GEOSGeometry *plan,
                                 muster_geometries *blocks, muster_error *error)
{
    muster_point low = {0, 0}, high = {0, 0};
    GEOSGeom_getExtent_r(muster_geos(), plan, &low.x, &low.y, &high.x, &high.y);
    for (size_t i = 0; i < list->value->fields.count; i++) {
        const muster_field *field = &list->value->fields.items[i];
        GEOSGeometry *block;
        MUSTER_TRY(read_block(field, &block, error));
        MUSTER_PUSH(*blocks, block);
        muster_point from = {0, 0}, to = {0, 0};
        GEOSGeom_getExtent_r(muster_geos(), block, &from.x, &from.y, &to.x, &to.y);
        if (to.x <= low.x || to.y <= low.y || from.x >= high.x || from.y >= high.y)
            return muster_reject(error, field->source,
                                 "this obstacle lies outside the plan; move it to between "
                                 "(%.10g %.10g) and (%.10g %.10g)",
                                 low.x, low.y, high.x, high.y);
    }
    return muster_check_overlaps(blocks, list->source, error);
}

muster_status muster_read_obstacles(const muster_field *list, GEOSGeometry **plan,
                                    muster_error *error)
{
    if (!list)
        return MUSTER_OK;
    MUSTER_TRY(muster_field_check_collection(list, MUSTER_LIST, "- {point: [3, 4]}", error));
    GEOSContextHandle_t geos = muster_geos();
    muster_geometries blocks = {0};
    const muster_status status = read_blocks(list, *plan, &blocks, error);
    GEOSGeometry *all = GEOSGeom_createCollection_r(geos, GEOS_GEOMETRYCOLLECTION, blocks.items,
                                                    (unsigned)blocks.count);
    GEOSGeometry *united = all && status == MUSTER_OK ? GEOSUnaryUnion_r(geos, all) : NULL;
    GEOSGeometry *rest = united ? GEOSDifference_r(geos, *plan, united) : NULL;
    muster_geos_destroy(all);
    muster_geos_destroy(united);
    free(blocks.items);
    MUSTER_TRY(status);
    if (!rest)
        return muster_reject(error, list->source,
                             "cannot take these out of the plan (%s); simplify it near that point",
                             muster_geos_error());
    muster_geos_destroy(*plan);
    *plan = rest;
    if (GEOSisEmpty_r(geos, rest))
        return muster_reject(error, list->source,
                             "the obstacles cover the whole plan; remove some");
    return MUSTER_OK;
}
