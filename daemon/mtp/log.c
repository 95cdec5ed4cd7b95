#include "daemon/mtp/log.h"

#include "base/clock.h"
#include "daemon/log.h"

enum { QUIET_S = 10 };

void muster_log_lost_answer(const muster_error *why)
{
    static double quiet_until_s;
    if (muster_clock_s() < quiet_until_s)
        return;
    quiet_until_s = muster_clock_s() + QUIET_S;
    muster_log("an answer to another platform was not sent: %s", why->message);
}
