#include "proto/chunk_pieces.h"

#include <pthread.h>
#include <stdlib.h>
#include <zstd.h>

#include "proto/chunk_format.h"

typedef struct {
    const uint8_t *contents;
    size_t size;
    muster_chunk_sink sink;

    pthread_mutex_t lock; /* Guards the sink, and what follows. */
    pthread_cond_t turned;
    uint32_t turn;
    muster_status status;
    muster_error *error;
} pouring;

static size_t count_pieces(size_t size)
{
    return size / MUSTER_CHUNK_PIECE_BYTES + 1;
}

/* Returns the compressed size, or 0 if memory ran out. */
static size_t compress(uint8_t *out, const uint8_t *bytes, size_t size)
{
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    if (!zstd)
        return 0;
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_hashLog, 10); /* Little repeats, but for runs of zeros. */
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
    const size_t packed = ZSTD_compress2(zstd, out, ZSTD_compressBound(size), bytes, size);
    ZSTD_freeCCtx(zstd);
    return ZSTD_isError(packed) ? 0 : packed;
}

/* A piece goes to the sink while it is in the cache, and while other threads compress theirs. The
 * pool begins its tasks in order, so the turn that one waits for is always under way. */
static void piece_task(void *context, uint32_t piece, uint32_t worker)
{
    (void)worker;
    pouring *job = context;
    const size_t start = (size_t)piece * MUSTER_CHUNK_PIECE_BYTES, rest = job->size - start;
    const size_t size = rest < MUSTER_CHUNK_PIECE_BYTES ? rest : MUSTER_CHUNK_PIECE_BYTES;
    uint8_t *packed = malloc(ZSTD_compressBound(size));
    const size_t packed_size = packed ? compress(packed, job->contents + start, size) : 0;

    pthread_mutex_lock(&job->lock);
    while (job->turn != piece)
        pthread_cond_wait(&job->turned, &job->lock);
    if (job->status == MUSTER_OK && packed_size == 0)
        job->status = muster_fail(job->error, MUSTER_FAILED, "out of memory for the recording");
    if (job->status == MUSTER_OK)
        job->status = job->sink.take(job->sink.context, packed, packed_size, job->error);
    job->turn++;
    pthread_cond_broadcast(&job->turned);
    pthread_mutex_unlock(&job->lock);
    free(packed);
}

muster_status muster_pieces_pour(const uint8_t *contents, size_t size, muster_pool *pool,
                                 muster_chunk_sink sink, muster_error *error)
{
    MUSTER_TRY(sink.take(sink.context, &MUSTER_CHUNK_TAG, sizeof(muster_chunk_tag), error));
    pouring job = {.contents = contents, .size = size, .sink = sink, .error = error};
    pthread_mutex_init(&job.lock, NULL);
    pthread_cond_init(&job.turned, NULL);
    muster_pool_run(pool, piece_task, &job, (uint32_t)count_pieces(size));
    pthread_cond_destroy(&job.turned);
    pthread_mutex_destroy(&job.lock);
    return job.status;
}

size_t muster_pieces_bound(size_t size)
{
    return sizeof(muster_chunk_tag) +
           (count_pieces(size) - 1) * ZSTD_compressBound(MUSTER_CHUNK_PIECE_BYTES) +
           ZSTD_compressBound(size % MUSTER_CHUNK_PIECE_BYTES);
}
