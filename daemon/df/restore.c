/* Brings the DF's entries back from the state folder. */
#include <math.h>

#include "base/clock.h"
#include "daemon/df/quotas.h"
#include "daemon/df/state.h"
#include "daemon/names.h"

/* Leases went on running while the daemon was down. Setting the date back does not lengthen one. */
static double seconds_left(const Muster__Entry *entry)
{
    return entry->expires_ms
               ? fmin((double)(entry->expires_ms - zclock_time()) / 1000, entry->lease_s)
               : INFINITY;
}

static muster_df_record *record_of(muster_df *df, const muster_df_row *row, char *name,
                                   muster_answer *scratch)
{
    Muster__Entry *entry = muster_unpack(&muster__entry__descriptor, row->entry.data,
                                         row->entry.len, &scratch->arena, &scratch->error);
    if (!entry || !entry->agent)
        return NULL;
    entry->agent->name = name;
    double left_s = seconds_left(entry);
    /* A client's agent has ended with the daemon, but its client may be on the way back. */
    const bool is_provisional = !row->by_operator && !strchr(row->name, '@');
    if (is_provisional && left_s > MUSTER_DF_PROVISIONAL_S) {
        left_s = entry->lease_s = MUSTER_DF_PROVISIONAL_S;
        entry->expires_ms = zclock_time() + llround(left_s * 1000);
    }
    muster_df_record *record = muster_df_record_restore(entry);
    record->serial = (uint64_t)row->serial;
    record->by_operator = row->by_operator;
    record->is_provisional = is_provisional;
    record->owner = muster_keyring_owner_named(df->keyring, row->owner.text);
    record->expires_s = muster_clock_s() + fmax(left_s, 0);
    return record;
}

static bool take_row(void *context, const muster_df_row *row)
{
    muster_df *df = context;
    if (row->serial <= 0 || strlen(row->name) > MUSTER_MAX_ECHOED_BYTES)
        return false;
    muster_full_name name;
    muster_answer scratch = MUSTER_ANSWER_INIT;
    muster_df_record *record =
        record_of(df, row, muster_qualify(name, row->name, df->platform), &scratch);
    if (record)
        muster_df_record_destroy(muster_df_replace(df, name, record));
    muster_arena_release(&scratch.arena);
    return record;
}

muster_status muster_df_start_storing(muster_df *df, const char *folder, muster_keyring *keyring,
                                      muster_outbox *outbox, muster_error *error)
{
    df->keyring = keyring;
    muster_df_file *file;
    MUSTER_TRY(
        muster_df_file_open(folder, (muster_df_reader){take_row, df, df->answered}, &file, error));
    return muster_scribe_start(file, outbox, &df->scribe, error);
}
