/* A list of names for a message, as in "choose from 'ground', 'first' and 12 more". */
#ifndef MUSTER_BASE_CHOICES_H
#define MUSTER_BASE_CHOICES_H

#include <stddef.h>

/* Zero it, add each name, then read `text`. */
typedef struct {
    char text[256];
    size_t listed_bytes, unlisted;
} muster_choices;

void muster_choices_add(muster_choices *choices, const char *name);

#endif
