#include "daemon/ams/search.h"

#include "daemon/ams/descriptions.h"
#include "daemon/names.h"

/* A world's batched agents are the part BATCHED plus its number. */
enum { SERVICES, WORLDS, MEMBERS, BATCHED };

/* Where in the order a page starts. Clients get it as opaque bytes. */
typedef struct {
    uint64_t part, item;
} place;

typedef struct {
    const muster_ams *ams;
    const Muster__AgentDescription *like;
    place start;
    size_t limit;
    Muster__AgentPage *page;
    muster_answer *answer;
} search;

static bool text_matches(const char *wanted, const char *text)
{
    return !*wanted || strcmp(wanted, text) == 0;
}

/* Removed agents are found only by asking for them. */
static bool state_matches(const search *query, int state)
{
    return query->like->state ? (int)query->like->state == state : state != MUSTER_REMOVED;
}

/* By all but name and state. */
static bool matches(const search *query, const Muster__AgentDescription *agent)
{
    const Muster__AgentDescription *like = query->like;
    for (size_t i = 0; i < like->n_addresses; i++) {
        bool found = false;
        for (size_t j = 0; j < agent->n_addresses && !found; j++)
            found = strcmp(like->addresses[i], agent->addresses[j]) == 0;
        if (!found)
            return false;
    }
    return text_matches(like->ownership, agent->ownership) &&
           text_matches(like->group, agent->group) && text_matches(like->kind, agent->kind) &&
           text_matches(like->container, agent->container);
}

/* The first item of a part that this page may hold. */
static uint64_t first_item(const search *query, uint64_t part)
{
    if (part == query->start.part)
        return query->start.item;
    return part > query->start.part ? 0 : UINT64_MAX;
}

static bool is_over(const search *query)
{
    return query->page->next_page.len > 0;
}

/* A match that finds the page full begins the next. */
static void list(search *query, place at, Muster__AgentDescription *agent)
{
    Muster__AgentPage *page = query->page;
    if (page->n_agents < query->limit)
        page->agents[page->n_agents++] = agent;
    else if (!is_over(query))
        page->next_page =
            (ProtobufCBinaryData){sizeof at, muster_answer_copy(query->answer, &at, sizeof at)};
}

static void offer(search *query, place at, Muster__AgentDescription *agent)
{
    if (at.item >= first_item(query, at.part) && state_matches(query, (int)agent->state) &&
        matches(query, agent))
        list(query, at, agent);
}

static void search_members(search *query)
{
    const muster_member *member =
        muster_ordered_from(&query->ams->registry.by_number, first_item(query, MEMBERS));
    for (; member && !is_over(query); member = member->newer) {
        Muster__AgentDescription glimpse = {
            .ownership = member->ownership,
            .group = member->group,
            .kind = (char *)muster_kind_of_member(member),
            .container = member->container->name,
            .n_addresses = member->address_count,
            .addresses = member->addresses,
        };
        if (state_matches(query, (int)member->state) && matches(query, &glimpse))
            list(query, (place){MEMBERS, member->number},
                 muster_describe_member(query->ams, member, query->answer));
    }
}

static void search_group(search *query, const muster_world_slot *world,
                         const muster_census_group *group, const uint8_t *states)
{
    uint64_t part = BATCHED + world->number, id = first_item(query, part);
    uint64_t end = (uint64_t)group->first_id + group->count;
    bool any = false;
    for (int state = MUSTER_INITIATED; state <= MUSTER_REMOVED; state++)
        any |= group->by_state[state] > 0 && state_matches(query, state);
    if (id >= end || !any)
        return;
    const Muster__AgentDescription *whole =
        muster_describe_group(query->ams, muster_agent_name(world->agent), group, query->answer);
    if (!matches(query, whole))
        return;
    for (id = id > group->first_id ? id : group->first_id; id < end && !is_over(query); id++)
        if (state_matches(query, states[id]))
            list(query, (place){part, id},
                 muster_describe_batched(query->ams, whole, (uint32_t)id - group->first_id,
                                         states[id], query->answer));
}

static void search_all(search *query)
{
    const muster_ams *ams = query->ams;
    offer(query, (place){SERVICES, 0}, muster_describe_service(ams, MUSTER_AMS, query->answer));
    offer(query, (place){SERVICES, 1}, muster_describe_service(ams, MUSTER_DF, query->answer));

    const muster_world_slot *slots = ams->worlds.slots, *end = slots + ams->worlds.count;
    for (const muster_world_slot *world = slots; world < end; world++)
        if (world->is_up)
            offer(query, (place){WORLDS, world->number},
                  muster_describe_world(ams, muster_agent_name(world->agent), query->answer));
    search_members(query);

    for (const muster_world_slot *world = slots; world < end; world++) {
        if (!world->is_up)
            continue;
        muster_census_view view = muster_census_lock(muster_agent_census(world->agent));
        for (size_t i = 0; i < view.group_count && !is_over(query); i++)
            search_group(query, world, &view.groups[i], view.states);
        muster_census_unlock(muster_agent_census(world->agent));
    }
}

muster_status muster_ams_search(const muster_ams *ams, const Muster__SearchAgents *request,
                                muster_answer *answer)
{
    static const Muster__AgentDescription anyone = MUSTER__AGENT_DESCRIPTION__INIT;
    bool limited = request->limit > 0 && request->limit < MUSTER_AGENTS_PER_PAGE;
    search query = {
        .ams = ams,
        .like = request->like ? request->like : &anyone,
        .limit = limited ? request->limit : MUSTER_AGENTS_PER_PAGE,
        .page = muster_answer_message(answer, &muster__agent_page__descriptor),
        .answer = answer,
    };
    if (request->page.len == sizeof query.start)
        memcpy(&query.start, request->page.data, sizeof query.start);
    else if (request->page.len > 0)
        return muster_fail(&answer->error, MUSTER_INVALID,
                           "a search's page must be the next_page of its last answer");
    if (query.like->n_addresses > MUSTER_MAX_ADDRESSES)
        return muster_fail(&answer->error, MUSTER_INVALID, "a search may name up to %d addresses",
                           MUSTER_MAX_ADDRESSES);
    muster_shorten(query.like->group, ams->name);
    query.page->agents = muster_answer_alloc(answer, query.limit, sizeof(void *));
    MUSTER_ANSWER_WITH(answer, AGENTS, agents, query.page);

    Muster__AgentDescription *named;
    if (!*query.like->name)
        search_all(&query);
    else if (muster_describe_named(ams, muster_shorten(query.like->name, ams->name), &named,
                                   answer) == MUSTER_OK)
        offer(&query, query.start, named);
    return MUSTER_OK;
}
