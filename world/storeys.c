#include "world/storeys.h"

#include <string.h>

#include "base/choices.h"

muster_status muster_find_surface(const muster_scenario *scenario, const char *name,
                                  uint32_t *surface, muster_error *error)
{
    bool is_named = name && *name;
    muster_choices names = {0};
    for (*surface = 0; *surface < scenario->surfaces.count; ++*surface) {
        const char *known = scenario->surfaces.items[*surface].name;
        if (is_named ? strcmp(name, known) == 0 : scenario->surfaces.count == 1)
            return MUSTER_OK;
        muster_choices_add(&names, known);
    }
    if (!is_named)
        return muster_fail(error, MUSTER_INVALID,
                           "the world has several floors; set the option 'floor' to one of %s",
                           names.text);
    return muster_fail(error, MUSTER_INVALID, "the world has no floor '%.128s'; choose from %s",
                       name, names.text);
}

/* A counting sort, which keeps ids rising. */
static void sort_by_surface(muster_roll *roll, const muster_positions *all,
                            const muster_sheet *sheet, size_t surface_count)
{
    muster_plan_point *at = MUSTER_NEW(muster_plan_point, all->count);
    uint32_t *next = MUSTER_NEW(uint32_t, surface_count);
    for (uint32_t i = 0; i < all->count; i++) {
        at[i] = muster_sheet_to_plan(sheet, muster_vec(all->x[i], all->y[i]));
        next[at[i].surface]++;
    }
    for (uint32_t surface = 0, first = 0; surface < surface_count; surface++) {
        muster_point origin = sheet->frames[surface].anchor;
        uint32_t count = next[surface];
        roll->by_surface[surface] = (muster_positions){
            origin.x, origin.y, count, roll->id + first, roll->x + first, roll->y + first};
        next[surface] = first;
        first += count;
    }
    for (uint32_t i = 0; i < all->count; i++) {
        const muster_positions *there = &roll->by_surface[at[i].surface];
        uint32_t row = next[at[i].surface]++;
        roll->id[row] = all->id[i];
        roll->x[row] = (float)(at[i].x - there->origin_x);
        roll->y[row] = (float)(at[i].y - there->origin_y);
    }
    free(next);
    free(at);
}

static void fill_roll(muster_roll *roll, const muster_world *world, muster_positions all)
{
    size_t surface_count = muster_world_scenario(world)->surfaces.count;
    if (!roll->by_surface)
        roll->by_surface = MUSTER_NEW(muster_positions, surface_count);
    if (surface_count == 1) {
        roll->by_surface[0] = all;
        return;
    }
    roll->id = muster_resize(roll->id, all.count, sizeof *roll->id);
    roll->x = muster_resize(roll->x, all.count, sizeof *roll->x);
    roll->y = muster_resize(roll->y, all.count, sizeof *roll->y);
    sort_by_surface(roll, &all, muster_world_sheet(world), surface_count);
}

muster_status muster_roll_take(muster_roll *roll, muster_world *world, muster_error *error)
{
    muster_positions all;
    MUSTER_TRY(muster_world_positions(world, &all, error));
    fill_roll(roll, world, all);
    return MUSTER_OK;
}

muster_status muster_roll_collect(muster_roll *roll, muster_world *world, muster_error *error)
{
    muster_positions all;
    MUSTER_TRY(muster_world_collect_frame(world, &all, error));
    fill_roll(roll, world, all);
    return MUSTER_OK;
}

void muster_roll_release(muster_roll *roll)
{
    free(roll->by_surface);
    free(roll->id);
    free(roll->x);
    free(roll->y);
}
