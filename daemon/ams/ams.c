#include "daemon/ams/ams.h"

#include "base/clock.h"
#include "daemon/ams/descriptions.h"
#include "daemon/ams/enrolment.h"
#include "daemon/ams/life.h"
#include "daemon/ams/overview.h"
#include "daemon/ams/ownership.h"
#include "daemon/ams/search.h"
#include "daemon/kinds/catalogue.h"
#include "daemon/names.h"

static muster_status guard_name(void *ams, muster_caller caller, const char *name,
                                muster_answer *answer)
{
    return muster_check_ownership(ams, caller, name, answer);
}

static bool is_registered(void *ams, const char *name)
{
    return muster_registry_find(&((muster_ams *)ams)->registry, name);
}

muster_ams *muster_ams_create(muster_post *post, const muster_platform *platform,
                              const char *spool_folder)
{
    muster_ams *ams = MUSTER_NEW(muster_ams, 1);
    muster_df *df =
        muster_df_create(post->home.platform, (muster_name_guard){guard_name, is_registered, ams});
    *ams = (muster_ams){
        .name = post->home.platform,
        .post = post,
        .df = df,
        .worlds = {.platform = platform,
                   .spool_folder = spool_folder,
                   .opened_s = muster_clock_s(),
                   .df = df},
        .registry = muster_registry_open(),
        .answered = muster_answered_create(),
    };
    return ams;
}

bool muster_ams_stop(muster_ams *ams, double patience_s)
{
    static const char cause[] = "the daemon was shut down";
    muster_df_stop_storing(ams->df);
    bool ended = muster_worlds_stop(&ams->worlds, patience_s);
    while (ams->registry.oldest)
        muster_life_remove(ams, ams->registry.oldest, cause);
    muster_custody_return(ams->post->custody, &ams->post->abroad, MUSTER_UNAVAILABLE, cause);
    return ended;
}

void muster_ams_destroy(muster_ams *ams)
{
    assert(ams->worlds.count == 0);
    muster_registry_close(&ams->registry);
    muster_df_destroy(ams->df);
    muster_answered_destroy(ams->answered);
    free(ams->mtp_address);
    free(ams);
}

void muster_ams_forget(muster_ams *ams, muster_peer peer)
{
    muster_sniffers_forget(&ams->post->sniffers, peer);
    muster_df_forget_peer(ams->df, &peer);
    muster_worlds_forget(&ams->worlds, peer);
}

static muster_status check_world_name(const muster_ams *ams, const muster_letter *order,
                                      const char *name, muster_answer *answer)
{
    MUSTER_TRY(muster_enrolment_check_world(ams, name, &answer->error));
    return muster_check_ownership(ams, order->origin.caller, name, answer);
}

static muster_status create_world(muster_ams *ams, muster_letter *order, muster_answer *answer)
{
    const char *name = order->request->create_world->name;
    char given[MUSTER_MAX_NAME_BYTES + 1];
    if (!*name) {
        muster_answer unsent = MUSTER_ANSWER_INIT;
        do
            snprintf(given, sizeof given, "run-%" PRIu64, ++ams->names_given);
        while (check_world_name(ams, order, given, &unsent) != MUSTER_OK);
        name = given;
    }
    MUSTER_TRY(check_world_name(ams, order, name, answer));
    return muster_worlds_start(&ams->worlds, name, order, &answer->error);
}

static muster_status destroy_world(muster_ams *ams, muster_letter **order, muster_answer *answer)
{
    if (muster_worlds_is_destroyed_already(&ams->worlds, (*order)->request))
        return MUSTER_OK;
    const char *name = (*order)->request->destroy_world->name;
    MUSTER_TRY(muster_check_ownership(ams, (*order)->origin.caller, name, answer));
    return muster_worlds_destroy(&ams->worlds, order, &answer->error);
}

static muster_status list_worlds(const muster_ams *ams, muster_answer *answer)
{
    Muster__WorldList *list = muster_answer_message(answer, &muster__world_list__descriptor);
    list->worlds = muster_worlds_list(&ams->worlds, &list->n_worlds, answer);
    MUSTER_ANSWER_WITH(answer, WORLDS, worlds, list);
    return MUSTER_OK;
}

