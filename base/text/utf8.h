/* Every string on the bus is UTF-8. File names and quotations from files need not be. */
#ifndef MUSTER_BASE_UTF8_H
#define MUSTER_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>

/* The size of the character that `text` starts with, or 0 if it starts with none. It reads one byte
 * at least, and none past a zero or past `room`. */
size_t muster_utf8_size(const char *text, size_t room);

bool muster_utf8_valid(const char *text);
/* Replaces each byte that is not part of a character by '?'. */
void muster_utf8_repair(char *text);

#endif
