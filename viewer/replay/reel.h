/* Any frame of a recording, with the one after it. It holds one round of chunks and those two
 * frames, however long the recording. Going on is cheap; going back unpacks a round anew. */
#ifndef MUSTER_VIEWER_REEL_H
#define MUSTER_VIEWER_REEL_H

#include "client/results/recording.h"
#include "proto/chunk.h"

typedef struct {
    uint32_t id, floor;
    double x, y;
} reel_spot;

typedef struct {
    bool exists;
    uint64_t number;
    MUSTER_ARRAY(reel_spot) spots; /* Of all floors, by rising id. */
} reel_frame;

typedef struct {
    recording *from;
    sqlite3_stmt *fetch;
    size_t round_count, round;
    uint64_t *first_frames;        /* By round, plus 1; 0 until it has been looked up. */
    muster_chunk_reader **readers; /* By floor, for `round`. */
    reel_frame now, next;
} reel;

/* Close it even after a failure. */
muster_status reel_open(reel *self, recording *from, muster_error *error);
void reel_close(reel *self);

/* Makes `now` that frame, or the last if there are fewer. */
muster_status reel_seek(reel *self, uint64_t number, muster_error *error);

/* NULL if that person is not in it. */
const reel_spot *reel_find(const reel_frame *frame, uint32_t id);

#endif
