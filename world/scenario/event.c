#include <math.h>
#include <stdio.h>
#include <string.h>

#include "world/scenario/reader.h"

static muster_status read_alarm(const muster_field *field, muster_error *error)
{
    bool sounds = false;
    MUSTER_TRY(muster_field_flag(field, &sounds, error));
    if (!sounds)
        return muster_reject(error, field->source,
                             "an alarm cannot be called off; write 'alarm: true', "
                             "or remove the event");
    return MUSTER_OK;
}

/* Groups can be added to a world, so it is for the world to know the name. */
static muster_status read_order(const muster_reader *reader, const muster_field *send,
                                const muster_field *to, muster_event *event)
{
    const char *name = "";
    MUSTER_TRY(muster_field_name(send, &name, reader->error));
    snprintf(event->group, sizeof event->group, "%s", name);
    if (!to)
        return muster_reject(reader->error, send->source,
                             "'send' needs a goal; add 'to', with an exit, a place or [x, y]");
    if (to->value->type == MUSTER_LIST)
        return muster_read_point(to, &event->x, &event->y, reader->error);
    MUSTER_TRY(muster_field_name(to, &name, reader->error));
    return muster_find_site(reader, name, MUSTER_PLACE, to->source, &event->site);
}

static muster_status read_cap(const muster_field *flow, muster_event *event, muster_error *error)
{
    if (event->type != MUSTER_CAP)
        return flow ? muster_reject(error, flow->source,
                                    "'max_flow' goes with 'cap' alone; remove it")
                    : MUSTER_OK;
    if (!flow)
        return muster_reject(error, event->source,
                             "'cap' needs a flow; add 'max_flow', with persons a second or 'none'");
    if (flow->value->type == MUSTER_SCALAR && strcmp(flow->value->text, "none") == 0)
        return MUSTER_OK;
    return muster_field_number(flow, muster_flows, &event->max_flow, error);
}

muster_status muster_read_event(const muster_reader *reader, const muster_field *field,
                                muster_event *event)
{
    static const char *const keys[] = {"at",       "alarm",      "close", "open",     "send", "to",
                                       "activate", "deactivate", "cap",   "max_flow", NULL};
    static const char *const actions[] = {
        [MUSTER_ALARM] = "alarm",       [MUSTER_CLOSE] = "close",
        [MUSTER_OPEN] = "open",         [MUSTER_SEND] = "send",
        [MUSTER_ACTIVATE] = "activate", [MUSTER_DEACTIVATE] = "deactivate",
        [MUSTER_CAP] = "cap",           NULL};
    muster_error *error = reader->error;
    int type;
    MUSTER_TRY(muster_field_check_keys(field, "an event", keys, error));
    MUSTER_TRY(muster_field_choose(field, "an event", actions, &type, error));
    *event = (muster_event){.source = field->source, .type = type, .at = NAN, .site = -1};
    MUSTER_TRY(
        muster_field_number(muster_field_find(field, "at"), muster_times, &event->at, error));
    MUSTER_TRY(read_cap(muster_field_find(field, "max_flow"), event, error));

    const muster_field *action = muster_field_find(field, actions[type]);
    const muster_field *to = muster_field_find(field, "to");
    if (type == MUSTER_SEND)
        return read_order(reader, action, to, event);
    if (to)
        return muster_reject(error, to->source, "'to' goes with 'send' alone; remove it");
    if (type == MUSTER_ALARM)
        return read_alarm(action, error);
    const char *name = "";
    MUSTER_TRY(muster_field_name(action, &name, error));
    if (muster_switches_zone(event->type))
        return muster_find_zone(reader, name, action->source, &event->site);
    return muster_find_site(reader, name, MUSTER_DOOR, action->source, &event->site);
}

muster_status muster_event_read(const muster_scenario *scenario, muster_file text,
                                muster_event *event, muster_error *error)
{
    muster_reader reader = {.scenario = scenario, .error = error};
    muster_tree tree;
    muster_status status = muster_tree_read(text, &tree, error);
    if (status == MUSTER_OK)
        status = muster_read_event(&reader, &tree.root, event);
    muster_tree_release(&tree);
    return status;
}
