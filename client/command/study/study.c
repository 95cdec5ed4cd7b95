#include "client/command/study/study.h"

#include <math.h>
#include <string.h>

#include "client/command/progress.h"

/* The scenario counts by its words, so a comment or a move to another folder changes nothing. */
static uint64_t fingerprint_of(const study *work, const muster_tree *variant,
                               const muster_description *description)
{
    text_stream text;
    FILE *out = text_stream_open(&text);
    fprintf(out, "%a ", work->until_s ? *work->until_s : -1.0);
    variant_write_value(out, variant->root.value);
    fputs(description->release, out);
    for (size_t i = 0; description->input_count > 0 && i < description->inputs[0]->file_count; i++)
        fputs(description->inputs[0]->files[i]->sha256, out);
    char *inputs = text_stream_close(&text);
    uint64_t fingerprint = muster_text_hash(inputs);
    free(inputs);
    return fingerprint;
}

static muster_status check_case(invocation *call, const study *work, const muster_tree *variant,
                                study_case *one, muster_error *error)
{
    const muster_results *start = NULL;
    one->text = one->label ? variant_text(variant) : muster_copy_text(work->scenario.text);
    if (!one->label) {
        one->fingerprint = fingerprint_of(work, variant, work->scenario.start->description);
        return MUSTER_OK;
    }
    muster_error cause;
    muster_status status = subject_try(call, &work->scenario, one->text, &start, &cause);
    if (status != MUSTER_OK)
        return muster_fail(error, status, "with %s=%s: %s", work->varied.key, one->label,
                           cause.message);
    one->fingerprint = fingerprint_of(work, variant, start->description);
    one->cautions = cautions_find(start->description, NULL);
    muster_free(start);
    for (const study_case *earlier = work->cases; earlier < one; earlier++)
        if (earlier->fingerprint == one->fingerprint)
            return muster_fail(error, MUSTER_INVALID, "--vary names '%s' twice", one->label);
    return MUSTER_OK;
}

static muster_status plan_case(invocation *call, study *work, size_t index, muster_error *error)
{
    study_case *one = &work->cases[index];
    one->label = sweep_label(&work->varied, index);
    one->runs = work->runs + index * work->seed_count;
    muster_tree variant = variant_of(&work->scenario.tree);
    muster_status status = sweep_apply(&work->varied, index, &variant, error);
    if (status == MUSTER_OK)
        status = check_case(call, work, &variant, one, error);
    muster_tree_release(&variant);
    for (size_t i = 0; i < work->seed_count; i++) {
        one->runs[i] = outcome_for(work->scenario.first_seed + i);
        work->jobs[index * work->seed_count + i] = (batch_job){one->text, &one->runs[i], NULL};
    }
    return status;
}

muster_status study_plan(invocation *call, study *work, muster_error *error)
{
    const arguments *given = &call->given;
    if (given->all_values[OPTION_VARY].count > 1)
        return muster_fail(error, MUSTER_INVALID,
                           "--vary is given twice; vary one key, and make a study for each value "
                           "of the other");
    if (given->options[OPTION_VARY])
        MUSTER_TRY(sweep_read(given->options[OPTION_VARY], &work->varied, error));
    MUSTER_TRY(subject_read(call, &work->scenario, error));

    work->until_s = given->options[OPTION_UNTIL] ? &given->until_s : NULL;
    work->case_count = sweep_count(&work->varied);
    work->seed_count = given->runs;
    work->run_count = work->case_count * work->seed_count;
    work->cases = MUSTER_NEW(study_case, work->case_count);
    work->runs = MUSTER_NEW(outcome, work->run_count);
    work->jobs = MUSTER_NEW(batch_job, work->run_count);
    for (size_t i = 0; i < work->case_count; i++) {
        progress_show((double)i / (double)work->case_count, "Checking...");
        MUSTER_TRY(plan_case(call, work, i, error));
    }
    return MUSTER_OK;
}

void study_release(study *work)
{
    for (size_t i = 0; i < work->case_count; i++) {
        free(work->cases[i].label);
        free(work->cases[i].text);
        cautions_release(&work->cases[i].cautions);
    }
    free(work->cases);
    free(work->jobs);
    outcomes_release(work->runs, work->run_count);
    sweep_release(&work->varied);
    subject_release(&work->scenario);
}

void study_conclude(study *work)
{
    double *times_s = MUSTER_NEW(double, work->seed_count);
    for (study_case *one = work->cases; one < work->cases + work->case_count; one++) {
        for (size_t i = 0; i < work->seed_count; i++)
            times_s[i] = one->runs[i].figures[FIGURE_EGRESS];
        one->all = tally_of(one->runs, work->seed_count);
        one->egress = statistics_of(times_s, work->seed_count);
    }
    free(times_s);
}

static bool is_slower(double time_s, double other_s)
{
    return !isnan(other_s) && !(time_s <= other_s);
}

size_t study_telling_job(const study *work)
{
    const study_case *slowest = work->cases;
    for (const study_case *one = work->cases; one < work->cases + work->case_count; one++)
        if (is_slower(one->egress.p95, slowest->egress.p95))
            slowest = one;
    /* With no 95th percentile, a run that did not end tells the most. */
    const outcome *best = NULL;
    for (const outcome *run = slowest->runs; run < slowest->runs + work->seed_count; run++) {
        const double time_s = run->figures[FIGURE_EGRESS];
        if (outcome_ran(run) && !is_slower(time_s, slowest->egress.p95) &&
            (!best || is_slower(time_s, best->figures[FIGURE_EGRESS])))
            best = run;
    }
    return best ? (size_t)(best - work->runs) : NO_JOB;
}
