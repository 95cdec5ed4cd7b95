/* path and world path: one query or a file of them, to a world of the command's own or a named one.
 */
#include <math.h>
#include <string.h>

#include "base/suggest.h"
#include "client/command/commands.h"
#include "client/command/paths/answers.h"
#include "client/command/paths/picture.h"
#include "client/command/progress.h"
#include "client/command/show.h"
#include "client/results/staged_file.h"

enum { MOST_PATHS_DRAWN = 200 };

typedef struct {
    invocation *call;
    const char *world, *title;
    muster_path_options options;
    query_list queries;
    staged_file picture; /* Opened early, so that a bad name costs no search. */
} errand;

/* `words` ends with NULL, and may have "" for a value without a word. */
static muster_status read_word(const arguments *given, option_id id, const char *const *words,
                               unsigned *value, muster_error *error)
{
    muster_suggestion suggestion = {.typed = given->options[id]};
    if (!suggestion.typed)
        return MUSTER_OK;
    for (*value = 0; words[*value]; ++*value) {
        if (strcmp(suggestion.typed, words[*value]) == 0)
            return MUSTER_OK;
        if (*words[*value])
            muster_suggestion_offer(&suggestion, words[*value]);
    }
    return muster_fail(error, MUSTER_INVALID, "%s cannot be '%s'; did you mean '%s'?",
                       option_specs[id].name, suggestion.typed, suggestion.nearest);
}

static muster_status prepare(errand *job, muster_error *error)
{
    const arguments *given = &job->call->given;
    const char *const *options = given->options;
    bool has_start = options[OPTION_START], has_goal = options[OPTION_GOAL];
    if (options[OPTION_QUERIES] ? has_start || has_goal : !has_start || !has_goal)
        return muster_fail(error, MUSTER_INVALID,
                           "give either --from X,Y and --to X,Y, or --queries FILE");
    unsigned graph = 0, planner = 0;
    MUSTER_TRY(read_word(given, OPTION_GRAPH, graph_words, &graph, error));
    MUSTER_TRY(read_word(given, OPTION_PLANNER, planner_words, &planner, error));
    job->options = (muster_path_options){.size = sizeof job->options,
                                         .graph = graph,
                                         .planner = planner,
                                         .radius = given->radius,
                                         .cell_size = given->cell_size,
                                         .budget = given->budget,
                                         .flags = options[OPTION_SMOOTH] ? MUSTER_SMOOTH : 0,
                                         .floor = options[OPTION_START_FLOOR],
                                         .to_floor = options[OPTION_GOAL_FLOOR]};
    if (options[OPTION_PICTURE])
        MUSTER_TRY(staged_file_open(&job->picture, options[OPTION_PICTURE], error));
    if (options[OPTION_QUERIES])
        return queries_read(options[OPTION_QUERIES], &job->queries, error);
    return MUSTER_OK;
}

static muster_status save_picture(errand *job, path_picture *picture, muster_error *error)
{
    picture->title = job->title;
    picture->options = &job->options;
    MUSTER_TRY(
        muster_draw_graph(job->call->client, job->world, &job->options, &picture->graph, error));
    bool has_plan = picture->graph->walls.count > 0;
    if (has_plan)
        picture_write(job->picture.stream, picture);
    muster_free(picture->graph);
    if (!has_plan)
        return staged_file_fail(&job->picture, "the plan has too many walls to draw", error);
    MUSTER_TRY(staged_file_finish(&job->picture, error));
    return staged_file_publish(&job->picture, error);
}

static muster_status answer_one(errand *job, muster_error *error)
{
    const arguments *given = &job->call->given;
    muster_path_ends ends = {{given->start[0], given->start[1]}, {given->goal[0], given->goal[1]}};
    const muster_path_info *path = NULL;
    muster_client *client = job->call->client;
    MUSTER_TRY(muster_find_path(client, job->world, ends, &job->options, &path, error));
    if (path->status == MUSTER_PATH_UNREACHABLE) { /* Only now, since it may cost a navmesh. */
        muster_free(path);
        job->options.flags |= MUSTER_WANT_NEAREST;
        MUSTER_TRY(muster_find_path(client, job->world, ends, &job->options, &path, error));
    }
    progress_clear();
    muster_status status = print_path(path, job->options.floor != NULL, job->call->json, error),
                  saved = MUSTER_OK;
    if (job->picture.stream)
        saved = save_picture(
            job, &(path_picture){.ends = &ends, .paths = path, .count = 1, .asked = 1}, error);
    muster_free(path);
    return saved == MUSTER_OK ? status : saved;
}

