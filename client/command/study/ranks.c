#include "client/command/study/ranks.h"

#include <stdlib.h>

/* How many processes a launcher says, by this variable, that it has started. */
static long launched(const char *variable)
{
    const char *count = getenv(variable);
    return count ? strtol(count, NULL, 10) : 1;
}

#if MUSTER_HAS_MPI

#include <dlfcn.h>
#include <mpi.h>
#include <time.h>

/* clang-format off */
#define MPI_CALLS(X)                                                                          \
    X(Init_thread) X(Finalize) X(Comm_rank) X(Comm_size) X(Comm_split_type) X(Comm_free) X(Send) \
    X(Iprobe) X(Recv)
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name. */
#define DECLARE_CALL(name) __typeof__(MPI_##name) *name;
#define FIND_CALL(name) found &= (*(void **)&mpi.name = dlsym(library, "MPI_" #name)) != NULL;

static struct {
    MPI_CALLS(DECLARE_CALL)
} mpi;

/* Debian's name, and that of MPICH's own builds and of those that share its ABI. */
static bool load_mpich(void)
{
    void *library = dlopen("libmpich.so.12", RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        library = dlopen("libmpi.so.12", RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        return false;
    bool found = true;
    MPI_CALLS(FIND_CALL)
    return found;
}

static muster_status join(ranks *team, muster_error *error)
{
    if (!load_mpich())
        return muster_fail(error, MUSTER_FAILED,
                           "cannot load MPICH (libmpich.so.12 or libmpi.so.12); install it, or "
                           "start the study without an MPI launcher");
    int threading = 0;
    mpi.Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threading);
    if (threading < MPI_THREAD_SERIALIZED)
        return muster_fail(error, MUSTER_FAILED, "this MPICH was built without threads");
    mpi.Comm_rank(MPI_COMM_WORLD, &team->own);
    mpi.Comm_size(MPI_COMM_WORLD, &team->count);
    MPI_Comm machine;
    mpi.Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    mpi.Comm_size(machine, &team->on_this_machine);
    mpi.Comm_free(&machine);
    return MUSTER_OK;
}

void ranks_leave(const ranks *team)
{
    if (team->count > 1)
        mpi.Finalize();
}

void ranks_send(int rank, const void *message, size_t size)
{
    mpi.Send(message, (int)size, MPI_BYTE, rank, 0, MPI_COMM_WORLD);
}

/* MPI_Recv alone would spin, and take a core from the runs. */
int ranks_receive(int rank, void *message, size_t size)
{
    MPI_Status status;
    for (int has_come = 0;; nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL)) {
        mpi.Iprobe(rank == ANY_RANK ? MPI_ANY_SOURCE : rank, 0, MPI_COMM_WORLD, &has_come, &status);
        if (has_come)
            break;
    }
    mpi.Recv(message, (int)size, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, &status);
    return status.MPI_SOURCE;
}

#else

static muster_status join(ranks *team, muster_error *error)
{
    (void)team;
    return muster_fail(error, MUSTER_FAILED,
                       "this muster was built without MPI; install MPICH's headers and build it "
                       "again, or start the study without an MPI launcher");
}

void ranks_leave(const ranks *team)
{
    (void)team;
}

void ranks_send(int rank, const void *message, size_t size)
{
    (void)rank, (void)message, (void)size;
    abort(); /* There is no other rank. */
}

int ranks_receive(int rank, void *message, size_t size)
{
    (void)rank, (void)message, (void)size;
    abort();
}

#endif

muster_status ranks_join(ranks *team, muster_error *error)
{
    *team = (ranks){.count = 1, .on_this_machine = 1};
    if (launched("OMPI_COMM_WORLD_SIZE") > 1)
        return muster_fail(error, MUSTER_INVALID,
                           "this is Open MPI's launcher; use MPICH's, which Debian calls "
                           "mpiexec.mpich");
    return launched("PMI_SIZE") > 1 ? join(team, error) : MUSTER_OK;
}
