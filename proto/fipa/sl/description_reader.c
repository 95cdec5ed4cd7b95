#include <ctype.h>
#include <string.h>

#include "base/life_cycle.h"
#include "proto/fipa/date.h"
#include "proto/fipa/sl/description.h"

typedef struct {
    const muster_sl_reader *in;
    const char *head;
    const muster_term *term;
} frame;

static bool bad_value(const frame *f, const char *name)
{
    return MUSTER_RAISE(f->in->exception, "unrecognised-parameter-value", f->head, name);
}

static bool is_keyword(const muster_term *slot, const char *name)
{
    muster_term bare = {.text = slot->text + 1, .size = slot->size - 1};
    return muster_term_is(&bare, name);
}

/* The value of the first slot of that name, or NULL. */
static const muster_term *value_of(const frame *f, const char *name)
{
    MUSTER_EACH_SLOT(slot, f->term)
    {
        if (is_keyword(slot, name))
            return slot->next;
    }
    return NULL;
}

/* Each slot must have one of the names, which end with NULL, and come once. */
static bool check_slots(const frame *f, const char *const *names)
{
    if (!muster_term_is_frame(f->term))
        return MUSTER_RAISE(f->in->exception, "unrecognised-value", f->head);
    MUSTER_EACH_SLOT(slot, f->term)
    {
        const char *const *name = names;
        while (*name && !is_keyword(slot, *name))
            name++;
        if (!*name || value_of(f, *name) != slot->next)
            return MUSTER_RAISE(f->in->exception, "unexpected-parameter", f->head, slot->text + 1);
    }
    return true;
}

#define HAS_ONLY(f, ...) check_slots(f, (const char *const[]){__VA_ARGS__, NULL})

static bool is_argument(const frame *f)
{
    if (!f->term)
        return MUSTER_RAISE(f->in->exception, "missing-argument", f->head);
    if (muster_term_starts(f->term, f->head))
        return true;
    const char *given = muster_term_text(f->term->first ? f->term->first : f->term, f->in->arena);
    return MUSTER_RAISE(f->in->exception, "unexpected-argument", given ? given : "");
}

static bool require(const frame *f, const char *name, bool given)
{
    return given || MUSTER_RAISE(f->in->exception, "missing-parameter", f->head, name);
}

static bool read_text(const frame *f, const char *name, char **text)
{
    const muster_term *value = value_of(f, name);
    if (!value)
        return true;
    *text = value->form == MUSTER_TERM_LIST ? NULL : muster_term_text(value, f->in->arena);
    return *text || bad_value(f, name);
}

static bool read_texts(const frame *f, const char *name, char ***texts, size_t *count)
{
    const muster_term *value = value_of(f, name);
    return !value || muster_term_texts(value, f->in->arena, texts, count) || bad_value(f, name);
}

/* For a field that has the parameter's name. */
#define READ_TEXTS(f, owner, field) read_texts(f, #field, &(owner)->field, &(owner)->n_##field)

static bool read_members(const frame *f, const char *name, const muster_term **first)
{
    const muster_term *value = value_of(f, name);
    *first = muster_term_member(value, 1);
    return !value || muster_term_is_collection(value) || bad_value(f, name);
}

static bool read_name(const frame *f, Muster__AgentId **agent)
{
    const muster_term *value = value_of(f, "name");
    *agent = muster_agent_id_read(value, f->in->arena);
    if (value && !*agent)
        return bad_value(f, "name");
    return f->in->purpose == MUSTER_TO_MATCH || require(f, "name", *agent && *(*agent)->name);
}

bool muster_value_is_term(const muster_term *value)
{
    if (value->form != MUSTER_TERM_WORD)
        return value->form != MUSTER_TERM_QUOTED;
    if (strchr(value->text, '"')) /* It can only be written as a string. */
        return false;
    const char *digits = value->text + strspn(value->text, "+-.");
    return isdigit((unsigned char)*digits) || muster_term_is(value, "true") ||
           muster_term_is(value, "false");
}

static bool read_property(const frame *parent, const muster_term *term, Muster__Property *property)
{
    frame f = {parent->in, "property", term};
    if (!muster_term_starts(term, f.head) && !muster_term_starts(term, "multi-value-property"))
        return bad_value(parent, "properties");
    if (!HAS_ONLY(&f, "name", "value") || !read_text(&f, "name", &property->name) ||
        !require(&f, "name", *property->name))
        return false;
    const muster_term *value = value_of(&f, "value");
    if (!value)
        return true;
    property->value = muster_term_text(value, f.in->arena);
    if (!property->value)
        return bad_value(&f, "value");
    property->term = muster_value_is_term(value);
    if (value->form == MUSTER_TERM_COUNTED)
        property->term = muster_term_is_plain(value->text) && !strchr(value->text, '\\');
    if (property->term) {
        muster_buffer written = {0};
        muster_term_write(&written, value);
        property->value = muster_buffer_settle(&written, f.in->arena);
    }
    return true;
}

