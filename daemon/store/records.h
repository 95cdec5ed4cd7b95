/* The tables of a world's file. Each holds numbered records: bytes, with a checksum. Writing goes
 * between muster_database_begin and _commit. What is read lives in the arena. */
#ifndef MUSTER_DAEMON_STORE_RECORDS_H
#define MUSTER_DAEMON_STORE_RECORDS_H

#include "daemon/store/database.h"
#include "daemon/store/state.pb-c.h"
#include "proto/wire.h"

extern const muster_database_format muster_world_file_format;

typedef struct {
    const char *table;
    uint64_t number;
} muster_record;

#define MUSTER_RECORD_HEAD ((muster_record){"creation", 0})
#define MUSTER_RECORD_ORDER ((muster_record){"creation", 1})
#define MUSTER_RECORD_POSITION ((muster_record){"position", 0})
#define MUSTER_RECORD_AGENT ((muster_record){"snapshot", 0})
#define MUSTER_RECORD_WORLD ((muster_record){"snapshot", 1})
#define MUSTER_RECORD_ENTRY(number) ((muster_record){"journal", number})
#define MUSTER_RECORD_CHUNK(number) ((muster_record){"chunks", number})

void muster_record_put(database *db, muster_record record, ProtobufCBinaryData bytes);
void muster_record_put_message(database *db, muster_record record, const ProtobufCMessage *message);
void muster_records_clear_journal(database *db);

/* A record that is missing counts as damage. */
muster_status muster_record_get(database *db, muster_record record, muster_arena *arena,
                                ProtobufCBinaryData *bytes, muster_error *error);
/* NULL on failure. */
void *muster_record_get_message(database *db, muster_record record,
                                const ProtobufCMessageDescriptor *type, muster_arena *arena,
                                muster_error *error);

#endif
