/* A back end's sort, survey and move, against loops over all pairs and all walls. */
#include "kernels/cpu/cpu.h"
#include "kernels/crowd.h"
#include "kernels/lineup.h"
#include "tests/unit/kernels/plans.h"
#include "tests/unit/kernels/probe.h"

static const float DT_S = 0.1f, LEAST_RADIUS_M = 0.05f, MOST_RADIUS_M = 0.3f;

/* Two batches of probes, which see unequally far, on a random plan with a closed and an open
 * door. They await an alarm, and so need no routes. */
typedef struct {
    const muster_kind *kind;
    plan ground;
    muster_scene scene;
    muster_platform *platform;
    muster_crowd *crowd;
    muster_rows before;     /* Those present when the last tick began. */
    const muster_rows *now; /* The same, when it ended. */
    uint32_t *row_of;       /* By id, in `now`. */
    uint32_t tick, collisions;
} trial;

typedef struct {
    uint32_t count;
    float huddle_m; /* If not 0, they stand in groups of this radius. */
    float top_speed;
    bool ranking; /* They are rankers, not probes. */
} layout;

static void stage(trial *self)
{
    static const muster_scene_group groups[] = {{.batch = 0}, {.batch = 1}};
    static const muster_scene_site doors[] = {{.closed = true}, {.closed = false}};
    muster_door_leaf leaves[2];
    for (int i = 0; i < 2; i++) {
        muster_vec2 hinge = plan_any_point(&self->ground, 0);
        leaves[i] = (muster_door_leaf){{hinge, plan_any_point(&self->ground, 0)}, i, i == 0};
    }
    self->scene = (muster_scene){
        .low = self->ground.low,
        .high = self->ground.high,
        .walls = muster_walls_create(&self->ground.outline, leaves, 2, 2.5f),
        .sites = doors,
        .site_count = 2,
        .groups = groups,
        .group_count = 2,
        .batches = {{self->kind, 0.7f}, {self->kind, 2.3f}},
        .batch_count = 2,
    };
    muster_error error;
    assert_ok(muster_crowd_set_scene(self->crowd, &self->scene, &error));
}

static void populate(trial *self, layout people)
{
    plan *ground = &self->ground;
    muster_rows rows = muster_rows_create(people.count, 0);
    muster_vec2 centre = {0};
    for (uint32_t id = 0; id < people.count; id++) {
        if (people.huddle_m == 0 || id % 70 == 0)
            centre = plan_free_point(ground, people.huddle_m + 0.01);
        float angle = (float)id, reach = (float)unit_random(&ground->random, 0, people.huddle_m);
        rows.id[id] = id;
        rows.group[id] = id % 3 == 0;
        rows.x[id] = centre.x + reach * cosf(angle);
        rows.y[id] = centre.y + reach * sinf(angle);
        rows.radius[id] = (float)unit_random(&ground->random, LEAST_RADIUS_M, MOST_RADIUS_M);
        rows.speed[id] = people.top_speed * (float)pow(unit_random(&ground->random, 0, 1), 2);
        rows.goal[id] = -1;
    }
    muster_error error;
    assert_ok(muster_crowd_add(self->crowd, &rows, 1, &error));
    muster_rows_release(&rows);
    self->before = muster_rows_create(people.count, muster_kind_probe.column_count);
    self->row_of = MUSTER_NEW(uint32_t, people.count);
}

static void begin(trial *self, int seed, layout people, muster_isa isa, uint32_t threads)
{
    static const muster_kind *const kinds[] = {&muster_kind_probe, &muster_kind_ranker, NULL};
    muster_error error;
    *self = (trial){.kind = kinds[people.ranking], .ground = plan_create(seed)};
    muster_platform_def def = {muster_cpu_name(isa), threads, kinds};
    assert_ok(muster_platform_open(&def, &self->platform, &error));
    assert_ok(muster_crowd_create(self->platform, (muster_router){0}, &self->crowd, &error));
    stage(self);
    populate(self, people);
}

static void end(trial *self)
{
    muster_crowd_destroy(self->crowd);
    muster_platform_close(self->platform);
    muster_walls_release(&self->scene.walls);
    muster_rows_release(&self->before);
    free(self->row_of);
    free(self->ground.outline.items);
}

static void step(trial *self)
{
    muster_error error;
    assert_ok(muster_crowd_rows(self->crowd, &self->now, &error));
    self->before.count = 0;
    muster_rows_append(&self->before, self->now);

    muster_outcome outcome;
    muster_orders orders = {
        .number = self->tick++, .dt = DT_S, .awaits_alarm = true, .alarm_tick = MUSTER_NEVER};
    assert_ok(muster_crowd_step(self->crowd, orders, &outcome, &error));
    self->collisions += outcome.tally.collisions;
    assert_ok(muster_crowd_rows(self->crowd, &self->now, &error));
    ck_assert_uint_eq(self->now->count, self->before.count);
    for (uint32_t row = 0; row < self->now->count; row++)
        self->row_of[self->now->id[row]] = row;
}

