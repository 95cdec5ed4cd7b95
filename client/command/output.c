#include "client/command/output.h"

#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

#include "base/memory.h"
#include "client/results/summary.h"
#include "client/results/text.h"

void output_text(FILE *stream, const char *format, ...)
{
    char *text = NULL;
    va_list values;
    va_start(values, format);
    int length = vasprintf(&text, format, values);
    va_end(values);
    if (length < 0)
        return;
    char *shown = text_printable(text);
    fputs(shown, stream);
    free(shown);
    free(text);
}

void output_bytes(const char *bytes, size_t size)
{
    char *copy = memcpy(muster_alloc(size + 1, 1), bytes, size);
    for (char *part = copy; part <= copy + size;) {
        char *end = strchrnul(part, '\n'), separator = *end;
        *end = '\0';
        output_text(stdout, "%s", part);
        if (end < copy + size)
            printf("\\x%02x", separator);
        part = end + 1;
    }
    free(copy);
}

int output_width(const char *name)
{
    static locale_t utf8; /* Names are UTF-8, whatever the user's locale. */
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);
    size_t size = strlen(name);
    wchar_t *wide = MUSTER_NEW(wchar_t, size + 1);
    int width = mbstowcs(wide, name, size) == (size_t)-1 ? -1 : wcswidth(wide, size);
    free(wide);
    uselocale(before);
    return width < 0 ? (int)size : width;
}

void output_field(const char *text, int width)
{
    output_bytes(text, strlen(text));
    int spare = width ? width - output_width(text) : 0;
    printf("%*s", spare > 0 ? spare : 0, "");
}

void output_json(json_t *value)
{
    json_dumpf(value, stdout, JSON_STYLE);
    putchar('\n');
    json_decref(value);
}

muster_status output_flush(muster_error *error)
{
    static bool reader_gone;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return MUSTER_OK;
    reader_gone |= errno == EPIPE;
    if (reader_gone)
        return MUSTER_OK;
    return muster_fail(error, MUSTER_FAILED, "cannot write to standard output: %s",
                       strerror(errno));
}

bool output_is_abandoned(void)
{
    struct pollfd out = {.fd = STDOUT_FILENO};
    return ferror(stdout) || (poll(&out, 1, 0) > 0 && (out.revents & (POLLERR | POLLHUP)));
}

json_t *json_text_or_null(const char *text)
{
    return *text ? json_string(text) : json_null();
}

json_t *json_date(int64_t date_ms)
{
    int64_t part_ms = (date_ms % 1000 + 1000) % 1000;
    time_t seconds = date_ms / 1000 - (date_ms % 1000 < 0);
    struct tm date;
    char text[48];
    if (!date_ms || !gmtime_r(&seconds, &date) || !strftime(text, sizeof text, "%FT%T", &date))
        return json_null();
    return json_sprintf("%s.%03dZ", text, (int)part_ms);
}
