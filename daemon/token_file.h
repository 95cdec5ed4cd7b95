/* The file of --http-token, by which a token outlasts the daemon. */
#ifndef MUSTER_DAEMON_TOKEN_FILE_H
#define MUSTER_DAEMON_TOKEN_FILE_H

#include "viewer/guard.h"

/* Reads it; or, if there is none, writes a new token to it. */
muster_status muster_token_file_open(const char *path, viewer_token *token, muster_error *error);

#endif