/* Points are asked only for the rows that are drawn: an even sample. */
static muster_status draw_sample(errand *job, muster_error *error)
{
    size_t asked = job->queries.ends.count;
    size_t count = asked < MOST_PATHS_DRAWN ? asked : MOST_PATHS_DRAWN;
    muster_path_ends ends[MOST_PATHS_DRAWN] = {0};
    for (size_t i = 0; i < count; i++)
        ends[i] = job->queries.ends.items[i * asked / count];
    const muster_path_batch *batch = NULL;
    job->options.flags |= MUSTER_WANT_POINTS;
    MUSTER_TRY(muster_find_paths(job->call->client, job->world, ends, count, &job->options, &batch,
                                 error));
    muster_path_info paths[MOST_PATHS_DRAWN];
    for (size_t i = 0; i < count; i++)
        paths[i] =
            (muster_path_info){.status = batch->statuses[i],
                               .length = batch->lengths[i],
                               .point_count = batch->first_point[i + 1] - batch->first_point[i],
                               .points = batch->points + batch->first_point[i],
                               .floors = batch->floors + batch->first_point[i],
                               .nearest = {NAN, NAN}};
    muster_status status = save_picture(
        job, &(path_picture){.ends = ends, .paths = paths, .count = count, .asked = asked}, error);
    muster_free(batch);
    return status;
}

static muster_status answer_batch(errand *job, muster_error *error)
{
    const query_list *queries = &job->queries;
    const muster_path_batch *batch = NULL;
    MUSTER_TRY(muster_find_paths(job->call->client, job->world, queries->ends.items,
                                 queries->ends.count, &job->options, &batch, error));
    progress_clear();
    print_batch(job->call->given.options[OPTION_QUERIES], queries, batch, job->call->json);
    muster_free(batch);
    return job->picture.stream ? draw_sample(job, error) : MUSTER_OK;
}

static muster_status answer(errand *job, muster_error *error)
{
    progress_show(-1, "Searching...");
    return job->call->given.options[OPTION_QUERIES] ? answer_batch(job, error)
                                                    : answer_one(job, error);
}

/* A pillar that was not read as one, or a door that leaves a gap, changes the paths. */
static muster_status warn_of_the_plan(const errand *job, muster_error *error)
{
    const muster_results *results = NULL;
    MUSTER_TRY(muster_get_results(job->call->client, job->world, &results, error));
    progress_clear();
    show_cautions(results->description, NULL);
    muster_free(results);
    return MUSTER_OK;
}

static muster_status answer_in_own_world(errand *job, muster_error *error)
{
    const char *plan = job->call->given.operands[0];
    muster_world_options options = {.size = sizeof options,
                                    .flags = MUSTER_TRANSIENT | MUSTER_NO_RECORD |
                                             (is_scenario(plan) ? 0 : MUSTER_BARE_PLAN)};
    const muster_world_info *world = NULL;
    progress_show(-1, "Setting up...");
    MUSTER_TRY(muster_create_world(job->call->client, plan, &options, &world, error));
    job->world = world->name;
    job->title = basename(plan);
    muster_status status = warn_of_the_plan(job, error);
    if (status == MUSTER_OK)
        status = answer(job, error);
    /* Should this fail, the world still ends with the connection. */
    muster_destroy_world(job->call->client, world->name, NULL);
    muster_free(world);
    return status;
}

muster_status command_path(invocation *call, muster_error *error)
{
    errand job = {.call = call, .world = call->given.operands[0], .title = call->given.operands[0]};
    muster_status status = prepare(&job, error);
    if (status == MUSTER_OK)
        status = call->given.group ? answer(&job, error) : answer_in_own_world(&job, error);
    staged_file_discard(&job.picture);
    queries_release(&job.queries);
    return status;
}
