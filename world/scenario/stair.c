/* The stairs, and a group's speed on them. */
#include <math.h>

#include "world/scenario/reader.h"
#include "world/scenario/shape/shape.h"
#include "world/scenario/stair_end.h"

static const muster_range widths = {0.3, 100, " m"}, lengths = {0.3, 1000, " m"};

/* Of steps that rise 0.18 m and go 0.28 m: metres along the slope for each that is climbed. */
static const double SLOPE_PER_RISE = 1.85;

/* Returns whether the shape is one straight line. */
static bool take_line(const GEOSGeometry *shape, muster_stair_end *end)
{
    GEOSContextHandle_t geos = muster_geos();
    const GEOSGeometry *line = GEOSGetGeometryN_r(geos, shape, 0);
    if (GEOSGetNumGeometries_r(geos, shape) != 1 || GEOSGeomTypeId_r(geos, line) != GEOS_LINESTRING)
        return false;
    const GEOSCoordSequence *points = GEOSGeom_getCoordSeq_r(geos, line);
    GEOSCoordSeq_getXY_r(geos, points, 0, &end->a.x, &end->a.y);
    GEOSCoordSeq_getXY_r(geos, points, (unsigned)GEOSGeomGetNumPoints_r(geos, line) - 1, &end->b.x,
                         &end->b.y);
    double length = 0.0;
    GEOSLength_r(geos, line, &length);
    return length - muster_stair_end_width(*end) < 1e-3;
}

static muster_status read_end(muster_reader *reader, const muster_field *stair, const char *which,
                              muster_stair_end *end)
{
    static const char *const keys[] = {"floor", "shape", NULL};
    muster_error *error = reader->error;
    const muster_field *field = muster_field_find(stair, which);
    if (field)
        MUSTER_TRY(muster_field_check_keys(field, "a stair's end", keys, error));
    if (!field || !muster_field_find(field, "shape"))
        return muster_reject(error, (field ? field : stair)->source,
                             "stair '%s' has no line for its %s; write %s: {floor: NAME, shape: "
                             "\"LINESTRING (20 0, 20 2)\"}",
                             stair->key, which, which);
    MUSTER_TRY(muster_read_floor(reader, field, "a stair's end", &end->floor));

    GEOSGeometry *shape = NULL;
    const muster_status status =
        muster_read_shape(reader, muster_field_find(field, "shape"), MUSTER_AS_LINE, &shape);
    const bool straight = status == MUSTER_OK && take_line(shape, end);
    muster_geos_destroy(shape);
    MUSTER_TRY(status);
    const double width = muster_stair_end_width(*end);
    if (!straight || !(width >= widths.min - 1e-9 && width <= widths.max))
        return muster_reject(error, field->source,
                             "the %s of stair '%s' must be one straight line across it, from %g to "
                             "%g m long",
                             which, stair->key, widths.min, widths.max);
    return MUSTER_OK;
}

static void narrow(muster_stair_end *end, double width)
{
    if (muster_stair_end_width(*end) > width)
        *end = (muster_stair_end){end->floor, muster_stair_end_at(*end, -width / 2, 0),
                                  muster_stair_end_at(*end, width / 2, 0)};
}

/* Ends that face away from each other mark a straight flight. Any other stair turns, on a landing
 * round whose middle people walk. */
static double usual_length(const muster_stair *stair, double rise)
{
    const muster_stair_end top = stair->top, bottom = stair->bottom;
    const muster_point from = muster_stair_end_at(top, 0, 0),
                       to = muster_stair_end_at(bottom, 0, 0);
    const double run = hypot(to.x - from.x, to.y - from.y), direct = hypot(run, rise);
    const double aligned = -0.9 * run;
    if (muster_stair_end_ahead(top, to) < aligned && muster_stair_end_ahead(bottom, from) < aligned)
        return direct;
    return fmax(direct, SLOPE_PER_RISE * rise + M_PI / 2 * stair->width);
}

static muster_status read_length(const muster_field *field, const muster_scenario *scenario,
                                 muster_stair *stair, muster_error *error)
{
    const muster_surface *top = &scenario->surfaces.items[stair->top.floor];
    const muster_surface *bottom = &scenario->surfaces.items[stair->bottom.floor];
    const double rise = top->level - bottom->level;
    if (rise <= 0.0)
        return muster_reject(error, field->source,
                             "the top of stair '%s', on '%s' at level %g, is not above its bottom, "
                             "on '%s' at %g; swap them, or mend the levels",
                             field->key, top->name, top->level, bottom->name, bottom->level);
    const muster_field *length = muster_field_find(field, "length");
    stair->length = fmax(usual_length(stair, rise), lengths.min);
    MUSTER_TRY(muster_field_number(length, lengths, &stair->length, error));
    if (length && stair->length < rise - 1e-9)
        return muster_reject(error, length->source,
                             "stair '%s' is %g m long, but must climb %g m; give its length along "
                             "the slope",
                             field->key, stair->length, rise);
    if (stair->length > lengths.max)
        return muster_reject(error, field->source,
                             "the ends of stair '%s' are over %g m apart; give its 'length'",
                             field->key, lengths.max);
    return MUSTER_OK;
}

