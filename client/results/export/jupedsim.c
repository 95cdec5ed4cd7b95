/* JuPedSim's SQLite layout, in version 2: the newest whose geometry PedPy loads. */
#include <math.h>
#include <string.h>

#include "client/results/export/format.h"
#include "client/results/shapes.h"
#include "client/results/text.h"

static const char schema[] =
    "CREATE TABLE trajectory_data (frame INTEGER NOT NULL, id INTEGER NOT NULL,"
    "  pos_x REAL NOT NULL, pos_y REAL NOT NULL, ori_x REAL NOT NULL, ori_y REAL NOT NULL);"
    "CREATE TABLE metadata (key TEXT NOT NULL UNIQUE PRIMARY KEY, value TEXT NOT NULL);"
    "CREATE TABLE geometry (hash INTEGER NOT NULL, wkt TEXT NOT NULL);"
    "CREATE UNIQUE INDEX geometry_hash ON geometry (hash);"
    "CREATE TABLE frame_data (frame INTEGER NOT NULL, geometry_hash INTEGER NOT NULL);";

enum { PLAN_HASH = 1, LINKS_HASH = 2 };
enum { ROW_VALUES = 5, BATCH_ROWS = 64 }; /* Running a statement costs more than adding a row. */

typedef struct {
    double x, y;
    double heading_x, heading_y;
} body;

/* A frame is written once the next has come, which shows where everyone was heading. */
typedef struct {
    database db;
    const staged_file *file;
    sqlite3_stmt *insert_frame, *insert_row, *insert_batch;
    body *bodies; /* By id, in the waiting frame. */
    uint32_t *waiting_ids, waiting_count;
    int64_t waiting_frame; /* -1 before the first. */
} jupedsim_writer;

static void store_metadata(database *db, double fps, shape_box box)
{
    const struct {
        const char *key;
        double value;
    } entries[] = {{"version", 2},      {"fps", fps},        {"xmin", box.min_x},
                   {"xmax", box.max_x}, {"ymin", box.min_y}, {"ymax", box.max_y}};
    sqlite3_stmt *insert = database_prepare(db, "INSERT INTO metadata VALUES (?, ?)");
    for (size_t i = 0; i < MUSTER_COUNT_OF(entries); i++) {
        char *value = text_format("%.15g", entries[i].value);
        database_insert(db, insert, "ss", entries[i].key, value);
        free(value);
    }
}

/* PedPy merges all rows, and refuses a result that is not one polygon. So a plan in several
 * parts gets a second row that joins them, which no frame refers to. */
static void store_geometry(database *db, const char *plan_wkt, const GEOSGeometry *plan)
{
    sqlite3_stmt *insert = database_prepare(db, "INSERT INTO geometry VALUES (?, ?)");
    database_insert(db, insert, "is", (int64_t)PLAN_HASH, plan_wkt);
    char *links = shape_links_wkt(plan);
    if (links)
        database_insert(db, insert, "is", (int64_t)LINKS_HASH, links);
    free(links);
}

/* ?1 is the frame, and the rows' values follow it. */
static sqlite3_stmt *prepare_rows(database *db, int rows)
{
    static const char start[] = "INSERT INTO trajectory_data VALUES ", row[] = "(?1,?,?,?,?,?),";
    char sql[sizeof start + BATCH_ROWS * sizeof row];
    char *end = stpcpy(sql, start);
    for (int i = 0; i < rows; i++)
        end = stpcpy(end, row);
    end[-1] = '\0';
    return database_prepare(db, sql);
}

