#include <math.h>
#include <stdio.h>
#include <string.h>
#include <uchar.h>

#include "tests/unit/scenario/reading.h"

START_TEST(reads_every_key)
{
    muster_scenario *read =
        read_well("format: 1\n"
                  "seed: 18446744073709551615\n"
                  "dt: 0.02\n" ROOM "record: {fps: 2.5}\n"
                  "exits:\n"
                  "  side: {shape: 'LINESTRING (30 2, 30 3)', max_flow: 0.9}\n"
                  "places:\n"
                  "  <script>: {shape: 'POLYGON ((20 0, 28 0, 28 4, 20 0))', capacity: 40}\n"
                  "doors:\n"
                  "  lobby: LINESTRING (10 4, 10 6)\n"
                  "groups:\n"
                  "  - name: staff\n"
                  "    kind: runner\n"
                  "    count: 120\n"
                  "    area: POLYGON ((12 0, 20 0, 20 10, 12 0))\n"
                  "    radius: 0.2\n"
                  "    premovement: {uniform: [5, 30]}\n"
                  "    params: {time_gap: 0.9}\n"
                  "    goal: <script>\n"
                  "events:\n"
                  "  - {at: 20, alarm: true}\n"
                  "  - {at: 90, open: side}\n"
                  "  - {at: 45, close: lobby}\n",
                  NULL);
    ck_assert(read->seed == UINT64_MAX && read->dt == 0.02 && read->record_fps == 2.5);
    ck_assert(read->await_alarm && read->plan_source.line == 4);

    const muster_site *sites = read->sites.items;
    ck_assert_uint_eq(read->sites.count, 3);
    ck_assert(sites[0].type == MUSTER_EXIT && sites[0].max_flow == 0.9);
    ck_assert(sites[1].type == MUSTER_PLACE && sites[1].capacity == 40);
    ck_assert(sites[2].type == MUSTER_DOOR && sites[2].source.line == 11);
    ck_assert_str_eq(sites[1].name, "<script>");
    assert_shape(sites[0].shape, "LINESTRING (30 2, 30 3)");

    const muster_group *staff = read->groups.items;
    ck_assert_str_eq(staff->kind, "runner");
    ck_assert(staff->count == 120 && staff->goal == 1 && area_of(staff->area) == 40);
    ck_assert(staff->radius.a == 0.2 && staff->premovement.min == 5);
    ck_assert_str_eq(staff->params.items[0].name, "time_gap");
    ck_assert(staff->params.items[0].value == 0.9 && staff->params.items[0].source.line == 19);

    const muster_event *events = read->events.items;
    ck_assert(events[0].type == MUSTER_ALARM && events[0].at == 20);
    ck_assert(events[1].type == MUSTER_OPEN && events[1].at == 90 && events[1].site == 0);
    ck_assert(events[2].type == MUSTER_CLOSE && events[2].at == 45 && events[2].site == 2);
    muster_scenario_destroy(read);
}
END_TEST

START_TEST(fills_in_defaults)
{
    muster_scenario *read = read_well(
        ROOM "exits:\ngroups: [{count: 1}, {count: 1e3}, {count: 2.0, name: group2}]\n---\n", NULL);
    const muster_group *groups = read->groups.items;
    ck_assert(read->seed == 0 && read->dt == 0.05 && read->record_fps == 10 && !read->await_alarm);
    ck_assert(groups->speed.a == 1.34 && groups->radius.a == 0.15 && groups->premovement.max == 0);
    ck_assert(groups->goal == MUSTER_ANY_EXIT && !groups->area && !groups->people);
    ck_assert_str_eq(groups[0].kind, "walker");
    ck_assert_str_eq(groups[0].name, "group1");
    ck_assert_str_eq(groups[1].name, "group3");
    ck_assert(groups[1].count == 1000 && groups[2].count == 2);
    muster_scenario_destroy(read);
}
END_TEST