static bool read_service(const frame *parent, const muster_term *term, Muster__Service *service)
{
    frame f = {parent->in, "service-description", term};
    if (!muster_term_starts(term, f.head))
        return bad_value(parent, "services");
    const muster_term *member;
    if (!HAS_ONLY(&f, "name", "type", "ownership", "protocols", "ontologies", "languages",
                  "properties") ||
        !read_text(&f, "name", &service->name) || !read_text(&f, "type", &service->type) ||
        !read_text(&f, "ownership", &service->ownership) || !READ_TEXTS(&f, service, protocols) ||
        !READ_TEXTS(&f, service, ontologies) || !READ_TEXTS(&f, service, languages) ||
        !read_members(&f, "properties", &member))
        return false;
    for (; member; member = member->next) {
        Muster__Property *property =
            muster_piece_message(f.in->arena, &muster__property__descriptor);
        MUSTER_APPEND(f.in->arena, service, properties, property);
        if (!read_property(&f, member, property))
            return false;
    }
    return f.in->purpose != MUSTER_TO_STORE ||
           (require(&f, "name", *service->name) && require(&f, "type", *service->type));
}

static bool read_lease(const frame *f, Muster__Entry *entry)
{
    const muster_term *value = value_of(f, "lease-time");
    if (!value || f->in->purpose == MUSTER_TO_REMOVE)
        return true;
    if (f->in->purpose == MUSTER_TO_MATCH)
        return MUSTER_RAISE(f->in->exception, "unexpected-parameter", f->head, "lease-time");
    int64_t now_ms = muster_date_now_ms();
    if (!muster_date_read(value->text, now_ms, &entry->expires_ms) || entry->expires_ms <= now_ms)
        return bad_value(f, "lease-time");
    entry->lease_s = (double)(entry->expires_ms - now_ms) / 1000;
    return true;
}

bool muster_entry_read(const muster_sl_reader *in, const muster_term *term, Muster__Entry **entry)
{
    frame f = {in, "df-agent-description", term};
    *entry = muster_piece_message(in->arena, &muster__entry__descriptor);
    const muster_term *member;
    /* The scope bears only on federated directories. */
    if (!is_argument(&f) ||
        !HAS_ONLY(&f, "name", "services", "protocols", "ontologies", "languages", "lease-time",
                  "scope") ||
        !read_name(&f, &(*entry)->agent) || !READ_TEXTS(&f, *entry, protocols) ||
        !READ_TEXTS(&f, *entry, ontologies) || !READ_TEXTS(&f, *entry, languages) ||
        !read_lease(&f, *entry) || !read_members(&f, "services", &member))
        return false;
    for (; member; member = member->next) {
        Muster__Service *service = muster_piece_message(in->arena, &muster__service__descriptor);
        MUSTER_APPEND(in->arena, *entry, services, service);
        if (!read_service(&f, member, service))
            return false;
    }
    return true;
}

static bool read_state(const frame *f, Muster__LifeState *state)
{
    const muster_term *value = value_of(f, "state");
    if (!value || f->in->purpose == MUSTER_TO_REMOVE)
        return true;
    for (muster_life_state known = MUSTER_INITIATED; known < MUSTER_REMOVED; known++)
        if (muster_term_is(value, muster_life_state_word(known)))
            *state = (Muster__LifeState)known;
    return *state || bad_value(f, "state");
}

bool muster_agent_description_read(const muster_sl_reader *in, const muster_term *term,
                                   Muster__AgentDescription **agent)
{
    frame f = {in, "ams-agent-description", term};
    *agent = muster_piece_message(in->arena, &muster__agent_description__descriptor);
    Muster__AgentId *id;
    if (!is_argument(&f) || !HAS_ONLY(&f, "name", "ownership", "state") || !read_name(&f, &id) ||
        !read_text(&f, "ownership", &(*agent)->ownership) || !read_state(&f, &(*agent)->state))
        return false;
    if (id)
        (*agent)->name = id->name;
    if (id && in->purpose == MUSTER_TO_STORE)
        (*agent)->addresses = id->addresses, (*agent)->n_addresses = id->n_addresses;
    return true;
}

bool muster_constraints_read(const muster_sl_reader *in, const muster_term *term,
                             uint64_t *max_results)
{
    frame f = {in, "search-constraints", term};
    char *given = "1", *end;
    if (!is_argument(&f) || !HAS_ONLY(&f, "max-results", "max-depth", "search-id") ||
        !read_text(&f, "max-results", &given))
        return false;
    long long number = strtoll(given, &end, 10);
    *max_results = number < 0 ? UINT64_MAX : (uint64_t)number;
    return (*given && !*end) || bad_value(&f, "max-results");
}
