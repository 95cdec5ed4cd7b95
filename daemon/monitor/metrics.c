#include "daemon/monitor/metrics.h"

#include <dirent.h>
#include <sys/resource.h>

#include "daemon/log.h"
#include "daemon/monitor/vitals.h"

void muster_metrics_introduce(FILE *out, const char *name, const char *help)
{
    const bool counts = strcmp(strrchr(name, '_'), "_total") == 0;
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, counts ? "counter" : "gauge");
}

static void put(FILE *out, const char *name, double value, const char *help)
{
    muster_metrics_introduce(out, name, help);
    fprintf(out, "%s %.15g\n", name, value);
}

/* ---- Worlds ---- */

enum { RUNNING, STALLED, STEPS, TIME, AGENTS, ARRIVED, WORLD_FIGURES };

static const struct {
    const char *name, *help;
} of_worlds[WORLD_FIGURES] = {
    [RUNNING] = {"muster_world_running", "1 while the world runs."},
    [STALLED] = {"muster_world_stalled", "1 while it is paused because nobody can get on."},
    [STEPS] = {"muster_world_steps_total", "Steps taken since its time 0."},
    [TIME] = {"muster_world_time_seconds", "Its simulated time."},
    [AGENTS] = {"muster_world_agents", "Agents that it has had, present or not."},
    [ARRIVED] = {"muster_world_arrived_agents", "Those of them who have arrived."},
};

static double figure_of(const Muster__Progress *progress, int which)
{
    const double figures[WORLD_FIGURES] = {
        [RUNNING] = progress->status == MUSTER__PROGRESS__STATUS__RUNNING,
        [STALLED] = progress->status == MUSTER__PROGRESS__STATUS__STALLED,
        [STEPS] = (double)progress->steps,
        [TIME] = progress->time_s,
        [AGENTS] = progress->agents,
        [ARRIVED] = progress->arrived,
    };
    return figures[which];
}

/* A name is UTF-8 without control characters, which leaves these two to escape. */
static void put_name(FILE *out, const char *name)
{
    for (; *name; name++) {
        if (*name == '\\' || *name == '"')
            fputc('\\', out);
        fputc(*name, out);
    }
}

/* Transient worlds come and go under ever new names, each of which would be a series for good. */
static void put_worlds(const muster_worlds *worlds, FILE *out)
{
    for (int which = 0; which < WORLD_FIGURES; which++) {
        muster_metrics_introduce(out, of_worlds[which].name, of_worlds[which].help);
        for (size_t i = 0; i < worlds->count; i++) {
            muster_agent *world = worlds->slots[i].agent;
            Muster__Progress progress;
            if (!worlds->slots[i].is_up || muster_agent_is_transient(world) ||
                !muster_agent_progress(world, &progress))
                continue;
            fprintf(out, "%s{world=\"", of_worlds[which].name);
            put_name(out, muster_agent_name(world));
            fprintf(out, "\"} %.15g\n", figure_of(&progress, which));
        }
    }
}

/* ---- The bus ---- */

static size_t count_clients(const muster_connections *connections)
{
    size_t count, open = 0;
    muster_connection *const *all = muster_connections_all(connections, &count);
    for (size_t i = 0; i < count; i++)
        open += !all[i]->closed && !all[i]->def.is_gateway;
    return open;
}

void muster_metrics_of_bus(const muster_ams *ams, FILE *out)
{
    put(out, "muster_connections", (double)count_clients(ams->post->connections),
        "Open connections of clients.");
    put(out, "muster_registered_agents", (double)zhashx_size(ams->registry.by_name),
        "Agents of clients and of other platforms.");
    const muster_custody_tally mail = muster_custody_count(ams->post->custody);
    put(out, "muster_mail_waiting_messages", (double)mail.waiting,
        "Messages for such agents that are held or not yet taken.");
    put(out, "muster_mail_taken_messages_total", (double)mail.taken,
        "Messages that such agents have taken.");
    put(out, "muster_mail_returned_messages_total", (double)mail.returned,
        "Messages for them that were accepted, and then failed.");
    put(out, "muster_worlds", (double)ams->worlds.count, "Worlds, as their limit counts them.");
    put_worlds(&ams->worlds, out);
}

/* ---- The process, by the names that Prometheus's own libraries use ---- */

static void put_memory(FILE *out)
{
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return;
    char pages[128];
    const char *resident = fgets(pages, sizeof pages, file) ? strchr(pages, ' ') : NULL;
    if (resident)
        put(out, "process_resident_memory_bytes", strtod(resident, NULL) * getpagesize(),
            "Resident memory.");
    fclose(file);
}

static void put_files(FILE *out)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        put(out, "process_max_fds", (double)limit.rlim_cur, "The limit on open files.");
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return;
    double count = -1; /* One is the folder's own. */
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += *entry->d_name != '.';
    closedir(folder);
    put(out, "process_open_fds", count, "Open files and sockets.");
}

void muster_metrics_of_process(const muster_platform *platform, FILE *out)
{
    muster_metrics_introduce(out, "muster_build_info", "Always 1.");
    fprintf(out, "muster_build_info{version=\"" MUSTER_VERSION "\",backend=\"%s\"} 1\n",
            muster_platform_backend(platform));
    put(out, "muster_refused_keys_total", (double)muster_vitals_total(MUSTER_KEY_REFUSED),
        "Connections whose key was not allowed.");
    put(out, "muster_world_faults_total", (double)muster_vitals_total(MUSTER_WORLD_FAULTED),
        "Worlds that have stopped because the back end failed.");
    put(out, "muster_log_dropped_lines_total", (double)muster_log_dropped(),
        "Lines that were left out of the log.");

    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    put(out, "process_cpu_seconds_total", (double)used.tv_sec + (double)used.tv_nsec / 1e9,
        "Processor time of all threads.");
    put_memory(out);
    put_files(out);
}
