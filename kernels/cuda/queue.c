#include "kernels/cuda/queue.h"

/* Not null, so that pointers may be reckoned from it, and never handed to the driver. */
static const cu_address NOWHERE = 256;

_Static_assert(sizeof(muster_job) <= 4096, "a kernel's arguments are limited to 4 kB");

static void note(muster_queue *queue, const char *call, cu_result result)
{
    if (result != 0 && muster_driver_is_lost(result))
        *queue->gpu->loss = result;
    if (result != 0 && queue->failure == 0) {
        queue->failure = result;
        queue->failed_call = call;
    }
}

#define CALL(call, ...) note(queue, #call, queue->gpu->driver.call(__VA_ARGS__))
#define CALL_UNLESS_FAILED(...) (queue->failure ? (void)0 : CALL(__VA_ARGS__))

void muster_queue_begin(muster_queue *queue)
{
    CALL(cuCtxSetCurrent, queue->gpu->context);
    if (!queue->stream) {
        cu_stream stream = NULL;
        CALL_UNLESS_FAILED(cuStreamCreate, &stream, MUSTER_CU_STREAM_NON_BLOCKING);
        queue->stream = queue->failure ? NULL : stream;
    }
}

muster_status muster_queue_finish(muster_queue *queue, muster_error *error)
{
    /* Also after a failure: earlier copies may still be using host memory. */
    if (queue->stream)
        CALL(cuStreamSynchronize, queue->stream);
    MUSTER_TRY(muster_gpu_check(queue->gpu, error));
    return muster_driver_check(&queue->gpu->driver, queue->failed_call, queue->failure, error);
}

void muster_queue_close(muster_queue *queue)
{
    if (queue->stream)
        CALL(cuStreamDestroy_v2, queue->stream);
    queue->stream = NULL;
}

void *muster_queue_alloc(muster_queue *queue, muster_holding *holding, size_t size)
{
    cu_address address = 0;
    CALL_UNLESS_FAILED(cuMemAlloc_v2, &address, size ? size : sizeof(uint64_t));
    if (queue->failure)
        address = NOWHERE;
    else
        MUSTER_PUSH(*holding, address);
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

void muster_queue_free(muster_queue *queue, muster_holding *holding)
{
    for (size_t i = 0; i < holding->count; i++)
        CALL(cuMemFree_v2, holding->items[i]);
    free(holding->items);
    *holding = (muster_holding){0};
}

static size_t with_room_to_grow(size_t size)
{
    return (size + size / 4 + 63) / 64 * 64;
}

void *muster_queue_reserve(muster_queue *queue, muster_tray *tray, size_t size)
{
    if (size > tray->size) {
        tray->size = with_room_to_grow(size);
        muster_queue_free(queue, &tray->memory);
        tray->address = muster_queue_alloc(queue, &tray->memory, tray->size);
    }
    return tray->address;
}

void *muster_queue_reserve_pinned(muster_queue *queue, muster_pinned_tray *tray, size_t size)
{
    if (size > tray->size) {
        muster_queue_free_pinned(queue, tray);
        muster_pinned_tray larger = {.size = with_room_to_grow(size)};
        CALL_UNLESS_FAILED(cuMemAllocHost_v2, &larger.address, larger.size);
        if (!queue->failure)
            *tray = larger;
    }
    return tray->address;
}

void muster_queue_free_pinned(muster_queue *queue, muster_pinned_tray *tray)
{
    if (tray->address)
        CALL(cuMemFreeHost, tray->address);
    *tray = (muster_pinned_tray){0};
}

void muster_queue_write(muster_queue *queue, void *device, const void *host, size_t size)
{
    if (size > 0)
        CALL_UNLESS_FAILED(cuMemcpyHtoDAsync_v2, (uintptr_t)device, host, size, queue->stream);
}

void muster_queue_read(muster_queue *queue, void *host, const void *device, size_t size)
{
    if (size > 0)
        CALL_UNLESS_FAILED(cuMemcpyDtoHAsync_v2, host, (uintptr_t)device, size, queue->stream);
}

void muster_queue_fill(muster_queue *queue, void *device, uint32_t word, size_t size)
{
    CALL_UNLESS_FAILED(cuMemsetD32Async, (uintptr_t)device, word, size / 4, queue->stream);
}

void muster_queue_launch(muster_queue *queue, cu_function kernel, muster_job *job, uint32_t threads)
{
    job->threads = threads;
    void *parameters[] = {job};
    unsigned blocks = (threads + MUSTER_BLOCK_THREADS - 1) / MUSTER_BLOCK_THREADS;
    CALL_UNLESS_FAILED(cuLaunchKernel, kernel, blocks, 1, 1, MUSTER_BLOCK_THREADS, 1, 1, 0,
                       queue->stream, parameters, NULL);
}
