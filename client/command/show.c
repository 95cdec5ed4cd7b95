#include "client/command/show.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/command/output.h"
#include "client/results/cautions.h"
#include "client/results/summary.h"
#include "client/results/text.h"

enum { MAX_STUCK_SHOWN = 10 };

static void show_sentence(const muster_world_info *world)
{
    char *sentence = summary_sentence(world);
    printf("%s: %s\n", muster_run_status_name(world->status), sentence);
    free(sentence);
}

static void show_notice(const muster_world_info *world)
{
    if (*world->notice)
        output_text(stdout, "  %s\n", world->notice);
}

void show_summary(const muster_summary *summary, const muster_results *results, bool json)
{
    if (json) {
        output_json(summary_to_json(summary, results));
        return;
    }
    show_sentence(summary->world);
    show_notice(summary->world);
    char *left_out = summary_left_out(summary);
    if (!isnan(summary->egress_time_s))
        printf("  egress time  %s s%s%s\n", text_number(summary->egress_time_s, 3).text,
               left_out ? ", which " : "", left_out ? left_out : "");
    free(left_out);
    if (summary->world->met)
        printf("  met          condition %" PRIu32 "\n", summary->world->met);
    if (!isnan(summary->alarm_s))
        printf("  alarm        %s s\n", text_number(summary->alarm_s, 3).text);
    for (size_t i = 0; i < summary->site_count; i++) {
        const muster_site_use *site = summary->sites[i];
        output_text(stdout, "  %-11s  %s: %s", muster_site_kind_name(site->kind), site->name,
                    text_count(site->count).text);
        if (site->queue > 0)
            printf(", and %s in its queue", text_count(site->queue).text);
        putchar('\n');
    }
    if (summary->routed > 0)
        printf("  routed       %s asked the path service\n", text_count(summary->routed).text);
    printf("  collisions   %s\n", text_count(summary->collisions).text);
}

void show_stall(const muster_summary *summary, const muster_description *description)
{
    if (!summary->stuck_count)
        return;
    fflush(stdout);
    output_text(stderr, "muster: stalled, with %s stuck:\n", text_count(summary->stuck_count).text);
    for (size_t i = 0; i < summary->stuck_count && i < MAX_STUCK_SHOWN; i++) {
        const muster_stuck_agent *agent = summary->stuck[i];
        char *name = description ? agent_name(description, agent->id) : NULL;
        output_text(stderr, "  %s%sid %" PRIu32 ", at (%.2f, %.2f)", name ? name : "",
                    name ? ", " : "", agent->id, agent->x, agent->y);
        if (!description || description->floor_count > 1)
            output_text(stderr, " on '%s'", agent->floor);
        output_text(stderr, ": %s\n", agent->reason);
        free(name);
    }
    if (summary->stuck_count > MAX_STUCK_SHOWN)
        output_text(stderr, "  and %s more, whom the JSON summary lists\n",
                    text_count(summary->stuck_count - MAX_STUCK_SHOWN).text);
}

void show_cautions(const muster_description *description, const muster_results *results)
{
    caution_list cautions = cautions_find(description, results);
    fflush(stdout);
    for (size_t i = 0; i < cautions.count; i++)
        output_text(stderr, "muster: caution: %s\n", cautions.items[i]);
    cautions_release(&cautions);
}

static json_t *world_to_json(const muster_world_info *world)
{
    return json_pack("{ss ss sI sI sI sI sf sI ss*}", "name", world->name, "status",
                     muster_run_status_name(world->status), "agents", (json_int_t)world->agents,
                     "arrived", (json_int_t)world->arrived, "removed", (json_int_t)world->removed,
                     "roaming", (json_int_t)world->roaming, "time_s", world->time_s, "steps",
                     (json_int_t)world->steps, "notice", *world->notice ? world->notice : NULL);
}

json_t *worlds_to_json(const muster_platform_info *platform)
{
    json_t *worlds = json_array();
    for (size_t i = 0; i < platform->world_count; i++)
        json_array_append_new(worlds, world_to_json(platform->worlds[i]));
    return worlds;
}

void show_world(const muster_world_info *world, bool json)
{
    if (json)
        output_json(world_to_json(world));
    else
        output_text(stdout, "%s is %s at %s s; %s of %s have arrived\n", world->name,
                    muster_run_status_name(world->status), text_number(world->time_s, 3).text,
                    text_count(world->arrived).text, text_count(summary_people(world)).text);
}

