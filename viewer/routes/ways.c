/* Ways through a plan: one person's, the field that all follow, and a path between two points. */
#include <math.h>

#include "base/doing.h"
#include "base/memory.h"
#include "viewer/routes/routes.h"

enum { VALUES_PER_POINT = 3, VALUES_PER_ARROW = 5 };

static json_t *rows_to_json(const double *values, size_t count, size_t width)
{
    json_t *rows = json_array();
    for (size_t first = 0; first + width <= count; first += width) {
        json_t *row = json_array();
        for (size_t i = first; i < first + width; i++)
            json_array_append_new(row, json_figure(round(values[i] * 1e4) / 1e4));
        json_array_append_new(rows, row);
    }
    return rows;
}

muster_status route_agent(page_request *request)
{
    static const char *const states[] = {
        [MUSTER_IS_STANDING] = "standing", [MUSTER_IS_WALKING] = "walking",
        [MUSTER_IS_QUEUING] = "queuing",   [MUSTER_HAS_ARRIVED] = "arrived",
        [MUSTER_HAS_NO_WAY] = "no way",    [MUSTER_IS_INACTIVE] = "inactive",
        [MUSTER_IS_GONE] = "gone"};
    Muster__Look look = MUSTER__LOOK__INIT;
    look.at_case = MUSTER__LOOK__AT_AGENT;
    look.agent = 0;
    MUSTER_TRY(request_index(request, "id", &look.agent));
    Muster__Sight sight;
    MUSTER_TRY(request_look(request, &look, &sight));

    const Muster__Person *person = sight.person;
    const bool is_there = person->n_route >= VALUES_PER_POINT;
    json_t *name = person->is_body || request_is_for_replay(request)
                       ? json_string(person->name)
                       : json_sprintf("%s.%s", request_text(request, "world"), person->name);
    request->json = json_pack(
        "{sI so sI ss so? so so so so? so}", "id", (json_int_t)look.agent, "name", name, "group",
        (json_int_t)person->group, "state",
        person->state < MUSTER_COUNT_OF(states) ? states[person->state] : "unknown", "floor",
        is_there ? json_integer((json_int_t)person->route[0]) : NULL, "x",
        json_figure(is_there ? person->route[1] : NAN), "y",
        json_figure(is_there ? person->route[2] : NAN), "speed", json_figure(person->speed), "goal",
        person->goal >= 0 ? json_integer(person->goal) : NULL, "route",
        rows_to_json(person->route, person->n_route, VALUES_PER_POINT));
    return MUSTER_OK;
}

muster_status route_field(page_request *request)
{
    Muster__Lens lens;
    Muster__Region region;
    MUSTER_TRY(read_lens(request, &lens, &region));
    uint32_t floor = 0, goal = UINT32_MAX;
    MUSTER_TRY(request_index(request, "floor", &floor));
    MUSTER_TRY(request_index(request, "goal", &goal));
    if (goal != UINT32_MAX && request_is_for_replay(request))
        return muster_fail(&request->error, MUSTER_REFUSED,
                           "a replay has only the field to the nearest open exit");
    lens.floors = &floor;
    lens.n_floors = 1;
    lens.goal = goal == UINT32_MAX ? -1 : (int32_t)goal;

    Muster__Look look = MUSTER__LOOK__INIT;
    look.at_case = MUSTER__LOOK__AT_FIELD;
    look.field = &lens;
    Muster__Sight sight;
    MUSTER_TRY(request_look(request, &look, &sight));
    request->json =
        json_pack("{so so}", "cell", json_figure(sight.arrows->cell), "arrows",
                  rows_to_json(sight.arrows->values, sight.arrows->n_values, VALUES_PER_ARROW));
    return MUSTER_OK;
}

static muster_status read_end(page_request *request, const char *name,
                              const Muster__Description *world, const char **floor,
                              muster_vector *point)
{
    double end[VALUES_PER_POINT] = {-1};
    MUSTER_TRY(request_numbers(request, name, end, VALUES_PER_POINT));
    if (end[0] < 0 || end[0] >= (double)world->n_floors)
        return muster_fail(&request->error, MUSTER_INVALID, "'%s' needs a floor, x and y", name);
    *floor = world->floors[(size_t)end[0]]->name;
    *point = (muster_vector){end[1], end[2]};
    return MUSTER_OK;
}

static muster_status read_method(page_request *request, muster_path_options *options)
{
    static const char *const graphs[] = {"", "grid", "quadtree", "navmesh", NULL};
    static const char *const planners[] = {"shortest", "astar", "theta", "phi", "cone", NULL};
    uint32_t graph = 0, planner = 0, smooth = 0;
    MUSTER_TRY(request_word(request, "graph", graphs, &graph));
    MUSTER_TRY(request_word(request, "planner", planners, &planner));
    MUSTER_TRY(request_index(request, "smooth", &smooth));
    *options = (muster_path_options){.size = sizeof *options,
                                     .graph = graph,
                                     .planner = planner,
                                     .flags = smooth ? MUSTER_SMOOTH : 0};
    return request_numbers(request, "radius", &options->radius, 1);
}

static json_t *points_to_json(const muster_path_info *path, const Muster__Description *world)
{
    json_t *points = json_array();
    for (size_t i = 0; i < path->point_count; i++) {
        size_t floor = 0;
        while (floor + 1 < world->n_floors &&
               strcmp(world->floors[floor]->name, path->floors[i]) != 0)
            floor++;
        json_array_append_new(
            points, json_pack("[Iff]", (json_int_t)floor, path->points[i].x, path->points[i].y));
    }
    return points;
}

muster_status route_path(page_request *request)
{
    muster_path_options options;
    MUSTER_TRY(read_method(request, &options));
    Muster__Sight sight;
    MUSTER_TRY(request_plan(request, &sight));
    muster_path_ends ends;
    MUSTER_TRY(read_end(request, "from", sight.description, &options.floor, &ends.from));
    MUSTER_TRY(read_end(request, "to", sight.description, &options.to_floor, &ends.to));

    const char *world;
    MUSTER_TRY(request_world(request, &world));
    const muster_path_info *path;
    MUSTER_TRY(muster_find_path(request->client, world, ends, &options, &path, &request->error));
    request->json =
        json_pack("{ss so sI so}", "status", muster_path_status_name(path->status), "length",
                  json_figure(path->length), "visited", (json_int_t)path->visited, "points",
                  points_to_json(path, sight.description));
    muster_free(path);
    return MUSTER_OK;
}
