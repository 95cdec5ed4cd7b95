#include <stdalign.h>
#include <string.h>

#include "base/memory.h"
#include "base/text/utf8.h"
#include "proto/frame.h"
#include "proto/wire.h"
#include "tests/unit/unit.h"

static muster_error error;

START_TEST(arena_pieces_are_aligned_and_apart)
{
    enum { PIECES = 300 };
    uint64_t seed = (uint64_t)_i;
    muster_arena arena = {0};
    uint8_t *pieces[PIECES];
    size_t sizes[PIECES];
    for (int i = 0; i < PIECES; i++) {
        sizes[i] = (size_t)unit_random(&seed, 0, i % 20 ? 200 : 20000);
        pieces[i] = muster_arena_alloc(&arena, sizes[i]);
        ck_assert_uint_eq((uintptr_t)pieces[i] % alignof(max_align_t), 0);
        memset(pieces[i], i, sizes[i]);
    }
    size_t overwritten = 0;
    for (int i = 0; i < PIECES; i++)
        for (size_t j = 0; j < sizes[i]; j++)
            overwritten += pieces[i][j] != (uint8_t)i;
    ck_assert_uint_eq(overwritten, 0);
    ck_assert_ptr_null(muster_arena_alloc(&arena, SIZE_MAX - 3));
    muster_arena_release(&arena);
}
END_TEST

static const struct {
    const char *text, *repaired;
} texts[] = {
    {"", ""},
    {"a\\ & \x7F", "a\\ & \x7F"},
    {"Å€\U0001F6B6\U0010FFFF", "Å€\U0001F6B6\U0010FFFF"},
    {"caf\xE9 z", "caf? z"},      /* Latin-1. */
    {"\xE2\x82", "??"},           /* Cut short. */
    {"\x80", "?"},                /* A stray continuation. */
    {"\xC0\xAF", "??"},           /* Overlong. */
    {"\xE0\x9F\xBF", "???"},      /* Overlong. */
    {"\xED\xA0\x80", "???"},      /* A surrogate. */
    {"\xF4\x90\x80\x80", "????"}, /* Beyond Unicode. */
    {"\xFF\xC3\x85", "?Å"},
};

START_TEST(only_utf8_is_text)
{
    char *text = muster_copy_text(texts[_i].text);
    ck_assert(muster_utf8_valid(text) == (strcmp(text, texts[_i].repaired) == 0));
    muster_utf8_repair(text);
    ck_assert_str_eq(text, texts[_i].repaired);
    free(text);
}
END_TEST

/* Each '#' is in a string of another shape: nested, repeated, or inside a oneof. */
static ProtobufCBinaryData pack_request(void)
{
    Muster__File file = MUSTER__FILE__INIT;
    file.name = "plan#.wkt";
    file.content = (ProtobufCBinaryData){3, (uint8_t *)"\xFF\0\xFE"};
    Muster__Document document = MUSTER__DOCUMENT__INIT;
    document.shown_name = "Å#";
    document.n_files = 2;
    document.files = (Muster__File *[]){&file, &file};
    Muster__CreateWorld create = MUSTER__CREATE_WORLD__INIT;
    create.name = "#";
    create.scenario = &document;
    create.seed_override_case = MUSTER__CREATE_WORLD__SEED_OVERRIDE_SEED;
    create.seed = UINT64_MAX;
    Muster__Request request = MUSTER__REQUEST__INIT;
    request.action_case = MUSTER__REQUEST__ACTION_CREATE_WORLD;
    request.create_world = &create;
    return muster_pack(&request.base);
}

static Muster__Request *unpack_request(ProtobufCBinaryData packed, muster_arena *arena)
{
    return muster_unpack(&muster__request__descriptor, packed.data, packed.len, arena, &error);
}

START_TEST(a_message_outlives_its_bytes)
{
    ProtobufCBinaryData packed = pack_request();
    muster_arena arena = {0};
    const Muster__CreateWorld *create = unpack_request(packed, &arena)->create_world;
    free(packed.data);
    ck_assert_uint_eq(create->seed, UINT64_MAX);
    ck_assert_str_eq(create->scenario->shown_name, "Å#");
    ck_assert_mem_eq(create->scenario->files[1]->content.data, "\xFF\0\xFE", 3);
    muster_arena_release(&arena);
}
END_TEST

