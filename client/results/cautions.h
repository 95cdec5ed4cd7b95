/* Finds results that should not be taken at face value. */
#ifndef MUSTER_RESULTS_CAUTIONS_H
#define MUSTER_RESULTS_CAUTIONS_H

#include <jansson.h>
#include <muster/muster.h>

#include "base/memory.h"

enum { MOST_CAUTIONS = 10 };

typedef MUSTER_ARRAY(char *) caution_list;

/* A sentence or two for each, quoting users' names as they are. With NULL for `results`, those that
 * can be told before a run. */
caution_list cautions_find(const muster_description *description, const muster_results *results);
void cautions_release(caution_list *cautions);

/* The same, as an array of strings. */
json_t *cautions_to_json(const muster_description *description, const muster_results *results);

/* Part of cautions_find. */
void cautions_judge_doors(const muster_description *description, const muster_floor_info *floor,
                          caution_list *cautions);

#endif
