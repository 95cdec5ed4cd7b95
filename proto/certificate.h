/* CURVE keys, in the files that czmq and pyzmq call certificates. */
#ifndef MUSTER_PROTO_CERTIFICATE_H
#define MUSTER_PROTO_CERTIFICATE_H

#include "base/error.h"

#define MUSTER_PUBLIC_SUFFIX ".key"
#define MUSTER_SECRET_SUFFIX ".key_secret"

enum { MUSTER_KEY_BYTES = 32, MUSTER_KEY_LETTERS = 40 };

/* In Z85. */
typedef struct {
    char text[MUSTER_KEY_LETTERS + 1];
} muster_key;

typedef struct {
    muster_key public_key;
    muster_key secret_key; /* Empty in a public file. */
} muster_certificate;

typedef enum { MUSTER_PUBLIC_FILE, MUSTER_SECRET_FILE } muster_certificate_type;

/* Refuses a file of the other type. No error quotes the file, which may hold a secret. */
muster_status muster_certificate_read(const char *path, muster_certificate_type type,
                                      muster_certificate *certificate, muster_error *error);

muster_status muster_certificate_generate(muster_certificate *certificate, muster_error *error);
/* Only ever creates a file, and leaves none if it fails. A secret one is its owner's alone. */
muster_status muster_certificate_write(const char *path, muster_certificate_type type,
                                       const muster_certificate *certificate, muster_error *error);

#endif
