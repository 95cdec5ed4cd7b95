/* A recording, for the replay and each export. It is given as its rows, "TABLE|VALUE|...", since
 * SQLite's pages are not ours to test: an empty value is NULL, a checksum of 0 is put right, and a
 * blob is in hex, a chunk's before compression. What does not start with "run|" is a bare chunk. */
#include <math.h>
#include <string.h>

#include "client/results/export/export.h"
#include "client/results/recording.h"
#include "client/results/text.h"
#include "proto/wire.h"
#include "tests/fuzz/chunks.h"
#include "tests/fuzz/fuzz.h"
#include "viewer/replay/replay.h"

static void checksum(sqlite3_context *call, int count, sqlite3_value **values)
{
    (void)count;
    const char *text = (const char *)sqlite3_value_text(values[0]);
    sqlite3_result_int64(call,
                         recording_checksum(text ? text : "", sqlite3_value_double(values[1])));
}

static void bind_blob(sqlite3_stmt *insert, int column, const char *hex, bool is_chunk)
{
    muster_buffer bytes = {0}, chunk = {0};
    muster_buffer_add(&bytes, "");
    for (; hex[0] && hex[1]; hex += 2)
        muster_buffer_add_bytes(&bytes,
                                &(char){(char)strtol((char[]){hex[0], hex[1], 0}, NULL, 16)}, 1);
    if (is_chunk)
        add_chunk(&chunk, bytes.items, bytes.count);
    const muster_buffer *blob = is_chunk ? &chunk : &bytes;
    sqlite3_bind_blob64(insert, column, blob->items, blob->count, SQLITE_TRANSIENT);
    free(bytes.items);
    free(chunk.items);
}

/* A row that SQLite will not have is left out. */
static void insert_row(sqlite3 *db, char *line)
{
    const char *table = strsep(&line, "|");
    if (!line || table[strspn(table, "abcdefghijklmnopqrstuvwxyz")])
        return;
    muster_buffer sql = {0};
    muster_buffer_format(&sql, "INSERT INTO %s VALUES (?", table);
    for (const char *bar = line; (bar = strchr(bar, '|')); bar++)
        muster_buffer_add(&sql, ", ?");
    muster_buffer_add(&sql, ")");
    sqlite3_stmt *insert = NULL;
    sqlite3_prepare_v2(db, sql.items, -1, &insert, NULL);
    const bool is_chunk = strcmp(table, "chunks") == 0;
    for (int column = 1; insert && line; column++) {
        const char *value = strsep(&line, "|");
        if (!line && (is_chunk || strcmp(table, "timeline") == 0))
            bind_blob(insert, column, value, is_chunk);
        else if (*value)
            sqlite3_bind_text(insert, column, value, -1, NULL);
    }
    if (insert)
        sqlite3_step(insert);
    sqlite3_finalize(insert);
    free(sql.items);
}

/* The writer makes the tables. */
static void write_recording(const char *bytes, size_t size)
{
    const muster_results nothing = {
        .description = &(muster_description){0},
        .summary = &(muster_summary){.world = &(muster_world_info){0}},
        .timeline = &(muster_timeline){.moment_count = 1,
                                       .moments = &(const muster_moment *){&(muster_moment){0}}},
    };
    recording_writer writer;
    recording_writer_begin(&writer, fuzz_file(RECORDING_FILE, "", 0), &nothing);
    database *db = &writer.db;
    database_execute(db, "DELETE FROM run; DELETE FROM timeline");
    muster_buffer text = {0};
    muster_buffer_add_bytes(&text, bytes, size);
    for (char *rest = text.items; rest;)
        insert_row(db->handle, strsep(&rest, "\n"));
    free(text.items);
    sqlite3_create_function(db->handle, "sum_of", 2, SQLITE_UTF8, NULL, checksum, NULL, NULL);
    database_execute(db, "UPDATE run SET checksum = sum_of(seed, fps) WHERE checksum = 0;"
                         "UPDATE floors SET checksum = sum_of(wkt, number) WHERE checksum = 0;"
                         "UPDATE groups SET checksum = sum_of(name, count) WHERE checksum = 0");
    EXPECT_OF(db->cause.message, database_close(db));
}

static void look(const viewer_replay *replay, Muster__Look at, double time_s)
{
    muster_arena arena = {0};
    muster_error error;
    Muster__Sight sight = MUSTER__SIGHT__INIT;
    if (replay->look(replay->context, &at, time_s, &arena, &sight, &error) == MUSTER_OK)
        muster_piece_pack(&arena, &sight.base);
    muster_arena_release(&arena);
}

static bool replay(void)
{
    viewer_replay *opened;
    muster_error error;
    if (replay_open(fuzz_folder(), "title", (viewer_contact){0}, &opened, &error) != MUSTER_OK)
        return false;
    Muster__Region region = MUSTER__REGION__INIT;
    region.max_x = region.max_y = 10;
    Muster__Lens lens = MUSTER__LENS__INIT;
    lens.region = &region;
    lens.limit = 2;
    lens.cell = 2;
    Muster__Look plan = MUSTER__LOOK__INIT, crowd = plan, person = plan;
    plan.at_case = MUSTER__LOOK__AT_PLAN;
    crowd.at_case = MUSTER__LOOK__AT_CROWD;
    crowd.crowd = &lens;
    person.at_case = MUSTER__LOOK__AT_AGENT;
    look(opened, plan, 0);
    static const double times_s[] = {0.5, INFINITY, 0, 2.5};
    for (uint32_t i = 0; i < MUSTER_COUNT_OF(times_s); i++) {
        look(opened, crowd, times_s[i]);
        person.agent = i;
        look(opened, person, times_s[i]);
    }
    replay_close(opened);
    return true;
}

static int never(void)
{
    return 0;
}

static bool export(const char *format, const char *floor)
{
    const export_order order = {fuzz_folder(), format, fuzz_file("export", "", 0), floor, never};
    muster_error error;
    return export_tracks(&order, &(export_tally){0}, &error) == MUSTER_OK;
}

bool fuzz_recording(const char *bytes, size_t size)
{
    if (size < 4 || memcmp(bytes, "run|", 4) != 0)
        return fuzz_chunk(bytes, size);
    write_recording(bytes, size);
    const bool is_shown = replay();
    return export("csv", NULL) && export("pedpy", "g") && export("jupedsim", "g") && is_shown;
}
