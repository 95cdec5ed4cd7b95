/* Keeps connections from using up the daemon's file descriptors. Its stored state needs some, and
 * ZeroMQ aborts if there is none for a connection on ipc. */
#ifndef MUSTER_DAEMON_DESCRIPTORS_H
#define MUSTER_DAEMON_DESCRIPTORS_H

/* Raises the soft limit, which is 1,024 in most shells, to the hard one. */
void muster_descriptors_claim(void);

#endif
