/* A pass over a DXF before ogr2ogr sees it, for what that would drop or misread without a word. */
#include <string.h>

#include "client/command/import/drawing.h"

/* A DXF is pairs of lines: a group code, and its value. */
enum {
    CODE_TYPE = 0,
    CODE_NAME = 2,
    CODE_LAYER = 8,
    CODE_VARIABLE = 9,
    CODE_START_WIDTH = 40,
    CODE_WIDTH = 43,
    CODE_INVISIBLE = 60,
    CODE_COLOUR = 62,
    CODE_PAPER_SPACE = 67,
    CODE_FLAGS = 70,
};
enum { LAYER_FROZEN = 1, BLOCK_EXTERNAL = 4 };

static const char NOTES[] = " DIMENSION ARC_DIMENSION LEADER MLEADER MULTILEADER TOLERANCE XLINE "
                            "RAY WIPEOUT VIEWPORT ACAD_TABLE ";
static const char SEQUELS[] = " VERTEX ATTRIB SEQEND "; /* Parts of the entity before. */
static const char READABLE[] = " BLOCK ENDBLK ENDSEC INSERT ATTDEF POINT TEXT MTEXT LINE MLINE ARC "
                               "CIRCLE ELLIPSE SPLINE HELIX POLYLINE LWPOLYLINE HATCH SOLID TRACE "
                               "3DFACE ";

typedef struct {
    const char *code, *value;
} pair;

/* From one type or variable to the next. */
typedef MUSTER_ARRAY(pair) record;

typedef struct {
    drawing *sketch;
    FILE *out;
    bool in_shapes, leaves_out;
} pass;

static bool is_among(const char *type, const char *types)
{
    const size_t length = strlen(type);
    for (const char *at = types; length > 0 && (at = strstr(at, type)); at++)
        if (at > types && at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static const char *text_at(const record *one, long code)
{
    for (size_t i = 0; i < one->count; i++)
        if (strtol(one->items[i].code, NULL, 10) == code)
            return one->items[i].value;
    return "";
}

static long whole_at(const record *one, long code)
{
    return strtol(text_at(one, code), NULL, 10);
}

static void note_shape(drawing *sketch, const record *one, const char *type)
{
    const char *named = text_at(one, CODE_LAYER);
    layer *home = drawing_layer(sketch, *named ? named : "0");
    if (strcmp(type, "BLOCK") == 0 && (whole_at(one, CODE_FLAGS) & BLOCK_EXTERNAL))
        MUSTER_PUSH(sketch->references, muster_copy_text(text_at(one, CODE_NAME)));
    if (is_among(type, " POLYLINE LWPOLYLINE "))
        home->has_wide_lines |= strtod(text_at(one, CODE_WIDTH), NULL) > 0 ||
                                strtod(text_at(one, CODE_START_WIDTH), NULL) > 0;
    if (!is_among(type, READABLE) && !home->unread_type && !whole_at(one, CODE_PAPER_SPACE))
        home->unread_type = muster_copy_text(type);
}

static void take(pass *at, const record *one)
{
    const char *type = one->items[0].value;
    if (strcmp(type, "$INSUNITS") == 0)
        at->sketch->unit_code = (int)whole_at(one, CODE_FLAGS);
    if (strcmp(type, "LAYER") == 0)
        drawing_layer(at->sketch, text_at(one, CODE_NAME))->hidden |=
            whole_at(one, CODE_COLOUR) < 0 || (whole_at(one, CODE_FLAGS) & LAYER_FROZEN);
    if (strcmp(type, "SECTION") == 0) {
        at->in_shapes = is_among(text_at(one, CODE_NAME), " BLOCKS ENTITIES ");
    } else if (at->in_shapes && !is_among(type, SEQUELS)) {
        /* A dynamic block holds all its variants, and all but one are invisible. */
        at->leaves_out = is_among(type, NOTES) || whole_at(one, CODE_INVISIBLE) == 1;
        if (!at->leaves_out)
            note_shape(at->sketch, one, type);
        at->in_shapes = strcmp(type, "ENDSEC") != 0;
    }
    for (size_t i = 0; i < one->count && !at->leaves_out; i++)
        fprintf(at->out, "%s\n%s\n", one->items[i].code, one->items[i].value);
}

/* Trimmed, since ogr2ogr cannot bear trailing spaces. */
static char *next_line(char **rest)
{
    char *line = strsep(rest, "\n");
    if (!line)
        return NULL;
    for (char *end = line + strlen(line); end > line && strchr(" \t\r", end[-1]);)
        *--end = '\0';
    return line + strspn(line, " \t");
}

bool dxf_sift(const char *text, drawing *sketch, FILE *out)
{
    pass at = {.sketch = sketch, .out = out};
    char *lines = muster_copy_text(text), *rest = lines;
    record one = {0};
    bool is_whole = false;
    for (pair next;
         !is_whole && (next.code = next_line(&rest)) && (next.value = next_line(&rest));) {
        const long code = strtol(next.code, NULL, 10);
        if ((code == CODE_TYPE || code == CODE_VARIABLE) && one.count > 0) {
            take(&at, &one);
            one.count = 0;
        }
        MUSTER_PUSH(one, next);
        is_whole = code == CODE_TYPE && strcmp(next.value, "EOF") == 0;
    }
    fputs("0\nEOF\n", out);
    free(one.items);
    free(lines);
    return is_whole;
}
