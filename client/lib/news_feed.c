#include "client/lib/news_feed.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/lib/client.h"
#include "client/lib/mail/incoming.h"

enum { MAX_KEPT_BYTES = 64 << 20 };

/* A packed reply. */
struct news {
    struct news *newer;
    size_t size;
    bool is_agree;
    uint8_t bytes[];
};

static muster_status fell_behind(muster_error *error)
{
    return muster_fail(error, MUSTER_FAILED,
                       "the subscription has lost news, since too much was left unread; "
                       "subscribe again, and take its news sooner");
}

static void drop_oldest(news_feed *self)
{
    struct news *oldest = self->oldest;
    self->oldest = oldest->newer;
    self->kept_bytes -= sizeof *oldest + oldest->size;
    free(oldest);
}

static void drop_all(news_feed *self)
{
    while (self->oldest)
        drop_oldest(self);
}

static muster_status keep(news_feed *self, ProtobufCBinaryData content, bool is_agree)
{
    if (self->keeps_only_latest && is_agree)
        return MUSTER_OK;
    if (self->keeps_only_latest)
        drop_all(self);
    if (self->kept_bytes > MAX_KEPT_BYTES)
        return fell_behind(&self->cause);
    struct news *news = malloc(sizeof *news + content.len);
    if (!news)
        return out_of_memory(&self->cause);
    *news = (struct news){.size = content.len, .is_agree = is_agree};
    if (content.len > 0)
        memcpy(news->bytes, content.data, content.len);
    *(self->oldest ? &self->newest->newer : &self->oldest) = news;
    self->newest = news;
    self->kept_bytes += sizeof *news + news->size;
    return MUSTER_OK;
}

static muster_status read_failure(ProtobufCBinaryData content, muster_error *cause)
{
    muster_arena arena = {0};
    const Muster__Reply *reply =
        muster_unpack(&muster__reply__descriptor, content.data, content.len, &arena, cause);
    muster_status status = reply && reply->body_case == BODY(FAILURE)
                               ? exchange_failure(reply->failure, cause)
                               : bad_reply(cause);
    muster_arena_release(&arena);
    return status;
}

bool news_feeds_claim(muster_client *client, const Muster__Message *message)
{
    news_feed *self = client->news_feeds;
    while (self && strcmp(self->conversation, message->conversation_id) != 0)
        self = self->next;
    const bool is_agree = message->performative == MUSTER__PERFORMATIVE__AGREE;
    if (self && self->end == MUSTER_OK && (self->request.data || !is_agree))
        self->end = is_agree || message->performative == MUSTER__PERFORMATIVE__INFORM
                        ? keep(self, message->content, is_agree)
                        : read_failure(message->content, &self->cause);
    return self != NULL;
}

void news_feeds_note_loss(muster_client *client)
{
    for (news_feed *self = client->news_feeds; self; self = self->next)
        if (self->end == MUSTER_OK)
            self->end = fell_behind(&self->cause);
}

muster_status news_feed_break_off(news_feed *self, muster_error *error)
{
    drop_all(self);
    self->end = fell_behind(&self->cause);
    return fell_behind(error);
}

muster_status news_feed_open(news_feed *self, muster_client *client, exchange *talk,
                             muster_arena *arena, muster_error *error)
{
    MUSTER_TRY(exchange_check_name("a world", talk->to, error));
    if (!(self->world = strdup(talk->to)))
        return out_of_memory(error);
    self->client = client;
    self->connection = client->connections;
    self->next = client->news_feeds;
    client->news_feeds = self;
    /* No world's name has a dot, so this is not the conversation about its runs. */
    snprintf(self->conversation, sizeof self->conversation, "news.%" PRIu64, ++client->serial);
    talk->act = ACT_SUBSCRIBE;
    talk->conversation = self->conversation;
    MUSTER_TRY(exchange_ask(client, talk, arena, error));
    self->request = muster_pack(&talk->request.base);
    return self->request.data ? MUSTER_OK : out_of_memory(error);
}

static bool is_connected(const news_feed *self)
{
    return self->connection == self->client->connections;
}

muster_status news_feeds_renew(muster_client *client, muster_error *error)
{
    for (news_feed *self = client->news_feeds; self; self = self->next) {
        exchange talk = {.to = self->world,
                         .act = ACT_SUBSCRIBE,
                         .conversation = self->conversation,
                         .packed = self->request};
        if (self->request.data && self->end == MUSTER_OK && is_connected(self))
            MUSTER_TRY(exchange_send(client, &talk, OWN_TOKEN, error));
    }
    return MUSTER_OK;
}

void news_feed_close(news_feed *self)
{
    if (!self->client)
        return;
    /* After a loss, the daemon still has it. */
    exchange talk = {.to = self->world, .act = ACT_CANCEL, .conversation = self->conversation};
    self->client->comeback.bars++;
    if (is_connected(self) && (self->end == MUSTER_OK || self->end == MUSTER_FAILED))
        exchange_tell(self->client, &talk, NULL);
    self->client->comeback.bars--;
    news_feed **link = &self->client->news_feeds;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    drop_all(self);
    free(self->request.data);
    free(self->world);
}

static bool has_word(void *context)
{
    const news_feed *self = context;
    return self->oldest || self->end != MUSTER_OK || !is_connected(self);
}

muster_status news_feed_take(news_feed *self, double patience_s, muster_arena *arena,
                             const Muster__Reply **reply, muster_error *error)
{
    MUSTER_TRY(
        incoming_await(self->client, connection_deadline(patience_s), has_word, self, error));
    if (!self->oldest && self->end != MUSTER_OK)
        return muster_fail(error, self->end, "%s", self->cause.message);
    if (!self->oldest)
        return muster_fail(error, MUSTER_UNAVAILABLE, "the subscription ended with its connection");
    *reply = muster_unpack(&muster__reply__descriptor, self->oldest->bytes, self->oldest->size,
                           arena, error);
    self->follows_gap = self->oldest->is_agree;
    drop_oldest(self);
    return *reply ? MUSTER_OK : MUSTER_FAILED;
}