/* Whether the one saw the other within `range`, as the tick began. */
static bool saw(const trial *self, uint32_t row, uint32_t other_row, float range)
{
    muster_vec2 me = muster_rows_position(&self->before, row);
    muster_vec2 other = muster_rows_position(&self->before, other_row);
    muster_vec2 offset = muster_sub(other, me);
    bool seen = row != other_row && muster_dot(offset, offset) < range * range;
    const muster_walls *walls = &self->scene.walls;
    for (uint32_t i = 0; seen && i < walls->count; i++)
        seen = !walls->items[i].solid || !muster_wall_hides(walls->items[i].line, me, other);
    return seen;
}

typedef struct {
    uint32_t id; /* 0 for a wall. */
    muster_vec2 offset;
} sighting;

static int nearer_first(const void *first, const void *second)
{
    const sighting *a = first, *b = second;
    const float to_a = muster_dot(a->offset, a->offset), to_b = muster_dot(b->offset, b->offset);
    return to_a != to_b ? (to_a > to_b) - (to_a < to_b) : (a->id > b->id) - (a->id < b->id);
}

static uint32_t sum_marks(const trial *self, sighting *seen, uint32_t count, uint32_t ranks)
{
    const bool ranking = self->kind == &muster_kind_ranker;
    uint32_t sum = 0;
    qsort(seen, count, sizeof *seen, nearer_first);
    for (uint32_t i = 0; i < count && (!ranking || i < ranks); i++)
        sum += (ranking ? i + 1 : 1) * probe_mark(seen[i].id, seen[i].offset);
    return sum;
}

static void check_view(const trial *self, uint32_t row)
{
    const muster_rows *before = &self->before;
    const muster_vec2 me = muster_rows_position(before, row);
    const float range = self->scene.batches[before->group[row]].range;
    sighting *seen = MUSTER_NEW(sighting, before->count + self->scene.walls.count);
    uint32_t count = 0;
    for (uint32_t other = 0; other < before->count; other++)
        if (saw(self, row, other, range))
            seen[count++] =
                (sighting){before->id[other], muster_sub(muster_rows_position(before, other), me)};
    const uint32_t neighbours = sum_marks(self, seen, count, RANKER_NEIGHBOURS);
    count = 0;
    for (uint32_t i = 0; i < self->scene.walls.count; i++) {
        muster_wall_point felt;
        const muster_wall *wall = &self->scene.walls.items[i];
        if (wall->solid && muster_wall_felt(wall, me, range, &felt))
            seen[count++] = (sighting){0, felt.offset};
    }
    const uint32_t walls = sum_marks(self, seen, count, RANKER_WALLS);
    free(seen);

    uint32_t row_now = self->row_of[before->id[row]];
    if (muster_rows_column(self->now, PROBE_NEIGHBOURS)[row_now] != neighbours)
        ck_abort_msg("agent %u was shown the wrong neighbours", before->id[row]);
    if (muster_rows_column(self->now, PROBE_WALLS)[row_now] != walls)
        ck_abort_msg("agent %u was shown the wrong walls", before->id[row]);
}

/* The first instruction set is checked in a sample of agents, and the others against it in all. */
static void check_views(int seed, layout people)
{
    uint64_t expected = 0;
    for (muster_isa isa = 0; isa < MUSTER_ISA_COUNT && muster_cpu_supports(isa); isa++) {
        trial self;
        begin(&self, seed, people, isa, 3 - isa);
        for (int tick = 0; tick < 3; tick++) {
            step(&self);
            for (uint32_t row = 0; isa == 0 && !UNIT_SEEKS_RACES && row < self.before.count;
                 row += 1 + people.count * people.count / 100000)
                check_view(&self, row);
        }
        if (isa == 0)
            expected = muster_rows_hash(self.now);
        ck_assert_uint_eq(muster_rows_hash(self.now), expected);
        end(&self);
    }
}

/* In the last of them, many are equally far from each other. */
static void check_views_of_crowds(int seed, bool ranking)
{
    const layout crowds[] = {{1, 0, 1, ranking},
                             {37, 0, 9, ranking},
                             {500, 0, 2, ranking},
                             {250, 0.5f, 1, ranking},
                             {90, 1e-4f, 0, ranking}};
    for (size_t i = 0; i < MUSTER_COUNT_OF(crowds); i++)
        check_views(seed, crowds[i]);
}

START_TEST(agents_are_shown_all_in_range_that_no_wall_hides)
{
    check_views_of_crowds(_i, false);
}
END_TEST

START_TEST(a_gang_is_shown_the_nearest_of_them_in_order)
{
    check_views_of_crowds(_i, true);
    check_views(_i, (layout){3000, 0, 2, true});
}
END_TEST

START_TEST(a_sort_on_several_threads_shows_the_same)
{
    check_views(0, (layout){8300, 0, 2, false});
}
END_TEST

