#include "daemon/options.h"

#include <string.h>

#include "base/headroom.h"
#include "base/limit.h"
#include "base/suggest.h"
#include "daemon/config.h"
#include "daemon/option_table.h"

enum { HELP_COLUMN = 21, MEMORY_PERCENT = 80 };

void muster_options_print_help(FILE *stream)
{
    fputs("Usage: musterd [OPTION]...\n"
          "Hold crowd simulations as FIPA agents, for the muster command and other clients.\n\n",
          stream);
    for (const muster_option *option = muster_option_table; option->flag; option++) {
        int used = fprintf(stream, "  %s %s", option->flag, option->operand);
        for (const char *line = option->help; *line; used = 0) {
            const int size = (int)strcspn(line, "\n");
            fprintf(stream, "%*s%.*s\n", used < HELP_COLUMN ? HELP_COLUMN - used : 2, "", size,
                    line);
            line += size + (line[size] == '\n');
        }
    }
    fputs("\nPrints one line when it is ready, and runs until SIGTERM or SIGINT.\n", stream);
}

/* Not getopt_long, which takes abbreviations: each would break when a flag is added. */
static muster_status find_flag(const char *word, const muster_option **found, muster_error *error)
{
    size_t size = strcspn(word, "=");
    muster_suggestion suggestion = {.typed = word};
    for (*found = muster_option_table; (*found)->flag; ++*found) {
        if (strlen((*found)->flag) == size && strncmp(word, (*found)->flag, size) == 0)
            return MUSTER_OK;
        muster_suggestion_offer(&suggestion, (*found)->flag);
    }
    return muster_fail(error, MUSTER_INVALID,
                       "unknown option '%s'; the nearest is %s, and --help lists all", word,
                       suggestion.nearest);
}

/* A list that is given here replaces the one in `options`. */
static muster_status read_flags(int argc, char **argv, muster_options *options, muster_error *error)
{
    uint64_t begun = 0; /* A bit for each option. */
    for (int i = 1; i < argc && !options->help && !options->version; i++) {
        const muster_option *option;
        MUSTER_TRY(find_flag(argv[i], &option, error));
        const char *equals = strchr(argv[i], '=');
        if (option->type == MUSTER_OPTION_SWITCH) {
            if (equals)
                return muster_fail(error, MUSTER_INVALID, "%s takes no value", option->flag);
            muster_option_switch(options, option, true);
            continue;
        }
        const bool follows = !equals && i + 1 < argc && strncmp(argv[i + 1], "--", 2) != 0;
        const char *attached = equals ? equals + 1 : "";
        const char *value = follows ? argv[++i] : attached;
        if (!*value)
            return muster_fail(error, MUSTER_INVALID, "%s needs a value; see --help", option->flag);
        const uint64_t bit = UINT64_C(1) << (option - muster_option_table);
        if (muster_option_is_list(option) && !(begun & bit))
            muster_option_clear_list(options, option);
        begun |= bit;
        MUSTER_TRY(muster_option_set(options, option, option->flag, "", value, error));
    }
    return MUSTER_OK;
}

muster_status muster_options_parse(int argc, char **argv, muster_options *options,
                                   muster_error *error)
{
    *options = (muster_options){.platform = "muster", .backend = "auto"};
    MUSTER_TRY(read_flags(argc, argv, options, error));
    if (options->help || options->version)
        return MUSTER_OK;
    muster_limit_set(MUSTER_LIMIT_MEMORY_MIB, (muster_memory_size() >> 20) * MEMORY_PERCENT / 100);
    if (options->config) {
        MUSTER_TRY(muster_config_read(options->config, options, error));
        MUSTER_TRY(read_flags(argc, argv, options, error)); /* They have the last word. */
    }
    if (!options->mtp && (options->mtp_peer_count > 0 || options->mtp_commands))
        return muster_fail(error, MUSTER_INVALID,
                           "--mtp-peer and --mtp-commands need --mtp HOST:PORT");
    if (!options->http && options->http_token)
        return muster_fail(error, MUSTER_INVALID, "--http-token needs --http HOST:PORT");
    return MUSTER_OK;
}

void muster_options_release(muster_options *options)
{
    for (size_t i = 0; i < options->texts.count; i++)
        free(options->texts.items[i]);
    free((void *)options->texts.items);
}
