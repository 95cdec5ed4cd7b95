#include "viewer/replay/reel.h"

#include <math.h>

static muster_status out_of_order(muster_error *error)
{
    return muster_fail(error, MUSTER_INVALID, "frames are missing, or out of order");
}

muster_status reel_open(reel *self, recording *from, muster_error *error)
{
    *self = (reel){.from = from, .readers = MUSTER_NEW(muster_chunk_reader *, from->floors.count)};
    sqlite3_stmt *count = database_prepare(&from->db, "SELECT count(*) FROM chunks");
    if (database_step(&from->db, count))
        self->round_count = (size_t)sqlite3_column_int64(count, 0) / from->floors.count;
    self->first_frames = MUSTER_NEW(uint64_t, self->round_count);
    self->fetch = database_prepare(&from->db, "SELECT data FROM chunks WHERE number = ?");
    if (self->round_count == 0 || !self->fetch)
        return recording_damaged(from, "frames are missing", error);
    return reel_seek(self, 0, error);
}

static void close_readers(reel *self)
{
    for (size_t floor = 0; self->readers && floor < self->from->floors.count; floor++) {
        muster_chunk_reader_close(self->readers[floor]);
        self->readers[floor] = NULL;
    }
}

void reel_close(reel *self)
{
    close_readers(self);
    free((void *)self->readers);
    free(self->first_frames);
    free(self->now.spots.items);
    free(self->next.spots.items);
}

static muster_status open_chunk(reel *self, size_t round, size_t floor,
                                muster_chunk_reader **reader, muster_error *error)
{
    sqlite3_bind_int64(self->fetch, 1, (int64_t)(round * self->from->floors.count + floor));
    if (!database_step(&self->from->db, self->fetch))
        return out_of_order(error);
    const void *bytes = sqlite3_column_blob(self->fetch, 0);
    const muster_status status = muster_chunk_reader_open(
        bytes, (size_t)sqlite3_column_bytes(self->fetch, 0), reader, error);
    sqlite3_reset(self->fetch);
    return status;
}

static muster_status open_round(reel *self, size_t round, muster_error *error)
{
    close_readers(self);
    self->round = round;
    for (size_t floor = 0; floor < self->from->floors.count; floor++)
        MUSTER_TRY(open_chunk(self, round, floor, &self->readers[floor], error));
    return MUSTER_OK;
}

static muster_status look_up_first_frame(reel *self, size_t round, muster_error *error)
{
    muster_chunk_reader *reader;
    MUSTER_TRY(open_chunk(self, round, 0, &reader, error));
    const muster_chunk_frame *frame = NULL;
    muster_status status = muster_chunk_reader_next(reader, &frame, error);
    if (status == MUSTER_OK && !frame)
        status = out_of_order(error);
    if (status == MUSTER_OK)
        self->first_frames[round] = frame->number + 1;
    muster_chunk_reader_close(reader);
    return status;
}

/* The last that starts at or before the frame. */
static muster_status find_round(reel *self, uint64_t number, size_t *round, muster_error *error)
{
    *round = 0;
    for (size_t beyond = self->round_count; beyond - *round > 1;) {
        const size_t middle = (*round + beyond) / 2;
        if (!self->first_frames[middle])
            MUSTER_TRY(look_up_first_frame(self, middle, error));
        if (self->first_frames[middle] - 1 <= number)
            *round = middle;
        else
            beyond = middle;
    }
    return MUSTER_OK;
}

static int by_id(const void *a, const void *b)
{
    const reel_spot *first = a, *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

static muster_status add_floor(reel *self, const muster_chunk_frame *frame, uint32_t floor,
                               muster_error *error)
{
    if (!isfinite(frame->origin_x + frame->origin_y) ||
        (frame->count && frame->id[frame->count - 1] >= self->from->agents))
        return muster_fail(error, MUSTER_INVALID, "a frame is of another run");
    for (uint32_t i = 0; i < frame->count; i++)
        MUSTER_PUSH(self->next.spots,
                    (reel_spot){frame->id[i], floor,
                                frame->origin_x + frame->x[i] / MUSTER_CHUNK_UNITS_PER_M,
                                frame->origin_y + frame->y[i] / MUSTER_CHUNK_UNITS_PER_M});
    return MUSTER_OK;
}

/* Reads the round's next frame, if it has one, into `next`. */
static muster_status read_in_round(reel *self, muster_error *error)
{
    reel_frame *next = &self->next;
    next->spots.count = 0;
    bool is_mixed = false;
    for (uint32_t floor = 0; floor < self->from->floors.count; floor++) {
        const muster_chunk_frame *frame;
        MUSTER_TRY(muster_chunk_reader_next(self->readers[floor], &frame, error));
        if (floor == 0) {
            next->exists = frame != NULL;
            next->number = frame ? frame->number : 0;
        }
        if (next->exists != (frame != NULL) || (frame && frame->number != next->number))
            return out_of_order(error);
        if (!frame)
            continue;
        is_mixed |= frame->count > 0 && next->spots.count > 0;
        MUSTER_TRY(add_floor(self, frame, floor, error));
    }
    if (is_mixed)
        qsort(next->spots.items, next->spots.count, sizeof(reel_spot), by_id);
    return MUSTER_OK;
}

static muster_status advance(reel *self, muster_error *error)
{
    const reel_frame spent = self->now;
    self->now = self->next;
    self->next = spent;
    MUSTER_TRY(read_in_round(self, error));
    if (!self->next.exists && self->round + 1 < self->round_count) {
        MUSTER_TRY(open_round(self, self->round + 1, error));
        MUSTER_TRY(read_in_round(self, error));
    }
    const bool follows = !self->next.exists || self->next.number == self->now.number + 1;
    return self->now.exists && follows ? MUSTER_OK : out_of_order(error);
}

static muster_status wind_to(reel *self, uint64_t number, muster_error *error)
{
    const uint64_t near = 8; /* So few frames on, it is not worth looking for a round. */
    const bool is_ahead = self->now.exists && self->now.number <= number;
    size_t round = self->round;
    if (!is_ahead || number - self->now.number > near)
        MUSTER_TRY(find_round(self, number, &round, error));
    if (!is_ahead || round > self->round) {
        MUSTER_TRY(open_round(self, round, error));
        MUSTER_TRY(read_in_round(self, error));
        MUSTER_TRY(advance(self, error));
    }
    while (self->now.number < number && self->next.exists)
        MUSTER_TRY(advance(self, error));
    return self->now.number <= number ? MUSTER_OK : out_of_order(error);
}

muster_status reel_seek(reel *self, uint64_t number, muster_error *error)
{
    const muster_status status = wind_to(self, number, error);
    if (status == MUSTER_OK)
        return status;
    self->now.exists = false;
    return status == MUSTER_INVALID ? recording_damaged(self->from, error->message, error) : status;
}

const reel_spot *reel_find(const reel_frame *frame, uint32_t id)
{
    if (frame->spots.count == 0)
        return NULL;
    return bsearch(&(reel_spot){.id = id}, frame->spots.items, frame->spots.count,
                   sizeof(reel_spot), by_id);
}
