#include "daemon/world_agent/bulletins.h"

#include "daemon/quotas.h"
#include "daemon/world_agent/report.h"
#include "world/queues.h"

enum { ARRIVALS = 1 << 0, CONGESTION = 1 << 1, STALLS = 1 << 2 };

static muster_subject subject_of(unsigned topics)
{
    return MUSTER_BULLETIN_SUBJECTS + topics;
}

static Muster__Reply reply_with(Muster__Bulletin *bulletin, const muster_world *world)
{
    const muster_progress now = muster_world_progress(world);
    bulletin->time_s = now.time_s;
    Muster__Reply reply = MUSTER__REPLY__INIT;
    reply.tick = now.steps;
    reply.body_case = MUSTER__REPLY__BODY_BULLETIN;
    reply.bulletin = bulletin;
    return reply;
}

/* ---- Gathering ---- */

static void list_arrivals(muster_bulletins *self, const muster_world *world,
                          Muster__Bulletin *bulletin, muster_answer *memory)
{
    const muster_site *sites = muster_world_scenario(world)->sites.items;
    const size_t count = bulletin->n_arrivals = self->arrivals.count;
    bulletin->arrivals = muster_answer_messages(memory, &muster__arrival__descriptor, count);
    for (size_t i = 0; i < count; i++) {
        const muster_untold_arrival *untold = &self->arrivals.items[i];
        bulletin->arrivals[i]->id = untold->id;
        bulletin->arrivals[i]->time_s = untold->arrival.time_s;
        if (untold->arrival.site >= 0)
            bulletin->arrivals[i]->site = sites[untold->arrival.site].name;
    }
    self->arrivals.count = 0;
}

static muster_status list_queues(muster_world *world, Muster__Congestion *congestion,
                                 muster_answer *memory)
{
    const muster_scenario *scenario = muster_world_scenario(world);
    const size_t sites = scenario->sites.count;
    uint32_t *lengths = muster_answer_alloc(memory, sites, sizeof *lengths);
    MUSTER_TRY(muster_world_queues(world, NULL, lengths, &memory->error));
    congestion->queues = muster_answer_messages(memory, &muster__queue__descriptor, sites);
    for (size_t site = 0; site < sites; site++) {
        if (lengths[site] == 0)
            continue;
        Muster__Queue *queue = congestion->queues[congestion->n_queues++];
        queue->site = scenario->sites.items[site].name;
        queue->people = lengths[site];
    }
    return MUSTER_OK;
}

static muster_status list_dense_areas(muster_dense_areas *dense, muster_world *world,
                                      Muster__Congestion *congestion, muster_answer *memory)
{
    MUSTER_TRY(muster_dense_areas_survey(dense, world, &memory->error));
    const size_t count = congestion->n_dense_areas = dense->areas.count;
    congestion->dense_areas =
        muster_answer_messages(memory, &muster__dense_area__descriptor, count);
    for (size_t i = 0; i < count; i++) {
        const muster_dense_area *area = &dense->areas.items[i];
        Muster__DenseArea *told = congestion->dense_areas[i];
        told->floor = muster_world_scenario(world)->surfaces.items[area->peak.surface].name;
        told->x = area->peak.x;
        told->y = area->peak.y;
        told->per_m2 = area->per_m2;
        told->area_m2 = area->area_m2;
    }
    return MUSTER_OK;
}

/* An empty survey is news once: the congestion has cleared. */
static muster_status survey(muster_bulletins *self, muster_world *world, Muster__Bulletin *bulletin,
                            muster_answer *memory)
{
    Muster__Congestion *congestion = muster_answer_message(memory, &muster__congestion__descriptor);
    MUSTER_TRY(list_queues(world, congestion, memory));
    MUSTER_TRY(list_dense_areas(&self->dense, world, congestion, memory));
    const bool is_congested = congestion->n_queues > 0 || congestion->n_dense_areas > 0;
    if (is_congested || self->was_congested)
        bulletin->congestion = congestion;
    self->was_congested = is_congested;
    return MUSTER_OK;
}

/* Steps go on after a stall, so the run's status may not say so. */
static muster_status describe_stall(muster_world *world, Muster__Progress progress,
                                    Muster__Bulletin *bulletin, muster_answer *memory)
{
    progress.status = MUSTER__PROGRESS__STATUS__STALLED;
    bulletin->stall = muster_report_summary(world, &progress, 0, memory);
    return bulletin->stall ? MUSTER_OK : MUSTER_FAILED;
}

/* ---- Telling ---- */

