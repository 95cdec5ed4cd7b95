/* The daemon's figures, in Prometheus's text format. Their names are public: docs/monitoring.md. */
#ifndef MUSTER_DAEMON_METRICS_H
#define MUSTER_DAEMON_METRICS_H

#include <stdio.h>

#include "daemon/ams/ams.h"

/* On the bus thread. */
void muster_metrics_of_bus(const muster_ams *ams, FILE *out);
/* On any. */
void muster_metrics_of_process(const muster_platform *platform, FILE *out);

/* Goes before a metric's samples. It is a counter if its name ends in _total, and else a gauge. */
void muster_metrics_introduce(FILE *out, const char *name, const char *help);

#endif
