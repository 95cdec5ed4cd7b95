/* Writing errors: `return muster_fail(error, MUSTER_REFUSED, "world '%s' exists", name);`. */
#ifndef MUSTER_BASE_ERROR_H
#define MUSTER_BASE_ERROR_H

#include <muster/status.h>

/* Where a user wrote something. Line 0 stands for the whole file. */
typedef struct {
    const char *file;
    int line;
} muster_source;

/* Writes the message, after "file:line: " if `source` names a file. It is always valid UTF-8.
 * `error` may be NULL. */
void muster_error_write(muster_error *error, muster_source source, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Macros, so that compilers and analysers see which status comes back. */
#define muster_fail(error, status, ...) \
    (muster_error_write(error, (muster_source){0}, __VA_ARGS__), (status))
#define muster_reject(error, source, ...) \
    (muster_error_write(error, source, __VA_ARGS__), MUSTER_INVALID)

/* Returns from the calling function unless `call` succeeds. */
#define MUSTER_TRY(call)               \
    do {                               \
        muster_status tried_ = (call); \
        if (tried_ != MUSTER_OK)       \
            return tried_;             \
    } while (0)

#endif
