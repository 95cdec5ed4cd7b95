/* Gives a target its seeds, which it must accept, and all that fuzzing has ever found.
 * Usage: replay FOLDER, that of this file. */
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "tests/fuzz/fuzz.h"

#define ROW(name) {#name, fuzz_##name},
static const struct {
    const char *name;
    fuzz_target *run;
} targets[] = {FUZZ_TARGETS(ROW)};

/* In memory of its exact size, so that a sanitizer sees any read past its end. */
static bool replay_file(fuzz_target *target, const char *path)
{
    fprintf(stderr, "%s\n", path);
    struct stat about;
    FILE *file = fopen(path, "rbe");
    EXPECT(file && fstat(fileno(file), &about) == 0);
    const size_t size = (size_t)about.st_size;
    char *bytes = muster_alloc(size, 1);
    EXPECT(fread(bytes, 1, size, file) == size);
    fclose(file);
    const bool accepted = target(bytes, size);
    free(bytes);
    return accepted;
}

/* Returns how many were accepted. */
static size_t replay_folder(const char *root, const char *sort, size_t target, size_t *count)
{
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/%s/%s/*", root, sort, targets[target].name);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t accepted = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (replay_file(targets[target].run, found.gl_pathv[i]))
            accepted++;
        else
            fputs("  is refused\n", stderr);
    }
    *count = found.gl_pathc;
    globfree(&found);
    return accepted;
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    bool sound = true;
    for (size_t i = 0, count; i < MUSTER_COUNT_OF(targets); i++) {
        const size_t accepted = replay_folder(argv[1], "seeds", i, &count);
        sound &= count > 0 && accepted == count;
        replay_folder(argv[1], "findings", i, &count);
    }
    return sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
