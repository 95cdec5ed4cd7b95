/* Rows, column by column. A kind's own columns go by its name and theirs, over its rows alone. */
#include "kernels/stairs/ghosts.h"
#include "world/snapshot/parts.h"

/* The rows that a column is kept for. */
typedef struct {
    uint32_t count;
    uint32_t *rows;     /* These two are NULL if it is all of them. */
    muster_word *apart; /* Room for their words. */
} selection;

enum { ANY_BATCH = MUSTER_MAX_KINDS };

/* Those of the batch who are not gone. */
static selection select_rows(const muster_world *world, const muster_rows *rows, uint32_t batch)
{
    uint32_t *chosen = MUSTER_NEW(uint32_t, rows->count), count = 0;
    for (uint32_t row = 0; row < rows->count; row++) {
        chosen[count] = row;
        count += rows->activity[row] != MUSTER_GONE &&
                 (batch == ANY_BATCH || world->groups.items[rows->group[row]].batch == batch);
    }
    if (count < rows->count)
        return (selection){count, chosen, MUSTER_NEW(muster_word, count)};
    free(chosen);
    return (selection){.count = count};
}

static void release_selection(selection some)
{
    free(some.rows);
    free(some.apart);
}

static bool keep_column(muster_archive *archive, const char *name, muster_stored_type type,
                        muster_word *words, selection some)
{
    for (uint32_t i = 0; some.rows && i < some.count; i++)
        some.apart[i] = words[some.rows[i]];
    const bool kept = muster_archive_column(
        archive, name, type,
        (muster_strided){some.rows ? some.apart : words, some.count, sizeof *words});
    const bool scatters = some.rows && muster_archive_reads(archive);
    for (uint32_t i = 0; scatters && i < some.count; i++)
        words[some.rows[i]] = some.apart[i];
    return kept;
}

static void keep_common_columns(muster_archive *archive, const muster_rows *rows, selection some)
{
#define KEEP(type, name)                                                                       \
    keep_column(archive, #name, MUSTER_STORED_TYPE_OF(*rows->name), (muster_word *)rows->name, \
                some);
    MUSTER_ROW_COLUMNS(KEEP)
#undef KEEP
}

static muster_word *own_column(const muster_rows *rows, uint32_t number)
{
    return muster_rows_column(rows, MUSTER_COMMON_COLUMNS + number);
}

static bool keep_own_column(muster_archive *archive, const muster_kind *kind, uint32_t number,
                            const muster_rows *rows, selection some)
{
    static const muster_stored_type types[] = {[MUSTER_OF_FLOATS] = MUSTER_STORED_FLOAT,
                                               [MUSTER_OF_SIGNED] = MUSTER_STORED_I32,
                                               [MUSTER_OF_UNSIGNED] = MUSTER_STORED_U32};
    const muster_column *column = &kind->columns[number];
    return keep_column(archive, column->name, types[column->type], own_column(rows, number), some);
}

void muster_keep_recruits(muster_archive *archive, const muster_kind *kind, muster_rows *rows)
{
    const uint32_t own = kind->seeks ? MUSTER_QUEST_COUNT : 0;
    if (muster_archive_reads(archive))
        *rows = muster_rows_create((uint32_t)muster_archive_length(archive, "id", 0), own);
    const selection all = {.count = rows->count};
    keep_common_columns(archive, rows, all);
    for (uint32_t number = 0; number < own; number++)
        keep_own_column(archive, kind, number, rows, all);
}

static bool has_sound_quest(const muster_world *world, const muster_rows *rows, uint32_t row,
                            uint32_t activity)
{
    const uint64_t first = MUSTER_OWN(rows, uint32_t, muster_route_first)[row];
    const uint32_t size = MUSTER_OWN(rows, uint32_t, muster_route_size)[row];
    return first + size <= world->crowd->errands.book.points.count &&
           (size >= 2 || (activity != MUSTER_TO_CORNER && activity != MUSTER_TO_TARGET));
}

bool muster_row_is_sound(const muster_world *world, const muster_rows *rows, uint32_t row)
{
    const muster_kind *kind = muster_kind_of_group(world, rows->group[row]);
    const uint32_t activity = rows->activity[row] & ~(uint32_t)MUSTER_INACTIVE;
    const int32_t goal = rows->goal[row];
    const float radius = rows->radius[row];
    if ((activity >= MUSTER_GONE && activity != MUSTER_GAVE_UP) ||
        !muster_is_on_sheet(world, muster_rows_position(rows, row)) ||
        !muster_has_mesh(world, radius) || !muster_is_speed(rows->speed[row]) ||
        !muster_is_speed(rows->free_speed[row]))
        return false;
    if (kind->seeks)
        return goal == MUSTER_GOAL_POINT && has_sound_quest(world, rows, row, activity);
    if (goal == MUSTER_GOAL_POINT)
        return world->rosters.items[rows->group[row]].is_body;
    return muster_is_goal(world, goal) && (activity != MUSTER_RESTING || goal >= 0);
}

