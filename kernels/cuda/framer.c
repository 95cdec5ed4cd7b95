#include "kernels/cuda/framer.h"

void muster_framer_begin(muster_framer *framer, const muster_rows *rows, uint32_t id_count)
{
    muster_queue *queue = &framer->queue;
    const size_t size = 2 * sizeof(float) * id_count;
    framer->is_under_way = true;
    framer->id_count = id_count;

    muster_queue_begin(queue);
    float *x = muster_queue_reserve(queue, &framer->on_device, size);
    muster_job job = {.tick.now = *rows, .frame_x = x, .frame_y = x + id_count};
    void *host = muster_queue_reserve_pinned(queue, &framer->on_host, size);
    muster_queue_fill(queue, x, MUSTER_VACANT, size);
    muster_queue_launch(queue, queue->gpu->frame, &job, rows->count);
    if (muster_queue_finish(queue, NULL) == MUSTER_OK) /* Otherwise collecting fails too. */
        muster_queue_read(queue, host, x, size);
}

muster_status muster_framer_collect(muster_framer *framer, muster_scatter *frame,
                                    muster_error *error)
{
    framer->is_under_way = false;
    muster_queue_begin(&framer->queue);
    *frame = (muster_scatter){framer->id_count, framer->on_host.address};
    return muster_queue_finish(&framer->queue, error);
}

void muster_framer_release(muster_framer *framer)
{
    muster_queue *queue = &framer->queue;
    if (!queue->stream)
        return;
    muster_queue_begin(queue);
    muster_queue_finish(queue, NULL); /* A frame may be on its way. */
    muster_queue_free(queue, &framer->on_device.memory);
    muster_queue_free_pinned(queue, &framer->on_host);
    muster_queue_close(queue);
}
