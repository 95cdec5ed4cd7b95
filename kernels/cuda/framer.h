/* Takes frames off a GPU on a stream of its own, so that they travel while the world ticks. */
#ifndef MUSTER_KERNELS_FRAMER_H
#define MUSTER_KERNELS_FRAMER_H

#include "kernels/cuda/queue.h"
#include "kernels/lineup.h"

/* Ready once `queue.gpu` is set and the rest is zero. */
typedef struct {
    muster_queue queue;
    bool is_under_way;
    uint32_t id_count;
    muster_tray on_device;      /* The words of a muster_scatter. */
    muster_pinned_tray on_host; /* The same. */
} muster_framer;

/* No enqueued work may change the rows. Once this returns, any may. */
void muster_framer_begin(muster_framer *framer, const muster_rows *rows, uint32_t id_count);
muster_status muster_framer_collect(muster_framer *framer, muster_scatter *frame,
                                    muster_error *error);
void muster_framer_release(muster_framer *framer);

#endif
