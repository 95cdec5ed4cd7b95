/* Well-known text. GEOS has a reader, but it names no line, takes NaN, ignores what follows the
 * shape, and recurses as deep as the text asks. */
#include <ctype.h>
#include <string.h>

#include "base/limit.h"
#include "base/text/text.h"
#include "world/scenario/shape/formats.h"

typedef struct {
    muster_sketch *sketch;
    const char *at; /* Never at a space. */
    bool is_file;
    int depth;
    int ordinates; /* In each point of the current geometry; 0 until its tag or first point tells.
                    */
} parser;

typedef muster_status rule(parser *in);

static void skip(parser *in, size_t length)
{
    int lines = 0;
    for (in->at += length; isspace((unsigned char)*in->at); in->at++)
        lines += *in->at == '\n';
    if (in->is_file && *in->at)
        in->sketch->source.line += lines;
}

static bool accept(parser *in, const char *token)
{
    if (strncasecmp(in->at, token, strlen(token)) != 0)
        return false;
    skip(in, strlen(token));
    return true;
}

static muster_status reject_expecting(const parser *in, const char *expected)
{
    if (!*in->at)
        return muster_sketch_reject(
            in->sketch, "broken WKT: it ends where %s should follow; complete it", expected);
    return muster_sketch_reject(in->sketch, "broken WKT at '%s'; write %s there",
                                muster_excerpt_of(in->at).text, expected);
}

static muster_status parse_list(parser *in, rule *parse_item)
{
    if (accept(in, "EMPTY"))
        return MUSTER_OK;
    if (!accept(in, "("))
        return reject_expecting(in, "'('");
    do
        MUSTER_TRY(parse_item(in));
    while (accept(in, ","));
    return accept(in, ")") ? MUSTER_OK : reject_expecting(in, "',' or ')'");
}

static bool accept_number(parser *in, double *value)
{
    size_t length = muster_text_scan_number(in->at, value);
    if (length == 0 || !strchr(" \t\n,)", in->at[length]))
        return false;
    skip(in, length);
    return true;
}

/* Z and M are dropped, but counted: a comma that was left out must not pass for them. */
static muster_status parse_point(parser *in)
{
    const char *start = in->at;
    double values[4];
    int count = 0;
    while (count < 4 && accept_number(in, &values[count]))
        count++;
    if (count < 2 && (*in->at == ',' || *in->at == ')'))
        return muster_sketch_reject(in->sketch,
                                    "broken WKT at '%s'; write each point as 'x y', with decimal "
                                    "points, and commas only between points",
                                    muster_excerpt_of(start).text);
    if (count < 2)
        return reject_expecting(in, "a finite number");
    if (in->ordinates == 0)
        in->ordinates = count;
    if (count != in->ordinates)
        return muster_sketch_reject(in->sketch,
                                    "broken WKT at '%s': this point has %d numbers, not %d like "
                                    "the rest; put one comma between each two points",
                                    muster_excerpt_of(start).text, count, in->ordinates);
    return muster_sketch_add_point(in->sketch, values[0], values[1]);
}

static muster_status parse_line(parser *in)
{
    MUSTER_TRY(parse_list(in, parse_point));
    return muster_sketch_end_line(in->sketch);
}

static muster_status parse_ring(parser *in)
{
    MUSTER_TRY(parse_list(in, parse_point));
    return muster_sketch_end_ring(in->sketch);
}

static muster_status parse_polygon(parser *in)
{
    MUSTER_TRY(parse_list(in, parse_ring));
    return muster_sketch_end_polygon(in->sketch);
}

static rule parse_geometry;

static const struct {
    const char *name;
    rule *parse;
    bool is_list;
} types[] = {
    {"POLYGON", parse_polygon, false},
    {"MULTIPOLYGON", parse_polygon, true},
    {"LINESTRING", parse_line, false},
    {"MULTILINESTRING", parse_line, true},
    {"GEOMETRYCOLLECTION", parse_geometry, true},
};

static muster_status reject_type(const parser *in)
{
    const char *wanted = in->sketch->use == MUSTER_AS_LINE
                             ? "LINESTRING or MULTILINESTRING"
                             : "POLYGON, MULTIPOLYGON or GEOMETRYCOLLECTION";
    if (!in->is_file || in->depth > 0)
        return reject_expecting(in, wanted);
    return muster_sketch_reject(in->sketch,
                                "this file starts with '%s'; it must hold GeoJSON, a Moving AI "
                                "map, or WKT that starts with %s",
                                muster_excerpt_of(in->at).text, wanted);
}

static int accept_ordinate_tag(parser *in)
{
    if (accept(in, "ZM"))
        return 4;
    return accept(in, "Z") || accept(in, "M") ? 3 : 0;
}

static muster_status parse_geometry(parser *in)
{
    size_t type = 0;
    while (type < MUSTER_COUNT_OF(types) && !accept(in, types[type].name))
        type++;
    if (type == MUSTER_COUNT_OF(types))
        return reject_type(in);
    if ((uint64_t)in->depth++ >= muster_limit(MUSTER_LIMIT_NESTING))
        return muster_sketch_reject(in->sketch, "collections are nested over %s; use just one",
                                    muster_limit_named(MUSTER_LIMIT_NESTING).text);
    in->ordinates = accept_ordinate_tag(in);
    MUSTER_TRY(types[type].is_list ? parse_list(in, types[type].parse) : types[type].parse(in));
    in->depth--;
    return MUSTER_OK;
}

/* PostGIS writes "SRID=25832;" first. */
static muster_status parse_system(parser *in)
{
    if (!accept(in, "SRID"))
        return MUSTER_OK;
    if (!accept(in, "="))
        return reject_expecting(in, "'='");
    char *end;
    long code = strtol(in->at, &end, 10);
    skip(in, (size_t)(end - in->at));
    if (!accept(in, ";"))
        return reject_expecting(in, "a number and ';'");
    return muster_sketch_check_system(in->sketch, code);
}

muster_status muster_sketch_wkt(muster_sketch *sketch, const char *text, bool is_file)
{
    parser in = {.sketch = sketch, .at = text, .is_file = is_file};
    if (is_file)
        sketch->source.line = 1;
    skip(&in, 0);
    if (!*in.at)
        return MUSTER_OK;
    MUSTER_TRY(parse_system(&in));
    MUSTER_TRY(parse_geometry(&in));
    if (*in.at)
        return muster_sketch_reject(sketch,
                                    "'%s' follows the end of the WKT; remove it, mend the brackets "
                                    "before it, or put several shapes in a GEOMETRYCOLLECTION",
                                    muster_excerpt_of(in.at).text);
    return MUSTER_OK;
}