START_TEST(merges_with_own_keys_first_then_earlier_ones)
{
    muster_scenario *read = read_well(ROOM "groups:\n"
                                           "  - &a {name: a, count: 1, speed: &slow 0.5}\n"
                                           "  - &b {name: b, count: 2, speed: 2, radius: 0.3}\n"
                                           "  - {<<: [*a, *b], name: c, premovement: *slow}\n",
                                      NULL);
    const muster_group *merged = &read->groups.items[2];
    ck_assert_str_eq(merged->name, "c");
    ck_assert(merged->count == 1 && merged->speed.a == 0.5 && merged->radius.a == 0.3);
    ck_assert(merged->premovement.a == 0.5);
    muster_scenario_destroy(read);
}
END_TEST

#define SAVED(mark, end, name) \
    mark "plan: POLYGON ((0 0, 3 0, 3 1, 0 0))" end "groups:" end "- {count: 1, name: " name "}"
#define BYTES(literal)                                                          \
    {                                                                           \
        "s.yaml", (const char *)(literal), sizeof(literal) - sizeof(*(literal)) \
    }

static const muster_file saved_forms[] = {
    BYTES(SAVED("\xEF\xBB\xBF", "\r\n", "Süd€")),
    BYTES(SAVED("", "\r", "Süd€") "\r\x1A"),
    BYTES(SAVED("", "\n", "S\374d\200")),
    BYTES(SAVED("", "\n", "\u00A0Süd€")),
    BYTES(SAVED(u"\uFEFF", "\r\n", "Süd€")),
    BYTES(SAVED(u"", "\n", "Süd€")),
    BYTES("{\n\t\"plan\": \"POLYGON ((0 0, 3 0, 3 1, 0 0))\",\n"
          "\t\"groups\": [{\"count\":1,\"name\":\"S\\u00fcd€\"}]}"),
};

static void assert_reads_as_clean(muster_file file)
{
    muster_scenario *read;
    muster_error error;
    assert_ok(muster_scenario_read(file, (muster_files){0}, &read, &error));
    ck_assert_str_eq(read->groups.items[0].name, "Süd€");
    ck_assert_int_eq(read->groups.items[0].source.line, 3);
    muster_scenario_destroy(read);
}

START_TEST(reads_any_saved_form)
{
    assert_reads_as_clean(saved_forms[_i]);
}
END_TEST

START_TEST(reads_utf16_in_the_other_byte_order)
{
    char16_t text[] = SAVED(u"\uFEFF", "\n", "Süd€");
    for (size_t i = 0; i < MUSTER_COUNT_OF(text); i++)
        text[i] = __builtin_bswap16(text[i]);
    assert_reads_as_clean((muster_file)BYTES(text));
}
END_TEST

#define GROUP(words) ROOM SITES "groups:\n  - {" words "}\n"
#define TUNE(keys) GROUP("count: 1") "tune: {" keys "}"
#define EVENT(words) ROOM SITES "events:\n  - {" words "}\n"
#define FORTY "üüüüüüüüüüüüüüüüüüüü"

