/* malloc keeps what is freed amid its heaps, of which it has one for each of many threads. So as
 * clients and worlds come and go, the resident memory would creep up, though no more is in use. */
#ifndef MUSTER_DAEMON_TRIMMER_H
#define MUSTER_DAEMON_TRIMMER_H

/* From now on, free pages go back to the system every few seconds. Call with signals blocked. */
void muster_trimmer_start(void);

#endif
