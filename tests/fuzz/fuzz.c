#include "tests/fuzz/fuzz.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text/text.h"
#include "base/text/utf8.h"

void fuzz_fail(const char *file, int line, const char *promise, const char *detail)
{
    fprintf(stderr, "%s:%d: expected %s\n%s\n", file, line, promise, detail);
    abort();
}

void expect_printable(const char *text)
{
    EXPECT_OF(text, *text && muster_utf8_valid(text));
    EXPECT_OF(text, !strchr(text, '\n') && !muster_text_find_control(text, strlen(text)));
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *place)
{
    (void)about, (void)type, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(fuzz_folder(), remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

const char *fuzz_folder(void)
{
    static char folder[NAME_MAX];
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/muster-fuzz-XXXXXX", parent ? parent : P_tmpdir);
        EXPECT_OF(folder, mkdtemp(folder) && atexit(remove_folder) == 0);
    }
    return folder;
}

const char *fuzz_file(const char *name, const char *bytes, size_t size)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", fuzz_folder(), name);
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    EXPECT_OF(path, file >= 0 && write(file, bytes, size) == (ssize_t)size);
    close(file);
    return path;
}
