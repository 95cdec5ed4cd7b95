#include "daemon/monitor/probe.h"

#include <pthread.h>
#include <sys/eventfd.h>

#include "daemon/monitor/metrics.h"

enum { PATIENCE_S = 3 };

struct muster_probe {
    int bell;
    pthread_mutex_t lock; /* Guards what follows. */
    pthread_cond_t answered;
    uint64_t answers;
    bool wants_figures, has_ended;
    char *figures; /* As they were when last wanted. */
};

muster_status muster_probe_create(muster_probe **probe, muster_error *error)
{
    const int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (bell < 0)
        return muster_fail(error, MUSTER_FAILED, "cannot watch the bus: %m");
    muster_probe *made = *probe = MUSTER_NEW(muster_probe, 1);
    made->bell = bell;
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->answered, NULL);
    return MUSTER_OK;
}

void muster_probe_destroy(muster_probe *probe)
{
    if (!probe)
        return;
    pthread_cond_destroy(&probe->answered);
    pthread_mutex_destroy(&probe->lock);
    close(probe->bell);
    free(probe->figures);
    free(probe);
}

bool muster_probe_ask(muster_probe *probe, FILE *metrics)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += PATIENCE_S;

    pthread_mutex_lock(&probe->lock);
    const uint64_t before = probe->answers;
    probe->wants_figures |= metrics != NULL;
    eventfd_write(probe->bell, 1);
    while (probe->answers == before && !probe->has_ended)
        if (pthread_cond_clockwait(&probe->answered, &probe->lock, CLOCK_MONOTONIC, &deadline) != 0)
            break;
    const bool has_answered = probe->answers != before;
    if (has_answered && metrics && probe->figures)
        fputs(probe->figures, metrics);
    pthread_mutex_unlock(&probe->lock);
    return has_answered;
}

int muster_probe_fd(const muster_probe *probe)
{
    return probe->bell;
}

static void take_figures(muster_probe *probe, const muster_ams *ams)
{
    free(probe->figures);
    probe->figures = NULL;
    size_t size;
    FILE *out = open_memstream(&probe->figures, &size);
    if (!out)
        return;
    muster_metrics_of_bus(ams, out);
    fclose(out);
}

void muster_probe_answer(muster_probe *probe, const muster_ams *ams)
{
    pthread_mutex_lock(&probe->lock);
    eventfd_t rings;
    eventfd_read(probe->bell, &rings);
    if (probe->wants_figures)
        take_figures(probe, ams);
    probe->wants_figures = false;
    probe->answers++;
    pthread_cond_broadcast(&probe->answered);
    pthread_mutex_unlock(&probe->lock);
}

void muster_probe_end(muster_probe *probe)
{
    pthread_mutex_lock(&probe->lock);
    probe->has_ended = true;
    pthread_cond_broadcast(&probe->answered);
    pthread_mutex_unlock(&probe->lock);
}
