#include "tests/fuzz/notation.h"

#include <ctype.h>
#include <string.h>

#include "proto/fields.h"

enum { DEEPEST = 16, HEAD_BYTES = 20, DOUBLE_TYPE = 1 };

static void add_field(muster_buffer *out, unsigned id, const char *bytes, size_t size)
{
    uint8_t head[HEAD_BYTES];
    muster_buffer_add_bytes(out, head, (size_t)(muster_wire_write_head(head, id, size) - head));
    muster_buffer_add_bytes(out, bytes, size);
}

static void add_number(muster_buffer *out, unsigned id, uint64_t number)
{
    uint8_t field[HEAD_BYTES];
    muster_buffer_add_bytes(out, field,
                            (size_t)(muster_wire_write_number(field, id, number) - field));
}

static void add_double(muster_buffer *out, unsigned id, double number)
{
    if (id > 0)
        muster_buffer_add_bytes(out, &(uint8_t){(uint8_t)(id << 3 | DOUBLE_TYPE)}, 1);
    muster_buffer_add_bytes(out, &number, sizeof number);
}

/* Returns where it stopped: after the closing brace, or at the end. */
static char *pack_fields(char *at, const char *end, int depth, muster_buffer *out)
{
    while (at < end) {
        const unsigned id = isdigit((unsigned char)*at) ? strtoul(at, &at, 10) % (1u << 28) : 0;
        if (at == end)
            break;
        const char sign = *at++;
        if (sign == '}' && depth > 0)
            break;
        if (sign == ':') {
            add_number(out, id, strtoull(at, &at, 10));
        } else if (sign == '=') {
            add_double(out, id, strtod(at, &at));
        } else if (sign == '{' && depth < DEEPEST) {
            muster_buffer inner = {0};
            at = pack_fields(at, end, depth + 1, &inner);
            add_field(out, id, inner.items, inner.count);
            free(inner.items);
        } else if (sign == '"' || sign == '<') {
            const char *close = memchr(at, sign == '"' ? '"' : '>', (size_t)(end - at));
            const size_t size = (size_t)((close ? close : end) - at);
            if (sign == '"')
                add_field(out, id, at, size);
            else
                muster_buffer_add_bytes(out, at, size);
            at += size + (close != NULL);
        }
    }
    return at;
}

void notation_pack(const char *text, const char *end, muster_buffer *out)
{
    pack_fields((char *)text, end, 0, out);
}
