#include "client/command/agents/show_message.h"

#include <stdlib.h>
#include <time.h>

#include "client/command/output.h"
#include "client/contents/contents.h"

static void note_addresses(json_t *addresses, const muster_aid *agent)
{
    if (agent->addresses.count)
        json_object_set_new(addresses, agent->name, json_texts(agent->addresses));
}

static json_t *names_to_json(const muster_aid *agents, size_t count, json_t *addresses)
{
    json_t *names = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(names, json_string(agents[i].name));
        note_addresses(addresses, &agents[i]);
    }
    return names;
}

/* The parameters that are plain text, in the order that they are shown. */
static json_t *parameters_to_json(const muster_message *message)
{
    return json_pack(
        "{so so so so so so so so}", "protocol", json_text_or_null(message->protocol),
        "conversation_id", json_text_or_null(message->conversation_id), "reply_with",
        json_text_or_null(message->reply_with), "in_reply_to",
        json_text_or_null(message->in_reply_to), "reply_by", json_date(message->reply_by_ms),
        "language", json_text_or_null(message->language), "encoding",
        json_text_or_null(message->encoding), "ontology", json_text_or_null(message->ontology));
}

static json_t *message_to_json(const muster_message *message, int64_t time_ms)
{
    json_t *addresses = json_object(), *extensions = json_object();
    note_addresses(addresses, &message->sender);
    for (size_t i = 0; i < message->extension_count; i++)
        json_object_set_new(extensions, message->extensions[i].name,
                            json_string(message->extensions[i].value));
    json_t *text = json_stringn(message->content, message->content_size); /* NULL unless UTF-8. */
    json_t *binary = text ? NULL : content_to_base64(message);
    json_t *object =
        json_pack("{so* ss so so so so? so* so*}", "time", time_ms ? json_date(time_ms) : NULL,
                  "performative", muster_performative_name(message->performative), "sender",
                  json_text_or_null(message->sender.name), "receiver",
                  names_to_json(message->receivers, message->receiver_count, addresses), "reply_to",
                  names_to_json(message->reply_to, message->reply_to_count, addresses), "content",
                  text, "content_base64", binary, "decoded", content_decode(message));
    json_object_update_new(object, parameters_to_json(message));
    json_object_set_new(object, "extensions", extensions);
    json_object_set_new(object, "addresses", addresses);
    return object;
}

static void print_names(const char *lead, const muster_aid *agents, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : lead, stdout);
        output_field(*agents[i].name ? agents[i].name : "(operator)", 0);
    }
}

static void print_parameter(const char *name, const char *value)
{
    putchar(' ');
    output_field(name, 0);
    putchar('=');
    output_field(value, 0);
}

static void print_parameters(const muster_message *message, bool decoded)
{
    json_t *parameters = parameters_to_json(message), *value = NULL;
    const char *name = NULL;
    if (decoded) {
        json_object_del(parameters, "language");
        json_object_del(parameters, "ontology");
    }
    if (strcmp(message->reply_with, message->conversation_id) == 0)
        json_object_del(parameters, "reply_with");
    if (strcmp(message->in_reply_to, message->conversation_id) == 0)
        json_object_del(parameters, "in_reply_to");
    json_object_foreach(parameters, name, value) if (json_is_string(value))
        print_parameter(name, json_string_value(value));
    json_decref(parameters);
    print_names(" reply_to=", message->reply_to, message->reply_to_count);
    for (size_t i = 0; i < message->extension_count; i++)
        print_parameter(message->extensions[i].name, message->extensions[i].value);
}

/* Each line is indented, so that none can pass for a message of its own. */
static void print_content(const char *bytes, size_t size)
{
    for (const char *end = bytes + size; bytes < end;) {
        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
        size_t length = (size_t)((newline ? newline : end) - bytes);
        fputs("    ", stdout);
        output_bytes(bytes, length);
        putchar('\n');
        bytes += length + 1;
    }
}

static void print_message(const muster_message *message, int64_t time_ms)
{
    struct tm local;
    if (time_ms && localtime_r(&(time_t){time_ms / 1000}, &local))
        printf("%02d:%02d:%02d.%03d ", local.tm_hour, local.tm_min, local.tm_sec,
               (int)(time_ms % 1000));
    print_names("", &message->sender, 1);
    print_names(" -> ", message->receivers, message->receiver_count);
    if (!message->receiver_count)
        fputs(" -> (operator)", stdout);
    printf(": %s", muster_performative_name(message->performative));
    json_t *decoded = content_decode(message);
    print_parameters(message, decoded != NULL);
    putchar('\n');
    char *text = decoded ? json_dumps(decoded, JSON_REAL_PRECISION(10)) : NULL;
    if (!decoded)
        print_content(message->content, message->content_size);
    else if (text && json_object_size(decoded))
        print_content(text, strlen(text));
    free(text);
    json_decref(decoded);
}

muster_status show_message(const muster_message *message, int64_t time_ms, bool json,
                           muster_error *error)
{
    if (json)
        output_json(message_to_json(message, time_ms));
    else
        print_message(message, time_ms);
    return output_flush(error);
}
