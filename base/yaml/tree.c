#include "base/yaml/tree.h"

#include <string.h>
#include <yaml.h>

#include "base/limit.h"

enum { MAX_ANCHORS = 1000, NODE_WEIGHT = 64 };

typedef struct {
    char *name;
    const muster_node *node; /* NULL until it is whole, so that it cannot contain itself. */
} anchor;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;  /* The one being looked at. */
    muster_mark read_to; /* The end of the last event that had any text. */
    const char *file, *text;
    muster_tree *tree;
    MUSTER_ARRAY(anchor) anchors;
    size_t weight; /* Of all that was read so far. */
    int depth, flow_depth;
    muster_error *error;
} loader;

static muster_source here(const loader *in)
{
    return (muster_source){in->file, (int)in->event.start_mark.line + 1};
}

static bool is_indented_by_tab(const char *text, int line)
{
    for (; line > 1 && *text; text++)
        line -= *text == '\n';
    return text[strspn(text, " ")] == '\t';
}

static muster_status reject_syntax(const loader *in)
{
    const yaml_parser_t *parser = &in->parser;
    muster_source source = {in->file, (int)parser->problem_mark.line + 1};
    if (parser->error == YAML_READER_ERROR)
        source.line = muster_text_line(in->text, parser->problem_offset);
    const char *problem = parser->problem ? parser->problem : "out of memory";
    const char *mend = is_indented_by_tab(in->text, source.line)
                           ? "indent with spaces, not tabs"
                           : "indent evenly, close every bracket and quote, and put quotes round "
                             "text that holds ': ' or starts with a sign";
    if (parser->context && parser->context_mark.line != parser->problem_mark.line)
        return muster_reject(in->error, source, "broken YAML: %s, %s from line %zu; %s", problem,
                             parser->context, parser->context_mark.line + 1, mend);
    return muster_reject(in->error, source, "broken YAML: %s; %s", problem, mend);
}

static muster_mark mark_of(yaml_mark_t mark)
{
    return (muster_mark){(int)mark.line, (int)mark.column};
}

static muster_status advance(loader *in)
{
    if (in->event.end_mark.index > in->event.start_mark.index)
        in->read_to = mark_of(in->event.end_mark);
    yaml_event_delete(&in->event);
    return yaml_parser_parse(&in->parser, &in->event) ? MUSTER_OK : reject_syntax(in);
}

static muster_status add_weight(loader *in, size_t weight)
{
    in->weight += weight;
    if (in->weight > muster_limit(MUSTER_LIMIT_FILE_MIB) << 20)
        return muster_reject(in->error, here(in),
                             "with its aliases written out, this is too large for %s; "
                             "move shapes and positions to files of their own",
                             muster_limit_named(MUSTER_LIMIT_FILE_MIB).text);
    return MUSTER_OK;
}

static bool means_nothing(const char *text)
{
    return !*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0;
}

static muster_status load_scalar(loader *in, muster_node *node)
{
    const char *text = (const char *)in->event.data.scalar.value;
    size_t size = in->event.data.scalar.length;
    bool is_plain = in->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (muster_text_find_control(text, size))
        return muster_reject(in->error, here(in),
                             "an escape here stands for a control character; remove it, "
                             "or use single quotes to keep the backslash");
    if (is_plain && in->flow_depth > 0 && strchr(text, '(') && !strchr(text, ')'))
        return muster_reject(in->error, here(in),
                             "'%s' is cut short, since inside { } and [ ] YAML splits text at "
                             "commas; put the whole shape in quotes",
                             muster_excerpt_of(text).text);
    node->type = is_plain && means_nothing(text) ? MUSTER_NOTHING : MUSTER_SCALAR;
    return add_weight(in, size);
}

static int compare_keys_then_places(const void *a, const void *b)
{
    const muster_field *first = *(muster_field *const *)a, *second = *(muster_field *const *)b;
    int order = strcmp(first->key, second->key);
    return order ? order : (first > second) - (first < second);
}

