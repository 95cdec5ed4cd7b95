/* Summaries and results, put together from the daemon's pages. */
#include <math.h>

#include "client/lib/exchange.h"

typedef struct {
    muster_results shown; /* First, so that a pointer to it is one to the whole. */
    const Muster__Results *sent;
} full_results;

/* Where further pages come from. They are of use only while the world stays at `tick`. */
typedef struct {
    muster_client *client;
    const char *world;
    uint64_t tick;
    answer_builder builder;
} page_source;

static muster_status world_moved_on(const page_source *source, muster_error *error)
{
    return muster_fail(error, MUSTER_REFUSED,
                       "world '%s' moved on while its results were read; pause it first",
                       source->world);
}

static muster_status ask_for_page(page_source *source, exchange *talk, muster_error *error)
{
    talk->to = source->world;
    talk->act = ACT_QUERY;
    MUSTER_TRY(exchange_ask(source->client, talk, &source->builder.arena, error));
    return talk->reply->tick == source->tick ? MUSTER_OK : world_moved_on(source, error);
}

static muster_status gather_stuck(page_source *source, Muster__Summary *summary,
                                  muster_error *error)
{
    size_t total = summary->stuck_count;
    if (summary->n_stuck >= total)
        return MUSTER_OK;
    Muster__Stuck **all = ANSWER_NEW(&source->builder, Muster__Stuck *, total);
    if (!all)
        return out_of_memory(error);
    Muster__SummaryQuery query = MUSTER__SUMMARY_QUERY__INIT;
    exchange talk = {.request = REQUEST(SUMMARY, summary, &query), .expected = BODY(SUMMARY)};
    for (const Muster__Summary *page = summary;; page = talk.reply->summary) {
        if (!page->n_stuck || page->stuck_count != total)
            return world_moved_on(source, error);
        for (size_t i = 0; i < page->n_stuck && query.first_stuck < total; i++)
            all[query.first_stuck++] = page->stuck[i];
        if (query.first_stuck == total)
            break;
        MUSTER_TRY(ask_for_page(source, &talk, error));
    }
    summary->stuck = all;
    summary->n_stuck = total;
    return MUSTER_OK;
}

muster_status muster_get_summary(muster_client *client, const char *world,
                                 const muster_summary **answer, muster_error *error)
{
    Muster__SummaryQuery query = MUSTER__SUMMARY_QUERY__INIT;
    exchange talk = {.to = world,
                     .act = ACT_QUERY,
                     .request = REQUEST(SUMMARY, summary, &query),
                     .expected = BODY(SUMMARY)};
    page_source source = {.client = client, .world = world};
    const muster_summary *summary = NULL;
    muster_status status = exchange_ask(client, &talk, &source.builder.arena, error);
    if (status == MUSTER_OK) {
        source.tick = talk.reply->tick;
        status = gather_stuck(&source, talk.reply->summary, error);
    }
    if (status == MUSTER_OK)
        summary = answer_summary(&source.builder, world, talk.reply->summary);
    return answer_give(&source.builder, status, summary, answer, error);
}

static muster_status gather_arrivals(page_source *source, const Muster__Arrivals *page,
                                     muster_results *results, muster_error *error)
{
    uint32_t total = results->summary->world->agents;
    double *times = ANSWER_NEW(&source->builder, double, total);
    int32_t *sites = ANSWER_NEW(&source->builder, int32_t, total);
    if (!times || !sites)
        return out_of_memory(error);
    results->arrival_s = times;
    results->arrival_site = sites;

    Muster__ArrivalsQuery query = MUSTER__ARRIVALS_QUERY__INIT;
    exchange talk = {.request = REQUEST(ARRIVALS, arrivals, &query), .expected = BODY(ARRIVALS)};
    while (query.first_id < total) {
        if (query.first_id > 0) {
            MUSTER_TRY(ask_for_page(source, &talk, error));
            page = talk.reply->arrivals;
        }
        if (!page || !page->n_site || page->n_site != page->n_time_s)
            return bad_reply(error);
        for (size_t i = 0; i < page->n_site && query.first_id < total; i++, query.first_id++) {
            times[query.first_id] = page->time_s[i];
            sites[query.first_id] = page->site[i];
        }
    }
    return MUSTER_OK;
}

