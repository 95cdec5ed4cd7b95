#include "daemon/world_agent/recorder.h"

#include <math.h>

#include "daemon/quotas.h"
#include "proto/chunk.h"
#include "world/storeys.h"

/* A chunk's first two frames have nothing to predict from, and cost as much as seven later ones.
 * So a large crowd's rounds may pass the usual size, though not the largest. */
enum { FEWEST_FRAMES = 12, MOST_FRAMES = 256, USUAL_BYTES = 8 << 20, MOST_BYTES = 48 << 20 };

struct muster_recorder {
    muster_world *world;
    muster_pool *pool;
    uint64_t ticks_per_frame;
    muster_spool *spool;
    muster_roll roll;
    size_t floor_count;            /* With the stairs. */
    muster_chunk_writer **growing; /* A round of chunks, by floor. Each is NULL until frame 0. */
    unsigned growing_frames;
    bool awaits_frame; /* From a GPU, during a step. */
};

uint64_t muster_ticks_per_frame(const muster_scenario *scenario, double fps)
{
    double ticks = round(1 / ((fps > 0 ? fps : scenario->record_fps) * scenario->dt));
    return (uint64_t)fmin(fmax(ticks, 1), 0x1p53);
}

muster_recorder *muster_recorder_create(muster_world *world, const muster_platform *platform,
                                        muster_spool *spool)
{
    size_t floor_count = muster_world_scenario(world)->surfaces.count;
    muster_recorder *recorder = MUSTER_NEW(muster_recorder, 1);
    *recorder = (muster_recorder){
        .world = world,
        .pool = muster_platform_pool(platform),
        .ticks_per_frame = muster_ticks_per_frame(muster_world_scenario(world), 0),
        .spool = spool,
        .floor_count = floor_count,
        .growing = MUSTER_NEW(muster_chunk_writer *, floor_count),
    };
    return recorder;
}

/* The nearest float rounds to the same unit again, so the writer ends up as it once was. */
static muster_status rewrite_frame(muster_chunk_writer **writer, const muster_chunk_frame *frame,
                                   muster_error *error)
{
    if (!*writer)
        *writer = muster_chunk_writer_create(frame->number, frame->origin_x, frame->origin_y);
    if (!*writer)
        return muster_fail(error, MUSTER_FAILED, "out of memory for the recording");
    float *x = MUSTER_NEW(float, 2 * (size_t)frame->count), *y = x + frame->count;
    for (uint32_t i = 0; i < frame->count; i++) {
        x[i] = (float)(frame->x[i] / MUSTER_CHUNK_UNITS_PER_M);
        y[i] = (float)(frame->y[i] / MUSTER_CHUNK_UNITS_PER_M);
    }
    const muster_status status =
        muster_chunk_writer_add(*writer, frame->count, frame->id, x, y, error);
    free(x);
    return status;
}

muster_status muster_recorder_resume(muster_recorder *recorder, const ProtobufCBinaryData *chunks,
                                     size_t count, muster_error *error)
{
    if (count != 0 && count != recorder->floor_count)
        return muster_fail(error, MUSTER_FAILED, "its recording is of other floors");
    muster_status status = MUSTER_OK;
    for (size_t floor = 0; floor < count && status == MUSTER_OK; floor++) {
        muster_chunk_reader *reader;
        MUSTER_TRY(muster_chunk_reader_open(chunks[floor].data, chunks[floor].len, &reader, error));
        const muster_chunk_frame *frame;
        recorder->growing_frames = 0;
        while ((status = muster_chunk_reader_next(reader, &frame, error)) == MUSTER_OK && frame &&
               (status = rewrite_frame(&recorder->growing[floor], frame, error)) == MUSTER_OK)
            recorder->growing_frames++;
        muster_chunk_reader_close(reader);
    }
    return status;
}

static void destroy_writers(muster_chunk_writer **writers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        muster_chunk_writer_destroy(writers[i]);
    free((void *)writers);
}

void muster_recorder_destroy(muster_recorder *recorder)
{
    if (!recorder)
        return;
    destroy_writers(recorder->growing, recorder->floor_count);
    muster_spool_destroy(recorder->spool);
    muster_roll_release(&recorder->roll);
    free(recorder);
}

static bool frame_is_due(const muster_recorder *recorder)
{
    return muster_world_progress(recorder->world).steps % recorder->ticks_per_frame == 0;
}

static uint64_t present_frame(const muster_recorder *recorder)
{
    return muster_world_progress(recorder->world).steps / recorder->ticks_per_frame;
}

static bool round_is_full(const muster_recorder *recorder)
{
    unsigned frames = recorder->growing_frames;
    size_t bytes = 0;
    for (size_t floor = 0; frames > 0 && floor < recorder->floor_count; floor++)
        bytes += muster_chunk_writer_size(recorder->growing[floor]);
    return frames == MOST_FRAMES || bytes >= (frames < FEWEST_FRAMES ? MOST_BYTES : USUAL_BYTES);
}

