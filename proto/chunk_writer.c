#include "proto/chunk.h"

#include <stdlib.h>
#include <string.h>

#include "proto/chunk_format.h"
#include "proto/chunk_pieces.h"

struct muster_chunk_writer {
    muster_chunk_header header;
    uint8_t *bytes;
    size_t size, capacity;
    muster_predictor predictor;
    muster_pool *pool; /* Or NULL. */
};

static bool reserve(muster_chunk_writer *writer, size_t size)
{
    if (size <= writer->capacity)
        return true;
    uint8_t *bytes = realloc(writer->bytes, 2 * size);
    if (bytes) {
        writer->bytes = bytes;
        writer->capacity = 2 * size;
    }
    return bytes != NULL;
}

muster_chunk_writer *muster_chunk_writer_create(uint64_t first_frame, double origin_x,
                                                double origin_y)
{
    muster_chunk_writer *writer = calloc(1, sizeof *writer);
    if (!writer || !reserve(writer, sizeof writer->header)) {
        free(writer);
        return NULL;
    }
    writer->header.origin_x = origin_x;
    writer->header.origin_y = origin_y;
    muster_chunk_writer_restart(writer, first_frame);
    return writer;
}

void muster_chunk_writer_use_pool(muster_chunk_writer *writer, muster_pool *pool)
{
    writer->pool = pool;
}

void muster_chunk_writer_restart(muster_chunk_writer *writer, uint64_t first_frame)
{
    writer->header.first_frame = first_frame;
    memcpy(writer->bytes, &writer->header, sizeof writer->header);
    writer->size = sizeof writer->header;
    writer->predictor.count = 0;
}

void muster_chunk_writer_destroy(muster_chunk_writer *writer)
{
    if (!writer)
        return;
    muster_predictor_release(&writer->predictor);
    free(writer->bytes);
    free(writer);
}

/* Writes the lowest byte of every value, then the next, for as long as any is not zero. */
static uint8_t *put_list(uint8_t *restrict out, const uint32_t *restrict values, size_t count)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= values[i];
    int width = (bits > 0) + (bits > 0xFF) + (bits > 0xFFFF) + (bits > 0xFFFFFF);

    out = mempcpy(out, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
    *out++ = (uint8_t)width;
    for (int plane = 0; plane < width; plane++, out += count)
        for (size_t i = 0; i < count; i++)
            out[i] = (uint8_t)(values[i] >> 8 * plane);
    return out;
}

static uint8_t *put_gaps(uint8_t *out, const muster_numbers *rising, uint32_t *scratch)
{
    for (size_t i = 0; i < rising->count; i++)
        scratch[i] = rising->items[i] - (i > 0 ? rising->items[i - 1] + 1 : 0);
    return put_list(out, scratch, rising->count);
}

static void find_who_left_and_came(muster_predictor *predictor, const uint32_t *id, size_t count)
{
    enum { STRIDE = 64 }; /* Few come or go, so most rows can be passed over in bulk. */
    const uint32_t *known = predictor->id.items;
    muster_numbers *left = &predictor->left, *came = &predictor->came;
    left->count = came->count = 0;

    size_t old = 0, row = 0;
    while (old < predictor->count && row < count) {
        if (known[old] < id[row]) {
            left->items[left->count++] = (uint32_t)old++;
        } else if (known[old] > id[row]) {
            came->items[came->count++] = id[row++];
        } else {
            bool bulk = row % STRIDE == 0 && old + STRIDE <= predictor->count &&
                        row + STRIDE <= count &&
                        memcmp(known + old, id + row, STRIDE * sizeof *id) == 0;
            old += bulk ? STRIDE : 1;
            row += bulk ? STRIDE : 1;
        }
    }
    while (old < predictor->count)
        left->items[left->count++] = (uint32_t)old++;
    while (row < count)
        came->items[came->count++] = id[row++];
}

/* As lrint, which would not vectorise: beside 2^52, a double's lowest bits are whole numbers. */
static uint32_t to_units(float metres)
{
    const double shifted = (double)metres * MUSTER_CHUNK_UNITS_PER_M + 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    return (uint32_t)bits;
}

__attribute__((always_inline)) static inline void
find_surprises(uint8_t *restrict small, uint32_t *restrict surprise, const float *restrict metres,
               uint32_t *restrict position, uint32_t *restrict move, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t now = to_units(metres[i]), moved = now - position[i];
        surprise[i] = muster_zigzag(moved - move[i]);
        small[i] = (uint8_t)(surprise[i] < MUSTER_CHUNK_ESCAPE ? surprise[i] : MUSTER_CHUNK_ESCAPE);
        position[i] = now;
        move[i] = moved;
    }
}

/* A bit for each of 64 bytes, set if it is the escape. Looks at eight at a time. */
static uint64_t find_escapes(const uint8_t *small)
{
    const uint64_t ones = 0x0101010101010101u, gather_tops = 0x0002040810204081u;
    uint64_t found = 0;
    for (int i = 0; i < 64; i += 8) {
        uint64_t word;
        memcpy(&word, small + i, sizeof word);
        const uint64_t tops = ((word & 0x7F * ones) + ones) & word & 0x80 * ones;
        found |= tops * gather_tops >> 56 << i;
    }
    return found;
}

