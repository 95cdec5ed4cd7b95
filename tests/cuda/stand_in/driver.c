/* A stand-in for libcuda.so.1, for tests alone. It is as strict as the driver may be: nothing that
 * is enqueued happens, and no host memory is read or written, until the stream is synchronised.
 * Like the driver it shows no device if CUDA_VISIBLE_DEVICES is empty. With STAND_IN_FAILING_CALL=N
 * the Nth call after cuInit runs out of memory. With STAND_IN_CRASHING_CALL=N that call and all
 * later ones report an illegal address, as after a kernel's fault. STAND_IN_LOG=FILE gets a line
 * for each call that moves, launches or may wait: what it does, its stream or 0, and its bytes. */
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernels/cuda/driver.h"
#include "kernels/cuda/job.h"
#include "tests/cuda/stand_in/link.h"

#define EXPORT(name, parameters) __attribute__((visibility("default"))) cu_result name parameters;
MUSTER_DRIVER_CALLS(EXPORT)

enum {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NO_DEVICE = 100,
    INVALID_IMAGE = 200,
    INVALID_CONTEXT = 201,
    NOT_FOUND = 500,
    ILLEGAL_ADDRESS = 700,
};

typedef struct {
    link_order order;
    void *host;
    muster_job job;
} task;

struct CUstream_st {
    int number;
    MUSTER_ARRAY(task) tasks;
};

typedef struct {
    uintptr_t begin, end;
} span;

static struct CUctx_st {
    pthread_mutex_t lock;
    int users, socket;
    pid_t device;
    bool broken;
    atomic_int held; /* Allocations, streams and modules. */
    MUSTER_ARRAY(span) pinned;
} primary = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local cu_context current;
static atomic_long calls_to_failure;
static atomic_bool failure_lasts;
static atomic_int streams_made, log_file = -1;

static void tell(const char *deed, cu_stream stream, size_t size)
{
    if (log_file >= 0)
        dprintf(log_file, "%s %d %zu\n", deed, stream ? stream->number : 0, size);
}

static cu_result admit(void)
{
    const long left = atomic_fetch_sub(&calls_to_failure, 1);
    if (left <= 1 && failure_lasts)
        return ILLEGAL_ADDRESS;
    if (left == 1)
        return OUT_OF_MEMORY;
    return current ? SUCCESS : INVALID_CONTEXT;
}

#define TRY(call)                   \
    do {                            \
        cu_result result_ = (call); \
        if (result_ != SUCCESS)     \
            return result_;         \
    } while (0)

/* Sends the order with `order.size` bytes, if there are any, and waits for the answer. */
static cu_result exchange(link_order order, void *bytes, void *answer, size_t answer_size)
{
    pthread_mutex_lock(&primary.lock);
    bool broken = primary.broken || !link_transfer(primary.socket, &order, sizeof order, true) ||
                  !link_transfer(primary.socket, bytes, bytes ? order.size : 0, true) ||
                  !link_transfer(primary.socket, answer, answer_size, false);
    primary.broken = broken;
    pthread_mutex_unlock(&primary.lock);
    return broken ? ILLEGAL_ADDRESS : SUCCESS;
}

