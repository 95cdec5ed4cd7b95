/* muster import. */
#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "client/command/commands.h"
#include "client/command/import/draft.h"
#include "client/command/input.h"
#include "client/command/output.h"
#include "client/command/show.h"
#include "client/command/variants/files.h"
#include "client/results/folder.h"
#include "client/results/text.h"

static const double USUAL_THICKNESS_M = 0.1;

static muster_status outline_from_drawing(const char *typed, figure *outline, muster_error *error)
{
    draft edge = {.sketch.path = "--outline"};
    muster_status status = strchr(typed, '(') && access(typed, F_OK) != 0
                               ? drawing_read_wkt(typed, &edge.sketch, error)
                               : drawing_read(typed, &edge.sketch, error);
    if (status == MUSTER_OK)
        *outline = figure_areas(figure_merge(draft_shapes(&edge, ROLE_UNKNOWN).areas));
    draft_release(&edge);
    return status;
}

static muster_status read_outline(const char *typed, figure *outline, muster_error *error)
{
    double box[4];
    if (arguments_scan_numbers(typed, box, 4))
        *outline =
            figure_areas(figure_keep(GEOSGeom_createRectangle(box[0], box[1], box[2], box[3])));
    else
        MUSTER_TRY(outline_from_drawing(typed, outline, error));
    const double area = figure_area(*outline);
    if (!(area > 0 && isfinite(area)))
        return muster_fail(error, MUSTER_INVALID,
                           "--outline encloses nothing; give a polygon, or a box's lower left and "
                           "upper right corner, such as 0,0,200,100");
    return MUSTER_OK;
}

static muster_status interpret(const arguments *given, draft *work, muster_error *error)
{
    work->thickness = given->thickness > 0 ? given->thickness : USUAL_THICKNESS_M;
    MUSTER_TRY(drawing_read(given->operands[0], &work->sketch, error));
    if (given->options[OPTION_OUTLINE])
        MUSTER_TRY(read_outline(given->options[OPTION_OUTLINE], &work->outline, error));
    MUSTER_TRY(layers_assign(work, &given->all_values[OPTION_LAYER], error));
    MUSTER_TRY(units_settle(work, given->options[OPTION_UNIT], error));
    MUSTER_TRY(plan_build(work, error));
    MUSTER_TRY(sites_add_people(work, error));
    journeys_follow(work);
    return MUSTER_OK;
}

/* The user may have edited the file, so one that differs moves to the first free NAME.~N~. */
static muster_status set_aside(const char *path, const char *text, muster_error *error)
{
    char *old = NULL, *backup = NULL;
    const bool is_same = input_read_text(path, &old, error) == MUSTER_OK && strcmp(old, text) == 0;
    free(old);
    if (is_same || access(path, F_OK) != 0)
        return MUSTER_OK;
    for (int number = 1; !backup || access(backup, F_OK) == 0; number++) {
        free(backup);
        backup = text_format("%s.~%d~", path, number);
    }
    muster_status status = MUSTER_OK;
    if (rename(path, backup) == 0)
        output_text(stderr, "The earlier %s is now %s\n", basename(path), backup);
    else
        status =
            muster_fail(error, MUSTER_FAILED, "cannot set '%s' aside: %s", path, strerror(errno));
    free(backup);
    return status;
}

/* Frees `text`. */
static muster_status save_editable(const char *folder, const char *name, char *text,
                                   muster_error *error)
{
    char *path = text_path(folder, name);
    muster_status status = set_aside(path, text, error);
    free(path);
    if (status == MUSTER_OK)
        return files_save(folder, name, text, error);
    free(text);
    return status;
}

static muster_status save(const draft *work, const char *folder, muster_error *error)
{
    MUSTER_TRY(folder_make(folder, error));
    MUSTER_TRY(files_save(folder, "plan.svg", picture_text(work), error));
    char *wkt = figure_wkt(work->plan), *line = text_format("%s\n", wkt);
    free(wkt);
    MUSTER_TRY(save_editable(folder, "plan.wkt", line, error));
    return save_editable(folder, "scenario.yaml", scenario_text(work), error);
}

static void tell(const draft *work, const char *scenario, const char *picture, bool json)
{
    long people = 0;
    for (size_t i = 0; i < work->sites.count; i++)
        people += work->sites.items[i].type == SITE_START ? work->sites.items[i].count : 0;
    const muster_texts assumptions = {work->assumptions.count,
                                      (const char *const *)work->assumptions.items};
    if (json) {
        output_json(json_pack("{ss sf sI sI sI so}", "unit", work->unit, "area_m2",
                              figure_area(work->plan), "exits",
                              (json_int_t)work->site_counts[SITE_EXIT], "doors",
                              (json_int_t)work->site_counts[SITE_DOOR], "agents",
                              (json_int_t)people, "assumptions", json_texts(assumptions)));
        return;
    }
    output_text(stdout,
                "Wrote %s: %s m² walkable; exits: %zu, doors: %zu, people: %ld.\nAssumed:\n",
                scenario, text_number(figure_area(work->plan), 1).text,
                work->site_counts[SITE_EXIT], work->site_counts[SITE_DOOR], people);
    for (size_t i = 0; i < work->assumptions.count; i++)
        output_text(stdout, "- %s\n", work->assumptions.items[i]);
    output_text(stdout, "Compare the picture with the drawing: %s\n", picture);
}

static muster_status check(invocation *call, const draft *work, const char *scenario,
                           muster_error *error)
{
    if (work->site_counts[SITE_START] > 0 && work->site_counts[SITE_EXIT] == 0)
        return MUSTER_OK; /* The assumptions already say what is missing. */
    const muster_description *description = NULL;
    MUSTER_TRY(output_flush(error));
    MUSTER_TRY(muster_check_scenario(call->client, scenario, &description, error));
    show_cautions(description, NULL);
    muster_free(description);
    return MUSTER_OK;
}

muster_status command_import(invocation *call, muster_error *error)
{
    const char *folder = call->given.options[OPTION_OUT];
    char *scenario = text_path(folder, "scenario.yaml"), *picture = text_path(folder, "plan.svg");
    draft work = {0};
    start_geos();
    muster_status status = interpret(&call->given, &work, error);
    if (status == MUSTER_OK)
        status = save(&work, folder, error);
    if (status == MUSTER_OK) {
        tell(&work, scenario, picture, call->json);
        status = check(call, &work, scenario, error);
    }
    draft_release(&work);
    figures_release();
    free(picture);
    free(scenario);
    return status;
}
