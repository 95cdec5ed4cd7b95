/* The people of all worlds in the process, which `limits.people` bounds. */
#ifndef MUSTER_WORLD_HEADCOUNT_H
#define MUSTER_WORLD_HEADCOUNT_H

#include <stdint.h>

#include "base/error.h"

/* Sets one world's share to `people`. Only a rise can be refused, which then changes nothing. */
muster_status muster_headcount_claim(uint64_t *share, uint64_t people, muster_source source,
                                     muster_error *error);

#endif
