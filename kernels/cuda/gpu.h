/* A GPU with Muster's kernels loaded. Threads may share it: once open, only `loss` changes. */
#ifndef MUSTER_KERNELS_GPU_H
#define MUSTER_KERNELS_GPU_H

#include "base/memory.h"
#include "kernels/cuda/driver.h"
#include "kernels/kind/descriptor.h"

/* Those of kernels/kind/threads.h. */
typedef struct {
    const muster_kind *kind;
    cu_function setup, read, search, action, done;
} muster_kind_kernels;

typedef struct muster_gpu {
    muster_driver driver;
    int device;
    char name[256];
    cu_context context;
    MUSTER_ARRAY(cu_module) modules;
    /* Those of kernels/cuda/common.c. */
    cu_function change, brief, haunt, count, scan, spread, deal, move, frame;
    /* Those of kernels/fields/wave.c. */
    cu_function start_wave, spread_wave;
    MUSTER_ARRAY(muster_kind_kernels) kinds;
    _Atomic cu_result *loss; /* The error that has put an end to all work on it, or 0. */
} muster_gpu;

/* Opens the first GPU that the driver shows. Every failure is MUSTER_UNAVAILABLE. */
muster_status muster_gpu_open(const muster_kind *const *kinds, muster_gpu **gpu,
                              muster_error *error);
void muster_gpu_close(muster_gpu *gpu);

/* MUSTER_FAILED once it is lost. */
muster_status muster_gpu_check(const muster_gpu *gpu, muster_error *error);

/* NULL for a kind that the GPU was not opened with. */
const muster_kind_kernels *muster_gpu_kernels(const muster_gpu *gpu, const muster_kind *kind);

#endif
