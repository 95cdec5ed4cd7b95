/* Sets a workshop up with what the compilers read, under plain names: nvcc passes its arguments
 * through a shell, so it must never see a path that a user chose. */
#ifndef MUSTER_COMMAND_UNIT_H
#define MUSTER_COMMAND_UNIT_H

#include <limits.h>

#include "client/command/workshop.h"

/* The user's text between the kit's prologue and epilogue. It keeps its name and line numbers. */
#define UNIT_KIND "kind.c"
/* Nothing of the user's: a compiler that fails on this is itself at fault. */
#define UNIT_BLANK "blank.c"
/* Links to the two folders below. */
#define UNIT_KIT "include"
#define UNIT_HOME "home"

typedef struct {
    char kit[PATH_MAX];  /* Holds Muster's headers. */
    char home[PATH_MAX]; /* Holds the user's file, and any headers of its own. */
} unit_folders;

muster_status unit_lay_out(workshop *shop, const char *source, unit_folders *folders,
                           muster_error *error);

#endif
