/* Snapshots as other releases have written them, or will. */
#include <stdio.h>

#include "tests/unit/world/snapshot/snapshots.h"

#define PILGRIMS TWO_ROOMS "groups: [{kind: pilgrim, count: 3, params: {patience: 900}}]\n"

static snapshot stored;
static column_list columns;

static void save_pilgrims(void)
{
    start(PILGRIMS, NULL);
    run_until(2);
    stored = save();
    columns = columns_of(stored);
}

static muster_status restore_edited(const char *scenario)
{
    const snapshot edited = archive_of(columns);
    const muster_status status = try_to_restore(scenario, edited);
    free(edited.bytes);
    return status;
}

static void forget(void)
{
    free(stored.bytes);
    free(columns.items);
    stored = (snapshot){0};
    columns = (column_list){0};
}

START_TEST(order_and_unknown_columns_do_not_matter_and_nobody_is_drawn_again)
{
    save_pilgrims();
    run_until(4);
    const uint64_t expected = state_hash();
    for (size_t i = 0; i < columns.count / 2; i++) {
        const column early = columns.items[i];
        columns.items[i] = columns.items[columns.count - 1 - i];
        columns.items[columns.count - 1 - i] = early;
    }
    MUSTER_PUSH(columns, (column){"rows.pilgrim.mood", MUSTER_STORED_U8, stored.bytes, 3, 1});
    MUSTER_PUSH(columns, (column){"lifts.speed", MUSTER_STORED_DOUBLE, stored.bytes, 2, 8});
    ck_assert_int_eq(restore_edited(TWO_ROOMS "seed: 99\ngroups: [{kind: orca, count: 9000}]"),
                     MUSTER_OK);
    run_until(4);
    ck_assert_uint_eq(state_hash(), expected);
}
END_TEST

START_TEST(a_kinds_new_column_is_set_up_and_its_new_parameter_has_the_default)
{
    save_pilgrims();
    column_named(columns, "rows.pilgrim.home_x")->count = 0;
    column_named(columns, "kinds.pilgrim.params.patience")->count = 0;
    ck_assert_int_eq(restore_edited(PILGRIMS), MUSTER_OK);
    const snapshot again = save();
    const column_list now = columns_of(again);
    ck_assert_mem_eq(column_named(now, "rows.pilgrim.home_x")->values,
                     column_named(now, "rows.x")->values, 3 * sizeof(float));
    ck_assert_mem_eq(column_named(now, "rows.pilgrim.home_y")->values,
                     column_named(columns, "rows.pilgrim.home_y")->values, 3 * sizeof(float));
    ck_assert_mem_eq(column_named(now, "kinds.pilgrim.params.patience")->values, &(float){1000},
                     sizeof(float));
    free(now.items);
    free(again.bytes);
}
END_TEST

static const struct {
    const char *name;
    muster_stored_type type;
    uint8_t top_byte; /* Of its first value, unless it is 0. */
    const char *scenario, *words;
} misfits[] = {
    {"groups.kind", MUSTER_STORED_TEXT, 'm', PILGRIMS,
     "of kind 'milgrim', which this musterd lacks"},
    {"rows.pilgrim.homeward", MUSTER_STORED_FLOAT, 0, PILGRIMS,
     "another type of value in 'rows.pilgrim.homeward'"},
    {"kinds.pilgrim.memory_layout", MUSTER_STORED_U32, 1, PILGRIMS,
     "kind 'pilgrim' as it was, but its MUSTER_MEMORY_LAYOUT has changed"},
    {"kinds.pilgrim.roams", MUSTER_STORED_BOOL, 1, PILGRIMS, "its MUSTER_ROAMS has changed"},
    {"kinds.pilgrim.params.brakes", MUSTER_STORED_FLOAT, 0x43, PILGRIMS,
     "has 256 for 'brakes', which kind 'pilgrim' does not allow"},
    {"course.tick", MUSTER_STORED_U32, 0, PILGRIMS "dt: 0.1", "other steps of time than its"},
    {"course.tick", MUSTER_STORED_U32, 0, PILGRIMS "exits: {east: " EAST_EXIT "}", "other exits"},
    {"course.tick", MUSTER_STORED_U32, 0, "plan: POLYGON ((0 0, 90 0, 90 6, 0 6, 0 0))",
     "other floors"},
};

START_TEST(what_no_longer_fits_is_named)
{
    save_pilgrims();
    column *changed = column_named(columns, misfits[_i].name);
    changed->type = misfits[_i].type;
    if (misfits[_i].top_byte)
        changed->values[changed->width - 1] = misfits[_i].top_byte;
    assert_refusal(restore_edited(misfits[_i].scenario), MUSTER_INVALID, misfits[_i].words);
}
END_TEST

static snapshot read_fixture(const play *script)
{
    enum { ROOM = 1 << 20 };
    char path[1024];
    snprintf(path, sizeof path, FIXTURES "/%s.snapshot", script->name);
    FILE *file = fopen(path, "rb");
    if (!file && (file = fopen(path, "wb"))) {
        stored = save_midway(script);
        fwrite(stored.bytes, 1, stored.size, file);
        fclose(file);
        ck_abort_msg("%s was missing, and has been written; commit it", path);
    }
    ck_assert_msg(file, "%s is missing", path);
    snapshot fixture = {muster_alloc(ROOM, 1), 0};
    fixture.size = fread(fixture.bytes, 1, ROOM, file);
    fclose(file);
    return fixture;
}

/* A column that was renamed by mistake would be passed over without a word. The fixtures are what
 * save_midway gave in the first release, and are never written again. */
START_TEST(all_that_the_first_release_stored_is_read)
{
    stored = read_fixture(&plays[_i]);
    columns = columns_of(stored);
    ck_assert_msg(try_to_restore(plays[_i].scenario, stored) == MUSTER_OK, "%s", refusal.message);
    const snapshot again = save();
    const column_list now = columns_of(again);
    for (const column *then = columns.items; then < columns.items + columns.count; then++) {
        const column *kept = column_named(now, then->name);
        const bool is_up_to_a_kind = strstr(then->name, ".walker.") ||
                                     strstr(then->name, ".range") ||
                                     strstr(then->name, "own_columns");
        if (!is_up_to_a_kind &&
            (!kept || kept->count != then->count ||
             memcmp(kept->values, then->values, then->count * then->width) != 0))
            ck_abort_msg("'%s' is lost", then->name);
    }
    run_until(progress().time_s + 2);
    free(now.items);
    free(again.bytes);
}
END_TEST

void add_release_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, forget);
    tcase_add_test(tests, order_and_unknown_columns_do_not_matter_and_nobody_is_drawn_again);
    tcase_add_test(tests, a_kinds_new_column_is_set_up_and_its_new_parameter_has_the_default);
    tcase_add_loop_test(tests, what_no_longer_fits_is_named, 0, MUSTER_COUNT_OF(misfits));
    tcase_add_loop_test(tests, all_that_the_first_release_stored_is_read, 0, PLAY_COUNT);
}
