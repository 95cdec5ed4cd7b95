/* Runs many variants of a scenario side by side, each in a world of its own. */
#ifndef MUSTER_COMMAND_BATCH_H
#define MUSTER_COMMAND_BATCH_H

#include "client/command/variants/outcome.h"
#include "client/command/variants/workers.h"
#include "client/results/figures/tracks.h"

/* What it takes to draw a run. Empty when zeroed. */
typedef struct {
    const muster_results *results;
    track_set tracks;
} run_picture;

void run_picture_release(run_picture *picture);

typedef struct {
    const char *text;     /* The variant. */
    outcome *run;         /* Comes with its seed, and gets the rest. */
    run_picture *picture; /* May be NULL. */
} batch_job;

#define NO_JOB SIZE_MAX

/* Hears that the job `ended` has its outcome, unless that is NO_JOB, and names the thread's next
 * one, or NO_JOB. A batch makes one such call at a time. */
typedef size_t job_dealer(void *context, size_t ended);

typedef struct {
    const workers *crew;
    const char *path;      /* Of the scenario: the variants' files lie beside it. */
    const double *until_s; /* May be NULL. */
    bool records;          /* Needed for pictures, paths, smoothness and cost. */
    const char *flow_at;   /* The site whose flow to note, or NULL. */
    bool outlasts_signal;  /* Otherwise, a signal skips what has not ended. */

    job_dealer *deal; /* NULL for all jobs in order, with a progress bar. */
    void *dealer;

    /* For that bar, of which this batch may be a part. */
    const char *doing;
    size_t begun, total;
} batch;

/* No failure ends the batch: it is that run's outcome. */
void batch_run(batch *order, const batch_job *jobs, size_t count);

/* Sets the world of a variant up, to end with the connection at the latest. */
muster_status batch_create_world(const batch *order, const batch_job *job, muster_client *client,
                                 const muster_world_info **world, muster_error *error);
muster_status batch_run_world(const batch *order, muster_client *client, const char *name,
                              muster_error *error);

#endif
