#include <math.h>
#include <stdbool.h>
#include <string.h>
#include <zstd.h>

#include "base/memory.h"
#include "proto/chunk.h"
#include "proto/chunk_format.h"
#include "tests/unit/unit.h"

enum { PEOPLE = 200, FRAMES = 40, TAG_BYTES = 4, MANY = 50000 };

typedef struct {
    uint32_t count, id[PEOPLE];
    float x[PEOPLE], y[PEOPLE];
} frame;

typedef struct {
    uint8_t *bytes;
    size_t size;
} chunk;

static muster_error error;

/* People who walk, jump across the largest plan, leave and come back. */
static frame *invent_frames(uint64_t seed)
{
    frame *frames = MUSTER_NEW(frame, FRAMES);
    double unrest = unit_random(&seed, 0, 1) < 0.3 ? 0 : pow(unit_random(&seed, 0, 0.7), 4);
    uint32_t id = 0;
    for (int person = 0; person < PEOPLE; person++) {
        id += 1 + (unit_random(&seed, 0, 1) < unrest ? (uint32_t)unit_random(&seed, 0, 2e7) : 0);
        double x = unit_random(&seed, -50, 50), y = unit_random(&seed, -50, 50);
        bool present = true;
        for (frame *f = frames; f < frames + FRAMES; f++) {
            present ^= unit_random(&seed, 0, 1) < unrest;
            x += unit_random(&seed, -0.1, 0.2);
            y = unit_random(&seed, 0, 9) < unrest ? unit_random(&seed, -16000, 16000) : y + 0.1;
            if (present && (unrest == 0 || f != &frames[7])) {
                f->id[f->count] = id;
                f->x[f->count] = (float)x;
                f->y[f->count++] = (float)y;
            }
        }
    }
    return frames;
}

static chunk write_chunk(const frame *frames, size_t count)
{
    muster_chunk_writer *writer = muster_chunk_writer_create(0, 512345.678, -6543210.987);
    const frame *last = &frames[count - 1]; /* A restart must leave no trace of it. */
    assert_ok(muster_chunk_writer_add(writer, last->count, last->id, last->x, last->y, &error));
    muster_chunk_writer_restart(writer, 1000);
    for (const frame *f = frames; f < frames + count; f++)
        assert_ok(muster_chunk_writer_add(writer, f->count, f->id, f->x, f->y, &error));
    chunk written;
    assert_ok(muster_chunk_writer_pack(writer, &written.bytes, &written.size, &error));
    muster_chunk_writer_destroy(writer);
    return written;
}

static bool frames_agree(const muster_chunk_frame *read, const frame *written)
{
    bool same = read->count == written->count && read->origin_x == 512345.678 &&
                read->origin_y == -6543210.987;
    for (uint32_t i = 0; same && i < read->count; i++)
        same = read->id[i] == written->id[i] && read->x[i] == lrint(written->x[i] * 1e4) &&
               read->y[i] == lrint(written->y[i] * 1e4);
    return same;
}

/* Reads to the end or the first error. `right` counts the frames that are as in `expected`. */
static muster_status read_chunk(chunk stored, const frame *expected, size_t *right)
{
    *right = 0;
    muster_chunk_reader *reader;
    MUSTER_TRY(muster_chunk_reader_open(stored.bytes, stored.size, &reader, &error));
    muster_status status;
    const muster_chunk_frame *read;
    for (size_t n = 0;
         (status = muster_chunk_reader_next(reader, &read, &error)) == MUSTER_OK && read; n++)
        *right += n < FRAMES && read->number == 1000 + n && frames_agree(read, &expected[n]);
    muster_chunk_reader_close(reader);
    return status;
}

/* A chunk with a sound checksum around any contents. */
static chunk seal(const uint8_t *contents, size_t size)
{
    size_t capacity = ZSTD_compressBound(size);
    uint8_t *bytes = muster_alloc(TAG_BYTES + capacity, 1);
    memcpy(bytes, (uint8_t[]){'M', 'U', 'C', 1}, TAG_BYTES);
    return (chunk){bytes,
                   TAG_BYTES + ZSTD_compress(bytes + TAG_BYTES, capacity, contents, size, 1)};
}

