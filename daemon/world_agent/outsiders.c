#include "daemon/world_agent/outsiders.h"

#include <search.h>

#include "daemon/world_agent/quotas.h"

static int compare_addresses(const void *first, const void *second)
{
    const muster_letter *a = ((const muster_outsider *)first)->letter;
    const muster_letter *b = ((const muster_outsider *)second)->letter;
    int order = strcmp(a->conversation_id, b->conversation_id);
    order = order ? order : strcmp(a->reply_with, b->reply_with);
    order = order ? order : strcmp(a->sender, b->sender);
    order = order ? order : strcmp(a->protocol, b->protocol);
    return order ? order : memcmp(&a->origin.peer, &b->origin.peer, sizeof a->origin.peer);
}

static int compare_id(const void *id, const void *item)
{
    uint32_t a = *(const uint32_t *)id, b = (*(muster_outsider *const *)item)->id;
    return (a > b) - (a < b);
}

static int compare_last_uses(const void *first, const void *second)
{
    const muster_outsider *a = *(muster_outsider *const *)first;
    const muster_outsider *b = *(muster_outsider *const *)second;
    return (a->last_use > b->last_use) - (a->last_use < b->last_use);
}

static muster_outsider *look_up(const muster_outsiders *outsiders, uint32_t id)
{
    if (outsiders->by_id.count == 0)
        return NULL;
    muster_outsider **found = bsearch(&id, outsiders->by_id.items, outsiders->by_id.count,
                                      sizeof(muster_outsider *), compare_id);
    return found ? *found : NULL;
}

static void forget(muster_outsiders *outsiders, muster_outsider *outsider)
{
    tdelete(outsider, &outsiders->by_address, compare_addresses);
    muster_letter_destroy(outsider->letter);
    free(outsider);
}

void muster_outsiders_release(muster_outsiders *outsiders)
{
    for (size_t i = 0; i < outsiders->by_id.count; i++)
        forget(outsiders, outsiders->by_id.items[i]);
    free(outsiders->by_id.items);
}

static void mark_unread(muster_outsiders *outsiders, muster_world *world)
{
    for (size_t i = 0; i < outsiders->by_id.count; i++)
        outsiders->by_id.items[i]->has_unread_mail = false;
    size_t count;
    const muster_news *unread = muster_world_unread(world, &count);
    for (size_t i = 0; i < count; i++) {
        muster_outsider *sender = look_up(outsiders, unread[i].mail.from);
        if (sender)
            sender->has_unread_mail = true;
    }
}

/* The median last use of those who may be forgotten. */
static uint64_t find_cutoff(const muster_outsiders *outsiders)
{
    MUSTER_ARRAY(muster_outsider *) idle = {0};
    for (size_t i = 0; i < outsiders->by_id.count; i++)
        if (!outsiders->by_id.items[i]->has_unread_mail)
            MUSTER_PUSH(idle, outsiders->by_id.items[i]);
    if (idle.count == 0)
        return 0;
    qsort(idle.items, idle.count, sizeof(muster_outsider *), compare_last_uses);
    uint64_t cutoff = idle.items[(idle.count - 1) / 2]->last_use;
    free(idle.items);
    return cutoff;
}

static bool make_room(muster_outsiders *outsiders, muster_world *world)
{
    if (outsiders->by_id.count < MUSTER_MAX_OUTSIDERS)
        return true;
    mark_unread(outsiders, world);
    uint64_t cutoff = find_cutoff(outsiders);
    size_t kept = 0;
    for (size_t i = 0; i < outsiders->by_id.count; i++) {
        muster_outsider *outsider = outsiders->by_id.items[i];
        if (outsider->has_unread_mail || outsider->last_use > cutoff)
            outsiders->by_id.items[kept++] = outsider;
        else
            forget(outsiders, outsider);
    }
    outsiders->by_id.count = kept;
    return kept < MUSTER_MAX_OUTSIDERS;
}

muster_outsider *muster_outsiders_add(muster_outsiders *outsiders, muster_outsider outsider)
{
    muster_outsider *added = muster_copy(&outsider, 1, sizeof outsider);
    MUSTER_PUSH(outsiders->by_id, added);
    if (!tsearch(added, &outsiders->by_address, compare_addresses))
        abort(); /* Memory is exhausted. */
    return added;
}

muster_outsider *muster_outsiders_enter(muster_outsiders *outsiders, muster_letter *letter,
                                        muster_world *world)
{
    muster_outsider sender = {.letter = letter};
    muster_outsider **known = tfind(&sender, &outsiders->by_address, compare_addresses);
    if (known)
        return muster_outsiders_find(outsiders, (*known)->id);
    if (outsiders->ids_given == MUSTER_OUTSIDER || !make_room(outsiders, world))
        return NULL;

    free(letter->content.data);
    letter->content = (ProtobufCBinaryData){0};
    sender.id = MUSTER_OUTSIDER | outsiders->ids_given++;
    sender.last_use = ++outsiders->uses;
    return muster_outsiders_add(outsiders, sender);
}

muster_outsider *muster_outsiders_find(muster_outsiders *outsiders, uint32_t id)
{
    muster_outsider *outsider = look_up(outsiders, id);
    if (outsider)
        outsider->last_use = ++outsiders->uses;
    return outsider;
}
