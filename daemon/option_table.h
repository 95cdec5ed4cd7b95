/* Each of musterd's options, once: for the command line, the config file and the help. */
#ifndef MUSTER_DAEMON_OPTION_TABLE_H
#define MUSTER_DAEMON_OPTION_TABLE_H

#include "daemon/options.h"

typedef enum {
    MUSTER_OPTION_TEXT,   /* A `const char *`. */
    MUSTER_OPTION_PATH,   /* The same, but in a config file it is relative to that file. */
    MUSTER_OPTION_SWITCH, /* A `bool`. */
    MUSTER_OPTION_THREADS,
    MUSTER_OPTION_ENDPOINTS,
    MUSTER_OPTION_PEERS,
} muster_option_type;

typedef struct {
    const char *flag;
    const char *key; /* In the config file; NULL if it cannot stand there. */
    muster_option_type type;
    size_t place; /* In muster_options. For a list, that of its count. */
    const char *operand, *help;
    muster_status (*check)(const char *value, muster_error *error); /* May be NULL. */
} muster_option;

/* Ends with one that has no flag. */
extern const muster_option muster_option_table[];

bool muster_option_is_list(const muster_option *option);
void muster_option_clear_list(muster_options *options, const muster_option *option);
void muster_option_switch(muster_options *options, const muster_option *option, bool on);

/* Sets it, or adds to it if it is a list, from a copy of `value`. Messages call it `name`.
 * A relative path gets `folder` before it, which is empty or ends in a slash. */
muster_status muster_option_set(muster_options *options, const muster_option *option,
                                const char *name, const char *folder, const char *value,
                                muster_error *error);

#endif
