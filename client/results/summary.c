#include "client/results/summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "client/results/cautions.h"
#include "client/results/text.h"

enum { SUMMARY_FORMAT = 1 };

static json_t *rounded(double value, double per_unit)
{
    return isfinite(value) ? json_real(round(value * per_unit) / per_unit) : json_null();
}

static json_t *exits_to_json(const muster_summary *summary)
{
    json_t *exits = json_object();
    for (size_t i = 0; i < summary->site_count; i++) {
        const muster_site_use *site = summary->sites[i];
        if (site->kind == MUSTER_SITE_EXIT)
            json_object_set_new(exits, site->name, json_integer(site->count));
    }
    return exits;
}

static json_t *queues_to_json(const muster_summary *summary)
{
    json_t *queues = json_object();
    for (size_t i = 0; i < summary->site_count; i++)
        if (summary->sites[i]->queue > 0)
            json_object_set_new(queues, summary->sites[i]->name,
                                json_integer(summary->sites[i]->queue));
    return queues;
}

static json_t *stuck_to_json(const muster_summary *summary)
{
    json_t *stuck = json_array();
    for (size_t i = 0; i < summary->stuck_count; i++) {
        const muster_stuck_agent *agent = summary->stuck[i];
        json_array_append_new(stuck, json_pack("{sI so so ss ss}", "id", (json_int_t)agent->id, "x",
                                               rounded(agent->x, 1e3), "y", rounded(agent->y, 1e3),
                                               "reason", agent->reason, "floor", agent->floor));
    }
    return stuck;
}

json_t *summary_to_json(const muster_summary *summary, const muster_results *results)
{
    const muster_world_info *world = summary->world;
    json_t *object = json_object();
    json_object_set_new(object, "format", json_integer(SUMMARY_FORMAT));
    json_object_set_new(object, "status", json_string(muster_run_status_name(world->status)));
    json_object_set_new(object, "agents", json_integer(world->agents));
    json_object_set_new(object, "arrived", json_integer(world->arrived));
    json_object_set_new(object, "removed", json_integer(world->removed));
    json_object_set_new(object, "roaming", json_integer(world->roaming));
    json_object_set_new(object, "egress_time_s", rounded(summary->egress_time_s, 1e6));
    json_object_set_new(object, "alarm_s", rounded(summary->alarm_s, 1e6));
    json_object_set_new(object, "time_s", rounded(world->time_s, 1e6));
    json_object_set_new(object, "steps", json_integer((json_int_t)world->steps));
    json_object_set_new(object, "exits", exits_to_json(summary));
    json_object_set_new(object, "queues", queues_to_json(summary));
    if (world->met)
        json_object_set_new(object, "met", json_integer(world->met));
    json_object_set_new(object, "routed", json_integer(summary->routed));
    json_object_set_new(object, "collisions", json_integer((json_int_t)summary->collisions));
    json_object_set_new(object, "stuck", stuck_to_json(summary));
    json_object_set_new(object, "cautions",
                        results ? cautions_to_json(results->description, results) : json_null());
    json_object_set_new(object, "state_hash", json_sprintf("%016" PRIx64, summary->state_hash));
    json_object_set_new(object, "backend", json_string(summary->backend));
    json_object_set_new(object, "setup_wall_s", rounded(summary->setup_wall_s, 1e9));
    json_object_set_new(object, "step_wall_s", rounded(summary->step_wall_s, 1e9));
    return object;
}

static char *arrivals_sentence(const muster_world_info *world)
{
    uint32_t count = summary_people(world);
    number_text time = text_number(world->time_s, 3), all = text_count(count);
    const char *people = count == 1 ? "person" : "people";
    if (!count)
        return text_format("Nobody %s in this world at %s s.", world->agents ? "has a goal" : "is",
                           time.text);
    if (world->status == MUSTER_RUN_STALLED)
        return text_format("%s of %s %s did not arrive; by %s s nobody had gained on a goal for a "
                           "minute.",
                           text_count(count - world->arrived).text, all.text, people, time.text);
    if (world->status == MUSTER_RUN_COMPLETE)
        return text_format("%s of %s %s arrived.", text_count(world->arrived).text, all.text,
                           people);
    return text_format("%s of %s %s had arrived by %s s, which is not an egress time.",
                       text_count(world->arrived).text, all.text, people, time.text);
}

/* Adds to `text`, which it frees, unless `count` is 0. */
static char *add_count(char *text, uint32_t count, const char *of_one, const char *of_several)
{
    if (!count)
        return text;
    char *longer =
        text_format("%s %s %s.", text, text_count(count).text, count == 1 ? of_one : of_several);
    free(text);
    return longer;
}

char *summary_sentence(const muster_world_info *world)
{
    char *text = arrivals_sentence(world);
    text = add_count(text, world->removed, "was removed without arriving",
                     "were removed without arriving");
    if (world->status == MUSTER_RUN_COMPLETE)
        text = add_count(text, summary_people(world) - world->arrived - world->removed,
                         "is still there, with no goal", "are still there, with no goal");
    return add_count(text, world->roaming, "roaming agent is not counted",
                     "roaming agents are not counted");
}

char *summary_left_out(const muster_summary *summary)
{
    uint32_t count = summary_people(summary->world) - summary->world->arrived;
    if (isnan(summary->egress_time_s) || !count)
        return NULL;
    return text_format("leaves out %s who did not arrive", text_count(count).text);
}

char *agent_name(const muster_description *description, uint32_t id)
{
    for (size_t i = 0; i < description->group_count; i++) {
        const muster_group_info *group = description->groups[i];
        if (id >= group->first_id && id - group->first_id < group->count)
            return text_format("%s.%" PRIu32, group->name, id - group->first_id);
    }
    return text_format("%" PRIu32, id);
}
