#include "client/command/workshop.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/command/output.h"
#include "client/command/signals.h"
#include "client/results/text.h"

enum { MOST_SHOWN_BYTES = 1 << 16, LOOK_FOR_SIGNALS_MS = 100 };

static muster_status cannot_write(const char *folder, muster_error *error)
{
    return muster_fail(error, MUSTER_FAILED,
                       "cannot write in '%s': %m; set TMPDIR to a writable folder with room",
                       folder);
}

muster_status workshop_open(workshop *shop, muster_error *error)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || parent[0] != '/')
        parent = "/tmp";
    char *path = text_path(parent, "muster-work-XXXXXX");
    shop->folder = mkdtemp(path);
    if (!shop->folder) {
        free(path);
        return cannot_write(parent, error);
    }
    return MUSTER_OK;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void workshop_close(workshop *shop)
{
    if (shop->folder)
        nftw(shop->folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    for (size_t i = 0; i < shop->paths.count; i++)
        free(shop->paths.items[i]);
    free(shop->paths.items);
    free(shop->folder);
}

const char *workshop_path(workshop *shop, const char *name)
{
    char *path = text_path(shop->folder, name);
    MUSTER_PUSH(shop->paths, path);
    return path;
}

muster_status workshop_link(workshop *shop, const char *name, const char *target,
                            muster_error *error)
{
    return symlink(target, workshop_path(shop, name)) == 0 ? MUSTER_OK
                                                           : cannot_write(shop->folder, error);
}

muster_status workshop_create(workshop *shop, const char *name, FILE **file, muster_error *error)
{
    *file = fopen(workshop_path(shop, name), "we");
    return *file ? MUSTER_OK : cannot_write(shop->folder, error);
}

muster_status workshop_finish(workshop *shop, FILE *file, muster_error *error)
{
    bool failed = ferror(file);
    return fclose(file) != 0 || failed ? cannot_write(shop->folder, error) : MUSTER_OK;
}

/* Returns 0, or an errno. The program leads a process group, so that one signal ends all of it. */
static int spawn(workshop *shop, workshop_job job, int log, pid_t *child)
{
    /* So that what a killed compiler leaves behind is ours to remove. */
    setenv("TMPDIR", job.inside ? "." : shop->folder, true);
    /* Without one, gcc does not find its linker. */
    setenv("PATH", "/usr/local/bin:/usr/bin:/bin", false);
    /* If it was inherited as ignored, the exit status would be lost. */
    signal(SIGCHLD, SIG_DFL);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, log, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, workshop_path(shop, WORKSHOP_OUTPUT),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (job.inside)
        posix_spawn_file_actions_addchdir_np(&files, shop->folder);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    int problem =
        posix_spawnp(child, job.words[0], &files, &attributes, (char *const *)job.words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return problem;
}

/* Returns once the program and all that it started have let go of the log. */
static void follow(pid_t child, int log, bool quiet)
{
    char *text = MUSTER_NEW(char, MOST_SHOWN_BYTES + 1), excess[4096];
    size_t length = 0;
    for (ssize_t count = 1; count > 0;) {
        if (signals_received())
            kill(-child, SIGKILL);
        if (poll(&(struct pollfd){.fd = log, .events = POLLIN}, 1, LOOK_FOR_SIGNALS_MS) <= 0)
            continue;
        size_t room = MOST_SHOWN_BYTES - length;
        count = room ? read(log, text + length, room) : read(log, excess, sizeof excess);
        if (room && count > 0)
            length += (size_t)count;
    }
    if (!quiet && !signals_received())
        output_text(stderr, "%s%s", text, length == MOST_SHOWN_BYTES ? "...\n" : "");
    free(text);
}

muster_status workshop_run(workshop *shop, workshop_job job, muster_error *error)
{
    const char *program = job.words[0];
    int log[2], end = 0;
    if (pipe2(log, O_CLOEXEC) != 0)
        return muster_fail(error, MUSTER_FAILED, "cannot run '%s': %m", program);
    pid_t child;
    int problem = spawn(shop, job, log[1], &child);
    close(log[1]);
    if (!problem) {
        follow(child, log[0], job.quiet);
        waitpid(child, &end, 0);
    }
    close(log[0]);

    if (signals_received())
        return muster_fail(error, MUSTER_INTERRUPTED, "interrupted");
    if (problem)
        return muster_fail(error, MUSTER_UNAVAILABLE, "cannot run '%s': %s", program,
                           strerror(problem));
    if (WIFSIGNALED(end))
        return muster_fail(error, MUSTER_FAILED, "'%s' died: %s", program,
                           strsignal(WTERMSIG(end)));
    return end == 0 ? MUSTER_OK : muster_fail(error, MUSTER_INVALID, "'%s' failed", program);
}
