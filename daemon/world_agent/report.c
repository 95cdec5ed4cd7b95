#include "daemon/world_agent/report.h"

#include <inttypes.h>
#include <math.h>

#include "daemon/quotas.h"
#include "daemon/world_agent/plans.h"
#include "daemon/world_agent/recorder.h"
#include "kernels/scene.h"
#include "world/bodies.h"
#include "world/queues.h"

static const Muster__SiteType site_types[] = {
    [MUSTER_EXIT] = MUSTER__SITE_TYPE__EXIT,
    [MUSTER_PLACE] = MUSTER__SITE_TYPE__PLACE,
    [MUSTER_DOOR] = MUSTER__SITE_TYPE__DOOR,
    [MUSTER_STAIR] = MUSTER__SITE_TYPE__STAIR,
};

static size_t page_size(size_t total, size_t first, size_t most)
{
    size_t left = first < total ? total - first : 0;
    return left < most ? left : most;
}

static Muster__Trait *trait_of(const muster_trait *trait, muster_answer *answer)
{
    if (!*trait->stated)
        return NULL;
    Muster__Trait *told = muster_answer_message(answer, &muster__trait__descriptor);
    told->stated = muster_answer_text(answer, trait->stated);
    told->least = trait->least;
    told->mean = trait->mean;
    told->most = trait->most;
    return told;
}

Muster__Group *muster_report_group(const muster_roster *roster, muster_answer *answer)
{
    Muster__Group *group = muster_answer_message(answer, &muster__group__descriptor);
    group->name = roster->name;
    group->kind = roster->kind;
    group->first_id = roster->first_id;
    group->count = roster->count;
    group->tick = roster->tick;
    group->time_s = roster->time_s;
    if (!roster->is_body) {
        group->speed = trait_of(&roster->traits.speed, answer);
        group->radius = trait_of(&roster->traits.radius, answer);
        group->premovement = trait_of(&roster->traits.premovement, answer);
        group->stair_down = trait_of(&roster->traits.stair_down, answer);
        group->stair_up = trait_of(&roster->traits.stair_up, answer);
    }
    return group;
}

Muster__Arrivals *muster_report_arrivals(const muster_world *world, uint32_t first_id,
                                         muster_answer *answer)
{
    size_t count =
        page_size(muster_world_progress(world).agents, first_id, MUSTER_ARRIVALS_PER_PAGE);
    Muster__Arrivals *page = muster_answer_message(answer, &muster__arrivals__descriptor);
    page->first_id = first_id;
    page->n_time_s = page->n_site = count;
    page->time_s = muster_answer_alloc(answer, count, sizeof *page->time_s);
    page->site = muster_answer_alloc(answer, count, sizeof *page->site);

    const muster_arrival *arrivals = muster_world_arrivals(world);
    for (size_t i = 0; i < count; i++) {
        muster_arrival arrival = arrivals[first_id + i];
        page->time_s[i] = arrival.time_s;
        page->site[i] = isnan(arrival.time_s) ? -1 : arrival.site;
    }
    return page;
}

static Muster__Vector *vector_of(double x, double y, muster_answer *answer)
{
    Muster__Vector *vector = muster_answer_message(answer, &muster__vector__descriptor);
    vector->x = x;
    vector->y = y;
    return vector;
}

muster_status muster_report_whereabouts(muster_world *world, uint32_t id, muster_answer *answer)
{
    muster_whereabouts found;
    MUSTER_TRY(muster_world_locate(world, id, &found, &answer->error));
    Muster__Whereabouts *body = muster_answer_message(answer, &muster__whereabouts__descriptor);
    body->id = id;
    body->floor = muster_world_scenario(world)->surfaces.items[found.surface].name;
    body->position = vector_of(found.x, found.y, answer);
    body->velocity = vector_of(found.vx, found.vy, answer);
    body->time_s = muster_world_progress(world).time_s;
    muster_arrival arrival = muster_world_arrivals(world)[id];
    if (!isnan(arrival.time_s) && arrival.site >= 0)
        body->site = muster_world_scenario(world)->sites.items[arrival.site].name;
    MUSTER_ANSWER_WITH(answer, WHEREABOUTS, whereabouts, body);
    return MUSTER_OK;
}