static muster_status begin(const recording *from, staged_file *file, void **context,
                           muster_error *error)
{
    const char *plan_wkt = from->floors.items[0].wkt;
    GEOSGeometry *plan = shape_read(plan_wkt);
    if (!plan)
        return recording_damaged(from, "the plan is not WKT", error);
    jupedsim_writer *writer = *context = MUSTER_NEW(jupedsim_writer, 1);
    database *db = &writer->db;
    database_open_staged(db, file->staging_path);
    database_execute(db, schema);
    store_metadata(db, from->fps, shape_bounds(plan));
    store_geometry(db, plan_wkt, plan);
    GEOSGeom_destroy(plan);

    /* Rows come in its order, so it grows at its end and needs no sort. */
    database_execute(db, "CREATE INDEX frame_id_idx ON trajectory_data (frame, id)");
    writer->file = file;
    writer->insert_frame = database_prepare(db, "INSERT INTO frame_data VALUES (?, ?)");
    writer->insert_row = prepare_rows(db, 1);
    writer->insert_batch = prepare_rows(db, BATCH_ROWS);
    writer->waiting_frame = -1;
    writer->waiting_ids = MUSTER_NEW(uint32_t, from->agents);
    writer->bodies = MUSTER_NEW(body, from->agents);
    for (uint32_t id = 0; id < from->agents; id++)
        writer->bodies[id] = (body){.x = NAN, .y = NAN, .heading_x = 1};
    return MUSTER_OK;
}

static void write_waiting_frame(jupedsim_writer *writer)
{
    if (writer->waiting_frame < 0)
        return;
    database_insert(&writer->db, writer->insert_frame, "ii", writer->waiting_frame,
                    (int64_t)PLAN_HASH);
    for (uint32_t done = 0; done < writer->waiting_count && !writer->db.failed;) {
        int rows = writer->waiting_count - done >= BATCH_ROWS ? BATCH_ROWS : 1;
        sqlite3_stmt *insert = rows == 1 ? writer->insert_row : writer->insert_batch;
        sqlite3_bind_int64(insert, 1, writer->waiting_frame);
        for (int first = 2; first < 2 + rows * ROW_VALUES; first += ROW_VALUES) {
            uint32_t id = writer->waiting_ids[done++];
            sqlite3_bind_int64(insert, first, id);
            sqlite3_bind_double(insert, first + 1, writer->bodies[id].x);
            sqlite3_bind_double(insert, first + 2, writer->bodies[id].y);
            sqlite3_bind_double(insert, first + 3, writer->bodies[id].heading_x);
            sqlite3_bind_double(insert, first + 4, writer->bodies[id].heading_y);
        }
        database_step(&writer->db, insert);
    }
}

/* Someone who stands, or only shuffles, keeps their heading. */
static void turn_towards(body *someone, double x, double y)
{
    const double shuffle_m = 0.002;
    double dx = x - someone->x, dy = y - someone->y, length = sqrt(dx * dx + dy * dy);
    if (length > shuffle_m) {
        someone->heading_x = dx / length;
        someone->heading_y = dy / length;
    }
}

static double rounded(double metres)
{
    const double units_per_m = 1e4;
    return rint(metres * units_per_m) / units_per_m;
}

static muster_status check_written(const jupedsim_writer *writer, muster_error *error)
{
    return writer->db.failed ? staged_file_fail(writer->file, writer->db.cause.message, error)
                             : MUSTER_OK;
}

static muster_status add(void *context, const floor_frame *frame, muster_error *error)
{
    jupedsim_writer *writer = context;
    const muster_crowd *crowd = frame->crowd;
    for (uint32_t row = 0; row < crowd->count; row++)
        turn_towards(&writer->bodies[crowd->id[row]], crowd->x[row], crowd->y[row]);
    write_waiting_frame(writer);

    writer->waiting_frame = (int64_t)frame->number;
    writer->waiting_count = crowd->count;
    for (uint32_t row = 0; row < crowd->count; row++) {
        writer->waiting_ids[row] = crowd->id[row];
        writer->bodies[crowd->id[row]].x = rounded(crowd->x[row]);
        writer->bodies[crowd->id[row]].y = rounded(crowd->y[row]);
    }
    return check_written(writer, error);
}

static muster_status end(void *context, bool whole, muster_error *error)
{
    jupedsim_writer *writer = context;
    if (whole)
        write_waiting_frame(writer);
    database_close(&writer->db);
    muster_status status = whole ? check_written(writer, error) : MUSTER_OK;
    free(writer->waiting_ids);
    free(writer->bodies);
    free(writer);
    return status;
}

const export_format export_jupedsim = {"jupedsim", false, begin, add, end};
