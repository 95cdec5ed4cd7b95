#include "kernels/cpu/strips.h"

#include "base/memory.h"

/* Fewer rows than this are sorted sooner than a second thread could start on them. */
enum { ROWS_PER_PART = 4096 };

typedef struct {
    muster_strips *strips;
    const muster_rows *rows;
    uint32_t parts;
} sorting;

void muster_strips_lay_out(muster_strips *strips, float bottom, float top, float height,
                           uint32_t capacity, const muster_pool *pool)
{
    muster_strips_release(strips);
    uint32_t count = (uint32_t)((top - bottom) / height) + 1;
    const size_t room = (size_t)capacity + MUSTER_STRIPS_SPARE;
    *strips = (muster_strips){
        .bottom = bottom,
        .strips_per_metre = 1.0f / height,
        .strip_count = count,
        .strips = MUSTER_NEW(muster_strip, count),
        .order = MUSTER_NEW(uint32_t, room),
        .x = MUSTER_NEW(float, room),
        .y = MUSTER_NEW(float, room),
        .cell_starts = MUSTER_NEW(uint32_t, room + count),
        .counts = MUSTER_NEW(uint32_t, (size_t)count * muster_pool_size(pool)),
        .entries = MUSTER_NEW(muster_strip_entry, capacity),
    };
}

void muster_strips_release(muster_strips *strips)
{
    free(strips->strips);
    free(strips->order);
    free(strips->x);
    free(strips->y);
    free(strips->cell_starts);
    free(strips->counts);
    free(strips->entries);
    *strips = (muster_strips){0};
}

static uint32_t share(uint32_t total, uint32_t part, uint32_t parts)
{
    return (uint32_t)((uint64_t)total * part / parts);
}

/* Counts a part's rows by strip; or, once the counts have become offsets, deals them out. */
MUSTER_FN void visit_part(const sorting *job, uint32_t part, bool deal)
{
    const muster_strips strips = *job->strips;
    const uint32_t *activity = job->rows->activity;
    const float *x = job->rows->x, *y = job->rows->y;
    uint32_t *counts = strips.counts + (size_t)part * strips.strip_count;
    uint32_t end = share(job->rows->count, part + 1, job->parts);
    for (uint32_t row = share(job->rows->count, part, job->parts); row < end; row++) {
        if (activity[row] == MUSTER_GONE)
            continue;
        uint32_t slot = counts[muster_strip_at(&strips, y[row])]++;
        if (deal)
            strips.entries[slot] = (muster_strip_entry){row, x[row], y[row], 0};
    }
}

static void count_part(void *job, uint32_t part, uint32_t worker)
{
    (void)worker;
    visit_part(job, part, false);
}

static void deal_part(void *job, uint32_t part, uint32_t worker)
{
    (void)worker;
    visit_part(job, part, true);
}

/* Spreads the strip's cells over the width that its agents occupy. */
static muster_strip measure_strip(const muster_strips *strips, uint32_t index)
{
    muster_strip *strip = &strips->strips[index];
    const muster_strip_entry *entries = strips->entries + strip->first;
    float left = entries[0].x, right = left;
    for (uint32_t low = 0, high = strip->count; low < high--; low++) {
        left = muster_min(left, muster_min(entries[low].x, entries[high].x));
        right = muster_max(right, muster_max(entries[low].x, entries[high].x));
    }
    strip->left = left;
    strip->right = right;
    /* The extra width keeps the rightmost agent inside the last cell. */
    strip->cells_per_metre = (float)strip->count / (1.001f * (right - left) + 0.001f);
    return *strip;
}

static void sort_strip(const muster_strips *strips, uint32_t index)
{
    const muster_strip strip = measure_strip(strips, index);
    muster_strip_entry *entries = strips->entries + strip.first;
    uint32_t *starts = strips->cell_starts + strip.first + index, *order = strips->order;
    float *x = strips->x, *y = strips->y;
    memset(starts, 0, (strip.count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < strip.count; i++)
        entries[i].rank = starts[muster_strip_cell(&strip, entries[i].x)]++;
    for (uint32_t cell = 0, first = strip.first; cell <= strip.count; cell++) {
        const uint32_t size = starts[cell];
        starts[cell] = first;
        first += size;
    }
    for (uint32_t i = 0; i < strip.count; i++) {
        const muster_strip_entry entry = entries[i];
        const uint32_t place = starts[muster_strip_cell(&strip, entry.x)] + entry.rank;
        order[place] = entry.row;
        x[place] = entry.x;
        y[place] = entry.y;
    }
}

/* Takes the strips that begin in this part of the rows. */
static void sort_part(void *context, uint32_t part, uint32_t worker)
{
    (void)worker;
    const sorting *job = context;
    uint32_t first = share(job->rows->count, part, job->parts);
    uint32_t end = share(job->rows->count, part + 1, job->parts);
    for (uint32_t index = 0; index < job->strips->strip_count; index++) {
        const muster_strip *strip = &job->strips->strips[index];
        if (strip->count > 0 && strip->first >= first && strip->first < end)
            sort_strip(job->strips, index);
    }
}

void muster_strips_sort(muster_strips *strips, const muster_rows *rows, muster_pool *pool)
{
    sorting job = {strips, rows, rows->count / ROWS_PER_PART + 1};
    if (job.parts > muster_pool_size(pool))
        job.parts = muster_pool_size(pool);

    memset(strips->counts, 0, (size_t)job.parts * strips->strip_count * sizeof *strips->counts);
    muster_pool_run(pool, count_part, &job, job.parts);

    uint32_t total = 0;
    for (uint32_t index = 0; index < strips->strip_count; index++) {
        strips->strips[index].first = total;
        for (size_t part = 0; part < job.parts; part++) {
            uint32_t *count = &strips->counts[part * strips->strip_count + index], size = *count;
            *count = total;
            total += size;
        }
        strips->strips[index].count = total - strips->strips[index].first;
    }

    muster_pool_run(pool, deal_part, &job, job.parts);
    muster_pool_run(pool, sort_part, &job, job.parts);
    for (uint32_t i = 0; i < MUSTER_MAX_LANES; i++)
        strips->order[total + i] = strips->order[total - 1];
}
