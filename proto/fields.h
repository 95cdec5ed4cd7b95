/* Single fields of packed protobuf. protobuf-c only takes whole messages, and mail needs less:
 * to work through a large envelope bit by bit, and to add to a message that is packed already. */
#ifndef MUSTER_PROTO_FIELDS_H
#define MUSTER_PROTO_FIELDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

/* These move `from` on. False if it is empty or malformed; they then leave it as it was. */
bool muster_wire_read_varint(muster_span *from, uint64_t *number);
bool muster_wire_read_field(muster_span *from, muster_wire_field *field);

/* Of a field with this number; or of the head of one with this many bytes. */
size_t muster_wire_size(unsigned id, uint64_t number);
/* These return where they ended. */
uint8_t *muster_wire_write_number(uint8_t *out, unsigned id, uint64_t number);
uint8_t *muster_wire_write_head(uint8_t *out, unsigned id, size_t size);

#endif
