/* What the libcheck programs share. Each defines add_tests, and gets main from here.
 * Under AddressSanitizer the cases share one process, so each must put back what it changes. */
#ifndef MUSTER_TESTS_UNIT_H
#define MUSTER_TESTS_UNIT_H

#include <check.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

void add_tests(TCase *tests);

/* Whether ThreadSanitizer is on. What runs on one thread cannot race, and need not be repeated. */
#ifdef __SANITIZE_THREAD__
#define UNIT_SEEKS_RACES true
#else
#define UNIT_SEEKS_RACES false
#endif

/* Needs a muster_error named `error` in scope, and shows its message on failure. */
#define assert_ok(call)                                                      \
    do {                                                                     \
        muster_status status_ = (call);                                      \
        ck_assert_msg(status_ == MUSTER_OK, "%s: %s", #call, error.message); \
    } while (0)

/* A seeded stream of numbers in [low, high), for property tests. */
double unit_random(uint64_t *state, double low, double high);

#endif
