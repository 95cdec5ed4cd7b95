#include "proto/lens.h"

#include <math.h>
#include <string.h>

static const double FARTHEST_M = 1e9, FINEST_CELL_M = 0.01;

muster_status muster_lens_check(const Muster__Lens *wish, size_t floor_count, muster_error *error)
{
    const Muster__Region *box = wish->region;
    if (!box || !(-FARTHEST_M < box->min_x && box->min_x < box->max_x && box->max_x < FARTHEST_M &&
                  -FARTHEST_M < box->min_y && box->min_y < box->max_y && box->max_y < FARTHEST_M))
        return muster_fail(error, MUSTER_INVALID,
                           "the region needs its lowest x and y, and then its highest");
    if (wish->cell != 0 && !(FINEST_CELL_M <= wish->cell && wish->cell < FARTHEST_M))
        return muster_fail(error, MUSTER_INVALID, "a cell needs at least %g m, not %g",
                           FINEST_CELL_M, wish->cell);
    if (wish->limit > MUSTER_MOST_PORTRAITS)
        return muster_fail(error, MUSTER_INVALID, "at most %d people can be shown one by one",
                           MUSTER_MOST_PORTRAITS);
    for (size_t i = 0; i < wish->n_floors; i++)
        if (wish->floors[i] >= floor_count)
            return muster_fail(error, MUSTER_INVALID, "there is no floor %u", wish->floors[i]);
    return MUSTER_OK;
}

muster_lens_grid muster_lens_lay_grid(const Muster__Lens *wish, size_t most)
{
    const Muster__Region *box = wish->region;
    for (int doublings = 0;; doublings++) {
        const double cell = ldexp(wish->cell, doublings);
        const double x = floor(box->min_x / cell) * cell, y = floor(box->min_y / cell) * cell;
        const double columns = ceil((box->max_x - x) / cell), rows = ceil((box->max_y - y) / cell);
        if (columns * rows <= fmax((double)most, 4)) /* A region round 0, 0 never has fewer. */
            return (muster_lens_grid){x, y, cell, (uint32_t)columns, (uint32_t)rows};
    }
}

static void *zeroed(muster_arena *arena, size_t count, size_t size)
{
    void *items = muster_arena_alloc(arena, count * size + 1);
    return items ? memset(items, 0, count * size) : NULL;
}

static bool lay_density(muster_lens *lens, uint32_t *floors, size_t count, muster_arena *arena)
{
    Muster__Density *density = lens->snapshot->density = zeroed(arena, 1, sizeof *density);
    if (!density)
        return false;
    muster__density__init(density);
    const muster_lens_grid grid =
        muster_lens_lay_grid(lens->wish, MUSTER_MOST_DENSITY_CELLS / (count ? count : 1));
    density->x = grid.x;
    density->y = grid.y;
    density->cell = grid.cell;
    density->columns = grid.columns;
    density->rows = grid.rows;
    density->floors = floors;
    density->n_floors = count;
    density->n_per_m2 = count * grid.columns * grid.rows;
    density->per_m2 = zeroed(arena, density->n_per_m2, sizeof(float));
    return density->per_m2 != NULL;
}

static bool furnish(muster_lens *lens, size_t floor_count, muster_arena *arena)
{
    const Muster__Lens *wish = lens->wish;
    Muster__Snapshot *snapshot = lens->snapshot = zeroed(arena, 1, sizeof *snapshot);
    uint32_t *floors = zeroed(arena, floor_count, sizeof *floors);
    lens->layer_of = zeroed(arena, floor_count, sizeof *lens->layer_of);
    if (!snapshot || !floors || !lens->layer_of)
        return false;
    for (size_t i = 0; i < wish->n_floors; i++)
        lens->layer_of[wish->floors[i]] = 1;
    int32_t layers = 0;
    for (uint32_t floor = 0; floor < floor_count; floor++) {
        const bool wanted = wish->n_floors == 0 || lens->layer_of[floor];
        lens->layer_of[floor] = wanted ? layers : -1;
        if (wanted)
            floors[layers++] = floor;
    }
    muster__snapshot__init(snapshot);
    snapshot->stride = 1;
    snapshot->n_by_floor = floor_count;
    snapshot->by_floor = zeroed(arena, floor_count, sizeof *snapshot->by_floor);
    snapshot->people.data = muster_arena_alloc(arena, (wish->limit + 1) * sizeof(muster_portrait));
    return snapshot->by_floor && snapshot->people.data &&
           (wish->cell == 0 || lay_density(lens, floors, (size_t)layers, arena));
}

