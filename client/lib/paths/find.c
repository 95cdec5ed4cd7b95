/* Asking for one path, a batch, or the graph. */
#include "client/lib/paths/find.h"

#include <stdlib.h>
#include <string.h>

#include "client/lib/client.h"
#include "client/lib/paths/inquiry.h"

enum { MOST_ROWS_IN_PART = 1 << 20, FIRST_ROWS_WITH_POINTS = 256 };

/* No world's name has a dot, so this is not the conversation about its runs. */
static const char CONVERSATION[] = "path.query";

static muster_status ask(muster_client *client, const char *world, inquiry *asked,
                         answer_builder *builder, const Muster__Paths **paths, muster_error *error)
{
    exchange talk = {.to = world,
                     .act = ACT_QUERY,
                     .conversation = CONVERSATION,
                     .request = REQUEST(FIND_PATHS, find_paths, &asked->query),
                     .expected = BODY(PATHS)};
    muster_status status = exchange_ask(client, &talk, &builder->arena, error);
    if (status == MUSTER_INTERRUPTED && !client->deserted_world)
        client->deserted_world = strdup(world);
    MUSTER_TRY(status);
    *paths = talk.reply->paths;
    return inquiry_is_answered_by(asked, *paths) ? MUSTER_OK : bad_reply(error);
}

/* A query that nobody awaits would hold up all later ones. */
void path_query_call_off(muster_client *client)
{
    if (!client->deserted_world)
        return;
    exchange talk = {.to = client->deserted_world, .act = ACT_CANCEL, .conversation = CONVERSATION};
    exchange_send(client, &talk, OWN_TOKEN, NULL);
    free(client->deserted_world);
    client->deserted_world = NULL;
}

muster_status muster_find_path(muster_client *client, const char *world, muster_path_ends ends,
                               const muster_path_options *options, const muster_path_info **answer,
                               muster_error *error)
{
    inquiry asked;
    answer_builder builder = {0};
    const Muster__Paths *paths = NULL;
    muster_status status = inquiry_init(&asked, options, error);
    inquiry_set_ends(&asked, &ends, 1);
    asked.query.wants_points = true;
    if (status == MUSTER_OK)
        status = ask(client, world, &asked, &builder, &paths, error);
    const muster_path_info *path = status ? NULL : answer_path(&builder, &asked, paths);
    return answer_give(&builder, status, path, answer, error);
}

/* The answer to some rows of a batch. */
typedef struct part {
    const Muster__Paths *paths;
    struct part *next;
} part;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Enough to fill half an answer with points, if the paths stay as long as those of the last. */
static size_t rows_to_follow(const Muster__Paths *last)
{
    size_t rows = last->n_lengths * (MUSTER_MAX_PATH_POINTS / 2) / (last->n_points / 2 + 1);
    return last->n_point_counts ? smaller(rows + 1, MOST_ROWS_IN_PART) : MOST_ROWS_IN_PART;
}

/* Even an empty batch is sent, so that a wrong world or option is noticed. */
static muster_status ask_in_parts(muster_client *client, const char *world, inquiry *asked,
                                  const muster_path_ends *ends, size_t count,
                                  answer_builder *builder, part **link, muster_error *error)
{
    size_t rows = asked->query.wants_points ? FIRST_ROWS_WITH_POINTS : MOST_ROWS_IN_PART;
    for (;;) {
        rows = smaller(rows, count);
        inquiry_set_ends(asked, ends, rows);
        const Muster__Paths *paths = NULL;
        muster_status status = ask(client, world, asked, builder, &paths, error);
        if (status == MUSTER_REFUSED && asked->query.wants_points && rows > 1) {
            rows /= 2; /* They have too many points. */
            continue;
        }
        MUSTER_TRY(status);
        if (!(*link = (part *)KEEP(builder, part, .paths = paths)))
            return out_of_memory(error);
        if (rows == count)
            return MUSTER_OK;
        link = &(*link)->next;
        ends += rows;
        count -= rows;
        rows = rows_to_follow(paths);
    }
}

/* Copies to a column of the batch, unless that is not wanted. */
static void fill(const void *column, size_t first, const void *items, size_t count, size_t size)
{
    if (column && count)
        memcpy((char *)column + first * size, items, count * size);
}

