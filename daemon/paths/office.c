#include "daemon/paths/office.h"

#include "daemon/paths/quotas.h"
#include "daemon/paths/replies.h"
#include "world/paths/building.h"
#include "world/paths/search/planners.h"

/* A path that somebody subscribes to. */
typedef struct {
    muster_question question;
    muster_subject subject;
    muster_searcher *searcher; /* NULL unless its search is kept for repair. */
    muster_chart *chart;       /* Which that search was made on. */
} watch;

struct muster_office {
    const muster_platform *platform;
    muster_subscribers *subscribers;
    muster_building building;
    muster_floor_names floors;
    bool plan_is_map;
    MUSTER_ARRAY(watch) watches;
    size_t kept_searches;
};

muster_office *muster_office_create(const muster_world *world, const muster_platform *platform,
                                    muster_subscribers *subscribers)
{
    const muster_scenario *scenario = muster_world_scenario(world);
    muster_office office = {
        .platform = platform,
        .subscribers = subscribers,
        .building = muster_building_create(scenario),
        .plan_is_map = scenario->plan_is_map,
    };
    for (size_t i = 0; i < scenario->surfaces.count; i++)
        MUSTER_PUSH(office.floors, muster_copy_text(scenario->surfaces.items[i].name));
    return muster_copy(&office, 1, sizeof office);
}

static const muster_storey *start_of(const muster_office *office, const muster_question *question)
{
    return &office->building.storeys[question->from];
}

static void release_watch(muster_office *office, watch *ended)
{
    office->kept_searches -= ended->searcher != NULL;
    muster_searcher_destroy(ended->searcher);
    muster_atlas_put_back(start_of(office, &ended->question)->atlas, ended->chart);
    free(ended->question.legs);
}

void muster_office_destroy(muster_office *office)
{
    if (!office)
        return;
    for (size_t i = 0; i < office->watches.count; i++)
        release_watch(office, &office->watches.items[i]);
    free(office->watches.items);
    muster_building_release(&office->building);
    for (size_t i = 0; i < office->floors.count; i++)
        free(office->floors.items[i]);
    free((void *)office->floors.items);
    free(office);
}

static muster_chart_def chart_for(const muster_question *question, muster_doors doors)
{
    return (muster_chart_def){question->radius, question->cell_size, doors.closed};
}

/* Completes the inquiry. The answer borrows from the findings. */
static muster_status find_paths(muster_office *office, const muster_question *question,
                                muster_doors doors, muster_inquiry inquiry,
                                muster_findings *findings, muster_answer *answer)
{
    muster_passage passage = {chart_for(question, doors), question->from, question->to};
    inquiry.method = question->method;
    inquiry.legs = question->legs;
    inquiry.count = question->count;
    inquiry.most_points = MUSTER_MAX_PATH_POINTS;
    inquiry.pool = muster_platform_pool(office->platform);
    inquiry.platform = office->platform;
    MUSTER_TRY(
        muster_building_answer(&office->building, &passage, &inquiry, findings, &answer->error));
    muster_reply_with_paths(question, findings, office->floors, answer);
    return MUSTER_OK;
}

/* ---- Queries ---- */

static muster_status draw(const muster_office *office, const muster_question *question,
                          muster_doors doors, muster_drawing *drawing, muster_answer *answer)
{
    const muster_storey *storey = start_of(office, question);
    muster_chart *chart = muster_atlas_take(storey->atlas, chart_for(question, doors));
    muster_status status = muster_chart_draw(chart, &question->method, drawing, &answer->error);
    muster_atlas_put_back(storey->atlas, chart);
    MUSTER_TRY(status);
    muster_reply_with_drawing(question, drawing, storey->origin, answer);
    answer->reply.graph_drawing->method->floor = office->floors.items[question->from];
    answer->reply.graph_drawing->is_map = office->plan_is_map;
    return MUSTER_OK;
}

bool muster_office_answer(muster_office *office, const muster_question *question,
                          const muster_letter *letter, muster_doors doors,
                          const atomic_bool *abandoned)
{
    muster_answer answer = MUSTER_ANSWER_INIT;
    answer.reply.tick = doors.tick;
    muster_findings findings = {0};
    muster_drawing drawing = {0};
    muster_status status =
        question->type == MUSTER_DRAW_GRAPH
            ? draw(office, question, doors, &drawing, &answer)
            : find_paths(office, question, doors, (muster_inquiry){.abandoned = abandoned},
                         &findings, &answer);
    if (status != MUSTER_INTERRUPTED)
        muster_letter_answer(letter, &answer, status);
    muster_findings_release(&findings);
    muster_drawing_release(&drawing);
    return status != MUSTER_INTERRUPTED;
}

/* ---- Subscriptions ---- */

static void tell(muster_office *office, watch *path, muster_doors doors,
                 const atomic_bool *abandoned)
{
    if (*abandoned || !muster_subscribers_want(office->subscribers, path->subject))
        return;
    muster_answer answer = MUSTER_ANSWER_INIT;
    answer.reply.tick = doors.tick;
    muster_findings findings;
    muster_atlas *atlas = start_of(office, &path->question)->atlas;
    muster_chart *chart = muster_atlas_take(atlas, chart_for(&path->question, doors));
    muster_inquiry inquiry = {
        .abandoned = abandoned, .searcher = path->searcher, .before = path->chart};
    /* After its `agree`, a subscription can fail but not be refused. */
    if (find_paths(office, &path->question, doors, inquiry, &findings, &answer) == MUSTER_OK)
        muster_subscribers_inform(office->subscribers, path->subject, &answer.reply);
    else
        muster_subscribers_fail(office->subscribers, path->subject, doors.tick, MUSTER_FAILED,
                                &answer.error);
    muster_arena_release(&answer.arena);
    muster_findings_release(&findings);

    muster_atlas_put_back(atlas, path->searcher ? path->chart : chart);
    if (path->searcher)
        path->chart = chart;
}

void muster_office_watch(muster_office *office, muster_question *question, muster_subject subject,
                         muster_doors doors, const atomic_bool *abandoned)
{
    watch path = {.question = *question, .subject = subject};
    question->legs = NULL;
    if (question->method.planner == MUSTER_BY_PHI && question->from == question->to &&
        office->kept_searches < MUSTER_MAX_KEPT_SEARCHES) {
        path.searcher = muster_searcher_create();
        office->kept_searches++;
    }
    tell(office, &path, doors, abandoned);
    MUSTER_PUSH(office->watches, path);
}

void muster_office_repair(muster_office *office, muster_doors doors, const atomic_bool *abandoned)
{
    for (size_t i = 0; i < office->watches.count; i++)
        tell(office, &office->watches.items[i], doors, abandoned);
}

void muster_office_tidy(muster_office *office)
{
    size_t kept = 0;
    for (size_t i = 0; i < office->watches.count; i++) {
        watch *path = &office->watches.items[i];
        if (muster_subscribers_want(office->subscribers, path->subject))
            office->watches.items[kept++] = *path;
        else
            release_watch(office, path);
    }
    office->watches.count = kept;
}
