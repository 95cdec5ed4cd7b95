#include "viewer/lines.h"

#include <pthread.h>

#include "base/error.h"
#include "base/memory.h"

enum { LINE_COUNT = 4 };

typedef struct {
    muster_client *client;
    bool taken, connected;
} line;

struct viewer_lines {
    viewer_contact contact;
    pthread_mutex_t lock;
    pthread_cond_t freed;
    line all[LINE_COUNT];
};

muster_status lines_create(viewer_contact contact, viewer_lines **lines, muster_error *error)
{
    viewer_lines *made = *lines = MUSTER_NEW(viewer_lines, 1);
    made->contact = contact;
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->freed, NULL);
    for (size_t i = 0; i < LINE_COUNT; i++)
        MUSTER_TRY(muster_client_create(&made->all[i].client, error));
    return MUSTER_OK;
}

void lines_interrupt(viewer_lines *lines)
{
    for (size_t i = 0; lines && i < LINE_COUNT && lines->all[i].client; i++)
        muster_interrupt(lines->all[i].client);
}

void lines_destroy(viewer_lines *lines)
{
    if (!lines)
        return;
    for (size_t i = 0; i < LINE_COUNT; i++)
        muster_client_destroy(lines->all[i].client);
    pthread_cond_destroy(&lines->freed);
    pthread_mutex_destroy(&lines->lock);
    free(lines);
}

static line *find_free(viewer_lines *lines)
{
    for (line *one = lines->all; one < lines->all + LINE_COUNT; one++)
        if (!one->taken)
            return one;
    return NULL;
}

muster_status lines_take(viewer_lines *lines, muster_client **client, muster_error *error)
{
    pthread_mutex_lock(&lines->lock);
    line *one;
    while (!(one = find_free(lines)))
        pthread_cond_wait(&lines->freed, &lines->lock);
    one->taken = true;
    pthread_mutex_unlock(&lines->lock);

    const muster_status status =
        one->connected ? MUSTER_OK : contact_connect(lines->contact, one->client, error);
    if (status == MUSTER_OK)
        *client = one->client;
    else
        lines_give_back(lines, one->client, MUSTER_UNAVAILABLE);
    return status;
}

void lines_give_back(viewer_lines *lines, muster_client *client, muster_status outcome)
{
    pthread_mutex_lock(&lines->lock);
    for (line *one = lines->all; one < lines->all + LINE_COUNT; one++) {
        if (one->client != client)
            continue;
        one->taken = false;
        one->connected = outcome != MUSTER_UNAVAILABLE;
    }
    pthread_cond_signal(&lines->freed);
    pthread_mutex_unlock(&lines->lock);
}
