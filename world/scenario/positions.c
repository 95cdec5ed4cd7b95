/* A group's `positions`: a table with a row for each person. */
#include <math.h>
#include <string.h>

#include "base/suggest.h"
#include "base/text/scen.h"
#include "base/text/text.h"
#include "world/scenario/reader.h"

typedef enum { X, Y, GOAL_X, GOAL_Y, START, SPEED, GOAL, COLUMN_COUNT } column;

static const muster_table_column columns[COLUMN_COUNT] = {
    [X] = {"x", "m"},           [Y] = {"y", "m"},      [START] = {"start", "s"},
    [SPEED] = {"speed", "m/s"}, [GOAL] = {"goal", ""}, [GOAL_X] = {"goal_x", "m"},
    [GOAL_Y] = {"goal_y", "m"},
};

typedef struct {
    const muster_reader *reader;
    const muster_group *group;
    muster_table rows;
    bool is_scen;
    MUSTER_ARRAY(muster_person) people;
} table;

static muster_status read_header(muster_table *rows, muster_error *error)
{
    if (!muster_table_find_header(rows))
        return muster_reject(error, ((muster_source){rows->csv.source.file, 1}),
                             "no header names the columns x and y; start the file with the line "
                             "'x,y', and give positions in metres");
    MUSTER_TRY(muster_table_read_header(rows, error));
    if (!rows->unknown_heading)
        return MUSTER_OK;
    if (strcasecmp(rows->unknown_heading, "floor") == 0)
        return muster_reject(
            error, rows->csv.source,
            "a group starts on one floor, so there is no column 'floor'; give each "
            "floor a group and a file of its own");
    muster_suggestion suggestion = {.typed = rows->unknown_heading};
    for (column i = 0; i < COLUMN_COUNT; i++)
        muster_suggestion_offer(&suggestion, columns[i].name);
    return muster_reject(
        error, rows->csv.source,
        "unknown column '%s'; did you mean '%s'? The columns are x, y, start, speed, goal, "
        "goal_x and goal_y, in metres and seconds; call one 'note' to have it ignored",
        muster_excerpt_of(rows->unknown_heading).text, suggestion.nearest);
}

static muster_status read_number(table *in, column wanted, muster_range range, double *value)
{
    muster_error *error = in->reader->error;
    MUSTER_TRY(muster_table_read_number(&in->rows, wanted, value, error));
    if (*value < range.min || *value > range.max)
        return muster_reject(error, in->rows.csv.source,
                             "%s must be from %.10g to %.10g%s, not %.10g", columns[wanted].name,
                             range.min, range.max, range.unit, *value);
    return MUSTER_OK;
}

/* Spreadsheets capitalise words unasked, so a name that only one site has in any case will do. */
static const char *site_spelling(const muster_scenario *scenario, const char *name)
{
    const char *spelling = name;
    for (size_t i = 0; i < scenario->sites.count; i++) {
        if (strcasecmp(scenario->sites.items[i].name, name) != 0)
            continue;
        if (spelling != name)
            return name;
        spelling = scenario->sites.items[i].name;
    }
    return spelling;
}

static muster_status read_points(table *in, muster_person *person)
{
    MUSTER_TRY(read_number(in, X, muster_coordinates, &person->x));
    MUSTER_TRY(read_number(in, Y, muster_coordinates, &person->y));
    MUSTER_TRY(read_number(in, GOAL_X, muster_coordinates, &person->goal_x));
    MUSTER_TRY(read_number(in, GOAL_Y, muster_coordinates, &person->goal_y));
    if (isnan(person->goal_x) != isnan(person->goal_y))
        return muster_reject(in->reader->error, in->rows.csv.source,
                             "this row has only one of goal_x and goal_y; give both, or neither");
    if (isnan(person->goal_x)) {
        person->goal_x = in->group->goal_x;
        person->goal_y = in->group->goal_y;
    }
    if (in->is_scen) { /* Its numbers are cells. */
        person->x += 0.5;
        person->y += 0.5;
        person->goal_x += 0.5;
        person->goal_y += 0.5;
    }
    return MUSTER_OK;
}

static muster_status read_person(table *in, muster_person *person)
{
    const muster_reader *reader = in->reader;
    MUSTER_TRY(in->is_scen ? muster_scen_place_columns(&in->rows, reader->error)
                           : muster_table_check_width(&in->rows, reader->error));
    MUSTER_TRY(read_points(in, person));
    MUSTER_TRY(read_number(in, START, muster_times, &person->start));
    MUSTER_TRY(read_number(in, SPEED, muster_speeds, &person->speed));

    const char *goal = muster_table_cell(&in->rows, GOAL);
    if (!*goal)
        return MUSTER_OK;
    MUSTER_TRY(muster_name_check(goal, in->rows.csv.source, reader->error));
    return muster_find_site(reader, site_spelling(reader->scenario, goal), MUSTER_PLACE,
                            in->rows.csv.source, &person->goal);
}

static muster_status read_table(table *in)
{
    muster_csv *csv = &in->rows.csv;
    muster_error *error = in->reader->error;
    muster_csv scen = {.next = csv->next, .delimiter = ' ', .source = {csv->source.file, 1}};
    muster_table with_header = in->rows;
    in->is_scen = !muster_table_find_header(&with_header) && muster_scen_skip_version(&scen);
    muster_csv_release(&with_header.csv);
    if (in->is_scen)
        *csv = scen;
    else
        MUSTER_TRY(read_header(&in->rows, error));
    muster_source header = csv->source;
    while (*csv->next) {
        MUSTER_TRY(muster_csv_read_row(csv, error));
        if (csv->cells.count == 0)
            continue;
        if (in->people.count == MUSTER_MAX_AGENTS)
            return muster_reject(error, csv->source, "there are over %u people; use fewer",
                                 MUSTER_MAX_AGENTS);
        muster_person person = {.line = csv->source.line, .goal = in->group->goal};
        MUSTER_TRY(read_person(in, &person));
        MUSTER_PUSH(in->people, person);
    }
    if (in->people.count == 0)
        return muster_reject(error, header, "no rows follow the header; add one for each person");
    return MUSTER_OK;
}

muster_status muster_read_positions(muster_reader *reader, const muster_field *field,
                                    muster_group *group)
{
    const char *name;
    char *text;
    MUSTER_TRY(muster_reader_open(reader, field, &name, &text));
    table in = {.reader = reader,
                .group = group,
                .rows = {.csv = {.next = text, .source.file = name},
                         .columns = columns,
                         .column_count = COLUMN_COUNT,
                         .required_count = Y + 1}};
    muster_status status = read_table(&in);
    group->people = in.people.items;
    group->count = (uint32_t)in.people.count;
    group->people_file = muster_copy_text(name);
    muster_csv_release(&in.rows.csv);
    free(text);
    return status;
}
