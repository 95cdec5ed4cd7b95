/* Shared by the Frame's writer and reader, which are apart so that libmuster links no pool. */
#ifndef MUSTER_PROTO_FRAME_FORMAT_H
#define MUSTER_PROTO_FRAME_FORMAT_H

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are sent as they lie");

enum { ID, X, Y, COLUMNS, FIRST_COLUMN_FIELD = 8, NUMBER_BYTES = 4 }; /* As in ontology.proto. */

#endif
