/* Tells connections apart. A routing id cannot, since a client may choose its own, or that of one
 * who has left. So the doorman gives each connection a number as it comes, through ZeroMQ's
 * authentication protocol, and hears from a socket monitor when it goes. With keys, it also
 * decides who comes in, and hangs up on those whose key has lost its rights. */
#ifndef MUSTER_DAEMON_DOORMAN_H
#define MUSTER_DAEMON_DOORMAN_H

#include "daemon/bus/endpoint.h"
#include "daemon/bus/poller.h"
#include "daemon/keys/keyring.h"
#include "daemon/mail/outbox.h"

/* The numbers that it gives start after the gateway's. */
#define MUSTER_GATEWAY_PEER ((muster_peer){1})

typedef struct muster_doorman muster_doorman;

/* NULL, with errno set, if its socket cannot be had. The keyring, if any, must outlast it. */
muster_doorman *muster_doorman_create(const muster_keyring *keyring);
/* Before the sockets that it watches. Takes NULL too. */
void muster_doorman_destroy(muster_doorman *doorman);

/* Before the socket is first bound. False, with errno set, if it cannot be watched. */
bool muster_doorman_watch(muster_doorman *doorman, zsock_t *socket);
/* Before each bind. If there is a keyring, TCP takes a key. False if that cannot be had. */
bool muster_doorman_guard(const muster_doorman *doorman, zsock_t *socket,
                          muster_transport transport);
/* Adds its sockets, all of which muster_doorman_attend uses. */
void muster_doorman_join(const muster_doorman *doorman, muster_poller *poller);

/* Notes who has left, and then admits one newcomer if one waits. Returns whether any has left.
 * Close those before sending again: the newcomer may take over a routing id. */
bool muster_doorman_attend(muster_doorman *doorman);

/* The connection that a part came by. False if it did not pass the doorman. */
bool muster_doorman_identify(const zmq_msg_t *part, muster_peer *peer);
bool muster_doorman_saw_leave(const muster_doorman *doorman, muster_peer peer, int fd);

/* Who sent a connection's first part. Until it has seen one, the doorman cannot hang up. */
muster_caller muster_doorman_meet(muster_doorman *doorman, const zmq_msg_t *part);
/* After the keyring was reread. */
void muster_doorman_review(muster_doorman *doorman);
/* Whether muster_doorman_attend may have someone to hang up on. */
bool muster_doorman_is_uneasy(const muster_doorman *doorman);

#endif
