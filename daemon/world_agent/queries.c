#include "daemon/world_agent/queries.h"

#include "daemon/names.h"
#include "daemon/world_agent/report.h"
#include "daemon/world_agent/sights.h"

static Muster__Summary *summarise(muster_behaviour *self, uint32_t first_stuck,
                                  muster_answer *answer)
{
    Muster__Progress progress = muster_behaviour_progress(self);
    return muster_report_summary(self->world, &progress, first_stuck, answer);
}

static void add_notice(Muster__Description *description, char *notice, muster_answer *answer)
{
    if (!*notice)
        return;
    char **cautions = muster_answer_alloc(answer, description->n_cautions + 1, sizeof(char *));
    for (size_t i = 0; i < description->n_cautions; i++)
        cautions[i] = description->cautions[i];
    cautions[description->n_cautions++] = notice;
    description->cautions = cautions;
}

static muster_status tell_results(muster_behaviour *self, muster_answer *answer)
{
    Muster__Results *results = muster_answer_message(answer, &muster__results__descriptor);
    MUSTER_ANSWER_WITH(answer, RESULTS, results, results);
    if (self->recorder)
        MUSTER_TRY(muster_recorder_report(self->recorder, results, answer));
    results->summary = summarise(self, 0, answer);
    if (!results->summary)
        return MUSTER_FAILED;
    results->arrivals = muster_report_arrivals(self->world, 0, answer);
    results->timeline = muster_timekeeper_report(&self->timekeeper, self->world, answer);
    results->description =
        muster_inputs_add_to(&self->inputs, muster_report_description(self->world, answer));
    if (!results->description)
        return MUSTER_FAILED;
    add_notice(results->description, self->notice->message, answer);
    return MUSTER_OK;
}

static muster_status tell_chunks(muster_behaviour *self, uint64_t first, muster_answer *answer)
{
    Muster__Chunks *page = muster_answer_message(answer, &muster__chunks__descriptor);
    MUSTER_ANSWER_WITH(answer, CHUNKS, chunks, page);
    return self->recorder ? muster_recorder_page(self->recorder, first, page, answer) : MUSTER_OK;
}

static muster_status find_agent(const muster_behaviour *self, const char *platform, char *name,
                                uint32_t *id, muster_error *error)
{
    size_t prefix = strlen(self->name);
    if (strncmp(name, self->name, prefix) != 0 || name[prefix] != '.')
        return muster_embodiment_find(&self->bodies, muster_shorten(name, platform), id, error);
    muster_census_match match;
    MUSTER_TRY(muster_census_resolve(self->census, self->name, platform, name, &match, error));
    if (match.is_group)
        return muster_fail(error, MUSTER_INVALID,
                           "'%s' is a group; name one of its agents, or watch the world", name);
    if (muster_world_states(self->world)[match.first_id] == MUSTER_REMOVED)
        return muster_fail(error, MUSTER_NOT_FOUND, "agent '%s' has left the world", name);
    *id = match.first_id;
    return MUSTER_OK;
}

static muster_status locate(muster_behaviour *self, const muster_letter *letter,
                            muster_answer *answer)
{
    char *name = *letter->request->locate->name ? letter->request->locate->name : letter->sender;
    if (!*name)
        return muster_fail(&answer->error, MUSTER_INVALID, "name the agent to locate");
    uint32_t id;
    MUSTER_TRY(find_agent(self, letter->origin.platform, name, &id, &answer->error));
    return muster_report_whereabouts(self->world, id, answer);
}

muster_status muster_answer_query(muster_behaviour *self, const muster_letter *opened,
                                  muster_answer *answer)
{
    const Muster__Request *request = opened->request;
    switch (request->action_case) {
    case MUSTER__REQUEST__ACTION_SUMMARY:
        MUSTER_ANSWER_WITH(answer, SUMMARY, summary,
                           summarise(self, request->summary->first_stuck, answer));
        return answer->reply.summary ? MUSTER_OK : MUSTER_FAILED;
    case MUSTER__REQUEST__ACTION_RESULTS:
        return tell_results(self, answer);
    case MUSTER__REQUEST__ACTION_ARRIVALS:
        MUSTER_ANSWER_WITH(
            answer, ARRIVALS, arrivals,
            muster_report_arrivals(self->world, request->arrivals->first_id, answer));
        return MUSTER_OK;
    case MUSTER__REQUEST__ACTION_CHUNKS:
        return tell_chunks(self, request->chunks->first, answer);
    case MUSTER__REQUEST__ACTION_LOCATE:
        return locate(self, opened, answer);
    case MUSTER__REQUEST__ACTION_LOOK:
        return muster_answer_look(self, request->look, answer);
    default:
        muster_behaviour_tell_progress(self, answer);
        return MUSTER_OK;
    }
}
