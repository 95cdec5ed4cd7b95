/* What a world agent does with the contents of its mailbox, between ticks. */
#ifndef MUSTER_DAEMON_COMMANDS_H
#define MUSTER_DAEMON_COMMANDS_H

#include "daemon/world_agent/behaviour.h"

/* Opens one of the letters that muster_agent_deliver lists. If it is flawed, not allowed or a
 * repeat, answers and destroys it, and returns false. */
bool muster_admit_letter(muster_behaviour *self, muster_letter *letter);
/* Takes the item, whose letter has been admitted. */
void muster_obey(muster_behaviour *self, muster_mailbox_item item);

#endif
