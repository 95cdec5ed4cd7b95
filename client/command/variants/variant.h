/* Variants of a scenario: copies of its YAML tree with some values changed. Aliases are written
 * out in a copy, so a change touches one place alone. */
#ifndef MUSTER_COMMAND_VARIANT_H
#define MUSTER_COMMAND_VARIANT_H

#include <stdio.h>

#include "base/yaml/field.h"

/* The way to a value: keys, and indices in lists, as in KEYS("groups", "0", "kind"). */
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The original must outlast it. Release it with muster_tree_release. */
muster_tree variant_of(const muster_tree *original);

/* Makes the mappings on the way where they are missing; a key that is new must outlast the
 * variant. */
void variant_set(muster_tree *variant, const char *const *keys, const char *text);
/* The same, for the scalar of one of the variant's own fields. */
void variant_replace(const muster_field *field, const char *text);

/* Puts a copy of any value there instead, whose keys must outlast the variant. */
void variant_graft(muster_tree *variant, const char *const *keys, const muster_field *value);

/* Takes the entry out, if it is there. */
void variant_remove(muster_tree *variant, const char *const *keys);

/* YAML, to be freed. Entries stay on their lines, so the daemon's messages fit the user's file. */
char *variant_text(const muster_tree *variant);

/* On one line. */
void variant_write_value(FILE *out, const muster_node *value);
void variant_write_entry(FILE *out, const muster_field *entry);

#endif
