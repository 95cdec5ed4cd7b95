#include "kernels/platform.h"

#include "base/memory.h"
#include "kernels/cpu/cpu.h"
#include "kernels/cuda/cuda.h"

struct muster_platform {
    const muster_kind *const *kinds;
    muster_pool *pool;
    muster_isa isa;
    muster_gpu *gpu; /* NULL on the CPU. */
};

static muster_status choose_isa(const char *backend, muster_isa *isa, muster_error *error)
{
    bool best = strcmp(backend, "auto") == 0 || strcmp(backend, "cpu") == 0;
    for (int i = MUSTER_ISA_COUNT - 1; i >= 0; i--) {
        *isa = (muster_isa)i;
        bool named = strcmp(backend, muster_cpu_name(*isa)) == 0;
        if ((best || named) && muster_cpu_supports(*isa))
            return MUSTER_OK;
        if (named)
            return muster_fail(error, MUSTER_UNAVAILABLE,
                               "this processor cannot run %s; use --backend cpu", backend);
    }
    return muster_fail(error, MUSTER_INVALID, "unknown back end '%s'; choose auto, cpu or cuda",
                       backend);
}

static muster_status open_gpu(const muster_kind *const *kinds, muster_gpu **gpu,
                              muster_error *error)
{
    for (const muster_kind *const *kind = kinds; *kind; kind++)
        if (!(*kind)->gpu_image)
            return muster_fail(error, MUSTER_UNAVAILABLE,
                               "the kind '%s' was built for the CPU alone; run `muster kind build` "
                               "where nvcc is installed, or use --backend cpu",
                               (*kind)->name);
    return muster_gpu_open(kinds, gpu, error);
}

muster_status muster_platform_open(const muster_platform_def *def, muster_platform **platform,
                                   muster_error *error)
{
    muster_isa isa = MUSTER_ISA_BASELINE;
    muster_gpu *gpu = NULL;
    /* "auto" never takes a GPU: it is slow to start, and slower for a small crowd. */
    if (strcmp(def->backend, "cuda") == 0)
        MUSTER_TRY(open_gpu(def->kinds, &gpu, error));
    else
        MUSTER_TRY(choose_isa(def->backend, &isa, error));
    *platform = MUSTER_NEW(muster_platform, 1);
    **platform = (muster_platform){def->kinds, muster_pool_create(def->threads), isa, gpu};
    return MUSTER_OK;
}

void muster_platform_close(muster_platform *platform)
{
    if (!platform)
        return;
    muster_gpu_close(platform->gpu);
    muster_pool_destroy(platform->pool);
    free(platform);
}

muster_status muster_platform_check(const muster_platform *platform, muster_error *error)
{
    return platform->gpu ? muster_gpu_check(platform->gpu, error) : MUSTER_OK;
}

const char *muster_platform_backend(const muster_platform *platform)
{
    return platform->gpu ? "cuda" : muster_cpu_name(platform->isa);
}

const char *muster_platform_device(const muster_platform *platform)
{
    return platform->gpu ? platform->gpu->name : NULL;
}

const muster_gpu *muster_platform_gpu(const muster_platform *platform)
{
    return platform->gpu;
}

uint32_t muster_platform_threads(const muster_platform *platform)
{
    return muster_pool_size(platform->pool);
}

muster_pool *muster_platform_pool(const muster_platform *platform)
{
    return platform->pool;
}

const muster_kind *const *muster_platform_kinds(const muster_platform *platform)
{
    return platform->kinds;
}

const char *muster_kind_name(const muster_kind *kind)
{
    return kind->name;
}

bool muster_kind_has_gpu_image(const muster_kind *kind)
{
    /* Without nvcc, the built-in kinds get images of zeros. */
    return kind->gpu_image && *(const unsigned char *)kind->gpu_image != 0;
}

muster_status muster_backend_create(const muster_platform *platform, muster_backend **backend,
                                    muster_error *error)
{
    MUSTER_TRY(muster_platform_check(platform, error));
    *backend = platform->gpu ? muster_cuda_create(platform->gpu)
                             : muster_cpu_create(platform->isa, platform->pool);
    return MUSTER_OK;
}
