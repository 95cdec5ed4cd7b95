#include "base/archive.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are copied as they lie");

static const char MAGIC[8] = "MUSTERAR";
static const uint32_t FORMAT = 1;

enum { HEAD_BYTES = sizeof MAGIC + sizeof(uint32_t), CHECKSUM_BYTES = sizeof(uint64_t) };
enum { NAME_ROOM = 1024, DEEPEST = 4 };

typedef struct {
    const char *name;
    uint8_t type;
    const uint8_t *values;
    uint64_t size;
} column;

struct muster_archive {
    MUSTER_ARRAY(uint8_t) written;
    const char *what;             /* NULL in writing. */
    MUSTER_ARRAY(column) columns; /* By name. */
    char name[NAME_ROOM];
    size_t scope_ends[DEEPEST + 1], depth;
    bool failed;
    muster_error failure;
};

/* 0 for a type of a later release. */
static size_t width_of(uint8_t type)
{
    static const uint8_t widths[] = {0, 1, 1, 2, 4, 4, 8, 4, 8, 1};
    return type < sizeof widths ? widths[type] : 0;
}

/* Each step can be undone, so no change within one word goes unseen. Four lanes keep up with the
 * memory. */
static uint64_t checksum_of(const uint8_t *bytes, size_t size)
{
    const uint64_t odd = 0x9E3779B97F4A7C15u;
    uint64_t lanes[4] = {0}, words[4], sum = size;
    for (size_t at = 0; at < size; at += sizeof words) {
        if (size - at >= sizeof words)
            memcpy(words, bytes + at, sizeof words);
        else
            memcpy(memset(words, 0, sizeof words), bytes + at, size - at);
        for (int i = 0; i < 4; i++)
            lanes[i] = (lanes[i] ^ lanes[i] >> 32 ^ words[i]) * odd;
    }
    for (int i = 0; i < 4; i++)
        sum = (sum ^ sum >> 32 ^ lanes[i]) * odd;
    return sum;
}

static uint8_t *extend(muster_archive *self, size_t size)
{
    self->written.count += size;
    self->written.items =
        muster_reserve(self->written.items, &self->written.capacity, self->written.count, 1);
    return self->written.items + self->written.count - size;
}

static void append(muster_archive *self, const void *bytes, size_t size)
{
    memcpy(extend(self, size), bytes, size);
}

muster_archive *muster_archive_create(void)
{
    muster_archive *self = MUSTER_NEW(muster_archive, 1);
    append(self, MAGIC, sizeof MAGIC);
    append(self, &FORMAT, sizeof FORMAT);
    return self;
}

uint8_t *muster_archive_seal(muster_archive *archive, size_t *size)
{
    const uint64_t checksum = checksum_of(archive->written.items, archive->written.count);
    append(archive, &checksum, sizeof checksum);
    uint8_t *bytes = archive->written.items;
    *size = archive->written.count;
    free(archive);
    return bytes;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const column *)a)->name, ((const column *)b)->name);
}

static bool list_columns(muster_archive *self, const uint8_t *at, const uint8_t *end)
{
    while (at < end) {
        column next = {.name = (const char *)at};
        at = memchr(at, 0, (size_t)(end - at));
        if (!at || (size_t)(end - at) < 2 + sizeof next.size)
            return false;
        next.type = at[1];
        memcpy(&next.size, at + 2, sizeof next.size);
        next.values = at + 2 + sizeof next.size;
        if (next.size == 0 || next.size > (size_t)(end - next.values))
            return false;
        MUSTER_PUSH(self->columns, next);
        at = next.values + next.size;
    }
    if (self->columns.count > 1)
        qsort(self->columns.items, self->columns.count, sizeof(column), by_name);
    return true;
}

muster_archive *muster_archive_open(const uint8_t *bytes, size_t size, const char *what)
{
    muster_archive *self = MUSTER_NEW(muster_archive, 1);
    self->what = what;
    if (!muster_archive_expect(
            self, size >= HEAD_BYTES + CHECKSUM_BYTES && memcmp(bytes, MAGIC, sizeof MAGIC) == 0,
            "first bytes"))
        return self;
    const uint8_t *end = bytes + size - CHECKSUM_BYTES;
    uint32_t format;
    uint64_t checksum;
    memcpy(&format, bytes + sizeof MAGIC, sizeof format);
    memcpy(&checksum, end, sizeof checksum);
    if (format > FORMAT)
        muster_archive_refuse(self, "has format %u, and this release reads up to %u; upgrade",
                              format, FORMAT);
    if (muster_archive_expect(self, checksum == checksum_of(bytes, size - CHECKSUM_BYTES),
                              "checksum"))
        muster_archive_expect(self, list_columns(self, bytes + HEAD_BYTES, end), "columns");
    return self;
}

muster_status muster_archive_close(muster_archive *archive, muster_error *error)
{
    const muster_status status =
        archive->failed
            ? muster_fail(error, MUSTER_INVALID, "%s %s", archive->what, archive->failure.message)
            : MUSTER_OK;
    free(archive->columns.items);
    free(archive);
    return status;
}

bool muster_archive_reads(const muster_archive *archive)
{
    return archive->what != NULL;
}

bool muster_archive_is_sound(const muster_archive *archive)
{
    return !archive->failed;
}

