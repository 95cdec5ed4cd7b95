#include "client/command/study/journal.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { FORMAT = 1 };

static muster_status cannot(const journal *book, const char *verb, muster_error *error)
{
    return muster_fail(error, MUSTER_FAILED, "cannot %s '%s': %s", verb, book->path,
                       strerror(errno));
}

static bool scan_whole(const json_t *value, int base, uint64_t *number)
{
    if (json_is_integer(value)) {
        *number = (uint64_t)json_integer_value(value);
        return true;
    }
    const char *text = json_string_value(value);
    char *end = NULL;
    *number = text ? strtoull(text, &end, base) : 0;
    return text && end != text && !*end;
}

static bool scan_run(json_t *entry, uint64_t *fingerprint, outcome *run)
{
    const char *status = "";
    json_t *egress = NULL;
    int arrived = 0;
    *run = outcome_for(0);
    if (json_unpack(entry, "{ss si so sF}", "status", &status, "arrived", &arrived, "egress_time_s",
                    &egress, "collisions", &run->figures[FIGURE_COLLISIONS]) != 0)
        return false;
    for (run_end end = 0; end < END_COUNT; end++)
        if (strcmp(status, end_names[end]) == 0)
            run->end = end;
    run->arrived = (uint32_t)arrived;
    if (run->end == END_COMPLETE && json_is_number(egress))
        run->figures[FIGURE_EGRESS] = json_number_value(egress);
    return outcome_ran(run) && scan_whole(json_object_get(entry, "inputs"), 16, fingerprint) &&
           scan_whole(json_object_get(entry, "seed"), 10, &run->seed) &&
           scan_whole(json_object_get(entry, "state_hash"), 16, &run->state_hash);
}

static void recall(journal *book, study *work, uint64_t fingerprint, outcome run)
{
    for (study_case *one = work->cases; one < work->cases + work->case_count; one++) {
        const uint64_t index = run.seed - work->scenario.first_seed;
        if (one->fingerprint != fingerprint)
            continue;
        if (index < work->seed_count && !outcome_ran(&one->runs[index])) {
            one->runs[index] = run;
            book->recalled++;
        }
        return;
    }
    book->foreign++;
}

/* A line that cannot be read was cut short by a crash. Its run is simply done again. */
static muster_status take_line(journal *book, study *work, const char *line, muster_error *error)
{
    json_t *entry = json_loads(line, 0, NULL);
    const json_int_t format = json_integer_value(json_object_get(entry, "format"));
    uint64_t fingerprint = 0;
    outcome run;
    if (format == FORMAT && scan_run(entry, &fingerprint, &run))
        recall(book, work, fingerprint, run);
    json_decref(entry);
    if (format > FORMAT)
        return muster_reject(error, ((muster_source){book->path, 0}),
                             "a later release of Muster wrote this study; use that release, or "
                             "another folder");
    return MUSTER_OK;
}

static muster_status read_lines(journal *book, study *work, muster_error *error)
{
    char *line = NULL;
    size_t capacity = 0;
    bool is_torn = false;
    muster_status status = MUSTER_OK;
    for (ssize_t length;
         status == MUSTER_OK && (length = getline(&line, &capacity, book->file)) > 0;) {
        status = take_line(book, work, line, error);
        is_torn = line[length - 1] != '\n';
    }
    free(line);
    if (status == MUSTER_OK && ferror(book->file))
        return cannot(book, "read", error);
    if (status == MUSTER_OK && is_torn)
        fputc('\n', book->file);
    return status;
}

muster_status journal_open(journal *book, const char *folder, study *work, muster_error *error)
{
    book->path = text_path(folder, JOURNAL_FILE);
    book->file = fopen(book->path, "a+e");
    if (!book->file)
        return cannot(book, "open", error);
    /* Some clusters' file systems have no locks; there the study goes ahead without one. */
    if (flock(fileno(book->file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return muster_fail(error, MUSTER_REFUSED,
                           "another study is running in '%s'; wait for it, or choose another "
                           "folder with --out",
                           folder);
    return read_lines(book, work, error);
}

muster_status journal_add(journal *book, const study *work, size_t job, muster_error *error)
{
    if (!outcome_ran(&work->runs[job]))
        return MUSTER_OK;
    json_t *entry = json_pack("{si so}", "format", FORMAT, "inputs",
                              json_sprintf("%016" PRIx64, study_case_of(work, job)->fingerprint));
    json_object_update_new(entry, outcome_to_json(&work->runs[job], STUDIED_FIGURES));
    json_dumpf(entry, book->file, JSON_REAL_PRECISION(17)); /* To come back bit for bit. */
    json_decref(entry);
    fputc('\n', book->file);
    if (fflush(book->file) != 0 || fdatasync(fileno(book->file)) != 0)
        return cannot(book, "write", error);
    return MUSTER_OK;
}

void journal_close(journal *book)
{
    if (book->file)
        fclose(book->file);
    free(book->path);
    *book = (journal){0};
}
