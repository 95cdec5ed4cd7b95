#include "client/results/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/results/figures/csv.h"
#include "client/results/recording.h"
#include "client/results/staged_file.h"
#include "client/results/summary.h"
#include "client/results/text.h"

/* In the order that they appear, and the reverse of that in which the old ones go. */
enum { RECORDING, CONGESTION, DENSITY, PEOPLE, FLOWS, TOTALS, REPORT, SUMMARY, FILE_COUNT };
enum { FIRST_UNRECORDED = PEOPLE }; /* Those before it need a recording. */

static const struct {
    const char *name;
    void (*write_table)(FILE *out, const survey *all);
} contents[FILE_COUNT] = {
    [RECORDING] = {RECORDING_FILE, NULL},
    [CONGESTION] = {CONGESTION_FILE, csv_write_congestion},
    [DENSITY] = {DENSITY_FILE, csv_write_density},
    [PEOPLE] = {PEOPLE_FILE, csv_write_people},
    [FLOWS] = {FLOWS_FILE, csv_write_flows},
    [TOTALS] = {TOTALS_FILE, csv_write_totals},
    [REPORT] = {REPORT_FILE, NULL},
    [SUMMARY] = {SUMMARY_FILE, NULL},
};

muster_status folder_make(const char *folder, muster_error *error)
{
    char *path = text_format("%s/", folder);
    int problem = 0;
    for (char *slash = path; !problem && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            problem = errno;
        *slash = '/';
    }
    free(path);
    if (problem)
        return muster_fail(error, MUSTER_FAILED, "cannot make the folder '%s': %s", folder,
                           strerror(problem));
    return MUSTER_OK;
}

static muster_status stage_files(const char *folder, staged_file *files, muster_error *error)
{
    MUSTER_TRY(folder_make(folder, error));
    for (size_t i = 0; i < FILE_COUNT; i++) {
        char *path = text_path(folder, contents[i].name);
        muster_status status = staged_file_open(&files[i], path, error);
        free(path);
        MUSTER_TRY(status);
    }
    return MUSTER_OK;
}

static void discard_files(staged_file *files)
{
    for (size_t i = 0; i < FILE_COUNT; i++)
        staged_file_discard(&files[i]);
}

muster_status folder_prepare(const char *folder, muster_error *error)
{
    staged_file files[FILE_COUNT] = {0};
    muster_status status = stage_files(folder, files, error);
    if (status == MUSTER_OK) { /* A full disk still takes empty files. */
        fputc('\n', files[SUMMARY].stream);
        fflush(files[SUMMARY].stream);
        status = staged_file_check(&files[SUMMARY], error);
    }
    discard_files(files);
    if (status != MUSTER_OK)
        return muster_fail(error, status, "%s; choose another folder with --out", error->message);
    return MUSTER_OK;
}

typedef struct {
    const staged_file *file;
    recording_writer writer;
    survey *findings;
} download;

static muster_status take_chunk(void *context, const char *floor, const void *bytes, size_t size,
                                muster_error *error)
{
    download *into = context;
    recording_writer_add(&into->writer, floor, bytes, size);
    if (into->writer.db.failed)
        return staged_file_fail(into->file, into->writer.db.cause.message, error);
    return survey_add(into->findings, floor, bytes, size, error);
}

static muster_status write_recording(const staged_file *file, muster_client *client,
                                     survey *findings, muster_error *error)
{
    const muster_results *results = findings->results;
    download into = {.file = file, .findings = findings};
    recording_writer_begin(&into.writer, file->staging_path, results);
    muster_status status = muster_get_recording(client, results, take_chunk, &into, error);
    if (!recording_writer_end(&into.writer))
        return staged_file_fail(file, into.writer.db.cause.message, error);
    return status;
}

static void write_summary(FILE *out, const muster_results *results)
{
    json_t *summary = summary_to_json(results->summary, results);
    json_dumpf(summary, out, JSON_STYLE | JSON_INDENT(2));
    json_decref(summary);
    fputc('\n', out);
}

static muster_status write_files(staged_file *files, const char *title,
                                 const report_opening *opening, muster_client *client,
                                 survey *findings, muster_error *error)
{
    if (findings->results->recorded)
        MUSTER_TRY(write_recording(&files[RECORDING], client, findings, error));
    survey_end(findings);
    report_write(files[REPORT].stream, title, opening, findings);
    write_summary(files[SUMMARY].stream, findings->results);
    for (size_t i = findings->results->recorded ? 0 : FIRST_UNRECORDED; i < FILE_COUNT; i++) {
        if (contents[i].write_table)
            contents[i].write_table(files[i].stream, findings);
        MUSTER_TRY(staged_file_finish(&files[i], error));
    }
    return MUSTER_OK;
}

static muster_status swap_files(staged_file *files, bool recorded, muster_error *error)
{
    for (size_t i = FILE_COUNT; i-- > 0;)
        if (unlink(files[i].path) != 0 && errno != ENOENT)
            return staged_file_fail(&files[i], strerror(errno), error);
    for (size_t i = recorded ? 0 : FIRST_UNRECORDED; i < FILE_COUNT; i++)
        MUSTER_TRY(staged_file_publish(&files[i], error));
    return MUSTER_OK;
}

muster_status folder_save(const char *folder, const char *title, const report_opening *opening,
                          muster_client *client, const muster_results *results, muster_error *error)
{
    staged_file files[FILE_COUNT] = {0};
    survey findings = survey_begin(results);
    muster_status status = stage_files(folder, files, error);
    if (status == MUSTER_OK)
        status = write_files(files, title, opening, client, &findings, error);
    if (status == MUSTER_OK) {
        /* Two runs that end together must not mix their files. Not every file system can lock. */
        int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (lock >= 0)
            flock(lock, LOCK_EX);
        status = swap_files(files, results->recorded, error);
        if (lock >= 0)
            close(lock);
    }
    discard_files(files);
    survey_release(&findings);
    return status;
}
