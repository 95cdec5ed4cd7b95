#include <stdio.h>
#include <string.h>

#include "tests/unit/scenario/reading.h"

#define BOX "(0 0, 4 0, 4 2, 0 2, 0 0)"
#define JSON_BOX "[[[0, 0], [4, 0], [4, 2], [0, 2], [0, 0]]]"
#define JSON_POLYGON(rings) "{\"type\": \"Polygon\", \"coordinates\": " rings "}"
#define FEATURE(geometry) "{\"type\": \"Feature\", \"geometry\": " geometry "}"
#define FEATURES(list) "{\"type\": \"FeatureCollection\", \"features\": [" list "]}"
#define MAP "type octile\nheight 2\nwidth 4\nmap\n"

static const char *const boxes[] = {
    "\xEF\xBB\xBF polygon((0 0,4 0,\r\n4 2,\t0 2,0 0))\r\n\r\n",
    "POLYGON Z ((0 0 3, 4 0 3, 4 2 3, 0 2 3, 0 0 3))",
    "POLYGON ((0 0 3, 4 0 3, 4 2 3, 0 2 3, 0 0 3))",
    "POLYGONM((0 0 1, 4 0 2, 4 2 3, 0 2 4, 0 0 5))",
    "SRID=25832;Polygon ZM ((0 0 1 1, 4 0 1 1, 4 2 1 1, 0 2 1 1, 0 0 1 1))",
    "POLYGON ((0 0, 0 0, +4.0 -0, 4e0 2., 0 .2E1, 0 0))",
    "MULTIPOLYGON (((0 0, 3 0, 3 2, 0 2, 0 0)), EMPTY, ((1 0, 4 0, 4 2, 1 2, 1 0)))",
    "MULTIPOLYGON ((" BOX "), (" BOX "))",
    "MULTIPOLYGON ((" BOX ", (1 1, 2 1, 2 1.5, 1 1)), ((1 1, 2 1, 2 1.5, 1 1)))",
    "GEOMETRYCOLLECTION (GEOMETRYCOLLECTION (POLYGON (" BOX ")), GEOMETRYCOLLECTION EMPTY)",
    "POLYGON ((0 0, 5 0, 5 2, 0 2, 0 0), (4 0, 5 0, 5 2, 4 2, 4 0))",
    "POLYGON ((0 0, 5 0, 5 2, 0 2, 0 0), (4 -1, 6 -1, 6 1.5, 4 1.5, 4 -1), (4 1, 6 1, 4 9, 4 1))",
    JSON_POLYGON("[[[0, 0, 9], [4, 0, 9], [4.0, 2, 9], [0, 2, 9], [0, 0, 9]]]"),
    FEATURE("{\"type\": \"MultiPolygon\", \"coordinates\": [" JSON_BOX "]}"),
    FEATURES(FEATURE("null") "," FEATURE(JSON_POLYGON(JSON_BOX))),
    "{\"type\": \"GeometryCollection\", \"geometries\": [" JSON_POLYGON(JSON_BOX) "]}",
    "type octile\r\nwidth 5\r\nheight 3\r\nmap\r\n..G.@\r\n.S..T \r\nWO@@@\r\n\r\n",
};

START_TEST(reads_one_plan_from_every_form)
{
    muster_scenario *read = read_well("plan: data", boxes[_i]);
    assert_shape(read->surfaces.items[0].plan, "POLYGON (" BOX ")");
    ck_assert_str_eq(read->plan_caution.message, "");
    muster_scenario_destroy(read);
}
END_TEST

START_TEST(a_hole_from_side_to_side_parts_the_plan)
{
    muster_scenario *read = read_well("plan: POLYGON (" BOX ", (1 0, 2 0, 2 2, 1 2, 1 0))", NULL);
    assert_shape(read->surfaces.items[0].plan,
                 "MULTIPOLYGON (((0 0, 1 0, 1 2, 0 2, 0 0)), ((2 0, 4 0, 4 2, 2 2, 2 0)))");
    muster_scenario_destroy(read);
}
END_TEST

START_TEST(sites_take_lines_from_any_format)
{
    muster_scenario *read = read_well(
        ROOM "doors: {pair: data}",
        "{\"type\": \"MultiLineString\", \"coordinates\": [[[1, 0], [1, 2]], [[3, 0], [3, 2]]]}");
    assert_shape(read->sites.items[0].shape, "MULTILINESTRING ((1 0, 1 2), (3 0, 3 2))");
    muster_scenario_destroy(read);
}
END_TEST

