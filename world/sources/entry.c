/* Letting a source's people in, in turn, where nobody stands. */
#include "world/state.h"

enum { TRIES = 64 };

void muster_sources_open(muster_world *world)
{
    for (size_t i = 0; i < world->sources.all.count; i++) {
        muster_source_group *source = &world->sources.all.items[i];
        if (source->is_open || source->first_tick > world->tick)
            continue;
        source->is_open = true;
        world->smallest_radius = muster_min(world->smallest_radius, source->smallest_radius);
        world->largest_radius = muster_max(world->largest_radius, source->largest_radius);
        world->scene_is_stale = true;
    }
}

static muster_occupancy bystanders(const muster_source_group *source, const muster_rows *present,
                                   float largest_radius)
{
    const float near = 2 * (largest_radius + MUSTER_SPACING_M);
    const muster_vec2 low = muster_sub(source->low, muster_vec(near, near));
    const muster_vec2 high = muster_add(source->high, muster_vec(near, near));
    MUSTER_ARRAY(uint32_t) found = {0};
    for (uint32_t row = 0; row < present->count; row++)
        if (present->y[row] > low.y && present->y[row] < high.y && present->x[row] > low.x &&
            present->x[row] < high.x && present->activity[row] != MUSTER_GONE)
            MUSTER_PUSH(found, row);
    muster_occupancy occupancy =
        muster_occupancy_create(found.count + source->spares.count / 8, largest_radius);
    for (size_t i = 0; i < found.count; i++)
        muster_occupancy_add(&occupancy, muster_rows_position(present, found.items[i]),
                             present->radius[found.items[i]]);
    free(found.items);
    return occupancy;
}

/* The next person's own spot, or the nearest that is free among some of the spares. */
static bool find_room(const muster_world *world, const muster_source_group *source,
                      const muster_occupancy *occupancy, muster_vec2 *found)
{
    const muster_rows *spares = &source->spares;
    const muster_vec2 own = *found = muster_rows_position(&source->rows, source->next);
    const float room = source->rows.radius[source->next] + MUSTER_SPACING_M;
    if (muster_occupancy_is_free(occupancy, own, room))
        return true;
    const uint64_t first = muster_hash_mix(world->tick, source->rows.id[source->next]) >> 32;
    float nearest = INFINITY;
    for (uint32_t i = 0; i < TRIES && i < spares->count; i++) {
        const muster_vec2 spot = muster_rows_position(spares, (first + i) % spares->count);
        const float distance = muster_length(muster_sub(spot, own));
        if (distance < nearest && muster_occupancy_is_free(occupancy, spot, room)) {
            nearest = distance;
            *found = spot;
        }
    }
    return nearest < INFINITY;
}

/* Passes over those who were removed before their time. */
static bool has_more(const muster_world *world, muster_source_group *source)
{
    while (source->next < source->rows.count &&
           !muster_world_is_to_come(world, source->rows.id[source->next]))
        source->rows.activity[source->next++] = MUSTER_GONE;
    return source->next < source->rows.count;
}

static bool is_next_due(const muster_world *world, muster_source_group *source)
{
    return has_more(world, source) &&
           muster_source_due(source, source->next, world->scenario->dt) <= world->tick;
}

static void step_in(muster_world *world, muster_source_group *source, muster_vec2 spot)
{
    const uint32_t row = source->next++;
    const uint64_t delay = world->tick - muster_source_due(source, row, world->scenario->dt);
    source->rows.x[row] = spot.x;
    source->rows.y[row] = spot.y;
    source->late += delay > muster_world_tick_at(world, 1.0);
    source->longest_delay = delay > source->longest_delay ? delay : source->longest_delay;
    MUSTER_PUSH(world->sources.newcomers, source->rows.id[row]);
}

static muster_status let_in(muster_world *world, muster_source_group *source, muster_error *error)
{
    const muster_rows *present, *rows = &source->rows;
    MUSTER_TRY(muster_crowd_rows(world->crowd, &present, error));
    muster_occupancy occupancy = bystanders(source, present, world->largest_radius);
    const uint32_t first = source->next;
    muster_vec2 spot;
    while (is_next_due(world, source) && find_room(world, source, &occupancy, &spot)) {
        muster_occupancy_add(&occupancy, spot, rows->radius[source->next]);
        step_in(world, source, spot);
    }
    muster_occupancy_release(&occupancy);
    if (source->next == first)
        return MUSTER_OK;
    const muster_rows newcomers =
        muster_rows_view(rows->words + first, rows->stride, rows->columns, source->next - first);
    return muster_crowd_let_in(world->crowd, &newcomers, error);
}

muster_status muster_sources_let_in(muster_world *world, bool *busy, muster_error *error)
{
    world->sources.newcomers.count = 0;
    *busy = false;
    for (size_t i = 0; i < world->sources.all.count; i++) {
        muster_source_group *source = &world->sources.all.items[i];
        if (is_next_due(world, source))
            MUSTER_TRY(let_in(world, source, error));
        *busy |= has_more(world, source) && !is_next_due(world, source);
    }
    *busy |= world->sources.newcomers.count > 0;
    return MUSTER_OK;
}

void muster_sources_announce(muster_world *world)
{
    for (size_t i = 0; i < world->sources.newcomers.count; i++)
        muster_world_announce(world, MUSTER_NEWS_STATE, world->sources.newcomers.items[i], -1);
}
