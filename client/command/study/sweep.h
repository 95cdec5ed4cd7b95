/* --vary: one key of a scenario, and the values to try for it. */
#ifndef MUSTER_STUDY_SWEEP_H
#define MUSTER_STUDY_SWEEP_H

#include "client/command/variants/variant.h"

enum { MOST_SWEPT_VALUES = 100 };

/* Varies nothing when zeroed. */
typedef struct {
    char *key; /* As typed, such as "groups.staff.count". */
    muster_tree values;
    MUSTER_ARRAY(char *) made_keys; /* They must outlast the variants. */
} sweep;

/* Reads "KEY=A,B". Release it after a failure too. */
muster_status sweep_read(const char *typed, sweep *varied, muster_error *error);
void sweep_release(sweep *varied);

/* At least 1. */
size_t sweep_count(const sweep *varied);

/* The value on one line, to be freed; NULL if nothing is varied. */
char *sweep_label(const sweep *varied, size_t index);

muster_status sweep_apply(sweep *varied, size_t index, muster_tree *variant, muster_error *error);

#endif
