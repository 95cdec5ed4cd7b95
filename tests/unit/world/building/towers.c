/* Random small buildings: turned, far from the origin, with stairs in the open and on the walls. */
#include <stdarg.h>

#include "tests/unit/world/building/landings.h"

enum { TOWERS = 6, BUSY_TOWERS = 12, PEOPLE_A_FLOOR = 12 };

static const double LENGTH_M = 18, BREADTH_M = 9;

typedef struct {
    uint64_t seed;
    double angle, offset;
    int floors;
    char ends[3][2][2][120]; /* By storey, side, and top or bottom: its floor and line. */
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

static int pick(draft *self, int count)
{
    return (int)draw(self, 0, count);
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
    add(self, "    %s: {", which);
    const char *words = self->text + strlen(self->text);
    add(self, "floor: f%d, shape: 'LINESTRING (", floor);
    add_points(self,
               (spot[]){{middle.x - run.x, middle.y - run.y}, {middle.x + run.x, middle.y + run.y}},
               2);
    add(self, ")'");
    snprintf(self->ends[floor - !north][east][north], sizeof ***self->ends, "%s", words);
    add(self, "}\n");
}

static void add_box(draft *self, spot low, spot high)
{
    add(self, "'POLYGON ((");
    add_points(self, (spot[]){low, {high.x, low.y}, high, {low.x, high.y}, low}, 5);
    add(self, "))'");
}

static void add_exit(draft *self, const char *name, int floor, double y)
{
    add(self, "  %s: {floor: f%d, shape: 'LINESTRING (", name, floor);
    add_points(self, (spot[]){{8, y}, {10, y}}, 2);
    add(self, ")'}\n");
}

static void add_building(draft *self, int floors)
{
    add(self, "floors:\n");
    for (int floor = 0; floor < floors; floor++) {
        add(self, "  f%d: {level: %d, plan: ", floor, 2 * floor);
        add_box(self, (spot){0, 0}, (spot){LENGTH_M, BREADTH_M});
        add(self, "}\n");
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

static double dt_of(int number)
{
    return number % 5 ? 0.1 : 0.2;
}

static void begin(draft *self, int number)
{
    *self = (draft){.seed = 1000 + (uint64_t)number, .floors = 2 + number % 3};
    self->angle = number % 4 ? draw(self, 0, 7) : 0;
    self->offset = number % 7 > 1 ? 500000 : 0;
    add(self, "seed: %d\ndt: %g\n", number, dt_of(number));
    add_building(self, self->floors);
}

START_TEST(everyone_leaves_a_random_building_soundly)
{
    draft tower;
    begin(&tower, _i);
    const int floors = tower.floors, way_out = pick(&tower, floors);
    add(&tower, "exits:\n");
    add_exit(&tower, "out", way_out, 0.001);
    add(&tower, "groups:\n");
    for (int floor = 0; floor < floors; floor++)
        add(&tower,
            "  - {floor: f%d, count: %d, speed: {uniform: [0.8, 1.6]},"
            " radius: {uniform: [0.15, 0.17]}}\n",
            floor, PEOPLE_A_FLOOR);
    add(&tower, "events: [{at: %.1f, close: s%d-%d}]\n", draw(&tower, 0, 15),
        1 + pick(&tower, floors - 1), _i % 2);

    start(tower.text, NULL);
    const watch seen = watch_to_the_end();
    ck_assert_uint_eq(progress().collisions, 0);
    ck_assert_double_ge(seen.least_gap, 0.28);
    ck_assert_double_le(seen.longest_step, 1.6 * dt_of(_i) + 0.005);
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

/* Doors on the stairs' ends, a place in the middle, and zones anywhere. */
static void add_fittings(draft *self)
{
    add(self, "profile: %s\nexits:\n", pick(self, 3) ? "measured" : "code");
    add_exit(self, "south", pick(self, self->floors), 0.001);
    add_exit(self, "north", pick(self, self->floors), BREADTH_M - 0.001);
    add(self, "doors:\n");
    for (int side = 0; side < 2; side++)
        add(self, "  d%d: {%s}\n", side,
            self->ends[pick(self, self->floors - 1)][side][pick(self, 2)]);
    add(self, "places:\n  desk: {floor: f%d, shape: ", pick(self, self->floors));
    add_box(self, (spot){7, 2}, (spot){11, 7});
    add(self, "}\nzones:\n");
    for (int zone = 0; zone < 2; zone++) {
        const spot low = {draw(self, -2, 15), draw(self, -2, 6)};
        add(self, "  z%d: {floor: f%d, speed_factor: 0.6, hazard: %s, active: %s, shape: ", zone,
            pick(self, self->floors), pick(self, 4) ? "true" : "false", zone ? "true" : "false");
        add_box(self, low, (spot){low.x + draw(self, 3, 7), low.y + draw(self, 3, 7)});
        add(self, "}\n");
    }
}

static void add_people(draft *self)
{
    static const char *const habits[] = {
        "party: 3", "enter: {from: 2, rate: 1}", "via: [{place: desk, wait: 3}]",
        "premovement: {uniform: [0, 9]}", "stair_speed: {down: 1, up: 0.8}"};
    static const char *const goals[] = {"goal: south", "goal: desk", "exit_choice: nearest",
                                        "exit_choice: quickest", "exit_choice: quickest"};
    add(self, "groups:\n");
    for (int group = 0; group < 3; group++) {
        add(self, "  - {name: g%d, floor: f%d, count: %d, speed: {uniform: [1, 1.6]}, %s", group,
            pick(self, self->floors), PEOPLE_A_FLOOR, goals[pick(self, MUSTER_COUNT_OF(goals))]);
        for (size_t habit = 0; habit < MUSTER_COUNT_OF(habits); habit++)
            if (pick(self, 3) == 0)
                add(self, ", %s", habits[habit]);
        add(self, "}\n");
    }
}

/* Whatever closes opens again, so that all can get out. */
static void add_events(draft *self)
{
    char stair[16];
    snprintf(stair, sizeof stair, "s%d-%d", 1 + pick(self, self->floors - 1), pick(self, 2));
    add(self, "events:\n  - {at: %.1f, cap: %s, max_flow: 0.6}\n", draw(self, 0, 15), stair);
    const char *const sites[] = {stair, "s1-0", "d0", "d1", "north"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(sites); i++) {
        const double at = draw(self, 0, 25);
        if (pick(self, 2))
            add(self, "  - {at: %.1f, close: %s}\n  - {at: %.1f, open: %s}\n", at, sites[i],
                at + draw(self, 1, 15), sites[i]);
    }
    add(self, "  - {at: %.1f, activate: z0}\n", draw(self, 0, 20));
    if (pick(self, 2))
        add(self, "  - {at: %.1f, alarm: true}\n", draw(self, 0, 15));
    if (pick(self, 2))
        add(self, "  - {at: %.1f, send: g0, to: north}\n", draw(self, 0, 25));
}

/* Halts those who are on a stair at 10 s, and 5 s later removes every third and lets the rest go.
 */
static void meddle(void)
{
    const uint64_t tick = progress().steps;
    if (tick == muster_world_tick_at(world, 10)) {
        for (uint32_t id = 0; id < progress().agents; id++)
            if (state_of(id) == MUSTER_ACTIVE && surface_of(id)[0] == 's')
                change(id, MUSTER_SUSPEND);
        ck_assert_int_eq(spawn("{floor: f1, count: 4}", NULL), MUSTER_OK);
    }
    if (tick == muster_world_tick_at(world, 15))
        for (uint32_t id = 0; id < progress().agents; id++)
            if (state_of(id) == MUSTER_SUSPENDED)
                change(id, id % 3 ? MUSTER_RESUME : MUSTER_DESTROY);
}

START_TEST(a_building_where_everything_happens_empties_and_counts_truly)
{
    draft tower;
    begin(&tower, _i);
    add_fittings(&tower);
    add_people(&tower);
    add_events(&tower);
    start(tower.text, NULL);
    const watch seen = watch_and_meddle(meddle);
    ck_assert_uint_eq(progress().collisions, 0);
    ck_assert_double_ge(seen.least_gap, 0.27);
    ck_assert_double_le(seen.longest_step, 1.6 * dt_of(_i) + 0.005);
    ck_assert_uint_eq(count_at("south") + count_at("north") + count_at("desk") + progress().removed,
                      progress().agents);
    const muster_scenario *scenario = muster_world_scenario(world);
    for (size_t i = 0; i < scenario->stairs.count; i++) {
        /* A door on its end makes a stair's passage final at once. */
        const uint32_t counted = progress().site_counts[scenario->stairs.items[i].site];
        ck_assert_uint_ge(counted, seen.passages[i]);
        ck_assert_uint_le(counted, seen.passages[i] + 2 * seen.about_turns[i]);
    }
}
END_TEST

void add_tower_tests(TCase *tests)
{
    tcase_add_loop_test(tests, everyone_leaves_a_random_building_soundly, 0, TOWERS);
    tcase_add_loop_test(tests, a_building_where_everything_happens_empties_and_counts_truly, 0,
                        BUSY_TOWERS);
}
