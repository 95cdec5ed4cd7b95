/* On whose behalf a thread is working, for a handler of crashes to read. The pool's helpers take it
 * over from the thread whose tasks they run. */
#ifndef MUSTER_BASE_BLAME_H
#define MUSTER_BASE_BLAME_H

/* NULL at first. The text must last until it is replaced. */
void muster_blame_set(const char *whom);
const char *muster_blame(void);

#endif
