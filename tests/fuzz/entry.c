/* Joins libFuzzer to the target TARGET. libFuzzer's own limits are in wall time, which says little
 * on a busy machine, so this counts seconds of CPU: $FUZZ_SECONDS in all, and a few an input. */
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#include "tests/fuzz/fuzz.h"

enum { MOST_SECONDS_AN_INPUT = 10 };

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static atomic_long seconds_left, seconds_on_input;

static void count_second(int signal_number)
{
    (void)signal_number;
    if (++seconds_on_input > MOST_SECONDS_AN_INPUT)
        abort();
    if (--seconds_left == 0)
        raise(SIGUSR1); /* libFuzzer ends after this input, and gives its figures. */
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    const char *seconds = getenv("FUZZ_SECONDS");
    seconds_left = seconds ? strtol(seconds, NULL, 10) : 0;
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = count_second, .sa_flags = SA_RESTART},
              NULL);
    /* Not setitimer, which samples, and so counts too much on a busy machine. */
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGPROF};
    timer_t timer;
    EXPECT(timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) == 0);
    timer_settime(timer, 0, &(struct itimerspec){{.tv_sec = 1}, {.tv_sec = 1}}, NULL);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    seconds_on_input = 0;
    TARGET((const char *)bytes, size);
    return 0;
}
