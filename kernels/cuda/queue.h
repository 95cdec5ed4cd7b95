/* One world's line of work on a GPU. Calls between `begin` and `finish` only enqueue, and the host
 * memory that they name must last until `finish`. The first failure sticks: later calls do
 * nothing, and every `finish` reports it, as the world's state on the device is then unknown. */
#ifndef MUSTER_KERNELS_QUEUE_H
#define MUSTER_KERNELS_QUEUE_H

#include "kernels/cuda/gpu.h"
#include "kernels/cuda/job.h"

/* Ready once `gpu` is set and the rest is zero. */
typedef struct {
    const muster_gpu *gpu;
    cu_stream stream;
    cu_result failure;
    const char *failed_call;
} muster_queue;

/* Device memory that is freed together. Empty when zeroed. */
typedef MUSTER_ARRAY(cu_address) muster_holding;

/* Device memory that is filled anew for each tick, and grows as needed. Empty when zeroed. */
typedef struct {
    muster_holding memory;
    void *address;
    size_t size;
} muster_tray;

/* The same in pinned host memory. Only a read into such memory leaves the host free meanwhile. */
typedef struct {
    void *address;
    size_t size;
} muster_pinned_tray;

/* Binds the calling thread to the GPU. */
void muster_queue_begin(muster_queue *queue);
/* Waits until all work is done. */
muster_status muster_queue_finish(muster_queue *queue, muster_error *error);
void muster_queue_close(muster_queue *queue);

/* Not zeroed. After a failure it is an address that leads nowhere. */
void *muster_queue_alloc(muster_queue *queue, muster_holding *holding, size_t size);
/* No enqueued work may use the memory. */
void muster_queue_free(muster_queue *queue, muster_holding *holding);

/* Room for `size` bytes. No enqueued work may use the tray, and what it held may be lost. */
void *muster_queue_reserve(muster_queue *queue, muster_tray *tray, size_t size);
/* Likewise. NULL after a failure. */
void *muster_queue_reserve_pinned(muster_queue *queue, muster_pinned_tray *tray, size_t size);
void muster_queue_free_pinned(muster_queue *queue, muster_pinned_tray *tray);

void muster_queue_write(muster_queue *queue, void *device, const void *host, size_t size);
void muster_queue_read(muster_queue *queue, void *host, const void *device, size_t size);
/* `size` is a multiple of 4. */
void muster_queue_fill(muster_queue *queue, void *device, uint32_t word, size_t size);
/* Takes a copy of the job, with `threads` set. */
void muster_queue_launch(muster_queue *queue, cu_function kernel, muster_job *job,
                         uint32_t threads);

#endif
