#include "proto/frame.h"

#include "proto/fields.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are sent as they lie");

enum { ID, X, Y, COLUMNS, FIRST_COLUMN_FIELD = 8, NUMBER_BYTES = 4 }; /* As in ontology.proto. */

size_t muster_frame_size(const Muster__Frame *head, size_t count)
{
    const size_t bytes = count * NUMBER_BYTES;
    return muster__frame__get_packed_size(head) +
           (count > 0 ? COLUMNS * (muster_wire_size(FIRST_COLUMN_FIELD, bytes) + bytes) : 0);
}

typedef struct {
    const uint8_t *from[COLUMNS];
    uint8_t *to[COLUMNS];
    size_t bytes;
} copying;

/* An axis, and half of the ids. */
static void copy_task(void *context, uint32_t axis, uint32_t worker)
{
    (void)worker;
    const copying *job = context;
    const size_t half = job->bytes / 2;
    memcpy(job->to[X + axis], job->from[X + axis], job->bytes);
    memcpy(job->to[ID] + axis * half, job->from[ID] + axis * half, half);
}

void muster_frame_pack(const Muster__Frame *head, muster_frame_columns columns, muster_pool *pool,
                       uint8_t *out)
{
    out += muster__frame__pack(head, out);
    if (columns.count == 0)
        return;
    copying job = {{columns.id, columns.x, columns.y}, .bytes = columns.count * NUMBER_BYTES};
    for (unsigned column = 0; column < COLUMNS; column++) {
        job.to[column] = muster_wire_write_head(out, FIRST_COLUMN_FIELD + column, job.bytes);
        out = job.to[column] + job.bytes;
    }
    muster_pool_run(muster_pool_for_rows(pool, (uint32_t)columns.count), copy_task, &job, 2);
}

/* If the columns come last, packed and in order, returns the size of what is before them. */
static size_t find_columns(const uint8_t *bytes, size_t size, muster_frame_columns *columns)
{
    muster_span rest = {bytes, bytes + size}, found[COLUMNS];
    muster_wire_field field;
    for (muster_span after = rest;
         muster_wire_read_field(&after, &field) && field.id < FIRST_COLUMN_FIELD;)
        rest = after;
    const size_t head_size = (size_t)(rest.at - bytes);
    for (unsigned column = 0; column < COLUMNS; column++) {
        if (!muster_wire_read_field(&rest, &field) || field.id != FIRST_COLUMN_FIELD + column ||
            field.type != MUSTER_WIRE_BYTES)
            return size;
        found[column] = field.bytes;
    }
    const ptrdiff_t length = found[ID].end - found[ID].at;
    if (rest.at != rest.end || length % NUMBER_BYTES != 0 || found[X].end - found[X].at != length ||
        found[Y].end - found[Y].at != length)
        return size;
    *columns = (muster_frame_columns){(size_t)length / NUMBER_BYTES, found[ID].at, found[X].at,
                                      found[Y].at};
    return head_size;
}

const Muster__Frame *muster_frame_unpack(const uint8_t *bytes, size_t size,
                                         muster_frame_columns *columns, muster_arena *arena,
                                         muster_error *error)
{
    const size_t head_size = find_columns(bytes, size, columns);
    const Muster__Frame *frame =
        muster_unpack(&muster__frame__descriptor, bytes, head_size, arena, error);
    if (!frame || head_size < size)
        return frame;
    if (frame->n_x != frame->n_id || frame->n_y != frame->n_id) {
        muster_error_write(error, (muster_source){0}, "a frame's ids and positions do not match");
        return NULL;
    }
    *columns = (muster_frame_columns){frame->n_id, frame->id, frame->x, frame->y};
    return frame;
}
