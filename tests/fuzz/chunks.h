/* Chunks of frames, for the target `recording`. */
#ifndef MUSTER_TESTS_FUZZ_CHUNKS_H
#define MUSTER_TESTS_FUZZ_CHUNKS_H

#include <stdbool.h>

#include "proto/fipa/pieces.h"

/* Compresses a header and frames, so that the checksum is right. */
void add_chunk(muster_buffer *out, const char *content, size_t size);

/* As it is stored if it starts as one does, and otherwise before compression. Its frames must come
 * back from the writer. */
bool fuzz_chunk(const char *bytes, size_t size);

#endif
