/* What compare and tune are built of: variants of YAML, the measures of motion, the optimiser. */
#include <math.h>
#include <string.h>

#include "client/command/tune/cmaes.h"
#include "client/command/variants/layout.h"
#include "client/command/variants/motion.h"
#include "tests/unit/unit.h"

static muster_tree tree_of(const char *text)
{
    muster_tree tree;
    muster_error error;
    assert_ok(muster_tree_read((muster_file){"s.yaml", text, strlen(text)}, &tree, &error));
    return tree;
}

/* A scenario, and the same with `gap` 2 in its last group; NULL if that cannot be done in place. */
static const struct {
    const char *before, *after;
} edits[] = {
    {"groups:\n  - params: {gap: 1} # é\n", "groups:\n  - params: {gap: 2} # é\n"},
    {"groups: [{name: Süd, params: {a: 1,}}]", "groups: [{name: Süd, params: {a: 1, gap: 2,}}]"},
    {"groups:\n- a: 1 # why\n\n# next\nb: 1\n",
     "groups:\n- a: 1 # why\n  params: {gap: 2}\n\n# next\nb: 1\n"},
    {"groups:\n  - a: 1", "groups:\n  - a: 1\n    params: {gap: 2}\n"},
    {"groups:\n  - params:\n      a: 1\n    b: 1\n",
     "groups:\n  - params:\n      a: 1\n      gap: 2\n    b: 1\n"},
    {"groups:\n  - params: # none\n    b: 1\n", "groups:\n  - params: {gap: 2} # none\n    b: 1\n"},
    {"groups:\n  - params: {}\n", "groups:\n  - params: {gap: 2}\n"},
    {"groups:\n  - area: |\n      A\n      B\nb: 1\n",
     "groups:\n  - area: |\n      A\n      B\n    params: {gap: 2}\nb: 1\n"},
    {"{\"groups\": [\n {\"a\": 1}\n]}", "{\"groups\": [\n {\"a\": 1, params: {gap: 2}}\n]}"},
    {"groups:\n- params: &p {a: 1}\n- params: *p\n",
     "groups:\n- params: &p {a: 1}\n- params: {a: 1, gap: 2}\n"},
    {"groups:\n- &g {params: {a: 1}}\n- b: 1\n  <<: *g\n",
     "groups:\n- &g {params: {a: 1}}\n- b: 1\n  <<: *g\n  params: {a: 1, gap: 2}\n"},
    {"groups:\n- params: &p {gap: 1}\nother: *p\n", NULL},
};

START_TEST(keeps_the_layout)
{
    muster_tree original = tree_of(edits[_i].before), variant = variant_of(&original);
    bool has_two = muster_field_find(&original.root, "groups")->value->fields.count == 2;
    variant_set(&variant, KEYS("groups", has_two ? "1" : "0", "params", "gap"), "2");
    char *text = layout_keep(edits[_i].before, &original, &variant);
    ck_assert_pstr_eq(text, edits[_i].after);
    free(text);
    muster_tree_release(&variant);
    muster_tree_release(&original);
}
END_TEST

START_TEST(keeps_entries_on_their_lines)
{
    muster_tree original = tree_of("a: 1\n\n# why\nb:\n  - &c {d: 2, e: 3}\n  - *c\nf: 4\n");
    muster_tree variant = variant_of(&original);
    variant_remove(&variant, KEYS("a"));
    variant_remove(&variant, KEYS("absent", "too"));
    variant_remove(&variant, KEYS("b", "0", "d"));
    variant_set(&variant, KEYS("b", "1", "g"), "5");
    char *text = variant_text(&variant);
    ck_assert_str_eq(text, "{\n\n\n  b: [\n    {e: 3},\n    {d: 2, e: 3, g: 5}],\n  f: 4}\n");
    free(text);
    muster_tree_release(&variant);
    muster_tree_release(&original);
}
END_TEST

START_TEST(any_text_reads_back_as_it_was_set)
{
    static const char *const parts[] = {"-", ".",  "a",    "1", " ", ": ", "#",  "\"",
                                        "'", "\\", "\n",   "é", ",", "[",  "\t", "*",
                                        "&", "~",  "null", "(", "?", "!"};
    const size_t part_count = MUSTER_COUNT_OF(parts);
    muster_tree original = tree_of("key: 1");
    uint64_t dice = 1;
    for (int round = 0; round < 2000; round++) {
        char value[32] = "", *end = value;
        for (int i = 0; i < round % 5; i++)
            end = stpcpy(end, parts[(size_t)unit_random(&dice, 0, (double)part_count)]);
        muster_tree variant = variant_of(&original);
        variant_set(&variant, KEYS("key"), value);
        char *text = variant_text(&variant);
        muster_tree read = tree_of(text);
        ck_assert_int_eq(muster_field_find(&read.root, "key")->value->type, MUSTER_SCALAR);
        ck_assert_str_eq(muster_field_find(&read.root, "key")->value->text, value);
        muster_tree_release(&read);
        muster_tree_release(&variant);
        free(text);
    }
    muster_tree_release(&original);
}
END_TEST

