#include "proto/certificate.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zmq.h>

#define BLANKS " \t"
#define QUOTES "\"'"

enum { MAX_FILE_BYTES = 16 << 10 };

/* ---- Reading ---- */

/* All that counts is ASCII, so dropping the rest deals with every encoding and byte order mark. */
static void keep_ascii(char *text, size_t size)
{
    char *to = text;
    for (size_t i = 0; i < size; i++)
        if (text[i] != '\0' && (unsigned char)text[i] < 0x80)
            *to++ = text[i];
    *to = '\0';
}

static muster_status load(const char *path, char text[MAX_FILE_BYTES + 1], muster_error *error)
{
    const muster_source whole = {path, 0};
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return muster_reject(error, whole, "cannot read the key: %m");
    const size_t size = fread(text, 1, MAX_FILE_BYTES + 1, stream);
    muster_status status = MUSTER_OK;
    if (ferror(stream))
        status = muster_reject(error, whole, "cannot read the key: %m");
    else if (size > MAX_FILE_BYTES)
        status = muster_reject(error, whole, "it is too large to be a key");
    else
        keep_ascii(text, size);
    fclose(stream);
    return status;
}

static bool is_named(const char *line, const char *name)
{
    const size_t size = strcspn(line, BLANKS "=#\r\n");
    return size == strlen(name) && strncmp(line, name, size) == 0;
}

static muster_status read_key(const char *line, muster_source source, muster_key *key,
                              muster_error *error)
{
    if (*key->text)
        return muster_reject(error, source, "this is a second key; give each a file of its own");
    const char *value = line + strcspn(line, "=\r\n");
    value += *value == '=';
    value += strspn(value, BLANKS QUOTES);
    uint8_t bytes[MUSTER_KEY_BYTES];
    if (strcspn(value, BLANKS QUOTES "\r\n") == MUSTER_KEY_LETTERS) {
        memcpy(key->text, value, MUSTER_KEY_LETTERS);
        if (zmq_z85_decode(bytes, key->text))
            return MUSTER_OK;
    }
    return muster_reject(error, source,
                         "the key is damaged: it must be %d characters of Z85; copy the file again",
                         MUSTER_KEY_LETTERS);
}

static muster_status parse(const char *path, const char *text, muster_certificate *certificate,
                           muster_error *error)
{
    bool in_metadata = false;
    for (muster_source source = {path, 1}; *text; source.line++) {
        text += strspn(text, BLANKS);
        if (is_named(text, "metadata") || is_named(text, "curve"))
            in_metadata = is_named(text, "metadata");
        else if (!in_metadata && is_named(text, "public-key"))
            MUSTER_TRY(read_key(text, source, &certificate->public_key, error));
        else if (!in_metadata && is_named(text, "secret-key"))
            MUSTER_TRY(read_key(text, source, &certificate->secret_key, error));
        text += strcspn(text, "\r\n");
        text += *text == '\r';
        text += *text == '\n';
    }
    return MUSTER_OK;
}

static bool is_pair(const muster_certificate *certificate)
{
    muster_key derived;
    return zmq_curve_public(derived.text, certificate->secret_key.text) == 0 &&
           strcmp(derived.text, certificate->public_key.text) == 0;
}

muster_status muster_certificate_read(const char *path, muster_certificate_type type,
                                      muster_certificate *certificate, muster_error *error)
{
    *certificate = (muster_certificate){0};
    char text[MAX_FILE_BYTES + 1];
    MUSTER_TRY(load(path, text, error));
    MUSTER_TRY(parse(path, text, certificate, error));

    const muster_source whole = {path, 0};
    const bool has_secret = *certificate->secret_key.text;
    if (!*certificate->public_key.text)
        return muster_reject(error, whole, "it has no public-key; 'muster keygen' makes key files");
    if (type == MUSTER_PUBLIC_FILE && has_secret)
        return muster_reject(error, whole,
                             "it holds a secret key, which only its owner should have; use the "
                             "public file, NAME" MUSTER_PUBLIC_SUFFIX);
    if (type == MUSTER_SECRET_FILE && !has_secret)
        return muster_reject(error, whole,
                             "it holds only a public key; use the secret file, "
                             "NAME" MUSTER_SECRET_SUFFIX);
    if (has_secret && !is_pair(certificate))
        return muster_reject(error, whole, "its two keys are no pair; copy the file again");
    return MUSTER_OK;
}

/* ---- Writing ---- */

muster_status muster_certificate_generate(muster_certificate *certificate, muster_error *error)
{
    if (zmq_curve_keypair(certificate->public_key.text, certificate->secret_key.text) != 0)
        return muster_fail(error, MUSTER_FAILED, "this ZeroMQ cannot make keys: %m");
    return MUSTER_OK;
}

static bool print(int file, bool secret, const muster_certificate *certificate)
{
    const char *heading = secret ? "A secret ZeroMQ CURVE certificate. Show it to nobody."
                                 : "A public ZeroMQ CURVE certificate. Anyone may see it.";
    return dprintf(file, "#   %s\n\nmetadata\ncurve\n    public-key = \"%s\"\n", heading,
                   certificate->public_key.text) > 0 &&
           (!secret ||
            dprintf(file, "    secret-key = \"%s\"\n", certificate->secret_key.text) > 0);
}

muster_status muster_certificate_write(const char *path, muster_certificate_type type,
                                       const muster_certificate *certificate, muster_error *error)
{
    const bool secret = type == MUSTER_SECRET_FILE;
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, secret ? 0600 : 0644);
    if (file < 0 && errno == EEXIST)
        return muster_fail(error, MUSTER_INVALID,
                           "'%s' exists, and a key is never overwritten; choose another name",
                           path);
    if (file < 0)
        return muster_fail(error, MUSTER_FAILED, "cannot create '%s': %m", path);
    muster_status status = MUSTER_OK;
    if (!print(file, secret, certificate) || fsync(file) != 0) {
        status = muster_fail(error, MUSTER_FAILED, "cannot write '%s': %m", path);
        unlink(path);
    }
    close(file);
    return status;
}