static bool describe_sites(const muster_scenario *scenario, Muster__Description *description,
                           muster_answer *answer)
{
    size_t count = description->n_sites = scenario->sites.count;
    description->sites = muster_answer_messages(answer, &muster__site__descriptor, count);
    for (size_t i = 0; i < count; i++) {
        const muster_site *site = &scenario->sites.items[i];
        Muster__Site *described = description->sites[i];
        described->name = site->name;
        described->type = site_types[site->type];
        described->floor = scenario->surfaces.items[site->surface].name;
        described->wkt = muster_report_wkt(site->shape, answer);
        if (!described->wkt)
            return false;
    }
    return true;
}

static bool describe_zones(const muster_world *world, Muster__Description *description,
                           muster_answer *answer)
{
    const muster_scenario *scenario = muster_world_scenario(world);
    const size_t count = description->n_zones = scenario->zones.count;
    description->zones = muster_answer_messages(answer, &muster__zone__descriptor, count);
    for (size_t i = 0; i < count; i++) {
        const muster_zone *zone = &scenario->zones.items[i];
        Muster__Zone *described = description->zones[i];
        described->name = zone->name;
        described->floor = scenario->surfaces.items[zone->surface].name;
        described->speed_factor = zone->speed_factor;
        described->hazard = zone->hazard;
        described->active = muster_world_zone_is_active(world, i);
        described->wkt = muster_report_wkt(zone->shape, answer);
        if (!described->wkt)
            return false;
    }
    return true;
}

static void list_cautions(const muster_world *world, Muster__Description *description,
                          muster_answer *answer)
{
    muster_error cautions[3 + MUSTER_PEOPLE_CAUTIONS + MUSTER_MAX_KINDS] = {
        muster_world_scenario(world)->plan_caution};
    muster_world_people_cautions(world, &cautions[2]);
    muster_world_kind_cautions(world, &cautions[2 + MUSTER_PEOPLE_CAUTIONS]);
    uint32_t removed = muster_world_progress(world).removed;
    if (removed > 0)
        muster_error_write(&cautions[1], (muster_source){0},
                           "%" PRIu32 " %s removed without having arrived. The egress time leaves "
                           "them out, and may be shorter than it would have been.",
                           removed, removed == 1 ? "agent was" : "agents were");
    description->cautions = muster_answer_alloc(answer, MUSTER_COUNT_OF(cautions), sizeof(char *));
    for (size_t i = 0; i < MUSTER_COUNT_OF(cautions); i++)
        if (cautions[i].message[0])
            description->cautions[description->n_cautions++] =
                muster_answer_text(answer, cautions[i].message);
}

Muster__Description *muster_report_description(const muster_world *world, muster_answer *answer)
{
    const muster_scenario *scenario = muster_world_scenario(world);
    Muster__Description *description =
        muster_answer_message(answer, &muster__description__descriptor);
    if (!muster_report_floors(scenario, description, answer) ||
        !describe_sites(scenario, description, answer) ||
        !describe_zones(world, description, answer))
        return NULL;
    list_cautions(world, description, answer);
    description->profile = scenario->by_code ? "code" : "measured";
    for (size_t i = 0; i < description->n_sites; i++) {
        description->sites[i]->max_flow = muster_world_cap(world, i).max_flow;
        description->sites[i]->width_m = muster_world_cap(world, i).width_m;
    }

    const muster_roster *rosters = muster_world_rosters(world, &description->n_groups);
    description->groups =
        muster_answer_alloc(answer, description->n_groups, sizeof(Muster__Group *));
    for (size_t i = 0; i < description->n_groups; i++)
        description->groups[i] = muster_report_group(&rosters[i], answer);

    description->release = MUSTER_VERSION;
    description->seed = scenario->seed;
    description->dt_s = scenario->dt;
    description->ticks_per_frame = muster_ticks_per_frame(scenario, 0);
    description->fps = 1 / ((double)description->ticks_per_frame * scenario->dt);
    return description;
}

