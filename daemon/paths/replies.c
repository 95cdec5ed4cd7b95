#include "daemon/paths/replies.h"

#include "daemon/paths/quotas.h"

_Static_assert((int)MUSTER_TRIP_BLOCKED == (int)MUSTER__PATHS__STATUS__BLOCKED &&
                   (int)MUSTER_TRIP_INVALID == (int)MUSTER__PATHS__STATUS__INVALID,
               "statuses are in the order of the wire");

static Muster__PathMethod *method_used(const muster_question *question, double cell_size,
                                       muster_answer *answer)
{
    const muster_method *method = &question->method;
    Muster__PathMethod *used = muster_answer_message(answer, &muster__path_method__descriptor);
    used->graph = (Muster__PathMethod__Graph)(MUSTER__PATH_METHOD__GRAPH__GRID + method->graph);
    used->planner = (Muster__PathMethod__Planner)method->planner;
    used->radius = question->radius;
    used->cell_size = cell_size;
    used->budget = method->budget;
    if (method->smooth) {
        used->smoothing = muster_answer_message(answer, &muster__smoothing__descriptor);
        used->smoothing->top_speed = method->top_speed;
        used->smoothing->acceleration = method->acceleration;
    }
    return used;
}

static double *in_plan(muster_point *points, size_t count, muster_point origin)
{
    for (size_t i = 0; i < count; i++)
        points[i] = (muster_point){origin.x + points[i].x, origin.y + points[i].y};
    return (double *)points;
}

static void add_points(const muster_question *question, const muster_findings *findings,
                       muster_floor_names floors, Muster__Paths *paths)
{
    paths->n_point_counts = question->count;
    paths->point_counts = findings->point_counts;
    paths->n_points = 2 * findings->point_count;
    paths->points = (double *)findings->points;
    paths->n_speeds = findings->speeds ? findings->point_count : 0;
    paths->speeds = findings->speeds;
    paths->n_floors = floors.count;
    paths->floors = floors.items;
    paths->n_point_floors = findings->point_count;
    paths->point_floors = findings->surfaces;
}

void muster_reply_with_paths(const muster_question *question, const muster_findings *findings,
                             muster_floor_names floors, muster_answer *answer)
{
    Muster__Paths *paths = muster_answer_message(answer, &muster__paths__descriptor);
    paths->method = method_used(question, findings->cell_size, answer);
    paths->method->floor = floors.items[question->from];
    paths->statuses = (ProtobufCBinaryData){question->count, findings->statuses};
    paths->n_lengths = question->count;
    paths->lengths = findings->lengths;
    paths->visited = findings->visited;
    if (findings->point_counts)
        add_points(question, findings, floors, paths);
    if (findings->nearest) {
        paths->n_nearest = 2 * (size_t)question->count;
        paths->nearest = (double *)findings->nearest;
    }
    paths->too_coarse = muster_answer_alloc(answer, question->count, sizeof(uint32_t));
    for (uint32_t row = 0; row < question->count; row++)
        if (findings->too_coarse[row])
            paths->too_coarse[paths->n_too_coarse++] = row;
    MUSTER_ANSWER_WITH(answer, PATHS, paths, paths);
}

void muster_reply_with_drawing(const muster_question *question, muster_drawing *drawing,
                               muster_point origin, muster_answer *answer)
{
    Muster__GraphDrawing *body = muster_answer_message(answer, &muster__graph_drawing__descriptor);
    body->method = method_used(question, drawing->cell_size, answer);
    const struct {
        muster_polyline *points;
        size_t points_in_item, *count;
        double **numbers;
    } lists[] = {
        {&drawing->walls, 2, &body->n_walls, &body->walls},
        {&drawing->room, 2, &body->n_room, &body->room},
        {&drawing->open_doors, 2, &body->n_open_doors, &body->open_doors},
        {&drawing->closed_doors, 2, &body->n_closed_doors, &body->closed_doors},
        {&drawing->boxes, 2, &body->n_boxes, &body->boxes},
        {&drawing->triangles, 3, &body->n_triangles, &body->triangles},
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(lists); i++) {
        size_t count = lists[i].points->count;
        if (count > MUSTER_MAX_DRAWN_ITEMS * lists[i].points_in_item) {
            body->incomplete = true;
            continue;
        }
        *lists[i].count = 2 * count;
        *lists[i].numbers = in_plan(lists[i].points->items, count, origin);
    }
    MUSTER_ANSWER_WITH(answer, GRAPH_DRAWING, graph_drawing, body);
}
