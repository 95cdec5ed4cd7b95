/* Single fields of packed protobuf. protobuf-c only takes whole messages, and mail needs less:
 * to work through a large envelope bit by bit, and to add to a message that is packed already.
 * All is inline, since each message takes dozens of these steps, of a few instructions each. */
#ifndef MUSTER_PROTO_FIELDS_H
#define MUSTER_PROTO_FIELDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* As in acl.proto. */
enum {
    MUSTER_FIELD_VERSION = 1,
    MUSTER_FIELD_MESSAGES = 2,
    MUSTER_FIELD_TAKEN = 3,
    MUSTER_FIELD_UNDELIVERED = 4,
    MUSTER_FIELD_SESSION = 6,

    MUSTER_FIELD_PERFORMATIVE = 1,
    MUSTER_FIELD_SENDER = 2,
    MUSTER_FIELD_RECEIVERS = 3,
    MUSTER_FIELD_CONTENT = 5,
    MUSTER_FIELD_LANGUAGE = 6, /* From here to in_reply_to, all are strings. */
    MUSTER_FIELD_PROTOCOL = 9,
    MUSTER_FIELD_CONVERSATION_ID = 10,
    MUSTER_FIELD_REPLY_WITH = 11,
    MUSTER_FIELD_IN_REPLY_TO = 12,
    MUSTER_FIELD_REPLY_BY_MS = 13,
    MUSTER_FIELD_DELIVERED_TO = 16,
    MUSTER_FIELD_SERIAL = 17,

    MUSTER_FIELD_NAME = 1, /* Of an AgentId. */
};

typedef struct {
    const uint8_t *at, *end;
} muster_span;

typedef struct {
    uint64_t id;
    enum { MUSTER_WIRE_NUMBER, MUSTER_WIRE_BYTES, MUSTER_WIRE_FIXED } type;
    uint64_t number;
    muster_span bytes;
} muster_wire_field;

/* The low bits of a tag. */
enum {
    MUSTER_TAG_VARINT = 0,
    MUSTER_TAG_FIXED_64 = 1,
    MUSTER_TAG_DELIMITED = 2,
    MUSTER_TAG_FIXED_32 = 5,
    MUSTER_TAG_TYPE_BITS = 3,
};

/* ---- Reading: false if `from` is empty or malformed; otherwise these move it on ---- */

static inline bool muster_wire_read_varint(muster_span *from, uint64_t *number)
{
    if (from->at < from->end && *from->at < 0x80) {
        *number = *from->at++;
        return true;
    }
    uint64_t sum = 0;
    const uint8_t *at = from->at;
    for (int shift = 0; at < from->end && shift < 64; shift += 7) {
        if (shift == 63 && *at > 1) /* Beyond 64 bits, which parsers disagree about. */
            return false;
        sum |= (uint64_t)(*at & 0x7F) << shift;
        if (*at++ < 0x80) {
            from->at = at;
            *number = sum;
            return true;
        }
    }
    return false;
}

__attribute__((always_inline)) static inline bool muster_wire_read_field(muster_span *from,
                                                                         muster_wire_field *field)
{
    muster_span rest = *from;
    uint64_t tag = 0, size = 0;
    if (!muster_wire_read_varint(&rest, &tag) || tag >> MUSTER_TAG_TYPE_BITS == 0)
        return false;
    *field = (muster_wire_field){.id = tag >> MUSTER_TAG_TYPE_BITS};
    const uint64_t type = tag % (1 << MUSTER_TAG_TYPE_BITS);
    bool sound = false;
    if (type == MUSTER_TAG_DELIMITED) {
        field->type = MUSTER_WIRE_BYTES;
        sound = muster_wire_read_varint(&rest, &size);
    } else if (type == MUSTER_TAG_VARINT) {
        field->type = MUSTER_WIRE_NUMBER;
        sound = muster_wire_read_varint(&rest, &field->number);
    } else if (type == MUSTER_TAG_FIXED_32 || type == MUSTER_TAG_FIXED_64) {
        field->type = MUSTER_WIRE_FIXED;
        size = type == MUSTER_TAG_FIXED_32 ? 4 : 8;
        sound = true;
    }
    if (!sound || size > (uint64_t)(rest.end - rest.at))
        return false;
    field->bytes = (muster_span){rest.at, rest.at + size};
    from->at = field->bytes.end;
    return true;
}

/* Whether all bytes are from 1 to 127, as in most text, which then needs no closer look. */
static inline bool muster_wire_is_ascii(const void *text, size_t size)
{
    const uint64_t ones = 0x0101010101010101u;
    const uint8_t *bytes = text;
    uint64_t bits = 0, word = 0;
    if (size < sizeof word) {
        for (size_t at = 0; at < size; at++)
            bits |= bytes[at] | (bytes[at] - 1u);
    } else {
        for (size_t at = 0, last = size - sizeof word; at < size; at += sizeof word) {
            memcpy(&word, bytes + (at < last ? at : last), sizeof word);
            bits |= word | (word - ones);
        }
    }
    return !(bits & ones << 7);
}

/* ---- Writing: these return where they ended ---- */

static inline uint8_t *muster_wire_write_varint(uint8_t *out, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *out++ = (uint8_t)(number | 0x80);
    *out++ = (uint8_t)number;
    return out;
}

static inline uint8_t *muster_wire_write_number(uint8_t *out, unsigned id, uint64_t number)
{
    out = muster_wire_write_varint(out, id << MUSTER_TAG_TYPE_BITS | MUSTER_TAG_VARINT);
    return muster_wire_write_varint(out, number);
}

static inline uint8_t *muster_wire_write_head(uint8_t *out, unsigned id, size_t size)
{
    out = muster_wire_write_varint(out, id << MUSTER_TAG_TYPE_BITS | MUSTER_TAG_DELIMITED);
    return muster_wire_write_varint(out, size);
}

/* ---- Measuring ---- */

static inline size_t muster_wire_varint_size(uint64_t number)
{
    return number < 0x80 ? 1 : (size_t)(63 - __builtin_clzll(number)) / 7 + 1;
}

/* Of a field with this number; or of the head of one with this many bytes. */
static inline size_t muster_wire_size(unsigned id, uint64_t number)
{
    return muster_wire_varint_size(id << MUSTER_TAG_TYPE_BITS) + muster_wire_varint_size(number);
}

#endif
