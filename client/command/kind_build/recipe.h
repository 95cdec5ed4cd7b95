/* The compilers' runs that turn a kind into a library. */
#ifndef MUSTER_COMMAND_RECIPE_H
#define MUSTER_COMMAND_RECIPE_H

#include "client/command/kind_build/outline.h"
#include "client/command/workshop.h"

typedef struct {
    kind_outline outline;
    bool gpu;
    const char *library; /* A path in the workshop. */
} built_kind;

/* Shows the compilers' diagnostics. MUSTER_INVALID means that the kind is at fault. */
muster_status recipe_follow(workshop *shop, const char *source, built_kind *built,
                            muster_error *error);

#endif
