/* SQLite for code that makes many calls and checks once: after the first failure the calls do
 * nothing, and database_close reports it. */
#ifndef MUSTER_BASE_SQL_DATABASE_H
#define MUSTER_BASE_SQL_DATABASE_H

#include <sqlite3.h>
#include <stdbool.h>

#include "base/error.h"

typedef struct {
    sqlite3 *handle;
    bool failed;
    muster_error cause; /* SQLite's own words. */
} database;

/* For a staged file, which needs no journal. All that follows is one transaction. */
void database_open_staged(database *db, const char *path);
void database_open_to_read(database *db, const char *path);
/* For a file that exists and outlives crashes. No transaction is begun. */
void database_open_to_update(database *db, const char *path);

void database_execute(database *db, const char *sql);

/* NULL after a failure. database_close releases it. */
sqlite3_stmt *database_prepare(database *db, const char *sql);

/* True while there is a row to read. After the last, the statement is ready to run again. */
bool database_step(database *db, sqlite3_stmt *statement);

/* Runs a statement once, with a value for each letter of `types`: i for int64_t, d for double
 * (NAN is stored as NULL), s for text, and b for a pointer to bytes followed by their size_t. */
void database_insert(database *db, sqlite3_stmt *statement, const char *types, ...);

/* Commits what is begun, and closes in any case. False if anything failed. */
bool database_close(database *db);

#endif
