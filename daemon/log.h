/* What the daemon tells its operator. */
#ifndef MUSTER_DAEMON_LOG_H
#define MUSTER_DAEMON_LOG_H

/* One line of printable ASCII on standard error, whatever it is given. */
void muster_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
