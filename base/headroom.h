/* Refusing work that the memory would not hold, since running out of it ends the process. */
#ifndef MUSTER_BASE_HEADROOM_H
#define MUSTER_BASE_HEADROOM_H

#include <stdint.h>

#include "base/error.h"

/* What this process may use: the machine's memory, or less if its control group has less. */
uint64_t muster_memory_size(void);

/* MUSTER_REFUSED if `bytes` on top of what is resident would pass the limit of memory. It reserves
 * nothing, so call it just before they are used. `what` is as in "these people". */
muster_status muster_headroom_check(uint64_t bytes, muster_source source, const char *what,
                                    muster_error *error);

#endif
