/* What any thread may note for /healthz and /metrics. The cause belongs in the log. */
#ifndef MUSTER_DAEMON_VITALS_H
#define MUSTER_DAEMON_VITALS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { MUSTER_KEY_REFUSED, MUSTER_WORLD_FAULTED, MUSTER_INCIDENTS } muster_incident;

void muster_vitals_count(muster_incident incident);
uint64_t muster_vitals_total(muster_incident incident);

/* Each writer of a file in the state folder keeps one flag, false at first. It notes after each
 * write whether that failed, and false when it closes. Returns whether this changed the flag. */
bool muster_vitals_note_write(bool *is_failing, bool failed);
/* The daemon is healthy only while this is 0. */
unsigned muster_vitals_failing_writers(void);

#endif
