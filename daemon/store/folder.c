#include "daemon/store/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text/utf8.h"
#include "daemon/log.h"
#include "daemon/names.h"
#include "daemon/store/database.h"

#define WORLDS "worlds"
#define SUFFIX ".sqlite"

static bool lock(int folder)
{
    const int fd = openat(folder, "lock", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    return fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0;
}

muster_status muster_state_claim(const char *folder, muster_error *error)
{
    const bool exists = mkdir(folder, 0700) == 0 || errno == EEXIST;
    const int fd = exists ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    const bool claimed = fd >= 0 && lock(fd) &&
                         (mkdirat(fd, WORLDS, 0700) == 0 || errno == EEXIST) &&
                         faccessat(fd, WORLDS "/.", W_OK, 0) == 0 && fsync(fd) == 0;
    muster_status status = MUSTER_OK;
    if (!claimed && errno == EWOULDBLOCK)
        status = muster_fail(error, MUSTER_FAILED,
                             "another musterd keeps its state in '%s'; stop it, or give --state "
                             "another folder",
                             folder);
    else if (!claimed)
        status = muster_fail(error, MUSTER_FAILED,
                             "cannot keep state in '%s': %m; give --state a folder that can be "
                             "written to",
                             folder);
    if (fd >= 0)
        close(fd);
    return status;
}

/* A world's name has no '@', which so can stand for the one letter that a file's cannot have. */
static void replace(char *text, char from, char to)
{
    while ((text = strchr(text, from)))
        *text = to;
}

char *muster_state_world_path(const char *folder, const char *world)
{
    const size_t size = strlen(folder) + strlen(world) + sizeof "/" WORLDS "/" SUFFIX;
    char *path = muster_alloc(size, 1);
    snprintf(path, size, "%s/" WORLDS "/%s" SUFFIX, folder, world);
    replace(path + strlen(folder) + strlen("/" WORLDS "/"), '/', '@');
    return path;
}

static bool name_world(const char *file, char world[NAME_MAX + 1])
{
    const int size = (int)strcspn(file, ".");
    snprintf(world, NAME_MAX + 1, "%.*s", size, file);
    muster_utf8_repair(world);
    const bool is_text = strncmp(world, file, (size_t)size) == 0;
    replace(world, '@', '/');
    return size > 0 && is_text && muster_check_world_name(world, NULL) == MUSTER_OK;
}

muster_status muster_state_each_world(const char *folder,
                                      void (*visit)(void *context, const char *world),
                                      void *context, muster_error *error)
{
    char path[PATH_MAX], world[NAME_MAX + 1];
    snprintf(path, sizeof path, "%s/" WORLDS, folder);
    DIR *files = opendir(path);
    if (!files)
        return muster_fail(error, MUSTER_FAILED, "cannot read '%s': %m", path);
    for (const struct dirent *file; (file = readdir(files));) {
        const char *ending = strchrnul(file->d_name, '.');
        if (strcmp(ending, SUFFIX MUSTER_DATABASE_UNFINISHED) == 0)
            unlinkat(dirfd(files), file->d_name, 0);
        else if (strcmp(ending, SUFFIX) == 0 && name_world(file->d_name, world))
            visit(context, world);
        else if (strcmp(ending, SUFFIX) == 0)
            muster_log_warning("ignoring %s/%s: no world can have that name", path, file->d_name);
    }
    closedir(files);
    return MUSTER_OK;
}
