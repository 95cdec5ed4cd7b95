/* Scenarios, groups and events as they come over the bus. The files that they name are looked for
 * in the request alone; if one is not there, the answer asks for it. */
#ifndef MUSTER_DAEMON_DOCUMENT_H
#define MUSTER_DAEMON_DOCUMENT_H

#include "daemon/mail/answer.h"
#include "world/scenario/condition.h"

/* `document` may be NULL, which reads like an empty one. */
muster_status muster_document_scenario(const Muster__Document *document, muster_scenario **scenario,
                                       muster_answer *answer);
muster_status muster_document_group(const Muster__Document *document,
                                    const muster_scenario *scenario, muster_group *group,
                                    muster_answer *answer);
muster_status muster_document_event(const Muster__Document *document,
                                    const muster_scenario *scenario, muster_event *event,
                                    muster_answer *answer);
muster_status muster_document_conditions(const Muster__Document *document,
                                         const muster_scenario *scenario,
                                         muster_conditions *conditions, muster_answer *answer);

#endif
