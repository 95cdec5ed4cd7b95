/* The public enums as words. */
#include <muster/muster.h>

#include "base/life_cycle.h"
#include "base/memory.h"
#include "base/performative.h"

static const char *or_unknown(const char *word)
{
    return word ? word : "unknown";
}

#define WORD_OF(words, value) \
    or_unknown((size_t)(value) < MUSTER_COUNT_OF(words) ? (words)[value] : NULL)

const char *muster_run_status_name(muster_run_status status)
{
    static const char *const words[] = {"stopped", "running", "complete", "stalled"};
    return WORD_OF(words, status);
}

const char *muster_site_kind_name(muster_site_kind kind)
{
    static const char *const words[] = {"exit", "place", "door", "stair"};
    return WORD_OF(words, kind);
}

const char *muster_path_status_name(muster_path_status status)
{
    static const char *const words[] = {"found", "unreachable", "blocked", "budget", "invalid"};
    return WORD_OF(words, status);
}

const char *muster_container_type_name(muster_container_type type)
{
    static const char *const words[] = {"main", "client", "batch", "foreign"};
    return WORD_OF(words, type);
}

const char *muster_life_state_name(muster_life_state state)
{
    return or_unknown(muster_life_state_word(state));
}

const char *muster_performative_name(muster_performative performative)
{
    return or_unknown(muster_performative_word(performative));
}
