#include "client/results/recording.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "base/choices.h"
#include "client/results/text.h"

#define reject(from, error, ...) \
    muster_reject(error, ((muster_source){(from)->path, 0}), __VA_ARGS__)

enum { MAX_AGENTS = 1 << 25 };

muster_status recording_damaged(const recording *from, const char *how, muster_error *error)
{
    return reject(from, error, "the recording is damaged (%s); run the scenario again",
                  from->db.failed ? from->db.cause.message : how);
}

static const char *text_at(sqlite3_stmt *row, int column)
{
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

/* -1 if there is none. */
static int64_t query_integer(database *db, const char *sql)
{
    sqlite3_stmt *query = database_prepare(db, sql);
    return database_step(db, query) ? sqlite3_column_int64(query, 0) : -1;
}

static muster_status open_file(recording *from, muster_error *error)
{
    struct stat status;
    if (stat(from->path, &status) != 0)
        return reject(from, error, "%s; name the folder of a run that was made without --no-record",
                      strerror(errno));
    if (!S_ISREG(status.st_mode))
        return recording_damaged(from, "it is not a regular file", error);
    database_open_to_read(&from->db, from->path);
    if (query_integer(&from->db, "PRAGMA application_id") != RECORDING_APPLICATION_ID)
        return recording_damaged(from, "Muster did not write it", error);
    int64_t format = query_integer(&from->db, "PRAGMA user_version");
    if (format > RECORDING_FORMAT)
        return reject(from, error,
                      "it has format %d, and Muster %s reads up to %d; use a newer release",
                      (int)format, muster_version(), RECORDING_FORMAT);
    return format < 1 ? recording_damaged(from, "it has no format", error) : MUSTER_OK;
}

static muster_status read_run(recording *from, muster_error *error)
{
    database *db = &from->db;
    sqlite3_stmt *row = database_prepare(db, "SELECT seed, fps, checksum, agents, chunks FROM run");
    if (!database_step(db, row))
        return recording_damaged(from, "the run is missing", error);
    from->fps = sqlite3_column_double(row, 1);
    int64_t agents = sqlite3_column_int64(row, 3);
    if (sqlite3_column_int64(row, 2) != recording_checksum(text_at(row, 0), from->fps) ||
        !(from->fps > 0) || agents < 0 || agents > MAX_AGENTS)
        return recording_damaged(from, "the run has been changed", error);
    from->agents = (uint32_t)agents;
    if (query_integer(db, "SELECT count(*) FROM chunks") != sqlite3_column_int64(row, 4) ||
        query_integer(db, "SELECT count(*) FROM chunks"
                          " WHERE floor NOT IN (SELECT name FROM floors)") != 0)
        return recording_damaged(from, "frames are missing", error);
    return MUSTER_OK;
}

static muster_status read_floors(recording *from, const char *wanted, muster_error *error)
{
    sqlite3_stmt *row = database_prepare(
        &from->db, "SELECT number, name, wkt, checksum FROM floors ORDER BY number");
    muster_choices names = {0};
    while (database_step(&from->db, row)) {
        const char *name = text_at(row, 1), *wkt = text_at(row, 2);
        muster_choices_add(&names, name);
        if (sqlite3_column_int64(row, 3) != recording_checksum(wkt, sqlite3_column_double(row, 0)))
            return recording_damaged(from, "the plan has been changed", error);
        if (!wanted || strcmp(wanted, name) == 0)
            MUSTER_PUSH(from->floors,
                        (recorded_floor){muster_copy_text(name), muster_copy_text(wkt)});
    }
    if (!*names.text || from->db.failed)
        return recording_damaged(from, "the plan is missing", error);
    if (from->floors.count == 0)
        return reject(from, error, "there is no floor '%s'; choose from %s", wanted, names.text);
    return MUSTER_OK;
}

static muster_status read_groups(recording *from, muster_error *error)
{
    sqlite3_stmt *row = database_prepare(
        &from->db, "SELECT name, first_id, count, checksum FROM groups ORDER BY number");
    int64_t next_id = 0;
    while (database_step(&from->db, row)) {
        int64_t count = sqlite3_column_int64(row, 2);
        if (sqlite3_column_int64(row, 1) != next_id || count < 0 || count > MAX_AGENTS ||
            sqlite3_column_int64(row, 3) != recording_checksum(text_at(row, 0), (double)count))
            return recording_damaged(from, "a group has been changed", error);
        MUSTER_PUSH(from->groups, (recorded_group){muster_copy_text(text_at(row, 0)),
                                                   (uint32_t)next_id, (uint32_t)count});
        next_id += count;
    }
    if (from->db.failed || next_id != from->agents)
        return recording_damaged(from, "a group is missing", error);
    return MUSTER_OK;
}

muster_status recording_open(recording *from, const char *folder, const char *floor,
                             muster_error *error)
{
    *from = (recording){.path = text_path(folder, RECORDING_FILE)};
    MUSTER_TRY(open_file(from, error));
    MUSTER_TRY(read_run(from, error));
    MUSTER_TRY(read_floors(from, floor, error));
    return read_groups(from, error);
}

void recording_close(recording *from)
{
    database_close(&from->db);
    for (size_t i = 0; i < from->groups.count; i++)
        free(from->groups.items[i].name);
    free(from->groups.items);
    for (size_t i = 0; i < from->floors.count; i++) {
        free(from->floors.items[i].name);
        free(from->floors.items[i].wkt);
    }
    free(from->floors.items);
    free(from->path);
}

typedef struct {
    const recording *from;
    uint64_t handed_over;
    floor_frame_fn *take;
    void *context;
} frame_check;

static muster_status check_frame(void *context, const floor_frame *frame, muster_error *error)
{
    frame_check *check = context;
    const muster_crowd *crowd = frame->crowd;
    if (frame->number != check->handed_over++ / check->from->floors.count)
        return muster_fail(error, MUSTER_INVALID, "frames are out of order");
    if (crowd->count && (crowd->id[crowd->count - 1] >= check->from->agents ||
                         !isfinite(crowd->x[0]) || !isfinite(crowd->y[0])))
        return muster_fail(error, MUSTER_INVALID, "a frame is of another run");
    return check->take(check->context, frame, error);
}

static muster_status read_chunks(recording *from, collator *frames, muster_error *error)
{
    sqlite3_stmt *row = database_prepare(
        &from->db, "SELECT floor, data FROM chunks WHERE ?1 IS NULL OR floor = ?1 ORDER BY number");
    if (from->floors.count == 1)
        sqlite3_bind_text(row, 1, from->floors.items[0].name, -1, NULL);
    while (database_step(&from->db, row)) {
        const char *floor = from->floors.items[frames->chunks_held].name;
        if (strcmp(text_at(row, 0), floor) != 0)
            return muster_fail(error, MUSTER_INVALID, "frames are out of order");
        const void *bytes = sqlite3_column_blob(row, 1);
        MUSTER_TRY(collator_add(frames, floor, bytes, (size_t)sqlite3_column_bytes(row, 1), error));
    }
    if (from->db.failed || frames->chunks_held > 0)
        return muster_fail(error, MUSTER_INVALID, "frames are missing");
    return MUSTER_OK;
}

muster_status recording_read(recording *from, floor_frame_fn *take, void *context,
                             muster_error *error)
{
    frame_check check = {.from = from, .take = take, .context = context};
    collator frames = {.floor_count = from->floors.count, .take = check_frame, .context = &check};
    muster_status status = read_chunks(from, &frames, error);
    collator_release(&frames);
    return status == MUSTER_INVALID ? recording_damaged(from, error->message, error) : status;
}
