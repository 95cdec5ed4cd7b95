#include "daemon/store/crashes.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/blame.h"
#include "base/memory.h"

#define TALLY "-crashes"

enum { TOO_MANY = 2 }; /* The first may have been chance, or the fault of another. */

static const int FATAL[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
static struct sigaction former[MUSTER_COUNT_OF(FATAL)];

typedef struct {
    char path[PATH_MAX + sizeof TALLY];
} tally;

/* Like the next, it calls only what a signal's handler may. */
static tally tally_of(const char *path)
{
    tally file;
    memcpy(stpncpy(file.path, path, PATH_MAX), TALLY, sizeof TALLY);
    return file;
}

/* Writes no bytes, so that it works on a full disk. */
static bool count_crash(const char *path)
{
    const int fd = open(tally_of(path).path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    return fd >= 0 && ftruncate(fd, lseek(fd, 0, SEEK_END) + 1) == 0;
}

static void on_crash(int number, siginfo_t *info, void *context)
{
    (void)context;
    static atomic_flag is_counted = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_counted))
        pause(); /* Several threads may meet one fault. The first ends the process. */

    const bool is_from_outside = info->si_code <= 0 && info->si_pid != getpid();
    if (muster_blame() && !is_from_outside)
        count_crash(muster_blame());
    for (size_t i = 0; i < MUSTER_COUNT_OF(FATAL); i++)
        sigaction(FATAL[i], &former[i], NULL);
    raise(number); /* It comes on return, so a core file shows the place of the fault. */
}

void muster_crashes_start_counting(void)
{
    const struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < MUSTER_COUNT_OF(FATAL); i++)
        sigaction(FATAL[i], &action, &former[i]);
}

muster_status muster_crashes_check(const char *path, muster_error *error)
{
    const tally file = tally_of(path);
    struct stat found;
    if (stat(file.path, &found) != 0 || found.st_size < TOO_MANY)
        return MUSTER_OK;
    return muster_fail(error, MUSTER_FAILED,
                       "it has twice crashed the daemon, as a faulty kind may; destroy it, or mend "
                       "the cause, delete '%s' and restart the daemon",
                       file.path);
}

void muster_crashes_forgive(const char *path)
{
    unlink(tally_of(path).path);
}
