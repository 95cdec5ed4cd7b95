/* Shrinking a plan of many holes piece by piece, against shrinking it whole, and what else
 * shrinking must keep. */
#include "tests/unit/unit.h"
#include "world/geometry/piecewise.h"
#include "world/geometry/shapes.h"

enum { SIDE = 34 };

static GEOSGeometry *ring_of(const double corners[3][2])
{
    GEOSCoordSequence *ring = GEOSCoordSeq_create_r(muster_geos(), 4, 2);
    for (unsigned i = 0; i < 4; i++)
        GEOSCoordSeq_setXY_r(muster_geos(), ring, i, corners[i % 3][0], corners[i % 3][1]);
    return GEOSGeom_createLinearRing_r(muster_geos(), ring);
}

/* Every metre square has a triangular hole, so that some lie across each cut. */
static GEOSGeometry *sieve(double least_size)
{
    GEOSGeometry *holes[SIDE * SIDE];
    uint64_t random = 3;
    for (int i = 0; i < SIDE * SIDE; i++) {
        double x = i % SIDE, y = floor((double)i / SIDE),
               size = unit_random(&random, least_size, 0.95);
        holes[i] = ring_of((const double[3][2]){{x, y}, {x + size, y + 0.1}, {x + 0.2, y + size}});
    }
    GEOSGeometry *outline = ring_of((const double[3][2]){{-1, -1}, {99, -1}, {-1, 99}});
    return GEOSGeom_createPolygon_r(muster_geos(), outline, holes, SIDE * SIDE);
}

/* Large holes are all in one cluster. */
START_TEST(the_halves_join_without_a_seam)
{
    GEOSContextHandle_t geos = muster_geos();
    GEOSGeometry *plan = sieve(0.8);
    GEOSGeometry *shrunk[] = {muster_shape_shrink(plan, 0.154), muster_shape_grow(plan, -0.154)};
    double areas[2], rims[2];
    for (int i = 0; i < 2; i++)
        ck_assert(GEOSArea_r(geos, shrunk[i], &areas[i]) &&
                  GEOSLength_r(geos, shrunk[i], &rims[i]));
    ck_assert_int_gt(GEOSGetNumCoordinates_r(geos, shrunk[0]),
                     GEOSGetNumCoordinates_r(geos, shrunk[1]));
    ck_assert_double_eq_tol(areas[0], areas[1], 1e-6);
    ck_assert_double_eq_tol(rims[0], rims[1], 1e-6);
    muster_geos_destroy(shrunk[0]);
    muster_geos_destroy(shrunk[1]);
    muster_geos_destroy(plan);
}
END_TEST

/* Takes both. */
static void check_same(GEOSGeometry *in_pieces, GEOSGeometry *whole)
{
    GEOSContextHandle_t geos = muster_geos();
    ck_assert(in_pieces && whole && GEOSNormalize_r(geos, in_pieces) == 0 &&
              GEOSNormalize_r(geos, whole) == 0);
    ck_assert_int_eq(GEOSGetNumGeometries_r(geos, in_pieces), GEOSGetNumGeometries_r(geos, whole));
    for (int i = 0; i < GEOSGetNumGeometries_r(geos, whole); i++)
        ck_assert_int_eq(GEOSEqualsExact_r(geos, GEOSGetGeometryN_r(geos, in_pieces, i),
                                           GEOSGetGeometryN_r(geos, whole, i), 1e-9),
                         1);
    muster_geos_destroy(in_pieces);
    muster_geos_destroy(whole);
}

START_TEST(clusters_of_holes_shrink_as_they_do_together)
{
    GEOSGeometry *plan = sieve(0.2);
    check_same(muster_shape_shrink_fully(plan, 0.1), muster_shape_grow_fully(plan, -0.1));
    muster_geos_destroy(plan);
}
END_TEST

static GEOSGeometry *square(double x, double y, double half)
{
    return GEOSGeom_createRectangle_r(muster_geos(), x - half, y - half, x + half, y + half);
}