/* Keeps the first field of each key. A repeat among the first `written` fields is an error. */
static muster_status drop_repeats(const loader *in, muster_node *mapping, size_t written)
{
    muster_field *fields = mapping->fields.items;
    size_t count = mapping->fields.count;
    muster_field **sorted = MUSTER_NEW(muster_field *, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &fields[i];
    qsort(sorted, count, sizeof(muster_field *), compare_keys_then_places);

    muster_status status = MUSTER_OK;
    for (size_t i = 1; i < count && status == MUSTER_OK; i++) {
        if (strcmp(sorted[i]->key, sorted[i - 1]->key) != 0)
            continue;
        sorted[i]->value = NULL;
        if (sorted[i] < fields + written)
            status =
                muster_reject(in->error, sorted[i]->source,
                              "'%s' was already given on line %d; remove or rename one",
                              muster_excerpt_of(sorted[i]->key).text, sorted[i - 1]->source.line);
    }
    free(sorted);

    mapping->fields.count = 0;
    for (size_t i = 0; i < count; i++)
        if (fields[i].value)
            fields[mapping->fields.count++] = fields[i];
    return status;
}

static muster_status merge_mapping(const loader *in, muster_node *mapping, muster_field from)
{
    if (from.value->type != MUSTER_MAPPING)
        return muster_reject(in->error, from.source,
                             "'<<' merges mappings only; write it as in '<<: *staff'");
    for (size_t i = 0; i < from.value->fields.count; i++)
        MUSTER_PUSH(mapping->fields, from.value->fields.items[i]);
    return MUSTER_OK;
}

static muster_status merge(const loader *in, muster_node *mapping, muster_field from)
{
    if (from.value->type != MUSTER_LIST)
        return merge_mapping(in, mapping, from);
    for (size_t i = 0; i < from.value->fields.count; i++)
        MUSTER_TRY(merge_mapping(in, mapping, from.value->fields.items[i]));
    return MUSTER_OK;
}

static muster_status load_field(loader *in, muster_field *field);

static muster_status load_entry(loader *in, muster_field *entry)
{
    muster_field key;
    MUSTER_TRY(load_field(in, &key));
    if (key.value->type == MUSTER_LIST || key.value->type == MUSTER_MAPPING)
        return muster_reject(in->error, key.source,
                             "a list or a mapping stands where a key belongs; write 'key: value'");
    MUSTER_TRY(load_field(in, entry));
    entry->source = key.source;
    entry->key = key.value->text;
    entry->key_column = key.start.column;
    return MUSTER_OK;
}

static muster_status load_entries(loader *in, muster_node *mapping)
{
    muster_field entry, merged = {0};
    while (in->event.type != YAML_MAPPING_END_EVENT) {
        MUSTER_TRY(load_entry(in, &entry));
        if (strcmp(entry.key, "<<") != 0)
            MUSTER_PUSH(mapping->fields, entry);
        else if (!merged.value)
            merged = entry;
        else
            return muster_reject(in->error, entry.source,
                                 "'<<' is given twice; merge several as in '<<: [*a, *b]'");
    }
    size_t written = mapping->fields.count;
    if (merged.value)
        MUSTER_TRY(merge(in, mapping, merged));
    return drop_repeats(in, mapping, written);
}

static muster_status load_items(loader *in, muster_node *list)
{
    while (in->event.type != YAML_SEQUENCE_END_EVENT) {
        muster_field item;
        MUSTER_TRY(load_field(in, &item));
        MUSTER_PUSH(list->fields, item);
    }
    return MUSTER_OK;
}

static muster_status load_collection(loader *in, muster_node *node)
{
    bool is_list = in->event.type == YAML_SEQUENCE_START_EVENT;
    bool is_flow = is_list ? in->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE
                           : in->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    if ((uint64_t)in->depth == muster_limit(MUSTER_LIMIT_NESTING))
        return muster_reject(in->error, here(in),
                             "this is nested over %s; remove the extra brackets",
                             muster_limit_named(MUSTER_LIMIT_NESTING).text);
    node->type = is_list ? MUSTER_LIST : MUSTER_MAPPING;
    node->is_flow = is_flow;
    in->depth++;
    in->flow_depth += is_flow;
    MUSTER_TRY(advance(in));
    MUSTER_TRY(is_list ? load_items(in, node) : load_entries(in, node));
    in->depth--;
    in->flow_depth -= is_flow;
    return MUSTER_OK;
}

/* Checks the event's tag, and notes its anchor if it has one. */
static muster_status load_properties(loader *in)
{
    static const char standard[] = "tag:yaml.org,2002:";
    const yaml_event_t *event = &in->event;
    const yaml_char_t *name = event->data.scalar.anchor, *tag = event->data.scalar.tag;
    if (event->type == YAML_SEQUENCE_START_EVENT) {
        name = event->data.sequence_start.anchor;
        tag = event->data.sequence_start.tag;
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        name = event->data.mapping_start.anchor;
        tag = event->data.mapping_start.tag;
    }
    if (tag && strncmp((const char *)tag, standard, strlen(standard)) != 0)
        return muster_reject(in->error, here(in),
                             "'!' starts a YAML tag, which has no meaning here; "
                             "remove it, or put the text in quotes");
    if (name && in->anchors.count == MAX_ANCHORS)
        return muster_reject(in->error, here(in), "there are over %d anchors; use fewer",
                             MAX_ANCHORS);
    if (name)
        MUSTER_PUSH(in->anchors, (anchor){.name = muster_copy_text((const char *)name)});
    return MUSTER_OK;
}

static muster_status load_node(loader *in, const muster_node **loaded)
{
    bool is_scalar = in->event.type == YAML_SCALAR_EVENT;
    muster_node *node = MUSTER_NEW(muster_node, 1);
    node->text = muster_copy_text(is_scalar ? (const char *)in->event.data.scalar.value : "");
    MUSTER_PUSH(in->tree->nodes, node);

    size_t weight_before = in->weight, anchors_before = in->anchors.count;
    MUSTER_TRY(add_weight(in, NODE_WEIGHT));
    MUSTER_TRY(load_properties(in));
    bool is_anchored = in->anchors.count > anchors_before;
    MUSTER_TRY(is_scalar ? load_scalar(in, node) : load_collection(in, node));
    node->weight = in->weight - weight_before;
    if (is_anchored)
        in->anchors.items[anchors_before].node = node;
    *loaded = node;
    return MUSTER_OK;
}

static muster_status load_alias(loader *in, const muster_node **node)
{
    const char *name = (const char *)in->event.data.alias.anchor;
    for (size_t i = in->anchors.count; i-- > 0;) {
        const anchor *known = &in->anchors.items[i];
        if (known->node && strcmp(known->name, name) == 0) {
            *node = known->node;
            return add_weight(in, known->node->weight);
        }
    }
    muster_excerpt shown = muster_excerpt_of(name);
    return muster_reject(in->error, here(in),
                         "'*%s' refers to nothing that ends before it; mark an earlier value "
                         "with '&%s'",
                         shown.text, shown.text);
}

/* Loads what starts at the current event, and moves past it. */
static muster_status load_field(loader *in, muster_field *field)
{
    *field = (muster_field){.source = here(in), .key = "", .start = mark_of(in->event.start_mark)};
    bool is_blank = in->event.type == YAML_SCALAR_EVENT &&
                    in->event.end_mark.index == in->event.start_mark.index;
    bool is_alias = in->event.type == YAML_ALIAS_EVENT;
    MUSTER_TRY(is_alias ? load_alias(in, &field->value) : load_node(in, &field->value));
    if (is_blank)
        in->read_to = field->start;
    MUSTER_TRY(advance(in));
    field->end = in->read_to;
    return MUSTER_OK;
}

static muster_status load_stream(loader *in)
{
    muster_field *root = &in->tree->root;
    MUSTER_TRY(advance(in));
    MUSTER_TRY(advance(in));
    while (in->event.type == YAML_DOCUMENT_START_EVENT) {
        muster_field document;
        MUSTER_TRY(advance(in));
        MUSTER_TRY(load_field(in, &document));
        MUSTER_TRY(advance(in));
        if (document.value->type == MUSTER_NOTHING)
            continue;
        if (root->value->type != MUSTER_NOTHING)
            return muster_reject(in->error, document.source,
                                 "a second YAML document starts here; remove the '---' before it");
        *root = document;
    }
    return MUSTER_OK;
}

muster_status muster_tree_read(muster_file file, muster_tree *tree, muster_error *error)
{
    static const muster_node nothing = {.type = MUSTER_NOTHING, .text = ""};
    *tree = (muster_tree){.root = {.source = {file.name, 1}, .key = "", .value = &nothing}};
    if (file.size > muster_limit(MUSTER_LIMIT_FILE_MIB) << 20)
        return muster_reject(error, ((muster_source){file.name, 0}),
                             "this is over %s; move shapes and positions to files of their own",
                             muster_limit_named(MUSTER_LIMIT_FILE_MIB).text);
    char *text;
    MUSTER_TRY(muster_text_decode(file, &text, error));

    loader in = {.file = file.name, .text = text, .tree = tree, .error = error};
    if (!yaml_parser_initialize(&in.parser)) {
        free(text);
        return muster_fail(error, MUSTER_FAILED, "out of memory");
    }
    yaml_parser_set_input_string(&in.parser, (const unsigned char *)text, strlen(text));
    muster_status status = load_stream(&in);

    for (size_t i = 0; i < in.anchors.count; i++)
        free(in.anchors.items[i].name);
    free(in.anchors.items);
    yaml_event_delete(&in.event);
    yaml_parser_delete(&in.parser);
    free(text);
    return status;
}

void muster_tree_release(muster_tree *tree)
{
    for (size_t i = 0; i < tree->nodes.count; i++) {
        free(tree->nodes.items[i]->text);
        free(tree->nodes.items[i]->fields.items);
        free(tree->nodes.items[i]);
    }
    free(tree->nodes.items);
    *tree = (muster_tree){0};
}
