/* State as bytes that later releases can read: named columns of typed, little-endian values.
 *
 * The same calls write and read, so one function describes a piece of state in both directions.
 * In reading, a column that nobody asks for is passed over, and one that is missing leaves its
 * values as they were. The first failure sticks, and makes all later calls do nothing.
 *
 *   archive  "MUSTERAR", u32 format, columns, u64 checksum
 *   column   name, NUL, u8 type, u64 size in bytes, values */
#ifndef MUSTER_BASE_ARCHIVE_H
#define MUSTER_BASE_ARCHIVE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"

typedef struct muster_archive muster_archive;

/* To write. */
muster_archive *muster_archive_create(void);
/* Destroys that archive. Free the bytes. */
uint8_t *muster_archive_seal(muster_archive *archive, size_t *size);

/* To read bytes, which must outlast it. Messages begin with `what`, such as "the stored world". */
muster_archive *muster_archive_open(const uint8_t *bytes, size_t size, const char *what);
/* Destroys that archive, and gives its failure as MUSTER_INVALID. */
muster_status muster_archive_close(muster_archive *archive, muster_error *error);

bool muster_archive_reads(const muster_archive *archive);
bool muster_archive_is_sound(const muster_archive *archive);

/* For what was read and cannot be used. The words go on from `what`. */
void muster_archive_refuse(muster_archive *archive, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Calls the archive damaged in that part unless `holds`. Returns whether it is still sound. */
bool muster_archive_expect(muster_archive *archive, bool holds, const char *part);

/* Until it is left, names begin with this one and a dot. */
void muster_archive_enter(muster_archive *archive, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void muster_archive_leave(muster_archive *archive);

/* These numbers are stored. */
typedef enum {
    MUSTER_STORED_BOOL = 1,
    MUSTER_STORED_U8 = 2,
    MUSTER_STORED_I16 = 3,
    MUSTER_STORED_U32 = 4,
    MUSTER_STORED_I32 = 5,
    MUSTER_STORED_U64 = 6,
    MUSTER_STORED_FLOAT = 7,
    MUSTER_STORED_DOUBLE = 8,
    MUSTER_STORED_TEXT = 9, /* Each ends in NUL. */
} muster_stored_type;

/* clang-format off */
#define MUSTER_STORED_TYPE_OF(value)                                                          \
    _Generic((value), bool: MUSTER_STORED_BOOL, uint8_t: MUSTER_STORED_U8,                    \
             int16_t: MUSTER_STORED_I16, uint32_t: MUSTER_STORED_U32,                         \
             int32_t: MUSTER_STORED_I32, uint64_t: MUSTER_STORED_U64,                         \
             float: MUSTER_STORED_FLOAT, double: MUSTER_STORED_DOUBLE)
/* clang-format on */

/* `count` values that lie `stride` bytes apart. */
typedef struct {
    void *first;
    size_t count, stride;
} muster_strided;

/* Returns false if the column is missing, as an empty one is. */
bool muster_archive_column(muster_archive *archive, const char *name, muster_stored_type type,
                           muster_strided values);

/* The values are arrays of `room` chars; or with 0 `char *`, which reading allocates, also on
 * failure. */
void muster_archive_texts(muster_archive *archive, const char *name, size_t room,
                          muster_strided values);

/* In writing, `count`. In reading, the length of the column, or 0. */
size_t muster_archive_length(muster_archive *archive, const char *name, size_t count);

#define MUSTER_KEEP(archive, name, value)                              \
    muster_archive_column(archive, name, MUSTER_STORED_TYPE_OF(value), \
                          (muster_strided){&(value), 1, sizeof(value)})

#define MUSTER_KEEP_ALL(archive, name, values, count)                      \
    muster_archive_column(archive, name, MUSTER_STORED_TYPE_OF(*(values)), \
                          (muster_strided){values, count, sizeof *(values)})

/* NOLINTBEGIN(bugprone-macro-parentheses): members cannot be parenthesised. */
#define MUSTER_MEMBERS_OF(items, count, member) \
    ((muster_strided){(items) ? (void *)&(items)->member : NULL, count, sizeof *(items)})

/* One member of each of `count` structs. */
#define MUSTER_KEEP_EACH(archive, name, items, count, member)                    \
    muster_archive_column(archive, name, MUSTER_STORED_TYPE_OF((items)->member), \
                          MUSTER_MEMBERS_OF(items, count, member))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The same for a MUSTER_ARRAY. */
#define MUSTER_KEEP_MEMBER(archive, name, array, member) \
    MUSTER_KEEP_EACH(archive, name, (array).items, (array).count, member)

/* In reading, gives an empty MUSTER_ARRAY as many zeroed items as that column has values. */
#define MUSTER_KEEP_LENGTH(archive, name, array)                                        \
    ((array).items = muster_archive_items(archive, name, (array).items, &(array).count, \
                                          &(array).capacity, sizeof *(array).items))
void *muster_archive_items(muster_archive *archive, const char *name, void *items, size_t *count,
                           size_t *capacity, size_t size);

/* A MUSTER_ARRAY of plain values. */
#define MUSTER_KEEP_ARRAY(archive, name, array) \
    (MUSTER_KEEP_LENGTH(archive, name, array),  \
     MUSTER_KEEP_ALL(archive, name, (array).items, (array).count))

#endif
