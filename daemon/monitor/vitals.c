#include "daemon/monitor/vitals.h"

static _Atomic uint64_t totals[MUSTER_INCIDENTS];
static _Atomic unsigned failing_writers;

void muster_vitals_count(muster_incident incident)
{
    totals[incident]++;
}

uint64_t muster_vitals_total(muster_incident incident)
{
    return totals[incident];
}

bool muster_vitals_note_write(bool *is_failing, bool failed)
{
    if (*is_failing == failed)
        return false;
    *is_failing = failed;
    if (failed)
        failing_writers++;
    else
        failing_writers--;
    return true;
}

unsigned muster_vitals_failing_writers(void)
{
    return failing_writers;
}
