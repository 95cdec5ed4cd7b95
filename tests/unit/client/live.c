#include "tests/unit/client/live.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

muster_error error;
muster_client *here, *there;
char endpoint[64];

static pid_t musterd;
static const char FOLDER_PATTERN[] = "/tmp/muster-test-XXXXXX";
static char folder[sizeof FOLDER_PATTERN];
static MUSTER_ARRAY(const void *) answers;

void start_daemon(void)
{
    char line[128];
    const char *program = getenv("MUSTERD");
    int ready[2];
    ck_assert_msg(program && pipe(ready) == 0, "MUSTERD must name the daemon");
    musterd = fork();
    if (musterd == 0 && program) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(ready[1], STDOUT_FILENO);
        execl(program, program, "--listen", endpoint, "--backend", "cpu", "--threads", "1", NULL);
        _exit(EXIT_FAILURE);
    }
    close(ready[1]);
    ck_assert_int_gt(read(ready[0], line, sizeof line), 0);
}

void end_daemon(int signal_number)
{
    int end = 0;
    kill(musterd, signal_number);
    waitpid(musterd, &end, 0);
    ck_assert_int_eq(end, signal_number == SIGKILL ? SIGKILL : 0);
}

static void start(void)
{
    if (!*endpoint)
        snprintf(endpoint, sizeof endpoint, "ipc://@muster-test-%d", getpid());
    start_daemon();
    assert_ok(muster_client_create(&here, &error));
    assert_ok(muster_client_create(&there, &error));
    assert_ok(muster_connect(here, endpoint, &error));
    assert_ok(muster_connect(there, endpoint, &error));
}

static void stop(void)
{
    muster_client_destroy(here);
    muster_client_destroy(there);
    for (size_t i = 0; i < answers.count; i++)
        muster_free(answers.items[i]);
    answers.count = 0;
    end_daemon(SIGTERM);
    *endpoint = '\0';
}

static void start_lasting(void)
{
    memcpy(folder, FOLDER_PATTERN, sizeof folder);
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(endpoint, sizeof endpoint, "ipc://%s/bus", folder);
    start();
}

static void stop_lasting(void)
{
    stop();
    rmdir(folder);
}

void use_lasting_daemon(TCase *tests)
{
    tcase_add_checked_fixture(tests, start_lasting, stop_lasting);
}

void use_live_daemon(TCase *tests)
{
    tcase_add_checked_fixture(tests, start, stop);
}

void release_later(const void *answer)
{
    MUSTER_PUSH(answers, answer);
}

const muster_message *receive(muster_client *client, const muster_template *like)
{
    const muster_message *message = NULL;
    assert_ok(muster_receive(client, like, HANG_S, &message, &error));
    release_later(message);
    return message;
}

const muster_message *next_of(muster_conversation *conversation)
{
    const muster_message *message = NULL;
    assert_ok(muster_conversation_next(conversation, HANG_S, &message, &error));
    release_later(message);
    return message;
}

void settle(void)
{
    muster_client *const order[] = {here, there, here};
    for (size_t i = 0; i < MUSTER_COUNT_OF(order); i++)
        if (order[i])
            assert_ok(muster_describe_agent(order[i], "ams", NULL, &error));
}

void assert_no_mail(muster_client *client)
{
    settle();
    ck_assert_int_eq(muster_receive(client, NULL, 0, NULL, &error), MUSTER_TIMEOUT);
}
