/* Whatever a damaged file holds, it either gives a scenario that keeps the promises of scenario.h,
 * or a message that names a file and is safe to print. */
#include <locale.h>
#include <math.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "tests/unit/scenario/reading.h"

enum { ROUNDS = 4000, ROOM_FOR_TEXT = 2048 };

/* The data is damaged if there is any, and otherwise the scenario. */
static const struct {
    const char *text, *data;
} samples[] = {
    {ROOM SITES "groups:\n"
                "  - &a {name: a, count: 12, speed: {normal: [1.3, 0.2], min: 0.5}, goal: Süd}\n"
                "  - <<: *a\n    name: \"b\"\n    radius: {gamma: [9, 0.02]}\n    params: {k: 1}\n"
                "    exit_choice: nearest\n"
                "events: [{at: 2, alarm: true}, {at: 3, close: lobby}]\n",
     NULL},
    {ROOM SITES "zones: {smoke: {shape: data, speed_factor: 0.5, hazard: true, active: false}}\n"
                "events: [{at: 2, activate: smoke}, {at: 3, deactivate: smoke}]\n",
     "POLYGON ((1 1, 3 1, 3 3, 1 1))"},
    {ROOM SITES
     "profile: code\ngroups: [{count: 9, population: imo, premovement: imo-night,\n"
     "  party: 3, enter: {from: 5, rate: 0.5}, via: [{place: Süd, wait: {uniform: [1, 9]}}]}]\n"
     "events: [{at: 2, cap: main, max_flow: 0.5}, {at: 3, cap: lobby, max_flow: none}]\n",
     NULL},
    {"floors: {g: {plan: data, level: 0}, f: {plan: data, level: 3, obstacles: [{point: [1, "
     "1]}]}}\n"
     "stairs: {s: {top: {floor: f, shape: 'LINESTRING (3 2, 3 4)'}, length: 6,\n"
     "             bottom: {floor: g, shape: 'LINESTRING (9 2, 9 3.5)'}}}\n"
     "exits: {a: {floor: g, shape: 'LINESTRING (0 2, 0 4)'}}\n"
     "groups: [{count: 2, floor: f, stair_speed: {down: 0.8, up: {uniform: [0.4, 0.6]}}}]\n"
     "events: [{at: 2, close: s}]\n",
     "POLYGON ((0 0, 9 0, 9 6, 0 6, 0 0))"},
    {"plan: data", "SRID=1;GEOMETRYCOLLECTION (POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0),\n"
                   "(1 0, 2 0, 2 9, 1 9, 1 0), (4 4, 5 4, 5 5, 4 4)),\n"
                   "MULTIPOLYGON Z (((8 1 0, 12.5 1 0, 12 3 0, 8 1 0)), EMPTY))"},
    {ROOM "exits: {a: data}", "MULTILINESTRING ((0 0, 0 1), (3 0, 4 0, 4 1))"},
    {"plan: data", "{\"type\":\"Feature\",\"geometry\":{\"type\":\"Polygon\",\"coordinates\":\n"
                   "[[[0,0],[9,0],[9,9],[0,9],[0,0]],[[1,1],[2,1],[2,2],[1,1]]]}}"},
    {"plan: data", "type octile\nheight 4\nwidth 5\nmap\n.@...\n@.@..\n...@.\n.....\n"},
    {ROOM SITES "groups: [{positions: data}]",
     "x;y;start;speed;goal\n1,5;2;3;1;main\n\"4\";5;;;\"Süd\"\n\n6;7\n"},
};

static size_t pick(uint64_t *seed, size_t count)
{
    return (size_t)unit_random(seed, 0, (double)count);
}

