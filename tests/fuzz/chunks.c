#include "tests/fuzz/chunks.h"

#include <string.h>
#include <zstd.h>

#include "proto/chunk.h"
#include "proto/chunk_format.h"
#include "tests/fuzz/fuzz.h"

void add_chunk(muster_buffer *out, const char *content, size_t size)
{
    static ZSTD_CCtx *context;
    context = context ? context : ZSTD_createCCtx();
    char *packed = muster_alloc(ZSTD_compressBound(size), 1);
    muster_buffer_add_bytes(out, &MUSTER_CHUNK_TAG, sizeof(muster_chunk_tag));
    muster_buffer_add_bytes(
        out, packed,
        ZSTD_compressCCtx(context, packed, ZSTD_compressBound(size), content, size, 1));
    free(packed);
}

/* Within this, a float of metres holds every unit. */
static int32_t near(int32_t units)
{
    return units % 1000000;
}

static void write_frame(muster_chunk_writer *writer, const muster_chunk_frame *frame)
{
    float *x = MUSTER_NEW(float, frame->count), *y = MUSTER_NEW(float, frame->count);
    for (uint32_t i = 0; i < frame->count; i++) {
        EXPECT(i == 0 || frame->id[i - 1] < frame->id[i]);
        x[i] = (float)(near(frame->x[i]) / MUSTER_CHUNK_UNITS_PER_M);
        y[i] = (float)(near(frame->y[i]) / MUSTER_CHUNK_UNITS_PER_M);
    }
    muster_error error;
    EXPECT_OK(muster_chunk_writer_add(writer, frame->count, frame->id, x, y, &error));
    free(x);
    free(y);
}

static void expect_same_frames(const muster_buffer *chunk, const muster_chunk_writer *writer)
{
    muster_error error;
    uint8_t *bytes;
    size_t size;
    muster_chunk_reader *first, *second;
    EXPECT_OK(muster_chunk_writer_pack(writer, &bytes, &size, &error));
    EXPECT_OK(muster_chunk_reader_open(chunk->items, chunk->count, &first, &error));
    EXPECT_OK(muster_chunk_reader_open(bytes, size, &second, &error));
    for (const muster_chunk_frame *was, *is;;) {
        EXPECT_OK(muster_chunk_reader_next(first, &was, &error));
        EXPECT_OK(muster_chunk_reader_next(second, &is, &error));
        EXPECT(was ? is && is->count == was->count : !is);
        if (!was)
            break;
        for (uint32_t i = 0; i < is->count; i++)
            EXPECT(is->id[i] == was->id[i] && is->x[i] == near(was->x[i]) &&
                   is->y[i] == near(was->y[i]));
    }
    muster_chunk_reader_close(first);
    muster_chunk_reader_close(second);
    free(bytes);
}

static bool read_and_write(const muster_buffer *chunk)
{
    muster_error error;
    muster_chunk_reader *reader;
    if (muster_chunk_reader_open(chunk->items, chunk->count, &reader, &error) != MUSTER_OK)
        return false;
    muster_chunk_writer *writer = muster_chunk_writer_create(0, 0, 0);
    const muster_chunk_frame *frame;
    muster_status status;
    while ((status = muster_chunk_reader_next(reader, &frame, &error)) == MUSTER_OK && frame)
        write_frame(writer, frame);
    if (status == MUSTER_OK)
        expect_same_frames(chunk, writer);
    muster_chunk_writer_destroy(writer);
    muster_chunk_reader_close(reader);
    return status == MUSTER_OK;
}

bool fuzz_chunk(const char *bytes, size_t size)
{
    const muster_chunk_tag tag = MUSTER_CHUNK_TAG;
    muster_buffer chunk = {0};
    if (size >= sizeof tag.magic && memcmp(bytes, tag.magic, sizeof tag.magic) == 0)
        muster_buffer_add_bytes(&chunk, bytes, size);
    else
        add_chunk(&chunk, bytes, size);
    const bool accepted = read_and_write(&chunk);
    free(chunk.items);
    return accepted;
}
