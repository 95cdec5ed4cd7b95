#include "tests/fuzz/messages.h"

#include <string.h>

#include "proto/fipa/date.h"
#include "proto/wire.h"

const muster_home fuzz_home = {"home", "http://127.0.0.1:7778/acc"};

void expect_fit_for_the_bus(const ProtobufCMessage *message, muster_arena *arena)
{
    muster_error error;
    ProtobufCBinaryData packed = muster_piece_pack(arena, message);
    EXPECT_OF(error.message,
              muster_unpack(message->descriptor, packed.data, packed.len, arena, &error));
}

void expect_same(const ProtobufCMessage *a, const ProtobufCMessage *b, const char *written,
                 muster_arena *arena)
{
    ProtobufCBinaryData one = muster_piece_pack(arena, a), other = muster_piece_pack(arena, b);
    EXPECT_OF(written, one.len == other.len && memcmp(one.data, other.data, one.len) == 0);
}

static void respell_extensions(Muster__Extension **extensions, size_t *count, muster_arena *arena)
{
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        const char *name = extensions[i]->name;
        if (!muster_term_is_plain(name))
            continue;
        muster_buffer marked = {0};
        muster_buffer_add(&marked, strncasecmp(name, "X-", 2) == 0 && name[2] ? "" : "X-");
        muster_buffer_add(&marked, name);
        extensions[i]->name = muster_buffer_settle(&marked, arena);
        extensions[kept++] = extensions[i];
    }
    *count = kept;
}

void respell_agent_as_written(Muster__AgentId *agent, muster_arena *arena)
{
    if (agent)
        respell_extensions(agent->extensions, &agent->n_extensions, arena);
}

void respell_as_written(Muster__Message *message, muster_arena *arena)
{
    respell_extensions(message->extensions, &message->n_extensions, arena);
    respell_agent_as_written(message->sender, arena);
    for (size_t i = 0; i < message->n_receivers; i++)
        respell_agent_as_written(message->receivers[i], arena);
    for (size_t i = 0; i < message->n_reply_to; i++)
        respell_agent_as_written(message->reply_to[i], arena);
    if (message->reply_by_ms < 0)
        message->reply_by_ms = 0;
    if (message->reply_by_ms > MUSTER_LAST_DATE_MS)
        message->reply_by_ms = MUSTER_LAST_DATE_MS;
}
