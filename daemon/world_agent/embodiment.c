#include "daemon/world_agent/embodiment.h"

#include "daemon/names.h"
#include "daemon/world_agent/report.h"

static muster_embodied *body_of(const muster_embodiment *self, const char *agent)
{
    for (size_t i = 0; i < self->present.count; i++)
        if (strcmp(self->present.items[i].agent, agent) == 0)
            return &self->present.items[i];
    return NULL;
}

static int compare_id(const void *id, const void *body)
{
    uint32_t a = *(const uint32_t *)id, b = ((const muster_embodied *)body)->id;
    return (a > b) - (a < b);
}

static muster_embodied *body_with_id(const muster_embodiment *self, uint32_t id)
{
    if (self->present.count == 0)
        return NULL;
    return bsearch(&id, self->present.items, self->present.count, sizeof(muster_embodied),
                   compare_id);
}

/* A body shares its agent's life cycle, so only an agent whose life the AMS follows can have one.
 */
static muster_status check_owner(const char *agent, muster_error *error)
{
    if (!*agent || strchr(agent, '@'))
        return muster_fail(error, MUSTER_REFUSED,
                           "only an agent of this platform can have a body; register one, and "
                           "send as that agent");
    return MUSTER_OK;
}

muster_status muster_embodiment_find(const muster_embodiment *self, const char *agent, uint32_t *id,
                                     muster_error *error)
{
    MUSTER_TRY(check_owner(agent, error));
    const muster_embodied *body = body_of(self, agent);
    if (!body)
        return muster_fail(error, MUSTER_NOT_FOUND, "agent '%s' has no body in this world", agent);
    *id = body->id;
    return MUSTER_OK;
}

void muster_embodiment_claim(muster_embodiment *self, const char *agent)
{
    muster_embodied *body = *agent ? body_of(self, agent) : NULL;
    if (body)
        body->is_unclaimed = false;
}

/* ---- Ends of orders ---- */

static void end_order(const muster_embodiment *self, muster_embodied *body, muster_answer *answer,
                      muster_status status)
{
    answer->reply.tick = muster_world_progress(self->world).steps;
    if (body->order)
        muster_letter_answer(body->order, answer, status);
    muster_arena_release(&answer->arena);
    muster_letter_destroy(body->order);
    body->order = NULL;
}

static void fail_order(const muster_embodiment *self, muster_embodied *body, muster_status status,
                       const char *cause)
{
    muster_answer answer = MUSTER_ANSWER_INIT;
    end_order(self, body, &answer,
              muster_fail(&answer.error, status, "the body of '%s' did not arrive: %s", body->agent,
                          cause));
}

void muster_embodiment_close(muster_embodiment *self, muster_status status,
                             const muster_error *error)
{
    for (size_t i = 0; i < self->present.count; i++) {
        fail_order(self, &self->present.items[i], status, error->message);
        free(self->present.items[i].agent);
    }
    free(self->present.items);
    *self = (muster_embodiment){.world = self->world};
}

bool muster_embodiment_cares(const muster_embodiment *self, const muster_news *news)
{
    return body_with_id(self, news->id) != NULL;
}

static void forget(muster_embodiment *self, muster_embodied *body)
{
    fail_order(self, body, MUSTER_NOT_FOUND, "it has left the world");
    free(body->agent);
    size_t later = --self->present.count - (size_t)(body - self->present.items);
    memmove(body, body + 1, later * sizeof *body);
}

void muster_embodiment_tell(muster_embodiment *self, const muster_news *news)
{
    muster_embodied *body = body_with_id(self, news->id);
    if (!body)
        return;
    if (news->type == MUSTER_NEWS_ARRIVAL) {
        muster_answer answer = MUSTER_ANSWER_INIT;
        muster_status status = muster_report_whereabouts(self->world, body->id, &answer);
        if (status == MUSTER_OK && news->site >= 0)
            answer.reply.whereabouts->site =
                muster_world_scenario(self->world)->sites.items[news->site].name;
        end_order(self, body, &answer, status);
    } else if (news->type == MUSTER_NEWS_NO_WAY) {
        fail_order(self, body, MUSTER_FAILED, "no way is open any more, and it has stopped");
    } else if (muster_world_states(self->world)[body->id] == MUSTER_REMOVED) {
        forget(self, body);
    }
}

