#include "base/text/text.h"

#include <iconv.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"
#include "base/text/utf8.h"

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static bool is_utf8(muster_file file)
{
    for (size_t at = 0, length; at < file.size; at += length) {
        length = muster_utf8_size(file.bytes + at, file.size - at);
        if (length == 0)
            return false;
    }
    return true;
}

static bool starts_with(muster_file file, const char *mark)
{
    return file.size >= strlen(mark) && memcmp(file.bytes, mark, strlen(mark)) == 0;
}

/* NULL for UTF-8. UTF-16 without a mark shows by a zero byte in its first, ASCII, character. */
static const char *foreign_encoding(muster_file file)
{
    if (starts_with(file, "\xFF\xFE") || (file.size >= 2 && file.bytes[0] && !file.bytes[1]))
        return "UTF-16LE";
    if (starts_with(file, "\xFE\xFF") || (file.size >= 2 && !file.bytes[0] && file.bytes[1]))
        return "UTF-16BE";
    return is_utf8(file) ? NULL : "WINDOWS-1252";
}

/* The bytes in UTF-8, with room for a terminator, or NULL if they are not in that encoding. */
static char *to_utf8(muster_file file, size_t *size)
{
    const char *encoding = foreign_encoding(file);
    if (!encoding) {
        *size = file.size;
        return muster_resize(muster_copy(file.bytes, file.size, 1), file.size + 1, 1);
    }
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return NULL;
    size_t unread = file.size, room = 3 * file.size;
    char *text = MUSTER_NEW(char, room + 1), *from = (char *)file.bytes, *to = text;
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    *size = (size_t)(to - text);
    if (unread == 0)
        return text;
    free(text);
    return NULL;
}

/* Drops byte order marks and DOS's end mark, ends every line with a line feed alone, and makes
 * plain the no-break spaces that come with text pasted from a page. */
static size_t tidy(char *text, size_t size)
{
    size_t from = 0, to = 0;
    while (size - from >= 3 && memcmp(text + from, "\xEF\xBB\xBF", 3) == 0)
        from += 3;
    if (size > from && text[size - 1] == '\x1A')
        size--;
    for (; from < size; from++) {
        if (to > 0 && text[to - 1] == '\xC2' && text[from] == '\xA0')
            text[to - 1] = ' ';
        else if (text[from] != '\r')
            text[to++] = text[from];
        else if (from + 1 == size || text[from + 1] != '\n')
            text[to++] = '\n';
    }
    text[to] = '\0';
    return to;
}

muster_status muster_text_decode(muster_file file, char **text, muster_error *error)
{
    size_t size = 0;
    char *decoded = to_utf8(file, &size);
    if (!decoded)
        return muster_reject(error, ((muster_source){file.name, 0}),
                             "this is not text in a known encoding; save it as UTF-8 text");
    const char *control = muster_text_find_control(decoded, tidy(decoded, size));
    if (control) {
        muster_source source = {file.name, muster_text_line(decoded, (size_t)(control - decoded))};
        free(decoded);
        return muster_reject(error, source,
                             "this line holds a control character or binary data; "
                             "remove it, or save the file as plain UTF-8 text");
    }
    *text = decoded;
    return MUSTER_OK;
}

const char *muster_text_find_control(const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        bool is_c0 = (byte < ' ' && byte != '\t' && byte != '\n') || byte == 0x7F;
        bool is_c1 = byte == 0xC2 && i + 1 < size && (unsigned char)text[i + 1] < 0xA0;
        if (is_c0 || is_c1)
            return text + i;
    }
    return NULL;
}

int muster_text_line(const char *text, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset && text[i]; i++)
        line += text[i] == '\n';
    return line;
}

size_t muster_text_scan_number(const char *text, double *value)
{
    char *end;
    double number = strtod(text, &end);
    size_t length = (size_t)(end - text);
    /* strtod alone would also take spaces, hexadecimal, "inf" and "nan". */
    if (length == 0 || strspn(text, "+-.0123456789eE") < length || !isfinite(number))
        return 0;
    *value = number;
    return length;
}

bool muster_text_to_number(const char *text, double *value)
{
    size_t length = muster_text_scan_number(text, value);
    return length > 0 && text[length] == '\0';
}

muster_excerpt muster_excerpt_of(const char *text)
{
    muster_excerpt excerpt = {0};
    size_t line = strcspn(text, "\n"), length = strnlen(text, sizeof excerpt.text - sizeof "...");
    const char *control = muster_text_find_control(text, length);
    if (control)
        length = (size_t)(control - text);
    if (line < length)
        length = line;
    while (length > 0 && continues_character(text[length]))
        length--;
    memcpy(excerpt.text, text, length);
    if (length < line)
        memcpy(excerpt.text + length, "...", sizeof "...");
    return excerpt;
}

uint64_t muster_text_hash(const char *text)
{
    uint64_t hash = 0xcbf29ce484222325u;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3u;
    return hash;
}
