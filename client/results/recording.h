/* recording.sqlite: a run's chunks of frames, with all that is needed to make sense of them.
 * docs/results.md describes the tables. */
#ifndef MUSTER_RESULTS_RECORDING_H
#define MUSTER_RESULTS_RECORDING_H

#include <muster/muster.h>

#include "base/memory.h"
#include "base/sql/database.h"
#include "client/results/collator.h"

#define RECORDING_FILE "recording.sqlite"

enum {
    RECORDING_APPLICATION_ID = 0x4D555354, /* "MUST" */
    RECORDING_FORMAT = 1,
};

/* Guards the values that a reader would otherwise take on trust; chunks guard themselves. */
uint32_t recording_checksum(const char *text, double number);

typedef struct {
    database db;
    sqlite3_stmt *insert_chunk;
    int64_t chunk_count;
} recording_writer;

/* Stores all but the chunks, in a staged file. */
void recording_writer_begin(recording_writer *writer, const char *path,
                            const muster_results *results);
void recording_writer_add(recording_writer *writer, const char *floor, const void *bytes,
                          size_t size);
/* False if anything failed; `writer->db.cause` says why. */
bool recording_writer_end(recording_writer *writer);

typedef struct {
    char *name;
    uint32_t first_id, count;
} recorded_group;

typedef struct {
    char *name, *wkt;
} recorded_floor;

/* A recording, or one floor of it. */
typedef struct {
    database db;
    char *path;
    MUSTER_ARRAY(recorded_floor) floors; /* Those that are read: the floors, then the stairs. */
    double fps;
    uint32_t agents;
    MUSTER_ARRAY(recorded_group) groups; /* Together, they hold ids 0 to agents - 1 in order. */
} recording;

/* Never changes the file. `floor` may be NULL for all. Close it even after a failure. */
muster_status recording_open(recording *from, const char *folder, const char *floor,
                             muster_error *error);
void recording_close(recording *from);

/* Hands over frames 0, 1, 2 and so on, each for all its floors. Ids are below `agents`. */
muster_status recording_read(recording *from, floor_frame_fn *take, void *context,
                             muster_error *error);

muster_status recording_damaged(const recording *from, const char *how, muster_error *error);

#endif
