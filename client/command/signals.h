/* Ctrl-C, SIGTERM and SIGHUP. The first asks the command to wind up; a second ends it at once. */
#ifndef MUSTER_COMMAND_SIGNALS_H
#define MUSTER_COMMAND_SIGNALS_H

#include <muster/muster.h>

void signals_install(void);

/* Chooses the client that the first signal interrupts, at once if it has come; NULL for none. */
void signals_interrupt(muster_client *client);

/* The number of the first signal, or 0. */
int signals_received(void);

/* Sleeps for a moment. False once a signal has come. */
bool signals_nap(void);

/* As shells report a command that a signal ended. */
static inline int signals_exit_code(int number)
{
    return 128 + number;
}

#endif