void show_worlds(const muster_platform_info *platform, bool json)
{
    if (json) {
        output_json(worlds_to_json(platform));
        return;
    }
    if (!platform->world_count) {
        puts("No worlds yet; make one with 'muster world create NAME SCENARIO'.");
        return;
    }
    int width = (int)strlen("WORLD");
    for (size_t i = 0; i < platform->world_count; i++)
        width = (int)fmax(width, output_width(platform->worlds[i]->name));
    printf("%-*s  %-8s  %9s  %10s  %10s\n", width, "WORLD", "STATUS", "TIME (s)", "AGENTS",
           "ARRIVED");
    for (size_t i = 0; i < platform->world_count; i++) {
        const muster_world_info *world = platform->worlds[i];
        output_field(world->name, width);
        printf("  %-8s  %9.2f  %10" PRIu32 "  %10" PRIu32 "\n",
               muster_run_status_name(world->status), world->time_s, world->agents, world->arrived);
        show_notice(world);
    }
}

static json_t *site_names(const muster_description *description, muster_site_kind kind)
{
    json_t *names = json_array();
    for (size_t i = 0; i < description->site_count; i++)
        if (description->sites[i]->kind == kind)
            json_array_append_new(names, json_string(description->sites[i]->name));
    return names;
}

static json_t *caps_to_json(const muster_description *description)
{
    json_t *caps = json_object();
    for (size_t i = 0; i < description->site_count; i++)
        if (description->sites[i]->max_flow > 0)
            json_object_set_new(caps, description->sites[i]->name,
                                json_real(round(1e6 * description->sites[i]->max_flow) / 1e6));
    return caps;
}

static void show_site(const muster_site_info *site, bool with_floor)
{
    output_text(stdout, "  %-5s  %s", muster_site_kind_name(site->kind), site->name);
    if (with_floor)
        output_text(stdout, ", on %s", site->floor);
    if (site->max_flow > 0)
        printf(": at most %.4g persons a second", site->max_flow);
    if (site->width_m > 0)
        printf(", %.2f m wide", site->width_m);
    putchar('\n');
}

static json_t *floor_names(const muster_description *description, bool stairs)
{
    json_t *names = json_array();
    for (size_t i = 0; i < description->floor_count; i++)
        if (!description->floors[i]->stair == !stairs)
            json_array_append_new(names, json_string(description->floors[i]->name));
    return names;
}

static void show_floor(const muster_floor_info *floor)
{
    const muster_stair_info *stair = floor->stair;
    if (stair)
        output_text(stdout, "  stair  %s: from %s down to %s, %s m long and %s m wide\n",
                    floor->name, stair->top->floor, stair->bottom->floor,
                    text_number(stair->length_m, 2).text,
                    text_number(floor->area_m2 / stair->length_m, 2).text);
    else
        output_text(stdout, "  floor  %s: %s m², at a level of %s m\n", floor->name,
                    text_number(floor->area_m2, 1).text, text_number(floor->level_m, 2).text);
}

static void show_zone(const muster_zone_info *zone)
{
    output_text(stdout, "  zone   %s:", zone->name);
    if (zone->hazard)
        printf(" a hazard,");
    printf(" at %.4g %% of the speed%s\n", 100 * zone->speed_factor,
           zone->active ? "" : ", once it is activated");
}

void show_description(const char *scenario, const muster_description *description, bool json)
{
    double area_m2 = 0;
    for (size_t i = 0; i < description->floor_count; i++)
        area_m2 += description->floors[i]->area_m2;
    uint64_t agents = 0;
    for (size_t i = 0; i < description->group_count; i++)
        agents += description->groups[i]->count;

    if (json) {
        json_t *groups = json_object();
        for (size_t i = 0; i < description->group_count; i++)
            json_object_set_new(groups, description->groups[i]->name,
                                json_integer(description->groups[i]->count));
        output_json(json_pack("{sI sf so so so so so so so}", "agents", (json_int_t)agents,
                              "area_m2", round(100 * area_m2) / 100, "groups", groups, "exits",
                              site_names(description, MUSTER_SITE_EXIT), "places",
                              site_names(description, MUSTER_SITE_PLACE), "doors",
                              site_names(description, MUSTER_SITE_DOOR), "max_flows",
                              caps_to_json(description), "floors", floor_names(description, false),
                              "stairs", floor_names(description, true)));
        return;
    }
    output_text(stdout, "%s is fit to run: %s %s on %s m²\n", scenario, text_count(agents).text,
                agents == 1 ? "person" : "people", text_number(area_m2, 1).text);
    for (size_t i = 0; description->floor_count > 1 && i < description->floor_count; i++)
        show_floor(description->floors[i]);
    for (size_t i = 0; i < description->group_count; i++)
        output_text(stdout, "  group  %s: %s\n", description->groups[i]->name,
                    text_count(description->groups[i]->count).text);
    for (size_t i = 0; i < description->site_count; i++)
        if (description->sites[i]->kind != MUSTER_SITE_STAIR)
            show_site(description->sites[i], description->floor_count > 1);
    for (size_t i = 0; i < description->zone_count; i++)
        show_zone(description->zones[i]);
}
