#include "daemon/world_agent/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "daemon/store/records.h"

struct muster_spool {
    const char *folder;
    int fd;
    MUSTER_ARRAY(off_t) bounds; /* Chunk i lies between bounds i and i + 1. */

    /* Or else: */
    database *file;
    size_t stored;
    MUSTER_ARRAY(ProtobufCBinaryData) unstored;
};

static muster_status fail_to_write(const char *folder, muster_error *error)
{
    return muster_fail(error, MUSTER_FAILED,
                       "cannot write the recording in '%s': %m; make room there, choose another "
                       "folder with TMPDIR or musterd --state, or do not record",
                       folder);
}

muster_status muster_spool_create(const char *folder, muster_spool **spool, muster_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/muster-recording-XXXXXX", folder);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0)
        return fail_to_write(folder, error);
    unlink(path);

    *spool = MUSTER_NEW(muster_spool, 1);
    **spool = (muster_spool){.folder = folder, .fd = fd};
    MUSTER_PUSH((*spool)->bounds, 0);
    return MUSTER_OK;
}

muster_spool *muster_spool_in_file(database *file, size_t count)
{
    return muster_copy(&(muster_spool){.file = file, .stored = count}, 1, sizeof(muster_spool));
}

void muster_spool_destroy(muster_spool *spool)
{
    if (!spool->file)
        close(spool->fd);
    muster_spool_forget_unstored(spool);
    free(spool->unstored.items);
    free(spool->bounds.items);
    free(spool);
}

typedef struct {
    const muster_spool *spool;
    off_t end;
} appending;

static muster_status write_at_end(void *context, const void *bytes, size_t size,
                                  muster_error *error)
{
    appending *to = context;
    for (const char *rest = bytes, *end = rest + size; rest < end;) {
        const ssize_t written = pwrite(to->spool->fd, rest, (size_t)(end - rest), to->end);
        if (written < 0)
            return fail_to_write(to->spool->folder, error);
        rest += written;
        to->end += written;
    }
    return MUSTER_OK;
}

muster_status muster_spool_append(muster_spool *spool, const muster_chunk_writer *chunk,
                                  muster_error *error)
{
    if (spool->file) {
        ProtobufCBinaryData packed;
        MUSTER_TRY(muster_chunk_writer_pack(chunk, &packed.data, &packed.len, error));
        packed.data = muster_resize(packed.data, packed.len, 1);
        MUSTER_PUSH(spool->unstored, packed);
        return MUSTER_OK;
    }
    appending to = {spool, spool->bounds.items[muster_spool_count(spool)]};
    MUSTER_TRY(muster_chunk_writer_pour(chunk, (muster_chunk_sink){write_at_end, &to}, error));
    MUSTER_PUSH(spool->bounds, to.end);
    return MUSTER_OK;
}

size_t muster_spool_count(const muster_spool *spool)
{
    return spool->file ? spool->stored + spool->unstored.count : spool->bounds.count - 1;
}

muster_status muster_spool_read(const muster_spool *spool, size_t index, ProtobufCBinaryData *chunk,
                                muster_answer *answer)
{
    if (spool->file && index < spool->stored)
        return muster_record_get(spool->file, MUSTER_RECORD_CHUNK(index), &answer->arena, chunk,
                                 &answer->error);
    if (spool->file) {
        *chunk = spool->unstored.items[index - spool->stored];
        return MUSTER_OK;
    }
    const off_t start = spool->bounds.items[index];
    chunk->len = (size_t)(spool->bounds.items[index + 1] - start);
    chunk->data = muster_answer_alloc(answer, chunk->len, 1);
    errno = EIO; /* For a short read. */
    if (pread(spool->fd, chunk->data, chunk->len, start) != (ssize_t)chunk->len)
        return muster_fail(&answer->error, MUSTER_FAILED, "cannot read the recording in '%s': %m",
                           spool->folder);
    return MUSTER_OK;
}

bool muster_spool_has_unstored(const muster_spool *spool)
{
    return spool->unstored.count > 0;
}

void muster_spool_put_unstored(const muster_spool *spool)
{
    for (size_t i = 0; i < spool->unstored.count; i++)
        muster_record_put(spool->file, MUSTER_RECORD_CHUNK(spool->stored + i),
                          spool->unstored.items[i]);
}

void muster_spool_forget_unstored(muster_spool *spool)
{
    for (size_t i = 0; i < spool->unstored.count; i++)
        free(spool->unstored.items[i].data);
    spool->stored += spool->unstored.count;
    spool->unstored.count = 0;
}
