/* Whether the daemon can do its work. Any thread but the bus may ask. */
#ifndef MUSTER_DAEMON_HEALTH_H
#define MUSTER_DAEMON_HEALTH_H

#include "daemon/monitor/probe.h"
#include "kernels/platform.h"

typedef struct {
    muster_probe *probe;
    const muster_platform *platform;
} muster_patient;

/* Writes a line for each trouble, or "ok". Anyone may read these, so they name no world or file. */
bool muster_health_report(const muster_patient *patient, FILE *out);
/* Writes all metrics; if the bus does not answer, all that can be had without it. */
void muster_health_measure(const muster_patient *patient, FILE *out);

#endif
