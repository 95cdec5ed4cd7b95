#include "daemon/world_agent/durable/keepsakes.h"

#include "daemon/world_agent/durable/letters.h"
#include "daemon/world_agent/report.h"

#define STORED_AS(ours, stored) \
    _Static_assert((int)(ours) == (int)MUSTER__STORED__##stored, "files hold this value")
STORED_AS(MUSTER_PAUSED, RUN__MODE__PAUSED);
STORED_AS(MUSTER_EVACUATING, RUN__MODE__EVACUATING);
STORED_AS(MUSTER_HOSTING, RUN__MODE__HOSTING);
STORED_AS(MUSTER_STEPPING, RUN__MODE__STEPPING);
STORED_AS(MUSTER_COUNT_ARRIVED, CONDITION__HEADCOUNT__ARRIVED);
STORED_AS(MUSTER_COUNT_PASSED, CONDITION__HEADCOUNT__PASSED);
STORED_AS(MUSTER_COUNT_QUEUE, CONDITION__HEADCOUNT__QUEUE);

#define NEW(type) muster_answer_message(memory, &muster__stored__##type##__descriptor)
#define LIST(type, count) \
    muster_answer_messages(memory, &muster__stored__##type##__descriptor, count)

/* ---- The run ---- */

static Muster__Stored__Run *store_run(const muster_run *run, muster_answer *memory)
{
    Muster__Stored__Run *stored = NEW(run);
    stored->mode = (Muster__Stored__Run__Mode)run->mode;
    stored->first_tick = run->first_tick;
    stored->last_tick = run->last_tick;
    stored->wall_s_per_tick = run->wall_s_per_tick;
    stored->met = run->met;
    stored->ran_out_of_people = run->ran_out_of_people;
    stored->n_when = run->when.count;
    stored->when = LIST(condition, run->when.count);
    for (uint32_t i = 0; i < run->when.count; i++) {
        const muster_condition *condition = &run->when.items[i];
        stored->when[i]->headcount = (Muster__Stored__Condition__Headcount)condition->headcount;
        stored->when[i]->site = condition->site;
        stored->when[i]->least = condition->least;
        stored->when[i]->most = condition->most;
    }
    return stored;
}

static bool recall_run(muster_run *run, const Muster__Stored__Run *stored, size_t site_count)
{
    if (!stored || stored->n_when > MUSTER_MAX_CONDITIONS)
        return false;
    *run = (muster_run){
        .mode = (muster_run_mode)stored->mode,
        .first_tick = stored->first_tick,
        .last_tick = stored->last_tick,
        .wall_s_per_tick = stored->wall_s_per_tick,
        .met = stored->met,
        .ran_out_of_people = stored->ran_out_of_people,
    };
    for (size_t i = 0; i < stored->n_when; i++) {
        const Muster__Stored__Condition *one = stored->when[i];
        const muster_headcount headcount = (muster_headcount)one->headcount;
        if (headcount != MUSTER_COUNT_ARRIVED && (size_t)one->site >= site_count)
            return false;
        run->when.items[run->when.count++] =
            (muster_condition){headcount, one->site, one->least, one->most};
    }
    return true;
}

/* ---- Those who wait for an answer ---- */

static void store_bodies(const muster_embodiment *bodies, uint64_t life,
                         Muster__Stored__Agent *stored, muster_answer *memory)
{
    stored->n_bodies = bodies->present.count;
    stored->bodies = LIST(body, stored->n_bodies);
    for (size_t i = 0; i < stored->n_bodies; i++) {
        const muster_embodied *body = &bodies->present.items[i];
        stored->bodies[i]->agent = body->agent;
        stored->bodies[i]->id = body->id;
        stored->bodies[i]->order = muster_letter_store(body->order, life, memory);
    }
}

static bool recall_body(muster_behaviour *self, const Muster__Stored__Body *stored,
                        const muster_origin *home)
{
    if (stored->id >= muster_world_progress(self->world).agents)
        return false;
    muster_letter *order =
        stored->order ? muster_letter_recall(stored->order, home, self->answered) : NULL;
    MUSTER_PUSH(self->bodies.present, (muster_embodied){.agent = muster_copy_text(stored->agent),
                                                        .id = stored->id,
                                                        .order = order});
    /* A retry of the order is to be agreed to again. */
    muster_answer answer = MUSTER_ANSWER_INIT;
    answer.reply.tick = muster_world_progress(self->world).steps;
    if (order && muster_report_whereabouts(self->world, stored->id, &answer) == MUSTER_OK)
        muster_letter_reply(order, MUSTER__PERFORMATIVE__AGREE, &answer.reply);
    muster_arena_release(&answer.arena);
    return true;
}

static Muster__Stored__Outsiders *store_outsiders(const muster_outsiders *outsiders, uint64_t life,
                                                  muster_answer *memory)
{
    Muster__Stored__Outsiders *stored = NEW(outsiders);
    stored->ids_given = outsiders->ids_given;
    stored->uses = outsiders->uses;
    stored->n_known = outsiders->by_id.count;
    stored->known = LIST(outsider, stored->n_known);
    for (size_t i = 0; i < stored->n_known; i++) {
        const muster_outsider *outsider = outsiders->by_id.items[i];
        stored->known[i]->id = outsider->id;
        stored->known[i]->letter = muster_letter_store(outsider->letter, life, memory);
        stored->known[i]->has_sent_failure = outsider->has_sent_failure;
        stored->known[i]->last_use = outsider->last_use;
    }
    return stored;
}

static bool recall_outsiders(muster_behaviour *self, const Muster__Stored__Outsiders *stored,
                             const muster_origin *home)
{
    if (!stored)
        return false;
    muster_outsiders *outsiders = &self->relay.outsiders;
    outsiders->ids_given = stored->ids_given;
    outsiders->uses = stored->uses;
    for (size_t i = 0; i < stored->n_known; i++) {
        const Muster__Stored__Outsider *one = stored->known[i];
        muster_letter *letter =
            one->letter ? muster_letter_recall(one->letter, home, self->answered) : NULL;
        if (!letter)
            return false;
        muster_outsiders_add(outsiders, (muster_outsider){.id = one->id,
                                                          .letter = letter,
                                                          .has_sent_failure = one->has_sent_failure,
                                                          .last_use = one->last_use});
    }
    return true;
}

typedef struct {
    Muster__Stored__Agent *agent;
    muster_answer *memory;
} answer_list;

static void store_answer(void *context, const muster_kept_answer *answer)
{
    const answer_list *list = context;
    const Muster__Stored__Answer stored = muster_kept_answer_store(answer);
    list->agent->answers[list->agent->n_answers++] =
        muster_answer_copy(list->memory, &stored, sizeof stored);
}

/* ---- Results ---- */

static Muster__Stored__Timeline *store_timeline(const muster_timekeeper *keeper, size_t zone_count,
                                                muster_answer *memory)
{
    if (!keeper->ticks_per_row)
        return NULL;
    Muster__Stored__Timeline *stored = NEW(timeline);
    stored->ticks_per_row = keeper->ticks_per_row;
    stored->n_counts = keeper->counts.count;
    stored->counts = keeper->counts.items;
    stored->n_latest = stored->n_first_s = stored->n_last_s = keeper->site_count;
    stored->latest = keeper->latest;
    stored->first_s = keeper->first_s;
    stored->last_s = keeper->last_s;
    stored->n_was_on = keeper->site_count + zone_count;
    stored->was_on = muster_answer_alloc(memory, stored->n_was_on, sizeof *stored->was_on);
    for (size_t i = 0; i < stored->n_was_on; i++)
        stored->was_on[i] = keeper->was_on[i];
    stored->n_switches = keeper->switches.count;
    stored->switches = muster_answer_alloc(memory, stored->n_switches, sizeof(void *));
    for (size_t i = 0; i < stored->n_switches; i++)
        stored->switches[i] = &keeper->switches.items[i];
    return stored;
}

static bool recall_timeline(muster_timekeeper *keeper, const Muster__Stored__Timeline *stored,
                            const muster_scenario *scenario)
{
    if (!stored)
        return true;
    const size_t sites = scenario->sites.count;
    if (stored->n_latest != sites || stored->n_first_s != sites || stored->n_last_s != sites ||
        stored->n_was_on != sites + scenario->zones.count)
        return false;
    muster_timekeeper_begin(keeper, scenario);
    keeper->ticks_per_row = stored->ticks_per_row;
    for (size_t i = 0; i < stored->n_counts; i++)
        MUSTER_PUSH(keeper->counts, stored->counts[i]);
    for (size_t site = 0; site < sites; site++) {
        keeper->latest[site] = stored->latest[site];
        keeper->first_s[site] = stored->first_s[site];
        keeper->last_s[site] = stored->last_s[site];
    }
    for (size_t i = 0; i < stored->n_was_on; i++)
        keeper->was_on[i] = stored->was_on[i];
    for (size_t i = 0; i < stored->n_switches; i++) {
        Muster__Switch change = *stored->switches[i];
        change.base.n_unknown_fields = 0; /* They do not outlast the message. */
        MUSTER_PUSH(keeper->switches, change);
    }
    return true;
}

static ProtobufCBinaryData store_inputs(const muster_inputs *inputs, muster_answer *memory)
{
    Muster__Stored__Inputs stored = MUSTER__STORED__INPUTS__INIT;
    stored.n_kept = inputs->kept.count;
    stored.kept = inputs->kept.items;
    stored.left_out = inputs->left_out;
    stored.listed_bytes = inputs->listed_bytes;
    stored.text_bytes = inputs->text_bytes;
    return muster_answer_pack(memory, &stored.base);
}

static bool recall_inputs(muster_inputs *inputs, ProtobufCBinaryData packed)
{
    const Muster__Stored__Inputs *stored = muster_unpack(
        &muster__stored__inputs__descriptor, packed.data, packed.len, &inputs->store.arena, NULL);
    if (!stored)
        return false;
    for (size_t i = 0; i < stored->n_kept; i++)
        MUSTER_PUSH(inputs->kept, stored->kept[i]);
    inputs->left_out = stored->left_out;
    inputs->listed_bytes = stored->listed_bytes;
    inputs->text_bytes = stored->text_bytes;
    return true;
}

/* ---- All of it ---- */

muster_status muster_keepsakes_store(muster_behaviour *self, uint64_t life,
                                     Muster__Stored__Agent *stored, muster_answer *memory)
{
    stored->run = store_run(&self->run, memory);
    stored->stepper = muster_letter_store(self->stepper, life, memory);
    store_bodies(&self->bodies, life, stored, memory);
    stored->outsiders = store_outsiders(&self->relay.outsiders, life, memory);
    stored->answers = muster_answer_alloc(memory, MUSTER_ANSWERS_KEPT, sizeof(void *));
    muster_answered_each(self->answered, store_answer, &(answer_list){stored, memory});
    stored->timeline =
        store_timeline(&self->timekeeper, muster_world_scenario(self->world)->zones.count, memory);
    stored->inputs = store_inputs(&self->inputs, memory);
    if (!self->recorder)
        return MUSTER_OK;

    Muster__Results recording = MUSTER__RESULTS__INIT;
    MUSTER_TRY(muster_recorder_report_past(self->recorder, &recording, memory));
    stored->chunk_count = recording.chunk_count;
    stored->n_growing_chunks = recording.n_last_chunks;
    stored->growing_chunks = recording.last_chunks;
    return MUSTER_OK;
}

muster_status muster_keepsakes_recall(muster_behaviour *self, const Muster__Stored__Agent *stored,
                                      const muster_origin *home, muster_error *error)
{
    const muster_scenario *scenario = muster_world_scenario(self->world);
    for (size_t i = 0; i < stored->n_answers; i++)
        muster_kept_answer_recall(stored->answers[i], self->answered);
    if (stored->stepper)
        self->stepper = muster_letter_recall(stored->stepper, home, self->answered);
    bool fits = recall_run(&self->run, stored->run, scenario->sites.count) &&
                recall_outsiders(self, stored->outsiders, home) &&
                recall_timeline(&self->timekeeper, stored->timeline, scenario) &&
                recall_inputs(&self->inputs, stored->inputs);
    for (size_t i = 0; fits && i < stored->n_bodies; i++)
        fits = recall_body(self, stored->bodies[i], home);
    if (!fits)
        return muster_fail(error, MUSTER_FAILED, "its snapshot does not fit its scenario");
    return self->recorder ? muster_recorder_resume(self->recorder, stored->growing_chunks,
                                                   stored->n_growing_chunks, error)
                          : MUSTER_OK;
}
