/* A subscription to a world, and the news of it that has not been taken. */
#ifndef MUSTER_LIB_NEWS_FEED_H
#define MUSTER_LIB_NEWS_FEED_H

#include "client/lib/exchange.h"

/* Start zeroed, but for `keeps_only_latest`. */
typedef struct news_feed {
    bool keeps_only_latest, follows_gap;
    muster_client *client;
    struct news_feed *next;
    uint64_t connection;
    char *world;
    char conversation[32];
    ProtobufCBinaryData request; /* Once it is agreed to. */
    struct news *oldest, *newest;
    size_t kept_bytes;
    muster_status end; /* Why there will be no more, once that is so. */
    muster_error cause;
} news_feed;

/* Asks as exchange_ask does, with the request and the world of `talk`. Close it on failure too. */
muster_status news_feed_open(news_feed *self, muster_client *client, exchange *talk,
                             muster_arena *arena, muster_error *error);
void news_feed_close(news_feed *self);

/* Takes the oldest news, and unpacks it into `arena`. A MUSTER_TIMEOUT leaves `error` alone.
 * Unless only the latest is kept, the agree to a renewal comes too, and sets `follows_gap`. */
muster_status news_feed_take(news_feed *self, double patience_s, muster_arena *arena,
                             const Muster__Reply **reply, muster_error *error);

/* Drops what is kept, and ends it with MUSTER_FAILED, since the news before that is missing. */
muster_status news_feed_break_off(news_feed *self, muster_error *error);

/* Whether the message is news for one of the client's subscriptions, which then keeps it. */
bool news_feeds_claim(muster_client *client, const Muster__Message *message);

/* Subscribes them again, on a new link. */
muster_status news_feeds_renew(muster_client *client, muster_error *error);

/* Ends them all: the daemon has dropped answers, and cannot say whose. */
void news_feeds_note_loss(muster_client *client);

#endif
