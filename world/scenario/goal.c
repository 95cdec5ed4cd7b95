/* Where a group is bound, and how its routes are found. */
#include <math.h>
#include <string.h>

#include "world/scenario/reader.h"
#include "world/scenario/shape/shape.h"
#include "world/scenario/shape/sketch.h"

const muster_range muster_coordinates = {-MUSTER_MAX_COORDINATE_M, MUSTER_MAX_COORDINATE_M, " m"};

muster_status muster_read_point(const muster_field *field, double *x, double *y,
                                muster_error *error)
{
    if (field->value->fields.count != 2)
        return muster_reject(error, field->source, "a point for '%s' is two numbers; write [x, y]",
                             field->key);
    muster_field first = field->value->fields.items[0], second = field->value->fields.items[1];
    first.key = second.key = field->key;
    MUSTER_TRY(muster_field_number(&first, muster_coordinates, x, error));
    return muster_field_number(&second, muster_coordinates, y, error);
}

/* `words` end with NULL, and `wanted` lists them. */
static muster_status read_word(const muster_field *field, const char *const *words,
                               const char *wanted, int *choice, muster_error *error)
{
    if (!field)
        return MUSTER_OK;
    for (*choice = 0; words[*choice]; ++*choice)
        if (field->value->type == MUSTER_SCALAR && strcmp(field->value->text, words[*choice]) == 0)
            return MUSTER_OK;
    return muster_field_reject(field, wanted, error);
}

static muster_status read_routing(const muster_field *route, muster_routing *routing,
                                  muster_error *error)
{
    static const char *const keys[] = {"graph", "planner", "smooth", "clearance", NULL};
    static const char *const graphs[] = {"grid", "quadtree", "navmesh", NULL};
    static const char *const planners[] = {"shortest", "astar", "theta", "phi", "cone", NULL};
    static const muster_range clearances = {0, 10, " m"};
    int graph = MUSTER_ON_NAVMESH, planner = MUSTER_BY_SHORTEST;
    *routing = (muster_routing){0};
    if (route) {
        MUSTER_TRY(muster_field_check_keys(route, "'route'", keys, error));
        MUSTER_TRY(read_word(muster_field_find(route, "graph"), graphs, "grid, quadtree or navmesh",
                             &graph, error));
        MUSTER_TRY(read_word(muster_field_find(route, "planner"), planners,
                             "shortest, astar, theta, phi or cone", &planner, error));
        MUSTER_TRY(muster_field_flag(muster_field_find(route, "smooth"), &routing->smooth, error));
        MUSTER_TRY(muster_field_number(muster_field_find(route, "clearance"), clearances,
                                       &routing->clearance, error));
        if (planner == MUSTER_BY_PHI && graph != MUSTER_ON_GRID)
            return muster_reject(error, route->source, "phi searches cells; add 'graph: grid'");
    }
    routing->graph = (muster_graph_type)graph;
    routing->planner = (muster_planner_type)planner;
    return MUSTER_OK;
}

static muster_status read_exit_choice(const muster_field *field, muster_group *group,
                                      muster_error *error)
{
    enum { QUICKEST, NEAREST };
    static const char *const words[] = {[QUICKEST] = "quickest", [NEAREST] = "nearest", NULL};
    int choice = QUICKEST;
    MUSTER_TRY(read_word(field, words, "quickest or nearest", &choice, error));
    group->takes_nearest = choice == NEAREST;
    return MUSTER_OK;
}

muster_status muster_read_goal(muster_reader *reader, const muster_field *field,
                               muster_group *group)
{
    const muster_field *goal = muster_field_find(field, "goal");
    const muster_field *area = muster_field_find(field, "goal_area");
    group->goal = MUSTER_ANY_EXIT;
    group->goal_x = group->goal_y = NAN;
    MUSTER_TRY(read_routing(muster_field_find(field, "route"), &group->routing, reader->error));
    MUSTER_TRY(read_exit_choice(muster_field_find(field, "exit_choice"), group, reader->error));
    if (goal && area)
        return muster_reject(reader->error, area->source,
                             "'goal' already says where people go; remove 'goal_area'");
    if (!goal)
        return area ? muster_read_shape(reader, area, MUSTER_AS_AREA, &group->goal_area)
                    : MUSTER_OK;
    if (goal->value->type == MUSTER_LIST)
        return muster_read_point(goal, &group->goal_x, &group->goal_y, reader->error);

    const char *name = "";
    MUSTER_TRY(muster_field_name(goal, &name, reader->error));
    return muster_find_site(reader, name, MUSTER_PLACE, goal->source, &group->goal);
}