void muster_archive_refuse(muster_archive *archive, const char *format, ...)
{
    if (archive->failed)
        return;
    archive->failed = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(archive->failure.message, sizeof archive->failure.message, format, arguments);
    va_end(arguments);
}

bool muster_archive_expect(muster_archive *archive, bool holds, const char *part)
{
    if (!holds)
        muster_archive_refuse(archive, "is damaged, in its %s", part);
    return !archive->failed;
}

void muster_archive_enter(muster_archive *archive, const char *format, ...)
{
    char *scope = archive->name + archive->scope_ends[archive->depth];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(scope, NAME_ROOM / (DEEPEST + 1), format, arguments);
    va_end(arguments);
    scope += strlen(scope);
    *scope++ = '.';
    archive->scope_ends[++archive->depth] = (size_t)(scope - archive->name);
}

void muster_archive_leave(muster_archive *archive)
{
    archive->depth--;
}

static const char *full_name(muster_archive *self, const char *name)
{
    const size_t scope = self->scope_ends[self->depth];
    snprintf(self->name + scope, NAME_ROOM - scope, "%s", name);
    return self->name;
}

static const column *find(muster_archive *self, const char *name)
{
    if (self->failed || self->columns.count == 0)
        return NULL;
    const column key = {.name = full_name(self, name)};
    return bsearch(&key, self->columns.items, self->columns.count, sizeof key, by_name);
}

/* Returns where its values go. */
static uint8_t *add_column(muster_archive *self, const char *name, uint8_t type, uint64_t size)
{
    name = full_name(self, name);
    append(self, name, strlen(name) + 1);
    append(self, &type, sizeof type);
    append(self, &size, sizeof size);
    return extend(self, size);
}

static void copy_values(muster_strided to, const uint8_t *from, size_t from_stride, size_t width)
{
    if (to.stride == width && from_stride == width)
        memcpy(to.first, from, to.count * width);
    else
        for (size_t i = 0; i < to.count; i++)
            memcpy((uint8_t *)to.first + i * to.stride, from + i * from_stride, width);
}

bool muster_archive_column(muster_archive *archive, const char *name, muster_stored_type type,
                           muster_strided values)
{
    const size_t width = width_of(type), size = values.count * width;
    if (values.count == 0)
        return false;
    if (!muster_archive_reads(archive)) {
        copy_values((muster_strided){add_column(archive, name, type, size), values.count, width},
                    values.first, values.stride, width);
        return true;
    }
    const column *found = find(archive, name);
    if (!found)
        return false;
    if (found->type != type)
        muster_archive_refuse(archive, "has another type of value in '%s' than is expected now",
                              archive->name);
    bool fits = found->size == size;
    for (size_t i = 0; fits && type == MUSTER_STORED_BOOL && i < size; i++)
        fits = found->values[i] <= 1;
    if (!muster_archive_expect(archive, fits, archive->name))
        return false;
    copy_values(values, found->values, width, width);
    return true;
}

static void write_texts(muster_archive *self, const char *name, size_t room, muster_strided values)
{
    const size_t start =
        (size_t)(add_column(self, name, MUSTER_STORED_TEXT, 0) - self->written.items);
    for (size_t i = 0; i < values.count; i++) {
        const void *value = (char *)values.first + i * values.stride;
        const char *text = room ? value : *(char *const *)value;
        append(self, text, strlen(text) + 1);
    }
    const uint64_t size = self->written.count - start;
    memcpy(self->written.items + start - sizeof size, &size, sizeof size);
}

static void read_texts(muster_archive *self, const char *name, size_t room, muster_strided values)
{
    const column *found = find(self, name);
    const bool fits = found && found->type == MUSTER_STORED_TEXT &&
                      found->values[found->size - 1] == 0 &&
                      muster_archive_length(self, name, 0) == values.count;
    const char *text = muster_archive_expect(self, !found || fits, self->name) && found
                           ? (const char *)found->values
                           : NULL;
    for (size_t i = 0; i < values.count; i++) {
        void *value = (char *)values.first + i * values.stride;
        if (!room)
            *(char **)value = muster_copy_text(text ? text : "");
        else if (text)
            snprintf(value, room, "%s", text);
        if (text)
            text += strlen(text) + 1;
    }
}

void muster_archive_texts(muster_archive *archive, const char *name, size_t room,
                          muster_strided values)
{
    if (values.count > 0)
        (muster_archive_reads(archive) ? read_texts : write_texts)(archive, name, room, values);
}

size_t muster_archive_length(muster_archive *archive, const char *name, size_t count)
{
    if (!muster_archive_reads(archive))
        return count;
    const column *found = find(archive, name);
    if (!found || width_of(found->type) == 0)
        return 0;
    if (found->type != MUSTER_STORED_TEXT)
        return found->size / width_of(found->type);
    count = 0;
    for (size_t i = 0; i < found->size; i++)
        count += found->values[i] == 0;
    return count;
}

void *muster_archive_items(muster_archive *archive, const char *name, void *items, size_t *count,
                           size_t *capacity, size_t size)
{
    if (!muster_archive_reads(archive))
        return items;
    *count = *capacity = muster_archive_length(archive, name, 0);
    return *count ? muster_alloc(*count, size) : NULL;
}
