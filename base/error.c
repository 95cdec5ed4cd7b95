#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text/utf8.h"

/* A message that was cut short must still be UTF-8, since it travels in protobuf and JSON. */
static void drop_last_character(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && (text[length - 1] & 0xC0) == 0x80)
        length--;
    text[length > 0 ? length - 1 : 0] = '\0';
}

/* A message is one line, though the text that it quotes may hold U+2028 or U+2029. */
static void blank_line_separators(char *text)
{
    for (; (text = strstr(text, "\xE2\x80")); text++)
        if (text[2] == '\xA8' || text[2] == '\xA9')
            memset(text, ' ', 3);
}

void muster_error_write(muster_error *error, muster_source source, const char *format, ...)
{
    if (!error)
        return;

    /* A separate buffer lets the arguments quote the error's earlier message. */
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    blank_line_separators(cause);

    char line[16] = "";
    if (source.file && source.line > 0)
        snprintf(line, sizeof line, ":%d", source.line);
    int length = snprintf(error->message, sizeof error->message, "%s%s%s%s",
                          source.file ? source.file : "", line, source.file ? ": " : "", cause);
    if (length >= (int)sizeof error->message - 1)
        drop_last_character(error->message);
    muster_utf8_repair(error->message); /* A library's words may quote half a character. */
}
