#include "kernels/cuda/driver.h"

#include <dlfcn.h>
#include <string.h>

#include "base/memory.h"

#define LOCATE(name, parameters) {#name, offsetof(muster_driver, name)},
static const struct {
    const char *name;
    size_t offset;
} calls[] = {MUSTER_DRIVER_CALLS(LOCATE)};

muster_status muster_driver_load(muster_driver *driver, muster_error *error)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return muster_fail(error, MUSTER_UNAVAILABLE, "there is no NVIDIA driver (%s)", dlerror());
    for (size_t i = 0; i < MUSTER_COUNT_OF(calls); i++) {
        void *function = dlsym(library, calls[i].name);
        if (!function)
            return muster_fail(error, MUSTER_UNAVAILABLE, "the NVIDIA driver lacks %s",
                               calls[i].name);
        memcpy((char *)driver + calls[i].offset, &function, sizeof function);
    }
    return MUSTER_OK;
}

muster_status muster_driver_check(const muster_driver *driver, const char *call, cu_result result,
                                  muster_error *error)
{
    if (result == 0)
        return MUSTER_OK;
    const char *text = NULL;
    driver->cuGetErrorString(result, &text);
    return muster_fail(error, MUSTER_FAILED, "the NVIDIA driver says \"%s\" (error %u in %s)",
                       text ? text : "unknown error", result, call);
}

bool muster_driver_is_lost(cu_result result)
{
    /* Those after which <cuda.h> says to end the process: illegal accesses and instructions, a
     * kernel's time-out or assertion, and errors of the hardware. */
    static const cu_result lasting[] = {226, 700, 702, 710, 714, 715, 716,
                                        717, 718, 719, 721, 810, 911};
    for (size_t i = 0; i < MUSTER_COUNT_OF(lasting); i++)
        if (result == lasting[i])
            return true;
    return false;
}
