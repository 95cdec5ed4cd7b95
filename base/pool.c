#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "base/blame.h"
#include "base/memory.h"

/* Loops of one tick follow each other within microseconds, much sooner than a sleeper wakes. */
enum { YIELDS_BEFORE_SLEEP = 200 };

typedef struct {
    muster_pool *pool;
    pthread_t thread;
    uint32_t index;
} helper;

struct muster_pool {
    helper *helpers;
    uint32_t helper_count;
    pthread_mutex_t taken;

    pthread_mutex_t lock;
    pthread_cond_t wake;
    atomic_uint round; /* Odd while a loop is open for helpers to join. */
    atomic_uint joined;
    atomic_bool closing;

    muster_task_fn *run;
    void *context;
    const char *blamed;
    uint32_t count;
    atomic_uint next;
};

static void take_tasks(muster_pool *pool, uint32_t worker)
{
    for (uint32_t task; (task = atomic_fetch_add(&pool->next, 1)) < pool->count;)
        pool->run(pool->context, task, worker);
}

static void await_change(muster_pool *pool, unsigned seen)
{
    for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
        if (atomic_load(&pool->round) != seen)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&pool->lock);
    while (atomic_load(&pool->round) == seen)
        pthread_cond_wait(&pool->wake, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void *help(void *argument)
{
    helper *self = argument;
    muster_pool *pool = self->pool;
    for (;;) {
        unsigned round = atomic_load(&pool->round);
        if (atomic_load(&pool->closing))
            return NULL;
        if (round & 1) {
            /* Join first and look again, so that the caller never waits for a late helper. */
            atomic_fetch_add(&pool->joined, 1);
            if (atomic_load(&pool->round) == round) {
                muster_blame_set(pool->blamed);
                take_tasks(pool, self->index);
                muster_blame_set(NULL);
            }
            atomic_fetch_sub(&pool->joined, 1);
        }
        await_change(pool, round);
    }
}

static void wake_helpers(muster_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    atomic_fetch_add(&pool->round, 1);
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
}

uint32_t muster_usable_processors(void)
{
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (uint32_t)CPU_COUNT(&set) : 1;
}

muster_pool *muster_pool_create(uint32_t threads)
{
    if (threads == 0)
        threads = muster_usable_processors();
    if (threads > MUSTER_MAX_THREADS)
        threads = MUSTER_MAX_THREADS;

    muster_pool *pool = MUSTER_NEW(muster_pool, 1);
    pool->helpers = MUSTER_NEW(helper, threads);
    pthread_mutex_init(&pool->taken, NULL);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wake, NULL);
    /* Results do not depend on the thread count, so fewer threads than asked for will do. */
    while (pool->helper_count + 1 < threads) {
        helper *next = &pool->helpers[pool->helper_count];
        *next = (helper){.pool = pool, .index = pool->helper_count + 1};
        if (pthread_create(&next->thread, NULL, help, next) != 0)
            break;
        pool->helper_count++;
    }
    return pool;
}

void muster_pool_destroy(muster_pool *pool)
{
    if (!pool)
        return;
    atomic_store(&pool->closing, true);
    wake_helpers(pool);
    for (uint32_t i = 0; i < pool->helper_count; i++)
        pthread_join(pool->helpers[i].thread, NULL);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
    pthread_mutex_destroy(&pool->taken);
    free(pool->helpers);
    free(pool);
}

uint32_t muster_pool_size(const muster_pool *pool)
{
    return pool->helper_count + 1;
}

void muster_pool_run(muster_pool *pool, muster_task_fn *run, void *context, uint32_t count)
{
    if (count < 2 || !pool || pool->helper_count == 0 || pthread_mutex_trylock(&pool->taken) != 0) {
        for (uint32_t task = 0; task < count; task++)
            run(context, task, 0);
        return;
    }

    pool->run = run;
    pool->context = context;
    pool->blamed = muster_blame();
    pool->count = count;
    atomic_store(&pool->next, 0);
    wake_helpers(pool);
    take_tasks(pool, 0);

    atomic_fetch_add(&pool->round, 1);
    while (atomic_load(&pool->joined) > 0)
        sched_yield();
    pthread_mutex_unlock(&pool->taken);
}
