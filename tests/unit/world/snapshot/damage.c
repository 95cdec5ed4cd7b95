/* Bytes that are not as they were saved. The sanitizers' run is the sharp one. */
#include "tests/unit/world/snapshot/snapshots.h"

enum { FORGERIES = 60 }; /* Of each play. */

START_TEST(any_flipped_bit_or_lost_end_is_refused)
{
    const snapshot stored = save_midway(&plays[SENTRIES]);
    muster_error error;
    for (size_t at = 0; at < stored.size; at++) {
        stored.bytes[at] ^= 1 << at % 8;
        muster_archive *flipped = muster_archive_open(stored.bytes, stored.size, "it");
        stored.bytes[at] ^= 1 << at % 8;
        if (muster_archive_close(flipped, &error) != MUSTER_INVALID ||
            muster_archive_close(muster_archive_open(stored.bytes, at, "it"), &error) !=
                MUSTER_INVALID)
            ck_abort_msg("damage at byte %zu is not noticed", at);
    }
    stored.bytes[stored.size / 2]++;
    assert_refusal(try_to_restore(plays[SENTRIES].scenario, stored), MUSTER_INVALID,
                   "the stored world is damaged, in its checksum");
    stored.bytes[8] = 2;
    assert_refusal(try_to_restore(plays[SENTRIES].scenario, stored), MUSTER_INVALID,
                   "has format 2, and this release reads up to 1");
    free(stored.bytes);
}
END_TEST

static void spoil(column *victim, uint64_t *dice)
{
    static const int64_t whole[] = {0, 1, 2, 3, 7, 11, 14, 40, 300, -1, -2, -3, INT32_MAX, 1 << 20};
    static const double real[] = {0, -1, 1e-30, 0.9, 19.99, 1e4, 1e30, INFINITY, -INFINITY, NAN};
    const size_t count = victim->count, which = (size_t)unit_random(dice, 0, (double)count);
    const int64_t integer = whole[(int)unit_random(dice, 0, (int)MUSTER_COUNT_OF(whole))];
    const double wide = real[(int)unit_random(dice, 0, (int)MUSTER_COUNT_OF(real))];
    const float narrow = (float)wide;
    const void *value = victim->type == MUSTER_STORED_FLOAT    ? &narrow
                        : victim->type == MUSTER_STORED_DOUBLE ? &wide
                                                               : (const void *)&integer;
    const double how = unit_random(dice, 0, 1);
    if (how < 0.15)
        victim->count = how < 0.1 ? 0 : which;
    for (size_t i = 0; i < count; i++)
        if (i == which || how > 0.7)
            memcpy(victim->values + i * victim->width, value, victim->width);
}

/* With the checksum put right. A stage's memory is left out: only its kind could check it. */
START_TEST(forged_columns_are_refused_or_harmless)
{
    const play *script = &plays[_i];
    const snapshot stored = save_midway(script);
    uint64_t dice = (uint64_t)_i;
    int refused = 0;
    for (int trial = 0; trial < FORGERIES; trial++) {
        const snapshot copy = {muster_copy(stored.bytes, stored.size, 1), stored.size};
        column_list columns = columns_of(copy);
        column *victim = &columns.items[(size_t)unit_random(&dice, 0, (double)columns.count)];
        if (!strstr(victim->name, ".memory."))
            spoil(victim, &dice);
        const snapshot forged = archive_of(columns);
        const muster_status status = try_to_restore(script->scenario, forged);
        if (status != MUSTER_OK) {
            assert_refusal(status, MUSTER_INVALID, "the stored world ");
            refused++;
        }
        for (int tick = 0; world && tick < 6 && muster_world_step(world, NULL) == MUSTER_OK; tick++)
            meddle(script, dice + tick);
        free(forged.bytes);
        free(columns.items);
        free(copy.bytes);
    }
    ck_assert_int_gt(refused, FORGERIES / 10);
    ck_assert_int_lt(refused, FORGERIES);
    free(stored.bytes);
}
END_TEST

void add_damage_tests(TCase *tests)
{
    tcase_add_test(tests, any_flipped_bit_or_lost_end_is_refused);
    tcase_add_loop_test(tests, forged_columns_are_refused_or_harmless, 0, PLAY_COUNT);
}