/* One that starts too near a wall may stay as near. Returns whether it ends against a wall. */
static bool check_move(const trial *self, uint32_t row)
{
    vec from = widen(muster_rows_position(&self->before, row));
    vec to = widen(muster_rows_position(self->now, self->row_of[self->before.id[row]]));
    double radius = self->before.radius[row], travel = distance(from, to);
    bool sound = travel <= sqrt(2) * self->before.speed[row] * DT_S + 0.003, touches = false;
    for (uint32_t i = 0; sound && i < self->scene.walls.count; i++) {
        muster_segment wall = self->scene.walls.items[i].line;
        double gap = distance(to, nearest_on(wall, to));
        if (!self->scene.walls.items[i].solid || gap > radius + travel)
            continue;
        double least = fmin(radius - 0.001, distance(from, nearest_on(wall, from)));
        sound = gap > least - 1e-5 && isinf(crossing(wall, from, to));
        touches |= gap < radius + 0.002;
    }
    if (!sound)
        ck_abort_msg("radius %.9g went from (%.9g, %.9g) to (%.9g, %.9g)", radius, from.x, from.y,
                     to.x, to.y);
    return touches;
}

START_TEST(walls_stop_every_body_at_its_radius)
{
    trial self;
    begin(&self, _i, (layout){60, 0, 15, false}, MUSTER_ISA_BASELINE, 1);
    int touches = 0;
    for (int tick = 0; tick < 100; tick++) {
        step(&self);
        for (uint32_t row = 0; row < self.before.count; row++)
            touches += check_move(&self, row);
    }
    ck_assert_int_gt(touches, 300);
    end(&self);
}
END_TEST

START_TEST(collisions_count_the_pairs_that_come_to_overlap)
{
    enum { COUNT = 200 };
    bool *overlapped = MUSTER_NEW(bool, (size_t)COUNT *COUNT);
    uint32_t expected = 0;
    trial self;
    begin(&self, _i / 2, (layout){COUNT, 1, 3, _i % 2}, MUSTER_ISA_BASELINE, 1);
    const muster_rows *rows = &self.before;
    for (int tick = 0; tick < 25; tick++) {
        step(&self);
        for (uint32_t a = 0; a < rows->count; a++) {
            for (uint32_t b = 0; b < rows->count; b++) {
                bool *earlier = &overlapped[rows->id[a] * COUNT + rows->id[b]];
                float limit = 0.9f * (rows->radius[a] + rows->radius[b]);
                muster_vec2 offset =
                    muster_sub(muster_rows_position(rows, a), muster_rows_position(rows, b));
                bool overlap =
                    rows->id[a] < rows->id[b] && muster_dot(offset, offset) < limit * limit;
                expected += tick > 0 && overlap && !*earlier && saw(&self, a, b, limit);
                *earlier = overlap;
            }
        }
    }
    ck_assert_uint_gt(expected, 100);
    ck_assert_uint_eq(self.collisions, expected);
    free(overlapped);
    end(&self);
}
END_TEST

START_TEST(a_lineup_has_all_who_are_present_by_rising_id)
{
    enum { IDS = 9001, STRIDE = 4001 }; /* Enough for two threads; it visits every id. */
    uint64_t seed = (uint64_t)_i;
    const double share_gone = (const double[]){0, 0.01, 0.5, 0.99, 1}[_i];
    static bool is_present[IDS];
    muster_rows rows = muster_rows_create(IDS, 0);
    for (uint32_t row = 0, id = 0; row < IDS; row++, id = (id + STRIDE) % IDS) {
        is_present[id] = unit_random(&seed, 0, 1) >= share_gone;
        rows.id[row] = id;
        rows.activity[row] = is_present[id] ? MUSTER_WALKING : MUSTER_GONE;
        rows.x[row] = (float)id;
        rows.y[row] = -(float)id;
    }
    muster_pool *pool = muster_pool_create(2);
    muster_lineup all = {0};
    muster_lineup_form(&all, &rows, IDS, pool);
    uint32_t count = 0, right = 0;
    for (uint32_t id = 0; id < IDS; count += is_present[id++])
        right += is_present[id] && all.id[count] == id && all.x[count] == (float)id &&
                 all.y[count] == -(float)id;
    ck_assert(all.count == count && right == count);
    muster_lineup_release(&all);
    muster_pool_destroy(pool);
    muster_rows_release(&rows);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, agents_are_shown_all_in_range_that_no_wall_hides, 0, PLAN_VARIETY);
    tcase_add_loop_test(tests, a_gang_is_shown_the_nearest_of_them_in_order, 0, PLAN_VARIETY);
    tcase_add_loop_test(tests, a_lineup_has_all_who_are_present_by_rising_id, 0, 5);
    tcase_add_test(tests, a_sort_on_several_threads_shows_the_same);
    if (UNIT_SEEKS_RACES)
        return;
    tcase_add_loop_test(tests, walls_stop_every_body_at_its_radius, 0, PLAN_VARIETY);
    tcase_add_loop_test(tests, collisions_count_the_pairs_that_come_to_overlap, 0,
                        2 * PLAN_VARIETY);
}
