#include "daemon/world_agent/document.h"

#include <string.h>

typedef struct {
    const Muster__Document *document;
    muster_answer *answer;
} search;

static muster_file file_of(const char *shown_name, const char *fallback, ProtobufCBinaryData bytes)
{
    return (muster_file){
        .name = *shown_name ? shown_name : fallback,
        .bytes = bytes.data ? (const char *)bytes.data : "",
        .size = bytes.len,
    };
}

static muster_file text_of(const Muster__Document *document, const char *fallback)
{
    return document ? file_of(document->shown_name, fallback, document->text)
                    : (muster_file){.name = fallback, .bytes = ""};
}

static muster_status find(void *context, const char *name, muster_file *file, muster_error *error)
{
    const search *in = context;
    for (size_t i = 0; i < in->document->n_files; i++) {
        const Muster__File *sent = in->document->files[i];
        if (strcmp(sent->name, name) != 0)
            continue;
        if (*sent->unreadable)
            return muster_fail(error, MUSTER_INVALID, "%s", sent->unreadable);
        *file = file_of(sent->shown_name, sent->name, sent->content);
        return MUSTER_OK;
    }
    in->answer->wanted_file = muster_answer_text(in->answer, name);
    return muster_fail(error, MUSTER_INVALID, "it was not sent with the request");
}

muster_status muster_document_scenario(const Muster__Document *document, muster_scenario **scenario,
                                       muster_answer *answer)
{
    muster_files files = {find, &(search){document, answer}};
    return muster_scenario_read(text_of(document, "scenario"), files, scenario, &answer->error);
}

muster_status muster_document_group(const Muster__Document *document,
                                    const muster_scenario *scenario, muster_group *group,
                                    muster_answer *answer)
{
    muster_files files = {find, &(search){document, answer}};
    return muster_group_read(scenario, text_of(document, "group"), files, group, &answer->error);
}

muster_status muster_document_event(const Muster__Document *document,
                                    const muster_scenario *scenario, muster_event *event,
                                    muster_answer *answer)
{
    return muster_event_read(scenario, text_of(document, "event"), event, &answer->error);
}

muster_status muster_document_conditions(const Muster__Document *document,
                                         const muster_scenario *scenario,
                                         muster_conditions *conditions, muster_answer *answer)
{
    return muster_conditions_read(scenario, text_of(document, "condition"), conditions,
                                  &answer->error);
}
