/* Protobuf as text, in which a changed byte leaves the lengths round it right:
 *
 *   1:19     field 1 is the varint 19     3{...}   field 3 holds these fields
 *   2=0.5    field 2 is a double          6"text"  field 6 holds these bytes
 *   =0.5     a double in a packed list    <bytes>  these bytes as they are, however malformed */
#ifndef MUSTER_TESTS_FUZZ_NOTATION_H
#define MUSTER_TESTS_FUZZ_NOTATION_H

#include "proto/fipa/pieces.h"

/* `text` has a NUL at `end`. What fits no rule is skipped. */
void notation_pack(const char *text, const char *end, muster_buffer *out);

#endif
