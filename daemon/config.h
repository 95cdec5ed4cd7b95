/* musterd's config file: YAML, with a key for each option, and `limits`. */
#ifndef MUSTER_DAEMON_CONFIG_H
#define MUSTER_DAEMON_CONFIG_H

#include "daemon/options.h"

/* Overwrites the options that the file names, and sets the process's limits. */
muster_status muster_config_read(const char *path, muster_options *options, muster_error *error);

#endif