static void *pointer(cu_address address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

cu_result cuInit(unsigned flags)
{
    const char *failing = getenv("STAND_IN_FAILING_CALL"), *shown = getenv("CUDA_VISIBLE_DEVICES");
    const char *crashing = getenv("STAND_IN_CRASHING_CALL");
    const char *log = getenv("STAND_IN_LOG");
    if (log && log_file < 0)
        log_file = open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    failure_lasts = crashing != NULL;
    failing = crashing ? crashing : failing;
    calls_to_failure = failing ? strtol(failing, NULL, 10) : 0;
    return flags ? INVALID_VALUE : shown && !*shown ? NO_DEVICE : SUCCESS;
}

cu_result cuGetErrorString(cu_result result, const char **text)
{
    *text = result == OUT_OF_MEMORY     ? "out of memory"
            : result == NO_DEVICE       ? "no CUDA-capable device is detected"
            : result == ILLEGAL_ADDRESS ? "an illegal memory access was encountered"
                                        : NULL;
    return *text ? SUCCESS : INVALID_VALUE;
}

cu_result cuDeviceGet(int *device, int ordinal)
{
    *device = 0;
    return ordinal == 0 ? SUCCESS : INVALID_VALUE;
}

cu_result cuDeviceGetName(char *name, int size, int device)
{
    snprintf(name, (size_t)size, "test stand-in on the CPU, not a GPU");
    return device == 0 ? SUCCESS : INVALID_VALUE;
}

static bool start_device(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    char *words[] = {STAND_IN_DEVICE, NULL};
    int failure = posix_spawn(&primary.device, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure)
        close(ends[0]);
    primary.socket = ends[0];
    primary.broken = false;
    return !failure;
}

cu_result cuDevicePrimaryCtxRetain(cu_context *context, int device)
{
    pthread_mutex_lock(&primary.lock);
    bool running = device == 0 && (primary.users > 0 || start_device());
    primary.users += running;
    pthread_mutex_unlock(&primary.lock);
    *context = &primary;
    return running ? SUCCESS : NO_DEVICE;
}

cu_result cuDevicePrimaryCtxRelease_v2(int device)
{
    pthread_mutex_lock(&primary.lock);
    if (--primary.users == 0) {
        close(primary.socket);
        waitpid(primary.device, NULL, 0);
        if (primary.held != 0) {
            fprintf(stderr, "stand-in: %d objects were never released\n", primary.held);
            abort();
        }
    }
    pthread_mutex_unlock(&primary.lock);
    return device == 0 ? SUCCESS : INVALID_VALUE;
}

cu_result cuCtxSetCurrent(cu_context context)
{
    current = context;
    return admit();
}

/* The kernels are in the device program already. A build without nvcc has empty images. */
cu_result cuModuleLoadData(cu_module *module, const void *image)
{
    TRY(admit());
    const uint64_t *header = image;
    if (*header != 0 && (uint32_t)*header != 0xBA55ED50)
        return INVALID_IMAGE;
    *module = (cu_module)image;
    primary.held++;
    return SUCCESS;
}

cu_result cuModuleUnload(cu_module module)
{
    primary.held -= module && current;
    return current ? SUCCESS : INVALID_CONTEXT;
}

cu_result cuModuleGetFunction(cu_function *function, cu_module module, const char *name)
{
    TRY(admit());
    TRY(exchange((link_order){LINK_FIND, .size = strlen(name)}, (void *)name, function,
                 sizeof(cu_function)));
    return module && *function ? SUCCESS : NOT_FOUND;
}

cu_result cuStreamCreate(cu_stream *stream, unsigned flags)
{
    TRY(admit());
    if (flags != MUSTER_CU_STREAM_NON_BLOCKING)
        return INVALID_VALUE;
    *stream = MUSTER_NEW(struct CUstream_st, 1);
    (*stream)->number = ++streams_made;
    primary.held++;
    return SUCCESS;
}

static cu_result perform(task *next)
{
    if (next->order.verb == LINK_READ)
        return exchange(next->order, NULL, next->host, next->order.size);
    if (next->order.verb == LINK_LAUNCH)
        return exchange(next->order, &next->job, &(char){0}, 1);
    return exchange(next->order, next->host, NULL, 0);
}

cu_result cuStreamSynchronize(cu_stream stream)
{
    tell("wait", stream, 0);
    cu_result result = admit();
    for (size_t i = 0; result == SUCCESS && i < stream->tasks.count; i++)
        result = perform(&stream->tasks.items[i]);
    stream->tasks.count = 0;
    return result;
}

cu_result cuStreamDestroy_v2(cu_stream stream)
{
    if (!current)
        return INVALID_CONTEXT;
    free(stream->tasks.items);
    free(stream);
    primary.held--;
    return SUCCESS;
}

cu_result cuMemAlloc_v2(cu_address *address, size_t size)
{
    TRY(admit());
    if (size == 0)
        return INVALID_VALUE;
    tell("alloc", NULL, size);
    TRY(exchange((link_order){LINK_ALLOC, .size = size}, NULL, address, sizeof *address));
    primary.held += *address != 0;
    return *address ? SUCCESS : OUT_OF_MEMORY;
}

cu_result cuMemFree_v2(cu_address address)
{
    if (!current)
        return INVALID_CONTEXT;
    tell("free", NULL, 0);
    primary.held--;
    return exchange((link_order){LINK_FREE, .address = pointer(address)}, NULL, NULL, 0);
}

cu_result cuMemAllocHost_v2(void **address, size_t size)
{
    TRY(admit());
    tell("alloc", NULL, size);
    *address = memset(muster_alloc(size, 1), 0x5A, size);
    pthread_mutex_lock(&primary.lock);
    MUSTER_PUSH(primary.pinned, (span){(uintptr_t)*address, (uintptr_t)*address + size});
    pthread_mutex_unlock(&primary.lock);
    primary.held++;
    return SUCCESS;
}

/* Whether all of it lies in one pinned allocation, which `is_freed` strikes off. */
static bool find_pinned(const void *address, size_t size, bool is_freed)
{
    bool found = false;
    pthread_mutex_lock(&primary.lock);
    for (size_t i = 0; !found && i < primary.pinned.count; i++) {
        span *one = &primary.pinned.items[i];
        found = (uintptr_t)address >= one->begin && (uintptr_t)address + size <= one->end;
        if (found && is_freed)
            *one = primary.pinned.items[--primary.pinned.count];
    }
    pthread_mutex_unlock(&primary.lock);
    return found;
}

cu_result cuMemFreeHost(void *address)
{
    if (!current)
        return INVALID_CONTEXT;
    if (!find_pinned(address, 1, true))
        return INVALID_VALUE;
    tell("free", NULL, 0);
    free(address);
    primary.held--;
    return SUCCESS;
}

static cu_result enqueue(const char *deed, cu_stream stream, task next)
{
    TRY(admit());
    tell(deed, stream, next.order.size);
    MUSTER_PUSH(stream->tasks, next);
    return SUCCESS;
}

cu_result cuMemcpyHtoDAsync_v2(cu_address to, const void *from, size_t size, cu_stream stream)
{
    link_order order = {LINK_WRITE, .address = pointer(to), .size = size};
    return enqueue("write", stream, (task){order, .host = (void *)from});
}

cu_result cuMemcpyDtoHAsync_v2(void *to, cu_address from, size_t size, cu_stream stream)
{
    link_order order = {LINK_READ, .address = pointer(from), .size = size};
    return enqueue(find_pinned(to, size, false) ? "read-pinned" : "read", stream,
                   (task){order, .host = to});
}

cu_result cuMemsetD32Async(cu_address to, unsigned word, size_t count, cu_stream stream)
{
    link_order order = {LINK_FILL, .word = word, .address = pointer(to), .size = 4 * count};
    return enqueue("fill", stream, (task){.order = order});
}

cu_result cuLaunchKernel(cu_function function, unsigned blocks_x, unsigned blocks_y,
                         unsigned blocks_z, unsigned threads_x, unsigned threads_y,
                         unsigned threads_z, unsigned shared_size, cu_stream stream,
                         void **parameters, void **extra)
{
    bool plain = blocks_y * blocks_z * threads_y * threads_z == 1 && !shared_size && !extra;
    if (!plain || blocks_x == 0 || threads_x == 0 || threads_x > 1024)
        return INVALID_VALUE;
    link_order order = {LINK_LAUNCH, .blocks = blocks_x, .threads = threads_x, .address = function,
                        .size = sizeof(muster_job)};
    return enqueue("launch", stream, (task){order, .job = *(const muster_job *)parameters[0]});
}
