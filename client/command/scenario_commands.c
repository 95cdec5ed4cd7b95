/* run, check and export: from a scenario to files, with no daemon to look after. */
#include <stdlib.h>
#include <string.h>

#include "client/command/commands.h"
#include "client/command/output.h"
#include "client/command/progress.h"
#include "client/command/show.h"
#include "client/command/signals.h"
#include "client/command/viewing.h"
#include "client/results/export/export.h"
#include "client/results/folder.h"
#include "client/results/text.h"

char *scenario_title(const char *path)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    bool has_stem = dot && strspn(name, ".") < (size_t)(dot - name);
    char *title = text_format("%.*s", (int)(has_stem ? (size_t)(dot - name) : strlen(name)), name);
    char *whole = strcmp(title, "scenario") == 0 ? realpath(path, NULL) : NULL;
    if (whole && strrchr(whole, '/') != whole) {
        *strrchr(whole, '/') = '\0';
        free(title);
        title = text_format("%s", basename(whole));
    }
    free(whole);
    return title;
}

static muster_status run_and_save(invocation *call, viewing *view, const char *world,
                                  const char *title, const char *folder, muster_error *error)
{
    MUSTER_TRY(folder_prepare(folder, error));
    if (call->given.options[OPTION_VIEW])
        MUSTER_TRY(viewing_begin(view, call, world, error));
    muster_status running = run_world(call, world, error);
    if (view->server) {
        viewer_end_commands(view->server);
        muster_pause_world(call->client, world, NULL); /* In case its last was to run on. */
    }
    if (running != MUSTER_FAILED)
        return running == MUSTER_OK ? save_results(call, world, title, folder, error) : running;
    save_results(call, world, title, folder, &(muster_error){""}); /* As far as it got. */
    return running;
}

muster_status command_run(invocation *call, muster_error *error)
{
    const char *scenario = call->given.operands[0];
    const muster_world_info *world = NULL;
    MUSTER_TRY(create_world(call, NULL, scenario, &world, error));

    char *title = scenario_title(scenario), *usual_folder = text_path("out", title);
    const char *folder = call->given.options[OPTION_OUT];
    folder = folder ? folder : usual_folder;
    viewing view = {0};
    muster_status status = run_and_save(call, &view, world->name, title, folder, error);
    if (status == MUSTER_OK && view.server)
        viewing_linger(&view, call, title, folder);
    viewing_end(&view);
    /* Should this fail, the world still ends with the connection. */
    muster_destroy_world(call->client, world->name, NULL);
    free(usual_folder);
    free(title);
    muster_free(world);
    return status;
}

muster_status command_check(invocation *call, muster_error *error)
{
    const char *scenario = call->given.operands[0];
    const muster_description *description = NULL;
    progress_show(-1, "Checking...");
    MUSTER_TRY(muster_check_scenario(call->client, scenario, &description, error));
    progress_clear();
    show_description(scenario, description, call->json);
    show_cautions(description, NULL);
    muster_free(description);
    return MUSTER_OK;
}

muster_status command_export(invocation *call, muster_error *error)
{
    const char *const *options = call->given.options;
    export_order order = {.folder = call->given.operands[0],
                          .format = options[OPTION_FORMAT],
                          .output = options[OPTION_OUTPUT],
                          .floor = options[OPTION_FLOOR],
                          .interrupted = signals_received};
    export_tally tally;
    progress_show(-1, "Exporting...");
    MUSTER_TRY(export_tracks(&order, &tally, error));
    progress_clear();
    if (call->json)
        output_json(json_pack("{sI sI sf}", "positions", (json_int_t)tally.rows, "frames",
                              (json_int_t)tally.frames, "fps", tally.fps));
    else
        output_text(stdout, "Wrote %s: %s positions in %s frames, %g a second\n", order.output,
                    text_count(tally.rows).text, text_count(tally.frames).text, tally.fps);
    return MUSTER_OK;
}
