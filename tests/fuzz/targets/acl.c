/* An ACL message as a string. What is read is fit for the bus, and comes back from the writer. */
#include "proto/fipa/acl.h"

#include "tests/fuzz/messages.h"

static bool read_and_write(const char *bytes, size_t size, muster_counting counting,
                           muster_arena *arena)
{
    muster_error error;
    Muster__Message *message, *again;
    if (muster_acl_read(bytes, size, counting, arena, &message, &error) != MUSTER_OK)
        return false;
    expect_fit_for_the_bus(&message->base, arena);

    muster_buffer out = {0};
    if (muster_acl_write(&out, message, &error) == MUSTER_OK) {
        EXPECT_OK(muster_acl_read(out.items, out.count, counting, arena, &again, &error));
        respell_as_written(message, arena);
        expect_same(&message->base, &again->base, out.items, arena);
    }
    free(out.items);
    return true;
}

bool fuzz_acl(const char *bytes, size_t size)
{
    muster_arena arena = {0};
    bool accepted = read_and_write(bytes, size, MUSTER_COUNT_EITHER, &arena);
    accepted |= read_and_write(bytes, size, MUSTER_COUNT_UNITS, &arena);
    muster_arena_release(&arena);
    return accepted;
}
