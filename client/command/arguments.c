#include "client/command/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/pool.h"
#include "base/suggest.h"

static bool same(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool command_is_in(const command_spec *command, const char *group)
{
    return same(command->group, group);
}

command_name command_name_of(const char *group, const char *verb)
{
    command_name name;
    snprintf(name.text, sizeof name.text, "muster%s%s%s%s", group ? " " : "", group ? group : "",
             verb ? " " : "", verb ? verb : "");
    return name;
}

static command_name chosen_name(const arguments *parsed)
{
    return command_name_of(parsed->group, parsed->command ? parsed->command->verb : NULL);
}

static bool asks_for_help(const char *word)
{
    return same(word, "--help") || same(word, "-h");
}

/* Takes one word of the command's name: a group, or a verb of the group so far. */
static muster_status take_name(const command_spec *commands, const char *word, arguments *parsed,
                               muster_error *error)
{
    muster_suggestion suggestion = {.typed = word};
    for (const command_spec *command = commands; command->verb; command++) {
        if (command_is_in(command, parsed->group)) {
            if (same(word, command->verb)) {
                parsed->command = command;
                return MUSTER_OK;
            }
            muster_suggestion_offer(&suggestion, command->verb);
        } else if (!parsed->group) {
            if (same(word, command->group)) {
                parsed->group = command->group;
                return MUSTER_OK;
            }
            muster_suggestion_offer(&suggestion, command->group);
        }
    }
    if (word[0] == '-')
        return muster_fail(error, MUSTER_INVALID,
                           "'%s' is not a command, and options come after one; see '%s --help'",
                           word, chosen_name(parsed).text);
    return muster_fail(error, MUSTER_INVALID, "unknown command '%s'; did you mean '%s'?", word,
                       command_name_of(parsed->group, suggestion.nearest).text);
}

static muster_status find_option(const char *word, const arguments *parsed, option_id *found,
                                 muster_error *error)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    muster_suggestion suggestion = {.typed = name};
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        if (!((parsed->command->options | COMMON_OPTIONS) & OPTION_BIT(id)))
            continue;
        if (same(name, option_specs[id].name)) {
            *found = id;
            return MUSTER_OK;
        }
        muster_suggestion_offer(&suggestion, option_specs[id].name);
    }
    return muster_fail(error, MUSTER_INVALID, "'%s' has no option '%s'; did you mean '%s'?",
                       chosen_name(parsed).text, name, suggestion.nearest);
}

/* Takes "--name", "--name=value" or "--name value", and leaves `*words` at the last word used. */
static muster_status take_option(char *const **words, arguments *parsed, muster_error *error)
{
    option_id id = 0;
    MUSTER_TRY(find_option(**words, parsed, &id, error));
    const option_spec *spec = &option_specs[id];
    const char *equals = strchr(**words, '='), *next = (*words)[1],
               *value = spec->value ? NULL : "";
    if (equals && !spec->value)
        return muster_fail(error, MUSTER_INVALID, "%s takes no value; remove '%s'", spec->name,
                           equals);
    if (equals)
        value = equals + 1;
    else if (spec->value && next && strncmp(next, "--", 2) != 0)
        value = *++*words;
    if (spec->value && (!value || (!*value && id != OPTION_CONTENT)))
        return muster_fail(error, MUSTER_INVALID, "%s needs a value; write %s %s", spec->name,
                           spec->name, spec->value);
    parsed->options[id] = value;
    MUSTER_PUSH(parsed->all_values[id], value);
    return MUSTER_OK;
}

static muster_status take_operand(const char *word, arguments *parsed, muster_error *error)
{
    MUSTER_PUSH(parsed->all_operands, word);
    for (size_t i = 0; i < MAX_OPERANDS && parsed->command && parsed->command->operands[i]; i++) {
        if (!parsed->operands[i]) {
            parsed->operands[i] = word;
            return MUSTER_OK;
        }
        if (strstr(parsed->command->operands[i], "..."))
            return MUSTER_OK;
    }
    return muster_fail(error, MUSTER_INVALID,
                       "'%s' is one word too many; quote text with spaces, and see '%s --help'",
                       word, chosen_name(parsed).text);
}

static muster_status take_rest(char *const *words, arguments *parsed, muster_error *error)
{
    for (char *const *word = words; *word && !same(*word, "--"); word++) {
        if (asks_for_help(*word)) {
            parsed->options[OPTION_HELP] = "";
            return MUSTER_OK;
        }
    }
    for (bool options_ended = false; *words; words++) {
        if (options_ended || **words != '-' || strncmp(*words, "---", 3) == 0) /* YAML's start. */
            MUSTER_TRY(take_operand(*words, parsed, error));
        else if (same(*words, "--"))
            options_ended = true;
        else
            MUSTER_TRY(take_option(&words, parsed, error));
    }
    return MUSTER_OK;
}

static muster_status check_complete(const arguments *parsed, muster_error *error)
{
    const command_spec *command = parsed->command;
    command_name name = chosen_name(parsed);
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        if (command->operands[i] &&
            (parsed->operands[i] ? !*parsed->operands[i] : *command->operands[i] != '['))
            return muster_fail(error, MUSTER_INVALID, "%s is missing; see '%s --help'",
                               command->operands[i], name.text);
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if ((command->required & OPTION_BIT(id)) && !parsed->options[id])
            return muster_fail(error, MUSTER_INVALID, "%s %s is missing; see '%s --help'",
                               option_specs[id].name, option_specs[id].value, name.text);
    return MUSTER_OK;
}

