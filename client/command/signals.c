#include "client/command/signals.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "client/results/staged_file.h"

static volatile sig_atomic_t first_signal;
static _Atomic(muster_client *) interrupted_client;

static void on_signal(int number)
{
    if (!first_signal) {
        first_signal = number;
        muster_client *client = interrupted_client;
        if (client)
            muster_interrupt(client);
    } else if (number != SIGHUP) { /* A closing terminal sends it twice. */
        staged_files_unlink_all();
        _exit(signals_exit_code(number));
    }
}

void signals_install(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < MUSTER_COUNT_OF(numbers); i++) {
        struct sigaction before;
        sigaction(numbers[i], NULL, &before);
        if (numbers[i] != SIGHUP || before.sa_handler != SIG_IGN) /* Under nohup, carry on. */
            sigaction(numbers[i], &action, NULL);
    }
    /* These would end the command before it has tidied up; the write fails instead. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void signals_interrupt(muster_client *client)
{
    interrupted_client = client;
    if (client && first_signal)
        muster_interrupt(client);
}

int signals_received(void)
{
    return first_signal;
}

bool signals_nap(void)
{
    if (!first_signal)
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    return !first_signal;
}