START_TEST(every_string_is_checked)
{
    ProtobufCBinaryData packed = pack_request();
    muster_arena arena = {0};
    int strings = 0;
    for (size_t at = 0; at < packed.len; at++) {
        if (packed.data[at] != '#')
            continue;
        packed.data[at] = _i == 0 ? 0 : 0xE9;
        ck_assert_ptr_null(unpack_request(packed, &arena));
        ck_assert_ptr_nonnull(strstr(error.message, "name' must be UTF-8"));
        packed.data[at] = '#';
        strings++;
    }
    ck_assert_int_eq(strings, 4);
    muster_arena_release(&arena);
    free(packed.data);
}
END_TEST

START_TEST(a_small_envelope_cannot_take_much_memory)
{
    enum { SIZE = 2 << 20 };
    uint8_t *bytes = muster_alloc(SIZE, 1);
    for (size_t i = 0; i < SIZE; i += 2)
        bytes[i] = 2 << 3 | 2; /* An empty message. */
    muster_arena arena = {0};
    ck_assert_ptr_nonnull(
        muster_unpack(&muster__envelope__descriptor, bytes, 20000, &arena, &error));
    ck_assert_ptr_null(muster_unpack(&muster__envelope__descriptor, bytes, SIZE, &arena, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "too much memory"));
    muster_arena_release(&arena);
    free(bytes);
}
END_TEST

/* Two requests end to end, so that protobuf's merging is mutated too. */
START_TEST(what_survives_mutation_can_be_packed_again)
{
    uint64_t seed = (uint64_t)_i;
    ProtobufCBinaryData sound = pack_request();
    ProtobufCBinaryData packed = {2 * sound.len, muster_alloc(2, sound.len)};
    int accepted = 0;
    for (int trial = 0; trial < 5000; trial++) {
        memcpy(mempcpy(packed.data, sound.data, sound.len), sound.data, sound.len);
        for (int edits = 1 + trial % 3; edits > 0; edits--)
            packed.data[(size_t)unit_random(&seed, 0, (double)packed.len)] =
                (uint8_t)unit_random(&seed, 0, 256);
        muster_arena arena = {0};
        const Muster__Request *request = unpack_request(packed, &arena);
        if (request) {
            ProtobufCBinaryData again = muster_pack(&request->base);
            ck_assert_ptr_nonnull(unpack_request(again, &arena));
            free(again.data);
            accepted++;
        }
        muster_arena_release(&arena);
    }
    ck_assert(accepted > 100 && accepted < 4900);
    free(packed.data);
    free(sound.data);
}
END_TEST

static int depth_of(const ProtobufCMessageDescriptor *type, int so_far)
{
    ck_assert_msg(so_far < 8, "%s nests too deeply, or contains itself", type->name);
    int deepest = so_far;
    for (unsigned i = 0; i < type->n_fields; i++) {
        if (type->fields[i].type == PROTOBUF_C_TYPE_MESSAGE) {
            int depth = depth_of(type->fields[i].descriptor, so_far + 1);
            deepest = depth > deepest ? depth : deepest;
        }
    }
    return deepest;
}

START_TEST(no_message_contains_itself)
{
    const ProtobufCMessageDescriptor *roots[] = {
        &muster__envelope__descriptor, &muster__request__descriptor, &muster__reply__descriptor,
        &muster__watch__descriptor, &muster__frame__descriptor};
    for (size_t i = 0; i < MUSTER_COUNT_OF(roots); i++)
        ck_assert_int_gt(depth_of(roots[i], 0), 0);
}
END_TEST

START_TEST(a_topic_is_no_prefix_of_a_narrower_one)
{
    Muster__Watch watch = MUSTER__WATCH__INIT;
    watch.world = "hall";
    uint8_t wide[MUSTER_MAX_TOPIC_BYTES], narrow[MUSTER_MAX_TOPIC_BYTES];
    size_t wide_size = muster_topic_pack(&watch, wide);
    watch.fps = 2;
    size_t narrow_size = muster_topic_pack(&watch, narrow);
    ck_assert_mem_ne(wide, narrow, wide_size);

    muster_arena arena = {0};
    ck_assert(muster_topic_unpack(narrow, narrow_size, &arena)->fps == 2);
    ck_assert_ptr_null(muster_topic_unpack(narrow, wide_size, &arena));
    muster_arena_release(&arena);

    char long_name[MUSTER_MAX_TOPIC_BYTES] = "";
    watch.world = memset(long_name, 'x', sizeof long_name - 1);
    ck_assert_uint_eq(muster_topic_pack(&watch, wide), 0);
}
END_TEST

