#include "daemon/df/store.h"

#include <czmq.h>
#include <math.h>
#include <search.h>

#include "daemon/df/quotas.h"

/* The records that have one term, by serial. */
typedef struct {
    uint64_t term;
    muster_ordered_map records;
} postings;

struct muster_store {
    void *by_name;     /* The root for tsearch. */
    zhashx_t *by_term; /* Of postings, which hold their own keys. */
    muster_ordered_map by_serial, by_lease;
    uint64_t last_serial;
    size_t weight;
};

static size_t hash_term(const void *term)
{
    return *(const uint64_t *)term;
}

static int terms_differ(const void *a, const void *b)
{
    return *(const uint64_t *)a != *(const uint64_t *)b;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const muster_df_record *)a)->name, ((const muster_df_record *)b)->name);
}

muster_store *muster_store_create(void)
{
    muster_store *store = MUSTER_NEW(muster_store, 1);
    store->by_term = zhashx_new();
    zhashx_set_key_duplicator(store->by_term, NULL);
    zhashx_set_key_destructor(store->by_term, NULL);
    zhashx_set_key_hasher(store->by_term, hash_term);
    zhashx_set_key_comparator(store->by_term, terms_differ);
    return store;
}

void muster_store_destroy(muster_store *store)
{
    for (muster_df_record *record; (record = muster_ordered_from(&store->by_serial, 0));) {
        muster_store_remove(store, record);
        muster_df_record_destroy(record);
    }
    zhashx_destroy(&store->by_term);
    free(store);
}

muster_df_record *muster_store_find(const muster_store *store, const char *name)
{
    muster_df_record **found =
        tfind(&(muster_df_record){.name = (char *)name}, &store->by_name, compare_names);
    return found ? *found : NULL;
}

muster_df_record *muster_store_next_to_expire(const muster_store *store)
{
    return muster_ordered_from(&store->by_lease, 0);
}

muster_status muster_store_check_room(const muster_store *store, const muster_df_record *record,
                                      const muster_df_record *replaced, muster_error *error)
{
    if (!replaced && store->by_serial.count >= MUSTER_DF_MAX_ENTRIES)
        return muster_fail(error, MUSTER_REFUSED,
                           "the DF has its limit of %d entries; deregister some first",
                           MUSTER_DF_MAX_ENTRIES);
    size_t freed = replaced ? replaced->weight : 0;
    if (record->weight > freed && store->weight + record->weight - freed > MUSTER_DF_MAX_WEIGHT)
        return muster_fail(error, MUSTER_REFUSED,
                           "the DF's entries take its limit of %d MiB; deregister some first",
                           MUSTER_DF_MAX_WEIGHT >> 20);
    return MUSTER_OK;
}

static void post(muster_store *store, uint64_t term, muster_df_record *record)
{
    postings *list = zhashx_lookup(store->by_term, &term);
    if (!list) {
        list = muster_copy(&(postings){.term = term}, 1, sizeof *list);
        zhashx_insert(store->by_term, &list->term, list);
    }
    muster_ordered_insert(&list->records, record->serial, record);
}

static void unpost(muster_store *store, uint64_t term, const muster_df_record *record)
{
    postings *list = zhashx_lookup(store->by_term, &term);
    muster_ordered_remove(&list->records, record->serial);
    if (list->records.count == 0) {
        zhashx_delete(store->by_term, &term);
        free(list);
    }
}

/* The key is the lease's end in nanoseconds, or the first that is free after that. */
static void start_lease(muster_store *store, muster_df_record *record)
{
    uint64_t key = (uint64_t)(record->expires_s * 1e9);
    const muster_df_record *other;
    while ((other = muster_ordered_from(&store->by_lease, key)) && other->lease_key == key)
        key++;
    record->lease_key = key;
    muster_ordered_insert(&store->by_lease, key, record);
}

muster_df_record *muster_store_put(muster_store *store, const char *name, muster_df_record *record)
{
    muster_df_record *replaced = muster_store_find(store, name);
    if (replaced)
        muster_store_remove(store, replaced);
    if (!record->name)
        record->name = muster_copy_text(name);
    if (!record->serial)
        record->serial = replaced ? replaced->serial : store->last_serial + 1;
    if (record->serial > store->last_serial)
        store->last_serial = record->serial;

    if (!tsearch(record, &store->by_name, compare_names))
        abort(); /* Memory is exhausted. */
    muster_ordered_insert(&store->by_serial, record->serial, record);
    for (size_t i = 0; i < record->terms.count; i++)
        post(store, record->terms.items[i], record);
    if (isfinite(record->expires_s))
        start_lease(store, record);
    store->weight += record->weight;
    return replaced;
}

void muster_store_remove(muster_store *store, muster_df_record *record)
{
    tdelete(record, &store->by_name, compare_names);
    muster_ordered_remove(&store->by_serial, record->serial);
    for (size_t i = 0; i < record->terms.count; i++)
        unpost(store, record->terms.items[i], record);
    if (isfinite(record->expires_s))
        muster_ordered_remove(&store->by_lease, record->lease_key);
    store->weight -= record->weight;
}

muster_search muster_store_search(const muster_store *store, const muster_df_record *like,
                                  uint64_t first_serial)
{
    static const postings nobody;
    muster_search search = {like, &store->by_serial, first_serial};
    for (size_t i = 0; i < like->terms.count; i++) {
        const postings *list = zhashx_lookup(store->by_term, &like->terms.items[i]);
        list = list ? list : &nobody;
        if (list->records.count < search.candidates->count)
            search.candidates = &list->records;
    }
    return search;
}

const muster_df_record *muster_search_next(muster_search *search)
{
    const muster_df_record *record;
    while ((record = muster_ordered_from(search->candidates, search->serial))) {
        search->serial = record->serial + 1;
        if (muster_df_record_matches(record, search->like))
            break;
    }
    return record;
}
