#include "client/command/private_daemon.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "client/command/output.h"
#include "client/command/signals.h"
#include "client/results/text.h"

/* A socket's path has at most 107 bytes, and the daemon adds names of its own to the folder's. */
enum { LONGEST_PARENT = 64 };
enum { EXIT_BAD_USAGE = 2, EXIT_CANNOT_EXECUTE = 127 };
static const double STOP_PATIENCE_S = 2;

static void nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static muster_status find_program(char **program, muster_error *error)
{
    static const char *const places[] = {"musterd", "../daemon/musterd"};
    char *folder = realpath("/proc/self/exe", NULL);
    if (!folder)
        return muster_fail(error, MUSTER_FAILED, "cannot look for musterd: /proc/self/exe: %s",
                           strerror(errno));
    *strrchr(folder, '/') = '\0';
    for (size_t i = 0; i < MUSTER_COUNT_OF(places) && !*program; i++) {
        char *path = text_format("%s/%s", folder, places[i]);
        if (access(path, X_OK) == 0)
            *program = path;
        else
            free(path);
    }
    if (!*program)
        muster_error_write(error, (muster_source){0},
                           "there is no musterd in '%s'; install it beside muster, or name a "
                           "running one with --connect",
                           folder);
    free(folder);
    return *program ? MUSTER_OK : MUSTER_UNAVAILABLE;
}

