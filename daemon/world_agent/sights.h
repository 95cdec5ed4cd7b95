/* What a world shows to the viewer. Each answer is bounded, whatever the crowd's size. */
#ifndef MUSTER_DAEMON_SIGHTS_H
#define MUSTER_DAEMON_SIGHTS_H

#include "daemon/world_agent/behaviour.h"

muster_status muster_answer_look(muster_behaviour *self, const Muster__Look *look,
                                 muster_answer *answer);

#endif
