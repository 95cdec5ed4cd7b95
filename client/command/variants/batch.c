#include "client/command/variants/batch.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "base/error.h"
#include "client/command/patience.h"
#include "client/command/progress.h"
#include "client/command/signals.h"
#include "client/command/variants/motion.h"
#include "client/results/summary.h"

void run_picture_release(run_picture *picture)
{
    track_set_release(&picture->tracks);
    muster_free(picture->results);
    *picture = (run_picture){0};
}

static muster_status heed_signals(const batch *order, muster_error *error)
{
    return signals_received() && !order->outlasts_signal
               ? muster_fail(error, MUSTER_INTERRUPTED, "interrupted")
               : MUSTER_OK;
}

muster_status batch_create_world(const batch *order, const batch_job *job, muster_client *client,
                                 const muster_world_info **world, muster_error *error)
{
    muster_world_options options = {
        .size = sizeof options,
        .seed = &job->run->seed,
        .flags = MUSTER_TRANSIENT | (order->records ? 0 : MUSTER_NO_RECORD),
        .text = job->text,
    };
    MUSTER_TRY(heed_signals(order, error));
    const double deadline_s = patience_deadline();
    muster_status status;
    do /* Worlds that are still being torn down count towards the daemon's limit. */
        status = muster_create_world(client, order->path, &options, world, error);
    while (status == MUSTER_REFUSED && patience_pause(deadline_s));
    return status;
}

muster_status batch_run_world(const batch *order, muster_client *client, const char *name,
                              muster_error *error)
{
    const double look_for_signals_s = 0.1;
    muster_run_options options = {.size = sizeof options, .until_s = order->until_s};
    MUSTER_TRY(muster_run_world(client, name, &options, error));
    for (;;) {
        const muster_world_info *world = NULL;
        MUSTER_TRY(muster_wait_for_world(client, name, look_for_signals_s, &world, error));
        bool running = world->status == MUSTER_RUN_RUNNING;
        muster_free(world);
        if (!running)
            return MUSTER_OK;
        MUSTER_TRY(heed_signals(order, error));
    }
}

static void note_results(const batch *order, const muster_results *results, outcome *run)
{
    const muster_summary *summary = results->summary;
    const muster_world_info *world = summary->world;
    run->end = world->status == MUSTER_RUN_COMPLETE  ? END_COMPLETE
               : world->status == MUSTER_RUN_STALLED ? END_STALLED
                                                     : END_STOPPED;
    run->people = summary_people(world);
    run->arrived = world->arrived;
    run->state_hash = summary->state_hash;
    run->figures[FIGURE_COLLISIONS] = (double)summary->collisions;
    if (run->end != END_COMPLETE)
        return;

    double total_s = 0;
    for (uint32_t id = 0; id < world->agents; id++)
        total_s += isnan(results->arrival_s[id]) ? 0 : results->arrival_s[id];
    run->figures[FIGURE_TIME_TO_GOAL] = total_s / world->arrived;
    run->figures[FIGURE_EGRESS] = summary->egress_time_s;
    for (size_t i = 0; order->flow_at && i < summary->site_count; i++)
        if (strcmp(summary->sites[i]->name, order->flow_at) == 0)
            run->figures[FIGURE_FLOW] = summary->sites[i]->flow;
}

typedef struct {
    motion sums;
    track_set *tracks; /* May be NULL. */
} viewing;

/* The picture is of the first floor. */
static muster_status take_frame(void *context, const floor_frame *frame, muster_error *error)
{
    viewing *view = context;
    MUSTER_TRY(motion_add(&view->sums, frame, error));
    if (!view->tracks || frame->floor > 0)
        return MUSTER_OK;
    return track_set_add(view->tracks, frame->number, frame->crowd, error);
}

static muster_status note_recording(muster_client *client, const muster_results *results,
                                    const batch_job *job, muster_error *error)
{
    const muster_world_info *world = results->summary->world;
    viewing view = {motion_begin(world->agents, results->arrival_s, results->description->fps),
                    job->picture ? &job->picture->tracks : NULL};
    if (view.tracks)
        track_set_init(view.tracks, results);
    collator frames = {
        .floor_count = results->description->floor_count, .take = take_frame, .context = &view};
    muster_status status = muster_get_recording(client, results, collator_add, &frames, error);
    collator_release(&frames);

    const motion *sums = &view.sums;
    double *figures = job->run->figures;
    double agent_steps = (double)world->steps * (double)sums->sightings / (double)sums->frames;
    if (agent_steps > 0)
        figures[FIGURE_COST] = 1e9 * results->summary->step_wall_s / agent_steps;
    if (job->run->end == END_COMPLETE) {
        figures[FIGURE_PATH] = sums->distance_m / world->arrived;
        figures[FIGURE_ACCELERATION] =
            sums->moves ? sums->speed_changes_m_s * sums->fps / (double)sums->moves : 0;
    }
    motion_release(&view.sums);
    return status;
}

static muster_status run_and_note(const batch *order, const batch_job *job, muster_client *client,
                                  const char *world, muster_error *error)
{
    const muster_results *results = NULL;
    MUSTER_TRY(batch_run_world(order, client, world, error));
    MUSTER_TRY(muster_get_results(client, world, &results, error));
    note_results(order, results, job->run);
    muster_status status = order->records ? note_recording(client, results, job, error) : MUSTER_OK;
    if (job->picture && status == MUSTER_OK)
        job->picture->results = results;
    else
        muster_free(results);
    return status;
}

static void do_job(const batch *order, const batch_job *job, muster_client *client)
{
    const muster_world_info *world = NULL;
    muster_error error;
    muster_status status = batch_create_world(order, job, client, &world, &error);
    if (status == MUSTER_OK) {
        status = run_and_note(order, job, client, world->name, &error);
        muster_destroy_world(client, world->name, NULL);
        muster_free(world);
    }
    if (status != MUSTER_OK && !(status == MUSTER_INTERRUPTED && signals_received()))
        outcome_fail(job->run, status == MUSTER_INVALID ? END_REFUSED : END_FAILED, error.message);
}

typedef struct {
    batch *order;
    const batch_job *jobs;
    size_t count;
    size_t next_job;
    atomic_size_t next_client;
    pthread_mutex_t dealing;
} shift;

static size_t next_job(shift *work, size_t ended)
{
    batch *order = work->order;
    size_t next = NO_JOB;
    pthread_mutex_lock(&work->dealing);
    if (order->deal) {
        next = order->deal(order->dealer, ended);
    } else if (work->next_job < work->count) {
        progress_show((double)order->begun++ / (double)order->total, "%s", order->doing);
        next = work->next_job++;
    }
    pthread_mutex_unlock(&work->dealing);
    return next;
}

static void *work_through(void *context)
{
    shift *work = context;
    muster_client *client = work->order->crew->clients[work->next_client++];
    for (size_t index = NO_JOB; (index = next_job(work, index)) != NO_JOB;)
        do_job(work->order, &work->jobs[index], client);
    return NULL;
}

/* Not on a muster_pool, whose caller spins until the last task ends: here that may take minutes. */
void batch_run(batch *order, const batch_job *jobs, size_t count)
{
    shift work = {
        .order = order, .jobs = jobs, .count = count, .dealing = PTHREAD_MUTEX_INITIALIZER};
    pthread_t helpers[MOST_WORKERS];
    size_t started = 0;
    while (started + 1 < order->crew->count &&
           pthread_create(&helpers[started], NULL, work_through, &work) == 0)
        started++;
    work_through(&work);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
