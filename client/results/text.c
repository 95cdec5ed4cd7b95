#include "client/results/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "base/memory.h"

char *text_format(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *text = muster_alloc(size, 1);
    va_start(values, format);
    vsnprintf(text, size, format, values);
    va_end(values);
    return text;
}

/* Like the rest of the program, these abort when memory is exhausted. */
FILE *text_stream_open(text_stream *stream)
{
    stream->out = open_memstream(&stream->text, &stream->size);
    if (!stream->out)
        abort();
    return stream->out;
}

char *text_stream_close(text_stream *stream)
{
    if (ferror(stream->out) || fclose(stream->out) != 0 || !stream->text)
        abort();
    return stream->text;
}

char *text_path(const char *folder, const char *name)
{
    return text_format("%s%s%s", folder, *folder && folder[strlen(folder) - 1] == '/' ? "" : "/",
                       name);
}

/* The length of the printable UTF-8 character at `text`, or 0 if there is none. */
static size_t printable_length(const unsigned char *text)
{
    static const uint32_t least_code[] = {[2] = 0xA0, [3] = 0x800, [4] = 0x10000};
    if (*text < 0x80)
        return *text == '\n' || (*text >= ' ' && *text != 0x7F);
    if (*text < 0xC0 || *text >= 0xF8)
        return 0;
    size_t length = 2 + (*text >= 0xE0) + (*text >= 0xF0);
    uint32_t code = *text & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3F);
    }
    if (code < least_code[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return 0;
    return length;
}

char *text_printable(const char *text)
{
    enum { ESCAPE_LENGTH = 4 };
    char *copy = muster_alloc(strlen(text) + 1, ESCAPE_LENGTH), *end = copy;
    while (*text) {
        size_t length = printable_length((const unsigned char *)text);
        if (length)
            end = mempcpy(end, text, length);
        else
            end += snprintf(end, ESCAPE_LENGTH + 1, "\\x%02x", (unsigned char)*text);
        text += length ? length : 1;
    }
    return copy;
}

void text_write_html(FILE *out, const char *text)
{
    char *printable = text_printable(text);
    for (const char *next = printable; *next; next++) {
        if (strchr("<>&\"'", *next))
            fprintf(out, "&#%d;", *next);
        else
            fputc(*next, out);
    }
    free(printable);
}

char *text_csv_field(const char *text)
{
    char *printable = text_printable(text);
    char *field = muster_alloc(strlen(printable) + 2, 2), *end = field;
    /* Some spreadsheets split at semicolons too, and skip spaces before a formula. */
    char first = printable[strspn(printable, " \n")];
    const char *quote = strpbrk(printable, ",;\"\n") ? "\"" : "";
    end = stpcpy(end, quote);
    if (first && strchr("=+-@", first))
        *end++ = '\'';
    for (const char *next = printable; *next; next++) {
        if (*next == '"')
            *end++ = '"';
        *end++ = *next;
    }
    *end = *quote;
    free(printable);
    return field;
}

void text_write_csv(FILE *out, const char *text)
{
    char *field = text_csv_field(text);
    fputs(field, out);
    free(field);
}

number_text text_count(uint64_t count)
{
    char digits[NUMBER_TEXT_SIZE];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    number_text grouped = {""};
    char *end = grouped.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits[i];
    }
    return grouped;
}

char *text_put_number(char *out, double value, int decimals)
{
    static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    uint64_t units = (uint64_t)llrint(fmin(fabs(value), 1e12) * scales[decimals]);
    if (value < 0 && units)
        *out++ = '-';
    for (; decimals > 0 && units % 10 == 0; decimals--)
        units /= 10;

    char digits[NUMBER_TEXT_SIZE];
    int count = 0;
    do {
        digits[count++] = (char)('0' + units % 10);
        units /= 10;
    } while (units || count <= decimals);
    while (count > 0) {
        if (count == decimals)
            *out++ = '.';
        *out++ = digits[--count];
    }
    return out;
}

number_text text_number(double value, int decimals)
{
    number_text number = {""};
    text_put_number(number.text, value, decimals);
    return number;
}