/* Returns the end of `large`. */
static uint32_t *list_large(uint32_t *large, const uint8_t *small, const uint32_t *surprise,
                            size_t count)
{
    size_t i = 0;
    for (; i + 64 <= count; i += 64)
        for (uint64_t rest = find_escapes(small + i); rest; rest &= rest - 1)
            *large++ = surprise[i + (size_t)__builtin_ctzll(rest)];
    for (; i < count; i++)
        if (small[i] == MUSTER_CHUNK_ESCAPE)
            *large++ = surprise[i];
    return large;
}

typedef struct {
    muster_predictor *predictor;
    const float *metres[2];
    uint8_t *start[2], *end[2];
} axes;

__attribute__((always_inline)) static inline void put_axis(axes *both, uint32_t axis)
{
    enum { BLOCK = 512 }; /* Its surprises stay in the nearest cache. */
    const muster_predictor *predictor = both->predictor;
    uint32_t surprise[BLOCK], *large = predictor->surprises[axis].items, *large_end = large;
    muster_predictor_begin_axis(predictor, (int)axis);
    for (size_t row = 0; row < predictor->count; row += BLOCK) {
        const size_t count = predictor->count - row < BLOCK ? predictor->count - row : BLOCK;
        uint8_t *small = both->start[axis] + row;
        find_surprises(small, surprise, both->metres[axis] + row,
                       predictor->position[axis].items + row, predictor->move[axis].items + row,
                       count);
        large_end = list_large(large_end, small, surprise, count);
    }
    muster_predictor_end_axis(predictor, (int)axis);
    both->end[axis] =
        put_list(both->start[axis] + predictor->count, large, (size_t)(large_end - large));
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void put_axis_with_avx2(axes *both, uint32_t axis)
{
    put_axis(both, axis);
}
#endif

static void axis_task(void *both, uint32_t axis, uint32_t worker)
{
    (void)worker;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        put_axis_with_avx2(both, axis);
        return;
    }
#endif
    put_axis(both, axis);
}

static size_t longest_list(size_t count)
{
    return (1 + count) * sizeof(uint32_t) + 1;
}

/* Both at once: y starts where x would end at the latest, and is then moved up to it. */
static uint8_t *put_axes(uint8_t *out, muster_chunk_writer *writer, const float *x, const float *y)
{
    const size_t count = writer->predictor.count;
    axes both = {.predictor = &writer->predictor, .metres = {x, y}};
    both.start[0] = out;
    both.start[1] = out + count + longest_list(count);
    muster_pool_run(muster_pool_for_rows(writer->pool, (uint32_t)count), axis_task, &both, 2);
    const size_t y_size = (size_t)(both.end[1] - both.start[1]);
    return (uint8_t *)memmove(both.end[0], both.start[1], y_size) + y_size;
}

muster_status muster_chunk_writer_add(muster_chunk_writer *writer, uint32_t count,
                                      const uint32_t *id, const float *x, const float *y,
                                      muster_error *error)
{
    muster_predictor *predictor = &writer->predictor;
    const size_t most = writer->size + longest_list(predictor->count) + longest_list(count) +
                        2 * (count + longest_list(count));
    if (count > MUSTER_CHUNK_MAX_AGENTS || most > MUSTER_CHUNK_MAX_BYTES)
        return muster_fail(error, MUSTER_FAILED, "a frame of %u people is too large to record",
                           count);
    if (!reserve(writer, most) || !muster_predictor_reserve(predictor, count))
        return muster_fail(error, MUSTER_FAILED, "out of memory for the recording");

    uint32_t *scratch = predictor->surprises[0].items;
    find_who_left_and_came(predictor, id, count);
    uint8_t *out = put_gaps(writer->bytes + writer->size, &predictor->left, scratch);
    out = put_gaps(out, &predictor->came, scratch);
    muster_predictor_begin(predictor);
    out = put_axes(out, writer, x, y);
    writer->size = (size_t)(out - writer->bytes);
    return MUSTER_OK;
}

size_t muster_chunk_writer_size(const muster_chunk_writer *writer)
{
    return writer->size;
}

muster_status muster_chunk_writer_pour(const muster_chunk_writer *writer, muster_chunk_sink sink,
                                       muster_error *error)
{
    return muster_pieces_pour(writer->bytes, writer->size, writer->pool, sink, error);
}

static muster_status copy_to_end(void *context, const void *bytes, size_t size, muster_error *error)
{
    (void)error;
    uint8_t **end = (uint8_t **)context;
    *end = mempcpy(*end, bytes, size);
    return MUSTER_OK;
}

muster_status muster_chunk_writer_pack(const muster_chunk_writer *writer, uint8_t **bytes,
                                       size_t *size, muster_error *error)
{
    uint8_t *chunk = malloc(muster_pieces_bound(writer->size)), *end = chunk;
    if (!chunk)
        return muster_fail(error, MUSTER_FAILED, "out of memory for the recording");
    const muster_status status =
        muster_chunk_writer_pour(writer, (muster_chunk_sink){copy_to_end, (void *)&end}, error);
    if (status != MUSTER_OK) {
        free(chunk);
        return status;
    }
    *bytes = chunk;
    *size = (size_t)(end - chunk);
    return MUSTER_OK;
}
