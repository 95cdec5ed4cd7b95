#include "daemon/monitor/health.h"

#include "daemon/monitor/metrics.h"
#include "daemon/monitor/vitals.h"

enum { BUS, STATE, GPU, PARTS };

static const struct {
    const char *name, *trouble;
} parts[PARTS] = {
    [BUS] = {"bus", "the bus does not answer"},
    [STATE] = {"state", "the state folder cannot be written to; the log says why"},
    [GPU] = {"gpu", "the GPU has failed, and is of no use until the daemon is restarted"},
};

static void examine(const muster_patient *patient, FILE *metrics, bool is_well[PARTS])
{
    is_well[BUS] = muster_probe_ask(patient->probe, metrics);
    is_well[STATE] = muster_vitals_failing_writers() == 0;
    is_well[GPU] = muster_platform_check(patient->platform, NULL) == MUSTER_OK;
}

bool muster_health_report(const muster_patient *patient, FILE *out)
{
    bool is_well[PARTS], is_healthy = true;
    examine(patient, NULL, is_well);
    for (int i = 0; i < PARTS; i++) {
        if (!is_well[i])
            fprintf(out, "%s: %s\n", parts[i].name, parts[i].trouble);
        is_healthy &= is_well[i];
    }
    if (is_healthy)
        fputs("ok\n", out);
    return is_healthy;
}

void muster_health_measure(const muster_patient *patient, FILE *out)
{
    bool is_well[PARTS];
    examine(patient, out, is_well);
    muster_metrics_introduce(out, "muster_healthy",
                             "1 unless /healthz finds this part in trouble.");
    for (int i = 0; i < PARTS; i++)
        fprintf(out, "muster_healthy{part=\"%s\"} %d\n", parts[i].name, is_well[i]);
    muster_metrics_of_process(patient->platform, out);
}
