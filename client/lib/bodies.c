/* What is asked of a world about bodies. */
#include "client/lib/client.h"
#include "client/lib/conversations/conversation.h"
#include "client/lib/from_wire.h"
#include "client/lib/options.h"

static Muster__Vector vector_to_wire(muster_vector from)
{
    Muster__Vector to = MUSTER__VECTOR__INIT;
    to.x = from.x;
    to.y = from.y;
    return to;
}

/* Any other agent would take a world's orders as mail, and might never answer. */
static muster_status check_world(muster_client *client, const char *name, muster_error *error)
{
    MUSTER_TRY(exchange_check_name("a world", name, error));
    const muster_agent_info *found = NULL;
    MUSTER_TRY(muster_describe_agent(client, name, &found, error));
    bool is_world = strcmp(found->kind, "world") == 0;
    muster_free(found);
    return is_world
               ? MUSTER_OK
               : muster_fail(error, MUSTER_NOT_FOUND, "'%s' is an agent, but not a world", name);
}

/* Asks, unless `status` says that the question could not be put. */
static muster_status ask_whereabouts(muster_client *client, muster_status status, exchange *talk,
                                     const muster_whereabouts **answer, muster_error *error)
{
    answer_builder builder = {0};
    talk->expected = BODY(WHEREABOUTS);
    if (status == MUSTER_OK)
        status = exchange_ask(client, talk, &builder.arena, error);
    const muster_whereabouts *found =
        status == MUSTER_OK ? answer_whereabouts(&builder, talk->reply->whereabouts) : NULL;
    return answer_give(&builder, status, found, answer, error);
}

muster_status muster_embody(muster_client *client, const char *world, const char *agent,
                            muster_vector position, const muster_body_options *options,
                            const muster_whereabouts **answer, muster_error *error)
{
    muster_body_options chosen;
    muster_status status = options_read(options, &chosen, sizeof chosen, error);
    if (status == MUSTER_OK)
        status = check_world(client, world, error);
    Muster__Vector at = vector_to_wire(position);
    Muster__Embody embody = MUSTER__EMBODY__INIT;
    embody.position = &at;
    embody.radius = chosen.radius;
    embody.speed = chosen.speed;
    exchange talk = {.to = world, .from = agent, .request = REQUEST(EMBODY, embody, &embody)};
    if (chosen.floor)
        embody.floor = draft_name(&talk.wire, "the floor", chosen.floor);
    return ask_whereabouts(client, status, &talk, answer, error);
}

muster_status muster_disembody(muster_client *client, const char *world, const char *agent,
                               muster_error *error)
{
    MUSTER_TRY(check_world(client, world, error));
    exchange talk = {.to = world, .from = agent, .request = REQUEST(DISEMBODY, disembody, NOTHING)};
    held_body *body = ledger_body(&client->ledger, agent, world);
    if (body)
        body->may_have_left = true;
    return exchange_tell(client, &talk, error);
}

/* A goal may be an exit, and nobody need hear of the arrival. */
static muster_status give_order(muster_client *client, exchange *talk,
                                muster_conversation **journey, muster_error *error)
{
    const bool has_goal = talk->request.steer->order_case == MUSTER__STEER__ORDER_GOAL;
    held_body *body = ledger_body(&client->ledger, talk->from, talk->to);
    if (body) {
        body->may_have_left |= has_goal;
        memcpy(body->order, talk->id, sizeof talk->id);
    }
    MUSTER_TRY(conversation_with_service(client, talk, journey, error));
    if ((body = ledger_body(&client->ledger, talk->from, talk->to)))
        body->may_have_left = has_goal;
    return MUSTER_OK;
}

muster_status muster_steer(muster_client *client, const char *world, const char *agent,
                           const muster_steering *order, muster_conversation **journey,
                           muster_error *error)
{
    if (journey)
        *journey = NULL;
    muster_steering chosen;
    MUSTER_TRY(options_read(order, &chosen, sizeof chosen, error));
    if (!!chosen.goal + !!chosen.point + !!chosen.velocity != 1)
        return muster_fail(error, MUSTER_INVALID, "an order needs one of goal, point and velocity");
    MUSTER_TRY(check_world(client, world, error));
    Muster__Steer steer = MUSTER__STEER__INIT;
    exchange talk = {.to = world, .from = agent, .request = REQUEST(STEER, steer, &steer)};
    MUSTER_TRY(exchange_identify(&talk, error));
    if (chosen.floor)
        steer.floor = draft_name(&talk.wire, "the floor", chosen.floor);
    Muster__Vector vector;
    if (chosen.goal) {
        steer.order_case = MUSTER__STEER__ORDER_GOAL;
        steer.goal = draft_name(&talk.wire, "the goal", chosen.goal);
    } else if (chosen.point) {
        vector = vector_to_wire(*chosen.point);
        steer.order_case = MUSTER__STEER__ORDER_POINT;
        steer.point = &vector;
    } else {
        vector = vector_to_wire(*chosen.velocity);
        steer.order_case = MUSTER__STEER__ORDER_VELOCITY;
        steer.velocity = &vector;
    }
    return give_order(client, &talk, journey, error);
}

muster_status muster_locate(muster_client *client, const char *world, const char *agent,
                            const muster_whereabouts **answer, muster_error *error)
{
    Muster__AgentName request = MUSTER__AGENT_NAME__INIT;
    exchange talk = {.to = world, .act = ACT_QUERY, .request = REQUEST(LOCATE, locate, &request)};
    request.name = draft_name(&talk.wire, "an agent's name", agent);
    return ask_whereabouts(client, MUSTER_OK, &talk, answer, error);
}