START_TEST(frames_come_back_rounded_to_a_tenth_of_a_millimetre)
{
    frame *frames = invent_frames((uint64_t)_i);
    chunk stored = write_chunk(frames, FRAMES);
    size_t right;
    assert_ok(read_chunk(stored, frames, &right));
    ck_assert_uint_eq(right, FRAMES);
    free(stored.bytes);
    free(frames);
}
END_TEST

/* Large enough for both the axes and the compression to be shared out. Someone leaves each time. */
static chunk write_large_chunk(muster_pool *pool, const frame *pattern)
{
    uint32_t *id = MUSTER_NEW(uint32_t, MANY);
    float *x = MUSTER_NEW(float, MANY), *y = MUSTER_NEW(float, MANY);
    muster_chunk_writer *writer = muster_chunk_writer_create(0, 0, 0);
    muster_chunk_writer_use_pool(writer, pool);
    for (uint32_t n = 0; n < FRAMES / 2; n++) {
        for (uint32_t i = 0; i < MANY; i++) {
            id[i] = i;
            x[i] = pattern[n].x[i % PEOPLE];
            y[i] = pattern[n].y[i % PEOPLE];
        }
        assert_ok(muster_chunk_writer_add(writer, MANY - n, id + n, x + n, y + n, &error));
    }
    chunk written;
    assert_ok(muster_chunk_writer_pack(writer, &written.bytes, &written.size, &error));
    muster_chunk_writer_destroy(writer);
    free(id);
    free(x);
    free(y);
    return written;
}

START_TEST(threads_change_no_byte_of_a_large_chunk)
{
    frame *pattern = invent_frames(1);
    muster_pool *pool = muster_pool_create(3);
    chunk alone = write_large_chunk(NULL, pattern), shared = write_large_chunk(pool, pattern);
    ck_assert(shared.size == alone.size && memcmp(shared.bytes, alone.bytes, alone.size) == 0);

    muster_chunk_reader *reader;
    const muster_chunk_frame *read;
    assert_ok(muster_chunk_reader_open(shared.bytes, shared.size, &reader, &error));
    size_t wrong = 0;
    for (uint32_t n = 0; n < FRAMES / 2; n++) {
        assert_ok(muster_chunk_reader_next(reader, &read, &error));
        ck_assert_uint_eq(read->count, MANY - n);
        for (uint32_t row = 0, i = n; row < read->count; row++, i++)
            wrong += read->id[row] != i || read->x[row] != lrint(pattern[n].x[i % PEOPLE] * 1e4) ||
                     read->y[row] != lrint(pattern[n].y[i % PEOPLE] * 1e4);
    }
    ck_assert_uint_eq(wrong, 0);
    muster_chunk_reader_close(reader);
    muster_pool_destroy(pool);
    free(alone.bytes);
    free(shared.bytes);
    free(pattern);
}
END_TEST

/* Frames of nobody take 20 bytes each, so the last of these ends where a piece does. */
static muster_chunk_writer *write_three_whole_pieces(void)
{
    enum { CONTENT = (size_t)3 * MUSTER_CHUNK_PIECE_BYTES - sizeof(muster_chunk_header) };
    muster_chunk_writer *writer = muster_chunk_writer_create(0, 0, 0);
    muster_status status = MUSTER_OK;
    for (size_t n = 0; n < CONTENT / 20 && status == MUSTER_OK; n++)
        status =
            muster_chunk_writer_add(writer, 0, &(uint32_t){0}, &(float){0}, &(float){0}, &error);
    ck_assert_uint_eq(muster_chunk_writer_size(writer) % MUSTER_CHUNK_PIECE_BYTES, 0);
    return writer;
}

