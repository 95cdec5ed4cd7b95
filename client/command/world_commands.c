/* world, and agent spawn: one step at a time, against a daemon that goes on. */
#include <inttypes.h>

#include "client/command/commands.h"
#include "client/command/output.h"
#include "client/command/show.h"
#include "client/results/folder.h"
#include "client/results/text.h"

static const char *world_name(const invocation *call)
{
    return call->given.operands[0];
}

muster_status command_world_list(invocation *call, muster_error *error)
{
    const muster_platform_info *platform = NULL;
    MUSTER_TRY(muster_get_platform(call->client, &platform, error));
    show_worlds(platform, call->json);
    muster_free(platform);
    return MUSTER_OK;
}

static muster_status show_progress(invocation *call, muster_error *error)
{
    const muster_world_info *world = NULL;
    MUSTER_TRY(muster_get_world(call->client, world_name(call), &world, error));
    show_world(world, call->json);
    muster_free(world);
    return MUSTER_OK;
}

muster_status command_world_create(invocation *call, muster_error *error)
{
    MUSTER_TRY(create_world(call, world_name(call), call->given.operands[1], NULL, error));
    return show_progress(call, error);
}

muster_status command_world_pause(invocation *call, muster_error *error)
{
    MUSTER_TRY(muster_pause_world(call->client, world_name(call), error));
    return show_progress(call, error);
}

muster_status command_world_step(invocation *call, muster_error *error)
{
    MUSTER_TRY(muster_step_world(call->client, world_name(call), 1, error));
    return show_progress(call, error);
}

muster_status command_world_status(invocation *call, muster_error *error)
{
    /* Cautions need the results, which a running world refuses if it has over a million agents. */
    const muster_results *results = NULL;
    muster_status status = MUSTER_REFUSED;
    if (call->json)
        status = muster_get_results(call->client, world_name(call), &results, error);
    const muster_summary *summary = results ? results->summary : NULL;
    if (status == MUSTER_REFUSED)
        status = muster_get_summary(call->client, world_name(call), &summary, error);
    MUSTER_TRY(status);
    show_summary(summary, results, call->json);
    show_stall(summary, NULL);
    muster_free(results ? (const void *)results : summary);
    return MUSTER_OK;
}

muster_status command_world_run(invocation *call, muster_error *error)
{
    MUSTER_TRY(run_world(call, world_name(call), error));
    return command_world_status(call, error);
}

muster_status command_world_results(invocation *call, muster_error *error)
{
    const char *folder = call->given.options[OPTION_OUT];
    /* A mistyped name must not leave an empty folder. */
    MUSTER_TRY(muster_get_world(call->client, world_name(call), NULL, error));
    MUSTER_TRY(folder_prepare(folder, error));
    return save_results(call, world_name(call), world_name(call), folder, error);
}

muster_status command_world_destroy(invocation *call, muster_error *error)
{
    MUSTER_TRY(muster_destroy_world(call->client, world_name(call), error));
    if (call->json)
        output_json(json_pack("{ss}", "name", world_name(call)));
    else
        output_text(stdout, "%s is destroyed\n", world_name(call));
    return MUSTER_OK;
}

muster_status command_world_event(invocation *call, muster_error *error)
{
    const muster_event_info *event = NULL;
    MUSTER_TRY(
        muster_send_event(call->client, world_name(call), call->given.operands[1], &event, error));
    if (call->json)
        output_json(json_pack("{sI sf}", "tick", (json_int_t)event->tick, "time_s", event->time_s));
    else
        printf("The event applies at %s s (tick %" PRIu64 ")\n", text_number(event->time_s, 3).text,
               event->tick);
    muster_free(event);
    return MUSTER_OK;
}

muster_status command_agent_spawn(invocation *call, muster_error *error)
{
    const muster_group_info *group = NULL;
    const char *text = call->given.operands[1];
    MUSTER_TRY(call->given.options[OPTION_INITIATED]
                   ? muster_spawn_initiated(call->client, world_name(call), text, &group, error)
                   : muster_spawn_group(call->client, world_name(call), text, &group, error));
    if (call->json)
        output_json(json_pack("{ss ss sI sI sI sf}", "name", group->name, "kind", group->kind,
                              "first_id", (json_int_t)group->first_id, "count",
                              (json_int_t)group->count, "tick", (json_int_t)group->tick, "time_s",
                              group->time_s));
    else
        output_text(stdout, "Added %s.%s: %s, from id %" PRIu32 ", at %s s (tick %" PRIu64 ")\n",
                    world_name(call), group->name, text_count(group->count).text, group->first_id,
                    text_number(group->time_s, 3).text, group->tick);
    muster_free(group);
    return MUSTER_OK;
}
