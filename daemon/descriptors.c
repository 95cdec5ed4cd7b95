#include "daemon/descriptors.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "daemon/log.h"

/* Of the limit. TCP gets fewer, so that strangers cannot keep the operator out. */
enum { EIGHTHS_FOR_TCP = 6, EIGHTHS_FOR_IPC = 7 };

void muster_descriptors_claim(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

/* A new descriptor is the lowest that is free, so its number tells that all below are in use. */
static bool has_room_for(int connection)
{
    struct rlimit limit;
    int family = AF_UNSPEC;
    getsockopt(connection, SOL_SOCKET, SO_DOMAIN, &family, &(socklen_t){sizeof family});
    const rlim_t eighths = family == AF_UNIX ? EIGHTHS_FOR_IPC : EIGHTHS_FOR_TCP;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || (rlim_t)connection < limit.rlim_cur / 8 * eighths)
        return true;
    muster_log_warning("turned a connection away, since %d of %ju files are open; raise the limit "
                       "with LimitNOFILE= or ulimit -n",
                       connection, (uintmax_t)limit.rlim_cur);
    return false;
}

/* Stands in for the C library's, since ZeroMQ accepts on a thread of its own and has no limit on
 * connections. Both errors are among those that it bears. */
__attribute__((visibility("default"))) int accept4(int fd, __SOCKADDR_ARG addr, socklen_t *addr_len,
                                                   int flags)
{
    __typeof__(accept4) *accept_any;
    *(void **)&accept_any = dlsym(RTLD_NEXT, "accept4");
    const int connection = accept_any(fd, addr, addr_len, flags);
    if (connection < 0 && errno == EMFILE)
        errno = ENFILE;
    if (connection < 0 || has_room_for(connection))
        return connection;
    close(connection);
    errno = ECONNABORTED;
    return -1;
}
