#include "proto/chunk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "proto/chunk_format.h"

struct muster_chunk_reader {
    muster_chunk_header header;
    uint64_t frames_read;
    muster_chunk_frame frame;
    muster_predictor predictor;
    size_t at, size;
    uint8_t bytes[];
};

#define DAMAGED(error) muster_fail(error, MUSTER_INVALID, "a chunk of positions is damaged")
#define NO_MEMORY(error) muster_fail(error, MUSTER_FAILED, "out of memory for the recording")

/* The next `size` bytes, or NULL if there are fewer. */
static const uint8_t *take(muster_chunk_reader *reader, size_t size)
{
    if (size > reader->size - reader->at)
        return NULL;
    reader->at += size;
    return reader->bytes + reader->at - size;
}

static muster_status check_tag(const void *bytes, size_t size, muster_error *error)
{
    muster_chunk_tag tag, ours = MUSTER_CHUNK_TAG;
    if (size < sizeof tag)
        return DAMAGED(error);
    memcpy(&tag, bytes, sizeof tag);
    if (memcmp(tag.magic, ours.magic, sizeof tag.magic) != 0 || tag.format == 0)
        return DAMAGED(error);
    if (tag.format > ours.format)
        return muster_fail(error, MUSTER_INVALID,
                           "the recording has format %d, and this release reads up to %d; "
                           "use a newer Muster",
                           tag.format, ours.format);
    return MUSTER_OK;
}

/* The size of all pieces before compression, or 0 unless all but the last are of the usual size. */
static size_t measure_pieces(const uint8_t *packed, size_t size)
{
    for (size_t sum = 0; sum <= MUSTER_CHUNK_MAX_BYTES; sum += MUSTER_CHUNK_PIECE_BYTES) {
        /* zstd's codes for "unknown" and "error" are huge numbers. */
        const unsigned long long content = ZSTD_getFrameContentSize(packed, size);
        const size_t piece = ZSTD_findFrameCompressedSize(packed, size);
        if (content > MUSTER_CHUNK_MAX_BYTES || piece > size)
            return 0;
        if (content != MUSTER_CHUNK_PIECE_BYTES)
            return piece == size ? sum + content : 0;
        packed += piece;
        size -= piece;
    }
    return 0;
}

static bool decompress(muster_chunk_reader *reader, const void *packed, size_t size)
{
    if (ZSTD_decompress(reader->bytes, reader->size, packed, size) != reader->size)
        return false;
    memcpy(&reader->header, reader->bytes, sizeof reader->header);
    reader->at = sizeof reader->header;
    return isfinite(reader->header.origin_x) && isfinite(reader->header.origin_y);
}

muster_status muster_chunk_reader_open(const void *bytes, size_t size, muster_chunk_reader **reader,
                                       muster_error *error)
{
    MUSTER_TRY(check_tag(bytes, size, error));
    const uint8_t *packed = (const uint8_t *)bytes + sizeof(muster_chunk_tag);
    size -= sizeof(muster_chunk_tag);

    const size_t full_size = measure_pieces(packed, size);
    if (full_size < sizeof(muster_chunk_header) || full_size > MUSTER_CHUNK_MAX_BYTES)
        return DAMAGED(error);
    muster_chunk_reader *opened = malloc(sizeof *opened + full_size);
    if (!opened)
        return NO_MEMORY(error);
    *opened = (muster_chunk_reader){.size = full_size};
    if (!decompress(opened, packed, size)) {
        free(opened);
        return DAMAGED(error);
    }
    *reader = opened;
    return MUSTER_OK;
}

void muster_chunk_reader_close(muster_chunk_reader *reader)
{
    if (!reader)
        return;
    muster_predictor_release(&reader->predictor);
    free(reader);
}

/* The length of the list that comes next, or SIZE_MAX if it is missing. */
static size_t take_length(muster_chunk_reader *reader)
{
    uint32_t length;
    const uint8_t *stored = take(reader, sizeof length);
    if (!stored)
        return SIZE_MAX;
    memcpy(&length, stored, sizeof length);
    return length;
}

