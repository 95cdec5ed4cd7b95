/* From the parts on a ROUTER to envelopes of a known connection. */
#ifndef MUSTER_DAEMON_ENTRANCE_H
#define MUSTER_DAEMON_ENTRANCE_H

#include "daemon/bus/intake.h"
#include "daemon/bus/listener.h"

typedef struct {
    muster_doorman *doorman;
    zsock_t *gateway; /* Its ROUTER, or NULL. */
    muster_intakes intakes;
} muster_entrance;

/* Lets the doorman work, and closes the connections that have left. Returns whether any has. */
bool muster_entrance_attend(muster_entrance *entrance);
/* After the keyring was reread. A connection whose key has lost any right is closed. */
void muster_entrance_review(muster_entrance *entrance, const muster_keyring *keyring);
/* Reads for one turn from a listener; or, if that is NULL, from the gateway. */
void muster_entrance_receive(muster_entrance *entrance, const muster_listener *listener);

#endif
