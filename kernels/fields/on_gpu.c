/* One launch moves the fronts of all goals on by a cell. Launches go in bursts, and the host looks
 * only between those to see whether the fronts have died out. */
#include "kernels/cuda/queue.h"
#include "kernels/fields/solvers.h"

enum { FIRST_BURST = 64, LONGEST_BURST = 512, THREADS_PER_GOAL = 128, MOST_THREADS = 1 << 17 };

static void *copy_to_device(muster_queue *queue, muster_holding *memory, const void *items,
                            size_t size)
{
    void *copy = muster_queue_alloc(queue, memory, size);
    muster_queue_write(queue, copy, items, size);
    return copy;
}

static muster_wave create_wave(muster_queue *queue, muster_holding *memory,
                               const muster_flood_task *task)
{
    muster_wave wave = {.nodes = task->node_count, .entries = task->node_count * task->goal_count};
    wave.links = copy_to_device(queue, memory, task->links, wave.nodes * sizeof *wave.links);
    wave.goals = copy_to_device(queue, memory, task->goals, task->goal_count * sizeof *wave.goals);
    wave.costs = muster_queue_alloc(queue, memory, wave.entries * sizeof *wave.costs);
    wave.bands =
        muster_queue_alloc(queue, memory, wave.entries * sizeof *wave.bands * MUSTER_WAVE_BANDS);
    wave.counts = muster_queue_alloc(queue, memory, MUSTER_WAVE_COUNTS * sizeof *wave.counts);
    muster_queue_fill(queue, wave.counts, 0, MUSTER_WAVE_COUNTS * sizeof *wave.counts);
    return wave;
}

static muster_status spread(muster_queue *queue, muster_job *job, const muster_flood_task *task,
                            muster_error *error)
{
    muster_wave *wave = &job->wave;
    uint32_t front = task->goal_count;
    for (uint32_t burst = FIRST_BURST; front > 0; burst *= burst < LONGEST_BURST ? 2 : 1) {
        /* In the open, a front about doubles during a burst. */
        uint64_t threads = 2 * (uint64_t)front + (uint64_t)THREADS_PER_GOAL * task->goal_count;
        for (uint32_t i = 0; i < burst; i++, wave->band++)
            muster_queue_launch(queue, queue->gpu->spread_wave, job,
                                threads < MOST_THREADS ? (uint32_t)threads : MOST_THREADS);
        uint32_t counts[MUSTER_WAVE_COUNTS];
        muster_queue_read(queue, counts, wave->counts, sizeof counts);
        MUSTER_TRY(muster_queue_finish(queue, error));
        front =
            counts[wave->band % MUSTER_WAVE_COUNTS] + counts[(wave->band + 1) % MUSTER_WAVE_COUNTS];
    }
    muster_queue_read(queue, task->costs, wave->costs, wave->entries * sizeof *wave->costs);
    return muster_queue_finish(queue, error);
}

muster_status muster_flood_on_gpu(const muster_gpu *gpu, const muster_flood_task *task,
                                  muster_error *error)
{
    muster_queue queue = {.gpu = gpu};
    muster_holding memory = {0};
    muster_queue_begin(&queue);
    muster_job job = {.wave = create_wave(&queue, &memory, task)};
    muster_queue_launch(&queue, gpu->start_wave, &job, job.wave.entries);
    muster_status status = spread(&queue, &job, task, error);
    muster_queue_free(&queue, &memory);
    muster_queue_close(&queue);
    return status;
}
