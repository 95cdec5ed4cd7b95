/* The outside of a chunk: its tag, and its contents as compressed pieces. */
#ifndef MUSTER_PROTO_CHUNK_PIECES_H
#define MUSTER_PROTO_CHUNK_PIECES_H

#include "proto/chunk.h"

/* The pool may be NULL. */
muster_status muster_pieces_pour(const uint8_t *contents, size_t size, muster_pool *pool,
                                 muster_chunk_sink sink, muster_error *error);

/* The most that such contents can come to. */
size_t muster_pieces_bound(size_t size);

#endif
