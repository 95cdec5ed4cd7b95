#include "daemon/store/database.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* From SQLite's file format. */
enum { HEADER_BYTES = 100, VERSION_AT = 60, APPLICATION_ID_AT = 68 };
static const char MAGIC[] = "SQLite format 3";
#define ROLLBACK_FILE "-journal"

/* For a backup, which holds writers off while it reads. */
enum { PATIENCE_MS = 30000 };

static const char *path_of(const database *db)
{
    return sqlite3_db_filename(db->handle, "main");
}

static muster_status damaged(const char *path, const char *symptom, muster_error *error)
{
    return muster_fail(error, MUSTER_FAILED, "'%s' is damaged, and was left as it is: %s", path,
                       symptom);
}

muster_status muster_database_damaged(const database *db, const char *symptom, muster_error *error)
{
    return damaged(path_of(db), symptom, error);
}

/* ---- Names on the disk ---- */

static bool sync_path(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    const bool synced = fsync(fd) == 0;
    close(fd);
    return synced;
}

static bool sync_folder_of(const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    return sync_path(dirname(folder));
}

static void delete_rollback_file(const char *path)
{
    char name[PATH_MAX + sizeof ROLLBACK_FILE];
    snprintf(name, sizeof name, "%s" ROLLBACK_FILE, path);
    unlink(name);
}

muster_status muster_database_delete(const char *path, muster_error *error)
{
    if ((unlink(path) != 0 && errno != ENOENT) || !sync_folder_of(path))
        return muster_fail(error, MUSTER_FAILED, "cannot delete '%s': %m", path);
    delete_rollback_file(path);
    return MUSTER_OK;
}

/* ---- Beginning and end ---- */

muster_status muster_database_create(const char *path, const muster_database_format *format,
                                     void (*fill)(database *db, void *context), void *context,
                                     muster_error *error)
{
    char draft[PATH_MAX + sizeof MUSTER_DATABASE_UNFINISHED];
    snprintf(draft, sizeof draft, "%s" MUSTER_DATABASE_UNFINISHED, path);
    const int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd < 0)
        return muster_fail(error, MUSTER_FAILED, "cannot write '%s': %m", path);
    close(fd);

    char marks[96];
    snprintf(marks, sizeof marks, "PRAGMA application_id = %u; PRAGMA user_version = %u",
             format->application_id, format->version);
    database db;
    database_open_staged(&db, draft);
    database_execute(&db, marks);
    database_execute(&db, format->schema);
    if (fill)
        fill(&db, context);
    const bool written = database_close(&db);
    if (access(path, F_OK) != 0)
        delete_rollback_file(path); /* It would be taken for the new file's. */
    if (written && sync_path(draft) &&
        renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_NOREPLACE) == 0 && sync_folder_of(path))
        return MUSTER_OK;
    const muster_status status = muster_fail(error, MUSTER_FAILED, "cannot write '%s': %s", path,
                                             written ? strerror(errno) : db.cause.message);
    unlink(draft);
    return status;
}

static uint32_t header_field(const uint8_t *header, size_t offset)
{
    uint32_t field;
    memcpy(&field, header + offset, sizeof field);
    return be32toh(field);
}

/* Without SQLite, which may write to a file that it opens. */
static muster_status check_header(const char *path, const muster_database_format *format,
                                  muster_error *error)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        const muster_status status = errno == ENOENT ? MUSTER_NOT_FOUND : MUSTER_FAILED;
        return muster_fail(error, status, "cannot read '%s': %m", path);
    }
    uint8_t header[HEADER_BYTES];
    const bool whole = read(fd, header, sizeof header) == sizeof header;
    close(fd);
    if (!whole || memcmp(header, MAGIC, sizeof MAGIC) != 0)
        return damaged(path, "it is no SQLite database", error);
    const uint32_t version = header_field(header, VERSION_AT);
    if (header_field(header, APPLICATION_ID_AT) != format->application_id || version == 0)
        return damaged(path, "it is a database of another kind", error);
    if (version > format->version)
        return muster_fail(error, MUSTER_REFUSED,
                           "'%s' has state format %u, and this release reads up to %u; it was "
                           "left as it is, for a newer musterd",
                           path, version, format->version);
    return MUSTER_OK;
}

static muster_status check_structure(database *db, muster_error *error)
{
    sqlite3_stmt *verdict = database_prepare(db, "PRAGMA quick_check(1)");
    const char *text =
        database_step(db, verdict) ? (const char *)sqlite3_column_text(verdict, 0) : NULL;
    const bool sound = text && strcmp(text, "ok") == 0;
    const muster_status status = muster_database_check(db, error);
    sqlite3_finalize(verdict);
    return status != MUSTER_OK || sound
               ? status
               : muster_database_damaged(db, "its pages do not fit together", error);
}

muster_status muster_database_glance(database *db, const char *path,
                                     const muster_database_format *format, muster_error *error)
{
    *db = (database){0};
    MUSTER_TRY(check_header(path, format, error));
    database_open_to_update(db, path);
    if (!db->failed)
        return MUSTER_OK;
    database_close(db);
    return muster_fail(error, MUSTER_FAILED, "cannot open '%s': %s", path, db->cause.message);
}

muster_status muster_database_open(database *db, const char *path,
                                   const muster_database_format *format, muster_error *error)
{
    MUSTER_TRY(muster_database_glance(db, path, format, error));
    sqlite3_busy_timeout(db->handle, PATIENCE_MS);
    muster_status status = check_structure(db, error);
    if (status != MUSTER_OK) {
        database_close(db);
        return status;
    }
    /* Not a write-ahead log: SQLite drops the rest of one at a damaged byte, and says nothing. */
    database_execute(db, "PRAGMA journal_mode = PERSIST; PRAGMA journal_size_limit = 1048576;"
                         "PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF");
    status = muster_database_check(db, error);
    if (status != MUSTER_OK)
        database_close(db);
    return status;
}

void muster_database_close(database *db)
{
    if (db->handle) /* Leaves the one file. */
        database_execute(db, "PRAGMA journal_mode = DELETE");
    database_close(db);
}

/* ---- Transactions ---- */

void muster_database_begin(database *db)
{
    database_execute(db, "BEGIN IMMEDIATE");
}

muster_status muster_database_commit(database *db, muster_error *error)
{
    database_execute(db, "COMMIT");
    if (!db->failed)
        return MUSTER_OK;
    const bool is_the_systems = sqlite3_errcode(db->handle) == SQLITE_IOERR;
    const int number = is_the_systems ? sqlite3_system_errno(db->handle) : 0;
    const muster_status status =
        muster_fail(error, MUSTER_FAILED, "cannot write '%s': %s", path_of(db),
                    number ? strerror(number) : db->cause.message);
    sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL); /* Some failures have done it. */
    db->failed = false;
    return status;
}

muster_status muster_database_check(database *db, muster_error *error)
{
    if (!db->failed)
        return MUSTER_OK;
    db->failed = false;
    const int code = sqlite3_errcode(db->handle);
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR)
        return muster_database_damaged(db, db->cause.message, error);
    return muster_fail(error, MUSTER_FAILED, "cannot read '%s': %s", path_of(db),
                       db->cause.message);
}

int64_t muster_database_checksum(int64_t seed, const void *bytes, size_t size)
{
    const uint64_t key[2] = {htole64((uint64_t)seed)};
    uint64_t sum;
    crypto_shorthash_siphash24((uint8_t *)&sum, size ? bytes : "", size, (const uint8_t *)key);
    return (int64_t)le64toh(sum);
}
