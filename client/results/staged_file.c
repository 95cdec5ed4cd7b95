#include "client/results/staged_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "client/results/text.h"

static _Atomic(const char *) pending[16];

static void replace_pending(const char *before, const char *after)
{
    for (size_t i = 0; i < MUSTER_COUNT_OF(pending); i++) {
        if (pending[i] == before) {
            pending[i] = after;
            return;
        }
    }
}

void staged_files_unlink_all(void)
{
    for (size_t i = 0; i < MUSTER_COUNT_OF(pending); i++) {
        const char *path = pending[i];
        if (path)
            unlink(path);
    }
}

muster_status staged_file_fail(const staged_file *file, const char *cause, muster_error *error)
{
    return muster_fail(error, MUSTER_FAILED, "cannot write '%s': %s", file->path, cause);
}

static muster_status cannot_write(const staged_file *file, muster_error *error)
{
    return staged_file_fail(file, strerror(errno), error);
}

muster_status staged_file_check(const staged_file *file, muster_error *error)
{
    return ferror(file->stream) ? cannot_write(file, error) : MUSTER_OK;
}

static void forget_staging_path(staged_file *file)
{
    replace_pending(file->staging_path, NULL);
    free(file->staging_path);
    file->staging_path = NULL;
}

muster_status staged_file_open(staged_file *file, const char *path, muster_error *error)
{
    struct stat existing;
    if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode))
        return muster_fail(error, MUSTER_FAILED, "cannot write '%s': it is not a regular file",
                           path);
    file->path = realpath(path, NULL);
    if (!file->path)
        file->path = muster_copy_text(path);

    file->staging_path =
        text_format("%.*s.muster-XXXXXX", (int)(basename(file->path) - file->path), file->path);
    int descriptor = mkostemp(file->staging_path, O_CLOEXEC);
    if (descriptor < 0) {
        muster_status status = cannot_write(file, error);
        forget_staging_path(file);
        return status;
    }
    replace_pending(NULL, file->staging_path);

    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, 0666 & ~mask);
    file->stream = fdopen(descriptor, "w");
    if (file->stream)
        return MUSTER_OK;
    close(descriptor);
    return cannot_write(file, error);
}

muster_status staged_file_finish(staged_file *file, muster_error *error)
{
    if (fflush(file->stream) != 0 || ferror(file->stream) || fsync(fileno(file->stream)) != 0)
        return cannot_write(file, error);
    return MUSTER_OK;
}

muster_status staged_file_publish(staged_file *file, muster_error *error)
{
    if (rename(file->staging_path, file->path) != 0)
        return cannot_write(file, error);
    forget_staging_path(file);
    return MUSTER_OK;
}

void staged_file_discard(staged_file *file)
{
    if (file->stream)
        fclose(file->stream);
    if (file->staging_path) {
        unlink(file->staging_path);
        forget_staging_path(file);
    }
    free(file->path);
    *file = (staged_file){0};
}