/* Takes both. */
static GEOSGeometry *without(GEOSGeometry *shape, GEOSGeometry *part)
{
    GEOSGeometry *rest = GEOSDifference_r(muster_geos(), shape, part);
    muster_geos_destroy(shape);
    muster_geos_destroy(part);
    return rest;
}

/* Fences within fences, some with a slit that shrinking closes, and blocks strewn over them. */
static GEOSGeometry *yards(uint64_t random)
{
    GEOSGeometry *plan = square(0, 0, 30);
    for (int i = 0; i < 8; i++) {
        const double half = 3.0 + 3 * ((i * 3) % 8) + unit_random(&random, 0, 1);
        GEOSGeometry *fence = without(square(0, 0, half), square(0, 0, half - 0.2));
        if (unit_random(&random, 0, 1) < 0.7)
            fence = without(fence, square(half - 0.1, 0, unit_random(&random, 0.11, 0.25)));
        plan = without(plan, fence);
        for (int block = 0; block < 10; block++) {
            const double x = unit_random(&random, -30, 30), y = unit_random(&random, -30, 30);
            plan = without(plan, square(x, y, unit_random(&random, 0.1, 0.6)));
        }
    }
    return plan;
}

static GEOSGeometry *move_in(const GEOSGeometry *shape, const void *distance)
{
    return muster_shape_grow(shape, -*(const double *)distance);
}

static GEOSGeometry *snap(const GEOSGeometry *shape, const void *step)
{
    return GEOSGeom_setPrecision_r(muster_geos(), shape, *(const double *)step, 0);
}

START_TEST(each_hole_ends_in_the_innermost_room)
{
    const double distance = 0.2, step = 0.125;
    GEOSGeometry *plan = yards((uint64_t)_i + 1);
    check_same(muster_shape_piecewise(plan, distance, move_in, &distance),
               move_in(plan, &distance));
    check_same(muster_shape_piecewise(plan, 2 * step, snap, &step), snap(plan, &step));
    muster_geos_destroy(plan);
}
END_TEST

/* GEOS 3.11 on its own loses the two holes at x = 3, whose borders meet along a line. */
START_TEST(no_obstacle_is_lost)
{
    GEOSContextHandle_t geos = muster_geos();
    GEOSWKTReader *reader = GEOSWKTReader_create_r(geos);
    GEOSGeometry *plan = GEOSWKTReader_read_r(
        geos, reader,
        "POLYGON ((1 7, 0 7, 0 12, 12 12, 12 0, 3.88 0, 4.45 1, 5 1, 5 1.9649, 9.01 9, 9 9, "
        "5 1.9825, 5 2, 4 2, 4 1, 4.44 1, 3.87 0, 0 0, 0 6, 1 6, 1 7), (1 5, 2 5, 2 6, 1 6, 1 5), "
        "(3 8, 3 7, 4 7, 4 8, 3 8), (6 7, 6 6, 7 6, 7 7, 6 7), (3 10, 3 9, 4 9, 4 10, 3 10), "
        "(9 11, 9 10, 10 10, 10 11, 9 11))");
    GEOSGeometry *shrunk =
        _i ? muster_shape_shrink_fully(plan, 0.5) : muster_shape_shrink(plan, 0.5);
    GEOSGeometry *walls = GEOSBoundary_r(geos, plan);
    double clearance = 0;
    ck_assert(shrunk && GEOSDistance_r(geos, shrunk, walls, &clearance));
    ck_assert_double_gt(clearance, _i ? 0.499 : 0.478);
    muster_geos_destroy(walls);
    muster_geos_destroy(shrunk);
    muster_geos_destroy(plan);
    GEOSWKTReader_destroy_r(geos, reader);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_obstacle_is_lost, 0, 2);
    tcase_add_test(tests, the_halves_join_without_a_seam);
    tcase_add_test(tests, clusters_of_holes_shrink_as_they_do_together);
    tcase_add_loop_test(tests, each_hole_ends_in_the_innermost_room, 0, 6);
}