static const fault plan_faults[] = {
    {"", "data: ", "empty"},
    {"POLYGON EMPTY", "data: ", "empty"},
    {"0\nSECTION\n", "data:1: ", "must hold GeoJSON, a Moving AI map, or WKT"},
    {"POLYGON ((0 0,\n9 0,\n9 2,\n8 2,\n10 1,\n10 5,\n0 5,\n0 0))",
     "data:3: ", "the outline crosses or touches itself at (9 1.5)"},
    {"POLYGON (" BOX ",\n(1 1, 2 2, 2 1, 1 2, 1 1))", "data:2: ", "a hole crosses"},
    {"POLYGON (" BOX ",\n(4 0, 6 0, 4 2, 4 0))", "data:2: ", "hole at (4 0) lies outside"},
    {"POLYGON ((1 1, 2 1, 2 2, 1 1), " BOX ")", "data:1: ", "put its outline first"},
    {"POLYGON ((0 0, 4 0,\n4 2, 0 2))", "data:2: ", "ends at (0 2); repeat its first point"},
    {"POLYGON ((0 0, 4 0, 4 0, 0 0))", "data:1: ", "encloses nothing"},
    {"POLYGON (EMPTY)", "data:1: ", "no points"},
    {"POLYGON ((0 0,\n4 NaN, 4 2, 0 0))", "data:2: ", "at 'NaN, 4 2, 0 0))'; write a finite"},
    {"POLYGON ((0 0, 1e999 0, 4 2, 0 0))", "data:1: ", "finite number"},
    {"POLYGON ((0 0, 0x4 0, 4 2, 0 0))", "data:1: ", "finite number"},
    {"POLYGON ((0 0, 4.1.2, 4 2, 0 0))", "data:1: ", "finite number"},
    {"POLYGON ((0 0, 1e300 0, 4 2, 0 0))", "data:1: ", "too far"},
    {"POLYGON ((0 0, 4 0 4 2, 0 2, 0 0))", "data:1: ", "has 4 numbers, not 2"},
    {"POLYGON ((0 0, 4,5 0, 4 2, 0 0))", "data:1: ", "decimal points"},
    {"POLYGON (" BOX "\n", "data:1: ", "ends where ',' or ')' should follow"},
    {"POLYGON (" BOX ")\n, (1 1, 2 1, 2 2, 1 1))", "data:2: ", "follows the end of the WKT"},
    {"GEOMETRYCOLLECTION (POLYGON (" BOX "),\nLINESTRING (1 0, 1 2))", "data:2: ", "as its holes"},
    {"POLYGON ((0 0, 40000 0, 0 9000, 0 0))", "data: ", "millimetres"},
    {"SRID=3857;POLYGON (" BOX ")", "data:1: ", "Web Mercator"},
    {"{\"crs\": {\"properties\": {\"name\": \"urn:ogc:def:crs:EPSG::3857\"}}}",
     "data: ", "Mercator"},
    {JSON_POLYGON("[[[6.41, 50.9], [6.411, 50.9], [6.41, 50.901], [6.41, 50.9]]]"),
     "data: ", "longitude and latitude; project it to metres"},
    {JSON_POLYGON("\n[[[0, NaN]]]"), "data:2: ", "broken JSON"},
    {JSON_POLYGON("[[0, 0], [4, 0], [4, 2], [0, 0]]"), "data: ", "does not fit the type"},
    {FEATURES(FEATURE("null") "," FEATURE("{\"type\": \"Point\"}")),
     "data: feature 2: ", "'Point'"},
    {"{}", "data: ", "'type' is missing"},
    {"type octile\nheight 2\nmap\n", "data:3: ", "'width W'"},
    {"type octile\nheight 99999999999\n", "data:2: ", "from 1 to 8192"},
    {MAP "....\n...\n", "data:6: ", "3 cells, not 4"},
    {MAP "....\n", "data:5: ", "after 1 of 2 rows"},
    {MAP "....\n....\n....\n", "data:7: ", "over 2 rows"},
    {MAP "@@@@\nTTTT\n", "data: ", "no free cell"},
};

START_TEST(names_the_fault_in_a_plan_file)
{
    assert_refused("plan: data", plan_faults[_i].text, plan_faults[_i].place,
                   plan_faults[_i].words);
}
END_TEST

static const fault inline_faults[] = {
    {"\nplan: POLYGN (" BOX ")", "s.yaml:2: ", "write POLYGON"},
    {"\nplan: POLYGON ((0 0, 4 2, 4 0, 0 2, 0 0))", "s.yaml:2: ", "itself at (2 1)"},
    {ROOM "doors:\n a: POLYGON (" BOX ")", "s.yaml:3: ", "draw a LINESTRING"},
    {ROOM "places:\n a: LINESTRING (0 0, 1 1)", "s.yaml:3: ", "draw a POLYGON"},
    {ROOM "exits:\n a: LINESTRING (1 1, 1 1)", "s.yaml:3: ", "no length"},
    {ROOM "exits:\n a: GEOMETRYCOLLECTION (LINESTRING (0 0, 1 1), POLYGON (" BOX "))",
     "s.yaml:3: ", "mixes polygons and lines"},
};

