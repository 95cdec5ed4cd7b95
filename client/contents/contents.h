/* The contents of messages, as JSON. */
#ifndef MUSTER_CONTENTS_H
#define MUSTER_CONTENTS_H

#include <jansson.h>
#include <muster/acl.h>

/* A content in the platform's own ontology, for people to read: long lists and files are cut short.
 * NULL for any other content. */
json_t *content_decode(const muster_message *message);

json_t *content_to_base64(const muster_message *message);

json_t *json_texts(muster_texts texts);

#endif
