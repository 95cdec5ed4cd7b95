#include "base/yaml/field.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/suggest.h"
#include "base/text/text.h"

enum { MAX_NAME_BYTES = 128 };

typedef struct {
    char text[256];
} phrase;

static phrase list_of(const char *const *words)
{
    phrase list = {0};
    for (size_t i = 0; words[i]; i++) {
        size_t used = strlen(list.text);
        snprintf(list.text + used, sizeof list.text - used, "%s%s", i ? ", " : "", words[i]);
    }
    return list;
}

static phrase describe(const muster_node *node)
{
    phrase description = {"empty"};
    if (node->type == MUSTER_LIST)
        return (phrase){"a list"};
    if (node->type == MUSTER_MAPPING)
        return (phrase){"a mapping"};
    if (*node->text)
        snprintf(description.text, sizeof description.text, "'%s'",
                 muster_excerpt_of(node->text).text);
    return description;
}

static int index_of(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return -1;
}

const muster_field *muster_field_find(const muster_field *mapping, const char *key)
{
    for (size_t i = 0; i < mapping->value->fields.count; i++)
        if (strcmp(mapping->value->fields.items[i].key, key) == 0)
            return &mapping->value->fields.items[i];
    return NULL;
}

static muster_status reject_key(const muster_field *entry, const char *what,
                                const char *const *keys, muster_error *error)
{
    muster_excerpt key = muster_excerpt_of(entry->key);
    if (entry->value->type == MUSTER_NOTHING && isdigit((unsigned char)key.text[0]))
        return muster_reject(error, entry->source,
                             "a comma cuts '%s' off the value before it; write numbers as in "
                             "1200.5, and put text in quotes",
                             key.text);
    if (entry->value->type == MUSTER_NOTHING && strchr(entry->key, ':'))
        return muster_reject(error, entry->source,
                             "'%s' reads as one word; put a space after the colon", key.text);

    muster_suggestion suggestion = {.typed = entry->key};
    for (size_t i = 0; keys[i]; i++)
        muster_suggestion_offer(&suggestion, keys[i]);
    return muster_reject(error, entry->source,
                         "unknown key '%s'; did you mean '%s'? The keys of %s are: %s", key.text,
                         suggestion.nearest, what, list_of(keys).text);
}

muster_status muster_field_check_keys(const muster_field *field, const char *what,
                                      const char *const *keys, muster_error *error)
{
    const muster_node *node = field->value;
    if (node->type != MUSTER_MAPPING)
        return muster_reject(error, field->source,
                             "%s must be a mapping, not %s; write 'key: value' with the keys: %s",
                             what, describe(node).text, list_of(keys).text);
    for (size_t i = 0; i < node->fields.count; i++)
        if (index_of(node->fields.items[i].key, keys) < 0)
            return reject_key(&node->fields.items[i], what, keys, error);
    return MUSTER_OK;
}

muster_status muster_field_check_collection(const muster_field *field, muster_node_type type,
                                            const char *example, muster_error *error)
{
    if (field->value->type == type || field->value->type == MUSTER_NOTHING)
        return MUSTER_OK;
    return muster_reject(error, field->source, "'%s' must be a %s, not %s; write each as in '%s'",
                         field->key, type == MUSTER_LIST ? "list" : "mapping",
                         describe(field->value).text, example);
}

muster_status muster_field_choose(const muster_field *mapping, const char *what,
                                  const char *const *keys, int *choice, muster_error *error)
{
    *choice = -1;
    for (int i = 0; keys[i]; i++) {
        const muster_field *entry = muster_field_find(mapping, keys[i]);
        if (entry && *choice >= 0)
            return muster_reject(error, entry->source, "%s has both '%s' and '%s'; keep one", what,
                                 keys[*choice], keys[i]);
        if (entry)
            *choice = i;
    }
    if (*choice < 0)
        return muster_reject(error, mapping->source, "%s is incomplete; add one of: %s", what,
                             list_of(keys).text);
    return MUSTER_OK;
}

void muster_field_complain(const muster_field *field, const char *wanted, muster_error *error)
{
    muster_error_write(error, field->source, "'%s' must be %s, not %s",
                       muster_excerpt_of(field->key).text, wanted, describe(field->value).text);
}

muster_status muster_field_number(const muster_field *field, muster_range range, double *value,
                                  muster_error *error)
{
    if (!field)
        return MUSTER_OK;
    double number;
    if (!muster_text_to_number(field->value->text, &number))
        return muster_field_reject(field, "a plain number such as 1.5, with no unit or comma",
                                   error);
    if (number < range.min || number > range.max) {
        phrase wanted;
        snprintf(wanted.text, sizeof wanted.text, "from %.10g to %.10g%s", range.min, range.max,
                 range.unit);
        return muster_field_reject(field, wanted.text, error);
    }
    *value = number;
    return MUSTER_OK;
}

/* Takes 120, and 120.0 and 1e3 as programs write them, but not 1.000, which may mean 1000. */
static bool parse_whole(const char *text, uint64_t *value)
{
    size_t digits = strspn(text, "0123456789");
    if (digits > 0 && !text[digits]) {
        errno = 0;
        *value = strtoull(text, NULL, 10);
        return errno == 0;
    }
    double number;
    if (strcmp(text + digits, ".000") == 0 || !muster_text_to_number(text, &number) || number < 0 ||
        number >= 0x1p53 || number != floor(number))
        return false;
    *value = (uint64_t)number;
    return true;
}

muster_status muster_field_whole(const muster_field *field, uint64_t min, uint64_t max,
                                 uint64_t *value, muster_error *error)
{
    if (!field)
        return MUSTER_OK;
    uint64_t number;
    if (!parse_whole(field->value->text, &number) || number < min || number > max) {
        phrase wanted;
        snprintf(wanted.text, sizeof wanted.text,
                 "a whole number from %" PRIu64 " to %" PRIu64 " in plain digits", min, max);
        return muster_field_reject(field, wanted.text, error);
    }
    *value = number;
    return MUSTER_OK;
}

muster_status muster_field_flag(const muster_field *field, bool *value, muster_error *error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    if (!field)
        return MUSTER_OK;
    for (size_t i = 0; i < MUSTER_COUNT_OF(words); i++) {
        if (strcasecmp(field->value->text, words[i]) == 0) {
            *value = i % 2;
            return MUSTER_OK;
        }
    }
    return muster_field_reject(field, "true or false", error);
}

muster_status muster_field_name(const muster_field *field, const char **value, muster_error *error)
{
    if (!field)
        return MUSTER_OK;
    if (field->value->type != MUSTER_SCALAR)
        return muster_field_reject(field, "a name", error);
    MUSTER_TRY(muster_name_check(field->value->text, field->source, error));
    *value = field->value->text;
    return MUSTER_OK;
}

muster_status muster_name_check(const char *name, muster_source source, muster_error *error)
{
    if (name[strspn(name, " ")] == '\0')
        return muster_reject(error, source, "a name is empty; give one");
    if (strlen(name) > MAX_NAME_BYTES)
        return muster_reject(error, source, "the name '%s' is too long; keep it within %d bytes",
                             muster_excerpt_of(name).text, MAX_NAME_BYTES);
    if (strpbrk(name, "\t\n"))
        return muster_reject(error, source, "the name '%s' holds a tab or a line break; remove it",
                             muster_excerpt_of(name).text);
    return MUSTER_OK;
}
