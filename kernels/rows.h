/* A world's agents as columns of 32-bit words. All kinds share one table, in no fixed order. */
#ifndef MUSTER_KERNELS_ROWS_H
#define MUSTER_KERNELS_ROWS_H

#include <muster/agent.h>

enum { MUSTER_MAX_LANES = 16, MUSTER_MAX_OWN_COLUMNS = 32 };

/* Set in the activity of an agent that is not active, above the one that it will go on with. */
enum {
    MUSTER_HALTED = 0x100, /* Initiated or suspended. */
    MUSTER_ASLEEP = 0x200, /* Waiting. */
    MUSTER_INACTIVE = MUSTER_HALTED | MUSTER_ASLEEP,
};

/* Beside those that <muster/kind.h> explains:
 *   goal       a site's index, -1 for the nearest open exit, or MUSTER_GOAL_POINT
 *   free_speed its own, from which muster_set_pace makes `speed`
 *   born       its first active tick
 *   delay      pre-movement time, in ticks
 *   leash      runs down with distance and time; at 0 the route is looked at again
 *   best       the shortest that the way to the goal has been
 *   leeway     how far the body can go, in any direction, before it may meet a wall or door
 *   last_door  1 + the index of the door that it has just come through, or 0
 *   last_x, y  where it began the last tick; NAN if new, so that it starts with no collision */
/* clang-format off */
#define MUSTER_ROW_COLUMNS(X)                                              \
    X(uint32_t, id) X(uint32_t, group) X(uint32_t, activity) X(float, x)   \
    X(float, y) X(float, vx) X(float, vy) X(float, facing_x)               \
    X(float, facing_y) X(float, radius) X(float, speed) X(float, aim_x)    \
    X(float, aim_y) X(float, berth) X(int32_t, goal) X(uint32_t, delay)    \
    X(float, leash) X(float, best) X(float, leeway) X(uint32_t, last_door) \
    X(float, last_x) X(float, last_y) X(uint32_t, born) X(uint32_t, warned) \
    X(float, free_speed)
/* clang-format on */

#define MUSTER_COLUMN_NUMBER(type, name) MUSTER_COLUMN_##name,
enum { MUSTER_ROW_COLUMNS(MUSTER_COLUMN_NUMBER) MUSTER_COMMON_COLUMNS };

/* An agent whose kind seeks has these too, ahead of the kind's own. Its goal is MUSTER_GOAL_POINT.
 *   route_first, route_size  where its route lies in the book
 *   urge                     a muster_urge */
/* clang-format off */
#define MUSTER_QUEST_COLUMNS(X)                                             \
    X(float, muster_goal_x) X(float, muster_goal_y)                         \
    X(uint32_t, muster_route_first) X(uint32_t, muster_route_size)          \
    X(uint32_t, muster_next) X(uint32_t, muster_urge)
/* clang-format on */

#define MUSTER_OWN_NUMBER(type, name) muster_own_##name,
enum { MUSTER_QUEST_COLUMNS(MUSTER_OWN_NUMBER) MUSTER_QUEST_COUNT };

/* Whether an agent is to search when it next can. */
typedef enum { MUSTER_CONTENT, MUSTER_SEARCH_ON, MUSTER_SEARCH_AFRESH } muster_urge;

/* For code that moves columns about without regard to their types. */
typedef uint32_t __attribute__((may_alias)) muster_word;

#define MUSTER_COLUMN_POINTER(type, name) type *name; /* NOLINT(bugprone-macro-parentheses) */

typedef struct {
    muster_word *words; /* Column c starts at words + c * stride; kinds' own ones come last. */
    uint32_t stride, columns, count;
    MUSTER_ROW_COLUMNS(MUSTER_COLUMN_POINTER)
} muster_rows;

MUSTER_FN muster_word *muster_rows_column(const muster_rows *rows, uint32_t column)
{
    return rows->words + (size_t)column * rows->stride;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): types cannot be parenthesised. */
#define MUSTER_OWN(rows, type, name) \
    ((type *)muster_rows_column(rows, MUSTER_COMMON_COLUMNS + (uint32_t)muster_own_##name))
/* NOLINTEND(bugprone-macro-parentheses) */

MUSTER_FN muster_vec2 muster_rows_position(const muster_rows *rows, uint32_t row)
{
    return muster_vec(rows->x[row], rows->y[row]);
}

MUSTER_FN bool muster_row_is_active(const muster_rows *rows, size_t row)
{
    return !(rows->activity[row] & MUSTER_INACTIVE);
}

/* Active, and not gone. */
MUSTER_FN bool muster_row_takes_part(const muster_rows *rows, size_t row)
{
    return muster_row_is_active(rows, row) & (rows->activity[row] != MUSTER_GONE);
}

/* With no end to its leash or leeway, the platform never looks at it either. */
MUSTER_FN void muster_row_halt(const muster_rows *rows, uint32_t row, uint32_t inactivity)
{
    rows->activity[row] = (rows->activity[row] & ~(uint32_t)MUSTER_INACTIVE) | inactivity;
    rows->vx[row] = rows->vy[row] = rows->facing_x[row] = rows->facing_y[row] = 0.0f;
    rows->leash[row] = rows->leeway[row] = INFINITY;
}

MUSTER_FN void muster_row_rouse(const muster_rows *rows, uint32_t row)
{
    rows->activity[row] &= ~(uint32_t)MUSTER_INACTIVE;
    rows->leash[row] = rows->leeway[row] = 0.0f;
}

/* A stride that holds `count` rows, rounded up to whole SIMD blocks. */
uint32_t muster_rows_stride(uint32_t count);

/* Lays columns over memory that the caller owns, on the host or on a device. */
muster_rows muster_rows_view(void *words, uint32_t stride, uint32_t columns, uint32_t count);

/* `count` zeroed rows in host memory. */
muster_rows muster_rows_create(uint32_t count, uint32_t own_columns);
void muster_rows_release(muster_rows *rows);

/* Appends the rows that are not gone. `to` has room for them, and at least as many columns. */
void muster_rows_append(muster_rows *to, const muster_rows *from);

/* Covers every word of every row that is not gone, whatever their order. */
uint64_t muster_rows_hash(const muster_rows *rows);

/* One step of a hash: folds `value` into `hash`. */
uint64_t muster_hash_mix(uint64_t hash, uint64_t value);

#endif