static const fault faults[] = {
    {"", "s.yaml:1: ", "must be a mapping"},
    {"seed: 1", "s.yaml:1: ", "add 'plan'"},
    {"\nplan: gone (1).wkt", "s.yaml:2: ", "cannot read 'gone (1).wkt': No such file"},
    {"plan: [1, 2]", "s.yaml:1: ", "WKT or a file's name, not a list"},
    {ROOM "exits:\n\tmain: x", "s.yaml:3: ", "not tabs"},
    {ROOM "groups: [{count: 1}\nseed: 2", "s.yaml:3: ", "from line 2"},
    {ROOM "seed: 1\nseed: 2", "s.yaml:3: ", "already given on line 2"},
    {ROOM "---\nseed: 1", "s.yaml:3: ", "second YAML document"},
    {ROOM "seed: !include x", "s.yaml:2: ", "tag"},
    {ROOM "seed: *x", "s.yaml:2: ", "'&x'"},
    {ROOM "groups: &x [*x]", "s.yaml:2: ", "refers to nothing"},
    {ROOM "<<: 3", "s.yaml:2: ", "merges mappings only"},
    {ROOM "[a]: 3", "s.yaml:2: ", "where a key belongs"},
    {ROOM "# \x1B[2J", "s.yaml:2: ", "control character"},
    {ROOM "exit: {}", "s.yaml:2: ", "did you mean 'exits'?"},
    {ROOM "novelty: 1\nformat: 2", "s.yaml:3: ", "only format"},
    {"floors: {}", "s.yaml:1: ", "'floors' is empty"},
    {ROOM "seed: -1", "s.yaml:2: ", "whole number"},
    {ROOM "seed: 18446744073709551616", "s.yaml:2: ", "whole number"},
    {ROOM "dt: .nan", "s.yaml:2: ", "plain number"},
    {ROOM "dt: nan", "s.yaml:2: ", "plain number"},
    {ROOM "dt: 0,05", "s.yaml:2: ", "plain number"},
    {ROOM "dt: 0", "s.yaml:2: ", "from 0.001 to 0.25 s"},
    {ROOM "record: {fps: 0}", "s.yaml:2: ", "frames a second"},
    {ROOM "await_alarm: maybe", "s.yaml:2: ", "true or false"},
    {ROOM "exits: [a]", "s.yaml:2: ", "must be a mapping"},
    {ROOM "exits: {a: {max_flow: 1}}", "s.yaml:2: ", "add 'shape'"},
    {ROOM "exits: {a: {capacity: 1}}", "s.yaml:2: ", "unknown key 'capacity'"},
    {ROOM "exits: {a: LINESTRING (0 0, 0 1)}", "s.yaml:2: ", "put the whole shape in quotes"},
    {ROOM "exits: {'': x}", "s.yaml:2: ", "name is empty"},
    {ROOM "exits: {a: 'LINESTRING (0 0, 0 1)'}\ndoors: {a: x}", "s.yaml:3: ", "an exit on line 2"},
    {ROOM "groups: {count: 1}", "s.yaml:2: ", "must be a list"},
    {ROOM "obstacles: [{point: [1]}]", "s.yaml:2: ", "write [x, y]"},
    {ROOM "obstacles: [{cottage: [1, 0.5]}]", "s.yaml:2: ", "in whole cells"},
    {ROOM "obstacles: [{wall: [1, 1]}]", "s.yaml:2: ", "two cells"},
    {ROOM "obstacles: [{wall: [[0, 0], [1, 1]]}]", "s.yaml:2: ", "along a row or a column"},
    {ROOM "obstacles: [{point: [-1, 0]}]", "s.yaml:2: ", "outside the plan"},
    {ROOM "obstacles: [{cotage: [1, 1]}]", "s.yaml:2: ", "did you mean 'cottage'"},
    {GROUP("count: 1, first: 1"), "s.yaml:6: ", "rows of 'positions'"},
    {GROUP("name: a"), "s.yaml:6: ", "add one of: count, positions"},
    {GROUP("count: 1, positions: data"), "s.yaml:6: ", "keep one"},
    {GROUP("positions: data, area: data"), "s.yaml:6: ", "remove 'area'"},
    {GROUP("count: 1, area: "), "s.yaml:6: ", "not empty"},
    {GROUP("count: 1.5"), "s.yaml:6: ", "whole number"},
    {GROUP("count: 1.000"), "s.yaml:6: ", "plain digits"},
    {GROUP("count: 1,000"), "s.yaml:6: ", "a comma cuts '000'"},
    {GROUP("count:1"), "s.yaml:6: ", "space after the colon"},
    {GROUP("count: 20000000") "  - count: 1", "s.yaml:7: ", "over 20000000 people"},
    {GROUP("count: 1, name: a") "  - {count: 1, name: a}", "s.yaml:7: ", "group on line 6"},
    {GROUP("count: 1, name: \"a\\0b\""), "s.yaml:6: ", "control character"},
    {GROUP("count: 1, name: \"a\\x9Bb\""), "s.yaml:6: ", "control character"},
    {GROUP("count: 1, name: \"a\\nb\""), "s.yaml:6: ", "line break"},
    {GROUP("count: 1, name: a" FORTY FORTY FORTY FORTY), "s.yaml:6: ", "ü...' is too long"},
    {GROUP("count: 1, goal: mian"), "s.yaml:6: ", "did you mean 'main'?"},
    {GROUP("count: 1, goal: lobby"), "s.yaml:6: ", "'lobby' is a door"},
    {GROUP("count: 1, params: {gap: {uniform: [1, 2]}}"), "s.yaml:6: ", "plain number"},
    {EVENT("alarm: true"), "s.yaml:6: ", "add 'at'"},
    {EVENT("at: -1, alarm: true"), "s.yaml:6: ", "from 0 to"},
    {EVENT("at: 1, alarm: false"), "s.yaml:6: ", "'alarm: true'"},
    {EVENT("at: 1, close: main, open: main"), "s.yaml:6: ", "keep one"},
    {EVENT("at: 1, close: Süd"), "s.yaml:6: ", "is a place"},
    {EVENT("at: 1, alarm: true") "await_alarm: false", "s.yaml:7: ", "remove this line"},
    {TUNE("for: time"), "s.yaml:7: ", "names nothing to vary"},
    {TUNE("parms: {}"), "s.yaml:7: ", "did you mean 'params'?"},
    {TUNE("params: {gap: 1}"), "s.yaml:7: ", "as in [0.5, 1.5]"},
    {TUNE("params: {gap: [1, wide]}"), "s.yaml:7: ", "'gap' must be a plain number"},
    {TUNE("params: {gap: [1, 1]}"), "s.yaml:7: ", "low below high"},
    {TUNE("params: {gap: [1, 2]}, for: speed"), "s.yaml:7: ", "time, collisions or {flow"},
    {TUNE("params: {gap: [1, 2]}, for: {flow: 1}"), "s.yaml:7: ", "its door or exit"},
    {TUNE("params: {gap: [1, 2]}, for: {flow: 0, at: main}"), "s.yaml:7: ", "persons a second"},
    {TUNE("params: {gap: [1, 2]}, for: {flow: 1, at: Süd}"), "s.yaml:7: ", "is a place"},
    {TUNE("params: {gap: [1, 2]}, kind: orca"), "s.yaml:7: ", "no group is of kind 'orca'"},
    {GROUP("count: 1") "  - {count: 1, kind: orca}\ntune: {params: {gap: [1, 2]}}",
     "s.yaml:8: ", "several kinds"},
    {ROOM "tune: {params: {gap: [1, 2]}}", "s.yaml:2: ", "nobody to tune"},
};

