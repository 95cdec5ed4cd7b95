/* The DF: which agents offer which services.
 *
 * `agent` is the one of this client's agents that asks. It can change only its own entry, which
 * ends with it. NULL is the operator, whose entries may bear any name, and outlast the client. */
#ifndef MUSTER_DIRECTORY_H
#define MUSTER_DIRECTORY_H

#include <muster/conversations.h>

#ifdef __cplusplus
extern "C" {
#endif

/* This struct will never grow. */
typedef struct {
    const char *name, *value;
    bool term; /* The value is an SL term, such as a number, and not a string. */
} muster_property;

/* This struct will never grow. */
typedef struct {
    const char *name, *type, *ownership;
    muster_texts protocols, ontologies, languages;
    size_t property_count;
    const muster_property *properties;
} muster_service;

/* As a template, all that is set must match, and each member of a list must have a match. */
typedef struct {
    size_t size;
    muster_aid agent; /* By default, the one that asks. */
    size_t service_count;
    const muster_service *services;
    muster_texts protocols, ontologies, languages;
    double lease_s;     /* In wall seconds; by default, it has no end. */
    int64_t expires_ms; /* In answers: since 1970, in UTC; 0 for never. */
} muster_entry;

MUSTER_API muster_status muster_register_entry(muster_client *client, const char *agent,
                                               const muster_entry *entry,
                                               const muster_entry **answer, muster_error *error);
/* Replaces it whole, and renews its lease. */
MUSTER_API muster_status muster_modify_entry(muster_client *client, const char *agent,
                                             const muster_entry *entry, const muster_entry **answer,
                                             muster_error *error);
/* `name` is the entry's; NULL for that of `agent`. */
MUSTER_API muster_status muster_deregister_entry(muster_client *client, const char *agent,
                                                 const char *name, muster_error *error);

typedef struct {
    size_t size;
    const muster_entry *like; /* By default, every entry. */
    const muster_page *page;
    uint32_t limit; /* By default, the daemon's largest page. */
} muster_entry_search;

typedef struct {
    size_t count;
    const muster_entry *const *entries;
    const muster_page *next; /* NULL unless there are more. */
} muster_entry_page;

MUSTER_API muster_status muster_search_entries(muster_client *client,
                                               const muster_entry_search *search,
                                               const muster_entry_page **answer,
                                               muster_error *error);

typedef struct muster_entry_changes {
    size_t matching_count, gone_count;
    const muster_entry *const *matching; /* New or modified. At first, all that match already. */
    const muster_entry *const *gone;     /* Deregistered, expired, or no longer matching. */
    bool afresh; /* No others match: so at first, and again after a broken link. */
} muster_entry_changes;

/* Subscribes to the entries that match. Each inform has a notice with `changes`. */
MUSTER_API muster_status muster_subscribe_entries(muster_client *client, const muster_entry *like,
                                                  muster_conversation **conversation,
                                                  muster_error *error);

#ifdef __cplusplus
}
#endif

#endif
