#include "world/scenario/stair_end.h"

#include <math.h>

/* An end nearer than this to the other's line is beside it, as in a dog-leg. */
static const double BESIDE_M = 0.5;

static const double FARTHEST_WALL_M = 64.0;

double muster_stair_end_width(muster_stair_end end)
{
    return hypot(end.b.x - end.a.x, end.b.y - end.a.y);
}

static muster_point direction_of(muster_stair_end end)
{
    const double width = muster_stair_end_width(end);
    return (muster_point){(end.b.x - end.a.x) / width, (end.b.y - end.a.y) / width};
}

muster_point muster_stair_end_at(muster_stair_end end, double along, double ahead)
{
    const muster_point run = direction_of(end);
    return (muster_point){(end.a.x + end.b.x) / 2 + along * run.x - ahead * run.y,
                          (end.a.y + end.b.y) / 2 + along * run.y + ahead * run.x};
}

double muster_stair_end_ahead(muster_stair_end end, muster_point point)
{
    const muster_point run = direction_of(end);
    return run.x * (point.y - end.a.y) - run.y * (point.x - end.a.x);
}

GEOSGeometry *muster_stair_end_box(muster_stair_end end, double from, double to, double spread)
{
    GEOSContextHandle_t geos = muster_geos();
    const double half = muster_stair_end_width(end) / 2 + spread;
    const muster_point ring[] = {
        muster_stair_end_at(end, -half, from), muster_stair_end_at(end, half, from),
        muster_stair_end_at(end, half, to), muster_stair_end_at(end, -half, to),
        muster_stair_end_at(end, -half, from)};
    GEOSCoordSequence *corners = GEOSCoordSeq_copyFromBuffer_r(geos, (const double *)ring, 5, 0, 0);
    return GEOSGeom_createPolygon_r(geos, GEOSGeom_createLinearRing_r(geos, corners), NULL, 0);
}

static muster_stair_end turned(muster_stair_end end)
{
    return (muster_stair_end){end.floor, end.b, end.a};
}

static bool is_clear(const GEOSGeometry *plan, muster_stair_end end, double depth)
{
    GEOSGeometry *box =
        muster_stair_end_box(end, MUSTER_STAIR_SLACK_M, depth, -MUSTER_STAIR_SLACK_M);
    const bool clear = GEOSCovers_r(muster_geos(), plan, box) == 1;
    muster_geos_destroy(box);
    return clear;
}

/* How far the floor is clear ahead of the end, to some centimetres; 0 if not for the approach. */
static double room_ahead(const muster_scenario *scenario, muster_stair_end end)
{
    const GEOSGeometry *plan = scenario->surfaces.items[end.floor].plan;
    double clear = MUSTER_STAIR_APPROACH_M, blocked = FARTHEST_WALL_M;
    if (!is_clear(plan, end, clear))
        return 0.0;
    while (blocked - clear > 0.05) {
        const double depth = (clear + blocked) / 2;
        *(is_clear(plan, end, depth) ? &clear : &blocked) = depth;
    }
    return clear;
}

/* Returns whether either side has room. */
static bool orient(const muster_scenario *scenario, muster_stair_end *end, muster_stair_end other)
{
    const double left = room_ahead(scenario, *end), right = room_ahead(scenario, turned(*end));
    const double other_ahead = muster_stair_end_ahead(*end, muster_stair_end_at(other, 0, 0));
    const bool is_in_the_open = left > 0.0 && right > 0.0;
    if (is_in_the_open && fabs(other_ahead) > BESIDE_M ? other_ahead > 0.0 : right > left)
        *end = turned(*end);
    return left > 0.0 || right > 0.0;
}

const muster_stair_end *muster_stair_orient(const muster_scenario *scenario, muster_stair *stair)
{
    if (!orient(scenario, &stair->top, stair->bottom))
        return &stair->top;
    return orient(scenario, &stair->bottom, stair->top) ? NULL : &stair->bottom;
}

static bool takes_from(muster_stair_end taker, muster_stair_end end)
{
    const double depth = -MUSTER_STAIR_RECESS_M - MUSTER_STAIR_SLACK_M, touch = -0.001;
    GEOSGeometry *recess = muster_stair_end_box(taker, depth, touch, touch);
    GEOSGeometry *needed = muster_stair_end_box(end, depth, MUSTER_STAIR_APPROACH_M, touch);
    const bool takes = GEOSIntersects_r(muster_geos(), recess, needed) != 0;
    muster_geos_destroy(recess);
    muster_geos_destroy(needed);
    return takes;
}

bool muster_stair_ends_clash(muster_stair_end end, muster_stair_end other)
{
    return end.floor == other.floor && (takes_from(end, other) || takes_from(other, end));
}
