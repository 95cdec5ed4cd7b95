/* The DF's entries: by name, by term and by the end of their leases. Each has a serial, which
 * rises with every registration and outlasts modifications. Searches go by it, so that a search
 * which is taken up again neither skips nor repeats an entry, whatever has changed meanwhile. */
#ifndef MUSTER_DAEMON_DF_STORE_H
#define MUSTER_DAEMON_DF_STORE_H

#include "daemon/df/ordered_map.h"
#include "daemon/df/record.h"

typedef struct muster_store muster_store;

muster_store *muster_store_create(void);
void muster_store_destroy(muster_store *store);

muster_df_record *muster_store_find(const muster_store *store, const char *name);
/* The one whose lease ends first, or NULL. */
muster_df_record *muster_store_next_to_expire(const muster_store *store);

/* Whether the limits allow `record` instead of `replaced`, which may be NULL. */
muster_status muster_store_check_room(const muster_store *store, const muster_df_record *record,
                                      const muster_df_record *replaced, muster_error *error);
/* Takes the record, and gives up the one that had this name, if any. A record that has been
 * here before keeps its serial. */
muster_df_record *muster_store_put(muster_store *store, const char *name, muster_df_record *record);
/* Gives the record up. */
void muster_store_remove(muster_store *store, muster_df_record *record);

/* Good until the store changes. */
typedef struct {
    const muster_df_record *like;
    const muster_ordered_map *candidates; /* Those with the template's rarest term. */
    uint64_t serial;                      /* The least that is still to be looked at. */
} muster_search;

muster_search muster_store_search(const muster_store *store, const muster_df_record *like,
                                  uint64_t first_serial);
/* NULL after the last match. */
const muster_df_record *muster_search_next(muster_search *search);

#endif
