#include "world/state.h"

static const double LOOK_EVERY_S = 0.5;

/* Someone this far ahead of the last walks as fast as the slowest can. */
static const float EASY_LEAD_M = 1.0f;
/* Each further metre takes off this share of that speed, down to the least. */
static const float SLOWING_PER_M = 0.4f, LEAST_SHARE = 0.4f;

void muster_parties_release(muster_parties *parties)
{
    for (size_t i = 0; i < parties->count; i++)
        free(parties->items[i].speeds);
    free(parties->items);
}

/* A drawn time is the first member's, so that the times keep their distribution. */
static void set_off_together(const muster_group *group, const muster_rows *rows, uint32_t first,
                             uint32_t end)
{
    uint32_t delay = 0;
    bool listed = false;
    for (uint32_t row = first; group->people && row < end; row++) {
        if (isnan(group->people[row].start))
            continue;
        listed = true;
        delay = rows->delay[row] > delay ? rows->delay[row] : delay;
    }
    delay = listed ? delay : rows->delay[first];
    for (uint32_t row = first; row < end; row++)
        rows->delay[row] = delay;
}

void muster_parties_enrol(muster_parties *parties, const muster_group *group,
                          const muster_rows *rows)
{
    for (uint32_t first = 0; first < rows->count; first += group->party)
        set_off_together(group, rows, first,
                         rows->count - first < group->party ? rows->count : first + group->party);
    MUSTER_PUSH(*parties,
                (muster_party_group){rows->id[0], rows->count, group->party,
                                     muster_copy(rows->speed, rows->count, sizeof(float))});
}

typedef struct {
    uint32_t row;
    float own_speed, distance;
} member;

/* NAN for someone who is not on their way. */
static float distance_left(const muster_scene *scene, const muster_rows *rows, uint32_t row)
{
    const uint32_t activity = rows->activity[row], size = muster_body_size(rows->radius[row]);
    if (activity != MUSTER_WALKING)
        return NAN;
    const muster_field *field =
        &scene->fields[muster_field_slot(scene->site_count, size, rows->goal[row])];
    const muster_footing footing =
        muster_mesh_locate(&scene->meshes[size], muster_rows_position(rows, row));
    if (footing.triangle < 0 || !field->starts)
        return NAN;
    const muster_way way = muster_field_way(field, footing);
    return way.waypoint ? way.distance : NAN;
}

static void keep_pace(const muster_rows *rows, const member *party, uint32_t count,
                      muster_notice_list *notices)
{
    float slowest = INFINITY;
    for (const member *one = party; one < party + count; one++)
        slowest = muster_min(slowest, one->own_speed);
    for (const member *one = party; one < party + count; one++) {
        float lead = 0.0f;
        for (const member *other = party; other < party + count; other++)
            if (rows->goal[other->row] != rows->goal[one->row])
                lead = fmaxf(lead, EASY_LEAD_M);
            else
                lead = fmaxf(lead, other->distance - one->distance);
        const float share = muster_max(1.0f - SLOWING_PER_M * (lead - EASY_LEAD_M), LEAST_SHARE);
        const float speed = muster_min(one->own_speed, share * slowest);
        if (speed != rows->free_speed[one->row])
            MUSTER_PUSH(*notices, (muster_notice){.id = rows->id[one->row],
                                                  .site = MUSTER_KEEP_PACE,
                                                  .speed = speed});
    }
}

muster_status muster_parties_keep_pace(muster_world *world, muster_notice_list *notices,
                                       muster_error *error)
{
    if (world->parties.count == 0 || world->tick % muster_world_tick_at(world, LOOK_EVERY_S) != 0)
        return MUSTER_OK;
    const muster_rows *rows;
    const uint32_t *order;
    uint32_t present, next = 0;
    MUSTER_TRY(muster_crowd_roll_call(world->crowd, &rows, &order, &present, error));
    for (size_t i = 0; i < world->parties.count; i++) {
        const muster_party_group *group = &world->parties.items[i];
        while (next < present && rows->id[order[next]] < group->first_id)
            next++;
        for (uint32_t first = 0; first < group->count; first += group->size) {
            const uint32_t end =
                first + group->size < group->count ? first + group->size : group->count;
            member party[MUSTER_LARGEST_PARTY];
            uint32_t count = 0;
            for (; next < present && rows->id[order[next]] < group->first_id + end; next++) {
                const uint32_t row = order[next];
                if (muster_row_is_active(rows, row))
                    party[count++] = (member){row, group->speeds[rows->id[row] - group->first_id],
                                              distance_left(&world->scene, rows, row)};
            }
            keep_pace(rows, party, count, notices);
        }
    }
    return MUSTER_OK;
}
