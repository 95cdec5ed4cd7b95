#include <math.h>

#include "client/results/figures/tracks.h"
#include "tests/unit/unit.h"

static track_set sample_of(const muster_group_info *const *groups, size_t count)
{
    muster_world_info world = {.agents = groups[count - 1]->first_id + groups[count - 1]->count};
    muster_results results = {.description =
                                  &(muster_description){.groups = groups, .group_count = count},
                              .summary = &(muster_summary){.world = &world},
                              .recorded = true};
    track_set tracks;
    track_set_init(&tracks, &results);
    return tracks;
}

static track_set one_walker(void)
{
    return sample_of((const muster_group_info *[]){&(muster_group_info){.count = 1}}, 1);
}

static void visit(track_set *tracks, double x, double y)
{
    muster_crowd crowd = {.count = 1, .id = &(uint32_t){0}, .x = &x, .y = &y};
    track_set_add(tracks, 0, &crowd, NULL);
}

START_TEST(a_large_crowd_is_sampled_and_a_small_group_is_not_lost)
{
    muster_group_info crowd = {.count = 100000}, wardens = {.first_id = 100000, .count = 2};
    track_set tracks = sample_of((const muster_group_info *[]){&crowd, &wardens}, 2);
    ck_assert_uint_ge(tracks.count, MAX_TRACKS);
    ck_assert_uint_le(tracks.count, MAX_TRACKS + 2);
    ck_assert_uint_gt(tracks.items[tracks.count - 2].id, 99000);
    ck_assert_uint_eq(tracks.items[tracks.count - 1].id, wardens.first_id);
    ck_assert_uint_eq(tracks.items[tracks.count - 1].group, 1);
    track_set_release(&tracks);
}
END_TEST

START_TEST(a_long_walk_keeps_its_corner_and_its_turning_point)
{
    track_set tracks = one_walker();
    for (int i = 0; i < 5000; i++)
        visit(&tracks, i / 100.0, 0);
    for (int i = 0; i < 7000; i++)
        visit(&tracks, 50, 50 - fabs(i / 100.0 - 50));
    track *path = &tracks.items[0];
    track_simplify(path, 0.02);
    const plan_point expected[] = {{0, 0}, {50, 0}, {50, 50}, {50, 30.01}};
    ck_assert_uint_eq(path->points.count, MUSTER_COUNT_OF(expected));
    for (size_t i = 0; i < MUSTER_COUNT_OF(expected); i++) {
        ck_assert_double_eq_tol(path->points.items[i].x, expected[i].x, 1e-9);
        ck_assert_double_eq_tol(path->points.items[i].y, expected[i].y, 1e-9);
    }
    track_set_release(&tracks);
}
END_TEST

START_TEST(a_restless_walk_is_bounded_and_keeps_its_ends)
{
    track_set tracks = one_walker();
    uint64_t seed = 7;
    plan_point at = {395000, 5268000};
    visit(&tracks, at.x, at.y);
    for (int i = 0; i < 50000; i++) {
        at = (plan_point){at.x + unit_random(&seed, -1, 1), at.y + unit_random(&seed, -1, 1)};
        visit(&tracks, at.x, at.y);
    }
    track *path = &tracks.items[0];
    track_simplify(path, 0.01);
    ck_assert_uint_le(path->points.count, MAX_TRACK_POINTS);
    ck_assert_uint_gt(path->points.count, MAX_TRACK_POINTS / 4);
    ck_assert_double_eq(path->points.items[0].x, 395000);
    ck_assert_double_eq(path->points.items[path->points.count - 1].y, at.y);
    track_set_release(&tracks);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_large_crowd_is_sampled_and_a_small_group_is_not_lost);
    tcase_add_test(tests, a_long_walk_keeps_its_corner_and_its_turning_point);
    tcase_add_test(tests, a_restless_walk_is_bounded_and_keeps_its_ends);
}
