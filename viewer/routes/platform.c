/* The platform: its worlds and containers, its agents, the DF, and what they say to each other. */
#include "client/contents/contents.h"
#include "viewer/routes/routes.h"

enum { MOST_LISTED = 200 };
enum { MOST_SEARCHED = 100000 }; /* The AMS matches only whole names, so parts are sought here. */

muster_status route_session(page_request *request)
{
    const viewer *server = request->server;
    const viewer_replay *replay = server->replay;
    request->json = json_pack(
        "{ss sb ss? ss? sb sb}", "release", MUSTER_VERSION, "live", !server->def.replay_only,
        "world", server->def.world, "replay", replay ? replay->title : NULL, "may_command",
        request->has_token && server->takes_commands, "is_over", !server->takes_commands);
    return MUSTER_OK;
}

static json_t *world_to_json(const muster_world_info *world)
{
    return json_pack("{ss ss sf sI sI}", "name", world->name, "status",
                     muster_run_status_name(world->status), "time_s", world->time_s, "agents",
                     (json_int_t)world->agents, "arrived", (json_int_t)world->arrived);
}

static json_t *container_to_json(const muster_container_info *one)
{
    return json_pack("{ss ss ss sI sI sI sI}", "name", one->name, "type",
                     muster_container_type_name(one->type), "kind", one->kind, "initiated",
                     (json_int_t)one->initiated, "active", (json_int_t)one->active, "suspended",
                     (json_int_t)one->suspended, "waiting", (json_int_t)one->waiting);
}

muster_status route_platform(page_request *request)
{
    MUSTER_TRY(request_client(request));
    const muster_platform_info *platform;
    MUSTER_TRY(muster_get_platform(request->client, &platform, &request->error));
    json_t *worlds = json_array(), *containers = json_array();
    for (size_t i = 0; i < platform->world_count; i++)
        json_array_append_new(worlds, world_to_json(platform->worlds[i]));
    for (size_t i = 0; i < platform->container_count; i++)
        json_array_append_new(containers, container_to_json(platform->containers[i]));
    request->json =
        json_pack("{ss ss ss sI so so}", "name", platform->name, "version", platform->version,
                  "backend", platform->backend, "threads", (json_int_t)platform->threads, "worlds",
                  worlds, "containers", containers);
    muster_free(platform);
    return MUSTER_OK;
}

static json_t *agent_to_json(const muster_agent_info *agent)
{
    return json_pack("{ss ss ss ss ss ss}", "name", agent->name, "state",
                     muster_life_state_name(agent->state), "kind", agent->kind, "container",
                     agent->container, "group", agent->group, "ownership", agent->ownership);
}

/* Sets `more` if the search was cut short. */
static muster_status search_agents(page_request *request, muster_agent_search search,
                                   const char *part, json_t *found, bool *more)
{
    const muster_agent_page *page = NULL;
    size_t searched = 0;
    do {
        const muster_agent_page *before = page;
        search.page = before ? before->next : NULL;
        const muster_status status =
            muster_search_agents(request->client, &search, &page, &request->error);
        muster_free(before);
        MUSTER_TRY(status);
        for (size_t i = 0; i < page->count && !*more; i++) {
            if (!strcasestr(page->agents[i]->name, part))
                continue;
            *more = json_array_size(found) == MOST_LISTED;
            if (!*more)
                json_array_append_new(found, agent_to_json(page->agents[i]));
        }
        searched += page->count;
        *more |= page->next && searched >= MOST_SEARCHED;
    } while (page->next && !*more);
    muster_free(page);
    return MUSTER_OK;
}

/* For one who lies beyond the end of a search. */
static void add_namesake(page_request *request, const muster_agent_search *search, const char *name,
                         json_t *found)
{
    const muster_agent_info *agent;
    if (muster_describe_agent(request->client, name, &agent, NULL) != MUSTER_OK)
        return;
    if ((!search->state || search->state == agent->state) &&
        (!search->container || !*search->container ||
         strcmp(search->container, agent->container) == 0))
        json_array_append_new(found, agent_to_json(agent));
    muster_free(agent);
}

muster_status route_agents(page_request *request)
{
    static const char *const states[] = {"",        "initiated", "active", "suspended",
                                         "waiting", "removed",   NULL};
    uint32_t state = 0;
    MUSTER_TRY(request_word(request, "state", states, &state));
    MUSTER_TRY(request_client(request));
    const char *part = request_text(request, "q");
    part = part ? part : "";
    const muster_agent_search search = {.size = sizeof search,
                                        .container = request_text(request, "container"),
                                        .state = state,
                                        .limit = *part ? 0 : MOST_LISTED + 1};
    json_t *found = json_array();
    request->json = json_pack("{so}", "agents", found);
    bool more = false;
    MUSTER_TRY(search_agents(request, search, part, found, &more));
    if (more && json_array_size(found) == 0)
        add_namesake(request, &search, part, found);
    json_object_set_new(request->json, "more", json_boolean(more));
    return MUSTER_OK;
}

static json_t *service_to_json(const muster_service *service)
{
    json_t *properties = json_array();
    for (size_t i = 0; i < service->property_count; i++)
        json_array_append_new(properties, json_pack("{ss ss}", "name", service->properties[i].name,
                                                    "value", service->properties[i].value));
    return json_pack("{ss ss ss so so so so}", "name", service->name, "type", service->type,
                     "ownership", service->ownership, "protocols", json_texts(service->protocols),
                     "ontologies", json_texts(service->ontologies), "languages",
                     json_texts(service->languages), "properties", properties);
}

muster_status route_directory(page_request *request)
{
    MUSTER_TRY(request_client(request));
    const muster_entry_search search = {.size = sizeof search, .limit = MOST_LISTED};
    const muster_entry_page *page;
    MUSTER_TRY(muster_search_entries(request->client, &search, &page, &request->error));
    json_t *entries = json_array();
    for (size_t i = 0; i < page->count; i++) {
        const muster_entry *entry = page->entries[i];
        json_t *services = json_array();
        for (size_t k = 0; k < entry->service_count; k++)
            json_array_append_new(services, service_to_json(&entry->services[k]));
        json_array_append_new(
            entries, json_pack("{ss so}", "name", entry->agent.name, "services", services));
    }
    request->json = json_pack("{so sb}", "entries", entries, "more", page->next != NULL);
    muster_free(page);
    return MUSTER_OK;
}

muster_status route_messages(page_request *request)
{
    MUSTER_TRY(request_check_is_live(request));
    uint32_t after = 0;
    MUSTER_TRY(request_index(request, "after", &after));
    return eavesdropper_tell(request->server->listener, after, &request->json, &request->error);
}
