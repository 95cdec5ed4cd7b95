#include "client/results/recording.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "client/results/text.h"

static const char schema[] =
    "CREATE TABLE run (release TEXT NOT NULL, status TEXT NOT NULL, time_s REAL NOT NULL,"
    "  seed TEXT NOT NULL, dt_s REAL NOT NULL, fps REAL NOT NULL, agents INTEGER NOT NULL,"
    "  chunks INTEGER NOT NULL, checksum INTEGER NOT NULL);"
    "CREATE TABLE floors (number INTEGER PRIMARY KEY, name TEXT NOT NULL, wkt TEXT NOT NULL,"
    "  level_m REAL NOT NULL, checksum INTEGER NOT NULL);"
    "CREATE TABLE stairs (number INTEGER PRIMARY KEY, length_m REAL NOT NULL,"
    "  top_floor TEXT NOT NULL, top_wkt TEXT NOT NULL, top_stair_wkt TEXT NOT NULL,"
    "  bottom_floor TEXT NOT NULL, bottom_wkt TEXT NOT NULL, bottom_stair_wkt TEXT NOT NULL);"
    "CREATE TABLE sites (number INTEGER PRIMARY KEY, name TEXT NOT NULL, type TEXT NOT NULL,"
    "  floor TEXT NOT NULL, wkt TEXT NOT NULL, people INTEGER NOT NULL);"
    "CREATE TABLE groups (number INTEGER PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL,"
    "  first_id INTEGER NOT NULL, count INTEGER NOT NULL, checksum INTEGER NOT NULL,"
    "  mean_radius_m REAL);"
    "CREATE TABLE zones (number INTEGER PRIMARY KEY, name TEXT NOT NULL, floor TEXT NOT NULL,"
    "  wkt TEXT NOT NULL, speed_factor REAL NOT NULL, hazard INTEGER NOT NULL);"
    "CREATE TABLE switches (number INTEGER PRIMARY KEY, time_s REAL NOT NULL,"
    "  of_zone INTEGER NOT NULL, which INTEGER NOT NULL, is_on INTEGER NOT NULL);"
    "CREATE TABLE timeline (interval_s REAL NOT NULL, alarm_s REAL, counts BLOB NOT NULL);"
    "CREATE TABLE arrivals (id INTEGER PRIMARY KEY, time_s REAL NOT NULL, site INTEGER NOT NULL);"
    "CREATE TABLE chunks (number INTEGER PRIMARY KEY, floor TEXT NOT NULL, data BLOB NOT NULL);";

/* FNV-1a. */
static uint32_t hash_bytes(uint32_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 16777619u;
    return hash;
}

uint32_t recording_checksum(const char *text, double number)
{
    return hash_bytes(hash_bytes(2166136261u, text, strlen(text)), &number, sizeof number);
}

static void store_run(database *db, const muster_results *results)
{
    const muster_description *description = results->description;
    const muster_world_info *world = results->summary->world;
    char *seed = text_format("%" PRIu64, description->seed); /* SQLite's integers are signed. */
    database_insert(db, database_prepare(db, "INSERT INTO run VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?)"),
                    "ssdsddii", muster_version(), muster_run_status_name(world->status),
                    world->time_s, seed, description->dt_s, description->fps,
                    (int64_t)world->agents, (int64_t)recording_checksum(seed, description->fps));
    free(seed);
}

static void store_floors(database *db, const muster_description *description)
{
    sqlite3_stmt *insert = database_prepare(db, "INSERT INTO floors VALUES (?, ?, ?, ?, ?)");
    sqlite3_stmt *insert_stair =
        database_prepare(db, "INSERT INTO stairs VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    for (size_t i = 0; i < description->floor_count; i++) {
        const muster_floor_info *floor = description->floors[i];
        database_insert(db, insert, "issdi", (int64_t)i, floor->name, floor->wkt, floor->level_m,
                        (int64_t)recording_checksum(floor->wkt, (double)i));
        if (!floor->stair)
            continue;
        const muster_stair_end_info *top = floor->stair->top, *bottom = floor->stair->bottom;
        database_insert(db, insert_stair, "idssssss", (int64_t)i, floor->stair->length_m,
                        top->floor, top->wkt, top->stair_wkt, bottom->floor, bottom->wkt,
                        bottom->stair_wkt);
    }
}

