#include "daemon/config.h"

#include <string.h>

#include "base/limit.h"
#include "base/yaml/field.h"
#include "daemon/option_table.h"

enum { MAX_FILE_BYTES = 1 << 20 };

typedef struct {
    muster_options *options;
    const char *folder; /* The file's: empty, or with a slash at its end. */
    muster_error *error;
} reader;

static muster_status read_limits(const muster_field *section, muster_error *error)
{
    if (!section || section->value->type == MUSTER_NOTHING)
        return MUSTER_OK;
    const char *keys[MUSTER_LIMIT_COUNT + 1] = {0};
    for (muster_limit_id id = 0; id < MUSTER_LIMIT_COUNT; id++)
        keys[id] = muster_limit_specs[id].key;
    MUSTER_TRY(muster_field_check_keys(section, "'limits'", keys, error));
    for (muster_limit_id id = 0; id < MUSTER_LIMIT_COUNT; id++) {
        const muster_limit_spec *spec = &muster_limit_specs[id];
        uint64_t value = muster_limit(id);
        MUSTER_TRY(muster_field_whole(muster_field_find(section, spec->key), spec->least,
                                      spec->most, &value, error));
        muster_limit_set(id, value);
    }
    return MUSTER_OK;
}

static muster_status read_value(const reader *in, const muster_option *option, muster_field field)
{
    field.key = option->key; /* An item of a list has none. */
    const char *text = field.value->text;
    if (field.value->type != MUSTER_SCALAR || !*text || strchr(text, '\n'))
        return muster_field_reject(&field, option->operand, in->error);
    if (option->type == MUSTER_OPTION_PATH && *text == '~')
        return muster_reject(in->error, field.source,
                             "only a shell knows what '~' stands for; write the whole path");
    muster_error why;
    if (muster_option_set(in->options, option, option->key, in->folder, text, &why) != MUSTER_OK)
        return muster_reject(in->error, field.source, "%s", why.message);
    return MUSTER_OK;
}

static muster_status read_option(const reader *in, const muster_option *option,
                                 const muster_field *field)
{
    if (option->type == MUSTER_OPTION_SWITCH) {
        bool on = false;
        MUSTER_TRY(muster_field_flag(field, &on, in->error));
        muster_option_switch(in->options, option, on);
        return MUSTER_OK;
    }
    if (muster_option_is_list(option))
        muster_option_clear_list(in->options, option);
    if (!muster_option_is_list(option) || field->value->type != MUSTER_LIST)
        return read_value(in, option, *field);
    for (size_t i = 0; i < field->value->fields.count; i++)
        MUSTER_TRY(read_value(in, option, field->value->fields.items[i]));
    return MUSTER_OK;
}

static muster_status check_keys(const muster_field *root, muster_error *error)
{
    MUSTER_ARRAY(const char *) keys = {0};
    for (const muster_option *option = muster_option_table; option->flag; option++)
        if (option->key)
            MUSTER_PUSH(keys, option->key);
    MUSTER_PUSH(keys, "limits");
    MUSTER_PUSH(keys, NULL);
    const muster_status status = muster_field_check_keys(root, "a config file", keys.items, error);
    free((void *)keys.items);
    return status;
}

static muster_status read_root(const reader *in, const muster_field *root)
{
    if (root->value->type == MUSTER_NOTHING)
        return MUSTER_OK;
    MUSTER_TRY(check_keys(root, in->error));
    for (const muster_option *option = muster_option_table; option->flag; option++) {
        const muster_field *field = option->key ? muster_field_find(root, option->key) : NULL;
        if (field)
            MUSTER_TRY(read_option(in, option, field));
    }
    return read_limits(muster_field_find(root, "limits"), in->error);
}

/* `bytes` has room for one more than a file may have. */
static muster_status load(const char *path, char *bytes, size_t *size, muster_error *error)
{
    const muster_source whole = {path, 0};
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return muster_reject(error, whole, "cannot read it: %m");
    *size = fread(bytes, 1, MAX_FILE_BYTES + 1, stream);
    muster_status status = MUSTER_OK;
    if (ferror(stream))
        status = muster_reject(error, whole, "cannot read it: %m");
    else if (*size > MAX_FILE_BYTES)
        status = muster_reject(error, whole, "it holds over 1 MiB, so it is no config file");
    fclose(stream);
    return status;
}

muster_status muster_config_read(const char *path, muster_options *options, muster_error *error)
{
    const char *slash = strrchr(path, '/');
    char *folder = muster_copy_text(path), *bytes = MUSTER_NEW(char, MAX_FILE_BYTES + 1);
    folder[slash ? slash + 1 - path : 0] = '\0';

    muster_file file = {.name = path, .bytes = bytes};
    muster_tree tree = {0};
    muster_status status = load(path, bytes, &file.size, error);
    if (status == MUSTER_OK)
        status = muster_tree_read(file, &tree, error);
    if (status == MUSTER_OK)
        status = read_root(&(reader){options, folder, error}, &tree.root);
    muster_tree_release(&tree);
    free(bytes);
    free(folder);
    return status;
}
