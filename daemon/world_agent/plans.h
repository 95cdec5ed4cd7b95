/* A scenario's floors, stairs and other shapes, as the wire has them. On failure, which is NULL or
 * false, the answer's error says why. */
#ifndef MUSTER_DAEMON_PLANS_H
#define MUSTER_DAEMON_PLANS_H

#include "daemon/mail/answer.h"
#include "world/scenario/scenario.h"

char *muster_report_wkt(const GEOSGeometry *shape, muster_answer *answer);
bool muster_report_floors(const muster_scenario *scenario, Muster__Description *description,
                          muster_answer *answer);

#endif
