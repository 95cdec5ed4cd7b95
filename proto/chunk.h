/* Recordings. A chunk is a run of consecutive frames, rounded to 0.1 mm and compressed, that can be
 * read without any other. It carries a format version and a checksum; docs/protocol.md has the
 * layout. Nothing here aborts, since libmuster links it. */
#ifndef MUSTER_PROTO_CHUNK_H
#define MUSTER_PROTO_CHUNK_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/pool.h"

#define MUSTER_CHUNK_UNITS_PER_M 10000.0

typedef struct muster_chunk_writer muster_chunk_writer;

/* Starts a chunk whose first frame has the number `first_frame`. NULL if memory ran out. */
muster_chunk_writer *muster_chunk_writer_create(uint64_t first_frame, double origin_x,
                                                double origin_y);
/* Lets it spread large frames and chunks over the threads, which changes no byte. */
void muster_chunk_writer_use_pool(muster_chunk_writer *writer, muster_pool *pool);
/* Forgets the frames and starts another chunk, in memory that is already at hand. */
void muster_chunk_writer_restart(muster_chunk_writer *writer, uint64_t first_frame);
void muster_chunk_writer_destroy(muster_chunk_writer *writer);

/* Adds a frame: ids rising, and positions in metres from the origin, within 200 km of it.
 * On failure nothing is added. */
muster_status muster_chunk_writer_add(muster_chunk_writer *writer, uint32_t count,
                                      const uint32_t *id, const float *x, const float *y,
                                      muster_error *error);

/* The chunk's size before compression. */
size_t muster_chunk_writer_size(const muster_chunk_writer *writer);

/* The chunk of the frames so far; more may be added afterwards. Release `bytes` with free(). */
muster_status muster_chunk_writer_pack(const muster_chunk_writer *writer, uint8_t **bytes,
                                       size_t *size, muster_error *error);

/* Takes a chunk's bytes bit by bit, in order, on any of the pool's threads. */
typedef struct {
    muster_status (*take)(void *context, const void *bytes, size_t size, muster_error *error);
    void *context;
} muster_chunk_sink;

/* The same chunk, without holding it all. Nothing more is given to a sink that has failed. */
muster_status muster_chunk_writer_pour(const muster_chunk_writer *writer, muster_chunk_sink sink,
                                       muster_error *error);

/* Agent id[i] stands at origin_x + x[i] / MUSTER_CHUNK_UNITS_PER_M, and likewise for y. */
typedef struct {
    uint64_t number; /* Frame 0 is time 0. */
    double origin_x, origin_y;
    uint32_t count;
    const uint32_t *id; /* Rising. */
    const int32_t *x, *y;
} muster_chunk_frame;

typedef struct muster_chunk_reader muster_chunk_reader;

/* Keeps no pointer to `bytes`. MUSTER_INVALID if they are damaged, or of a newer format. */
muster_status muster_chunk_reader_open(const void *bytes, size_t size, muster_chunk_reader **reader,
                                       muster_error *error);
void muster_chunk_reader_close(muster_chunk_reader *reader);

/* Sets `frame` to the next one, which lasts until the next call, or to NULL after the last. */
muster_status muster_chunk_reader_next(muster_chunk_reader *reader,
                                       const muster_chunk_frame **frame, muster_error *error);

#endif