/* Creates the writers if there are none. */
static muster_status add_roll(muster_recorder *recorder, uint64_t frame,
                              muster_chunk_writer **writers, muster_error *error)
{
    for (size_t floor = 0; floor < recorder->floor_count; floor++) {
        const muster_positions *now = &recorder->roll.by_surface[floor];
        if (!writers[floor])
            writers[floor] = muster_chunk_writer_create(frame, now->origin_x, now->origin_y);
        if (!writers[floor])
            return muster_fail(error, MUSTER_FAILED, "out of memory for the recording");
        muster_chunk_writer_use_pool(writers[floor], recorder->pool);
        MUSTER_TRY(
            muster_chunk_writer_add(writers[floor], now->count, now->id, now->x, now->y, error));
    }
    return MUSTER_OK;
}

static muster_status add_present_frame(muster_recorder *recorder, muster_chunk_writer **writers,
                                       muster_error *error)
{
    MUSTER_TRY(muster_roll_take(&recorder->roll, recorder->world, error));
    return add_roll(recorder, present_frame(recorder), writers, error);
}

/* Not 0 if the disk filled up in the middle of a round. */
static size_t first_unstored_floor(const muster_recorder *recorder)
{
    return muster_spool_count(recorder->spool) % recorder->floor_count;
}

static muster_status store_round(muster_recorder *recorder, muster_error *error)
{
    for (size_t floor = first_unstored_floor(recorder); floor < recorder->floor_count; floor++)
        MUSTER_TRY(muster_spool_append(recorder->spool, recorder->growing[floor], error));
    for (size_t floor = 0; floor < recorder->floor_count; floor++)
        muster_chunk_writer_restart(recorder->growing[floor], present_frame(recorder));
    recorder->growing_frames = 0;
    return MUSTER_OK;
}

muster_status muster_recorder_capture(muster_recorder *recorder, muster_error *error)
{
    if (!frame_is_due(recorder))
        return MUSTER_OK;
    if (round_is_full(recorder))
        MUSTER_TRY(store_round(recorder, error));
    recorder->awaits_frame = muster_world_begin_frame(recorder->world);
    if (recorder->awaits_frame)
        return MUSTER_OK;
    MUSTER_TRY(add_present_frame(recorder, recorder->growing, error));
    recorder->growing_frames++;
    return MUSTER_OK;
}

muster_status muster_recorder_collect(muster_recorder *recorder, muster_error *error)
{
    if (!recorder || !recorder->awaits_frame)
        return MUSTER_OK;
    recorder->awaits_frame = false;
    const uint64_t tick = muster_world_progress(recorder->world).steps - 1;
    MUSTER_TRY(muster_roll_collect(&recorder->roll, recorder->world, error));
    MUSTER_TRY(add_roll(recorder, tick / recorder->ticks_per_frame, recorder->growing, error));
    recorder->growing_frames++;
    return MUSTER_OK;
}

static muster_status add_last_chunks(Muster__Results *results, muster_chunk_writer *const *writers,
                                     size_t count, muster_answer *answer)
{
    for (size_t i = 0; i < count; i++) {
        uint8_t *bytes;
        size_t size;
        MUSTER_TRY(muster_chunk_writer_pack(writers[i], &bytes, &size, &answer->error));
        results->last_chunks[results->n_last_chunks++] =
            (ProtobufCBinaryData){size, muster_answer_copy(answer, bytes, size)};
        free(bytes);
    }
    return MUSTER_OK;
}

muster_status muster_recorder_report_past(muster_recorder *recorder, Muster__Results *results,
                                          muster_answer *answer)
{
    size_t floors = recorder->floor_count, stored = first_unstored_floor(recorder);
    results->recorded = true;
    results->chunk_count = muster_spool_count(recorder->spool);
    results->last_chunks = muster_answer_alloc(answer, 2 * floors, sizeof *results->last_chunks);
    if (recorder->growing_frames > 0)
        MUSTER_TRY(add_last_chunks(results, recorder->growing + stored, floors - stored, answer));
    return MUSTER_OK;
}

muster_status muster_recorder_report(muster_recorder *recorder, Muster__Results *results,
                                     muster_answer *answer)
{
    MUSTER_TRY(muster_recorder_report_past(recorder, results, answer));
    if (!frame_is_due(recorder))
        return MUSTER_OK;

    const size_t floors = recorder->floor_count;
    muster_chunk_writer **present = MUSTER_NEW(muster_chunk_writer *, floors);
    muster_status status = add_present_frame(recorder, present, &answer->error);
    if (status == MUSTER_OK)
        status = add_last_chunks(results, present, floors, answer);
    destroy_writers(present, floors);
    return status;
}

muster_status muster_recorder_page(muster_recorder *recorder, uint64_t first, Muster__Chunks *page,
                                   muster_answer *answer)
{
    const size_t count = muster_spool_count(recorder->spool);
    page->chunks =
        muster_answer_alloc(answer, first < count ? count - first : 0, sizeof *page->chunks);
    for (size_t at = first, bytes = 0; at < count && bytes < MUSTER_CHUNK_BYTES_PER_PAGE; at++) {
        ProtobufCBinaryData *chunk = &page->chunks[page->n_chunks++];
        MUSTER_TRY(muster_spool_read(recorder->spool, at, chunk, answer));
        bytes += chunk->len;
    }
    return MUSTER_OK;
}
