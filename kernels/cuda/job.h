/* The one argument of every CUDA kernel, and the way to define one. */
#ifndef MUSTER_KERNELS_JOB_H
#define MUSTER_KERNELS_JOB_H

#include "kernels/cuda/grid.h"
#include "kernels/fields/wave.h"
#include "kernels/tick.h"

typedef struct {
    muster_tick tick;
    muster_grid grid;
    muster_level level;       /* For the scan. */
    uint32_t batch;           /* For a kind's kernels. */
    uint32_t *workspaces;     /* For a kind's search, one to a thread. */
    float *frame_x, *frame_y; /* For `frame`, by id. */
    muster_wave wave;         /* For goal fields, which use nothing of the above. */
    uint32_t threads;
} muster_job;

enum { MUSTER_BLOCK_THREADS = 128 };

/* More blocks on each multiprocessor hide more of the wait for memory, and leave a thread fewer
 * registers: 128 with four, 80 with six, 72 with seven. These are the most at which none spills. */
#if defined(MUSTER_NEAREST)
enum { MUSTER_RESIDENT_BLOCKS = 4 }; /* A kind that holds all its nearest at once. */
#elif defined(MUSTER_KIND)
enum { MUSTER_RESIDENT_BLOCKS = 7 };
#else
enum { MUSTER_RESIDENT_BLOCKS = 6 }; /* The platform's own kernels. */
#endif

#ifdef __cplusplus
#define MUSTER_ENTRY \
    extern "C" __global__ __launch_bounds__(MUSTER_BLOCK_THREADS, MUSTER_RESIDENT_BLOCKS)
#else
#define MUSTER_ENTRY __global__
#endif

/* Defines muster_kernel_MODULE_NAME, which calls `work(job, thread)` in each of the job's threads.
 * As a grid constant, the job is not copied into each thread when its address is taken. */
#define MUSTER_KERNEL(module, name, work) MUSTER_KERNEL_(module, name, work)
#define MUSTER_KERNEL_(module, name, work)                                                    \
    MUSTER_ENTRY void muster_kernel_##module##_##name(const __grid_constant__ muster_job job) \
    {                                                                                         \
        uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;                              \
        if (thread < job.threads)                                                             \
            work(&job, thread);                                                               \
    }

#endif
