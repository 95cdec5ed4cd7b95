#include "viewer/replay/tables.h"

#include <math.h>
#include <stdio.h>

#include "base/text/utf8.h"

void *tables_alloc(muster_arena *arena, size_t count, size_t size)
{
    void *items = muster_arena_alloc(arena, count * size + 1);
    if (!items)
        abort();
    return memset(items, 0, count * size);
}

static void *new_message(muster_arena *arena, const ProtobufCMessageDescriptor *type)
{
    void *message = tables_alloc(arena, 1, type->sizeof_message);
    protobuf_c_message_init(type, message);
    return message;
}

static char *text_at(muster_arena *arena, sqlite3_stmt *row, int column)
{
    const unsigned char *text = sqlite3_column_text(row, column);
    const size_t size = (size_t)sqlite3_column_bytes(row, column);
    char *copy = tables_alloc(arena, size + 1, 1);
    if (text)
        muster_utf8_repair(memcpy(copy, text, size));
    return copy;
}

/* Each column goes into the field of its name; one named "a.b" into field b of message a. */
static void fill_field(muster_arena *arena, ProtobufCMessage *message, const char *name,
                       sqlite3_stmt *row, int column)
{
    char first[32];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(name, "."), name);
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(message->descriptor, first);
    void *member = (char *)message + field->offset;
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        ProtobufCMessage **part = member;
        *part = *part ? *part : new_message(arena, field->descriptor);
        fill_field(arena, *part, name + strlen(first) + 1, row, column);
    } else if (field->type == PROTOBUF_C_TYPE_STRING) {
        *(char **)member = text_at(arena, row, column);
    } else if (field->type == PROTOBUF_C_TYPE_DOUBLE) {
        *(double *)member = sqlite3_column_double(row, column);
    } else {
        *(int32_t *)member = sqlite3_column_int(row, column);
    }
}

static void fill(muster_arena *arena, ProtobufCMessage *message, sqlite3_stmt *row)
{
    for (int column = 0; column < sqlite3_column_count(row); column++)
        if (sqlite3_column_type(row, column) != SQLITE_NULL)
            fill_field(arena, message, sqlite3_column_name(row, column), row, column);
}

/* The value of a repeated field: a message for each row. */
static void *read_messages(run_tables *tables, database *db, const ProtobufCMessageDescriptor *type,
                           size_t *count, const char *sql)
{
    MUSTER_ARRAY(void *) all = {0};
    sqlite3_stmt *row = database_prepare(db, sql);
    while (database_step(db, row)) {
        MUSTER_PUSH(all, new_message(&tables->arena, type));
        fill(&tables->arena, all.items[all.count - 1], row);
    }
    void **kept = tables_alloc(&tables->arena, all.count, sizeof *kept);
    for (*count = 0; *count < all.count; ++*count)
        kept[*count] = all.items[*count];
    free((void *)all.items);
    return (void *)kept;
}

static void read_description(run_tables *tables, database *db)
{
    Muster__Description *world = &tables->description;
    muster__description__init(world);
    sqlite3_stmt *row = database_prepare(db, "SELECT dt_s AS dt_s, fps AS fps FROM run");
    if (database_step(db, row))
        fill(&tables->arena, &world->base, row);
    world->floors = read_messages(
        tables, db, &muster__floor__descriptor, &world->n_floors,
        "SELECT name AS name, wkt AS wkt, level_m AS level_m, length_m AS [stair.length_m],"
        " top_floor AS [stair.top.floor], top_wkt AS [stair.top.wkt],"
        " top_stair_wkt AS [stair.top.stair_wkt], bottom_floor AS [stair.bottom.floor],"
        " bottom_wkt AS [stair.bottom.wkt], bottom_stair_wkt AS [stair.bottom.stair_wkt]"
        " FROM floors LEFT JOIN stairs USING (number) ORDER BY number");
    world->sites = read_messages(
        tables, db, &muster__site__descriptor, &world->n_sites,
        "SELECT name AS name, floor AS floor, wkt AS wkt, CASE type WHEN 'place' THEN 1"
        " WHEN 'door' THEN 2 WHEN 'stair' THEN 3 END AS type FROM sites ORDER BY number");
    world->zones = read_messages(tables, db, &muster__zone__descriptor, &world->n_zones,
                                 "SELECT name AS name, floor AS floor, wkt AS wkt, speed_factor AS"
                                 " speed_factor, hazard AS hazard FROM zones ORDER BY number");
    world->groups = read_messages(tables, db, &muster__group__descriptor, &world->n_groups,
                                  "SELECT name AS name, kind AS kind, first_id AS first_id,"
                                  " count AS count, mean_radius_m AS [radius.mean]"
                                  " FROM groups ORDER BY number");
}

