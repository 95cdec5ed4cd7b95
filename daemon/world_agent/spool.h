/* A list of chunks: in a durable world's file, or else in one that has no name, and so vanishes
 * however the daemon ends. */
#ifndef MUSTER_DAEMON_SPOOL_H
#define MUSTER_DAEMON_SPOOL_H

#include "base/sql/database.h"
#include "daemon/mail/answer.h"
#include "proto/chunk.h"

typedef struct muster_spool muster_spool;

/* `folder` must outlast the spool. */
muster_status muster_spool_create(const char *folder, muster_spool **spool, muster_error *error);
/* The file has the first `count`. Later ones wait in memory for its next transaction. */
muster_spool *muster_spool_in_file(database *file, size_t count);
void muster_spool_destroy(muster_spool *spool);

/* On failure the list is as it was. */
muster_status muster_spool_append(muster_spool *spool, const muster_chunk_writer *chunk,
                                  muster_error *error);

size_t muster_spool_count(const muster_spool *spool);
muster_status muster_spool_read(const muster_spool *spool, size_t index, ProtobufCBinaryData *chunk,
                                muster_answer *answer);

bool muster_spool_has_unstored(const muster_spool *spool);
/* Inside a transaction, and once that is committed. */
void muster_spool_put_unstored(const muster_spool *spool);
void muster_spool_forget_unstored(muster_spool *spool);

#endif
