#include "client/lib/answer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each allocation has a header, so that any of them can become the answer. */
void *answer_alloc(answer_builder *builder, size_t count, size_t size)
{
    answer_header *header = NULL;
    if (count <= (SIZE_MAX / 2) / size)
        header = muster_arena_alloc(&builder->arena, sizeof *header + count * size);
    builder->exhausted |= !header;
    return header ? memset(header + 1, 0, count * size) : NULL;
}

void *answer_list(answer_builder *builder, size_t count, size_t size)
{
    if (!count)
        return NULL;
    size_t bytes = (count * size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    if (count > builder->spare_size || bytes > builder->spare_size)
        return answer_alloc(builder, count, size);
    builder->spare += bytes;
    builder->spare_size -= bytes;
    return builder->spare - bytes;
}

void *answer_keep(answer_builder *builder, const void *value, size_t size)
{
    void *copy = answer_list(builder, 1, size);
    return copy ? memcpy(copy, value, size) : NULL;
}

const char *answer_text(answer_builder *builder, const char *text)
{
    return *text ? answer_keep(builder, text, strlen(text) + 1) : "";
}

muster_status answer_check(const answer_builder *builder, muster_error *error)
{
    if (builder->exhausted)
        return out_of_memory(error);
    return builder->malformed ? bad_reply(error) : MUSTER_OK;
}

muster_status answer_give(answer_builder *builder, muster_status status, const void *value,
                          void *answer, muster_error *error)
{
    if (status == MUSTER_OK)
        status = answer_check(builder, error);
    if (status == MUSTER_OK)
        ((answer_header *)value)[-1] = (answer_header){.arena = builder->arena};
    else
        muster_arena_release(&builder->arena);
    answer_hand_over(status == MUSTER_OK ? value : NULL, answer);
    return status;
}

void answer_hand_over(const void *value, void *answer)
{
    if (answer) /* It points to a pointer to some struct. */
        memcpy(answer, (const void *)&value, sizeof value);
    else
        muster_free(value);
}

void muster_free(const void *answer)
{
    if (answer) {
        answer_header header = ((const answer_header *)answer)[-1];
        muster_arena_release(&header.arena);
        free(header.block);
    }
}

static void *malformed(answer_builder *builder)
{
    builder->malformed = true;
    return NULL;
}

const muster_world_info *answer_world(answer_builder *builder, const char *name,
                                      const Muster__Progress *progress)
{
    if (!progress ||
        (uint64_t)progress->arrived + progress->removed + progress->roaming > progress->agents ||
        !isfinite(progress->time_s))
        return malformed(builder);
    return KEEP(builder, muster_world_info, .name = answer_text(builder, name),
                .status = (muster_run_status)progress->status, .steps = progress->steps,
                .time_s = progress->time_s, .agents = progress->agents,
                .arrived = progress->arrived, .removed = progress->removed,
                .roaming = progress->roaming, .met = progress->met,
                .notice = answer_text(builder, progress->notice));
}

static const muster_trait_info *trait_of(answer_builder *builder, const Muster__Trait *trait)
{
    if (!trait)
        return NULL;
    return KEEP(builder, muster_trait_info, .stated = trait->stated, .least = trait->least,
                .mean = trait->mean, .most = trait->most);
}

const muster_group_info *answer_group(answer_builder *builder, const Muster__Group *group)
{
    return KEEP(builder, muster_group_info, .name = group->name, .kind = group->kind,
                .first_id = group->first_id, .count = group->count, .tick = group->tick,
                .time_s = group->time_s, .speed = trait_of(builder, group->speed),
                .radius = trait_of(builder, group->radius),
                .premovement = trait_of(builder, group->premovement),
                .stair_down = trait_of(builder, group->stair_down),
                .stair_up = trait_of(builder, group->stair_up));
}

const muster_event_info *answer_event(answer_builder *builder, const Muster__Scheduled *event)
{
    return KEEP(builder, muster_event_info, .tick = event->tick, .time_s = event->time_s);
}

static const muster_stair_end_info *stair_end_of(answer_builder *builder,
                                                 const Muster__StairEnd *end)
{
    if (!end)
        return malformed(builder);
    return KEEP(builder, muster_stair_end_info, .floor = end->floor, .wkt = end->wkt,
                .stair_wkt = end->stair_wkt);
}

static const muster_stair_info *stair_of(answer_builder *builder, const Muster__Stair *stair)
{
    if (!stair)
        return NULL;
    return KEEP(builder, muster_stair_info, .top = stair_end_of(builder, stair->top),
                .bottom = stair_end_of(builder, stair->bottom), .length_m = stair->length_m);
}

static const muster_floor_info **floors_of(answer_builder *builder, const Muster__Description *from)
{
    const muster_floor_info **all = ANSWER_NEW(builder, const muster_floor_info *, from->n_floors);
    for (size_t i = 0; all && i < from->n_floors; i++) {
        const Muster__Floor *floor = from->floors[i];
        all[i] = KEEP(builder, muster_floor_info, .name = floor->name, .wkt = floor->wkt,
                      .area_m2 = floor->area_m2, .level_m = floor->level_m,
                      .stair = stair_of(builder, floor->stair));
    }
    return all;
}

static const muster_site_info **sites_of(answer_builder *builder, const Muster__Description *from)
{
    const muster_site_info **all = ANSWER_NEW(builder, const muster_site_info *, from->n_sites);
    for (size_t i = 0; all && i < from->n_sites; i++) {
        const Muster__Site *site = from->sites[i];
        all[i] = KEEP(builder, muster_site_info, .name = site->name, .floor = site->floor,
                      .wkt = site->wkt, .kind = (muster_site_kind)site->type,
                      .max_flow = site->max_flow, .width_m = site->width_m);
    }
    return all;
}

static const muster_zone_info **zones_of(answer_builder *builder, const Muster__Description *from)
{
    const muster_zone_info **all = ANSWER_NEW(builder, const muster_zone_info *, from->n_zones);
    for (size_t i = 0; all && i < from->n_zones; i++) {
        const Muster__Zone *zone = from->zones[i];
        all[i] = KEEP(builder, muster_zone_info, .name = zone->name, .floor = zone->floor,
                      .wkt = zone->wkt, .speed_factor = zone->speed_factor, .hazard = zone->hazard,
                      .active = zone->active);
    }
    return all;
}

static const muster_group_info **groups_of(answer_builder *builder, const Muster__Description *from)
{
    const muster_group_info **all = ANSWER_NEW(builder, const muster_group_info *, from->n_groups);
    for (size_t i = 0; all && i < from->n_groups; i++)
        all[i] = answer_group(builder, from->groups[i]);
    return all;
}

static const muster_input_file **files_of(answer_builder *builder, const Muster__Input *from)
{
    const muster_input_file **all = ANSWER_NEW(builder, const muster_input_file *, from->n_files);
    for (size_t i = 0; all && i < from->n_files; i++)
        all[i] = KEEP(builder, muster_input_file, .name = from->files[i]->name,
                      .sha256 = from->files[i]->sha256, .size = from->files[i]->size);
    return all;
}

static const muster_input_info **inputs_of(answer_builder *builder, const Muster__Description *from)
{
    const muster_input_info **all = ANSWER_NEW(builder, const muster_input_info *, from->n_inputs);
    for (size_t i = 0; all && i < from->n_inputs; i++) {
        const Muster__Input *input = from->inputs[i];
        all[i] = KEEP(builder, muster_input_info, .kind = (muster_input_kind)input->type,
                      .time_s = input->time_s, .name = input->name, .sha256 = input->sha256,
                      .text = input->text, .size = input->size, .file_count = input->n_files,
                      .files = files_of(builder, input));
    }
    return all;
}

const muster_description *answer_description(answer_builder *builder,
                                             const Muster__Description *description)
{
    if (!description || !description->n_floors)
        return malformed(builder);
    return KEEP(builder, muster_description, .seed = description->seed, .dt_s = description->dt_s,
                .release = description->release, .input_count = description->n_inputs,
                .inputs_left_out = description->inputs_left_out,
                .inputs = inputs_of(builder, description), .fps = description->fps,
                .profile = description->profile, .floor_count = description->n_floors,
                .site_count = description->n_sites, .group_count = description->n_groups,
                .floors = floors_of(builder, description), .sites = sites_of(builder, description),
                .groups = groups_of(builder, description), .caution_count = description->n_cautions,
                .zone_count = description->n_zones, .zones = zones_of(builder, description),
                .cautions = (const char *const *)description->cautions);
}

static const muster_site_use **uses_of(answer_builder *builder, const Muster__Summary *from)
{
    const muster_site_use **all = ANSWER_NEW(builder, const muster_site_use *, from->n_sites);
    for (size_t i = 0; all && i < from->n_sites; i++) {
        const Muster__SiteCount *site = from->sites[i];
        all[i] = KEEP(builder, muster_site_use, .name = site->name,
                      .kind = (muster_site_kind)site->type, .count = site->count,
                      .flow = site->flow > 0 ? site->flow : NAN, .queue = site->queue);
    }
    return all;
}

static const muster_stuck_agent **stuck_of(answer_builder *builder, const Muster__Summary *from)
{
    const muster_stuck_agent **all = ANSWER_NEW(builder, const muster_stuck_agent *, from->n_stuck);
    for (size_t i = 0; all && i < from->n_stuck; i++) {
        const Muster__Stuck *agent = from->stuck[i];
        all[i] = KEEP(builder, muster_stuck_agent, .id = agent->id, .x = agent->x, .y = agent->y,
                      .reason = agent->reason, .floor = agent->floor);
    }
    return all;
}

const muster_summary *answer_summary(answer_builder *builder, const char *world,
                                     const Muster__Summary *summary)
{
    bool complete = summary->egress_case == MUSTER__SUMMARY__EGRESS_EGRESS_TIME_S;
    bool alarmed = summary->alarm_case == MUSTER__SUMMARY__ALARM_ALARM_S;
    return KEEP(builder, muster_summary, .world = answer_world(builder, world, summary->progress),
                .egress_time_s = complete ? summary->egress_time_s : NAN,
                .alarm_s = alarmed ? summary->alarm_s : NAN, .collisions = summary->collisions,
                .routed = summary->routed, .state_hash = summary->state_hash,
                .backend = summary->backend, .setup_wall_s = summary->setup_wall_s,
                .step_wall_s = summary->step_wall_s, .site_count = summary->n_sites,
                .stuck_count = summary->n_stuck, .sites = uses_of(builder, summary),
                .stuck = stuck_of(builder, summary));
}
