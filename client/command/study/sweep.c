#include "client/command/study/sweep.h"

#include <string.h>

#include "base/suggest.h"
#include "client/results/text.h"

enum { DEEPEST_KEY = 16 };

static const muster_field *value_at(const sweep *varied, size_t index)
{
    return &varied->values.root.value->fields.items[index];
}

size_t sweep_count(const sweep *varied)
{
    return varied->key ? varied->values.root.value->fields.count : 1;
}

char *sweep_label(const sweep *varied, size_t index)
{
    if (!varied->key)
        return NULL;
    const muster_node *value = value_at(varied, index)->value;
    if (value->type == MUSTER_SCALAR)
        return muster_copy_text(value->text);
    text_stream text;
    variant_write_value(text_stream_open(&text), value);
    return text_stream_close(&text);
}

muster_status sweep_read(const char *typed, sweep *varied, muster_error *error)
{
    const char *equals = strchr(typed, '=');
    if (!equals || equals == typed)
        return muster_fail(error, MUSTER_INVALID,
                           "--vary takes a key and its values, such as groups.staff.count=80,120, "
                           "not '%s'",
                           typed);
    char *list = text_format("[%s]", equals + 1);
    muster_file file = {"--vary", list, strlen(list)};
    muster_status status = muster_tree_read(file, &varied->values, error);
    free(list);
    MUSTER_TRY(status);
    varied->key = text_format("%.*s", (int)(equals - typed), typed);
    if (strcmp(varied->key, "seed") == 0)
        return muster_fail(error, MUSTER_INVALID,
                           "a study varies the seed by itself; give --seed and --runs instead");
    if (varied->values.root.value->type != MUSTER_LIST || sweep_count(varied) == 0 ||
        sweep_count(varied) > MOST_SWEPT_VALUES)
        return muster_fail(error, MUSTER_INVALID,
                           "--vary takes 1 to %d values, with commas between them",
                           MOST_SWEPT_VALUES);
    return MUSTER_OK;
}

void sweep_release(sweep *varied)
{
    for (size_t i = 0; i < varied->made_keys.count; i++)
        free(varied->made_keys.items[i]);
    free((void *)varied->made_keys.items);
    muster_tree_release(&varied->values);
    free(varied->key);
}

/* The search for the places that a key names. */
typedef struct {
    sweep *varied;
    muster_tree *variant;
    const muster_field *value;
    const char *keys[DEEPEST_KEY + 1];
    muster_error *error;
} descent;

static const char *keep(const descent *down, char *key)
{
    MUSTER_PUSH(down->varied->made_keys, key);
    return key;
}

/* What follows the step `name` in `path`, or NULL if that starts otherwise. Names may hold dots. */
static const char *after(const char *path, const char *name)
{
    size_t length = strlen(name);
    if (length == 0 || strncmp(path, name, length) != 0)
        return NULL;
    return path[length] == '.' ? path + length + 1 : path[length] ? NULL : path + length;
}

static const char *name_of(const muster_field *child)
{
    const muster_field *name = *child->key ? NULL : muster_field_find(child, "name");
    return name ? name->value->text : child->key;
}

static muster_status descend(descent *down, const muster_node *node, const char *path, int depth);

static muster_status enter(descent *down, const muster_node *node, size_t index, const char *rest,
                           int depth)
{
    const muster_field *child = &node->fields.items[index];
    down->keys[depth] =
        node->type == MUSTER_LIST ? keep(down, text_format("%zu", index)) : child->key;
    return descend(down, child->value, rest, depth + 1);
}

/* The child whose name is the longest start of `path`. An item of a list is named by its `name`,
 * or else by its number from 1. */
static size_t find_child(const muster_node *node, const char *path, const char **rest)
{
    size_t found = 0;
    *rest = NULL;
    for (size_t i = 0; i < node->fields.count; i++) {
        const char *left = after(path, name_of(&node->fields.items[i]));
        if (left && (!*rest || left > *rest))
            *rest = left, found = i;
    }
    for (size_t i = 0; node->type == MUSTER_LIST && !*rest && i < node->fields.count; i++)
        *rest = after(path, text_number((double)(i + 1), 0).text), found = i;
    return found;
}

static muster_status reject_step(const descent *down, const muster_node *node, const char *step,
                                 const char *parent)
{
    if (node->type == MUSTER_SCALAR)
        return muster_fail(down->error, MUSTER_INVALID,
                           "--vary: '%s' is a single value in the scenario; to vary '%s' in it, "
                           "write it as a mapping, such as {shape: \"...\", %s: 1}",
                           parent, step, step);
    muster_suggestion suggestion = {.typed = step, .nearest = "*"};
    for (size_t i = 0; i < node->fields.count; i++)
        if (*name_of(&node->fields.items[i]))
            muster_suggestion_offer(&suggestion, name_of(&node->fields.items[i]));
    return muster_fail(down->error, MUSTER_INVALID,
                       "--vary: the scenario's '%s' holds no '%s'; write a name or a number from "
                       "1, or '%s'",
                       parent, step, suggestion.nearest ? suggestion.nearest : "*");
}

static muster_status descend(descent *down, const muster_node *node, const char *path, int depth)
{
    static const muster_node missing = {.type = MUSTER_NOTHING};
    if (!*path) {
        down->keys[depth] = NULL;
        variant_graft(down->variant, down->keys, down->value);
        return MUSTER_OK;
    }
    if (depth == DEEPEST_KEY)
        return muster_fail(down->error, MUSTER_INVALID, "--vary: the key has too many parts");

    const char *rest = after(path, "*");
    if (rest && node->fields.count > 0) {
        for (size_t i = 0; i < node->fields.count; i++)
            MUSTER_TRY(enter(down, node, i, rest, depth));
        return MUSTER_OK;
    }
    size_t index = find_child(node, path, &rest);
    if (rest)
        return enter(down, node, index, rest, depth);

    /* A key that is left at its default. The daemon says whether there is such a one. */
    const char *step = keep(down, text_format("%.*s", (int)strcspn(path, "."), path));
    if (node->type == MUSTER_LIST || node->type == MUSTER_SCALAR || !*step)
        return reject_step(down, node, step, depth ? down->keys[depth - 1] : "top level");
    down->keys[depth] = step;
    return descend(down, &missing, after(path, step), depth + 1);
}

muster_status sweep_apply(sweep *varied, size_t index, muster_tree *variant, muster_error *error)
{
    if (!varied->key)
        return MUSTER_OK;
    descent down = {varied, variant, value_at(varied, index), {NULL}, error};
    return descend(&down, variant->root.value, varied->key, 0);
}
