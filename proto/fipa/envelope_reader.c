#include <ctype.h>
#include <expat.h>
#include <string.h>
#include <strings.h>

#include "base/text/utf8.h"
#include "proto/fipa/envelope.h"

typedef enum {
    OTHER, /* An element that is of no use here, or is inside one. */
    DOCUMENT,
    ENVELOPE,
    PARAMS,
    TO,
    FROM,
    INTENDED,
    REPRESENTATION,
    ENCODING,
    AGENT,
    NAME,
    ADDRESSES,
    URL,
} element;

static const struct {
    const char *name;
    element parent, child;
} grammar[] = {
    {"envelope", DOCUMENT, ENVELOPE},
    {"params", ENVELOPE, PARAMS},
    {"to", PARAMS, TO},
    {"from", PARAMS, FROM},
    {"intended-receiver", PARAMS, INTENDED},
    {"acl-representation", PARAMS, REPRESENTATION},
    {"payload-encoding", PARAMS, ENCODING},
    {"agent-identifier", TO, AGENT},
    {"agent-identifier", FROM, AGENT},
    {"agent-identifier", INTENDED, AGENT},
    {"name", AGENT, NAME},
    {"addresses", AGENT, ADDRESSES},
    {"url", ADDRESSES, URL},
};

typedef struct {
    XML_Parser parser;
    muster_arena *arena;
    const char *objection;
    element open[MUSTER_MAX_XML_DEPTH + 1];
    size_t depth;
    muster_buffer text;
    Muster__AgentId *agent;
    long index, highest_index;
    muster_xml_envelope params, whole;
} reader;

static void object(reader *in, const char *why)
{
    in->objection = why;
    XML_StopParser(in->parser, XML_FALSE);
}

static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    object(context, "a document type is not allowed");
}

static void begin_params(reader *in, const char **attributes)
{
    in->params = (muster_xml_envelope){0};
    in->index = in->highest_index;
    for (; *attributes; attributes += 2)
        if (strcasecmp(attributes[0], "index") == 0)
            in->index = strtol(attributes[1], NULL, 10);
}

static void end_params(reader *in)
{
    muster_xml_envelope *whole = &in->whole, *part = &in->params;
    bool later = in->index >= in->highest_index;
    if (later)
        in->highest_index = in->index;
    if (part->from && (later || !whole->from))
        whole->from = part->from;
    if (part->to && (later || !whole->to))
        whole->to = part->to, whole->n_to = part->n_to;
    if (part->intended && (later || !whole->intended))
        whole->intended = part->intended, whole->n_intended = part->n_intended;
    if (part->representation && (later || !whole->representation))
        whole->representation = part->representation;
    if (part->encoding && (later || !whole->encoding))
        whole->encoding = part->encoding;
}

static void on_start(void *context, const char *name, const char **attributes)
{
    reader *in = context;
    if (in->depth == MUSTER_MAX_XML_DEPTH) {
        object(in, "elements are nested too deeply");
        return;
    }
    element parent = in->open[in->depth], child = OTHER;
    for (size_t i = 0; i < MUSTER_COUNT_OF(grammar); i++)
        if (grammar[i].parent == parent && strcasecmp(grammar[i].name, name) == 0)
            child = grammar[i].child;
    in->open[++in->depth] = child;
    in->text.count = 0;

    if (parent == DOCUMENT && child != ENVELOPE)
        object(in, "the first element must be <envelope>");
    if (child == PARAMS)
        begin_params(in, attributes);
    if (child == AGENT)
        in->agent = muster_agent_id_create(in->arena, "");
}

static void on_text(void *context, const char *text, int size)
{
    muster_buffer_add_bytes(&((reader *)context)->text, text, (size_t)size);
}

/* Without the line breaks and indentation of a document that is laid out for people. */
static char *take_text(reader *in)
{
    char *text = muster_piece_bytes(in->arena, in->text.items, in->text.count);
    if (!strchr(text, '\n'))
        return text;
    for (char *end = text + in->text.count; end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text + strspn(text, " \t\r\n");
}

static void on_end(void *context, const char *name)
{
    (void)name;
    reader *in = context;
    if (in->objection)
        return;
    element child = in->open[in->depth--], parent = in->open[in->depth];
    if (child == PARAMS)
        end_params(in);
    else if (child == REPRESENTATION)
        in->params.representation = take_text(in);
    else if (child == ENCODING)
        in->params.encoding = take_text(in);
    else if (child == NAME)
        in->agent->name = take_text(in);
    else if (child == URL)
        MUSTER_APPEND(in->arena, in->agent, addresses, take_text(in));
    else if (child == AGENT && parent == FROM)
        in->params.from = in->agent;
    else if (child == AGENT && parent == TO)
        MUSTER_APPEND(in->arena, &in->params, to, in->agent);
    else if (child == AGENT)
        MUSTER_APPEND(in->arena, &in->params, intended, in->agent);
}

static muster_status parse(const char *bytes, size_t size, const char *encoding,
                           muster_arena *arena, muster_xml_envelope *envelope, muster_error *error)
{
    reader in = {.parser = XML_ParserCreate(encoding), .arena = arena, .open = {DOCUMENT}};
    if (!in.parser)
        return muster_fail(error, MUSTER_FAILED, "out of memory");
    XML_SetUserData(in.parser, &in);
    XML_SetStartDoctypeDeclHandler(in.parser, on_doctype);
    XML_SetElementHandler(in.parser, on_start, on_end);
    XML_SetCharacterDataHandler(in.parser, on_text);
    muster_status status = MUSTER_OK;
    if (XML_Parse(in.parser, bytes, (int)size, XML_TRUE) != XML_STATUS_OK)
        status =
            muster_fail(error, MUSTER_INVALID, "cannot read the envelope: on line %lu, %s",
                        XML_GetCurrentLineNumber(in.parser),
                        in.objection ? in.objection : XML_ErrorString(XML_GetErrorCode(in.parser)));
    *envelope = in.whole;
    XML_ParserFree(in.parser);
    free(in.text.items);
    return status;
}

/* JADE escapes nothing, and writes Latin-1 without saying so. This makes no markup, only text. */
static muster_status parse_as_jade_wrote(const char *bytes, size_t size, muster_arena *arena,
                                         muster_xml_envelope *envelope)
{
    muster_buffer mended = {0};
    for (size_t i = 0; i < size; i++) {
        muster_buffer_add_bytes(&mended, &bytes[i], 1);
        muster_buffer_add(&mended, bytes[i] == '&' ? "amp;" : "");
    }
    const char *encoding = size == 0 || muster_utf8_valid(mended.items) ? NULL : "ISO-8859-1";
    muster_status status = parse(mended.items, mended.count, encoding, arena, envelope, NULL);
    free(mended.items);
    return status;
}

muster_status muster_xml_envelope_read(const char *bytes, size_t size, muster_arena *arena,
                                       muster_xml_envelope *envelope, muster_error *error)
{
    if (size > MUSTER_MAX_XML_BYTES)
        return muster_fail(error, MUSTER_INVALID, "the envelope has over %d bytes",
                           MUSTER_MAX_XML_BYTES);
    for (; size > 0 && isspace((unsigned char)*bytes); size--)
        bytes++;
    if (parse(bytes, size, NULL, arena, envelope, error) == MUSTER_OK)
        return MUSTER_OK;
    return parse_as_jade_wrote(bytes, size, arena, envelope);
}
