/* A temporary folder, and the running of other programs that work in it. */
#ifndef MUSTER_COMMAND_WORKSHOP_H
#define MUSTER_COMMAND_WORKSHOP_H

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"

typedef struct {
    char *folder;
    MUSTER_ARRAY(char *) paths;
} workshop;

/* Start from a zeroed one, and close it even if this fails. */
muster_status workshop_open(workshop *shop, muster_error *error);
/* Removes the folder, with all that is in it. */
void workshop_close(workshop *shop);

/* The absolute path of a file in it, which lasts as long as the workshop. */
const char *workshop_path(workshop *shop, const char *name);
muster_status workshop_link(workshop *shop, const char *name, const char *target,
                            muster_error *error);
muster_status workshop_create(workshop *shop, const char *name, FILE **file, muster_error *error);
/* Closes a file from workshop_create, and fails if any write to it has. */
muster_status workshop_finish(workshop *shop, FILE *file, muster_error *error);

/* Where a job's standard output goes. */
#define WORKSHOP_OUTPUT "output"

typedef struct {
    const char *const *words; /* Ends with NULL. No shell sees them. */
    bool inside;              /* Runs in the workshop, not in the current folder. */
    bool quiet;               /* Its standard error is not shown. */
} workshop_job;

/* MUSTER_INVALID if the program ran and said no, and MUSTER_UNAVAILABLE if it cannot be started.
 * A signal to this process ends the program and all that it started. */
muster_status workshop_run(workshop *shop, workshop_job job, muster_error *error);

#endif
