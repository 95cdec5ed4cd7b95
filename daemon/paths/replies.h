/* From a chart's findings to a reply. The reply borrows their points. */
#ifndef MUSTER_DAEMON_PATHS_REPLIES_H
#define MUSTER_DAEMON_PATHS_REPLIES_H

#include "daemon/mail/answer.h"
#include "daemon/paths/question.h"

/* By surface. */
typedef MUSTER_ARRAY(char *) muster_floor_names;

void muster_reply_with_paths(const muster_question *question, const muster_findings *findings,
                             muster_floor_names floors, muster_answer *answer);
/* Moves the points to plan coordinates where they lie. */
void muster_reply_with_drawing(const muster_question *question, muster_drawing *drawing,
                               muster_point origin, muster_answer *answer);

#endif
