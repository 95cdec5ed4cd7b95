/* The scenario whose variants are run: as it was written, and as the daemon understands it. */
#ifndef MUSTER_COMMAND_SUBJECT_H
#define MUSTER_COMMAND_SUBJECT_H

#include "client/command/commands.h"
#include "client/command/variants/variant.h"

typedef struct {
    const char *path;
    char *text; /* Decoded. */
    muster_tree tree;
    const muster_results *start;   /* Its world at time 0. */
    const muster_kind_list *kinds; /* All that the daemon has. */
    uint64_t first_seed;
} subject;

/* Reads the command's scenario, and has the daemon check it. Release it after a failure too. */
muster_status subject_read(invocation *call, subject *scenario, muster_error *error);
void subject_release(subject *scenario);

/* Has the daemon set a variant up, and gives its world at time 0. */
muster_status subject_try(invocation *call, const subject *scenario, const char *text,
                          const muster_results **start, muster_error *error);

/* NULL if the daemon has no such kind. */
const muster_kind_info *subject_kind(const subject *scenario, const char *name);

#endif
