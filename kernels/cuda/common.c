/* Device code: the kernels that serve every kind. Those from `count` to `deal` are a counting sort
 * of `now` into `next`, which leaves out the rows that are gone. The order within a cell differs
 * from run to run, and no result depends on it. Where a kernel loads many words before it stores
 * any, that is so that it waits for memory once. */
#include "kernels/body/stages.h"
#include "kernels/cuda/job.h"

MUSTER_FN void change_row(const muster_job *job, uint32_t row)
{
    muster_change_row(&job->tick, row);
}

MUSTER_FN void brief_row(const muster_job *job, uint32_t row)
{
    muster_brief_row(&job->tick, row);
}

MUSTER_FN void haunt_row(const muster_job *job, uint32_t row)
{
    muster_cast_ghosts(&job->tick, row);
}

MUSTER_FN uint32_t *start_of_cell(const muster_job *job, uint32_t row)
{
    muster_vec2 position = muster_rows_position(&job->tick.now, row);
    return &job->grid.starts[muster_grid_cell(&job->grid, position)];
}

MUSTER_FN void count_row(const muster_job *job, uint32_t row)
{
    if (job->tick.now.activity[row] != MUSTER_GONE)
        job->grid.ranks[row] = muster_count_up(start_of_cell(job, row), 1);
}

/* Turns the counts of one fan into offsets within it, and hands their total to the level above. */
MUSTER_FN void scan_fan(const muster_job *job, uint32_t fan)
{
    uint32_t *entries = job->grid.starts + job->level.first, first = fan * MUSTER_SCAN_FAN;
    uint32_t counts[MUSTER_SCAN_FAN], total = 0;
    for (uint32_t i = 0; i < MUSTER_SCAN_FAN; i++)
        counts[i] = first + i < job->level.count ? entries[first + i] : 0;
    for (uint32_t i = 0; i < MUSTER_SCAN_FAN; total += counts[i++])
        if (first + i < job->level.count)
            entries[first + i] = total;
    entries[job->level.count + fan] = total;
}

/* Adds the offsets of the fans that a cell belongs to. */
MUSTER_FN void spread_to_cell(const muster_job *job, uint32_t cell)
{
    uint32_t *starts = job->grid.starts, start = starts[cell], fan = cell / MUSTER_SCAN_FAN;
    muster_level level = muster_level_above(muster_level_of_cells(&job->grid));
    for (; level.count > 1; level = muster_level_above(level), fan /= MUSTER_SCAN_FAN)
        start += starts[level.first + fan];
    starts[cell] = start;
}

MUSTER_FN void deal_row(const muster_job *job, uint32_t row)
{
    const muster_rows *now = &job->tick.now;
    if (now->activity[row] == MUSTER_GONE)
        return;
    uint32_t slot = *start_of_cell(job, row) + job->grid.ranks[row];
    job->grid.order[slot] = row;
    muster_word words[MUSTER_COMMON_COLUMNS];
    for (uint32_t column = 0; column < MUSTER_COMMON_COLUMNS; column++)
        words[column] = muster_rows_column(now, column)[row];
    for (uint32_t column = 0; column < MUSTER_COMMON_COLUMNS; column++)
        muster_rows_column(&job->tick.next, column)[slot] = words[column];
    for (uint32_t column = MUSTER_COMMON_COLUMNS; column < now->columns; column++)
        muster_rows_column(&job->tick.next, column)[slot] = muster_rows_column(now, column)[row];
}

MUSTER_FN void move_row(const muster_job *job, uint32_t row)
{
    if (job->tick.next.activity[row] == MUSTER_GONE)
        return;
    if (!muster_scene_is_lean(&job->tick.scene))
        muster_note_start(&job->tick.next, row);
    muster_move_freely(&job->tick.next, row, job->tick.orders.dt);
    muster_settle_row(&job->tick, row);
}

MUSTER_FN void frame_row(const muster_job *job, uint32_t row)
{
    const muster_rows *now = &job->tick.now;
    if (now->activity[row] == MUSTER_GONE)
        return;
    const uint32_t id = now->id[row];
    const muster_vec2 position = muster_rows_position(now, row);
    job->frame_x[id] = position.x;
    job->frame_y[id] = position.y;
}

MUSTER_KERNEL(common, change, change_row)
MUSTER_KERNEL(common, brief, brief_row)
MUSTER_KERNEL(common, haunt, haunt_row)
MUSTER_KERNEL(common, count, count_row)
MUSTER_KERNEL(common, scan, scan_fan)
MUSTER_KERNEL(common, spread, spread_to_cell)
MUSTER_KERNEL(common, deal, deal_row)
MUSTER_KERNEL(common, move, move_row)
MUSTER_KERNEL(common, frame, frame_row)
