#include "world/people/headcount.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "base/limit.h"

static _Atomic uint64_t everybody;

muster_status muster_headcount_claim(uint64_t *share, uint64_t people, muster_source source,
                                     muster_error *error)
{
    uint64_t before = everybody;
    do {
        if (people > *share && before - *share + people > muster_limit(MUSTER_LIMIT_PEOPLE)) {
            muster_error_write(error, source,
                               "%" PRIu64 " people beside the %" PRIu64
                               " that there are would pass %s; use fewer, or destroy a world",
                               people - *share, before,
                               muster_limit_named(MUSTER_LIMIT_PEOPLE).text);
            return MUSTER_REFUSED;
        }
    } while (!atomic_compare_exchange_weak(&everybody, &before, before - *share + people));
    *share = people;
    return MUSTER_OK;
}
