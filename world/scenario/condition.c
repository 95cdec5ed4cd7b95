#include "world/scenario/condition.h"

#include "world/scenario/reader.h"

static const char *const headcounts[] = {[MUSTER_COUNT_ARRIVED] = "arrived",
                                         [MUSTER_COUNT_PASSED] = "passed",
                                         [MUSTER_COUNT_QUEUE] = "queue",
                                         NULL};

static muster_status read_people(const muster_field *field, uint32_t *people, muster_error *error)
{
    uint64_t value = *people;
    MUSTER_TRY(muster_field_whole(field, 0, UINT32_MAX, &value, error));
    *people = (uint32_t)value;
    return MUSTER_OK;
}

/* Nobody passes a place, but one that is full has a queue. */
static muster_status read_site(const muster_reader *reader, const muster_field *field,
                               muster_condition *condition)
{
    const char *name = "";
    MUSTER_TRY(muster_field_name(field, &name, reader->error));
    if (condition->headcount == MUSTER_COUNT_QUEUE &&
        muster_find_site(reader, name, MUSTER_PLACE, field->source, &condition->site) == MUSTER_OK)
        return MUSTER_OK;
    return muster_find_site(reader, name, MUSTER_DOOR, field->source, &condition->site);
}

static muster_status read_condition(const muster_reader *reader, const muster_field *field,
                                    muster_condition *condition)
{
    static const char *const keys[] = {"arrived", "passed", "queue", "at_least", "at_most", NULL};
    muster_error *error = reader->error;
    int headcount;
    MUSTER_TRY(muster_field_check_keys(field, "a condition", keys, error));
    MUSTER_TRY(muster_field_choose(field, "a condition", headcounts, &headcount, error));
    *condition = (muster_condition){.headcount = headcount, .site = -1, .most = UINT32_MAX};

    const muster_field *subject = muster_field_find(field, headcounts[headcount]);
    const muster_field *least = muster_field_find(field, "at_least");
    const muster_field *most = muster_field_find(field, "at_most");
    if (headcount == MUSTER_COUNT_ARRIVED && (least || most))
        return muster_reject(error, field->source,
                             "'arrived' takes its number itself; write {arrived: 100}");
    if (headcount == MUSTER_COUNT_ARRIVED)
        return read_people(subject, &condition->least, error);

    MUSTER_TRY(read_site(reader, subject, condition));
    if (!least && !most)
        return muster_reject(error, field->source,
                             "'%s' needs a number of people; add 'at_least' or 'at_most'",
                             subject->key);
    MUSTER_TRY(read_people(least, &condition->least, error));
    MUSTER_TRY(read_people(most, &condition->most, error));
    if (condition->least > condition->most)
        return muster_reject(error, field->source,
                             "'at_least' is above 'at_most', so this can never hold; to wait for "
                             "either, list two conditions");
    return MUSTER_OK;
}

static muster_status read_conditions(const muster_reader *reader, const muster_field *root,
                                     muster_conditions *conditions)
{
    const bool is_list = root->value->type == MUSTER_LIST;
    const muster_field *fields = is_list ? root->value->fields.items : root;
    const size_t count = is_list ? root->value->fields.count : 1;
    if (count == 0 || count > MUSTER_MAX_CONDITIONS)
        return muster_reject(reader->error, root->source, "list from 1 to %d conditions, not %zu",
                             MUSTER_MAX_CONDITIONS, count);
    for (size_t i = 0; i < count; i++)
        MUSTER_TRY(read_condition(reader, &fields[i], &conditions->items[i]));
    conditions->count = (uint32_t)count;
    return MUSTER_OK;
}

muster_status muster_conditions_read(const muster_scenario *scenario, muster_file text,
                                     muster_conditions *conditions, muster_error *error)
{
    muster_reader reader = {.scenario = scenario, .error = error};
    muster_tree tree;
    muster_status status = muster_tree_read(text, &tree, error);
    if (status == MUSTER_OK)
        status = read_conditions(&reader, &tree.root, conditions);
    muster_tree_release(&tree);
    return status;
}