/* Replaces a few bytes with nothing, any byte, a piece of syntax, or another part of the text. */
static size_t mutate(char *text, size_t size, uint64_t *seed)
{
    static const char *const pieces[] = {"0", "7",  "-",  ".", ",",  "(",   ")",     "[",
                                         "]", "{",  "}",  ":", "\"", "\n",  " ",     "*a",
                                         "~", "\\", "e9", "@", ";",  "\\e", "e-320", " EMPTY"};
    char piece[32] = {(char)pick(seed, 256)};
    size_t length = pick(seed, 2), at = pick(seed, size), way = pick(seed, 4);
    if (way == 0) {
        size_t from = pick(seed, size);
        length = pick(seed, size - from < sizeof piece ? size - from : sizeof piece);
        memcpy(piece, text + from, length);
    } else if (way > 1) {
        const char *chosen = pieces[pick(seed, MUSTER_COUNT_OF(pieces))];
        length = strlen(chosen);
        memcpy(piece, chosen, length + 1);
    }
    size_t cut = pick(seed, size - at < 3 ? size - at : 3);
    memmove(text + at + length, text + at + cut, size - at - cut);
    memcpy(text + at, piece, length);
    return size + length - cut;
}

static void assert_printable(const char *text)
{
    wchar_t wide[sizeof(muster_error)];
    size_t length = mbstowcs(wide, text, MUSTER_COUNT_OF(wide));
    ck_assert_msg(length != (size_t)-1, "not UTF-8: %s", text);
    size_t controls = 0;
    for (size_t i = 0; i < length; i++)
        controls += iswcntrl((wint_t)wide[i]) && wide[i] != '\t';
    ck_assert_msg(controls == 0, "not printable: %s", text);
}

static void assert_sound_shape(const GEOSGeometry *shape)
{
    ck_assert(GEOSisValid_r(muster_geos(), shape) == 1 && GEOSisEmpty_r(muster_geos(), shape) == 0);
    ck_assert_int_ne(GEOSGeomTypeId_r(muster_geos(), shape), GEOS_GEOMETRYCOLLECTION);
}

static void assert_sound_group(const muster_group *group, size_t site_count)
{
    assert_printable(group->name);
    ck_assert(group->goal >= MUSTER_ANY_EXIT && group->goal < (int)site_count);
    ck_assert(MUSTER_MIN_SPEED_M_S <= group->speed.min && group->speed.min <= group->speed.max);
    ck_assert(group->radius.min <= group->radius.max && group->radius.max <= MUSTER_MAX_RADIUS_M);
    for (size_t i = 0; group->people && i < group->count; i++)
        ck_assert(isfinite(group->people[i].x) && isfinite(group->people[i].y));
}

static void assert_sound(const muster_scenario *scenario)
{
    assert_sound_shape(scenario->surfaces.items[0].plan);
    ck_assert_double_gt(area_of(scenario->surfaces.items[0].plan), 0);
    for (size_t i = 0; i < scenario->sites.count; i++) {
        assert_printable(scenario->sites.items[i].name);
        assert_sound_shape(scenario->sites.items[i].shape);
    }
    for (size_t i = 0; i < scenario->groups.count; i++)
        assert_sound_group(&scenario->groups.items[i], scenario->sites.count);
}

static bool is_accepted(muster_file text, muster_file data)
{
    muster_scenario *scenario;
    muster_error error;
    muster_status status = muster_scenario_read(text, files_with(&data), &scenario, &error);
    if (status == MUSTER_OK) {
        assert_sound(scenario);
        muster_scenario_destroy(scenario);
        return true;
    }
    ck_assert_int_eq(status, MUSTER_INVALID);
    ck_assert(strncmp(error.message, "s.yaml:", 7) == 0 || strncmp(error.message, "data:", 5) == 0);
    assert_printable(error.message);
    return false;
}

START_TEST(damage_is_refused_or_harmless)
{
    ck_assert_ptr_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
    uint64_t seed = (uint64_t)_i;
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        muster_file text = file_of("s.yaml", samples[_i].text);
        muster_file data = file_of("data", samples[_i].data);
        muster_file *damaged = data.bytes ? &data : &text;
        char buffer[ROOM_FOR_TEXT];
        memcpy(buffer, damaged->bytes, damaged->size);
        for (int i = 0; i <= round % 3; i++)
            damaged->size = mutate(buffer, damaged->size, &seed);

        /* Of the exact size, so that AddressSanitizer sees a read past the end. */
        char *bytes = muster_copy(buffer, damaged->size, 1);
        damaged->bytes = bytes;
        accepted += is_accepted(text, data);
        free(bytes);
    }
    ck_assert(accepted > ROUNDS / 100 && accepted < ROUNDS);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, damage_is_refused_or_harmless, 0, MUSTER_COUNT_OF(samples));
}
