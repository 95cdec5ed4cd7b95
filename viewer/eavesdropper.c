#include "viewer/eavesdropper.h"

#include <pthread.h>

#include <muster/muster.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/text/utf8.h"
#include "client/contents/contents.h"

enum { KEPT_MESSAGES = 500, MOST_RECEIVERS = 16, MOST_TEXT_BYTES = 2000 };
static const double LINGER_S = 5, LOOK_UP_S = 0.5;

struct eavesdropper {
    viewer_contact contact;
    muster_client *client; /* These two are the thread's, while it listens. */
    muster_conversation *feed;
    pthread_t thread;
    bool has_thread;

    pthread_mutex_t lock; /* Guards what follows, and the starting of the thread. */
    bool listening;
    double asked_s;
    uint64_t last, missed;
    json_t *kept[KEPT_MESSAGES]; /* By serial, round and round. */
};

muster_status eavesdropper_create(viewer_contact contact, eavesdropper **made, muster_error *error)
{
    eavesdropper *self = *made = MUSTER_NEW(eavesdropper, 1);
    self->contact = contact;
    pthread_mutex_init(&self->lock, NULL);
    return muster_client_create(&self->client, error);
}

void eavesdropper_interrupt(eavesdropper *self)
{
    if (self && self->client)
        muster_interrupt(self->client);
}

static void join(eavesdropper *self)
{
    if (self->has_thread)
        pthread_join(self->thread, NULL);
    self->has_thread = false;
}

void eavesdropper_destroy(eavesdropper *self)
{
    if (!self)
        return;
    join(self);
    muster_client_destroy(self->client);
    for (size_t i = 0; i < KEPT_MESSAGES; i++)
        json_decref(self->kept[i]);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static json_t *cut_short(const char *text)
{
    char start[MOST_TEXT_BYTES + 1];
    snprintf(start, sizeof start, "%.*s", MOST_TEXT_BYTES, text);
    muster_utf8_repair(start);
    return json_string(start);
}

static json_t *content_of(const muster_message *message)
{
    if (strlen(message->content) == message->content_size && muster_utf8_valid(message->content) &&
        strcmp(message->language, "protobuf") != 0)
        return cut_short(message->content);
    json_t *decoded = content_decode(message);
    char *text = decoded ? json_dumps(decoded, JSON_REAL_PRECISION(10)) : NULL;
    json_t *content = text ? cut_short(text) : json_sprintf("(%zu bytes)", message->content_size);
    free(text);
    json_decref(decoded);
    return content;
}

static json_t *describe(const muster_sniffed *sniffed)
{
    const muster_message *message = sniffed->message;
    json_t *receivers = json_array();
    for (size_t i = 0; i < message->receiver_count && i < MOST_RECEIVERS; i++)
        json_array_append_new(receivers, cut_short(message->receivers[i].name));
    if (message->receiver_count > MOST_RECEIVERS)
        json_array_append_new(receivers,
                              json_sprintf("(%zu more)", message->receiver_count - MOST_RECEIVERS));
    return json_pack("{sI ss so so so so so}", "time_ms", (json_int_t)sniffed->time_ms,
                     "performative", muster_performative_name(message->performative), "sender",
                     cut_short(message->sender.name), "receivers", receivers, "protocol",
                     cut_short(message->protocol), "conversation_id",
                     cut_short(message->conversation_id), "content", content_of(message));
}

/* The operator's questions and their answers would drown the rest: the page asks many itself. */
static bool is_of_interest(const muster_message *message)
{
    if (!message || message->receiver_count == 0)
        return false;
    return *message->sender.name || message->performative == MUSTER_REQUEST;
}

static void keep(eavesdropper *self, const muster_sniffed *sniffed)
{
    json_t *told = is_of_interest(sniffed->message) ? describe(sniffed) : NULL;
    pthread_mutex_lock(&self->lock);
    self->missed += sniffed->missed;
    if (told) {
        json_object_set_new(told, "serial", json_integer((json_int_t)++self->last));
        json_decref(self->kept[self->last % KEPT_MESSAGES]);
        self->kept[self->last % KEPT_MESSAGES] = told;
    }
    pthread_mutex_unlock(&self->lock);
}

static bool goes_on(eavesdropper *self, bool can)
{
    pthread_mutex_lock(&self->lock);
    const bool listening = self->listening = can && muster_clock_s() < self->asked_s + LINGER_S;
    pthread_mutex_unlock(&self->lock);
    return listening;
}

static void *listen_in(void *context)
{
    eavesdropper *self = context;
    for (bool can = true; goes_on(self, can);) {
        const muster_message *news = NULL;
        const muster_status status = muster_conversation_next(self->feed, LOOK_UP_S, &news, NULL);
        const muster_sniffed *sniffed = news && news->notice ? news->notice->sniffed : NULL;
        if (sniffed)
            keep(self, sniffed);
        can = sniffed || status == MUSTER_TIMEOUT;
        muster_free(news);
    }
    muster_conversation_close(self->feed);
    return NULL;
}

static muster_status begin(eavesdropper *self, muster_error *error)
{
    join(self);
    MUSTER_TRY(contact_connect(self->contact, self->client, error));
    MUSTER_TRY(muster_sniff(self->client, NULL, 0, &self->feed, error));
    self->listening = self->has_thread = pthread_create(&self->thread, NULL, listen_in, self) == 0;
    if (self->listening)
        return MUSTER_OK;
    muster_conversation_close(self->feed);
    return muster_fail(error, MUSTER_FAILED, "cannot start a thread to listen to the platform");
}

static json_t *list_after(const eavesdropper *self, uint64_t after)
{
    const uint64_t forgotten = self->last > KEPT_MESSAGES ? self->last - KEPT_MESSAGES : 0;
    const uint64_t skipped = forgotten > after ? forgotten - after : 0;
    json_t *messages = json_array();
    for (uint64_t serial = after + skipped; serial++ < self->last;)
        json_array_append_new(messages, json_deep_copy(self->kept[serial % KEPT_MESSAGES]));
    return json_pack("{sI sI so}", "last", (json_int_t)self->last, "missed",
                     (json_int_t)skipped + (json_int_t)self->missed, "messages", messages);
}

muster_status eavesdropper_tell(eavesdropper *self, uint64_t after, json_t **news,
                                muster_error *error)
{
    pthread_mutex_lock(&self->lock);
    const muster_status status = self->listening ? MUSTER_OK : begin(self, error);
    self->asked_s = muster_clock_s();
    if (status == MUSTER_OK) {
        *news = list_after(self, after);
        self->missed = 0;
    }
    pthread_mutex_unlock(&self->lock);
    return status;
}