/* Whether there is a row for each who is present, and no other. */
static bool are_those_present(const muster_world *world, const muster_rows *rows)
{
    const muster_lives *lives = &world->crowd->lives;
    bool *lacks_row = MUSTER_NEW(bool, lives->count);
    uint32_t present = 0;
    for (uint32_t id = 0; id < lives->count; id++)
        present += lacks_row[id] = lives->states[id] != MUSTER_REMOVED && !lives->is_to_come[id];
    bool sound = present == rows->count;
    for (uint32_t row = 0; sound && row < rows->count; row++) {
        const uint32_t id = rows->id[row];
        sound = muster_is_member(world, id, rows->group[row]) && lacks_row[id] &&
                lives->in_rows[id] != MUSTER_REMOVED && rows->radius[row] <= world->largest_radius;
        if (sound)
            lacks_row[id] = false;
    }
    free(lacks_row);
    return sound;
}

/* A column that the kind has gained since gets what its SETUP would give it now. */
static void set_up_columns(muster_world *world, const muster_rows *rows, selection members,
                           uint32_t batch, uint64_t missing)
{
    const muster_stage_block *shared = &world->crowd->stagehand.blocks[batch][MUSTER_STAGE_SLOTS];
    const bool shares = shared->size >= sizeof(float);
    const float nothing = 0.0f;
    const muster_route_point nowhere = {0};
    muster_tick *tick = MUSTER_NEW(muster_tick, 1);
    tick->orders = (muster_orders){.seed = world->scenario->seed,
                                   .number = world->tick,
                                   .dt = (float)world->scenario->dt,
                                   .routes = {&nowhere, 0}};
    tick->orders.shared[batch] = shares ? shared->bytes : &nothing;
    tick->orders.shared_counts[batch] = shares ? (uint32_t)(shared->size / sizeof(float)) : 1;
    tick->scene.groups = world->groups.items;
    tick->now = muster_rows_create(1, rows->columns - MUSTER_COMMON_COLUMNS);
    const muster_kind *kind = world->scene.batches[batch].kind;
    for (uint32_t i = 0; i < members.count; i++) {
        const uint32_t row = members.rows ? members.rows[i] : i;
        if ((rows->activity[row] & ~(uint32_t)MUSTER_INACTIVE) == MUSTER_NEW)
            continue;
        for (uint32_t column = 0; column < rows->columns; column++)
            *muster_rows_column(&tick->now, column) = muster_rows_column(rows, column)[row];
        tick->now.activity[0] = MUSTER_NEW;
        kind->setup(tick, batch, 0, 1);
        for (uint32_t number = 0; number < kind->column_count; number++)
            if (missing >> number & 1)
                own_column(rows, number)[row] = *own_column(&tick->now, number);
    }
    muster_rows_release(&tick->now);
    free(tick);
}

static void keep_own_columns(muster_archive *archive, muster_world *world, const muster_rows *rows,
                             uint32_t batch)
{
    const muster_kind *kind = world->scene.batches[batch].kind;
    const selection members = select_rows(world, rows, batch);
    uint64_t missing = 0;
    for (uint32_t number = 0; members.count > 0 && number < kind->column_count; number++)
        if (!keep_own_column(archive, kind, number, rows, members))
            missing |= (uint64_t)1 << number;
    if (missing && muster_archive_is_sound(archive))
        set_up_columns(world, rows, members, batch, missing);
    release_selection(members);
}

/* The table is widened only when someone comes in, and `state_hash` covers its width. */
static uint32_t keep_width(muster_archive *archive, const muster_world *world,
                           const muster_rows *rows)
{
    const uint32_t full = muster_scene_own_columns(&world->scene);
    uint32_t narrow = muster_archive_reads(archive) ? full : rows->columns - MUSTER_COMMON_COLUMNS;
    MUSTER_KEEP(archive, "own_columns", narrow);
    return narrow < full ? narrow : full;
}

void muster_keep_present(muster_archive *archive, muster_world *world, muster_rows *rows)
{
    const bool reads = muster_archive_reads(archive);
    uint32_t own = keep_width(archive, world, rows);
    if (reads) {
        const size_t count = muster_archive_length(archive, "id", 0);
        if (!muster_archive_expect(archive, count <= muster_id_count(world), "rows"))
            return;
        *rows = muster_rows_create(count + muster_ghost_capacity(&world->scene, (uint32_t)count),
                                   muster_scene_own_columns(&world->scene));
        rows->count = (uint32_t)count;
    }
    const selection present = select_rows(world, rows, ANY_BATCH);
    keep_common_columns(archive, rows, present);
    release_selection(present);
    if (reads && !muster_archive_expect(archive, are_those_present(world, rows), "rows"))
        return;
    for (uint32_t batch = 0; batch < world->scene.batch_count; batch++) {
        muster_archive_enter(archive, "%s", world->scene.batches[batch].kind->name);
        keep_own_columns(archive, world, rows, batch);
        muster_archive_leave(archive);
    }
    if (!reads)
        return;

    bool sound = true;
    for (uint32_t row = 0; row < rows->count; row++) {
        const muster_kind *kind = muster_kind_of_group(world, rows->group[row]);
        own = kind->column_count > own ? kind->column_count : own;
        sound &= muster_row_is_sound(world, rows, row);
    }
    rows->columns = MUSTER_COMMON_COLUMNS + own;
    muster_archive_expect(archive, sound, "rows");
}
