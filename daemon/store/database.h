/* A file of the state folder. docs/state.md says what is promised of it. Read and write it with
 * the calls of base/sql/database.h, from one thread at a time. */
#ifndef MUSTER_DAEMON_STORE_DATABASE_H
#define MUSTER_DAEMON_STORE_DATABASE_H

#include <stddef.h>
#include <stdint.h>

#include "base/sql/database.h"

typedef struct {
    uint32_t application_id; /* Tells it from files of other kinds. */
    uint32_t version;
    const char *schema;
} muster_database_format;

/* What a file is called while it is being made. One that a crash has left may be deleted. */
#define MUSTER_DATABASE_UNFINISHED ".new"

/* Makes the file with its tables, and with what `fill` writes if that is not NULL. It appears whole
 * or not at all, so an empty file is a damaged one. */
muster_status muster_database_create(const char *path, const muster_database_format *format,
                                     void (*fill)(database *db, void *context), void *context,
                                     muster_error *error);
/* Reads the whole file to check its structure. One that is damaged, of another kind or of a newer
 * format is refused and not written to. MUSTER_NOT_FOUND if there is none. */
muster_status muster_database_open(database *db, const char *path,
                                   const muster_database_format *format, muster_error *error);
/* The same without that check, to read a few rows. Close it with database_close. */
muster_status muster_database_glance(database *db, const char *path,
                                     const muster_database_format *format, muster_error *error);
/* Does nothing to one that is zeroed, or that could not be opened. */
void muster_database_close(database *db);
/* For a file that is closed. */
muster_status muster_database_delete(const char *path, muster_error *error);

/* All that is written between these two is on the disk when the second succeeds, and is undone
 * when it fails. Either way the next transaction starts afresh. */
void muster_database_begin(database *db);
muster_status muster_database_commit(database *db, muster_error *error);

/* Whether the reading since the last call went well. */
muster_status muster_database_check(database *db, muster_error *error);
/* Says that the file is damaged, and how this shows. */
muster_status muster_database_damaged(const database *db, const char *symptom, muster_error *error);

/* SQLite does not notice a changed bit in a value, so keep this beside each. The seed is for the
 * row's key, or the checksum of its other values. */
int64_t muster_database_checksum(int64_t seed, const void *bytes, size_t size);

#endif