static void read_course(run_tables *tables, database *db)
{
    muster__progress__init(&tables->end);
    sqlite3_stmt *row = database_prepare(
        db, "SELECT time_s AS time_s, agents AS agents, CASE status WHEN 'complete' THEN 2"
            " WHEN 'stalled' THEN 3 END AS status FROM run");
    if (database_step(db, row))
        fill(&tables->arena, &tables->end.base, row);

    Muster__Timeline *timeline = &tables->timeline;
    muster__timeline__init(timeline);
    timeline->switches =
        read_messages(tables, db, &muster__switch__descriptor, &timeline->n_switches,
                      "SELECT time_s AS time_s, of_zone AS of_zone, which AS [index],"
                      " is_on AS [on] FROM switches ORDER BY number");
    timeline->n_first_s = tables->description.n_sites;
    timeline->first_s = tables_alloc(&tables->arena, timeline->n_first_s, sizeof(double));
    row = database_prepare(db, "SELECT interval_s, alarm_s, counts FROM timeline");
    if (!database_step(db, row))
        return;
    timeline->interval_s = sqlite3_column_double(row, 0);
    tables->alarm_s =
        sqlite3_column_type(row, 1) == SQLITE_NULL ? NAN : sqlite3_column_double(row, 1);
    const void *counts = sqlite3_column_blob(row, 2);
    timeline->n_counts = (size_t)sqlite3_column_bytes(row, 2) / sizeof(uint32_t);
    timeline->counts = tables_alloc(&tables->arena, timeline->n_counts, sizeof(uint32_t));
    if (counts)
        memcpy(timeline->counts, counts, timeline->n_counts * sizeof(uint32_t));
}

static bool read_arrivals(run_tables *tables, recording *from)
{
    tables->arrival_s = tables_alloc(&tables->arena, from->agents, sizeof(double));
    tables->arrival_site = tables_alloc(&tables->arena, from->agents, sizeof(int32_t));
    for (uint32_t id = 0; id < from->agents; id++) {
        tables->arrival_s[id] = NAN;
        tables->arrival_site[id] = -1;
    }
    sqlite3_stmt *row = database_prepare(&from->db, "SELECT id, time_s, site FROM arrivals");
    while (database_step(&from->db, row)) {
        const int64_t id = sqlite3_column_int64(row, 0), site = sqlite3_column_int64(row, 2);
        if (id < 0 || id >= from->agents || site < -1 ||
            site >= (int64_t)tables->description.n_sites)
            return false;
        tables->arrival_s[id] = sqlite3_column_double(row, 1);
        tables->arrival_site[id] = (int32_t)site;
    }
    return true;
}

/* Some tables are indexed by the values of others. */
static bool fit_together(const run_tables *tables, const recording *from)
{
    const Muster__Description *world = &tables->description;
    const Muster__Timeline *timeline = &tables->timeline;
    for (size_t i = 0; i < timeline->n_switches; i++)
        if (timeline->switches[i]->index >=
            (timeline->switches[i]->of_zone ? world->n_zones : world->n_sites))
            return false;
    const double shortest_step_s = 1e-6, longest_run_s = 1e9;
    return world->n_floors == from->floors.count && timeline->n_counts > 0 &&
           timeline->n_counts % (MUSTER_TIMELINE_HEAD + world->n_sites) == 0 &&
           timeline->interval_s >= shortest_step_s && world->dt_s >= shortest_step_s &&
           world->fps <= 1 / shortest_step_s && tables->end.time_s >= 0 &&
           tables->end.time_s <= longest_run_s;
}

muster_status tables_read(run_tables *tables, recording *from, muster_error *error)
{
    *tables = (run_tables){0};
    read_description(tables, &from->db);
    read_course(tables, &from->db);
    if (!read_arrivals(tables, from) || from->db.failed || !fit_together(tables, from))
        return recording_damaged(from, "its tables do not match", error);
    return MUSTER_OK;
}

bool *tables_switched_on(const run_tables *tables, double time_s)
{
    const size_t sites = tables->description.n_sites;
    bool *is_on = MUSTER_NEW(bool, sites + tables->description.n_zones);
    for (size_t i = 0; i < tables->timeline.n_switches; i++) {
        const Muster__Switch *one = tables->timeline.switches[i];
        if (one->time_s <= time_s + ROUNDING_S)
            is_on[(one->of_zone ? sites : 0) + one->index] = one->on;
    }
    return is_on;
}
