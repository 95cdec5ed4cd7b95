/* A query for paths and its answer, between the public types and the wire's. */
#ifndef MUSTER_LIB_PATHS_INQUIRY_H
#define MUSTER_LIB_PATHS_INQUIRY_H

#include "client/lib/exchange.h"

/* It points into itself, so it cannot be moved. */
typedef struct {
    Muster__PathQuery query;
    Muster__PathMethod method;
    Muster__Smoothing smoothing;
} inquiry;

muster_status inquiry_init(inquiry *asked, const muster_path_options *options, muster_error *error);
/* The ends are not copied. */
void inquiry_set_ends(inquiry *asked, const muster_path_ends *ends, size_t count);

/* Whether the answer has all that was asked for, in lists that fit one another. */
bool inquiry_is_answered_by(const inquiry *asked, const Muster__Paths *paths);

/* Writes the name of each point's floor, unless `floors` is NULL. The names are copied. */
void answer_floors(answer_builder *builder, const Muster__Paths *paths, const char **floors);

/* The answer to a query with one trip, which points into `paths`. NULL after noting a failure. */
const muster_path_info *answer_path(answer_builder *builder, const inquiry *asked,
                                    const Muster__Paths *paths);

#endif
