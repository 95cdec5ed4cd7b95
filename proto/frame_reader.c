#include "proto/frame.h"

#include "proto/fields.h"
#include "proto/frame_format.h"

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
