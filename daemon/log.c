#include "daemon/log.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text/utf8.h"

enum { BURST_LINES = 100, SECONDS_A_LINE = 1, FLUSH_PATIENCE_S = 1 };
enum { QUEUED_LINES = 256, TEXT_BYTES = 1920, LINE_BYTES = TEXT_BYTES + 128 };

_Static_assert(LINE_BYTES <= PIPE_BUF, "a line must reach a pipe in one piece");

static struct {
    pthread_once_t begun;
    bool is_journal, has_writer;

    pthread_mutex_t lock; /* Guards what follows, and the rations. */
    pthread_cond_t changed;
    uint64_t queued, written, dropped;
} book = {.begun = PTHREAD_ONCE_INIT,
          .lock = PTHREAD_MUTEX_INITIALIZER,
          .changed = PTHREAD_COND_INITIALIZER};

static char lines[QUEUED_LINES][LINE_BYTES];

static void write_out(const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        const ssize_t size = write(STDERR_FILENO, text, left);
        if (size > 0)
            text += size, left -= (size_t)size;
        else if (size < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        else
            return;
    }
}

static void *keep_writing(void *unused)
{
    for (;;) {
        pthread_mutex_lock(&book.lock);
        while (book.written == book.queued)
            pthread_cond_wait(&book.changed, &book.lock);
        pthread_mutex_unlock(&book.lock);
        write_out(lines[book.written % QUEUED_LINES]);
        pthread_mutex_lock(&book.lock);
        book.written++;
        pthread_cond_broadcast(&book.changed);
        pthread_mutex_unlock(&book.lock);
    }
    return unused;
}

/* The variable alone does not tell: it is inherited by programs whose output goes elsewhere. */
static bool writes_to_journal(void)
{
    const char *journal = getenv("JOURNAL_STREAM");
    struct stat file;
    if (!journal || fstat(STDERR_FILENO, &file) != 0)
        return false;
    char ours[48];
    snprintf(ours, sizeof ours, "%ju:%ju", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino);
    return strcmp(journal, ours) == 0;
}

static void begin(void)
{
    book.is_journal = writes_to_journal();
    sigset_t all, before; /* Signals are for the main thread. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t writer;
    book.has_writer = pthread_create(&writer, NULL, keep_writing, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (book.has_writer)
        pthread_detach(writer);
}

/* The size of a character that could end a line, drive a terminal or turn text about; or else 0. */
static size_t unruly_size(const unsigned char *c)
{
    if (c[0] < 0x20 || c[0] == 0x7f)
        return 1;
    if (c[0] == 0xc2 && c[1] < 0xa0)
        return 2;
    const bool separates_or_turns =
        c[0] == 0xe2 && ((c[1] == 0x80 && c[2] >= 0xa8 && c[2] <= 0xae) ||
                         (c[1] == 0x81 && c[2] >= 0xa6 && c[2] <= 0xa9));
    return separates_or_turns ? 3 : 0;
}

static void tame(char *text)
{
    muster_utf8_repair(text);
    for (; *text; text++)
        memset(text, '?', unruly_size((const unsigned char *)text));
}

static bool draw(muster_log_ration *ration)
{
    const double now_s = muster_clock_s();
    const double full_at_s = fmax(ration->full_at_s, now_s) + SECONDS_A_LINE;
    if (full_at_s > now_s + BURST_LINES * SECONDS_A_LINE)
        return false;
    ration->full_at_s = full_at_s;
    return true;
}

static void compose(char *line, int priority, const char *text, uint64_t dropped)
{
    /* The journal names the program itself. */
    int size = book.is_journal ? sprintf(line, "<%d>%s", priority, text)
                               : sprintf(line, "musterd: %s", text);
    if (dropped > 0)
        size += sprintf(line + size, " (after %" PRIu64 " such lines that were dropped)", dropped);
    memcpy(line + size, "\n", sizeof "\n");
}

void muster_log_line(muster_log_ration *ration, int priority, const char *format, ...)
{
    const int callers_errno = errno;
    char text[TEXT_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    tame(text);

    pthread_once(&book.begun, begin);
    pthread_mutex_lock(&book.lock);
    if (book.queued - book.written < QUEUED_LINES && draw(ration)) {
        compose(lines[book.queued++ % QUEUED_LINES], priority, text, ration->dropped);
        ration->dropped = 0;
        if (!book.has_writer) /* Then why the daemon cannot start must still be told. */
            write_out(lines[book.written++ % QUEUED_LINES]);
        pthread_cond_broadcast(&book.changed);
    } else {
        ration->dropped++;
        book.dropped++;
    }
    pthread_mutex_unlock(&book.lock);
    errno = callers_errno;
}

void muster_log_flush(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += FLUSH_PATIENCE_S;
    pthread_mutex_lock(&book.lock);
    while (book.written < book.queued)
        if (pthread_cond_clockwait(&book.changed, &book.lock, CLOCK_MONOTONIC, &deadline) != 0)
            break;
    pthread_mutex_unlock(&book.lock);
}

uint64_t muster_log_dropped(void)
{
    pthread_mutex_lock(&book.lock);
    const uint64_t dropped = book.dropped;
    pthread_mutex_unlock(&book.lock);
    return dropped;
}
