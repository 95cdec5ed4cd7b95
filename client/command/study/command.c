/* muster study. */
#include <inttypes.h>
#include <unistd.h>

#include "client/command/output.h"
#include "client/command/progress.h"
#include "client/command/show.h"
#include "client/command/study/dealer.h"
#include "client/command/variants/files.h"
#include "client/results/folder.h"

/* Ranks on one machine share its processors, unless --threads says how many each is to use. */
static workers share_of_crew(const invocation *call, const ranks *team)
{
    workers crew = call->crew;
    const long share = sysconf(_SC_NPROCESSORS_ONLN) / team->on_this_machine;
    if (!call->given.threads && share < crew.count)
        crew.count = share > 1 ? (uint32_t)share : 1;
    return crew;
}

static muster_status open_folder(const char *folder, study *work, journal *book,
                                 muster_error *error)
{
    MUSTER_TRY(folder_prepare(folder, error));
    MUSTER_TRY(journal_open(book, folder, work, error));
    progress_clear();
    if (book->recalled)
        fprintf(stderr, "Resuming: %zu of %zu runs are done.\n", book->recalled, work->run_count);
    if (book->foreign)
        output_text(stderr, "%s also holds runs of other inputs, %zu in all. They are not used.\n",
                    book->path, book->foreign);
    return MUSTER_OK;
}

static muster_status check_all_ended(const study *work, muster_error *error)
{
    const tally all = tally_of(work->runs, work->run_count);
    if (all.ends[END_SKIPPED] == 0)
        return MUSTER_OK;
    return muster_fail(error, MUSTER_INTERRUPTED,
                       "interrupted with %zu of %zu runs to go; the same command resumes the study",
                       all.ends[END_SKIPPED], all.count);
}

static muster_status save_rerun(invocation *call, const study *work, size_t job, const char *world,
                                muster_error *error)
{
    const muster_results *results = NULL;
    MUSTER_TRY(muster_get_results(call->client, world, &results, error));
    char *title = scenario_title(work->scenario.path), *page = study_page(work, title, job);
    muster_status status =
        results->summary->state_hash == work->runs[job].state_hash
            ? folder_save(call->given.options[OPTION_OUT], title,
                          &(report_opening){study_page_style(), page}, call->client, results, error)
            : muster_fail(error, MUSTER_FAILED,
                          "seed %" PRIu64 " now runs otherwise than it did, so a kind or a library "
                          "differs; make the study again in an empty folder",
                          work->runs[job].seed);
    if (status == MUSTER_OK)
        show_cautions(results->description, results);
    free(page);
    free(title);
    muster_free(results);
    return status;
}

/* The runs keep no tracks, so the one for the report is done again. */
static muster_status save_report(invocation *call, const study *work, size_t job,
                                 muster_error *error)
{
    const batch order = {.path = work->scenario.path, .until_s = work->until_s, .records = true};
    const muster_world_info *world = NULL;
    progress_show(-1, "Recording seed %" PRIu64 " for the report...", work->runs[job].seed);
    MUSTER_TRY(batch_create_world(&order, &work->jobs[job], call->client, &world, error));
    muster_status status = batch_run_world(&order, call->client, world->name, error);
    progress_clear();
    if (status == MUSTER_OK)
        status = save_rerun(call, work, job, world->name, error);
    muster_destroy_world(call->client, world->name, NULL);
    muster_free(world);
    return status;
}

static void remove_from(const char *folder, const char *name)
{
    char *path = text_path(folder, name);
    unlink(path);
    free(path);
}

/* study.json goes first and comes last, so the files beside it are always of its study. */
static muster_status save(invocation *call, const study *work, const json_t *json,
                          muster_error *error)
{
    const char *folder = call->given.options[OPTION_OUT];
    const size_t job = study_telling_job(work);
    remove_from(folder, "study.json");
    if (job == NO_JOB)
        remove_from(folder, REPORT_FILE);
    else
        MUSTER_TRY(save_report(call, work, job, error));
    MUSTER_TRY(files_save(folder, "study.csv", study_cases_csv(work), error));
    MUSTER_TRY(files_save(folder, "runs.csv", study_runs_csv(work), error));
    return files_save_json(folder, "study.json", json, error);
}

static muster_status publish(invocation *call, const study *work, muster_error *error)
{
    json_t *json = study_to_json(work);
    muster_status status = save(call, work, json, error);
    if (status == MUSTER_OK && call->json)
        output_json(json_incref(json));
    json_decref(json);
    MUSTER_TRY(status);
    if (!call->json)
        study_print(work);
    if (!call->json && study_telling_job(work) != NO_JOB) {
        char *page = text_path(call->given.options[OPTION_OUT], REPORT_FILE);
        output_text(stdout, "\nReport: %s\n", page);
        free(page);
    }
    const tally all = tally_of(work->runs, work->run_count);
    return tally_judge(&all, &call->people_left, error);
}

static muster_status take_part(invocation *call, const ranks *team, study *work, journal *book,
                               muster_error *error)
{
    const workers crew = share_of_crew(call, team);
    muster_status status = study_plan(call, work, error);
    if (team->own != 0) {
        dealer_follow(&crew, work, status, error);
        return MUSTER_OK;
    }
    if (status == MUSTER_OK)
        status = open_folder(call->given.options[OPTION_OUT], work, book, error);
    return dealer_lead(team, &crew, work, book, status, error);
}

static muster_status conclude(invocation *call, study *work, muster_error *error)
{
    MUSTER_TRY(check_all_ended(work, error));
    study_conclude(work);
    return publish(call, work, error);
}

muster_status command_study(invocation *call, muster_error *error)
{
    ranks team;
    MUSTER_TRY(ranks_join(&team, error));
    study work = {0};
    journal book = {0};
    muster_status status = take_part(call, &team, &work, &book, error);
    ranks_leave(&team);
    if (status == MUSTER_OK && team.own == 0)
        status = conclude(call, &work, error);
    journal_close(&book);
    study_release(&work);
    return status;
}