/* One waits 5 s, and then circles at 1 m/s, 2 m from a centre, to arrive after 100 s more. It goes
 * on after that, and so does another who never arrives. */
START_TEST(measures_a_circle)
{
    motion sums = motion_begin(2, (double[]){105, NAN}, 10);
    muster_error error;
    for (uint64_t frame = 0; frame < 1200; frame++) {
        double angle = fmax((double)frame / 10 - 5, 0) / 2;
        muster_crowd crowd = {2, (uint32_t[]){0, 1}, (double[]){2 * cos(angle), (double)frame},
                              (double[]){2 * sin(angle), 0}};
        assert_ok(motion_add(&sums, &(floor_frame){frame, 0, &crowd}, &error));
    }
    ck_assert_double_eq_tol(sums.distance_m, 100, 0.02);
    ck_assert_uint_eq(sums.moves, 1000);
    /* v² / r for 100 s, and the start from rest. */
    ck_assert_double_eq_tol(sums.speed_changes_m_s, 0.5 * 100 + 1, 0.1);
    motion_release(&sums);
}
END_TEST

START_TEST(a_change_of_floor_is_no_leap)
{
    motion sums = motion_begin(1, (double[]){100}, 10);
    muster_error error;
    for (uint64_t frame = 0; frame <= 20; frame++) {
        size_t floor = frame >= 10;
        double x = floor ? 50 - 0.1 * (double)frame : 0.1 * (double)frame;
        muster_crowd crowd = {1, (uint32_t[]){0}, &x, (double[]){0}};
        assert_ok(motion_add(&sums, &(floor_frame){frame, floor, &crowd}, &error));
    }
    ck_assert_double_eq_tol(sums.distance_m, 2, 1e-9);
    ck_assert_double_eq_tol(sums.speed_changes_m_s, 1, 1e-9); /* The start from rest. */
    motion_release(&sums);
}
END_TEST

static double sphere(const double *x, size_t n)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += (x[i] - 0.7) * (x[i] - 0.7);
    return sum;
}

/* A thousand times longer than wide, and askew: hopeless unless the covariance is learnt. */
static double valley(const double *x, size_t n)
{
    double along = 0;
    for (size_t i = 0; i < n; i++)
        along += (x[i] - 0.7) / sqrt((double)n);
    return along * along + 1e6 * (sphere(x, n) - along * along);
}

static double rosenbrock(const double *x, size_t n)
{
    double sum = 0;
    for (size_t i = 0; i + 1 < n; i++) {
        double a = 4 * x[i] - 1.8, b = 4 * x[i + 1] - 1.8;
        sum += 100 * (b - a * a) * (b - a * a) + (1 - a) * (1 - a);
    }
    return sum;
}

static double slope(const double *x, size_t n)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum -= x[i];
    return sum;
}

static const struct {
    double (*cost)(const double *x, size_t n);
    size_t dimensions, most_trials;
    double optimum; /* On every axis. */
} problems[] = {
    {sphere, 1, 800, 0.7},      {sphere, 16, 5000, 0.7}, {valley, 6, 5000, 0.7},
    {rosenbrock, 3, 3000, 0.7}, {slope, 4, 2000, 1},
};

START_TEST(finds_known_optima)
{
    const size_t n = problems[_i].dimensions;
    for (uint64_t seed = 0; seed < 10; seed++) {
        cmaes search;
        cmaes_vector points[CMAES_MOST_POINTS] = {{0}};
        cmaes_begin(&search, n, points[0], seed);
        while (cmaes_reach(&search) > 1e-8) {
            ck_assert_uint_lt(search.generation * search.population, problems[_i].most_trials);
            cmaes_propose(&search, points);
            double costs[CMAES_MOST_POINTS];
            size_t ranking[CMAES_MOST_POINTS];
            for (size_t k = 0; k < search.population; k++) {
                for (size_t i = 0; i < n; i++)
                    if (!(points[k][i] >= 0 && points[k][i] <= 1))
                        ck_abort_msg("a point lies outside the cube");
                costs[k] = problems[_i].cost(points[k], n);
                size_t place = k;
                for (; place > 0 && costs[k] < costs[ranking[place - 1]]; place--)
                    ranking[place] = ranking[place - 1];
                ranking[place] = k;
            }
            cmaes_learn(&search, ranking);
        }
        for (size_t i = 0; i < n; i++)
            ck_assert_double_eq_tol(points[0][i], problems[_i].optimum, 1e-6);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, keeps_the_layout, 0, MUSTER_COUNT_OF(edits));
    tcase_add_test(tests, keeps_entries_on_their_lines);
    tcase_add_test(tests, any_text_reads_back_as_it_was_set);
    tcase_add_test(tests, measures_a_circle);
    tcase_add_test(tests, a_change_of_floor_is_no_leap);
    tcase_add_loop_test(tests, finds_known_optima, 0, MUSTER_COUNT_OF(problems));
}
