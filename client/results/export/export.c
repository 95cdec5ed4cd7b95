#include "client/results/export/export.h"

#include <string.h>
#include <sys/stat.h>

#include "base/choices.h"
#include "base/suggest.h"
#include "client/results/export/format.h"

typedef struct {
    const export_order *order;
    const export_format *format;
    void *writer;
    export_tally *tally;
} export_job;

static muster_status find_format(export_job *job, muster_error *error)
{
    static const export_format *const formats[] = {&export_jupedsim, &export_pedpy, &export_csv};
    muster_suggestion suggestion = {.typed = job->order->format};
    for (size_t i = 0; i < MUSTER_COUNT_OF(formats); i++) {
        job->format = formats[i];
        if (strcmp(job->format->name, suggestion.typed) == 0)
            return MUSTER_OK;
        muster_suggestion_offer(&suggestion, job->format->name);
    }
    return muster_fail(error, MUSTER_INVALID,
                       "--format is jupedsim, pedpy or csv, not '%s'; did you mean '%s'?",
                       suggestion.typed, suggestion.nearest);
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static muster_status add_frame(void *context, const floor_frame *frame, muster_error *error)
{
    export_job *job = context;
    if (job->order->interrupted())
        return muster_fail(error, MUSTER_INTERRUPTED, "interrupted");
    job->tally->frames = frame->number + 1;
    job->tally->rows += frame->crowd->count;
    return job->format->add(job->writer, frame, error);
}

/* Laid over each other, floors would give densities and walls that are not there. */
static muster_status check_floors(const export_format *format, const recording *from,
                                  muster_error *error)
{
    if (format->holds_floors || from->floors.count == 1)
        return MUSTER_OK;
    muster_choices names = {0};
    for (size_t i = 0; i < from->floors.count; i++)
        muster_choices_add(&names, from->floors.items[i].name);
    return muster_fail(error, MUSTER_INVALID,
                       "a %s file holds one floor or stair; use --format csv for all of them, or "
                       "choose with --floor from %s",
                       format->name, names.text);
}

static muster_status write_file(export_job *job, recording *from, staged_file *file,
                                muster_error *error)
{
    if (is_same_file(job->order->output, from->path))
        return muster_fail(error, MUSTER_INVALID,
                           "--output names the recording itself; choose another file");
    MUSTER_TRY(check_floors(job->format, from, error));
    MUSTER_TRY(staged_file_open(file, job->order->output, error));
    MUSTER_TRY(job->format->begin(from, file, &job->writer, error));
    muster_status reading = recording_read(from, add_frame, job, error);
    MUSTER_TRY(job->format->end(job->writer, reading == MUSTER_OK, error));
    MUSTER_TRY(reading);
    MUSTER_TRY(staged_file_finish(file, error));
    return staged_file_publish(file, error);
}

muster_status export_tracks(const export_order *order, export_tally *tally, muster_error *error)
{
    export_job job = {.order = order, .tally = tally};
    MUSTER_TRY(find_format(&job, error));
    if (strcmp(order->output, "-") == 0)
        return muster_fail(error, MUSTER_INVALID,
                           "an export cannot go to standard output; give --output a file's name");
    recording from;
    staged_file file = {0};
    muster_status status = recording_open(&from, order->folder, order->floor, error);
    *tally = (export_tally){.fps = from.fps};
    if (status == MUSTER_OK)
        status = write_file(&job, &from, &file, error);
    staged_file_discard(&file);
    recording_close(&from);
    return status;
}
