#include "daemon/df/record.h"

#include <assert.h>
#include <math.h>

#include "daemon/df/quotas.h"

/* Counts the message, and the messages and members of lists within it. Unknown fields are dropped
 * on the way, since unpacked they can take thirty times their size. */
static size_t tidy(ProtobufCMessage *message)
{
    message->n_unknown_fields = 0;
    size_t parts = 1;
    for (unsigned f = 0; f < message->descriptor->n_fields; f++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[f];
        void *member = (char *)message + field->offset;
        bool nested = field->type == PROTOBUF_C_TYPE_MESSAGE;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            size_t count = *(size_t *)((char *)message + field->quantifier_offset);
            for (size_t i = 0; i < count; i++)
                parts += nested ? tidy((*(ProtobufCMessage ***)member)[i]) : 1;
        } else if (nested && *(ProtobufCMessage **)member) {
            parts += tidy(*(ProtobufCMessage **)member);
        }
    }
    return parts;
}

/* Returns what the service lacks, or NULL. */
static const char *find_lack(const Muster__Service *service, muster_df_record_role role)
{
    if (role == MUSTER_AS_ENTRY && !*service->name)
        return "a name";
    if (role == MUSTER_AS_ENTRY && !*service->type)
        return "a type";
    for (size_t i = 0; i < service->n_properties; i++)
        if (!*service->properties[i]->name)
            return "a name for each property";
    return NULL;
}

static muster_df_record *pack(const Muster__Entry *entry, size_t size, size_t parts)
{
    muster_df_record *made = muster_alloc(1, sizeof *made + size);
    made->terms = muster_terms_of(entry);
    made->weight = size + parts * MUSTER_DF_PART_WEIGHT;
    made->expires_s = INFINITY;
    made->size = muster__entry__pack(entry, made->packed);
    return made;
}

muster_status muster_df_record_create(Muster__Entry *entry, muster_df_record_role role,
                                      muster_df_record **record, muster_answer *answer)
{
    const char *noun = role == MUSTER_AS_ENTRY ? "entry" : "template";
    size_t parts = tidy(&entry->base), size = muster__entry__get_packed_size(entry);
    if (parts > MUSTER_DF_MAX_ENTRY_PARTS || size > MUSTER_DF_MAX_ENTRY_BYTES) {
        answer->exception = "unrecognised-parameter-value";
        return muster_fail(&answer->error, MUSTER_INVALID,
                           "the %s has %zu bytes in %zu parts; the limits are %d and %d", noun,
                           size, parts, MUSTER_DF_MAX_ENTRY_BYTES, MUSTER_DF_MAX_ENTRY_PARTS);
    }
    for (size_t i = 0; i < entry->n_services; i++) {
        const char *lack = find_lack(entry->services[i], role);
        if (lack) {
            answer->exception = "missing-parameter";
            return muster_fail(&answer->error, MUSTER_INVALID, "service %zu of the %s needs %s",
                               i + 1, noun, lack);
        }
    }

    *record = pack(entry, size, parts);
    return MUSTER_OK;
}

muster_df_record *muster_df_record_restore(Muster__Entry *entry)
{
    const size_t parts = tidy(&entry->base);
    return pack(entry, muster__entry__get_packed_size(entry), parts);
}

void muster_df_record_destroy(muster_df_record *record)
{
    if (!record)
        return;
    free(record->terms.items);
    free(record->name);
    free(record);
}

Muster__Entry *muster_df_record_unpack(const muster_df_record *record, muster_arena *arena)
{
    Muster__Entry *entry =
        muster_unpack(&muster__entry__descriptor, record->packed, record->size, arena, NULL);
    assert(entry); /* Or memory is exhausted. */
    return entry;
}

bool muster_df_record_matches(const muster_df_record *record, const muster_df_record *like)
{
    if (!muster_terms_include(&record->terms, &like->terms))
        return false;
    muster_arena arena = {0};
    bool matches = muster_entry_matches(muster_df_record_unpack(record, &arena),
                                        muster_df_record_unpack(like, &arena));
    muster_arena_release(&arena);
    return matches;
}
