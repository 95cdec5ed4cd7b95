/* A target gives any bytes to a parser, and aborts if what comes back breaks a promise.
 * libFuzzer drives each through entry.c, and replay.c drives them all. See docs/fuzzing.md. */
#ifndef MUSTER_TESTS_FUZZ_H
#define MUSTER_TESTS_FUZZ_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

/* Each returns whether the input was accepted, as every seed must be. */
typedef bool fuzz_target(const char *bytes, size_t size);

#define FUZZ_TARGETS(X) \
    X(bus) X(acl) X(sl) X(mtp) X(scenario) X(plan) X(table) X(recording) X(snapshot) X(files)
#define FUZZ_DECLARE(name) fuzz_target fuzz_##name;
FUZZ_TARGETS(FUZZ_DECLARE)
fuzz_target fuzz_queries, fuzz_config; /* Parts of those. */

_Noreturn void fuzz_fail(const char *file, int line, const char *promise, const char *detail);

#define EXPECT_OF(detail, promise) \
    ((promise) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #promise, detail))
#define EXPECT(promise) EXPECT_OF("", promise)
/* Needs a muster_error named `error` in scope. */
#define EXPECT_OK(call) EXPECT_OF(error.message, (call) == MUSTER_OK)

/* Not empty, UTF-8, on one line, and safe for a terminal. */
void expect_printable(const char *text);

/* For readers that take a path: a folder of this process's own, removed when it exits. */
const char *fuzz_folder(void);
/* Writes a file there. The path lasts until the next call. */
const char *fuzz_file(const char *name, const char *bytes, size_t size);

#endif
