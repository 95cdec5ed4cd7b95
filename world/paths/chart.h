/* A chart: the room for one radius and one state of the doors, with its graphs. Take one from an
 * atlas. One thread at a time may use it.
 *
 * Statuses depend on the leg alone. Which of several equally short paths comes back, and on the
 * navmesh the last bits of its length, depend also on what else the atlas has been asked, but never
 * on time or on the number of threads. So whoever needs the same in every run keeps its own atlas.
 */
#ifndef MUSTER_WORLD_CHART_H
#define MUSTER_WORLD_CHART_H

#include <stdatomic.h>

#include "base/pool.h"
#include "kernels/platform.h"
#include "world/paths/method.h"
#include "world/paths/path.h"

typedef struct muster_chart muster_chart;

typedef struct {
    muster_point from, to;
} muster_leg;

typedef struct {
    muster_method method;
    const muster_leg *legs;
    uint32_t count;
    size_t most_points; /* In all paths together; 0 for no limit. */
    /* Builds any index at once, and not when it pays. Then which of two equal paths is found does
     * not depend on what the chart was asked before. */
    bool is_repeatable;

    /* Each of these may be NULL. */
    muster_pool *pool;
    const muster_platform *platform; /* For its GPU. */
    const atomic_bool *abandoned;

    /* For one leg by phi: where to keep the search. If it holds that of the same inquiry, `before`
     * is the chart that it was made on, and the search is repaired. */
    struct muster_searcher *searcher;
    muster_chart *before;
} muster_inquiry;

/* Follows muster_trip_status: a number in the leg is not finite. */
enum { MUSTER_TRIP_INVALID = MUSTER_TRIP_OVER_BUDGET + 1 };

/* By leg. What was not wanted is NULL. */
typedef struct {
    uint8_t *statuses;
    double *lengths;       /* NAN unless found. */
    bool *too_coarse;      /* Unreachable on this graph, although the room has a way. */
    muster_point *nearest; /* To a goal that the body cannot reach; otherwise NAN. */
    uint32_t *point_counts;

    /* Of all paths, one after another. */
    muster_point *points;
    double *speeds;     /* With smoothing. */
    uint32_t *surfaces; /* From a building. */
    size_t point_count;

    uint64_t visited;
    double cell_size; /* As used; 0 on the navmesh. */
} muster_findings;

/* Fails once the inquiry is abandoned, or so many points are too many. */
muster_status muster_inquiry_check(const muster_inquiry *inquiry, size_t point_count,
                                   uint64_t visited, muster_error *error);

/* Every row is MUSTER_TRIP_INVALID. */
muster_findings muster_findings_blank(const muster_inquiry *inquiry);

/* Answers one leg, or millions. MUSTER_INVALID for a method that has no meaning, or a graph that
 * would be too large; MUSTER_REFUSED for too many points; MUSTER_INTERRUPTED once abandoned.
 * Release the findings on failure too. */
muster_status muster_chart_answer(muster_chart *chart, const muster_inquiry *inquiry,
                                  muster_findings *findings, muster_error *error);
void muster_findings_release(muster_findings *findings);

/* For a picture. An edge is two points, and so is a box: its low and its high corner. */
typedef struct {
    muster_polyline walls, room, open_doors, closed_doors; /* Edges. */
    muster_polyline boxes, triangles;
    double cell_size;
} muster_drawing;

/* Fails as muster_chart_answer does. Release the drawing on failure too. */
muster_status muster_chart_draw(muster_chart *chart, const muster_method *method,
                                muster_drawing *drawing, muster_error *error);
void muster_drawing_release(muster_drawing *drawing);

#endif
