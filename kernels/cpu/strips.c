#include "kernels/cpu/strips.h"

#include "base/memory.h"
#include "kernels/cpu/simd.h"

/* Fewer rows than this are sorted sooner than a second thread could start on them. */
enum { ROWS_PER_PART = 4096 };

/* Rows lie as the last tick sorted them, so this many in a row mostly go to one strip. */
enum { RUN = 8 };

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
        .entries = {MUSTER_NEW(uint32_t, capacity), MUSTER_NEW(uint32_t, capacity),
                    MUSTER_NEW(float, capacity), MUSTER_NEW(float, capacity)},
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
    free(strips->entries.rows);
    free(strips->entries.cells);
    free(strips->entries.x);
    free(strips->entries.y);
    *strips = (muster_strips){0};
}

static uint32_t share(uint32_t total, uint32_t part, uint32_t parts)
{
    return (uint32_t)((uint64_t)total * part / parts);
}

/* Whether a run of rows is all in that strip, with none gone. */
MUSTER_FN bool is_run_in(const muster_strips *strips, const muster_rows *rows, size_t first,
                         uint32_t strip)
{
    uint32_t others = 0;
    MUSTER_EACH_LANE (i, RUN)
        others |= (muster_strip_at(strips, rows->y[first + i]) ^ strip) |
                  (rows->activity[first + i] == MUSTER_GONE);
    return !others;
}

/* Counts rows as the strip's; or, once the counts have become offsets, deals them out. */
MUSTER_FN void visit_rows(const muster_strip_entries *entries, const muster_rows *rows,
                          uint32_t first, uint32_t number, uint32_t *count, bool deal)
{
    const size_t slot = *count;
    *count += number;
    if (!deal)
        return;
    MUSTER_EACH_LANE (i, number)
        entries->rows[slot + i] = first + (uint32_t)i;
    memcpy(entries->x + slot, rows->x + first, number * sizeof(float));
    memcpy(entries->y + slot, rows->y + first, number * sizeof(float));
}

MUSTER_FN void visit_part(const sorting *job, uint32_t part, bool deal)
{
    const muster_strips strips = *job->strips;
    const muster_rows rows = *job->rows;
    uint32_t *counts = strips.counts + (size_t)part * strips.strip_count;
    const uint32_t end = share(rows.count, part + 1, job->parts);
    for (uint32_t first = share(rows.count, part, job->parts); first < end; first += RUN) {
        const uint32_t strip = muster_strip_at(&strips, rows.y[first]);
        if (end - first >= RUN && is_run_in(&strips, &rows, first, strip)) {
            visit_rows(&strips.entries, &rows, first, RUN, &counts[strip], deal);
            continue;
        }
        for (uint32_t row = first; row < first + RUN && row < end; row++)
            if (rows.activity[row] != MUSTER_GONE)
                visit_rows(&strips.entries, &rows, row, 1,
                           &counts[muster_strip_at(&strips, rows.y[row])], deal);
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
    const float *x = strips->entries.x + strip->first;
    float lefts[RUN], rights[RUN];
    MUSTER_EACH_LANE (i, RUN)
        lefts[i] = rights[i] = x[0];
    size_t done = 0;
    for (; done + RUN <= strip->count; done += RUN) {
        MUSTER_EACH_LANE (i, RUN) {
            lefts[i] = muster_min(lefts[i], x[done + i]);
            rights[i] = muster_max(rights[i], x[done + i]);
        }
    }
    float left = x[0], right = left;
    for (size_t i = 0; i < RUN; i++) {
        const float rest = x[done + i < strip->count ? done + i : 0];
        left = muster_min(muster_min(lefts[i], rest), left);
        right = muster_max(muster_max(rights[i], rest), right);
    }
    strip->left = left;
    strip->right = right;
    /* The extra width keeps the rightmost agent inside the last cell. */
    strip->cells_per_metre = (float)strip->count / (1.001f * (right - left) + 0.001f);
    return *strip;
}

static void sort_strip(const muster_strips *shared, uint32_t index)
{
    const muster_strips strips = *shared; /* A copy, so that its pointers stay in registers. */
    const muster_strip strip = measure_strip(&strips, index);
    const muster_strip_entries entries = strips.entries;
    const size_t first = strip.first, end = first + strip.count;
    uint32_t *starts = strips.cell_starts + first + index;
    memset(starts, 0, (strip.count + 1) * sizeof *starts);
    MUSTER_EACH_LANE (i, strip.count)
        entries.cells[first + i] = muster_strip_cell(&strip, entries.x[first + i]);
#pragma GCC unroll 4
    for (size_t i = first; i < end; i++)
        starts[entries.cells[i]]++;
    uint32_t total = strip.first;
#pragma GCC unroll 4
    for (size_t cell = 0; cell <= strip.count; cell++)
        starts[cell] = total += starts[cell];
        /* Each cell fills from its end, which so becomes its start. */
#pragma GCC unroll 4
    for (size_t i = end; i > first; i--) {
        const size_t place = --starts[entries.cells[i - 1]];
        strips.order[place] = entries.rows[i - 1];
        strips.x[place] = entries.x[i - 1];
        strips.y[place] = entries.y[i - 1];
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
