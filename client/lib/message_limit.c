#include "client/lib/message_limit.h"

#include "base/limit.h"
#include "client/lib/client.h"
#include "client/lib/exchange.h"

size_t message_limit(muster_client *client)
{
    size_t mebibytes = muster_limit_specs[MUSTER_LIMIT_MESSAGE_MIB].usual;
    exchange talk = PLATFORM_QUERY;
    muster_arena arena = {0};
    if (!client->question && exchange_ask(client, &talk, &arena, NULL) == MUSTER_OK &&
        talk.reply->platform->message_mib > 0)
        mebibytes = talk.reply->platform->message_mib;
    muster_arena_release(&arena);
    return mebibytes << 20;
}

muster_status message_limit_check(muster_client *client, size_t size, muster_error *error)
{
    if (size <= MESSAGE_LIMIT_LEAST)
        return MUSTER_OK;
    const size_t limit = message_limit(client);
    if (size > limit)
        return muster_fail(error, MUSTER_INVALID,
                           "the message has %zu bytes, over " MESSAGE_LIMIT_FORMAT
                           "; send it in parts",
                           size, limit >> 20);
    return MUSTER_OK;
}
