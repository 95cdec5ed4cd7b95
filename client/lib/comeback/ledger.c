#include "client/lib/comeback/ledger.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>

#include "client/lib/connection.h"
#include "client/lib/mail/names.h"

typedef struct held_world {
    struct held_world *next;
    char name[];
} held_world;

/* Like all here that return a bool, it is false if memory ran out. */
static bool replace_text(char **text, const char *value)
{
    char *copy = *value ? strdup(value) : NULL;
    if (*value && !copy)
        return false;
    free(*text);
    *text = copy;
    return true;
}

static int compare_agents(const void *a, const void *b)
{
    return name_compare_local(*(const char *const *)a, *(const char *const *)b);
}

static held_agent *find(ledger *held, const char *name)
{
    held_agent *const *found = name ? tfind(&name, &held->by_name, compare_agents) : NULL;
    return found ? *found : NULL;
}

bool ledger_has(ledger *held, const char *agent)
{
    return find(held, agent);
}

/* ---- Bodies ---- */

static held_body **link_to_body(held_agent *agent, const char *world)
{
    held_body **link = &agent->bodies;
    while (*link && name_compare_local((*link)->world, world) != 0)
        link = &(*link)->next;
    return link;
}

held_body *ledger_body(ledger *held, const char *agent, const char *world)
{
    held_agent *owner = find(held, agent);
    return owner ? *link_to_body(owner, world) : NULL;
}

static void drop_body(held_body **link)
{
    held_body *body = *link;
    if (!body)
        return;
    *link = body->next;
    free(body->floor);
    free(body);
}

static bool add_body(held_agent *agent, const char *world, const Muster__Embody *order)
{
    drop_body(link_to_body(agent, world));
    const size_t size = strlen(world) + 1;
    held_body *body = malloc(sizeof *body + size);
    if (!body)
        return false;
    *body = (held_body){.next = agent->bodies,
                        .position = {order->position->x, order->position->y},
                        .radius = order->radius,
                        .speed = order->speed};
    memcpy(body->world, world, size);
    agent->bodies = body;
    return replace_text(&body->floor, order->floor);
}

static void move_body(held_body *body, muster_vector position, const char *floor)
{
    if (body && (!body->floor || replace_text(&body->floor, floor)))
        body->position = position;
}

/* ---- Agents ---- */

static bool describe(held_agent *agent, const Muster__AgentDescription *description)
{
    return !agent || (replace_text(&agent->ownership, description->ownership) &&
                      replace_text(&agent->group, description->group));
}

static bool add_agent(ledger *held, const Muster__AgentDescription *description)
{
    ledger_forget(held, description->name);
    const size_t size = strlen(description->name) + 1;
    held_agent *agent = malloc(sizeof *agent + size);
    if (!agent)
        return false;
    *agent = (held_agent){.name = memcpy(agent + 1, description->name, size),
                          .older = held->newest,
                          .state = (muster_life_state)description->state};
    if (!tsearch(agent, &held->by_name, compare_agents)) {
        free(agent);
        return false;
    }
    *(held->newest ? &held->newest->newer : &held->oldest) = agent;
    held->newest = agent;
    return describe(agent, description);
}

void ledger_forget(ledger *held, const char *agent)
{
    held_agent *gone = find(held, agent);
    if (!gone)
        return;
    tdelete(gone, &held->by_name, compare_agents);
    *(gone->older ? &gone->older->newer : &held->oldest) = gone->newer;
    *(gone->newer ? &gone->newer->older : &held->newest) = gone->older;
    while (gone->bodies)
        drop_body(&gone->bodies);
    free(gone->entry.data);
    free(gone->ownership);
    free(gone->group);
    free(gone);
}

static bool set_entry(held_agent *agent, const Muster__Entry *entry)
{
    free(agent->entry.data);
    agent->entry = entry ? muster_pack(&entry->base) : (ProtobufCBinaryData){0};
    agent->entry_ends_s =
        entry && entry->lease_s > 0 ? connection_deadline(entry->lease_s) : INFINITY;
    return !entry || agent->entry.data;
}

/* ---- Worlds ---- */