/* Forgets the letter if the call that returned `status` has taken it. */
static muster_status hand_over(muster_letter **letter, muster_status status)
{
    if (status == MUSTER_OK)
        *letter = NULL;
    return status;
}

static muster_status change_state(muster_ams *ams, muster_letter **letter, muster_answer *answer)
{
    muster_agent *world = NULL;
    MUSTER_TRY(muster_life_change(ams, *letter, &world, answer));
    if (world) {
        muster_agent_deliver(world, *letter);
        *letter = NULL;
    }
    return MUSTER_OK;
}

/* The actions that affect or overhear others. */
static muster_status command(muster_ams *ams, const muster_connection *from, muster_letter **letter,
                             muster_answer *answer)
{
    if (!from->def.may_command)
        return MUSTER_EXCEPT(answer, "unauthorised", MUSTER_REFUSED,
                             "other platforms' agents may do this only if musterd is given "
                             "--mtp-commands");
    const Muster__Request *request = (*letter)->request;
    muster_error *error = &answer->error;
    switch (request->action_case) {
    case MUSTER__REQUEST__ACTION_CREATE_WORLD:
        return hand_over(letter, create_world(ams, *letter, answer));
    case MUSTER__REQUEST__ACTION_CHECK_SCENARIO:
        return hand_over(letter, muster_worlds_start(&ams->worlds, "", *letter, error));
    case MUSTER__REQUEST__ACTION_DESTROY_WORLD:
        return destroy_world(ams, letter, answer);
    case MUSTER__REQUEST__ACTION_SNIFF:
        return hand_over(letter, muster_sniffers_add(&ams->post->sniffers, *letter, error));
    default:
        assert(request->action_case == MUSTER__REQUEST__ACTION_CHANGE_STATE);
        return change_state(ams, letter, answer);
    }
}

/* Sets `letter` to NULL if another will answer it. */
static muster_status perform(muster_ams *ams, muster_connection *from, muster_letter **letter,
                             muster_answer *answer)
{
    const Muster__Request *request = (*letter)->request;
    muster_applicant applicant = {from, (*letter)->sender};
    switch (request->action_case) {
    case MUSTER__REQUEST__ACTION_REGISTER_AGENTS:
        return muster_enrolment_register(ams, applicant, request->register_agents, answer);
    case MUSTER__REQUEST__ACTION_DEREGISTER_AGENTS:
        return muster_enrolment_deregister(ams, applicant, request->deregister_agents, answer);
    case MUSTER__REQUEST__ACTION_MODIFY_AGENT:
        return muster_enrolment_modify(ams, applicant, request->modify_agent, answer);
    case MUSTER__REQUEST__ACTION_DESCRIBE_AGENT:
        MUSTER_ANSWER_WITH(answer, AGENT, agent, NULL);
        return muster_describe_named(ams, muster_shorten(request->describe_agent->name, ams->name),
                                     &answer->reply.agent, answer);
    case MUSTER__REQUEST__ACTION_SEARCH_AGENTS:
        return muster_ams_search(ams, request->search_agents, answer);
    case MUSTER__REQUEST__ACTION_PLATFORM:
        MUSTER_ANSWER_WITH(answer, PLATFORM, platform, muster_overview_of(ams, from, answer));
        return MUSTER_OK;
    case MUSTER__REQUEST__ACTION_KINDS:
        MUSTER_ANSWER_WITH(answer, KINDS, kinds, muster_catalogue_of(ams->worlds.platform, answer));
        return MUSTER_OK;
    case MUSTER__REQUEST__ACTION_WORLDS:
        return list_worlds(ams, answer);
    default:
        return command(ams, from, letter, answer);
    }
}

void muster_ams_obey(muster_ams *ams, muster_connection *from, muster_letter *letter)
{
    muster_answer answer = MUSTER_ANSWER_INIT;
    if (letter->performative == MUSTER__PERFORMATIVE__CANCEL) {
        muster_letter_answer(letter, &answer,
                             muster_sniffers_cancel(&ams->post->sniffers, letter, &answer.error));
    } else if (muster_letter_open(letter, MUSTER_TO_AMS) &&
               muster_answered_admit(ams->answered, letter)) {
        muster_status status = perform(ams, from, &letter, &answer);
        if (letter)
            muster_letter_answer(letter, &answer, status);
    }
    muster_letter_destroy(letter);
}
