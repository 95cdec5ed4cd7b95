/* A POST from another platform: its Content-Type on a line, and then the body. What is read is fit
 * for the bus, and comes back from the writer. */
#include <string.h>

#include "proto/fipa/parcel.h"
#include "tests/fuzz/messages.h"

static void go_abroad(Muster__AgentId **agents, size_t count, muster_arena *arena)
{
    for (size_t i = 0; i < count; i++)
        agents[i] = muster_agent_id_abroad(agents[i], &fuzz_home, arena);
}

static void pass_on(Muster__Message *message, Muster__AgentId *receiver, muster_arena *arena)
{
    muster_buffer out = {0};
    muster_content_type type;
    muster_parcel again;
    muster_error error;
    if (muster_parcel_write(&out, message, receiver, &fuzz_home, &type, &error) == MUSTER_OK) {
        EXPECT_OK(muster_parcel_read(type.text, out.items, out.count, arena, &again, &error));
        go_abroad(&message->sender, 1, arena);
        go_abroad(message->receivers, message->n_receivers, arena);
        go_abroad(message->reply_to, message->n_reply_to, arena);
        respell_as_written(message, arena);
        expect_same(&message->base, &again.message->base, out.items, arena);
        EXPECT_OF(out.items, again.envelope.n_intended == 1);
    }
    free(out.items);
}

bool fuzz_mtp(const char *bytes, size_t size)
{
    const char *line_end = memchr(bytes, '\n', size);
    if (!line_end)
        return false;
    muster_arena arena = {0};
    size_t line = (size_t)(line_end - bytes);
    const char *type = muster_piece_bytes(&arena, bytes, line);
    muster_parcel parcel;
    muster_error error;
    bool accepted = muster_parcel_read(type, line_end + 1, size - line - 1, &arena, &parcel,
                                       &error) == MUSTER_OK;
    if (accepted) {
        expect_fit_for_the_bus(&parcel.message->base, &arena);
        for (size_t i = 0; i < parcel.envelope.n_intended; i++)
            expect_fit_for_the_bus(&parcel.envelope.intended[i]->base, &arena);
        pass_on(parcel.message, parcel.envelope.intended[0], &arena);
    }
    muster_arena_release(&arena);
    return accepted;
}
