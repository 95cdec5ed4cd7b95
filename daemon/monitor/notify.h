/* Tells systemd how the daemon is, as sd_notify(3) describes. Without NOTIFY_SOCKET it does
 * nothing. It is all for the bus thread, so that the watchdog watches the bus, and none of it
 * waits. */
#ifndef MUSTER_DAEMON_NOTIFY_H
#define MUSTER_DAEMON_NOTIFY_H

#include <stddef.h>

/* Before any of the others, and again after reloading. */
void muster_notify_ready(void);
void muster_notify_reloading(void);
void muster_notify_stopping(void);
/* For `systemctl status`. Sends only what is news. */
void muster_notify_status(size_t worlds, size_t agents);

/* Feeds the watchdog if that is due. Returns when it next will be, on muster_clock_s, or INFINITY.
 */
double muster_notify_keep_time(double now_s);

#endif
