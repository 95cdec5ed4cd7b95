/* A fork-join thread pool for loops that last from microseconds to seconds. */
#ifndef MUSTER_BASE_POOL_H
#define MUSTER_BASE_POOL_H

#include <stddef.h>
#include <stdint.h>

enum { MUSTER_MAX_THREADS = 256 };

uint32_t muster_usable_processors(void);

typedef struct muster_pool muster_pool;

/* `worker` is below muster_pool_size(), and no two tasks run on one worker at once. */
typedef void muster_task_fn(void *context, uint32_t task, uint32_t worker);

/* `threads` counts the caller of muster_pool_run; 0 means one per usable processor. */
muster_pool *muster_pool_create(uint32_t threads);
void muster_pool_destroy(muster_pool *pool);
uint32_t muster_pool_size(const muster_pool *pool);

/* Runs tasks 0 to count - 1 and returns when all have ended. Callable from any thread: a caller
 * that finds the pool taken does its tasks alone instead of waiting, as does one with no pool. */
void muster_pool_run(muster_pool *pool, muster_task_fn *run, void *context, uint32_t count);

/* The pool, or NULL if a light pass over so many rows is done before a second thread would wake. */
static inline muster_pool *muster_pool_for_rows(muster_pool *pool, uint32_t rows)
{
    return rows >= 8192 ? pool : NULL;
}

#endif
