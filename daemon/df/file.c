#include "daemon/df/file.h"

#include "base/memory.h"
#include "daemon/store/database.h"

static const muster_database_format FORMAT = {
    .application_id = 0x4D754446, /* "MuDF" */
    .version = 1,
    .schema = "CREATE TABLE entries (name TEXT PRIMARY KEY, serial INTEGER NOT NULL,"
              "  by_operator INTEGER NOT NULL, owner TEXT NOT NULL, entry BLOB NOT NULL,"
              "  checksum INTEGER NOT NULL);"
              "CREATE TABLE answers (number INTEGER PRIMARY KEY, id BLOB NOT NULL,"
              "  taken_ms INTEGER NOT NULL, reply BLOB, checksum INTEGER NOT NULL)",
};

struct muster_df_file {
    char path[PATH_MAX];
    database db; /* Zeroed while there is no file. */
    sqlite3_stmt *put_row, *strike_row, *put_answer, *trim_answers;
};

static int64_t sum_row(const muster_df_row *row)
{
    int64_t sum = (int64_t)((uint64_t)row->serial << 1 | row->by_operator);
    sum = muster_database_checksum(sum, row->name, strlen(row->name));
    sum = muster_database_checksum(sum, row->owner.text, strlen(row->owner.text));
    return muster_database_checksum(sum, row->entry.data, row->entry.len);
}

static int64_t sum_answer(const muster_kept_answer *answer)
{
    const int64_t sum = muster_database_checksum(answer->taken_ms, answer->id, sizeof answer->id);
    return muster_database_checksum(sum, answer->reply.data, answer->reply.len);
}

/* ---- Reading ---- */

static ProtobufCBinaryData bytes_at(sqlite3_stmt *row, int column)
{
    uint8_t *data = (uint8_t *)sqlite3_column_blob(row, column);
    return (ProtobufCBinaryData){(size_t)sqlite3_column_bytes(row, column), data};
}

static char *text_at(sqlite3_stmt *row, int column)
{
    char *text = (char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

static muster_status read_rows(database *db, muster_df_reader reader, muster_error *error)
{
    sqlite3_stmt *found = database_prepare(
        db, "SELECT name, serial, by_operator, owner, entry, checksum FROM entries");
    while (database_step(db, found)) {
        muster_df_row row = {.name = text_at(found, 0),
                             .serial = sqlite3_column_int64(found, 1),
                             .by_operator = sqlite3_column_int(found, 2),
                             .entry = bytes_at(found, 4)};
        snprintf(row.owner.text, sizeof row.owner.text, "%s", text_at(found, 3));
        if (sum_row(&row) != sqlite3_column_int64(found, 5) ||
            !reader.take_row(reader.context, &row))
            return muster_database_damaged(db, "an entry is not as it was written", error);
    }
    return muster_database_check(db, error);
}

static muster_status read_answers(database *db, muster_answered *answered, muster_error *error)
{
    sqlite3_stmt *found =
        database_prepare(db, "SELECT id, taken_ms, reply, checksum FROM answers ORDER BY number");
    while (database_step(db, found)) {
        muster_kept_answer answer = {.taken_ms = sqlite3_column_int64(found, 1),
                                     .reply = bytes_at(found, 2)};
        const ProtobufCBinaryData id = bytes_at(found, 0);
        if (id.len == sizeof answer.id)
            memcpy(answer.id, id.data, id.len);
        if (sum_answer(&answer) != sqlite3_column_int64(found, 3))
            return muster_database_damaged(db, "an answer is not as it was written", error);
        muster_answered_restore(answered, &answer);
    }
    return muster_database_check(db, error);
}

/* ---- Opening and closing ---- */

static muster_status connect_to(muster_df_file *file, muster_error *error)
{
    database *db = &file->db;
    MUSTER_TRY(muster_database_open(db, file->path, &FORMAT, error));
    file->put_row = database_prepare(db, "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)");
    file->strike_row = database_prepare(db, "DELETE FROM entries WHERE name = ?");
    file->put_answer = database_prepare(db, "INSERT INTO answers VALUES (NULL, ?, ?, ?, ?)");
    file->trim_answers = database_prepare(
        db, "DELETE FROM answers WHERE number <= (SELECT max(number) FROM answers) - ?");
    return muster_database_check(db, error);
}

muster_status muster_df_file_open(const char *folder, muster_df_reader reader,
                                  muster_df_file **file, muster_error *error)
{
    muster_df_file *opened = MUSTER_NEW(muster_df_file, 1);
    snprintf(opened->path, sizeof opened->path, "%s/directory.sqlite", folder);
    /* So that a backup finds it. If the disk is full, the first write tries again. */
    if (access(opened->path, F_OK) != 0)
        muster_database_create(opened->path, &FORMAT, NULL, NULL, NULL);
    muster_status status = connect_to(opened, error);
    if (status == MUSTER_OK)
        status = read_rows(&opened->db, reader, error);
    if (status == MUSTER_OK)
        status = read_answers(&opened->db, reader.answered, error);
    if (status != MUSTER_OK && status != MUSTER_NOT_FOUND) {
        muster_df_file_close(opened);
        return status;
    }
    *file = opened;
    return MUSTER_OK;
}

void muster_df_file_close(muster_df_file *file)
{
    muster_database_close(&file->db);
    free(file);
}

/* ---- Writing ---- */

muster_status muster_df_file_begin(muster_df_file *file, muster_error *error)
{
    if (!file->db.handle && access(file->path, F_OK) != 0)
        MUSTER_TRY(muster_database_create(file->path, &FORMAT, NULL, NULL, error));
    if (!file->db.handle)
        MUSTER_TRY(connect_to(file, error));
    muster_database_begin(&file->db);
    return MUSTER_OK;
}

void muster_df_file_put_row(muster_df_file *file, const muster_df_row *row)
{
    if (row->entry.len == 0)
        database_insert(&file->db, file->strike_row, "s", row->name);
    else
        database_insert(&file->db, file->put_row, "siisbi", row->name, row->serial,
                        (int64_t)row->by_operator, row->owner.text, row->entry.data, row->entry.len,
                        sum_row(row));
}

void muster_df_file_put_answer(muster_df_file *file, const muster_kept_answer *answer)
{
    database_insert(&file->db, file->put_answer, "bibi", answer->id, sizeof answer->id,
                    answer->taken_ms, answer->reply.data, answer->reply.len, sum_answer(answer));
}

muster_status muster_df_file_commit(muster_df_file *file, muster_error *error)
{
    database_insert(&file->db, file->trim_answers, "i", (int64_t)MUSTER_ANSWERS_KEPT);
    return muster_database_commit(&file->db, error);
}
