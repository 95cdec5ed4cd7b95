/* What `run` and the world commands have in common: setting up, running, and saving results. */
#include <math.h>
#include <stdlib.h>

#include "client/command/commands.h"
#include "client/command/output.h"
#include "client/command/progress.h"
#include "client/command/show.h"
#include "client/command/signals.h"
#include "client/results/folder.h"
#include "client/results/summary.h"
#include "client/results/text.h"

muster_status create_world(invocation *call, const char *name, const char *scenario,
                           const muster_world_info **world, muster_error *error)
{
    const arguments *given = &call->given;
    muster_world_options options = {.size = sizeof options,
                                    .name = name,
                                    .seed = given->options[OPTION_SEED] ? &given->seed : NULL,
                                    .flags =
                                        (given->options[OPTION_NO_RECORD] ? MUSTER_NO_RECORD : 0) |
                                        (name ? 0 : MUSTER_TRANSIENT)};
    progress_show(-1, "Setting up...");
    muster_status status = muster_create_world(call->client, scenario, &options, world, error);
    progress_clear();
    return status;
}

/* The run ends when all have arrived or at its limit, so the bar shows whichever is nearer. */
static void show_progress(const muster_world_info *world, const double *until_s)
{
    uint32_t people = summary_people(world);
    double by_people = people ? (double)(world->arrived + world->removed) / people : 0;
    double by_time = until_s && *until_s > 0 ? world->time_s / *until_s : 0;
    progress_show(fmax(by_people, by_time), "%.1f s, %s of %s arrived", world->time_s,
                  text_count(world->arrived).text, text_count(people).text);
}

static bool is_paused(const muster_world_info *world, const double *until_s)
{
    return world->status == MUSTER_RUN_STOPPED && !(until_s && world->time_s >= *until_s - 1e-6);
}

/* A named world may be paused by anyone, to go on later. That of `run` will never go on. */
static bool fell_short(const invocation *call, const muster_world_info *world,
                       const double *until_s)
{
    return world->status == MUSTER_RUN_STALLED ||
           (is_paused(world, until_s) && call->given.command->run == command_run);
}

static muster_status follow(invocation *call, const char *name, const double *until_s,
                            muster_error *error)
{
    const double redraw_s = 0.1;
    for (bool running = true; running;) {
        const muster_world_info *world = NULL;
        MUSTER_TRY(muster_wait_for_world(call->client, name, redraw_s, &world, error));
        show_progress(world, until_s);
        running = world->status == MUSTER_RUN_RUNNING;
        call->people_left = fell_short(call, world, until_s);
        if (call->given.options[OPTION_VIEW] && is_paused(world, until_s)) {
            running = true; /* From the page, which may let it go on. */
            signals_nap();
        }
        muster_free(world);
    }
    return MUSTER_OK;
}

/* With nobody to wait for, a run at a set speed would never end. */
static muster_status choose_speed(invocation *call, const char *name, double *speed,
                                  muster_error *error)
{
    *speed = call->given.speed;
    if (!call->given.options[OPTION_VIEW])
        return MUSTER_OK;
    const muster_world_info *world = NULL;
    MUSTER_TRY(muster_get_world(call->client, name, &world, error));
    const bool ends = summary_people(world) > 0 && world->status != MUSTER_RUN_COMPLETE;
    *speed = ends || call->given.options[OPTION_UNTIL] ? 1 : 0;
    muster_free(world);
    return MUSTER_OK;
}

muster_status run_world(invocation *call, const char *world, muster_error *error)
{
    const arguments *given = &call->given;
    muster_run_options options = {.size = sizeof options,
                                  .until_s = given->options[OPTION_UNTIL] ? &given->until_s : NULL,
                                  .when = given->options[OPTION_WHEN]};
    muster_status status = choose_speed(call, world, &options.speed, error);
    if (status == MUSTER_OK)
        status = muster_run_world(call->client, world, &options, error);
    if (status == MUSTER_OK && !given->options[OPTION_DETACH])
        status = follow(call, world, options.until_s, error);
    progress_clear();

    signals_interrupt(NULL); /* What is left to do is what a first signal asks for. */
    muster_resume(call->client);
    if (status != MUSTER_INTERRUPTED || !signals_received())
        return status;
    output_text(stderr, "muster: interrupted; pausing (interrupt again to quit at once)\n");
    return muster_pause_world(call->client, world, error);
}

muster_status save_results(invocation *call, const char *world, const char *title,
                           const char *folder, muster_error *error)
{
    progress_show(-1, "Saving the results...");
    const muster_results *results = NULL;
    MUSTER_TRY(muster_get_results(call->client, world, &results, error));
    muster_status status = folder_save(folder, title, NULL, call->client, results, error);
    progress_clear();

    /* Even if the files could not be written, the figures are not lost. */
    show_summary(results->summary, results, call->json);
    if (status == MUSTER_OK && !call->json) {
        char *report = text_path(folder, REPORT_FILE);
        output_text(stdout, "  report       %s\n", report);
        free(report);
    }
    show_cautions(results->description, results);
    show_stall(results->summary, results->description);
    muster_free(results);
    return status;
}
