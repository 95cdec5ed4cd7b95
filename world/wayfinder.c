#include "world/wayfinder.h"

/* Nearer than this, two points of a route are one. */
static const float SAME_POINT_M = 0.01f;

/* Errands of one group and size, which one inquiry answers. */
typedef struct {
    muster_wayfinder *wayfinder;
    muster_errand **errands;
    uint32_t count;
    muster_route_points *points;
} bundle;

void muster_wayfinder_release(muster_wayfinder *wayfinder)
{
    muster_atlas_destroy(wayfinder->atlas);
    free(wayfinder->styles.items);
}

void muster_wayfinder_enrol(muster_wayfinder *wayfinder, muster_routing routing, float top_speed,
                            float acceleration)
{
    muster_method method = {.graph = routing.graph,
                            .planner = routing.planner,
                            .wants_points = true,
                            .smooth = routing.smooth,
                            .top_speed = top_speed,
                            .acceleration = muster_clamp(acceleration, 0.01f, 1000.0f)};
    MUSTER_PUSH(wayfinder->styles, (muster_route_style){method, routing.clearance});
}

/* A body may press against a wall, and be sent close to one. The mesh keeps a little further off
 * than the service does. */
static muster_point onto_mesh(const muster_navigation *navigation, float radius, muster_vec2 point)
{
    const muster_terrain *terrain = navigation->terrain;
    if (point.x >= terrain->low.x && point.x <= terrain->high.x && point.y >= terrain->low.y &&
        point.y <= terrain->high.y)
        point = muster_mesh_locate(&navigation->meshes[muster_body_size(radius)], point).point;
    return (muster_point){point.x, point.y};
}

static void add_point(muster_route_points *points, muster_page *page, muster_vec2 position,
                      double speed)
{
    if (page->count > 0 && muster_length(muster_sub(points->items[points->count - 1].position,
                                                    position)) < SAME_POINT_M)
        return;
    MUSTER_PUSH(*points, (muster_route_point){position, (float)speed, 0.0f});
    page->count++;
}

/* A route starts and ends exactly where it was asked to. */
static void write_route(const bundle *job, muster_errand *errand, const muster_point *path,
                        const double *speeds, uint32_t count)
{
    const double top_speed = job->wayfinder->styles.items[errand->group].method.top_speed;
    muster_route_points *points = job->points;
    muster_page page = {(uint32_t)points->count, 0};
    add_point(points, &page, errand->from, speeds ? speeds[0] : top_speed);
    for (uint32_t i = 0; i < count; i++)
        add_point(points, &page, muster_vec((float)path[i].x, (float)path[i].y),
                  speeds ? speeds[i] : top_speed);

    muster_route_point end = {errand->to, (float)(speeds ? speeds[count - 1] : top_speed), 0.0f};
    muster_route_point *last = &points->items[points->count - 1];
    if (page.count > 1 && muster_length(muster_sub(last->position, end.position)) < SAME_POINT_M) {
        *last = end;
    } else {
        MUSTER_PUSH(*points, end);
        page.count++;
    }
    errand->answer = page;
}

/* Leaves in the bundle those for whom it finds no way. */
static muster_status inquire(bundle *job, muster_method method, double clearance,
                             muster_error *error)
{
    const muster_wayfinder *wayfinder = job->wayfinder;
    const float radius = job->errands[0]->radius;
    muster_leg *legs = MUSTER_NEW(muster_leg, job->count);
    for (uint32_t i = 0; i < job->count; i++)
        legs[i] = (muster_leg){onto_mesh(wayfinder->navigation, radius, job->errands[i]->from),
                               onto_mesh(wayfinder->navigation, radius, job->errands[i]->to)};
    muster_inquiry inquiry = {.method = method,
                              .legs = legs,
                              .count = job->count,
                              .is_repeatable = true,
                              .pool = muster_platform_pool(wayfinder->platform)};
    muster_chart *chart = muster_atlas_take(
        wayfinder->atlas, (muster_chart_def){.radius = 0.01 * muster_body_size(radius) + clearance,
                                             .closed = wayfinder->navigation->closed});
    muster_findings found = {0};
    muster_status status = muster_chart_answer(chart, &inquiry, &found, error);
    muster_atlas_put_back(wayfinder->atlas, chart);

    job->count = 0;
    for (size_t i = 0, first = 0; status == MUSTER_OK && i < inquiry.count;
         first += found.point_counts[i++]) {
        if (found.statuses[i] == MUSTER_TRIP_FOUND)
            write_route(job, job->errands[i], found.points + first,
                        found.speeds ? found.speeds + first : NULL, found.point_counts[i]);
        else
            job->errands[job->count++] = job->errands[i];
    }
    muster_findings_release(&found);
    free(legs);
    return status;
}

/* Nobody is told that there is no way only because of the clearance, or because cells are coarse.
 */
static muster_status answer_bundle(bundle job, muster_error *error)
{
    muster_route_style style = job.wayfinder->styles.items[job.errands[0]->group];
    MUSTER_TRY(inquire(&job, style.method, style.clearance, error));
    if (job.count > 0 && style.clearance > 0)
        MUSTER_TRY(inquire(&job, style.method, 0, error));
    if (job.count == 0 ||
        (style.method.graph == MUSTER_ON_NAVMESH && style.method.planner == MUSTER_BY_SHORTEST))
        return MUSTER_OK;
    style.method.graph = MUSTER_ON_NAVMESH;
    style.method.planner = MUSTER_BY_SHORTEST;
    return inquire(&job, style.method, 0, error);
}

static uint64_t bundle_of(const muster_errand *errand)
{
    return (uint64_t)muster_body_size(errand->radius) << 32 | errand->group;
}

static int by_bundle(const void *a, const void *b)
{
    const muster_errand *first = *(muster_errand *const *)a, *second = *(muster_errand *const *)b;
    if (bundle_of(first) != bundle_of(second))
        return bundle_of(first) < bundle_of(second) ? -1 : 1;
    return (first > second) - (first < second);
}

static muster_status find(void *context, muster_errand *errands, size_t count,
                          muster_route_points *points, muster_error *error)
{
    muster_wayfinder *wayfinder = context;
    const muster_terrain *terrain = wayfinder->navigation->terrain;
    if (terrain->scenario->floor_count > 1)
        return muster_fail(error, MUSTER_FAILED,
                           "an agent has asked for a route to a point, which needs a scenario with "
                           "one floor; give its group an exit or a place as its goal");
    if (!wayfinder->atlas)
        wayfinder->atlas = muster_atlas_create(terrain->scenario, 0, terrain->origin);
    muster_errand **sorted = MUSTER_NEW(muster_errand *, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &errands[i];
    qsort(sorted, count, sizeof(muster_errand *), by_bundle);

    muster_status status = MUSTER_OK;
    for (size_t first = 0, end = 0; status == MUSTER_OK && first < count; first = end) {
        while (end < count && bundle_of(sorted[end]) == bundle_of(sorted[first]))
            end++;
        status = answer_bundle((bundle){wayfinder, sorted + first, (uint32_t)(end - first), points},
                               error);
    }
    free(sorted);
    return status;
}

muster_router muster_wayfinder_router(muster_wayfinder *wayfinder)
{
    return (muster_router){find, wayfinder};
}
