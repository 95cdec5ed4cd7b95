#include "daemon/store/records.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

#define TABLE(name)      \
    "CREATE TABLE " name \
    " (number INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, body BLOB NOT NULL);"

const muster_database_format muster_world_file_format = {
    .application_id = 0x4D555357, /* "MUSW" */
    .version = 1,
    .schema =
        TABLE("creation") TABLE("position") TABLE("snapshot") TABLE("journal") TABLE("chunks"),
};

enum { SQL_BYTES = 96 };

static int64_t checksum_of(muster_record record, const void *bytes, size_t size)
{
    const int64_t place =
        muster_database_checksum((int64_t)record.number, record.table, strlen(record.table));
    return muster_database_checksum(place, bytes, size);
}

void muster_record_put(database *db, muster_record record, ProtobufCBinaryData bytes)
{
    char sql[SQL_BYTES];
    snprintf(sql, sizeof sql, "REPLACE INTO %s VALUES (?, ?, ?)", record.table);
    sqlite3_stmt *statement = database_prepare(db, sql);
    database_insert(db, statement, "iib", (int64_t)record.number,
                    checksum_of(record, bytes.data, bytes.len), bytes.data, bytes.len);
    sqlite3_finalize(statement);
}

void muster_record_put_message(database *db, muster_record record, const ProtobufCMessage *message)
{
    uint8_t *bytes = muster_alloc(protobuf_c_message_get_packed_size(message), 1);
    muster_record_put(db, record,
                      (ProtobufCBinaryData){protobuf_c_message_pack(message, bytes), bytes});
    free(bytes);
}

void muster_records_clear_journal(database *db)
{
    database_execute(db, "DELETE FROM journal");
}

static muster_status flawed(const database *db, muster_record record, const char *flaw,
                            muster_error *error)
{
    char symptom[SQL_BYTES];
    snprintf(symptom, sizeof symptom, "row %" PRIu64 " of its %s %s", record.number, record.table,
             flaw);
    return muster_database_damaged(db, symptom, error);
}

static muster_status read_row(database *db, sqlite3_stmt *row, muster_record record,
                              muster_arena *arena, ProtobufCBinaryData *bytes, muster_error *error)
{
    const bool found = database_step(db, row);
    MUSTER_TRY(muster_database_check(db, error));
    if (!found)
        return flawed(db, record, "is missing", error);
    const void *body = sqlite3_column_blob(row, 1);
    const size_t size = (size_t)sqlite3_column_bytes(row, 1);
    if (!body || sqlite3_column_int64(row, 0) != checksum_of(record, body, size))
        return flawed(db, record, "does not match its checksum", error);
    *bytes = (ProtobufCBinaryData){size, muster_arena_alloc(arena, size)};
    if (!bytes->data)
        return muster_fail(error, MUSTER_FAILED, "out of memory for a stored world");
    memcpy(bytes->data, body, size);
    return MUSTER_OK;
}

muster_status muster_record_get(database *db, muster_record record, muster_arena *arena,
                                ProtobufCBinaryData *bytes, muster_error *error)
{
    char sql[SQL_BYTES];
    snprintf(sql, sizeof sql, "SELECT checksum, body FROM %s WHERE number = %" PRIu64, record.table,
             record.number);
    sqlite3_stmt *row = database_prepare(db, sql);
    const muster_status status = read_row(db, row, record, arena, bytes, error);
    sqlite3_finalize(row);
    return status;
}

void *muster_record_get_message(database *db, muster_record record,
                                const ProtobufCMessageDescriptor *type, muster_arena *arena,
                                muster_error *error)
{
    muster_arena scratch = {0};
    ProtobufCBinaryData bytes = {0};
    void *message = NULL;
    if (muster_record_get(db, record, &scratch, &bytes, error) == MUSTER_OK &&
        !(message = muster_unpack(type, bytes.data, bytes.len, arena, error)))
        flawed(db, record, "is malformed", error);
    muster_arena_release(&scratch);
    return message;
}
