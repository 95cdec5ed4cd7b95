/* What the token grants. The server has checked it before any of these is called. */
#include <stdlib.h>

#include "viewer/routes/routes.h"

enum { MOST_STEPS = 1000 }; /* A request holds its line until they are taken. */

/* At a set speed, a world that is complete would keep its clock running for ever. */
static muster_status check_is_unfinished(page_request *request)
{
    const char *world;
    MUSTER_TRY(request_world(request, &world));
    const muster_world_info *info;
    MUSTER_TRY(muster_get_world(request->client, world, &info, &request->error));
    const bool is_complete = info->status == MUSTER_RUN_COMPLETE;
    muster_free(info);
    if (is_complete)
        return muster_fail(&request->error, MUSTER_REFUSED, "the run is complete");
    return MUSTER_OK;
}

/* Not by muster_run_world, whose news of the run's end nobody would come to read. */
muster_status route_run(page_request *request)
{
    Muster__Run run = MUSTER__RUN__INIT;
    run.speed = 1;
    MUSTER_TRY(request_numbers(request, "speed", &run.speed, 1));
    if (request->server->def.until_s) {
        run.limit_case = MUSTER__RUN__LIMIT_UNTIL_S;
        run.until_s = *request->server->def.until_s;
    }
    MUSTER_TRY(check_is_unfinished(request));
    Muster__Request order = MUSTER__REQUEST__INIT;
    order.action_case = MUSTER__REQUEST__ACTION_RUN;
    order.run = &run;
    return request_ask(request, MUSTER_REQUEST, &order, &(Muster__Reply *){NULL});
}

muster_status route_pause(page_request *request)
{
    const char *world;
    MUSTER_TRY(request_world(request, &world));
    return muster_pause_world(request->client, world, &request->error);
}

muster_status route_step(page_request *request)
{
    uint32_t count = 1;
    MUSTER_TRY(request_index(request, "count", &count));
    if (count > MOST_STEPS)
        return muster_fail(&request->error, MUSTER_INVALID,
                           "take at most %d steps at once, or run the world", MOST_STEPS);
    const char *world;
    MUSTER_TRY(request_world(request, &world));
    return muster_step_world(request->client, world, count, &request->error);
}

static muster_status send_event(page_request *request, const char *event)
{
    const char *world;
    MUSTER_TRY(request_world(request, &world));
    return muster_send_event(request->client, world, event, NULL, &request->error);
}

muster_status route_alarm(page_request *request)
{
    return send_event(request, "{alarm: true}");
}

static muster_status switch_site(page_request *request, const char *verb)
{
    uint32_t site = UINT32_MAX;
    MUSTER_TRY(request_index(request, "site", &site));
    Muster__Sight sight;
    MUSTER_TRY(request_plan(request, &sight));
    if (site >= sight.description->n_sites)
        return muster_fail(&request->error, MUSTER_INVALID, "'site' needs the number of a site");
    /* JSON is YAML, and quotes any name. */
    json_t *event = json_pack("{ss}", verb, sight.description->sites[site]->name);
    char *text = json_dumps(event, 0);
    json_decref(event);
    const muster_status status = text
                                     ? send_event(request, text)
                                     : muster_fail(&request->error, MUSTER_FAILED, "out of memory");
    free(text);
    return status;
}

muster_status route_close(page_request *request)
{
    return switch_site(request, "close");
}

muster_status route_open(page_request *request)
{
    return switch_site(request, "open");
}
