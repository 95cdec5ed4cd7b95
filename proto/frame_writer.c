#include "proto/frame.h"

#include "proto/fields.h"
#include "proto/frame_format.h"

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
