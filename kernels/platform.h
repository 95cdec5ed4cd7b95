/* Where kernels run, chosen once for a process: the processor or GPU, its threads, its kinds. */
#ifndef MUSTER_KERNELS_PLATFORM_H
#define MUSTER_KERNELS_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct muster_kind muster_kind;
typedef struct muster_platform muster_platform;

typedef struct {
    /* "auto", "cpu" or "cuda"; or "cpu-baseline", "cpu-avx2" or "cpu-avx512" to insist on one. */
    const char *backend;
    uint32_t threads;                /* 0 for one per processor. */
    const muster_kind *const *kinds; /* Ends with NULL, and outlasts the platform. */
} muster_platform_def;

/* MUSTER_INVALID for an unknown back end; MUSTER_UNAVAILABLE for one that this machine lacks.
 * Any number of threads may share a platform. */
muster_status muster_platform_open(const muster_platform_def *def, muster_platform **platform,
                                   muster_error *error);
void muster_platform_close(muster_platform *platform);

/* MUSTER_FAILED once its GPU has had a fault that lasts as long as the process. */
muster_status muster_platform_check(const muster_platform *platform, muster_error *error);

/* The back end in use, such as "cpu-avx2". */
const char *muster_platform_backend(const muster_platform *platform);
/* The driver's name for the GPU in use, or NULL. */
const char *muster_platform_device(const muster_platform *platform);
/* NULL on the CPU. */
const struct muster_gpu *muster_platform_gpu(const muster_platform *platform);
uint32_t muster_platform_threads(const muster_platform *platform);
struct muster_pool *muster_platform_pool(const muster_platform *platform);
const muster_kind *const *muster_platform_kinds(const muster_platform *platform);

const char *muster_kind_name(const muster_kind *kind);
bool muster_kind_has_gpu_image(const muster_kind *kind);

#endif
