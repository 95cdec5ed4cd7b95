#include "client/command/variants/subject.h"

#include <string.h>

#include "client/command/input.h"
#include "client/command/progress.h"

muster_status subject_try(invocation *call, const subject *scenario, const char *text,
                          const muster_results **start, muster_error *error)
{
    muster_world_options options = {
        .size = sizeof options,
        .seed = call->given.options[OPTION_SEED] ? &call->given.seed : NULL,
        .flags = MUSTER_TRANSIENT | MUSTER_NO_RECORD,
        .text = text,
    };
    const muster_world_info *world = NULL;
    MUSTER_TRY(muster_create_world(call->client, scenario->path, &options, &world, error));
    muster_status status = muster_get_results(call->client, world->name, start, error);
    muster_destroy_world(call->client, world->name, NULL);
    muster_free(world);
    return status;
}

/* Callers go from the description's groups to the tree's, and to the kinds. */
static bool daemon_agrees(const subject *scenario)
{
    const muster_description *description = scenario->start->description;
    const muster_field *groups = muster_field_find(&scenario->tree.root, "groups");
    for (size_t i = 0; i < description->group_count; i++)
        if (!subject_kind(scenario, description->groups[i]->kind))
            return false;
    return description->group_count == (groups ? groups->value->fields.count : 0);
}

muster_status subject_read(invocation *call, subject *scenario, muster_error *error)
{
    *scenario = (subject){.path = call->given.operands[0]};
    progress_show(-1, "Checking...");
    MUSTER_TRY(input_read_text(scenario->path, &scenario->text, error));
    muster_file file = {scenario->path, scenario->text, strlen(scenario->text)};
    MUSTER_TRY(muster_tree_read(file, &scenario->tree, error));
    MUSTER_TRY(subject_try(call, scenario, scenario->text, &scenario->start, error));
    MUSTER_TRY(muster_get_kinds(call->client, &scenario->kinds, error));
    progress_clear();
    scenario->first_seed = scenario->start->description->seed;
    if (!daemon_agrees(scenario))
        return muster_fail(error, MUSTER_FAILED,
                           "the daemon finds other groups in '%s'; use one of this release",
                           scenario->path);
    if (scenario->start->summary->world->agents == 0)
        return muster_reject(error, ((muster_source){scenario->path, 0}),
                             "there is nobody to simulate; add people under 'groups'");
    return MUSTER_OK;
}

void subject_release(subject *scenario)
{
    muster_free(scenario->kinds);
    muster_free(scenario->start);
    muster_tree_release(&scenario->tree);
    free(scenario->text);
}

const muster_kind_info *subject_kind(const subject *scenario, const char *name)
{
    for (size_t i = 0; i < scenario->kinds->count; i++)
        if (strcmp(scenario->kinds->kinds[i]->name, name) == 0)
            return scenario->kinds->kinds[i];
    return NULL;
}