START_TEST(a_chunk_that_lacks_its_last_piece_is_refused)
{
    muster_chunk_writer *writer = write_three_whole_pieces();
    chunk stored;
    assert_ok(muster_chunk_writer_pack(writer, &stored.bytes, &stored.size, &error));
    size_t right, pieces = 0;
    assert_ok(read_chunk(stored, &(frame){0}, &right));
    for (size_t cut = TAG_BYTES; cut < stored.size; pieces++) {
        ck_assert_int_eq(read_chunk((chunk){stored.bytes, cut}, NULL, &right), MUSTER_INVALID);
        cut += ZSTD_findFrameCompressedSize(stored.bytes + cut, stored.size - cut);
    }
    ck_assert_uint_eq(pieces, 4);
    muster_chunk_writer_destroy(writer);
    free(stored.bytes);
}
END_TEST

START_TEST(a_large_chunk_may_be_one_piece)
{
    enum { SIZE = (size_t)3 * MUSTER_CHUNK_PIECE_BYTES };
    uint8_t *frames_of_nobody = muster_alloc(SIZE, 1);
    chunk stored = seal(frames_of_nobody, SIZE);
    size_t right;
    assert_ok(read_chunk(stored, &(frame){0}, &right));
    free(stored.bytes);
    free(frames_of_nobody);
}
END_TEST

static muster_status fail_third_time(void *calls, const void *bytes, size_t size, muster_error *why)
{
    (void)bytes, (void)size;
    return ++*(int *)calls == 3 ? muster_fail(why, MUSTER_FAILED, "full") : MUSTER_OK;
}

START_TEST(a_sink_that_has_failed_is_given_no_more)
{
    muster_chunk_writer *writer = write_three_whole_pieces();
    muster_pool *pool = muster_pool_create(3);
    muster_chunk_writer_use_pool(writer, pool);
    int calls = 0;
    const muster_chunk_sink sink = {fail_third_time, &calls};
    ck_assert_int_eq(muster_chunk_writer_pour(writer, sink, &error), MUSTER_FAILED);
    ck_assert_str_eq(error.message, "full");
    ck_assert_int_eq(calls, 3);
    muster_pool_destroy(pool);
    muster_chunk_writer_destroy(writer);
}
END_TEST

/* Written out from docs/protocol.md. Recordings of this format must stay readable. */
START_TEST(format_1_reads_as_documented)
{
    static const uint8_t contents[] = {
        /* clang-format off */
        5, 0, 0, 0, 0, 0, 0, 0,  0, 0, 0, 0, 0, 0, 0xF0, 0x3F,  0, 0, 0, 0, 0, 0, 0, 0xC0,
        /* Left      Came              x                              y */
        0,0,0,0, 0,  2,0,0,0, 1, 3,0,  255,1, 1,0,0,0, 2, 0x20,0x4E,  0,0, 0,0,0,0, 0,
        0,0,0,0, 0,  0,0,0,0, 0,       20,0,  0,0,0,0, 0,             0,5, 0,0,0,0, 0,
        1,0,0,0, 0,  1,0,0,0, 1, 9,    0,14,  0,0,0,0, 0,             0,0, 0,0,0,0, 0,
        /* clang-format on */
    };
    static const int32_t expected[3][2][3] = {
        {{3, 10000, 0}, {4, -1, 0}}, {{3, 10010, 0}, {4, -1, -3}}, {{4, -1, -6}, {9, 7, 0}}};
    chunk stored = seal(contents, sizeof contents);
    muster_chunk_reader *reader;
    const muster_chunk_frame *read;
    assert_ok(muster_chunk_reader_open(stored.bytes, stored.size, &reader, &error));
    for (size_t n = 0; n < 3; n++) {
        assert_ok(muster_chunk_reader_next(reader, &read, &error));
        ck_assert(read->number == 5 + n && read->count == 2);
        ck_assert(read->origin_x == 1 && read->origin_y == -2);
        for (int i = 0; i < 2; i++)
            ck_assert((int32_t)read->id[i] == expected[n][i][0] &&
                      read->x[i] == expected[n][i][1] && read->y[i] == expected[n][i][2]);
    }
    assert_ok(muster_chunk_reader_next(reader, &read, &error));
    ck_assert_ptr_null(read);
    muster_chunk_reader_close(reader);
    free(stored.bytes);
}
END_TEST

