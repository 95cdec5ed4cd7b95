/* The stream's Frame, packed and unpacked. Its three columns are nearly all of it, and protobuf-c
 * would copy them on one thread, and again where they arrive. Nothing here aborts. */
#ifndef MUSTER_PROTO_FRAME_H
#define MUSTER_PROTO_FRAME_H

#include "base/pool.h"
#include "proto/wire.h"

/* Each has `count` numbers of four bytes, and need not be aligned. */
typedef struct {
    size_t count;
    const void *id, *x, *y;
} muster_frame_columns;

/* `head` has all the other fields. The pool may be NULL. */
size_t muster_frame_size(const Muster__Frame *head, size_t count);
void muster_frame_pack(const Muster__Frame *head, muster_frame_columns columns, muster_pool *pool,
                       uint8_t *out);

/* As muster_unpack, but read the columns from `columns`, which may point into `bytes`. */
const Muster__Frame *muster_frame_unpack(const uint8_t *bytes, size_t size,
                                         muster_frame_columns *columns, muster_arena *arena,
                                         muster_error *error);

#endif
