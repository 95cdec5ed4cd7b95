#include "base/headroom.h"

#include <inttypes.h>
#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/limit.h"

#define GROUPS "/sys/fs/cgroup"

/* One of the numbers that a file starts with, counted from 0. It is 0 if there is none. */
static uint64_t number_in(const char *path, int index)
{
    char line[128] = "";
    FILE *stream = fopen(path, "re");
    if (!stream)
        return 0;
    char *at = fgets(line, sizeof line, stream);
    fclose(stream);
    uint64_t number = 0;
    for (int i = 0; at && i <= index; i++)
        number = strtoull(at, &at, 10);
    return number;
}

static void find_group(char folder[PATH_MAX])
{
    static const char unified[] = "0::";
    char line[PATH_MAX - sizeof GROUPS];
    snprintf(folder, PATH_MAX, GROUPS);
    FILE *stream = fopen("/proc/self/cgroup", "re");
    if (!stream)
        return;
    while (fgets(line, sizeof line, stream)) {
        line[strcspn(line, "\n")] = '\0';
        if (strncmp(line, unified, strlen(unified)) == 0)
            snprintf(folder, PATH_MAX, GROUPS "%s", line + strlen(unified));
    }
    fclose(stream);
}

uint64_t muster_memory_size(void)
{
    uint64_t size = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    char folder[PATH_MAX], path[PATH_MAX + sizeof "/memory.max"];
    for (find_group(folder); strlen(folder) >= strlen(GROUPS); *strrchr(folder, '/') = '\0') {
        snprintf(path, sizeof path, "%s/memory.max", folder);
        const uint64_t most = number_in(path, 0);
        size = most > 0 && most < size ? most : size;
    }
    return size;
}

static uint64_t resident_bytes(void)
{
    return number_in("/proc/self/statm", 1) * (uint64_t)sysconf(_SC_PAGESIZE);
}

muster_status muster_headroom_check(uint64_t bytes, muster_source source, const char *what,
                                    muster_error *error)
{
    const uint64_t most = muster_limit(MUSTER_LIMIT_MEMORY_MIB) << 20;
    if (resident_bytes() + bytes <= most)
        return MUSTER_OK;
    malloc_trim(0); /* What destroyed worlds have freed must not count. */
    const uint64_t used = resident_bytes();
    if (used + bytes <= most)
        return MUSTER_OK;
    muster_error_write(error, source,
                       "%s would add about %" PRIu64 " MiB to the %" PRIu64
                       " in use, and pass %s; ask for less, or destroy a world",
                       what, (bytes >> 20) + 1, used >> 20,
                       muster_limit_named(MUSTER_LIMIT_MEMORY_MIB).text);
    return MUSTER_REFUSED;
}