static muster_status make_folder(char **folder, muster_error *error)
{
    const char *parents[] = {getenv("TMPDIR"), "/tmp", getenv("XDG_RUNTIME_DIR")};
    for (size_t i = 0; i < MUSTER_COUNT_OF(parents); i++) {
        if (!parents[i] || parents[i][0] != '/' || strlen(parents[i]) > LONGEST_PARENT)
            continue;
        char *path = text_format("%s/muster-XXXXXX", parents[i]);
        *folder = mkdtemp(path);
        if (*folder)
            return MUSTER_OK;
        free(path);
    }
    return muster_fail(error, MUSTER_FAILED,
                       "cannot make a folder for the daemon's socket; set TMPDIR to a writable "
                       "folder whose path has at most %d bytes",
                       LONGEST_PARENT);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static _Noreturn void become_daemon(const char *const *words, int ready, int log, pid_t parent)
{
    setpgid(0, 0); /* Ctrl-C is for the command, which still has results to fetch. */
    /* It keeps nothing, so it needs no chance to tidy up. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
    unsetenv("NOTIFY_SOCKET"); /* Its start and end are not those of a service that runs us. */
    dup2(ready, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    execv(words[0], (char *const *)words);
    dprintf(STDERR_FILENO, "%s: %s\n", words[0], strerror(errno));
    _exit(EXIT_CANNOT_EXECUTE);
}

static muster_status cannot_start(muster_error *error)
{
    return muster_fail(error, MUSTER_FAILED, "cannot start musterd: %s", strerror(errno));
}

static muster_status launch(private_daemon *daemon, const char *const *words, int ready,
                            muster_error *error)
{
    pid_t parent = getpid();
    daemon->log = memfd_create("musterd.log", MFD_CLOEXEC);
    pid_t child = daemon->log < 0 ? -1 : fork();
    if (child == 0)
        become_daemon(words, ready, daemon->log, parent);
    if (child < 0)
        return cannot_start(error);
    daemon->pid = child;
    return MUSTER_OK;
}

/* Fills `text` with the start of the daemon's output, and forgets the daemon, which has ended. */
static void collect_log(private_daemon *daemon, char *text, size_t size)
{
    ssize_t length = pread(daemon->log, text, size - 1, 0);
    while (length > 0 && text[length - 1] == '\n')
        length--;
    text[length > 0 ? length : 0] = '\0';
    close(daemon->log);
    daemon->pid = 0;
}

static muster_status explain_early_end(private_daemon *daemon, muster_error *error)
{
    int end = 0;
    waitpid(daemon->pid, &end, 0);
    static const char prefix[] = "musterd: ";
    char log[sizeof error->message];
    collect_log(daemon, log, sizeof log);
    const char *cause = strncmp(log, prefix, strlen(prefix)) == 0 ? log + strlen(prefix) : log;
    if (!*cause)
        cause = "musterd ended as it started, without a word";
    bool bad_usage = WIFEXITED(end) && WEXITSTATUS(end) == EXIT_BAD_USAGE;
    return muster_fail(error, bad_usage ? MUSTER_INVALID : MUSTER_UNAVAILABLE, "%s", cause);
}

/* It prints one line once it listens. */
static muster_status await_ready(private_daemon *daemon, int ready, muster_error *error)
{
    const int look_for_signals_ms = 100;
    for (char last = 0; last != '\n';) {
        if (signals_received())
            return muster_fail(error, MUSTER_INTERRUPTED, "interrupted");
        if (poll(&(struct pollfd){.fd = ready, .events = POLLIN}, 1, look_for_signals_ms) > 0 &&
            read(ready, &last, 1) != 1)
            return explain_early_end(daemon, error);
    }
    return MUSTER_OK;
}

/* Appends to `words` the options that are for the daemon. */
static void pass_options_on(const arguments *given, const char **words)
{
    for (option_id id = FIRST_DAEMON_OPTION; id <= LAST_DAEMON_OPTION; id++) {
        const char *value =
            id == OPTION_THREADS && given->command->side_by_side ? "1" : given->options[id];
        if (value) {
            *words++ = option_specs[id == OPTION_KINDS_DIR ? OPTION_KINDS : id].name;
            *words++ = value;
        }
    }
}

static muster_status start_in(private_daemon *daemon, const char *program, const char *folder,
                              const arguments *given, muster_client *client, const workers *crew,
                              muster_error *error)
{
    int ready[2];
    if (pipe2(ready, O_CLOEXEC) != 0)
        return cannot_start(error);
    char *endpoint = text_format("ipc://%s/bus", folder);
    const char *words[2 * OPTION_COUNT] = {program, "--listen", endpoint};
    size_t word_count = 3;
    if (given->options[OPTION_VIEW] || strcmp(given->command->verb, "view") == 0) {
        /* An abstract socket: it has no file, and admits only us. */
        snprintf(daemon->side_door, sizeof daemon->side_door, "ipc://@%s-%d", basename(folder),
                 (int)getpid());
        words[word_count++] = "--listen";
        words[word_count++] = daemon->side_door;
    }
    pass_options_on(given, words + word_count);
    muster_status status = launch(daemon, words, ready[1], error);
    close(ready[1]);
    if (status == MUSTER_OK)
        status = await_ready(daemon, ready[0], error);
    if (status == MUSTER_OK)
        status = muster_connect(client, endpoint, error);
    if (status == MUSTER_OK)
        status = workers_connect(crew, endpoint, error);
    close(ready[0]);
    free(endpoint);
    return status;
}

muster_status private_daemon_start(private_daemon *daemon, const arguments *given,
                                   muster_client *client, const workers *crew, muster_error *error)
{
    char *program = NULL, *folder = NULL;
    muster_status status = find_program(&program, error);
    if (status == MUSTER_OK)
        status = make_folder(&folder, error);
    if (status == MUSTER_OK) {
        status = start_in(daemon, program, folder, given, client, crew, error);
        if (status != MUSTER_OK)
            private_daemon_stop(daemon);
        /* The connection outlives its path. From here on not even SIGKILL leaves anything. */
        nftw(folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    }
    free(folder);
    free(program);
    return status;
}

void private_daemon_stop(private_daemon *daemon)
{
    if (!daemon->pid)
        return;
    kill(daemon->pid, SIGTERM);
    int end = 0;
    bool killed = false;
    /* It may be deep in a set-up that nobody wants any more. */
    double deadline = muster_clock_s() + (signals_received() ? 0 : STOP_PATIENCE_S);
    for (; waitpid(daemon->pid, &end, WNOHANG) == 0; nap())
        if (!killed && muster_clock_s() > deadline)
            killed = kill(daemon->pid, SIGKILL) == 0;

    char log[1 << 14];
    collect_log(daemon, log, sizeof log);
    if (WIFSIGNALED(end) && WTERMSIG(end) != SIGTERM && !killed)
        output_text(stderr, "muster: musterd died: %s\n", strsignal(WTERMSIG(end)));
    if (end != 0 && *log && !killed)
        output_text(stderr, "%s\n", log);
}