START_TEST(names_the_fault_in_an_inline_shape)
{
    assert_refused(inline_faults[_i].text, NULL, inline_faults[_i].place, inline_faults[_i].words);
}
END_TEST

START_TEST(bounds_nesting)
{
    static const char opening[] = "GEOMETRYCOLLECTION(";
    size_t length = strlen(opening), size = 100000 * length;
    char *text = MUSTER_NEW(char, size + 1);
    for (size_t i = 0; i < size; i++)
        text[i] = opening[i % length];
    assert_refused("plan: data", text, "data:1: ", "nested over");
    free(text);
}
END_TEST

enum { SIDE = 12 };

/* The plan must be valid, and cover the free cells and nothing else. */
static void assert_covers(const GEOSGeometry *plan, bool is_free[SIDE][SIDE])
{
    GEOSContextHandle_t geos = muster_geos();
    const GEOSPreparedGeometry *prepared = GEOSPrepare_r(geos, plan);
    ck_assert_int_eq(GEOSisValid_r(geos, plan), 1);
    int free_cells = 0, wrong_cells = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            GEOSGeometry *middle = GEOSGeom_createPointFromXY_r(geos, x + 0.5, y + 0.5);
            wrong_cells += GEOSPreparedContains_r(geos, prepared, middle) != is_free[y][x];
            free_cells += is_free[y][x];
            muster_geos_destroy(middle);
        }
    }
    GEOSPreparedGeom_destroy_r(geos, prepared);
    ck_assert_int_eq(wrong_cells, 0);
    ck_assert_double_eq(area_of(plan), free_cells);
}

START_TEST(any_map_becomes_its_free_cells)
{
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        bool is_free[SIDE][SIDE];
        char text[512] = {0};
        int length =
            snprintf(text, sizeof text, "type octile\nheight %d\nwidth %d\nmap", SIDE, SIDE);
        double share = unit_random(&seed, 0.3, 0.95);
        for (int y = 0; y < SIDE; y++) {
            text[length++] = '\n';
            for (int x = 0; x < SIDE; x++) {
                is_free[y][x] = unit_random(&seed, 0, 1) < share;
                text[length++] = is_free[y][x] ? '.' : '@';
            }
        }
        muster_scenario *read = read_well("plan: data", text);
        assert_covers(read->surfaces.items[0].plan, is_free);
        muster_scenario_destroy(read);
    }
}
END_TEST

START_TEST(any_walls_are_taken_from_the_outline)
{
    uint64_t seed = 2;
    for (int round = 0; round < 200; round++) {
        bool is_free[SIDE][SIDE];
        memset(is_free, true, sizeof is_free);
        char text[512];
        int length = snprintf(text, sizeof text, "POLYGON ((0 0, %d 0, %d %d, 0 %d, 0 0)", SIDE,
                              SIDE, SIDE, SIDE);
        for (int wall = 0; wall < 4; wall++) {
            int left = (int)unit_random(&seed, 0, SIDE), low = (int)unit_random(&seed, 0, SIDE);
            int right = left + (int)unit_random(&seed, 1, 6);
            int high = low + (int)unit_random(&seed, 1, 6);
            length += snprintf(text + length, sizeof text - (size_t)length,
                               ", (%d %d, %d %d, %d %d, %d %d, %d %d)", left, low, right, low,
                               right, high, left, high, left, low);
            for (int y = low; y < high && y < SIDE; y++)
                for (int x = left; x < right && x < SIDE; x++)
                    is_free[y][x] = false;
        }
        snprintf(text + length, sizeof text - (size_t)length, ")");
        muster_scenario *read = read_well("plan: data", text);
        assert_covers(read->surfaces.items[0].plan, is_free);
        muster_scenario_destroy(read);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reads_one_plan_from_every_form, 0, MUSTER_COUNT_OF(boxes));
    tcase_add_test(tests, a_hole_from_side_to_side_parts_the_plan);
    tcase_add_test(tests, sites_take_lines_from_any_format);
    tcase_add_loop_test(tests, names_the_fault_in_a_plan_file, 0, MUSTER_COUNT_OF(plan_faults));
    tcase_add_loop_test(tests, names_the_fault_in_an_inline_shape, 0,
                        MUSTER_COUNT_OF(inline_faults));
    tcase_add_test(tests, bounds_nesting);
    tcase_add_test(tests, any_map_becomes_its_free_cells);
    tcase_add_test(tests, any_walls_are_taken_from_the_outline);
}
