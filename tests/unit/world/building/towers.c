/* Random small buildings: turned, far from the origin, with stairs in the open and on the walls. */
#include <stdarg.h>

#include "tests/unit/world/building/landings.h"

enum { TOWERS = 16, PEOPLE_A_FLOOR = 12 };

static const double LENGTH_M = 18, BREADTH_M = 9;

typedef struct {
    uint64_t seed;
    double angle, offset;
    char text[8192];
} draft;

__attribute__((format(printf, 2, 3))) static void add(draft *self, const char *format, ...)
{
    const size_t used = strlen(self->text);
    va_list values;
    va_start(values, format);
    vsnprintf(self->text + used, sizeof self->text - used, format, values);
    va_end(values);
}

static double draw(draft *self, double low, double high)
{
    return unit_random(&self->seed, low, high);
}

static void add_points(draft *self, const spot *points, size_t count)
{
    const double c = cos(self->angle), s = sin(self->angle);
    for (size_t i = 0; i < count; i++)
        add(self, "%s%.3f %.3f", i ? ", " : "", self->offset + c * points[i].x - s * points[i].y,
            10 * self->offset + s * points[i].x + c * points[i].y);
}

/* Each of the four ends on a floor keeps to a quarter of its own. */
static void add_end(draft *self, const char *which, int floor, int quarter)
{
    const bool east = quarter % 2, north = quarter / 2;
    const double half = draw(self, 0.45, 1.0), way = draw(self, 0, 3), angle = draw(self, 0, 7);
    spot middle = {east ? 13.5 : 4.5, north ? 6.5 : 2.5};
    spot run = {half * cos(angle), half * sin(angle)};
    if (way < 1) {
        middle.x = east ? LENGTH_M : 0;
        run = (spot){0, half};
    } else if (way < 2) {
        middle.y = north ? BREADTH_M : 0;
        run = (spot){half, 0};
    }
    add(self, "    %s: {floor: f%d, shape: 'LINESTRING (", which, floor);
    add_points(self,
               (spot[]){{middle.x - run.x, middle.y - run.y}, {middle.x + run.x, middle.y + run.y}},
               2);
    add(self, ")'}\n");
}

static void add_building(draft *self, int floors)
{
    add(self, "floors:\n");
    for (int floor = 0; floor < floors; floor++) {
        add(self, "  f%d: {level: %d, plan: 'POLYGON ((", floor, 2 * floor);
        add_points(self,
                   (spot[]){{0, 0}, {LENGTH_M, 0}, {LENGTH_M, BREADTH_M}, {0, BREADTH_M}, {0, 0}},
                   5);
        add(self, "))'}\n");
    }
    add(self, "stairs:\n");
    for (int floor = 1; floor < floors; floor++) {
        for (int side = 0; side < 2; side++) {
            add(self, "  s%d-%d:\n    length: %.2f\n", floor, side, draw(self, 2, 6));
            add_end(self, "top", floor, side);
            add_end(self, "bottom", floor - 1, 2 + side);
        }
    }
}

START_TEST(everyone_leaves_a_random_building_soundly)
{
    draft tower = {.seed = 1000 + (uint64_t)_i};
    tower.angle = _i % 4 ? draw(&tower, 0, 7) : 0;
    tower.offset = _i % 3 ? 500000 : 0;
    const int floors = 2 + _i % 3, way_out = (int)draw(&tower, 0, floors);
    const double dt = _i % 5 ? 0.05 : 0.2;
    add(&tower, "seed: %d\ndt: %g\n", _i, dt);
    add_building(&tower, floors);
    add(&tower, "exits: {out: {floor: f%d, shape: 'LINESTRING (", way_out);
    add_points(&tower, (spot[]){{8, 0.001}, {10, 0.001}}, 2);
    add(&tower, ")'}}\ngroups:\n");
    for (int floor = 0; floor < floors; floor++)
        add(&tower,
            "  - {floor: f%d, count: %d, speed: {uniform: [0.8, 1.6]},"
            " radius: {uniform: [0.15, 0.17]}}\n",
            floor, PEOPLE_A_FLOOR);
    add(&tower, "events: [{at: %.1f, close: s%d-%d}]\n", draw(&tower, 0, 15),
        1 + (int)draw(&tower, 0, floors - 1), _i % 2);

    start(tower.text, NULL);
    const watch seen = watch_to_the_end();
    ck_assert_uint_eq(progress().collisions, 0);
    ck_assert_double_ge(seen.least_gap, 0.28);
    ck_assert_double_le(seen.longest_step, 1.6 * dt + 0.005);
    /* Two for each flight, two for turning back at the closing, and two for a push. */
    ck_assert_uint_le(seen.most_changes, 2 * (floors - 1) + 4);
    for (int floor = 1; floor < floors; floor++) {
        char west[16], east[16];
        snprintf(west, sizeof west, "s%d-0", floor);
        snprintf(east, sizeof east, "s%d-1", floor);
        const int beyond = PEOPLE_A_FLOOR * (floor > way_out ? floors - floor : floor);
        ck_assert_uint_eq(count_at(west) + count_at(east), beyond);
    }
}
END_TEST

void add_tower_tests(TCase *tests)
{
    tcase_add_loop_test(tests, everyone_leaves_a_random_building_soundly, 0, TOWERS);
}