/* ---- Requests ---- */

muster_status muster_embodiment_add(muster_embodiment *self, const muster_letter *letter,
                                    muster_answer *answer)
{
    const Muster__Embody *order = letter->request->embody;
    MUSTER_TRY(check_owner(letter->sender, &answer->error));
    if (body_of(self, letter->sender))
        return MUSTER_EXCEPT(answer, "already-embodied", MUSTER_REFUSED,
                             "agent '%s' has a body in this world already", letter->sender);
    if (!order->position)
        return muster_fail(&answer->error, MUSTER_INVALID, "a body needs a position");

    muster_full_name name;
    muster_qualify(name, letter->sender, letter->origin.platform);
    muster_body_def def = {name,          order->position->x, order->position->y,
                           order->radius, order->speed,       order->floor};
    uint32_t id;
    MUSTER_TRY(muster_world_embody(self->world, &def, &id, &answer->error));
    MUSTER_PUSH(self->present,
                (muster_embodied){.agent = muster_copy_text(letter->sender), .id = id});
    return muster_report_whereabouts(self->world, id, answer);
}

static muster_status read_steering(const Muster__Steer *order, muster_steering *steering,
                                   muster_error *error)
{
    if (*order->floor && order->order_case != MUSTER__STEER__ORDER_POINT)
        return muster_fail(error, MUSTER_INVALID, "only a point takes a floor; leave it out");
    switch (order->order_case) {
    case MUSTER__STEER__ORDER_GOAL:
        *steering = (muster_steering){.type = MUSTER_STEER_TO_GOAL, .goal = order->goal};
        return MUSTER_OK;
    case MUSTER__STEER__ORDER_POINT:
        *steering = (muster_steering){MUSTER_STEER_TO_POINT, NULL, order->point->x, order->point->y,
                                      order->floor};
        return MUSTER_OK;
    case MUSTER__STEER__ORDER_VELOCITY:
        *steering = (muster_steering){MUSTER_STEER_AT_VELOCITY, NULL, order->velocity->x,
                                      order->velocity->y, NULL};
        return MUSTER_OK;
    default:
        return muster_fail(error, MUSTER_INVALID, "a steer needs a goal, a point or a velocity");
    }
}

muster_status muster_embodiment_steer(muster_embodiment *self, muster_letter **letter,
                                      muster_answer *answer)
{
    uint32_t id;
    muster_steering steering;
    MUSTER_TRY(muster_embodiment_find(self, (*letter)->sender, &id, &answer->error));
    MUSTER_TRY(read_steering((*letter)->request->steer, &steering, &answer->error));
    MUSTER_TRY(muster_world_steer(self->world, id, &steering, &answer->error));

    muster_embodied *body = body_with_id(self, id);
    fail_order(self, body, MUSTER_INTERRUPTED, "it was given another order");
    MUSTER_TRY(muster_report_whereabouts(self->world, id, answer));
    if (steering.type != MUSTER_STEER_AT_VELOCITY) {
        body->order = *letter;
        *letter = NULL;
        muster_letter_drop_request(body->order);
        muster_letter_reply(body->order, MUSTER__PERFORMATIVE__AGREE, &answer->reply);
    }
    return MUSTER_OK;
}

muster_status muster_embodiment_cancel(muster_embodiment *self, const muster_letter *cancel,
                                       muster_error *error)
{
    muster_embodied *body = body_of(self, cancel->sender);
    /* On any connection, since the agent may have come back on another. */
    if (!body || !body->order || strcmp(body->order->conversation_id, cancel->conversation_id) != 0)
        return MUSTER_NOT_FOUND;
    muster_steering halt = {.type = MUSTER_STEER_AT_VELOCITY};
    MUSTER_TRY(muster_world_steer(self->world, body->id, &halt, error));
    muster_letter_destroy(body->order);
    body->order = NULL;
    return MUSTER_OK;
}