START_TEST(names_place_and_mend)
{
    assert_refused(faults[_i].text, NULL, faults[_i].place, faults[_i].words);
}
END_TEST

START_TEST(bounds_nesting_and_aliases)
{
    char text[4096] = {0};
    memset(text, '[', sizeof text - 1);
    assert_refused(text, NULL, "s.yaml:1: ", "nested over");

    int length = snprintf(text, sizeof text, "- &a0 [x]\n");
    for (int i = 0; i < 60; i++)
        length += snprintf(text + length, sizeof text - (size_t)length, "- &a%d [*a%d, *a%d]\n",
                           i + 1, i, i);
    assert_refused(text, NULL, "s.yaml:", "aliases written out");
}
END_TEST

START_TEST(reads_a_group_or_an_event_alone)
{
    muster_scenario *read = read_well(ROOM SITES, NULL);
    muster_files none = {0};
    muster_error error;
    muster_group group;
    assert_ok(
        muster_group_read(read, file_of("g", "{count: 20, goal: Süd}"), none, &group, &error));
    ck_assert(group.count == 20 && group.goal == 1 && !*group.name);
    muster_group_release(&group);
    ck_assert_int_eq(muster_group_read(read, file_of("g", "{positions: x}"), none, &group, &error),
                     MUSTER_INVALID);
    ck_assert_ptr_nonnull(strstr(error.message, "g:1: cannot read 'x'"));

    muster_event event;
    assert_ok(muster_event_read(read, file_of("e", "{close: lobby}"), &event, &error));
    ck_assert(event.type == MUSTER_CLOSE && event.site == 2 && isnan(event.at));
    muster_scenario_destroy(read);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, reads_every_key);
    tcase_add_test(tests, fills_in_defaults);
    tcase_add_test(tests, merges_with_own_keys_first_then_earlier_ones);
    tcase_add_loop_test(tests, reads_any_saved_form, 0, MUSTER_COUNT_OF(saved_forms));
    tcase_add_test(tests, reads_utf16_in_the_other_byte_order);
    tcase_add_loop_test(tests, names_place_and_mend, 0, MUSTER_COUNT_OF(faults));
    tcase_add_test(tests, bounds_nesting_and_aliases);
    tcase_add_test(tests, reads_a_group_or_an_event_alone);
}
