#include <pthread.h>
#include <string.h>

#include "base/blame.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/suggest.h"
#include "tests/unit/unit.h"

START_TEST(errors_name_file_and_line)
{
    muster_error error;
    muster_source source = {"office.yaml", 7};
    ck_assert_int_eq(muster_reject(&error, source, "%d is odd", 3), MUSTER_INVALID);
    ck_assert_str_eq(error.message, "office.yaml:7: 3 is odd");
    ck_assert_int_eq(muster_fail(&error, MUSTER_FAILED, "so: %s", error.message), MUSTER_FAILED);
    ck_assert_str_eq(error.message, "so: office.yaml:7: 3 is odd");
}

START_TEST(long_errors_end_on_a_whole_character)
{
    char text[2001] = "";
    for (size_t i = 0; i < 2000; i += 2)
        memcpy(text + i, "ü", 3);
    muster_error error;
    muster_error_write(&error, (muster_source){0}, "%s", text);
    ck_assert_uint_eq(strlen(error.message), 1022);
}

START_TEST(the_nearest_word_is_suggested)
{
    muster_suggestion suggestion = {.typed = "Raduis"};
    const char *known[] = {"area", "radius", "params"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(known); i++)
        muster_suggestion_offer(&suggestion, known[i]);
    ck_assert_str_eq(suggestion.nearest, "radius");
}

enum { TASKS = 37, ROUNDS = 2000 };

typedef struct {
    muster_pool *pool;
    const char *name;
    int runs[TASKS];
} caller;

static void count_run(void *context, uint32_t task, uint32_t worker)
{
    caller *self = context;
    self->runs[task] += worker < muster_pool_size(self->pool) && muster_blame() == self->name;
}

static void *call_pool(void *context)
{
    caller *self = context;
    muster_blame_set(self->name);
    for (int round = 0; round < ROUNDS; round++)
        muster_pool_run(self->pool, count_run, self, TASKS);
    return NULL;
}

START_TEST(a_shared_pool_runs_each_task_once_and_for_its_caller)
{
    muster_pool *pool = muster_pool_create(3);
    caller first = {.pool = pool, .name = "first"}, second = {.pool = pool, .name = "second"};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, call_pool, &first), 0);
    call_pool(&second);
    pthread_join(thread, NULL);
    for (int task = 0; task < TASKS; task++) {
        ck_assert_int_eq(first.runs[task], ROUNDS);
        ck_assert_int_eq(second.runs[task], ROUNDS);
    }
    muster_pool_destroy(pool);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, errors_name_file_and_line);
    tcase_add_test(tests, long_errors_end_on_a_whole_character);
    tcase_add_test(tests, the_nearest_word_is_suggested);
    tcase_add_test(tests, a_shared_pool_runs_each_task_once_and_for_its_caller);
}
