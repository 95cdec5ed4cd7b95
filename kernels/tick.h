/* What goes into the kernels of one tick, and what comes out of them. */
#ifndef MUSTER_KERNELS_TICK_H
#define MUSTER_KERNELS_TICK_H

#include "kernels/mail/round.h"
#include "kernels/rows.h"
#include "kernels/scene.h"

#define MUSTER_NEVER UINT32_MAX

/* From the world to one agent, for this tick alone. */
typedef struct {
    uint32_t id;
    uint32_t activity; /* The answer to a route request; MUSTER_NEW for a permit. */
    int32_t site;      /* The gate that a permit opens. */
    muster_vec2 aim;
    uint32_t route_first, route_size; /* In the book, for a kind that seeks. */
    int32_t next_goal;
    float speed;
} muster_notice;

/* For the `site` of a notice that sends someone who rests in a place on to `next_goal`. */
enum { MUSTER_MOVE_ON = -3 };
/* And of one that has someone who is on their way to an exit take the exit `next_goal`. */
enum { MUSTER_TAKE_EXIT = -4 };
/* And of one that gives the member of a party `speed` for a free speed. */
enum { MUSTER_KEEP_PACE = -5 };

typedef MUSTER_ARRAY(muster_notice) muster_notice_list;

/* Agents with consecutive ids who have been put into a state since the last tick. */
typedef struct {
    uint32_t first_id, count;
    uint32_t state; /* A muster_life_state. */
} muster_change;

/* To an active agent that is steered: new values for these columns. */
typedef struct {
    uint32_t id, activity;
    int32_t goal;
    muster_vec2 aim;
    float speed, leash;
} muster_command;

typedef enum {
    MUSTER_REPORT_WOKE,
    MUSTER_REPORT_WAITS,
    MUSTER_REPORT_SET_OFF,  /* From the point at which it stayed. */
    MUSTER_REPORT_SETTLED,  /* In the place `site`, or with -1 at a point. */
    MUSTER_REPORT_FINISHED, /* At the exit `site`, or with -1 anywhere. */
    MUSTER_REPORT_DEPARTED,
    MUSTER_REPORT_PASSED,
    MUSTER_REPORT_TURNED_BACK, /* Takes back a passage through a door. */
    MUSTER_REPORT_CLAIM,       /* Asks for a permit. */
    MUSTER_REPORT_ROUTE,
    MUSTER_REPORT_MISSED_MAIL, /* A broadcast reached it at `from`, but it is halted. */
    MUSTER_REPORT_WHERE_NEXT,  /* It is steered to a point, and needs an aim at `from`. */
    MUSTER_REPORT_NO_WAY,      /* It was steered to a site, and has given up. */
    MUSTER_REPORT_IN_HAZARD,   /* These two come again at each look at the route. */
    MUSTER_REPORT_NO_SAFE_WAY, /* It is outside all hazards, and heads into one. */
} muster_report_type;

/* From one agent to the world. */
typedef struct {
    uint32_t id, type;
    int32_t site;         /* Of a route request, the agent's group. */
    muster_vec2 from, to; /* Of a route request. */
    float radius;
} muster_report;

/* Zero at the start of each tick. */
typedef struct {
    uint32_t reports; /* May exceed the capacity; the rest are lost, and the tick fails. */
    uint32_t collisions;
    uint32_t gains;      /* Not 0 if someone came nearer to a goal than ever. */
    uint32_t last_start; /* The latest end of a pre-movement time that was looked at, or 0. */
    uint32_t warned;     /* How many heeded an alarm. */
    uint32_t urges;      /* Not 0 if someone is to search in the next tick. */
    uint32_t sent;       /* As `reports`, against `most_sent`. */
    uint32_t ghosts;     /* As `reports`, against muster_ghost_capacity. */
} muster_tally;

/* What the world says about a tick. */
typedef struct {
    uint64_t seed;
    uint32_t number;
    float dt;
    uint32_t awaits_alarm;
    uint32_t alarm_tick;  /* MUSTER_NEVER until it has sounded. */
    uint32_t replan;      /* Agents or the scene have changed: everyone looks at the route anew. */
    uint32_t doors_moved; /* With `replan`: those who seek do so afresh. */
    uint32_t notice_count, command_count, change_count;
    const muster_notice *notices; /* These three by rising id. */
    const muster_command *commands;
    const muster_change *changes;
    muster_round round;
    muster_route_book routes;
    uint32_t first_new_point, new_point_count; /* Covers all in the book that has changed. */
    uint32_t most_sent;
    const float *shared[MUSTER_MAX_KINDS]; /* By batch. */
    uint32_t shared_counts[MUSTER_MAX_KINDS];
} muster_orders;