static void add_part(answer_builder *builder, muster_path_batch *batch, const Muster__Paths *paths)
{
    size_t row = batch->count, rows = paths->n_lengths;
    fill(batch->statuses, row, paths->statuses.data, rows, sizeof *batch->statuses);
    fill(batch->lengths, row, paths->lengths, rows, sizeof *batch->lengths);
    fill(batch->nearest, row, paths->nearest, rows, sizeof *batch->nearest);
    for (size_t i = 0; i < paths->n_too_coarse; i++)
        ((bool *)batch->too_coarse)[row + paths->too_coarse[i]] = true;
    if (batch->first_point) {
        size_t *first = (size_t *)batch->first_point + row;
        fill(batch->points, *first, paths->points, paths->n_points / 2, sizeof *batch->points);
        fill(batch->speeds, *first, paths->speeds, paths->n_speeds, sizeof *batch->speeds);
        answer_floors(builder, paths, (const char **)batch->floors + *first);
        for (size_t i = 0; i < rows; i++)
            first[i + 1] = first[i] + paths->point_counts[i];
    }
    batch->count += rows;
    batch->visited += paths->visited;
    batch->cell_size = paths->method->cell_size;
}

static const muster_path_batch *join(answer_builder *builder, const inquiry *asked,
                                     const part *parts, size_t rows)
{
    size_t points = 0;
    for (const part *each = parts; each; each = each->next)
        points += each->paths->n_points / 2;
    muster_path_batch batch = {.statuses = ANSWER_NEW(builder, uint8_t, rows),
                               .too_coarse = ANSWER_NEW(builder, bool, rows),
                               .lengths = ANSWER_NEW(builder, double, rows)};
    if (asked->query.wants_nearest)
        batch.nearest = ANSWER_NEW(builder, muster_vector, rows);
    if (asked->query.wants_points) {
        batch.first_point = ANSWER_NEW(builder, size_t, rows + 1);
        batch.points = ANSWER_NEW(builder, muster_vector, points);
        batch.floors = ANSWER_NEW(builder, const char *, points);
        batch.speeds = asked->method.smoothing ? ANSWER_NEW(builder, double, points) : NULL;
    }
    for (const part *each = parts; each && !builder->exhausted; each = each->next)
        add_part(builder, &batch, each->paths);
    return answer_keep(builder, &batch, sizeof batch);
}

muster_status muster_find_paths(muster_client *client, const char *world,
                                const muster_path_ends *ends, size_t count,
                                const muster_path_options *options,
                                const muster_path_batch **answer, muster_error *error)
{
    inquiry asked;
    answer_builder replies = {0}, builder = {0};
    part *parts = NULL;
    muster_status status = inquiry_init(&asked, options, error);
    if (status == MUSTER_OK)
        status = ask_in_parts(client, world, &asked, ends, count, &replies, &parts, error);
    const muster_path_batch *batch = status ? NULL : join(&builder, &asked, parts, count);
    muster_arena_release(&replies.arena);
    return answer_give(&builder, status, batch, answer, error);
}

static muster_figures figures_of(const double *numbers, size_t count, size_t points_each)
{
    return (muster_figures){count / 2 / points_each, (const muster_vector *)numbers};
}

static const muster_graph_drawing *answer_drawing(answer_builder *builder,
                                                  const Muster__GraphDrawing *from)
{
    builder->malformed |= !from->method;
    if (!from->method)
        return NULL;
    return KEEP(builder, muster_graph_drawing, .graph = (muster_path_graph)from->method->graph,
                .cell_size = from->method->cell_size, .is_map = from->is_map,
                .incomplete = from->incomplete, .walls = figures_of(from->walls, from->n_walls, 2),
                .room = figures_of(from->room, from->n_room, 2),
                .open_doors = figures_of(from->open_doors, from->n_open_doors, 2),
                .closed_doors = figures_of(from->closed_doors, from->n_closed_doors, 2),
                .boxes = figures_of(from->boxes, from->n_boxes, 2),
                .triangles = figures_of(from->triangles, from->n_triangles, 3));
}

muster_status muster_draw_graph(muster_client *client, const char *world,
                                const muster_path_options *options,
                                const muster_graph_drawing **answer, muster_error *error)
{
    inquiry asked;
    exchange talk = {.to = world,
                     .act = ACT_QUERY,
                     .request = REQUEST(DRAW_GRAPH, draw_graph, &asked.method),
                     .expected = BODY(GRAPH_DRAWING)};
    answer_builder builder = {0};
    const muster_graph_drawing *drawing = NULL;
    muster_status status = inquiry_init(&asked, options, error);
    if (status == MUSTER_OK)
        status = exchange_ask(client, &talk, &builder.arena, error);
    if (status == MUSTER_OK)
        drawing = answer_drawing(&builder, talk.reply->graph_drawing);
    return answer_give(&builder, status, drawing, answer, error);
}