muster_status muster_lens_open(muster_lens *lens, const Muster__Lens *wish, size_t floor_count,
                               muster_arena *arena, muster_error *error)
{
    MUSTER_TRY(muster_lens_check(wish, floor_count, error));
    *lens = (muster_lens){.wish = wish};
    return furnish(lens, floor_count, arena) ? MUSTER_OK
                                             : muster_fail(error, MUSTER_FAILED, "out of memory");
}

/* Shared among the four nearest cells, so that the picture does not flicker as people walk. */
static void weigh(Muster__Density *density, size_t layer, double x, double y)
{
    const double across = (x - density->x) / density->cell + 0.5;
    const double up = (y - density->y) / density->cell + 0.5;
    if (!(across >= 0 && across < density->columns + 1 && up >= 0 && up < density->rows + 1))
        return;
    const uint32_t right = (uint32_t)across, above = (uint32_t)up;
    const double shares_x[] = {across - right, 1 - (across - right)};
    const double shares_y[] = {up - above, 1 - (up - above)};
    const double whole = 1 / (density->cell * density->cell);
    for (uint32_t corner = 0; corner < 4; corner++) {
        const uint32_t column = right - corner % 2, row = above - corner / 2; /* May wrap round. */
        if (column < density->columns && row < density->rows)
            density->per_m2[(layer * density->rows + row) * density->columns + column] +=
                (float)(whole * shares_x[corner % 2] * shares_y[corner / 2]);
    }
}

/* Multiples of the golden ratio spread evenly, also over people who were placed in rows. */
static bool is_chosen(const muster_lens *lens, uint32_t id)
{
    return (id + 1) * 2654435769u <= UINT32_MAX >> lens->halvings;
}

static void halve(muster_lens *lens, muster_portrait *shown)
{
    lens->snapshot->stride = 1u << ++lens->halvings;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < lens->count; i++)
        if (is_chosen(lens, shown[i].id))
            shown[kept++] = shown[i];
    lens->count = kept;
    lens->snapshot->people.len = kept * sizeof *shown;
}

muster_portrait *muster_lens_add(muster_lens *lens, uint32_t id, uint32_t floor, double x, double y)
{
    Muster__Snapshot *snapshot = lens->snapshot;
    const Muster__Region *box = lens->wish->region;
    snapshot->by_floor[floor]++;
    if (lens->layer_of[floor] < 0)
        return NULL;
    if (snapshot->density)
        weigh(snapshot->density, (size_t)lens->layer_of[floor], x, y);
    if (!(box->min_x <= x && x <= box->max_x && box->min_y <= y && y <= box->max_y))
        return NULL;
    snapshot->within++;

    muster_portrait *shown = (muster_portrait *)snapshot->people.data;
    while (lens->count == lens->wish->limit && lens->count > 0 && is_chosen(lens, id))
        halve(lens, shown);
    if (lens->count == lens->wish->limit || !is_chosen(lens, id))
        return NULL;
    shown[lens->count] = (muster_portrait){.id = id,
                                           .x = (float)(x - box->min_x),
                                           .y = (float)(y - box->min_y),
                                           .floor = (uint16_t)floor};
    snapshot->people.len += sizeof *shown;
    return &shown[lens->count++];
}