/* All pointers lead to the memory of the back end. */
typedef struct {
    muster_orders orders;
    muster_scene scene;
    muster_rows now;  /* As the tick found them; where neighbours are read. */
    muster_rows next; /* The same agents, sorted; each works on its own row. */
    muster_tally *tally;
    muster_report *reports;
    uint32_t report_capacity;
    muster_missive *sent;
    uint32_t *ghosts; /* By portal; see kernels/stairs/ghosts.h. */
} muster_tick;

static inline uint32_t muster_report_capacity(uint32_t row_count)
{
    return 4 * row_count + 1024;
}

/* Returns the value before. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the check overlooks atomic builtins. */
MUSTER_FN uint32_t muster_count_up(uint32_t *counter, uint32_t amount)
{
#ifdef __CUDA_ARCH__
    return atomicAdd(counter, amount);
#else
    return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
#endif
}

/* NOLINTNEXTLINE(readability-non-const-parameter): as above. */
MUSTER_FN void muster_raise_to(uint32_t *greatest, uint32_t value)
{
#ifdef __CUDA_ARCH__
    atomicMax(greatest, value);
#else
    uint32_t seen = __atomic_load_n(greatest, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(greatest, &seen, value, true,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
#endif
}

/* Returns the value before. */
/* NOLINTNEXTLINE(readability-non-const-parameter): as above. */
MUSTER_FN uint32_t muster_exchange(uint32_t *word, uint32_t value)
{
#ifdef __CUDA_ARCH__
    return atomicExch(word, value);
#else
    return __atomic_exchange_n(word, value, __ATOMIC_RELAXED);
#endif
}

MUSTER_FN void muster_post(const muster_tick *tick, muster_report report)
{
    uint32_t slot = muster_count_up(&tick->tally->reports, 1);
    if (slot < tick->report_capacity)
        tick->reports[slot] = report;
}

MUSTER_FN void muster_tell(const muster_tick *tick, uint32_t id, uint32_t type, int32_t site)
{
    muster_report report = {id, type, site, {0.0f, 0.0f}, {0.0f, 0.0f}, 0.0f};
    muster_post(tick, report);
}

MUSTER_FN void muster_tell_where(const muster_tick *tick, uint32_t id, uint32_t type,
                                 muster_vec2 position)
{
    muster_report report = {id, type, -1, position, {0.0f, 0.0f}, 0.0f};
    muster_post(tick, report);
}

/* In an array of structs that begin with an id, by which they are sorted: how many lie below `id`.
 */
MUSTER_FN uint32_t muster_count_below(const void *items, uint32_t count, size_t size, uint32_t id)
{
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (((const uint32_t *)items)[middle * (size / sizeof id)] < id)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* The agent's permit for `site`, or with -1 the answer to its route request; or NULL. */
MUSTER_FN const muster_notice *muster_find_notice(const muster_orders *orders, uint32_t id,
                                                  int32_t site)
{
    uint32_t i =
        muster_count_below(orders->notices, orders->notice_count, sizeof(muster_notice), id);
    for (; i < orders->notice_count && orders->notices[i].id == id; i++)
        if (orders->notices[i].site == site)
            return &orders->notices[i];
    return NULL;
}

MUSTER_FN const muster_command *muster_find_command(const muster_orders *orders, uint32_t id)
{
    uint32_t i =
        muster_count_below(orders->commands, orders->command_count, sizeof(muster_command), id);
    return i < orders->command_count && orders->commands[i].id == id ? &orders->commands[i] : NULL;
}

MUSTER_FN const muster_change *muster_find_change(const muster_orders *orders, uint32_t id)
{
    uint32_t i =
        muster_count_below(orders->changes, orders->change_count, sizeof(muster_change), id + 1);
    const muster_change *change = i > 0 ? &orders->changes[i - 1] : NULL;
    return change && id - change->first_id < change->count ? change : NULL;
}

#endif
