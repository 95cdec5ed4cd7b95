/* From a request's first line to its answer: the guard, the page's files, and its routes. */
#ifndef MUSTER_VIEWER_HTTP_H
#define MUSTER_VIEWER_HTTP_H

#include <microhttpd.h>

/* An MHD_AccessHandlerCallback, whose context is the viewer. */
enum MHD_Result http_answer(void *context, struct MHD_Connection *connection, const char *path,
                            const char *method, const char *version, const char *body,
                            size_t *body_size, void **state);

#endif