static void publish(muster_bulletins *self, const muster_world *world, const Muster__Bulletin *all)
{
    self->wanted = 0;
    for (unsigned topics = 1; topics < MUSTER_TOPIC_SETS; topics++) {
        if (!muster_subscribers_want(self->subscribers, subject_of(topics)))
            continue;
        self->wanted |= topics;
        Muster__Bulletin part = *all;
        part.n_arrivals = topics & ARRIVALS ? all->n_arrivals : 0;
        part.congestion = topics & CONGESTION ? all->congestion : NULL;
        part.stall = topics & STALLS ? all->stall : NULL;
        if (!part.n_arrivals && !part.congestion && !part.stall)
            continue;
        part.serial = ++self->serials[topics];
        const Muster__Reply reply = reply_with(&part, world);
        muster_subscribers_inform(self->subscribers, subject_of(topics), &reply);
    }
    if (!(self->wanted & CONGESTION)) {
        muster_dense_areas_release(&self->dense);
        self->was_congested = false;
    }
}

void muster_bulletins_flush(muster_bulletins *self, const muster_world *world)
{
    if (self->arrivals.count == 0)
        return;
    muster_answer memory = MUSTER_ANSWER_INIT;
    Muster__Bulletin bulletin = MUSTER__BULLETIN__INIT;
    list_arrivals(self, world, &bulletin, &memory);
    publish(self, world, &bulletin);
    muster_arena_release(&memory.arena);
}

static void save_up_arrivals(muster_bulletins *self, const muster_world *world)
{
    const muster_progress now = muster_world_progress(world);
    const muster_arrival *arrivals = muster_world_arrivals(world);
    for (uint32_t id = 0; id < now.agents; id++) {
        if (arrivals[id].time_s != now.time_s)
            continue;
        MUSTER_PUSH(self->arrivals, (muster_untold_arrival){id, arrivals[id]});
        if (self->arrivals.count == MUSTER_ARRIVALS_PER_BULLETIN)
            muster_bulletins_flush(self, world);
    }
}

static bool is_whole_second(const muster_world *world, const Muster__Progress *progress)
{
    const double half_tick_s = muster_world_scenario(world)->dt / 2;
    const double second = floor(progress->time_s + half_tick_s);
    return muster_world_tick_at(world, second) == progress->steps;
}

static muster_status look_at_tick(muster_bulletins *self, muster_world *world,
                                  const Muster__Progress *progress, muster_answer *memory)
{
    const muster_progress now = muster_world_progress(world);
    const bool is_due = is_whole_second(world, progress);
    const bool has_cleared = self->was_congested && now.present == 0;
    Muster__Bulletin bulletin = MUSTER__BULLETIN__INIT;
    if (self->wanted & ARRIVALS)
        save_up_arrivals(self, world);
    if (self->wanted & CONGESTION && (is_due || has_cleared))
        MUSTER_TRY(survey(self, world, &bulletin, memory));
    if (self->wanted & STALLS && now.state == MUSTER_WORLD_STALLED)
        MUSTER_TRY(describe_stall(world, *progress, &bulletin, memory));
    if (is_due || bulletin.congestion || bulletin.stall) {
        list_arrivals(self, world, &bulletin, memory);
        publish(self, world, &bulletin);
    }
    return MUSTER_OK;
}

muster_status muster_bulletins_serve(muster_bulletins *self, muster_world *world,
                                     const Muster__Progress *progress, muster_error *error)
{
    muster_status status = MUSTER_OK;
    if (self->wanted && progress->steps != self->tick) {
        muster_answer memory = MUSTER_ANSWER_INIT;
        status = look_at_tick(self, world, progress, &memory);
        *error = memory.error;
        muster_arena_release(&memory.arena);
    }
    self->tick = progress->steps;
    if (progress->status != MUSTER__PROGRESS__STATUS__RUNNING)
        muster_bulletins_flush(self, world);
    return status;
}

muster_status muster_bulletins_subscribe(muster_bulletins *self, muster_world *world,
                                         muster_letter *letter, muster_error *error)
{
    const Muster__Topics *asked = letter->request->bulletins;
    const unsigned topics = (asked->arrivals ? ARRIVALS : 0) |
                            (asked->congestion ? CONGESTION : 0) | (asked->stalls ? STALLS : 0);
    if (!topics)
        return muster_fail(error, MUSTER_INVALID,
                           "name a topic to subscribe to: arrivals, congestion or stalls");
    muster_bulletins_flush(self, world); /* The newcomer hears only of later ticks. */
    Muster__Bulletin start = MUSTER__BULLETIN__INIT;
    start.serial = self->serials[topics];
    const Muster__Reply reply = reply_with(&start, world);
    MUSTER_TRY(
        muster_subscribers_add(self->subscribers, letter, subject_of(topics), &reply, error));
    self->wanted |= topics;
    return MUSTER_OK;
}

void muster_bulletins_release(muster_bulletins *self)
{
    free(self->arrivals.items);
    muster_dense_areas_release(&self->dense);
}
