#include "client/command/variants/variant.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

#include "client/results/text.h"

static muster_node *new_node(muster_tree *tree, muster_node_type type, const char *text)
{
    muster_node *node = MUSTER_NEW(muster_node, 1);
    *node = (muster_node){.type = type, .text = muster_copy_text(text)};
    MUSTER_PUSH(tree->nodes, node);
    return node;
}

static muster_field copy_field(muster_tree *tree, muster_field field)
{
    muster_node *copy = new_node(tree, field.value->type, field.value->text);
    for (size_t i = 0; i < field.value->fields.count; i++)
        MUSTER_PUSH(copy->fields, copy_field(tree, field.value->fields.items[i]));
    field.value = copy;
    return field;
}

muster_tree variant_of(const muster_tree *original)
{
    muster_tree variant = {0};
    variant.root = copy_field(&variant, original->root);
    return variant;
}

/* A variant shares no node. */
static muster_node *own(const muster_field *field)
{
    return (muster_node *)field->value;
}

void variant_replace(const muster_field *field, const char *text)
{
    muster_node *node = own(field);
    free(node->text);
    node->type = MUSTER_SCALAR;
    node->text = muster_copy_text(text);
    node->fields.count = 0;
}

static const muster_field *child_of(const muster_field *parent, const char *key)
{
    if (parent->value->type != MUSTER_LIST)
        return muster_field_find(parent, key);
    size_t index = strtoul(key, NULL, 10);
    assert(parent->value->fields.items && index < parent->value->fields.count);
    return &parent->value->fields.items[index];
}

static const muster_field *add_child(muster_tree *variant, muster_node *parent, const char *key)
{
    parent->type = MUSTER_MAPPING;
    MUSTER_PUSH(parent->fields,
                (muster_field){.key = key, .value = new_node(variant, MUSTER_NOTHING, "")});
    return &parent->fields.items[parent->fields.count - 1];
}

static const muster_field *make_path(muster_tree *variant, const char *const *keys)
{
    const muster_field *field = &variant->root;
    for (; *keys; keys++) {
        const muster_field *child = child_of(field, *keys);
        field = child ? child : add_child(variant, own(field), *keys);
    }
    return field;
}

void variant_set(muster_tree *variant, const char *const *keys, const char *text)
{
    variant_replace(make_path(variant, keys), text);
}

void variant_graft(muster_tree *variant, const char *const *keys, const muster_field *value)
{
    ((muster_field *)make_path(variant, keys))->value = copy_field(variant, *value).value;
}

void variant_remove(muster_tree *variant, const char *const *keys)
{
    const muster_field *field = &variant->root;
    muster_node *parent = own(field);
    for (; *keys; keys++) {
        parent = own(field);
        field = child_of(field, *keys);
        if (!field)
            return;
    }
    size_t index = (size_t)(field - parent->fields.items);
    memmove(parent->fields.items + index, field + 1,
            (--parent->fields.count - index) * sizeof *field);
}

static bool needs_no_quotes(const char *text)
{
    for (const char *next = text; *next; next++)
        if (!isalnum((unsigned char)*next) && !strchr("_./+-", *next))
            return false;
    return strspn(text, ".-") < strlen(text) && strcasecmp(text, "null") != 0;
}

static void write_scalar(FILE *out, const char *text)
{
    if (needs_no_quotes(text)) {
        fputs(text, out);
        return;
    }
    fputc('"', out);
    for (; *text; text++) {
        if (strchr("\"\\\n\t", *text))
            fputc('\\', out);
        fputc(*text == '\n' ? 'n' : *text == '\t' ? 't' : *text, out);
    }
    fputc('"', out);
}

typedef struct {
    FILE *out;
    int line; /* 0 to stay on one. */
    int depth;
} writer;

static void make_way(writer *to, const muster_field *field, bool first)
{
    bool moves = to->line && to->line < field->source.line;
    if (!first)
        fputs(moves ? "," : ", ", to->out);
    if (!moves)
        return;
    for (; to->line < field->source.line; to->line++)
        fputc('\n', to->out);
    fprintf(to->out, "%*s", 2 * to->depth, "");
}

static void write_node(writer *to, const muster_node *node)
{
    if (node->type == MUSTER_NOTHING) {
        fputs("null", to->out);
        return;
    }
    if (node->type == MUSTER_SCALAR) {
        write_scalar(to->out, node->text);
        return;
    }
    bool is_list = node->type == MUSTER_LIST;
    fputc(is_list ? '[' : '{', to->out);
    to->depth++;
    for (size_t i = 0; i < node->fields.count; i++) {
        const muster_field *field = &node->fields.items[i];
        make_way(to, field, i == 0);
        if (!is_list) {
            write_scalar(to->out, field->key);
            fputs(": ", to->out);
        }
        write_node(to, field->value);
    }
    to->depth--;
    fputc(is_list ? ']' : '}', to->out);
}

void variant_write_value(FILE *out, const muster_node *value)
{
    write_node(&(writer){.out = out}, value);
}

void variant_write_entry(FILE *out, const muster_field *entry)
{
    write_scalar(out, entry->key);
    fputs(": ", out);
    variant_write_value(out, entry->value);
}

char *variant_text(const muster_tree *variant)
{
    text_stream text;
    writer to = {.out = text_stream_open(&text), .line = 1};
    write_node(&to, variant->root.value);
    fputc('\n', to.out);
    return text_stream_close(&text);
}