START_TEST(steady_walking_takes_under_a_byte_a_position)
{
    frame *frames = MUSTER_NEW(frame, FRAMES);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < PEOPLE; i++) {
        double x = unit_random(&seed, 0, 50), stride = unit_random(&seed, 0.05, 0.2);
        for (int n = 0; n < FRAMES; n++) {
            frames[n].id[frames[n].count++] = i;
            frames[n].x[i] = (float)(x + n * stride);
            frames[n].y[i] = (float)(x - n * stride / 3);
        }
    }
    chunk stored = write_chunk(frames, FRAMES);
    ck_assert_uint_lt(stored.size, (size_t)PEOPLE * FRAMES);
    free(stored.bytes);
    free(frames);
}
END_TEST

START_TEST(damage_never_gives_wrong_positions)
{
    uint64_t seed = (uint64_t)_i;
    frame *frames = invent_frames(seed);
    chunk stored = write_chunk(frames, 5);
    size_t right;
    for (int trial = 0; trial < 300; trial++) {
        size_t at = trial < 24 ? (size_t)trial : (size_t)unit_random(&seed, 0, (double)stored.size);
        chunk cut = {muster_copy(stored.bytes, at, 1), at};
        ck_assert_int_eq(read_chunk(cut, frames, &right), MUSTER_INVALID);
        free(cut.bytes);

        uint8_t flip = (uint8_t)(1 << (int)unit_random(&seed, 0, 8));
        stored.bytes[at] ^= flip;
        muster_status status = read_chunk(stored, frames, &right);
        ck_assert(status == MUSTER_INVALID || (status == MUSTER_OK && right == 5));
        stored.bytes[at] ^= flip;
    }
    free(stored.bytes);
    free(frames);
}
END_TEST

/* What the checksum cannot catch. The sanitizers are the judges here. */
START_TEST(nonsense_under_a_sound_checksum_is_harmless)
{
    uint64_t seed = (uint64_t)_i;
    frame *frames = invent_frames(seed);
    for (int n = 0; n < 4; n++)
        frames[n].count %= 7;
    chunk stored = write_chunk(frames, 4);
    uint8_t contents[1000];
    size_t size = ZSTD_decompress(contents, sizeof contents, stored.bytes + TAG_BYTES,
                                  stored.size - TAG_BYTES);
    ck_assert(!ZSTD_isError(size));

    size_t refused = 0, right;
    for (size_t at = 0; at < size; at++) {
        uint8_t before = contents[at];
        contents[at] = (uint8_t)unit_random(&seed, 0, 256);
        chunk forged = seal(contents, at % 5 ? size : at);
        muster_status status = read_chunk(forged, frames, &right);
        ck_assert(status == MUSTER_OK || status == MUSTER_INVALID);
        refused += status == MUSTER_INVALID;
        contents[at] = before;
        free(forged.bytes);
    }
    ck_assert_uint_gt(refused, 0);
    free(stored.bytes);
    free(frames);
}
END_TEST

START_TEST(a_newer_format_is_named)
{
    chunk stored = write_chunk(&(frame){0}, 1);
    stored.bytes[TAG_BYTES - 1]++;
    muster_chunk_reader *reader;
    ck_assert_int_eq(muster_chunk_reader_open(stored.bytes, stored.size, &reader, &error),
                     MUSTER_INVALID);
    ck_assert_ptr_nonnull(strstr(error.message, "format 2"));
    free(stored.bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, frames_come_back_rounded_to_a_tenth_of_a_millimetre, 0, 30);
    tcase_add_test(tests, threads_change_no_byte_of_a_large_chunk);
    tcase_add_test(tests, a_chunk_that_lacks_its_last_piece_is_refused);
    tcase_add_test(tests, a_large_chunk_may_be_one_piece);
    tcase_add_test(tests, a_sink_that_has_failed_is_given_no_more);
    tcase_add_test(tests, format_1_reads_as_documented);
    tcase_add_test(tests, steady_walking_takes_under_a_byte_a_position);
    tcase_add_loop_test(tests, damage_never_gives_wrong_positions, 0, 5);
    tcase_add_loop_test(tests, nonsense_under_a_sound_checksum_is_harmless, 0, 8);
    tcase_add_test(tests, a_newer_format_is_named);
}