static muster_status check_room(const muster_field *field, const muster_scenario *scenario,
                                muster_stair_end end, const char *which, muster_error *error)
{
    for (size_t i = 0; i < scenario->stairs.count; i++) {
        const muster_stair *other = &scenario->stairs.items[i];
        if (muster_stair_ends_clash(end, other->top) || muster_stair_ends_clash(end, other->bottom))
            return muster_reject(
                error, muster_field_find(field, which)->source,
                "on floor '%s', the %s of stair '%s' and an end of stair '%s' are in each other's "
                "way: each takes %g m behind its line and %g m before it; put them side by side",
                scenario->surfaces.items[end.floor].name, which, field->key,
                scenario->sites.items[other->site].name, MUSTER_STAIR_RECESS_M,
                MUSTER_STAIR_APPROACH_M);
    }
    return MUSTER_OK;
}

static muster_status read_ends(muster_reader *reader, const muster_field *field,
                               muster_stair *stair)
{
    const muster_scenario *scenario = reader->scenario;
    MUSTER_TRY(read_end(reader, field, "top", &stair->top));
    MUSTER_TRY(read_end(reader, field, "bottom", &stair->bottom));
    stair->width = fmin(muster_stair_end_width(stair->top), muster_stair_end_width(stair->bottom));
    narrow(&stair->top, stair->width);
    narrow(&stair->bottom, stair->width);

    const muster_stair_end *blocked = muster_stair_orient(scenario, stair);
    const char *which = blocked == &stair->top ? "top" : "bottom";
    if (blocked)
        return muster_reject(reader->error, muster_field_find(field, which)->source,
                             "the %s of stair '%s' needs %g m of floor '%s' clear along all of one "
                             "side; move it onto the walkable area or its edge, or shorten it",
                             which, field->key, MUSTER_STAIR_APPROACH_M,
                             scenario->surfaces.items[blocked->floor].name);
    MUSTER_TRY(check_room(field, scenario, stair->top, "top", reader->error));
    return check_room(field, scenario, stair->bottom, "bottom", reader->error);
}

/* Gives the newest surface and site their shapes. */
static void unroll(muster_stair *stair, muster_scenario *scenario)
{
    const double half = stair->width / 2, length = stair->length;
    stair->foot[0] = muster_stair_end_at(stair->top, half, -length);
    stair->foot[1] = muster_stair_end_at(stair->top, -half, -length);
    muster_surface *surface = &scenario->surfaces.items[scenario->surfaces.count - 1];
    surface->plan = muster_stair_end_box(stair->top, -length, 0, 0);
    surface->level = scenario->surfaces.items[stair->top.floor].level;

    const muster_point middle[] = {muster_stair_end_at(stair->top, -half, -length / 2),
                                   muster_stair_end_at(stair->top, half, -length / 2)};
    muster_site *site = &scenario->sites.items[stair->site];
    site->surface = (uint32_t)scenario->surfaces.count - 1;
    site->shape = GEOSGeom_createLineString_r(
        muster_geos(),
        GEOSCoordSeq_copyFromBuffer_r(muster_geos(), (const double *)middle, 2, 0, 0));
}

static muster_status read_stair(muster_reader *reader, const muster_field *field,
                                muster_scenario *scenario)
{
    static const char *const keys[] = {"top", "bottom", "length", NULL};
    muster_stair stair = {.site = (int)scenario->sites.count};
    MUSTER_TRY(muster_field_check_keys(field, "a stair", keys, reader->error));
    MUSTER_TRY(muster_add_site(field, MUSTER_STAIR, scenario, reader->error));
    MUSTER_TRY(muster_add_surface(field, scenario, reader->error));
    MUSTER_TRY(read_ends(reader, field, &stair));
    MUSTER_TRY(read_length(field, scenario, &stair, reader->error));
    unroll(&stair, scenario);
    MUSTER_PUSH(scenario->stairs, stair);
    return MUSTER_OK;
}

muster_status muster_read_stairs(muster_reader *reader, const muster_field *stairs,
                                 muster_scenario *scenario)
{
    if (!stairs)
        return MUSTER_OK;
    MUSTER_TRY(muster_field_check_collection(stairs, MUSTER_MAPPING,
                                             "east: {top: ..., bottom: ...}", reader->error));
    if (stairs->value->fields.count > 0 && scenario->floor_count == 1)
        return muster_reject(
            reader->error, stairs->source,
            "a stair joins two floors, and there is one; list them under 'floors'");
    for (size_t i = 0; i < stairs->value->fields.count; i++)
        MUSTER_TRY(read_stair(reader, &stairs->value->fields.items[i], scenario));
    return MUSTER_OK;
}

muster_status muster_read_stair_speed(const muster_field *field, muster_group *group,
                                      muster_error *error)
{
    static const char *const keys[] = {"down", "up", NULL};
    if (!field)
        return MUSTER_OK;
    MUSTER_TRY(muster_field_check_keys(field, "'stair_speed'", keys, error));
    const muster_field *down = muster_field_find(field, "down");
    const muster_field *up = muster_field_find(field, "up");
    if (!down || !up)
        return muster_reject(error, field->source,
                             "'stair_speed' needs both ways, as in {down: 0.8, up: 0.6}");
    group->has_stair_speed = true;
    MUSTER_TRY(muster_read_distribution(down, muster_speeds, 0, &group->stair_down, error));
    return muster_read_distribution(up, muster_speeds, 0, &group->stair_up, error);
}
