/* What the daemon tells its operator, on standard error. Any thread may log, and none ever waits.
 * An event is one line, whatever text is put into it. Each place in the code has a ration of its
 * own, so a client that provokes one kind of line can neither fill a disk nor crowd out others. */
#ifndef MUSTER_DAEMON_LOG_H
#define MUSTER_DAEMON_LOG_H

#include <stdint.h>

/* Something was lost or has stopped working, and the operator must act. */
#define muster_log_error(...) MUSTER_LOG_AT(3, __VA_ARGS__)
/* Something was refused or passed over. */
#define muster_log_warning(...) MUSTER_LOG_AT(4, __VA_ARGS__)
#define muster_log(...) MUSTER_LOG_AT(6, __VA_ARGS__)

/* Waits until all is written, but not for long if nobody reads it. Call before exiting. */
void muster_log_flush(void);
/* Lines that were over their ration, or found standard error blocked. */
uint64_t muster_log_dropped(void);

typedef struct {
    double full_at_s;
    uint64_t dropped; /* Since its last line. */
} muster_log_ration;

/* The priorities are syslog's. */
void muster_log_line(muster_log_ration *ration, int priority, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define MUSTER_LOG_AT(priority, ...)                      \
    do {                                                  \
        static muster_log_ration ration_;                 \
        muster_log_line(&ration_, priority, __VA_ARGS__); \
    } while (0)

#endif