static bool add_world(ledger *held, const char *name)
{
    const size_t size = strlen(name) + 1;
    held_world *world = malloc(sizeof *world + size);
    if (!world)
        return false;
    world->next = held->transient_worlds;
    memcpy(world->name, name, size);
    held->transient_worlds = world;
    return true;
}

/* Without a name, all of them. */
static void drop_worlds(ledger *held, const char *name)
{
    for (held_world **link = &held->transient_worlds, *world; (world = *link);) {
        if (name && strcmp(world->name, name) != 0) {
            link = &world->next;
        } else {
            *link = world->next;
            free(world);
        }
    }
}

void ledger_clear(ledger *held)
{
    while (held->oldest)
        ledger_forget(held, held->oldest->name);
    drop_worlds(held, NULL);
    held->lease_s = 0;
}

/* ---- Requests and news ---- */

static bool note_registration(ledger *held, const Muster__RegisterAgents *request)
{
    held->lease_s = request->lease_s > 0 ? request->lease_s : held->lease_s;
    for (size_t i = 0; i < request->n_agents; i++)
        if (!add_agent(held, request->agents[i]))
            return false;
    return true;
}

static bool note(ledger *held, held_agent *sender, const char *to, const Muster__Request *request,
                 const Muster__Reply *reply)
{
    const Muster__Whereabouts *seen =
        reply->body_case == BODY(WHEREABOUTS) ? reply->whereabouts : NULL;
    switch (request->action_case) {
    case MUSTER__REQUEST__ACTION_REGISTER_AGENTS:
        return note_registration(held, request->register_agents);
    case MUSTER__REQUEST__ACTION_MODIFY_AGENT:
        return describe(find(held, request->modify_agent->name), request->modify_agent);
    case MUSTER__REQUEST__ACTION_CHANGE_STATE: /* Of its own wish, an agent gets no notice. */
        if (sender && request->change_state->transition == MUSTER__TRANSITION__WAIT)
            sender->state = MUSTER_WAITING;
        return true;
    case MUSTER__REQUEST__ACTION_REGISTER_ENTRY:
    case MUSTER__REQUEST__ACTION_MODIFY_ENTRY:
        return !sender || set_entry(sender, reply->entry);
    case MUSTER__REQUEST__ACTION_DEREGISTER_ENTRY:
        return !sender || set_entry(sender, NULL);
    case MUSTER__REQUEST__ACTION_EMBODY:
        return !sender || add_body(sender, to, request->embody);
    case MUSTER__REQUEST__ACTION_DISEMBODY:
        if (sender)
            drop_body(link_to_body(sender, to));
        return true;
    case MUSTER__REQUEST__ACTION_LOCATE:
        if (seen && seen->position)
            move_body(ledger_body(held, request->locate->name, to),
                      (muster_vector){seen->position->x, seen->position->y}, seen->floor);
        return true;
    case MUSTER__REQUEST__ACTION_CREATE_WORLD:
        return !request->create_world->transient || add_world(held, reply->world->name);
    case MUSTER__REQUEST__ACTION_DESTROY_WORLD:
        drop_worlds(held, request->destroy_world->name);
        for (held_agent *agent = held->oldest; agent; agent = agent->newer)
            drop_body(link_to_body(agent, request->destroy_world->name));
        return true;
    default:
        return true;
    }
}

muster_status ledger_note(ledger *held, const char *from, const char *to,
                          const Muster__Request *request, const Muster__Reply *reply,
                          muster_error *error)
{
    return note(held, find(held, from), to, request, reply) ? MUSTER_OK : out_of_memory(error);
}

void ledger_hear(ledger *held, const muster_message *message)
{
    const muster_notice *notice = message->notice;
    held_agent *agent = find(held, message->delivered_to);
    if (agent && notice->state && strcmp(message->protocol, "muster-life-cycle") == 0)
        agent->state = notice->state;
    if (agent && notice->whereabouts && strcmp(message->protocol, "fipa-request") == 0)
        move_body(*link_to_body(agent, message->sender.name), notice->whereabouts->position,
                  notice->whereabouts->floor);
}
