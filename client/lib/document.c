#include "client/lib/document.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text/utf8.h"
#include "client/lib/mentions.h"
#include "client/lib/message_limit.h"

enum { MAX_FILES = 1024 };

typedef struct {
    Muster__Document *document;
    const char *path; /* Its first `folder_length` bytes are the folder. */
    int folder_length;
    muster_client *client;
    size_t bytes, limit; /* Of the document and its files. The limit is 0 until it is needed. */
    char too_large[160];
    answer_builder memory; /* For all but the files' contents. */
} parcel;

static bool has_room(parcel *sent, size_t size)
{
    if (sent->bytes + size <= MESSAGE_LIMIT_LEAST)
        return true;
    if (!sent->limit) {
        sent->limit = message_limit(sent->client);
        snprintf(sent->too_large, sizeof sent->too_large,
                 "a scenario and its files together must keep within " MESSAGE_LIMIT_FORMAT,
                 sent->limit >> 20);
    }
    return sent->bytes + size <= sent->limit;
}

/* Reads to the end, since pipes have no size. Returns NULL, or why it could not. */
static const char *read_all(parcel *sent, int descriptor, ProtobufCBinaryData *content)
{
    for (size_t capacity = 0;;) {
        if (!has_room(sent, content->len))
            return sent->too_large;
        if (content->len == capacity) {
            capacity = capacity ? 2 * capacity : 1 << 16;
            uint8_t *larger = realloc(content->data, capacity);
            if (!larger)
                return "out of memory";
            content->data = larger;
        }
        ssize_t count = read(descriptor, content->data + content->len, capacity - content->len);
        if (count == 0)
            return NULL;
        if (count > 0)
            content->len += (size_t)count;
        else if (errno != EINTR)
            return strerror(errno);
    }
}

static const char *read_file(parcel *sent, const char *path, int flags,
                             ProtobufCBinaryData *content)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | flags);
    if (descriptor < 0)
        return strerror(errno);
    const char *problem = read_all(sent, descriptor, content);
    close(descriptor);
    if (problem)
        content->len = 0;
    sent->bytes += content->len;
    return problem;
}

static const char *read_named_file(parcel *sent, const char *path, Muster__File *file)
{
    if (!yaml_mentions(sent->document->text.data, sent->document->text.len, file->name))
        return "the name does not stand in the text that was sent, on one line";
    struct stat status;
    if (stat(path, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    if (!has_room(sent, (size_t)status.st_size))
        return sent->too_large;
    return read_file(sent, path, O_NONBLOCK, &file->content);
}

static char *join(parcel *sent, int folder_length, const char *name)
{
    size_t size = (size_t)folder_length + strlen(name) + 1;
    char *path = ANSWER_NEW(&sent->memory, char, size);
    if (path)
        snprintf(path, size, "%.*s%s", folder_length, sent->path, name);
    return path;
}

/* NULL if memory ran out. */
static Muster__File *new_file(parcel *sent, const char *name, const char *path)
{
    Muster__Document *document = sent->document;
    if (!document->files)
        document->files = ANSWER_NEW(&sent->memory, Muster__File *, MAX_FILES);
    Muster__File *file = ANSWER_NEW(&sent->memory, Muster__File, 1);
    char *name_copy = join(sent, 0, name), *shown_name = join(sent, 0, path);
    if (!document->files || !file || !name_copy || !shown_name)
        return NULL;
    muster__file__init(file);
    muster_utf8_repair(shown_name);
    file->name = name_copy;
    file->shown_name = shown_name;
    return document->files[document->n_files++] = file;
}

static muster_status add_file(parcel *sent, const char *name, muster_error *error)
{
    Muster__Document *document = sent->document;
    if (document->n_files == MAX_FILES)
        return muster_reject(error, ((muster_source){document->shown_name, 0}),
                             "it names over %d files; write small shapes as WKT text", MAX_FILES);
    char *path = join(sent, *name == '/' ? 0 : sent->folder_length, name);
    Muster__File *file = path ? new_file(sent, name, path) : NULL;
    if (!file)
        return out_of_memory(error);
    const char *problem = read_named_file(sent, path, file);
    if (problem && !(file->unreadable = join(sent, 0, problem)))
        return out_of_memory(error);
    return MUSTER_OK;
}

static muster_status send_with_files(muster_client *client, parcel *sent, const char *shown_name,
                                     exchange *talk, muster_arena *arena, muster_error *error)
{
    sent->document->shown_name = join(sent, 0, shown_name);
    if (!sent->document->shown_name)
        return out_of_memory(error);
    muster_utf8_repair(sent->document->shown_name);
    for (;;) {
        muster_error attempt = {""};
        muster_status status = exchange_ask(client, talk, arena, &attempt);
        if (status == MUSTER_OK)
            return MUSTER_OK;
        bool refused = talk->reply && talk->reply->body_case == BODY(FAILURE);
        if (!refused || !*talk->reply->failure->wanted_file)
            return muster_fail(error, status, "%s", attempt.message);
        MUSTER_TRY(add_file(sent, talk->reply->failure->wanted_file, error));
    }
}

static void release(parcel *sent)
{
    for (size_t i = 0; i < sent->document->n_files; i++)
        free(sent->document->files[i]->content.data);
    muster_arena_release(&sent->memory.arena);
}

muster_status document_send_file(muster_client *client, const char *path,
                                 Muster__Document *document, exchange *talk, muster_arena *arena,
                                 muster_error *error)
{
    muster__document__init(document);
    parcel sent = {.document = document,
                   .path = path,
                   .folder_length = (int)(basename(path) - path),
                   .client = client};
    const char *problem = read_file(&sent, path, 0, &document->text);
    muster_status status =
        problem ? muster_reject(error, ((muster_source){path, 0}),
                                "cannot read it: %s; name a scenario's YAML file", problem)
                : send_with_files(client, &sent, path, talk, arena, error);
    free(document->text.data);
    release(&sent);
    return status;
}

muster_status document_send_plan(muster_client *client, const char *path,
                                 Muster__Document *document, exchange *talk, muster_arena *arena,
                                 muster_error *error)
{
    static char text[] = "plan: file";
    muster__document__init(document);
    document->text = (ProtobufCBinaryData){.len = strlen(text), .data = (uint8_t *)text};
    parcel sent = {.document = document, .path = "", .client = client};
    Muster__File *file = new_file(&sent, "file", path);
    const char *problem = file ? read_file(&sent, path, 0, &file->content) : "out of memory";
    muster_status status =
        problem ? muster_reject(error, ((muster_source){path, 0}), "cannot read it: %s", problem)
                : send_with_files(client, &sent, path, talk, arena, error);
    release(&sent);
    return status;
}

muster_status document_send_text(muster_client *client, const char *path, const char *text,
                                 Muster__Document *document, exchange *talk, muster_arena *arena,
                                 muster_error *error)
{
    muster__document__init(document);
    document->text = (ProtobufCBinaryData){.len = strlen(text), .data = (uint8_t *)text};
    parcel sent = {.document = document,
                   .path = path,
                   .folder_length = (int)(basename(path) - path),
                   .client = client,
                   .bytes = document->text.len};
    muster_status status = send_with_files(client, &sent, path, talk, arena, error);
    release(&sent);
    return status;
}
