/* runs.jsonl: a line for each run that has ended, so that a study can be resumed. Lines are only
 * ever added, and each names the inputs that it is of. */
#ifndef MUSTER_STUDY_JOURNAL_H
#define MUSTER_STUDY_JOURNAL_H

#include "client/command/study/study.h"

#define JOURNAL_FILE "runs.jsonl"

/* Closed when zeroed. */
typedef struct {
    char *path;
    FILE *file;
    size_t recalled;
    size_t foreign; /* Lines of other inputs. */
} journal;

/* Locks the folder against other studies, and gives the study the outcomes that are stored. */
muster_status journal_open(journal *book, const char *folder, study *work, muster_error *error);

/* On disk when it returns. A run that was refused, failed or skipped is left to be tried again. */
muster_status journal_add(journal *book, const study *work, size_t job, muster_error *error);

void journal_close(journal *book);

#endif
