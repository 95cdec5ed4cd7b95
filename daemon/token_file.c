#include "daemon/token_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text/text.h"

#define BLANKS " \t\n"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

enum { SHORTEST_TOKEN = 32, LARGEST_FILE = 4096 };

static muster_status create(const char *path, viewer_token *token, muster_error *error)
{
    MUSTER_TRY(guard_make_token(token, error));
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    muster_status status = MUSTER_OK;
    if (file < 0 || dprintf(file, "%s\n", token->text) < 0 || fsync(file) != 0)
        status = muster_fail(error, MUSTER_FAILED, "cannot write a new token to '%s': %m", path);
    if (file >= 0)
        close(file);
    if (file >= 0 && status != MUSTER_OK)
        unlink(path);
    return status;
}

/* A message must not quote the file, which may be a secret of another kind. */
static muster_status parse(muster_file file, viewer_token *token, muster_error *error)
{
    char *text = NULL;
    const bool is_text =
        file.size < LARGEST_FILE && muster_text_decode(file, &text, NULL) == MUSTER_OK;
    const char *word = is_text ? text + strspn(text, BLANKS) : "";
    const size_t size = strspn(word, LETTERS);
    const bool is_token = size >= SHORTEST_TOKEN && size < sizeof token->text &&
                          !word[size + strspn(word + size, BLANKS)];
    if (is_token)
        snprintf(token->text, sizeof token->text, "%.*s", (int)size, word);
    free(text);
    return is_token
               ? MUSTER_OK
               : muster_fail(error, MUSTER_INVALID,
                             "'%s' holds no token, which is %d to %zu letters, digits, '-' and "
                             "'_'; give --http-token a new file, and one is made",
                             file.name, SHORTEST_TOKEN, sizeof token->text - 1);
}

static muster_status cannot_read(const char *path, muster_error *error)
{
    return muster_fail(error, MUSTER_INVALID, "cannot read the token in '%s': %m", path);
}

static muster_status read_from(int file, const char *path, viewer_token *token, muster_error *error)
{
    char bytes[LARGEST_FILE];
    const ssize_t size = read(file, bytes, sizeof bytes);
    struct stat about;
    if (size < 0 || fstat(file, &about) != 0)
        return cannot_read(path, error);
    MUSTER_TRY(parse((muster_file){path, bytes, (size_t)size}, token, error));
    if (about.st_mode & (S_IROTH | S_IWOTH))
        return muster_fail(error, MUSTER_INVALID,
                           "every user of this machine can get at '%s'; run chmod 600 on it", path);
    return MUSTER_OK;
}

muster_status muster_token_file_open(const char *path, viewer_token *token, muster_error *error)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT ? create(path, token, error) : cannot_read(path, error);
    const muster_status status = read_from(file, path, token, error);
    close(file);
    return status;
}
