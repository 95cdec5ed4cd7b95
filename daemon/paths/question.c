#include "daemon/paths/question.h"

#include "base/limit.h"
#include "world/storeys.h"

static const double USUAL_ACCELERATION_M_S2 = 1.0;

_Static_assert((int)MUSTER_BY_CONE == (int)MUSTER__PATH_METHOD__PLANNER__CONE &&
                   (int)MUSTER_ON_NAVMESH ==
                       MUSTER__PATH_METHOD__GRAPH__NAVMESH - MUSTER__PATH_METHOD__GRAPH__GRID,
               "graphs and planners are in the order of the wire");

static muster_status read_method(const Muster__PathMethod *asked, const muster_scenario *scenario,
                                 muster_question *question, muster_error *error)
{
    const Muster__PathMethod usual = MUSTER__PATH_METHOD__INIT;
    if (!asked)
        asked = &usual;
    if ((unsigned)asked->graph > MUSTER__PATH_METHOD__GRAPH__NAVMESH ||
        (unsigned)asked->planner > MUSTER__PATH_METHOD__PLANNER__CONE)
        return muster_fail(error, MUSTER_INVALID,
                           "musterd " MUSTER_VERSION " does not know that graph or planner");

    muster_method *method = &question->method;
    method->graph = scenario->plan_is_map ? MUSTER_ON_GRID : MUSTER_ON_NAVMESH;
    if (asked->graph != MUSTER__PATH_METHOD__GRAPH__DEFAULT_GRAPH)
        method->graph = (muster_graph_type)(asked->graph - MUSTER__PATH_METHOD__GRAPH__GRID);
    method->planner = (muster_planner_type)asked->planner;
    method->budget = asked->budget ? asked->budget : MUSTER_USUAL_BUDGET;
    const Muster__Smoothing *smoothing = asked->smoothing;
    if (smoothing) {
        method->smooth = true;
        method->top_speed =
            smoothing->top_speed != 0 ? smoothing->top_speed : MUSTER_USUAL_SPEED_M_S;
        method->acceleration =
            smoothing->acceleration != 0 ? smoothing->acceleration : USUAL_ACCELERATION_M_S2;
    }
    MUSTER_TRY(muster_find_surface(scenario, asked->floor, &question->from, error));
    question->to = question->from;
    question->radius = asked->radius;
    question->cell_size = asked->cell_size;
    return muster_method_check(method, question->radius, question->cell_size, error);
}

muster_status muster_question_read(const Muster__Request *request, const muster_scenario *scenario,
                                   muster_question *question, muster_error *error)
{
    *question = (muster_question){.type = MUSTER_DRAW_GRAPH};
    if (request->action_case == MUSTER__REQUEST__ACTION_DRAW_GRAPH)
        return read_method(request->draw_graph, scenario, question, error);

    bool watches = request->action_case == MUSTER__REQUEST__ACTION_WATCH_PATH;
    const Muster__PathQuery *query = watches ? request->watch_path : request->find_paths;
    size_t count = query->n_trips / 4;
    if (query->n_trips % 4 != 0)
        return muster_fail(error, MUSTER_INVALID,
                           "'trips' has %zu numbers; give four for each trip", query->n_trips);
    if (watches && count != 1)
        return muster_fail(error, MUSTER_INVALID, "a subscription is to one trip, not %zu", count);
    if (count > muster_limit(MUSTER_LIMIT_QUERY_TRIPS))
        return muster_fail(error, MUSTER_INVALID,
                           "the query has %zu trips, over %s; send them in parts", count,
                           muster_limit_named(MUSTER_LIMIT_QUERY_TRIPS).text);
    MUSTER_TRY(read_method(query->method, scenario, question, error));
    if (*query->to_floor)
        MUSTER_TRY(muster_find_surface(scenario, query->to_floor, &question->to, error));
    question->type = watches ? MUSTER_WATCH_PATH : MUSTER_FIND_PATHS;
    question->method.wants_points = watches || query->wants_points;
    question->method.wants_nearest = query->wants_nearest;
    question->legs = muster_copy(query->trips, count, sizeof(muster_leg));
    question->count = (uint32_t)count;
    return MUSTER_OK;
}