static muster_status read_timeline(answer_builder *builder, const Muster__Timeline *sent,
                                   muster_results *results, muster_error *error)
{
    const size_t sites = results->description->site_count, width = MUSTER_TIMELINE_HEAD + sites;
    if (!sent || !sent->n_counts || sent->n_counts % width || sent->n_first_s != sites ||
        sent->n_last_s != sites || !(sent->interval_s > 0))
        return bad_reply(error);
    const size_t count = sent->n_counts / width;
    const muster_moment **moments = ANSWER_NEW(builder, const muster_moment *, count);
    for (size_t i = 0; moments && i < count; i++) {
        const uint32_t *row = sent->counts + i * width;
        const double time_s =
            i + 1 < count ? (double)i * sent->interval_s : results->summary->world->time_s;
        moments[i] = KEEP(builder, muster_moment, time_s, row[0], row[1], row[2], row[3],
                          row + MUSTER_TIMELINE_HEAD);
    }
    const muster_switch **switches = ANSWER_NEW(builder, const muster_switch *, sent->n_switches);
    for (size_t i = 0; switches && i < sent->n_switches; i++) {
        const Muster__Switch *one = sent->switches[i];
        if (one->index >= (one->of_zone ? results->description->zone_count : sites))
            return bad_reply(error);
        switches[i] = KEEP(builder, muster_switch, one->time_s, one->of_zone, one->index, one->on);
    }
    results->timeline = KEEP(builder, muster_timeline, sent->interval_s, count, moments,
                             sent->first_s, sent->last_s, sent->n_switches, switches);
    return answer_check(builder, error);
}

/* Callers index one array by another's values, so those must fit. */
static bool is_consistent(const muster_results *results)
{
    const muster_description *description = results->description;
    uint32_t agents = results->summary->world->agents;
    for (size_t i = 0; i < description->group_count; i++)
        if ((uint64_t)description->groups[i]->first_id + description->groups[i]->count > agents)
            return false;
    for (uint32_t id = 0; id < agents; id++) {
        int32_t site = results->arrival_site[id];
        if (site != -1 &&
            (isnan(results->arrival_s[id]) || (size_t)site >= description->site_count))
            return false;
    }
    return results->summary->site_count == description->site_count;
}

static muster_status gather_results(page_source *source, full_results **made, muster_error *error)
{
    answer_builder *builder = &source->builder;
    exchange talk = {.to = source->world,
                     .act = ACT_QUERY,
                     .request = REQUEST(RESULTS, results, NOTHING),
                     .expected = BODY(RESULTS)};
    MUSTER_TRY(exchange_ask(source->client, &talk, &builder->arena, error));
    const Muster__Results *sent = talk.reply->results;
    source->tick = talk.reply->tick;
    if (!sent->summary)
        return bad_reply(error);
    MUSTER_TRY(gather_stuck(source, sent->summary, error));

    full_results *results = *made = ANSWER_NEW(builder, full_results, 1);
    if (!results)
        return out_of_memory(error);
    results->sent = sent;
    results->shown.recorded = sent->recorded;
    results->shown.description = answer_description(builder, sent->description);
    results->shown.summary = answer_summary(builder, source->world, sent->summary);
    MUSTER_TRY(answer_check(builder, error));
    MUSTER_TRY(read_timeline(builder, sent->timeline, &results->shown, error));
    MUSTER_TRY(gather_arrivals(source, sent->arrivals, &results->shown, error));
    return is_consistent(&results->shown) ? MUSTER_OK : bad_reply(error);
}

muster_status muster_get_results(muster_client *client, const char *world,
                                 const muster_results **answer, muster_error *error)
{
    page_source source = {.client = client, .world = world};
    full_results *results = NULL;
    muster_status status = gather_results(&source, &results, error);
    return answer_give(&source.builder, status, results, answer, error);
}

/* `first` is the number of the first chunk. They go round the floors. */
static muster_status hand_over(const muster_description *description, uint64_t first,
                               const ProtobufCBinaryData *chunks, size_t count,
                               muster_chunk_fn *take, void *context, muster_error *error)
{
    for (size_t i = 0; i < count; i++) {
        const char *floor = description->floors[(first + i) % description->floor_count]->name;
        MUSTER_TRY(take(context, floor, chunks[i].data, chunks[i].len, error));
    }
    return MUSTER_OK;
}

muster_status muster_get_recording(muster_client *client, const muster_results *results,
                                   muster_chunk_fn *take, void *context, muster_error *error)
{
    const Muster__Results *sent = ((const full_results *)results)->sent;
    Muster__ChunksQuery query = MUSTER__CHUNKS_QUERY__INIT;
    exchange talk = {.to = results->summary->world->name,
                     .act = ACT_QUERY,
                     .request = REQUEST(CHUNKS, chunks, &query),
                     .expected = BODY(CHUNKS)};
    while (query.first < sent->chunk_count) {
        muster_arena arena = {0};
        muster_status status = exchange_ask(client, &talk, &arena, error);
        if (status == MUSTER_OK) {
            const Muster__Chunks *page = talk.reply->chunks;
            uint64_t left = sent->chunk_count - query.first;
            size_t count = page->n_chunks < left ? page->n_chunks : left;
            status = count ? hand_over(results->description, query.first, page->chunks, count, take,
                                       context, error)
                           : bad_reply(error);
            query.first += count;
        }
        muster_arena_release(&arena);
        MUSTER_TRY(status);
    }
    return hand_over(results->description, sent->chunk_count, sent->last_chunks,
                     sent->n_last_chunks, take, context, error);
}