static bool take_values(muster_chunk_reader *reader, muster_numbers *list, size_t count)
{
    const uint8_t *width = take(reader, 1);
    if (!width || *width > sizeof(uint32_t) || count > list->capacity)
        return false;
    const uint8_t *planes = take(reader, *width * count);
    if (!planes)
        return false;
    list->count = count;
    memset(list->items, 0, count * sizeof(uint32_t));
    for (int plane = 0; plane < *width; plane++, planes += count)
        for (size_t i = 0; i < count; i++)
            list->items[i] |= (uint32_t)planes[i] << 8 * plane;
    return true;
}

/* Turns gaps into rising numbers. False unless all are below `end`. */
static bool sum_gaps(muster_numbers *list, uint64_t end)
{
    uint64_t next = 0;
    for (size_t i = 0; i < list->count; i++) {
        next += list->items[i];
        list->items[i] = (uint32_t)next++;
    }
    return next <= end;
}

static muster_status take_roll(muster_chunk_reader *reader, muster_error *error)
{
    muster_predictor *predictor = &reader->predictor;
    if (!muster_predictor_reserve(predictor, 0))
        return NO_MEMORY(error);
    if (!take_values(reader, &predictor->left, take_length(reader)) ||
        !sum_gaps(&predictor->left, predictor->count))
        return DAMAGED(error);

    /* Everyone takes some bytes, which keeps a small chunk from claiming much memory. */
    size_t came = take_length(reader), stayed = predictor->count - predictor->left.count;
    if (came > reader->size - reader->at || stayed + came > MUSTER_CHUNK_MAX_AGENTS)
        return DAMAGED(error);
    if (!muster_predictor_reserve(predictor, stayed + came))
        return NO_MEMORY(error);
    if (!take_values(reader, &predictor->came, came) ||
        !sum_gaps(&predictor->came, (uint64_t)UINT32_MAX + 1) || !muster_predictor_begin(predictor))
        return DAMAGED(error);
    return MUSTER_OK;
}

static bool take_axis(muster_chunk_reader *reader, int axis)
{
    muster_predictor *predictor = &reader->predictor;
    const uint8_t *small = take(reader, predictor->count);
    muster_numbers *large = &predictor->surprises[axis];
    if (!small || !take_values(reader, large, take_length(reader)))
        return false;

    uint32_t *position = predictor->position[axis].items, *move = predictor->move[axis].items;
    size_t used = 0;
    muster_predictor_begin_axis(predictor, axis);
    for (size_t i = 0; i < predictor->count; i++) {
        bool escaped = small[i] == MUSTER_CHUNK_ESCAPE;
        if (escaped && used == large->count)
            return false;
        move[i] += muster_unzigzag(escaped ? large->items[used++] : small[i]);
        position[i] += move[i];
    }
    muster_predictor_end_axis(predictor, axis);
    return used == large->count;
}

muster_status muster_chunk_reader_next(muster_chunk_reader *reader,
                                       const muster_chunk_frame **frame, muster_error *error)
{
    *frame = NULL;
    if (reader->at == reader->size)
        return MUSTER_OK;
    MUSTER_TRY(take_roll(reader, error));
    if (!take_axis(reader, 0) || !take_axis(reader, 1))
        return DAMAGED(error);

    reader->frame = (muster_chunk_frame){
        .number = reader->header.first_frame + reader->frames_read++,
        .origin_x = reader->header.origin_x,
        .origin_y = reader->header.origin_y,
        .count = (uint32_t)reader->predictor.count,
        .id = reader->predictor.id.items,
        .x = (const int32_t *)reader->predictor.position[0].items,
        .y = (const int32_t *)reader->predictor.position[1].items,
    };
    *frame = &reader->frame;
    return MUSTER_OK;
}
