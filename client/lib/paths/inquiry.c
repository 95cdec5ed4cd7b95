#include "client/lib/paths/inquiry.h"

#include <math.h>

#include "client/lib/options.h"

muster_status inquiry_init(inquiry *asked, const muster_path_options *options, muster_error *error)
{
    muster_path_options chosen;
    MUSTER_TRY(options_read(options, &chosen, sizeof chosen, error));
    if (chosen.flags & ~(uint64_t)(MUSTER_SMOOTH | MUSTER_WANT_POINTS | MUSTER_WANT_NEAREST))
        return option_too_new(error);
    *asked =
        (inquiry){MUSTER__PATH_QUERY__INIT, MUSTER__PATH_METHOD__INIT, MUSTER__SMOOTHING__INIT};
    asked->smoothing.top_speed = chosen.top_speed;
    asked->smoothing.acceleration = chosen.acceleration;
    asked->method.graph = (Muster__PathMethod__Graph)chosen.graph;
    asked->method.planner = (Muster__PathMethod__Planner)chosen.planner;
    asked->method.radius = chosen.radius;
    asked->method.cell_size = chosen.cell_size;
    asked->method.budget = chosen.budget;
    asked->method.smoothing = chosen.flags & MUSTER_SMOOTH ? &asked->smoothing : NULL;
    if (chosen.floor) {
        MUSTER_TRY(exchange_check_name("a floor", chosen.floor, error));
        asked->method.floor = (char *)chosen.floor;
    }
    if (chosen.to_floor) {
        MUSTER_TRY(exchange_check_name("a floor", chosen.to_floor, error));
        asked->query.to_floor = (char *)chosen.to_floor;
    }
    asked->query.method = &asked->method;
    asked->query.wants_points = (chosen.flags & MUSTER_WANT_POINTS) != 0;
    asked->query.wants_nearest = (chosen.flags & MUSTER_WANT_NEAREST) != 0;
    return MUSTER_OK;
}

void inquiry_set_ends(inquiry *asked, const muster_path_ends *ends, size_t count)
{
    asked->query.trips = (double *)ends;
    asked->query.n_trips = 4 * count;
}

static bool has_points(const inquiry *asked, const Muster__Paths *paths)
{
    size_t total = 0;
    for (size_t row = 0; row < paths->n_point_counts; row++)
        total += paths->point_counts[row];
    for (size_t i = 0; i < paths->n_point_floors; i++)
        if (paths->point_floors[i] >= paths->n_floors)
            return false;
    return paths->n_point_counts == paths->n_lengths && paths->n_points == 2 * total &&
           paths->n_point_floors == total &&
           paths->n_speeds == (asked->method.smoothing ? total : 0);
}

bool inquiry_is_answered_by(const inquiry *asked, const Muster__Paths *paths)
{
    size_t rows = asked->query.n_trips / 4;
    for (size_t i = 0; i < paths->n_too_coarse; i++)
        if (paths->too_coarse[i] >= rows)
            return false;
    return paths->method && paths->statuses.len == rows && paths->n_lengths == rows &&
           (!asked->query.wants_nearest || paths->n_nearest == 2 * rows) &&
           (!asked->query.wants_points || has_points(asked, paths));
}

void answer_floors(answer_builder *builder, const Muster__Paths *paths, const char **floors)
{
    const char **names = ANSWER_NEW(builder, const char *, paths->n_floors);
    for (size_t i = 0; names && i < paths->n_floors; i++)
        names[i] = answer_text(builder, paths->floors[i]);
    for (size_t i = 0; names && floors && i < paths->n_point_floors; i++)
        floors[i] = names[paths->point_floors[i]];
}

const muster_path_info *answer_path(answer_builder *builder, const inquiry *asked,
                                    const Muster__Paths *paths)
{
    if (!inquiry_is_answered_by(asked, paths)) {
        builder->malformed = true;
        return NULL;
    }
    muster_vector nearest = {NAN, NAN};
    if (asked->query.wants_nearest)
        nearest = (muster_vector){paths->nearest[0], paths->nearest[1]};
    const char **floors = ANSWER_NEW(builder, const char *, paths->n_point_floors);
    answer_floors(builder, paths, floors);
    return KEEP(builder, muster_path_info, .status = paths->statuses.data[0],
                .too_coarse = paths->n_too_coarse > 0, .length = paths->lengths[0],
                .point_count = paths->n_points / 2, .points = (const muster_vector *)paths->points,
                .speeds = paths->speeds, .nearest = nearest, .visited = paths->visited,
                .cell_size = paths->method->cell_size, .floors = floors);
}