static const size_t frame_counts[] = {0, 1, 7, 32, 9001};

static bool column_is(const void *column, const void *expected, size_t count)
{
    return count == 0 || memcmp(column, expected, count * sizeof(uint32_t)) == 0;
}

/* Returns whether protobuf-c takes the bytes for a frame with as many ids as positions. */
static bool expect_unpacking_as_protobuf(const uint8_t *bytes, size_t size)
{
    muster_arena arena = {0};
    muster_frame_columns got;
    const Muster__Frame *head = muster_frame_unpack(bytes, size, &got, &arena, &error);
    const Muster__Frame *all = muster_unpack(&muster__frame__descriptor, bytes, size, &arena, NULL);
    const bool is_sound = all && all->n_x == all->n_id && all->n_y == all->n_id;
    ck_assert(is_sound == (head != NULL));
    ck_assert(!is_sound ||
              (head->serial == all->serial && head->origin_y == all->origin_y &&
               got.count == all->n_id && column_is(got.id, all->id, got.count) &&
               column_is(got.x, all->x, got.count) && column_is(got.y, all->y, got.count)));
    muster_arena_release(&arena);
    return is_sound;
}

START_TEST(a_frame_is_packed_and_unpacked_as_protobuf_would)
{
    const size_t count = frame_counts[_i];
    uint32_t *id = MUSTER_NEW(uint32_t, count);
    float *x = MUSTER_NEW(float, 2 * count);
    for (uint32_t i = 0; i < count; i++) {
        id[i] = 3 * i + 1;
        x[i] = (float)i / 7;
        x[count + i] = -(float)i / 9;
    }
    Muster__Frame frame = MUSTER__FRAME__INIT;
    frame.serial = 300;
    frame.floor = "first";
    frame.origin_y = -2.5;
    const size_t size = muster_frame_size(&frame, count);
    uint8_t *ours = muster_alloc(size, 1);
    muster_pool *pool = muster_pool_create(2);
    muster_frame_pack(&frame, (muster_frame_columns){count, id, x, x + count}, pool, ours);
    muster_pool_destroy(pool);

    frame.n_id = frame.n_x = frame.n_y = count;
    frame.id = id;
    frame.x = x;
    frame.y = x + count;
    const ProtobufCBinaryData theirs = muster_pack(&frame.base);
    ck_assert(theirs.len == size && memcmp(theirs.data, ours, size) == 0);
    ck_assert(expect_unpacking_as_protobuf(ours, size));
    for (size_t at = 0; at < size && at < 120; at++) {
        expect_unpacking_as_protobuf(ours, at);
        for (int bit = 0; bit < 8; bit++) {
            ours[at] = (uint8_t)(theirs.data[at] ^ 1 << bit);
            expect_unpacking_as_protobuf(ours, size);
        }
        ours[at] = theirs.data[at];
    }
    free(theirs.data);
    free(ours);
    free(x);
    free(id);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, arena_pieces_are_aligned_and_apart, 0, 5);
    tcase_add_loop_test(tests, only_utf8_is_text, 0, MUSTER_COUNT_OF(texts));
    tcase_add_test(tests, a_message_outlives_its_bytes);
    tcase_add_loop_test(tests, every_string_is_checked, 0, 2);
    tcase_add_test(tests, a_small_envelope_cannot_take_much_memory);
    tcase_add_loop_test(tests, what_survives_mutation_can_be_packed_again, 0, 4);
    tcase_add_test(tests, no_message_contains_itself);
    tcase_add_test(tests, a_topic_is_no_prefix_of_a_narrower_one);
    tcase_add_loop_test(tests, a_frame_is_packed_and_unpacked_as_protobuf_would, 0,
                        MUSTER_COUNT_OF(frame_counts));
}
