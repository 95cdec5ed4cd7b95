/* A study: for each value of --vary a case, and for each case the same seeds. */
#ifndef MUSTER_STUDY_H
#define MUSTER_STUDY_H

#include "client/command/study/statistics.h"
#include "client/command/study/sweep.h"
#include "client/command/variants/batch.h"
#include "client/command/variants/subject.h"
#include "client/results/cautions.h"

#define STUDIED_FIGURES (FIGURE_BIT(FIGURE_EGRESS) | FIGURE_BIT(FIGURE_COLLISIONS))

typedef struct {
    char *label; /* The value; NULL if nothing is varied. */
    char *text;
    uint64_t fingerprint;  /* Of all that a run depends on, but its seed. */
    outcome *runs;         /* In seed order; a part of the study's. */
    caution_list cautions; /* Those that can be told before a run, if something is varied. */
    tally all;
    statistics egress;
} study_case;

/* Empty when zeroed. */
typedef struct {
    subject scenario;
    sweep varied;
    const double *until_s; /* May be NULL. */
    study_case *cases;
    size_t case_count, seed_count;
    outcome *runs; /* Case by case. */
    batch_job *jobs;
    size_t run_count;
} study;

/* Has the daemon check every case. Release the study after a failure too. */
muster_status study_plan(invocation *call, study *work, muster_error *error);
void study_release(study *work);

static inline study_case *study_case_of(const study *work, size_t job)
{
    return &work->cases[job / work->seed_count];
}

/* Works out each case's figures. */
void study_conclude(study *work);

/* The job to show in full: at the 95th percentile of the slowest case. NO_JOB if none ran. */
size_t study_telling_job(const study *work);

/* Texts are to be freed. */
json_t *study_to_json(const study *work);
char *study_cases_csv(const study *work);
char *study_runs_csv(const study *work);
void study_print(const study *work);

/* The top of report.html, and its style. */
char *study_page(const study *work, const char *title, size_t shown_job);
const char *study_page_style(void);

/* Such as "84.2 s", or "none". */
number_text study_time_text(double time_s);
/* Such as "83.1 to 85.3 s" or "from 90.4 s". */
number_text study_interval_text(interval bounds);
/* What must be said beside a case's figures, to be released. */
caution_list study_case_cautions(const study *work, const study_case *one);
/* NULL if there are enough seeds. */
const char *study_size_caution(const study *work);

#endif
