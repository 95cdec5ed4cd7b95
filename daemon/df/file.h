/* The DF's file in the state folder. One thread at a time may use it. */
#ifndef MUSTER_DAEMON_DF_FILE_H
#define MUSTER_DAEMON_DF_FILE_H

#include "daemon/mail/answered.h"
#include "proto/certificate.h"

typedef struct {
    char *name; /* Short, so that it survives a new --platform. */
    int64_t serial;
    bool by_operator;
    muster_key owner;
    ProtobufCBinaryData entry; /* Packed. To write, empty if the name is to have none. */
} muster_df_row;

typedef struct muster_df_file muster_df_file;

/* What they are given lasts only for the call. False if the row makes no sense. */
typedef struct {
    bool (*take_row)(void *context, const muster_df_row *row);
    void *context;
    muster_answered *answered;
} muster_df_reader;

/* Reads what is there. If nothing is, it makes the file. */
muster_status muster_df_file_open(const char *folder, muster_df_reader reader,
                                  muster_df_file **file, muster_error *error);
void muster_df_file_close(muster_df_file *file);

/* The puts in between are stored together, or not at all. */
muster_status muster_df_file_begin(muster_df_file *file, muster_error *error);
void muster_df_file_put_row(muster_df_file *file, const muster_df_row *row);
void muster_df_file_put_answer(muster_df_file *file, const muster_kept_answer *answer);
muster_status muster_df_file_commit(muster_df_file *file, muster_error *error);

#endif