static void store_description(database *db, const muster_results *results)
{
    const muster_description *description = results->description;
    store_floors(db, description);
    sqlite3_stmt *insert = database_prepare(db, "INSERT INTO sites VALUES (?, ?, ?, ?, ?, ?)");
    for (size_t i = 0; i < description->site_count; i++) {
        const muster_site_info *site = description->sites[i];
        database_insert(db, insert, "issssi", (int64_t)i, site->name,
                        muster_site_kind_name(site->kind), site->floor, site->wkt,
                        (int64_t)results->summary->sites[i]->count);
    }
    insert = database_prepare(db, "INSERT INTO groups VALUES (?, ?, ?, ?, ?, ?, ?)");
    for (size_t i = 0; i < description->group_count; i++) {
        const muster_group_info *group = description->groups[i];
        database_insert(db, insert, "issiiid", (int64_t)i, group->name, group->kind,
                        (int64_t)group->first_id, (int64_t)group->count,
                        (int64_t)recording_checksum(group->name, group->count),
                        group->radius ? group->radius->mean : NAN);
    }
    insert = database_prepare(db, "INSERT INTO zones VALUES (?, ?, ?, ?, ?, ?)");
    for (size_t i = 0; i < description->zone_count; i++) {
        const muster_zone_info *zone = description->zones[i];
        database_insert(db, insert, "isssdi", (int64_t)i, zone->name, zone->floor, zone->wkt,
                        zone->speed_factor, (int64_t)zone->hazard);
    }
}

static void store_timeline(database *db, const muster_results *results)
{
    const muster_timeline *timeline = results->timeline;
    MUSTER_ARRAY(uint32_t) counts = {0};
    for (size_t i = 0; i < timeline->moment_count; i++) {
        const muster_moment *now = timeline->moments[i];
        const uint32_t head[] = {now->left, now->arrived, now->removed, now->to_come};
        for (size_t k = 0; k < MUSTER_COUNT_OF(head); k++)
            MUSTER_PUSH(counts, head[k]);
        for (size_t site = 0; site < results->description->site_count; site++)
            MUSTER_PUSH(counts, now->site_counts[site]);
    }
    database_insert(db, database_prepare(db, "INSERT INTO timeline VALUES (?, ?, ?)"), "ddb",
                    timeline->interval_s, results->summary->alarm_s, counts.items,
                    counts.count * sizeof *counts.items);
    free(counts.items);

    sqlite3_stmt *insert = database_prepare(db, "INSERT INTO switches VALUES (?, ?, ?, ?, ?)");
    for (size_t i = 0; i < timeline->switch_count; i++) {
        const muster_switch *one = timeline->switches[i];
        database_insert(db, insert, "idiii", (int64_t)i, one->time_s, (int64_t)one->of_zone,
                        (int64_t)one->index, (int64_t)one->on);
    }
}

static void store_arrivals(database *db, const muster_results *results)
{
    sqlite3_stmt *insert = database_prepare(db, "INSERT INTO arrivals VALUES (?, ?, ?)");
    for (uint32_t id = 0; id < results->summary->world->agents; id++)
        if (!isnan(results->arrival_s[id]))
            database_insert(db, insert, "idi", (int64_t)id, results->arrival_s[id],
                            (int64_t)results->arrival_site[id]);
}

void recording_writer_begin(recording_writer *writer, const char *path,
                            const muster_results *results)
{
    database *db = &writer->db;
    database_open_staged(db, path);
    char *stamp = text_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                              RECORDING_APPLICATION_ID, RECORDING_FORMAT);
    database_execute(db, stamp);
    free(stamp);
    database_execute(db, schema);
    store_run(db, results);
    store_description(db, results);
    store_timeline(db, results);
    store_arrivals(db, results);
    writer->insert_chunk = database_prepare(db, "INSERT INTO chunks VALUES (?, ?, ?)");
    writer->chunk_count = 0;
}

void recording_writer_add(recording_writer *writer, const char *floor, const void *bytes,
                          size_t size)
{
    database_insert(&writer->db, writer->insert_chunk, "isb", writer->chunk_count++, floor, bytes,
                    size);
}

bool recording_writer_end(recording_writer *writer)
{
    database *db = &writer->db;
    database_insert(db, database_prepare(db, "UPDATE run SET chunks = ?"), "i",
                    writer->chunk_count);
    return database_close(db);
}
