/* How other threads learn that the bus answers, and read what only it may look at. */
#ifndef MUSTER_DAEMON_PROBE_H
#define MUSTER_DAEMON_PROBE_H

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

struct muster_ams;
typedef struct muster_probe muster_probe;

muster_status muster_probe_create(muster_probe **probe, muster_error *error);
/* Takes NULL too. */
void muster_probe_destroy(muster_probe *probe);

/* Whether the bus has answered within a few seconds. If so, its figures go to `metrics`, unless
 * that is NULL. */
bool muster_probe_ask(muster_probe *probe, FILE *metrics);

/* For the bus, which answers when this can be read. */
int muster_probe_fd(const muster_probe *probe);
void muster_probe_answer(muster_probe *probe, const struct muster_ams *ams);
/* It will answer no more, so nobody need wait. */
void muster_probe_end(muster_probe *probe);

#endif
