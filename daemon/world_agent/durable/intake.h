/* How a durable world takes its mail: whatever may change its course is stored, all that waits in
 * one transaction, and only then obeyed. */
#ifndef MUSTER_DAEMON_DURABLE_INTAKE_H
#define MUSTER_DAEMON_DURABLE_INTAKE_H

#include "daemon/world_agent/behaviour.h"

typedef MUSTER_ARRAY(muster_mailbox_item) muster_mailbox_items;

/* Empty when zeroed. */
typedef struct {
    muster_mailbox_items batch;
    muster_mailbox_items put_off; /* Changes of life that could not be stored, nor be refused. */
    double retry_s;
    double roll_call_s; /* When the bodies that nobody has claimed are removed; or 0. */
} muster_durable_intake;

void muster_durable_intake_release(muster_durable_intake *intake);

/* After a restart: the bodies' agents have a while to write to the world again. */
void muster_durable_await_agents(muster_durable_intake *intake, muster_behaviour *self);

/* When it has work even without mail, on muster_clock_s. */
double muster_durable_due_s(const muster_durable_intake *intake);
/* Takes up to `waiting` items from the mailbox. */
void muster_durable_take(muster_durable_intake *intake, muster_behaviour *self, size_t waiting);

#endif
