/* The few calls of NVIDIA's driver that Muster makes. They are declared here and found at run time,
 * so that building needs no toolkit and running needs no GPU. tests/cuda/declarations.c compares
 * them with <cuda.h>. */
#ifndef MUSTER_KERNELS_DRIVER_H
#define MUSTER_KERNELS_DRIVER_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef unsigned cu_result; /* 0 is success. */
typedef unsigned long long cu_address;
typedef struct CUctx_st *cu_context;
typedef struct CUmod_st *cu_module;
typedef struct CUfunc_st *cu_function;
typedef struct CUstream_st *cu_stream;

enum { MUSTER_CU_STREAM_NON_BLOCKING = 1 };

/* clang-format off */
#define MUSTER_DRIVER_CALLS(X)                                                                     \
    X(cuInit, (unsigned flags))                                                                    \
    X(cuGetErrorString, (cu_result result, const char **text))                                     \
    X(cuDeviceGet, (int *device, int ordinal))                                                     \
    X(cuDeviceGetName, (char *name, int size, int device))                                         \
    X(cuDevicePrimaryCtxRetain, (cu_context *context, int device))                                 \
    X(cuDevicePrimaryCtxRelease_v2, (int device))                                                  \
    X(cuCtxSetCurrent, (cu_context context))                                                       \
    X(cuModuleLoadData, (cu_module *module, const void *image))                                    \
    X(cuModuleUnload, (cu_module module))                                                          \
    X(cuModuleGetFunction, (cu_function *function, cu_module module, const char *name))            \
    X(cuStreamCreate, (cu_stream *stream, unsigned flags))                                         \
    X(cuStreamSynchronize, (cu_stream stream))                                                     \
    X(cuStreamDestroy_v2, (cu_stream stream))                                                      \
    X(cuMemAlloc_v2, (cu_address *address, size_t size))                                           \
    X(cuMemFree_v2, (cu_address address))                                                          \
    X(cuMemAllocHost_v2, (void **address, size_t size))                                            \
    X(cuMemFreeHost, (void *address))                                                              \
    X(cuMemcpyHtoDAsync_v2, (cu_address to, const void *from, size_t size, cu_stream stream))      \
    X(cuMemcpyDtoHAsync_v2, (void *to, cu_address from, size_t size, cu_stream stream))            \
    X(cuMemsetD32Async, (cu_address to, unsigned word, size_t count, cu_stream stream))            \
    X(cuLaunchKernel, (cu_function function, unsigned blocks_x, unsigned blocks_y,                 \
                       unsigned blocks_z, unsigned threads_x, unsigned threads_y,                  \
                       unsigned threads_z, unsigned shared_size, cu_stream stream,                 \
                       void **parameters, void **extra))
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define MUSTER_DRIVER_MEMBER(name, parameters) cu_result(*name) parameters;

typedef struct {
    MUSTER_DRIVER_CALLS(MUSTER_DRIVER_MEMBER)
} muster_driver;

/* The library stays loaded, since it has threads of its own. */
muster_status muster_driver_load(muster_driver *driver, muster_error *error);

/* MUSTER_FAILED, with the driver's own words, unless `result` is success. */
muster_status muster_driver_check(const muster_driver *driver, const char *call, cu_result result,
                                  muster_error *error);

/* Whether all further work of the process will fail as well. */
bool muster_driver_is_lost(cu_result result);

#define MUSTER_DRIVER_CALL(driver, error, call, ...) \
    muster_driver_check(driver, #call, (driver)->call(__VA_ARGS__), error)

#endif
