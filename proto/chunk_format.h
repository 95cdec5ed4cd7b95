/* What a chunk's writer and reader must agree on: its constants, and the predictor. */
#ifndef MUSTER_PROTO_CHUNK_FORMAT_H
#define MUSTER_PROTO_CHUNK_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are stored as they lie");

enum {
    MUSTER_CHUNK_FORMAT = 1,
    MUSTER_CHUNK_MAX_BYTES = 1 << 30, /* Before compression. */
    /* Each piece is compressed by itself. The last is shorter, so that its loss would show. */
    MUSTER_CHUNK_PIECE_BYTES = 1 << 19,
    MUSTER_CHUNK_MAX_AGENTS = 1 << 25,
    MUSTER_CHUNK_ESCAPE = 0xFF, /* Stands for a surprise that is too large for a byte. */
};

typedef struct {
    char magic[3];
    uint8_t format;
} muster_chunk_tag;

#define MUSTER_CHUNK_TAG ((muster_chunk_tag){{'M', 'U', 'C'}, MUSTER_CHUNK_FORMAT})

/* Compressed along with the frames, so that the checksum covers it. */
typedef struct {
    uint64_t first_frame;
    double origin_x, origin_y;
} muster_chunk_header;

/* Empty when zeroed. */
typedef struct {
    uint32_t *items;
    size_t count, capacity;
} muster_numbers;

/* Everyone is expected to repeat their last move. All sums wrap, so any input is harmless. */
typedef struct {
    size_t count;
    muster_numbers id, position[2], move[2]; /* A row for each agent, by rising id. */
    muster_numbers left;                     /* Rows of the previous frame, rising. */
    muster_numbers came;                     /* Ids, rising; their rows once the frame has begun. */
    muster_numbers surprises[2];             /* For the writer's and the reader's own use. */
} muster_predictor;

/* Makes room for a frame of `count` agents. False, with nothing changed, if memory ran out. */
bool muster_predictor_reserve(muster_predictor *predictor, size_t count);
/* Removes the ids of the rows in `left`, and adds those in `came`. False if one of these is already
 * there. */
bool muster_predictor_begin(muster_predictor *predictor);
/* Call these for each axis, on any thread, before and after its positions and moves are stored. */
void muster_predictor_begin_axis(const muster_predictor *predictor, int axis);
void muster_predictor_end_axis(const muster_predictor *predictor, int axis);
void muster_predictor_release(muster_predictor *predictor);

/* Interleaves negative and positive numbers, so that small ones have zero high bytes. */
static inline uint32_t muster_zigzag(uint32_t value)
{
    return value << 1 ^ (0u - (value >> 31));
}

static inline uint32_t muster_unzigzag(uint32_t value)
{
    return value >> 1 ^ (0u - (value & 1));
}

#endif