static muster_status count_sites(muster_world *world, Muster__Summary *summary,
                                 muster_answer *answer)
{
    const muster_scenario *scenario = muster_world_scenario(world);
    const uint32_t *counts = muster_world_progress(world).site_counts;
    size_t count = summary->n_sites = scenario->sites.count;
    uint32_t *queues = muster_answer_alloc(answer, count, sizeof *queues);
    MUSTER_TRY(muster_world_queues(world, NULL, queues, &answer->error));
    summary->sites = muster_answer_messages(answer, &muster__site_count__descriptor, count);
    for (size_t i = 0; i < count; i++) {
        summary->sites[i]->name = scenario->sites.items[i].name;
        summary->sites[i]->type = site_types[scenario->sites.items[i].type];
        summary->sites[i]->count = counts[i];
        summary->sites[i]->flow = muster_world_flow(world, i);
        summary->sites[i]->queue = queues[i];
    }
    return MUSTER_OK;
}

static muster_status list_stuck(muster_world *world, uint32_t first, Muster__Summary *summary,
                                muster_answer *answer)
{
    const muster_stuck *stuck;
    size_t total;
    MUSTER_TRY(muster_world_stuck(world, &stuck, &total, &answer->error));
    summary->stuck_count = (uint32_t)total;
    summary->n_stuck = page_size(total, first, MUSTER_STUCK_PER_PAGE);
    summary->stuck = muster_answer_messages(answer, &muster__stuck__descriptor, summary->n_stuck);
    for (size_t i = 0; i < summary->n_stuck; i++) {
        const muster_stuck *person = &stuck[first + i];
        summary->stuck[i]->id = person->id;
        summary->stuck[i]->x = person->x;
        summary->stuck[i]->y = person->y;
        summary->stuck[i]->reason = muster_answer_text(answer, person->reason);
        summary->stuck[i]->floor =
            muster_world_scenario(world)->surfaces.items[person->surface].name;
    }
    return MUSTER_OK;
}

Muster__Summary *muster_report_summary(muster_world *world, const Muster__Progress *progress,
                                       uint32_t first_stuck, muster_answer *answer)
{
    Muster__Summary *summary = muster_answer_message(answer, &muster__summary__descriptor);
    if (muster_world_hash(world, &summary->state_hash, &answer->error) != MUSTER_OK)
        return NULL;
    if (progress->status == MUSTER__PROGRESS__STATUS__STALLED &&
        list_stuck(world, first_stuck, summary, answer) != MUSTER_OK)
        return NULL;
    if (count_sites(world, summary, answer) != MUSTER_OK)
        return NULL;

    muster_progress now = muster_world_progress(world);
    if (progress->status == MUSTER__PROGRESS__STATUS__COMPLETE) {
        summary->egress_case = MUSTER__SUMMARY__EGRESS_EGRESS_TIME_S;
        summary->egress_time_s = now.egress_time_s;
    }
    if (!isnan(now.alarm_s)) {
        summary->alarm_case = MUSTER__SUMMARY__ALARM_ALARM_S;
        summary->alarm_s = now.alarm_s;
    }
    summary->progress = muster_answer_copy(answer, progress, sizeof *progress);
    summary->collisions = now.collisions;
    summary->routed = now.routed;
    summary->backend = muster_answer_text(answer, now.backend);
    summary->setup_wall_s = now.setup_wall_s;
    summary->step_wall_s = now.step_wall_s;
    return summary;
}
