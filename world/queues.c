#include "world/queues.h"

#include "kernels/body/site.h"
#include "world/state.h"

static const float HELD_UP_SHARE = 0.5f; /* Of the free speed. */
static const float HEAD_REACH_M = 2.0f;  /* From a centre to the site. */
static const float LONGEST_GAP_M = 1.0f; /* From body to body. */

typedef struct {
    const muster_scene *scene;
    muster_occupancy held_up;
    uint32_t *marks;   /* By occupant: 1 + the last site in whose queue it was found, or 0. */
    uint32_t *members; /* Of the queue that is being counted. */
    uint32_t length, mark;
} queue_search;

static bool wants_to_walk(uint32_t activity)
{
    return activity == MUSTER_QUEUING || activity == MUSTER_WALKING ||
           activity == MUSTER_ARRIVING || activity == MUSTER_DRIVEN ||
           activity == MUSTER_TO_CORNER || activity == MUSTER_TO_TARGET;
}

static bool is_held_up(const muster_rows *rows, uint32_t row)
{
    return wants_to_walk(rows->activity[row]) &&
           muster_length(muster_vec(rows->vx[row], rows->vy[row])) <
               HELD_UP_SHARE * rows->speed[row];
}

/* The walls' margin covers half of any line here, so each wall on it is near one of its ends. */
static bool is_in_sight(const muster_walls *walls, muster_vec2 from, muster_vec2 to)
{
    const muster_segment line = muster_segment_between(from, to);
    return muster_walls_allow(walls, muster_index_near(&walls->index, from), line) &&
           muster_walls_allow(walls, muster_index_near(&walls->index, to), line);
}

static bool is_at_head(const muster_scene *scene, const muster_scene_site *site, muster_vec2 centre)
{
    if (!muster_site_may_be_within(site, centre, HEAD_REACH_M))
        return false;
    const muster_vec2 offset = muster_site_offset(scene, site, centre);
    const float distance = muster_length(offset);
    /* A little short, since the site may lie on a wall. */
    const float way = muster_max(distance - MUSTER_TOUCH_M, 0.0f);
    return distance < HEAD_REACH_M &&
           is_in_sight(&scene->walls, centre, muster_along(centre, muster_unit(offset), way));
}

static bool are_linked(const muster_scene *scene, const muster_occupant *a,
                       const muster_occupant *b)
{
    const float gap = muster_length(muster_sub(b->centre, a->centre)) - (a->radius + b->radius);
    return gap < LONGEST_GAP_M && is_in_sight(&scene->walls, a->centre, b->centre);
}

static void join(queue_search *search, uint32_t occupant)
{
    search->marks[occupant] = search->mark;
    search->members[search->length++] = occupant;
}

static void join_neighbours(queue_search *search, const muster_occupant *member)
{
    const muster_occupant *all = search->held_up.occupants.items;
    for (int cell = 0; cell < MUSTER_CELLS_AROUND; cell++)
        for (uint32_t next = muster_occupancy_around(&search->held_up, member->centre, cell); next;
             next = all[next - 1].earlier)
            if (search->marks[next - 1] != search->mark &&
                are_linked(search->scene, member, &all[next - 1]))
                join(search, next - 1);
}

static uint32_t count_queue(queue_search *search, uint32_t site, uint32_t enough)
{
    const muster_occupant *all = search->held_up.occupants.items;
    search->mark = site + 1;
    search->length = 0;
    for (uint32_t i = 0; i < search->held_up.occupants.count && search->length < enough; i++)
        if (is_at_head(search->scene, &search->scene->sites[site], all[i].centre))
            join(search, i);
    for (uint32_t i = 0; i < search->length && search->length < enough; i++)
        join_neighbours(search, &all[search->members[i]]);
    return search->length;
}

muster_status muster_world_queues(muster_world *world, const uint32_t *enough, uint32_t *lengths,
                                  muster_error *error)
{
    const muster_rows *rows;
    MUSTER_TRY(muster_crowd_rows(world->crowd, &rows, error));
    queue_search search = {
        .scene = &world->scene,
        .held_up = muster_occupancy_create(rows->count, world->largest_radius + LONGEST_GAP_M / 2),
    };
    for (uint32_t row = 0; row < rows->count; row++)
        if (is_held_up(rows, row))
            muster_occupancy_add(&search.held_up, muster_rows_position(rows, row),
                                 rows->radius[row]);
    search.marks = MUSTER_NEW(uint32_t, search.held_up.occupants.count);
    search.members = MUSTER_NEW(uint32_t, search.held_up.occupants.count);
    for (uint32_t site = 0; site < world->scenario->sites.count; site++)
        lengths[site] = count_queue(&search, site, enough ? enough[site] : UINT32_MAX);
    free(search.marks);
    free(search.members);
    muster_occupancy_release(&search.held_up);
    return MUSTER_OK;
}
