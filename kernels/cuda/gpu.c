#include "kernels/cuda/gpu.h"

#include <stdio.h>

extern const unsigned char muster_image_common[], muster_image_wave[];

#define CALL(...) MUSTER_DRIVER_CALL(&gpu->driver, error, __VA_ARGS__)

typedef struct {
    const char *name;
    cu_function *function;
} wanted_kernel;

static muster_status load_module(muster_gpu *gpu, const char *name, const void *image,
                                 const wanted_kernel *kernels, size_t count, muster_error *error)
{
    cu_module module;
    MUSTER_TRY(CALL(cuModuleLoadData, &module, image));
    MUSTER_PUSH(gpu->modules, module);
    for (size_t i = 0; i < count; i++) {
        char symbol[256];
        snprintf(symbol, sizeof symbol, "muster_kernel_%s_%s", name, kernels[i].name);
        MUSTER_TRY(CALL(cuModuleGetFunction, kernels[i].function, module, symbol));
    }
    return MUSTER_OK;
}

static muster_status load_common(muster_gpu *gpu, muster_error *error)
{
    const wanted_kernel kernels[] = {
        {"change", &gpu->change}, {"brief", &gpu->brief},   {"count", &gpu->count},
        {"scan", &gpu->scan},     {"spread", &gpu->spread}, {"deal", &gpu->deal},
        {"move", &gpu->move},     {"haunt", &gpu->haunt},   {"frame", &gpu->frame},
    };
    return load_module(gpu, "common", muster_image_common, kernels, MUSTER_COUNT_OF(kernels),
                       error);
}

static muster_status load_wave(muster_gpu *gpu, muster_error *error)
{
    const wanted_kernel kernels[] = {{"start", &gpu->start_wave}, {"spread", &gpu->spread_wave}};
    return load_module(gpu, "wave", muster_image_wave, kernels, MUSTER_COUNT_OF(kernels), error);
}

static muster_status load_kind(muster_gpu *gpu, const muster_kind *kind, muster_error *error)
{
    if (!kind->gpu_image)
        return muster_fail(error, MUSTER_UNAVAILABLE, "the kind '%s' was built for CPUs alone",
                           kind->name);
    muster_kind_kernels found = {.kind = kind};
    const wanted_kernel kernels[] = {{"setup", &found.setup},
                                     {"read", &found.read},
                                     {"search", &found.search},
                                     {"action", &found.action},
                                     {"done", &found.done}};
    MUSTER_TRY(
        load_module(gpu, kind->name, kind->gpu_image, kernels, MUSTER_COUNT_OF(kernels), error));
    MUSTER_PUSH(gpu->kinds, found);
    return MUSTER_OK;
}

static muster_status start(muster_gpu *gpu, const muster_kind *const *kinds, muster_error *error)
{
    MUSTER_TRY(muster_driver_load(&gpu->driver, error));
    MUSTER_TRY(CALL(cuInit, 0));
    MUSTER_TRY(CALL(cuDeviceGet, &gpu->device, 0));
    MUSTER_TRY(CALL(cuDeviceGetName, gpu->name, (int)sizeof gpu->name - 1, gpu->device));
    cu_context context;
    MUSTER_TRY(CALL(cuDevicePrimaryCtxRetain, &context, gpu->device));
    gpu->context = context;
    MUSTER_TRY(CALL(cuCtxSetCurrent, context));
    MUSTER_TRY(load_common(gpu, error));
    MUSTER_TRY(load_wave(gpu, error));
    for (; *kinds; kinds++)
        MUSTER_TRY(load_kind(gpu, *kinds, error));
    return MUSTER_OK;
}

muster_status muster_gpu_open(const muster_kind *const *kinds, muster_gpu **gpu,
                              muster_error *error)
{
    muster_gpu *self = MUSTER_NEW(muster_gpu, 1);
    self->loss = MUSTER_NEW(_Atomic cu_result, 1);
    muster_error cause;
    if (start(self, kinds, &cause) == MUSTER_OK) {
        *gpu = self;
        return MUSTER_OK;
    }
    muster_gpu_close(self);
    /* Without nvcc the images are empty, and no other mend would help. */
    bool has_kernels = muster_image_common[0] != 0;
    return muster_fail(error, MUSTER_UNAVAILABLE, "cannot use a GPU: %s; use --backend cpu",
                       has_kernels ? cause.message : "Muster was built without nvcc");
}

void muster_gpu_close(muster_gpu *gpu)
{
    if (!gpu)
        return;
    if (gpu->context) {
        gpu->driver.cuCtxSetCurrent(gpu->context);
        for (size_t i = 0; i < gpu->modules.count; i++)
            gpu->driver.cuModuleUnload(gpu->modules.items[i]);
        gpu->driver.cuDevicePrimaryCtxRelease_v2(gpu->device);
    }
    free(gpu->modules.items);
    free(gpu->kinds.items);
    free((void *)gpu->loss);
    free(gpu);
}

muster_status muster_gpu_check(const muster_gpu *gpu, muster_error *error)
{
    const cu_result loss = *gpu->loss;
    muster_error cause;
    if (muster_driver_check(&gpu->driver, "this or another world's work", loss, &cause) ==
        MUSTER_OK)
        return MUSTER_OK;
    return muster_fail(error, MUSTER_FAILED, "the GPU is of no use until musterd is restarted: %s",
                       cause.message);
}

const muster_kind_kernels *muster_gpu_kernels(const muster_gpu *gpu, const muster_kind *kind)
{
    for (size_t i = 0; i < gpu->kinds.count; i++)
        if (gpu->kinds.items[i].kind == kind)
            return &gpu->kinds.items[i];
    return NULL;
}
