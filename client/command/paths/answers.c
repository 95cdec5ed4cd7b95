#include "client/command/paths/answers.h"

#include <math.h>
#include <string.h>

#include "client/command/output.h"
#include "client/results/text.h"

enum { DECIMALS = 6 };

#define TOO_COARSE                                                                          \
    "only because cells of %g m are too coarse for a passage; give a smaller --cell-size, " \
    "or use --graph navmesh"

static json_t *json_number_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *json_point(muster_vector point)
{
    return json_pack("[ff]", point.x, point.y);
}

static json_t *json_path(const muster_path_info *path, bool with_floors)
{
    json_t *points = json_array(), *speeds = path->speeds ? json_array() : NULL;
    json_t *floors = with_floors ? json_array() : NULL;
    for (size_t i = 0; i < path->point_count; i++) {
        json_array_append_new(points, json_point(path->points[i]));
        if (speeds)
            json_array_append_new(speeds, json_real(path->speeds[i]));
        if (floors)
            json_array_append_new(floors, json_string(path->floors[i]));
    }
    return json_pack("{ss so so so* so* so*}", "status", muster_path_status_name(path->status),
                     "length", json_number_or_null(path->length), "points", points, "floors",
                     floors, "speeds", speeds, "nearest",
                     isnan(path->nearest.x) ? NULL : json_point(path->nearest));
}

static void print_points(const muster_path_info *path, bool with_floors)
{
    printf("found: %s m, through %s point%s\n", text_number(path->length, DECIMALS).text,
           text_count(path->point_count).text, path->point_count == 1 ? "" : "s");
    for (size_t i = 0; i < path->point_count; i++) {
        printf("  %s,%s", text_number(path->points[i].x, 4).text,
               text_number(path->points[i].y, 4).text);
        if (path->speeds)
            printf("  %.2f m/s", path->speeds[i]);
        if (with_floors)
            output_text(stdout, "  %s", path->floors[i]);
        putchar('\n');
    }
}

static muster_status explain(const muster_path_info *path, muster_error *error)
{
    if (path->status == MUSTER_PATH_FOUND)
        return MUSTER_OK;
    if (path->status == MUSTER_PATH_BLOCKED)
        return muster_fail(error, MUSTER_FAILED,
                           "an end lies in a wall, nearer to one than the radius, or off the plan");
    if (path->status == MUSTER_PATH_BUDGET)
        return muster_fail(error, MUSTER_FAILED,
                           "the search used up its budget of nodes; give a larger --budget");
    if (path->too_coarse)
        return muster_fail(error, MUSTER_FAILED, "the goal is out of reach " TOO_COARSE,
                           path->cell_size);
    if (isnan(path->nearest.x))
        return muster_fail(error, MUSTER_FAILED, "no way leads to the goal");
    return muster_fail(error, MUSTER_FAILED,
                       "no way leads to the goal; the nearest one gets is %s,%s",
                       text_number(path->nearest.x, 4).text, text_number(path->nearest.y, 4).text);
}

muster_status print_path(const muster_path_info *path, bool with_floors, bool json,
                         muster_error *error)
{
    if (json)
        output_json(json_path(path, with_floors));
    else if (path->status == MUSTER_PATH_FOUND)
        print_points(path, with_floors);
    else
        puts(muster_path_status_name(path->status));
    MUSTER_TRY(output_flush(error));
    return explain(path, error);
}

static void print_csv_row(const query_row *row, muster_path_status status, double length)
{
    for (size_t i = 0; i < MUSTER_COUNT_OF(row->numbers); i++) {
        fputs_unlocked(row->numbers[i], stdout);
        putchar_unlocked(',');
    }
    fputs_unlocked(muster_path_status_name(status), stdout);
    putchar_unlocked(',');
    if (status == MUSTER_PATH_FOUND)
        fputs_unlocked(text_number(length, DECIMALS).text, stdout);
    putchar_unlocked('\n');
}

static void print_json_row(const query_row *row, muster_path_status status, double length)
{
    json_t *at[MUSTER_COUNT_OF(row->numbers)];
    for (size_t i = 0; i < MUSTER_COUNT_OF(at); i++)
        at[i] = *row->numbers[i] ? json_real(strtod(row->numbers[i], NULL)) : json_null();
    output_json(json_pack("{so so so so ss so}", "sx", at[0], "sy", at[1], "gx", at[2], "gy", at[3],
                          "status", muster_path_status_name(status), "length",
                          json_number_or_null(length)));
}

static void tell_of_coarse_cells(const char *file, const query_list *queries,
                                 const muster_path_batch *batch)
{
    size_t count = 0, first = 0;
    for (size_t row = 0; row < batch->count; row++)
        if (batch->too_coarse[row] && count++ == 0)
            first = row;
    if (count == 1)
        output_text(stderr, "muster: %s:%d: this goal is out of reach " TOO_COARSE "\n", file,
                    queries->rows.items[first].line, batch->cell_size);
    else if (count)
        output_text(stderr,
                    "muster: %s:%d: this goal and %s more are out of reach " TOO_COARSE "\n", file,
                    queries->rows.items[first].line, text_count(count - 1).text, batch->cell_size);
}

void print_batch(const char *file, const query_list *queries, const muster_path_batch *batch,
                 bool json)
{
    if (!json)
        puts("sx,sy,gx,gy,status,length");
    for (size_t row = 0; row < batch->count && !ferror_unlocked(stdout); row++)
        (json ? print_json_row : print_csv_row)(&queries->rows.items[row], batch->statuses[row],
                                                batch->lengths[row]);
    tell_of_coarse_cells(file, queries, batch);
}
