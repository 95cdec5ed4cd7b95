#include "base/sql/database.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

static void note_failure(database *db)
{
    if (!db->failed)
        muster_error_write(&db->cause, (muster_source){0}, "%s", sqlite3_errmsg(db->handle));
    db->failed = true;
}

static void open_with(database *db, const char *path, int flags)
{
    *db = (database){0};
    /* SQLite would take a name that starts with "file:" for a URI. */
    char *plain = sqlite3_mprintf("%s%s", *path == '/' ? "" : "./", path);
    if (!plain ||
        sqlite3_open_v2(plain, &db->handle, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        note_failure(db);
    sqlite3_free(plain);
}

void database_open_staged(database *db, const char *path)
{
    open_with(db, path, SQLITE_OPEN_READWRITE);
    database_execute(db, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
}

static void open_warily(database *db, const char *path, int flags)
{
    open_with(db, path, flags);
    /* A view in a table's place could compute without end. */
    if (!db->failed)
        sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    database_execute(db, "PRAGMA cell_size_check = ON");
}

void database_open_to_read(database *db, const char *path)
{
    open_warily(db, path, SQLITE_OPEN_READONLY);
    database_execute(db, "BEGIN");
}

void database_open_to_update(database *db, const char *path)
{
    open_warily(db, path, SQLITE_OPEN_READWRITE);
}

void database_execute(database *db, const char *sql)
{
    if (!db->failed && sqlite3_exec(db->handle, sql, NULL, NULL, NULL) != SQLITE_OK)
        note_failure(db);
}

sqlite3_stmt *database_prepare(database *db, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    if (!db->failed && sqlite3_prepare_v2(db->handle, sql, -1, &statement, NULL) != SQLITE_OK)
        note_failure(db);
    return statement;
}

bool database_step(database *db, sqlite3_stmt *statement)
{
    if (db->failed)
        return false;
    int result = sqlite3_step(statement);
    if (result == SQLITE_ROW)
        return true;
    if (result != SQLITE_DONE)
        note_failure(db);
    sqlite3_reset(statement);
    return false;
}

static int bind_next(sqlite3_stmt *statement, int index, char type, va_list *values)
{
    if (type == 'i')
        return sqlite3_bind_int64(statement, index, va_arg(*values, int64_t));
    if (type == 'd')
        return sqlite3_bind_double(statement, index, va_arg(*values, double));
    if (type == 's')
        return sqlite3_bind_text(statement, index, va_arg(*values, const char *), -1, NULL);
    const void *bytes = va_arg(*values, const void *);
    return sqlite3_bind_blob64(statement, index, bytes, va_arg(*values, size_t), NULL);
}

void database_insert(database *db, sqlite3_stmt *statement, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    for (int i = 0; types[i] && !db->failed; i++)
        if (bind_next(statement, i + 1, types[i], &values) != SQLITE_OK)
            note_failure(db);
    va_end(values);
    database_step(db, statement);
}

bool database_close(database *db)
{
    if (!db->handle)
        return !db->failed;
    for (sqlite3_stmt *statement; (statement = sqlite3_next_stmt(db->handle, NULL));)
        sqlite3_finalize(statement);
    if (!sqlite3_get_autocommit(db->handle))
        database_execute(db, "COMMIT");
    sqlite3_close(db->handle);
    db->handle = NULL;
    return !db->failed;
}
