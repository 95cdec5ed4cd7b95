#include <math.h>
#include <stdbool.h>

#include "base/density.h"
#include "base/memory.h"
#include "tests/unit/unit.h"

/* Rooms lie at an angle, and as far out as a plan in UTM. */
typedef struct {
    double angle, x, y;
} pose;

static muster_density_point put(pose at, double x, double y)
{
    return (muster_density_point){at.x + x * cos(at.angle) - y * sin(at.angle),
                                  at.y + x * sin(at.angle) + y * cos(at.angle)};
}

static pose any_pose(uint64_t *seed)
{
    return (pose){unit_random(seed, 0, 7), unit_random(seed, -5e5, 5e5), unit_random(seed, 0, 5e6)};
}

/* Two rooms of this size, one above the other, with 2 cm of wall between them. */
static muster_density *two_rooms(pose at, double length, double width)
{
    muster_density_wall walls[8];
    for (int i = 0; i < 8; i++) {
        const double xs[] = {0, length, length, 0, 0}, ys[] = {0, 0, width, width, 0};
        const double y = i < 4 ? 0 : width + 0.02;
        walls[i] = (muster_density_wall){put(at, xs[i % 4], y + ys[i % 4]),
                                         put(at, xs[i % 4 + 1], y + ys[i % 4 + 1])};
    }
    return muster_density_create(walls, MUSTER_COUNT_OF(walls));
}

static void add(muster_density *density, pose at, double x, double y)
{
    muster_density_point point = put(at, x, y);
    muster_density_add(density, point.x, point.y);
}

typedef struct {
    double least, most, area_m2;
} spread;

/* Of the first room's spots, or of the second's. */
static spread read_room(muster_density *density, pose at, double width, bool second)
{
    size_t count;
    const muster_density_reading *readings = muster_density_read(density, &count);
    spread found = {INFINITY, 0, 0};
    for (size_t i = 0; i < count; i++) {
        muster_density_point spot = muster_density_locate(density, readings[i].spot);
        if (((spot.y - at.y) * cos(at.angle) - (spot.x - at.x) * sin(at.angle) > width) == second)
            found = (spread){fmin(found.least, readings[i].per_m2),
                             fmax(found.most, readings[i].per_m2), found.area_m2 + 0.25};
    }
    return found;
}

static void fill(muster_density *density, pose at, double y, int ranks, int files, double gap)
{
    for (int rank = 0; rank < ranks; rank++)
        for (int file = 0; file < files; file++)
            add(density, at, (rank + 0.5) * gap, y + (file + 0.5) * gap);
}

START_TEST(an_even_crowd_reads_true_in_the_open_along_walls_and_in_corners)
{
    uint64_t seed = (uint64_t)_i + 1;
    const int files[] = {2, 3, 5, 20}, ranks = 40, across = files[_i % 4];
    const double per_m2 = unit_random(&seed, 3, 6), gap = 1 / sqrt(per_m2);
    const pose at = _i < 4 ? (pose){0} : any_pose(&seed);
    muster_density *density = two_rooms(at, ranks * gap, across * gap);
    for (int pass = 0; pass < 2; pass++) {
        fill(density, at, 0, ranks, across, gap);
        if (pass) /* Those behind the wall must not add to it. */
            fill(density, at, across * gap + 0.02, ranks, across, gap);
        spread room = read_room(density, at, across * gap, false);
        ck_assert_double_eq_tol(room.least, per_m2, 0.04 * per_m2);
        ck_assert_double_eq_tol(room.most, per_m2, 0.04 * per_m2);
        ck_assert_double_ge(room.area_m2, 0.75 * ranks * across / per_m2);
    }
    fill(density, at, 0, ranks, across, gap);
    ck_assert_double_eq(read_room(density, at, across * gap, true).area_m2, 0);
    muster_density_destroy(density);
}

START_TEST(two_people_in_a_nook_are_no_congestion)
{
    muster_density *density = two_rooms((pose){0}, 0.6, 0.3);
    add(density, (pose){0}, 0.15, 0.15);
    add(density, (pose){0}, 0.45, 0.15);
    spread nook = read_room(density, (pose){0}, 0.3, false);
    ck_assert_double_gt(nook.most, 3);
    ck_assert_double_lt(nook.most, MUSTER_CONGESTED_PER_M2);
    muster_density_destroy(density);
}

START_TEST(a_wall_parts_neighbours)
{
    muster_density *density = two_rooms((pose){0}, 10, 2);
    fill(density, (pose){0}, 0, 20, 4, 0.5);
    fill(density, (pose){0}, 2.02, 20, 4, 0.5);
    muster_density_add(density, 1e9, NAN);
    size_t count, parted = 0;
    const muster_density_reading *readings = muster_density_read(density, &count);
    ck_assert_uint_eq(count, 160);
    for (size_t i = 0; i < count; i++) {
        muster_density_point at = muster_density_locate(density, readings[i].spot);
        uint32_t above = muster_density_neighbour(density, readings[i].spot, 0, 1);
        parted += above == MUSTER_NO_SPOT;
        if (above != MUSTER_NO_SPOT)
            ck_assert_double_eq_tol(muster_density_locate(density, above).y, at.y + 0.5, 1e-9);
    }
    ck_assert_uint_eq(parted, 40);
    muster_density_destroy(density);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_even_crowd_reads_true_in_the_open_along_walls_and_in_corners, 0,
                        40);
    tcase_add_test(tests, two_people_in_a_nook_are_no_congestion);
    tcase_add_test(tests, a_wall_parts_neighbours);
}