static muster_status read_whole(const arguments *parsed, option_id id, uint64_t least,
                                uint64_t most, uint64_t *value, muster_error *error)
{
    const char *text = parsed->options[id];
    if (!text)
        return MUSTER_OK;
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || *value < least || *value > most)
        return muster_fail(error, MUSTER_INVALID,
                           "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                           option_specs[id].name, least, most, text);
    return MUSTER_OK;
}

bool arguments_scan_numbers(const char *text, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        values[i] = strtod(text, &end);
        if (end == text || !isfinite(values[i]) || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

static muster_status read_number(const arguments *parsed, option_id id, double least, double most,
                                 double *value, muster_error *error)
{
    const char *text = parsed->options[id];
    if (text && !(arguments_scan_numbers(text, value, 1) && *value >= least && *value <= most))
        return muster_fail(error, MUSTER_INVALID,
                           "%s takes a number from %g to %.0f, such as 2.5, not '%s'",
                           option_specs[id].name, least, most, text);
    return MUSTER_OK;
}

static muster_status read_region(arguments *parsed, muster_error *error)
{
    const char *text = parsed->options[OPTION_REGION];
    double *box = parsed->region;
    if (text && !(arguments_scan_numbers(text, box, 4) && box[0] < box[2] && box[1] < box[3]))
        return muster_fail(error, MUSTER_INVALID,
                           "--region takes the lower left and the upper right corner, such as "
                           "0,0,20,10, not '%s'",
                           text);
    return MUSTER_OK;
}

static muster_status read_point(const arguments *parsed, option_id id, double *point,
                                muster_error *error)
{
    const char *text = parsed->options[id];
    if (text && !arguments_scan_numbers(text, point, 2))
        return muster_fail(error, MUSTER_INVALID, "%s takes a point, such as 2.5,10, not '%s'",
                           option_specs[id].name, text);
    return MUSTER_OK;
}

static muster_status read_values(arguments *parsed, muster_error *error)
{
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        const char *value = option_specs[id].variable ? getenv(option_specs[id].variable) : NULL;
        if (!parsed->options[id] && value && *value)
            parsed->options[id] = value;
    }
    MUSTER_TRY(read_whole(parsed, OPTION_SEED, 0, UINT64_MAX, &parsed->seed, error));
    MUSTER_TRY(read_whole(parsed, OPTION_THREADS, 1, MUSTER_MAX_THREADS, &parsed->threads, error));
    MUSTER_TRY(read_whole(parsed, OPTION_FRAMES, 1, UINT32_MAX, &parsed->frames, error));
    MUSTER_TRY(read_number(parsed, OPTION_UNTIL, 0, 1e6, &parsed->until_s, error));
    MUSTER_TRY(read_number(parsed, OPTION_SPEED, 0.001, 1e6, &parsed->speed, error));
    MUSTER_TRY(read_number(parsed, OPTION_FPS, 0.001, 1000, &parsed->fps, error));
    MUSTER_TRY(read_whole(parsed, OPTION_LIMIT, 1, UINT32_MAX, &parsed->limit, error));
    MUSTER_TRY(read_whole(parsed, OPTION_MESSAGES, 1, UINT32_MAX, &parsed->messages, error));
    MUSTER_TRY(read_number(parsed, OPTION_WAIT, 0.001, 1e6, &parsed->wait_s, error));
    MUSTER_TRY(read_number(parsed, OPTION_REPLY_BY, 0.001, 1e9, &parsed->reply_by_s, error));
    MUSTER_TRY(read_number(parsed, OPTION_LEASE, 0.001, 1e9, &parsed->lease_s, error));
    MUSTER_TRY(read_number(parsed, OPTION_RECONNECT, 0, 1e9, &parsed->reconnect_s, error));
    MUSTER_TRY(read_point(parsed, OPTION_START, parsed->start, error));
    MUSTER_TRY(read_point(parsed, OPTION_GOAL, parsed->goal, error));
    MUSTER_TRY(read_number(parsed, OPTION_RADIUS, 0, 1000, &parsed->radius, error));
    MUSTER_TRY(read_number(parsed, OPTION_CELL_SIZE, 0.001, 1000, &parsed->cell_size, error));
    MUSTER_TRY(read_number(parsed, OPTION_THICKNESS, 0.01, 5, &parsed->thickness, error));
    MUSTER_TRY(read_whole(parsed, OPTION_BUDGET, 1, UINT64_MAX, &parsed->budget, error));
    MUSTER_TRY(read_whole(parsed, OPTION_RUNS, 1, 10000, &parsed->runs, error));
    MUSTER_TRY(read_whole(parsed, OPTION_TRIALS, 1, 1000000, &parsed->trials, error));
    return read_region(parsed, error);
}

muster_status arguments_parse(const command_spec *commands, char *const *words, arguments *parsed,
                              muster_error *error)
{
    *parsed = (arguments){.version = same(*words, "--version")};
    if (parsed->version)
        return MUSTER_OK;
    if (same(*words, "help")) {
        parsed->options[OPTION_HELP] = "";
        words++;
    }
    while (!parsed->command && *words && !asks_for_help(*words))
        MUSTER_TRY(take_name(commands, *words++, parsed, error));
    MUSTER_TRY(take_rest(words, parsed, error));
    if (parsed->options[OPTION_HELP])
        return MUSTER_OK;
    if (!parsed->command)
        return muster_fail(error, MUSTER_INVALID, "name a command; '%s --help' lists them",
                           chosen_name(parsed).text);
    MUSTER_TRY(check_complete(parsed, error));
    return read_values(parsed, error);
}

void arguments_release(arguments *parsed)
{
    free((void *)parsed->all_operands.items);
    for (option_id id = 0; id < OPTION_COUNT; id++)
        free((void *)parsed->all_values[id].items);
}
