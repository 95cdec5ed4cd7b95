#include "base/text/utf8.h"

#include <stdint.h>

size_t muster_utf8_size(const char *text, size_t room)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return 0;

    size_t size = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t code = bytes[0] & (0x7Fu >> size);
    for (size_t i = 1; i < size; i++) {
        if (i == room || (bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3Fu);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[size] && code <= 0x10FFFF && !surrogate ? size : 0;
}

bool muster_utf8_valid(const char *text)
{
    while (*text) {
        size_t size = muster_utf8_size(text, SIZE_MAX);
        if (size == 0)
            return false;
        text += size;
    }
    return true;
}

void muster_utf8_repair(char *text)
{
    while (*text) {
        size_t size = muster_utf8_size(text, SIZE_MAX);
        if (size == 0)
            *text++ = '?';
        text += size;
    }
}
