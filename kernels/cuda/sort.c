#include "kernels/cuda/sort.h"

/* Cells as wide as the shortest range, doubled in number until they cover the plan or outnumber the
 * agents. The tile stays as near to a square as the plan allows. */
static void lay_out_grid(muster_grid *grid, const muster_scene *scene, uint32_t agents)
{
    float size = INFINITY;
    for (uint32_t batch = 0; batch < scene->batch_count; batch++)
        size = muster_min(size, muster_max(scene->batches[batch].range + 0.01f, 1.0f));
    grid->low = scene->low;
    grid->cells_per_metre = 1.0f / size;

    uint32_t last_column = muster_grid_steps(grid, scene->high.x - scene->low.x);
    uint32_t last_line = muster_grid_steps(grid, scene->high.y - scene->low.y);
    grid->width = grid->height = 1;
    while (grid->width * grid->height < agents) {
        bool narrow = grid->width <= last_column, low = grid->height <= last_line;
        if (narrow && (!low || grid->width <= grid->height))
            grid->width *= 2;
        else if (low)
            grid->height *= 2;
        else
            break;
    }
}

size_t muster_sort_most_starts(uint32_t agents)
{
    muster_level level = {0, 2 * agents + 2};
    while (level.count > 1)
        level = muster_level_above(level);
    return (size_t)level.first + 1;
}

void muster_sort_rows(muster_queue *queue, muster_job *job)
{
    lay_out_grid(&job->grid, &job->tick.scene, job->tick.next.count);
    const muster_level cells = muster_level_of_cells(&job->grid);

    muster_queue_fill(queue, job->grid.starts, 0, cells.count * sizeof(uint32_t));
    muster_queue_launch(queue, queue->gpu->count, job, job->tick.now.count);
    for (job->level = cells; job->level.count > 1; job->level = muster_level_above(job->level))
        muster_queue_launch(queue, queue->gpu->scan, job, muster_level_above(job->level).count);
    muster_queue_launch(queue, queue->gpu->spread, job, cells.count);
    muster_queue_launch(queue, queue->gpu->deal, job, job->tick.now.count);
}
