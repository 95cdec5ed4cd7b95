/* Packing and unpacking the messages of this folder's .proto files. Unpack only through here:
 * protobuf-c alone would take any amount of memory, and accept strings that are not text.
 * Nothing here aborts, since libmuster links it. */
#ifndef MUSTER_PROTO_WIRE_H
#define MUSTER_PROTO_WIRE_H

#include "acl.pb-c.h"
#include "base/error.h"
#include "ontology.pb-c.h"
#include "proto/arena.h"

#define MUSTER_LANGUAGE "protobuf"
#define MUSTER_ONTOLOGY "muster"
#define MUSTER_AMS "ams"
#define MUSTER_DF "df"
/* The viewer's many looks, and their answers, are in this conversation; sniffers are spared them.
 */
#define MUSTER_VIEWER_CONVERSATION "muster-viewer"
/* That of the notices of removal, to a connection with a session, when its lease has run out. */
#define MUSTER_LEASE_CONVERSATION "muster-lease"
/* musterd's line on standard output is this, its endpoint and a newline. */
#define MUSTER_READY_PREFIX "musterd ready on "

enum {
    MUSTER_PROTOCOL_VERSION = 1,
    MUSTER_MAX_TOPIC_BYTES = 256,
    MUSTER_REQUEST_ID_BYTES = 16,
    MUSTER_SESSION_BYTES = 16,
    MUSTER_TIMELINE_HEAD = 4,         /* The counts in a row that come before the sites'. */
    MUSTER_MAX_PATH_POINTS = 1000000, /* In the answer to a query for paths. */
};

/* Returns a message of `type` that lives in the arena and does not point into `bytes`. Returns
 * NULL, and says why, if the bytes are malformed, hold a string with NUL or bad UTF-8, or would
 * take over 32 MiB more than their own size. */
void *muster_unpack(const ProtobufCMessageDescriptor *type, const void *bytes, size_t size,
                    muster_arena *arena, muster_error *error);

/* Release `data` with free(). It is NULL only if memory ran out. */
ProtobufCBinaryData muster_pack(const ProtobufCMessage *message);

/* Writes the topic to subscribe to, and returns its size: 0 if the names are too long. */
size_t muster_topic_pack(const Muster__Watch *watch, uint8_t topic[MUSTER_MAX_TOPIC_BYTES]);
/* NULL if it is not a topic. */
Muster__Watch *muster_topic_unpack(const uint8_t *topic, size_t size, muster_arena *arena);

#endif
