#include "tests/unit/world/snapshot/snapshots.h"

column_list columns_of(snapshot stored)
{
    static const size_t widths[] = {0, 1, 1, 2, 4, 4, 8, 4, 8, 1};
    column_list columns = {0};
    for (uint8_t *at = stored.bytes + 12; at < stored.bytes + stored.size - 8;) {
        const char *name = (const char *)at;
        at += strlen(name) + 1;
        size_t size = 0;
        for (int byte = 8; byte > 0; byte--)
            size = size << 8 | at[byte];
        MUSTER_PUSH(columns, (column){name, *at, at + 9, size / widths[*at], widths[*at]});
        at += 9 + size;
    }
    return columns;
}

column *column_named(column_list columns, const char *name)
{
    for (size_t i = 0; i < columns.count; i++)
        if (strcmp(columns.items[i].name, name) == 0)
            return &columns.items[i];
    return NULL;
}

snapshot archive_of(column_list columns)
{
    muster_archive *archive = muster_archive_create();
    for (const column *next = columns.items; next < columns.items + columns.count; next++)
        muster_archive_column(archive, next->name, next->type,
                              (muster_strided){next->values, next->count, next->width});
    snapshot stored;
    stored.bytes = muster_archive_seal(archive, &stored.size);
    return stored;
}
