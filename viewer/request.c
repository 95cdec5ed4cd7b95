#include "viewer/request.h"

#include <math.h>
#include <microhttpd.h>
#include <stdlib.h>

#include "base/choices.h"

#define invalid(request, ...) muster_fail(&(request)->error, MUSTER_INVALID, __VA_ARGS__)

const char *request_text(const page_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

/* Steps over the number, and the comma or the end that must follow it. */
static bool scan(const char **text, bool is_last, double *value)
{
    char *end;
    *value = strtod(*text, &end);
    const bool sound = end != *text && isfinite(*value) && *end == (is_last ? '\0' : ',');
    *text = end + 1;
    return sound;
}

static bool scan_index(const char **text, bool is_last, uint32_t *index)
{
    double value;
    if (!scan(text, is_last, &value) || value < 0 || value > INT32_MAX || value != floor(value))
        return false;
    *index = (uint32_t)value;
    return true;
}

muster_status request_numbers(page_request *request, const char *name, double *values, size_t count)
{
    const char *text = request_text(request, name);
    for (size_t i = 0; text && i < count; i++)
        if (!scan(&text, i + 1 == count, &values[i]))
            return count == 1 ? invalid(request, "'%s' needs a number", name)
                              : invalid(request, "'%s' needs %zu numbers", name, count);
    return MUSTER_OK;
}

muster_status request_index(page_request *request, const char *name, uint32_t *index)
{
    const char *text = request_text(request, name);
    if (text && !scan_index(&text, true, index))
        return invalid(request, "'%s' needs a whole number from 0", name);
    return MUSTER_OK;
}

muster_status request_indexes(page_request *request, const char *name, uint32_t **indexes,
                              size_t *count)
{
    const char *text = request_text(request, name);
    if (!text)
        return MUSTER_OK;
    *count = 1;
    for (const char *next = text; *next; next++)
        *count += *next == ',';
    *indexes = muster_arena_alloc(&request->arena, *count * sizeof **indexes);
    if (!*indexes)
        return muster_fail(&request->error, MUSTER_FAILED, "out of memory");
    for (size_t i = 0; i < *count; i++)
        if (!scan_index(&text, i + 1 == *count, &(*indexes)[i]))
            return invalid(request, "'%s' needs whole numbers from 0", name);
    return MUSTER_OK;
}

muster_status request_word(page_request *request, const char *name, const char *const *words,
                           uint32_t *index)
{
    const char *text = request_text(request, name);
    if (!text || !*text)
        return MUSTER_OK;
    muster_choices known = {0};
    for (*index = 0; words[*index]; ++*index) {
        if (strcmp(text, words[*index]) == 0)
            return MUSTER_OK;
        if (*words[*index])
            muster_choices_add(&known, words[*index]);
    }
    return invalid(request, "there is no %s '%.64s'; choose from %s", name, text, known.text);
}

muster_status request_check_is_live(page_request *request)
{
    if (request->server->def.replay_only)
        return muster_fail(&request->error, MUSTER_NOT_FOUND,
                           "this is the replay of a finished run, with no platform behind it");
    return MUSTER_OK;
}

static muster_status take_line(page_request *request)
{
    return request->client ? MUSTER_OK
                           : lines_take(request->server->lines, &request->client, &request->error);
}

muster_status request_client(page_request *request)
{
    MUSTER_TRY(request_check_is_live(request));
    return take_line(request);
}

static muster_status find_replay(page_request *request, const viewer_replay **replay,
                                 double *time_s)
{
    *replay = request->server->replay;
    if (!*replay)
        return muster_fail(&request->error, MUSTER_NOT_FOUND,
                           "there is no replay here; open a finished run with 'muster view DIR'");
    *time_s = 0;
    return request_numbers(request, "time", time_s, 1);
}

static muster_status take_stand_in(page_request *request, const char **world)
{
    const viewer_replay *replay;
    double time_s;
    MUSTER_TRY(find_replay(request, &replay, &time_s));
    if (!request->has_stand_in)
        pthread_mutex_lock(&request->server->standing_in);
    request->has_stand_in = true;
    MUSTER_TRY(replay->stand_in(replay->context, time_s, world, &request->error));
    return take_line(request);
}

muster_status request_world(page_request *request, const char **world)
{
    if (request_is_for_replay(request))
        return take_stand_in(request, world);
    *world = request_text(request, "world");
    /* A name with one of these would be an agent's, to whom a look would come as mail. */
    if (!*world || !**world || strpbrk(*world, ".@"))
        return invalid(request, "name a 'world'");
    return request_client(request);
}

void request_end(page_request *request, muster_status outcome)
{
    if (request->client)
        lines_give_back(request->server->lines, request->client, outcome);
    if (request->has_stand_in)
        pthread_mutex_unlock(&request->server->standing_in);
    muster_arena_release(&request->arena);
}

/* A line has one question under way at a time, and so needs no more to tell answers apart. */
static muster_status await_reply(page_request *request, Muster__Reply **reply)
{
    const muster_template like = {.size = sizeof like,
                                  .conversation_id = MUSTER_VIEWER_CONVERSATION};
    const muster_message *answer;
    muster_status status =
        muster_receive(request->client, &like, MUSTER_FOREVER, &answer, &request->error);
    MUSTER_TRY(status);
    if (answer->notice && answer->notice->status != MUSTER_OK)
        status = muster_fail(&request->error, answer->notice->status, "%s", answer->notice->reason);
    else if (!(*reply = muster_unpack(&muster__reply__descriptor, answer->content,
                                      answer->content_size, &request->arena, &request->error)))
        status = MUSTER_FAILED;
    muster_free(answer);
    return status;
}

muster_status request_ask(page_request *request, muster_performative act,
                          const Muster__Request *question, Muster__Reply **reply)
{
    const char *world;
    MUSTER_TRY(request_world(request, &world));
    const ProtobufCBinaryData content = muster_pack(&question->base);
    const muster_message message = {.size = sizeof message,
                                    .performative = act,
                                    MUSTER_TO(world),
                                    .content = content.data,
                                    .content_size = content.len,
                                    .language = MUSTER_LANGUAGE,
                                    .ontology = MUSTER_ONTOLOGY,
                                    .conversation_id = MUSTER_VIEWER_CONVERSATION};
    const muster_status status = muster_send(request->client, &message, &request->error);
    free(content.data);
    return status == MUSTER_OK ? await_reply(request, reply) : status;
}

bool request_is_for_replay(const page_request *request)
{
    return request_text(request, "replay") != NULL;
}

static muster_status look_at_replay(page_request *request, const Muster__Look *look,
                                    Muster__Sight *sight)
{
    const viewer_replay *replay;
    double time_s;
    MUSTER_TRY(find_replay(request, &replay, &time_s));
    muster__sight__init(sight);
    pthread_mutex_lock(&request->server->replaying);
    const muster_status status =
        replay->look(replay->context, look, time_s, &request->arena, sight, &request->error);
    pthread_mutex_unlock(&request->server->replaying);
    return status;
}

static bool has_what_was_asked(const Muster__Sight *sight, Muster__Look__AtCase asked)
{
    if (!sight || !sight->progress)
        return false;
    const void *const parts[] = {[MUSTER__LOOK__AT_PLAN] = sight->description,
                                 [MUSTER__LOOK__AT_HISTORY] = sight->timeline,
                                 [MUSTER__LOOK__AT_CROWD] = sight->snapshot,
                                 [MUSTER__LOOK__AT_AGENT] = sight->person,
                                 [MUSTER__LOOK__AT_FIELD] = sight->arrows};
    return parts[asked] != NULL;
}

muster_status request_look(page_request *request, const Muster__Look *look, Muster__Sight *sight)
{
    if (request_is_for_replay(request) && look->at_case != MUSTER__LOOK__AT_FIELD)
        return look_at_replay(request, look, sight);
    Muster__Request question = MUSTER__REQUEST__INIT;
    question.action_case = MUSTER__REQUEST__ACTION_LOOK;
    question.look = (Muster__Look *)look;
    Muster__Reply *reply;
    MUSTER_TRY(request_ask(request, MUSTER_QUERY_REF, &question, &reply));
    if (reply->body_case != MUSTER__REPLY__BODY_SIGHT ||
        !has_what_was_asked(reply->sight, look->at_case))
        return muster_fail(&request->error, MUSTER_FAILED,
                           "the daemon's answer makes no sense to this release");
    *sight = *reply->sight;
    return MUSTER_OK;
}

muster_status request_plan(page_request *request, Muster__Sight *sight)
{
    Muster__Look look = MUSTER__LOOK__INIT;
    look.at_case = MUSTER__LOOK__AT_PLAN;
    look.plan = &(Muster__Nothing)MUSTER__NOTHING__INIT;
    return request_look(request, &look, sight);
}

json_t *json_figure(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}
