/* DXF. ogr2ogr reads the shapes; the unit and the hidden layers, which it drops, are read here. */
#include <string.h>

#include "client/command/import/drawing.h"
#include "client/command/input.h"
#include "client/command/workshop.h"

/* A DXF is pairs of lines: a group code, and its value. */
enum { CODE_TYPE = 0, CODE_NAME = 2, CODE_VARIABLE = 9, CODE_COLOUR = 62, CODE_FLAGS = 70 };
enum { FLAG_FROZEN = 1 };

static char *next_line(char **rest)
{
    char *line = strsep(rest, "\n");
    if (!line)
        return NULL;
    for (char *end = line + strlen(line); end > line && strchr(" \t\r", end[-1]);)
        *--end = '\0';
    return line + strspn(line, " \t");
}

/* Returns whether the file is whole. */
static bool scan_settings(char *rest, drawing *sketch)
{
    const char *record = "";
    layer *current = NULL;
    for (char *code, *value; (code = next_line(&rest)) && (value = next_line(&rest));) {
        const long group = strtol(code, NULL, 10), number = strtol(value, NULL, 10);
        if (group == CODE_TYPE && strcmp(value, "EOF") == 0)
            return true;
        if (group == CODE_TYPE || group == CODE_VARIABLE)
            record = value, current = NULL;
        else if (group == CODE_FLAGS && strcmp(record, "$INSUNITS") == 0)
            sketch->unit_code = (int)number;
        else if (group == CODE_NAME && strcmp(record, "LAYER") == 0)
            current = drawing_layer(sketch, value);
        else if (current && group == CODE_COLOUR)
            current->hidden |= number < 0;
        else if (current && group == CODE_FLAGS)
            current->hidden |= (number & FLAG_FROZEN) != 0;
    }
    return false;
}

/* It gets a copy of the decoded text, so no name of the user's reaches its command line. */
static muster_status convert(workshop *shop, const char *text, const drawing *sketch, char **json,
                             muster_error *error)
{
    FILE *copy = NULL;
    MUSTER_TRY(workshop_open(shop, error));
    MUSTER_TRY(workshop_create(shop, "drawing.dxf", &copy, error));
    char *lines = muster_copy_text(text), *rest = lines;
    for (const char *line; (line = next_line(&rest));) /* It cannot bear trailing spaces. */
        fprintf(copy, "%s\n", line);
    free(lines);
    MUSTER_TRY(workshop_finish(shop, copy, error));
    /* clang-format off */
    const char *const words[] = {
        "ogr2ogr", "--config", "DXF_ENCODING", "UTF-8",
        "--config", "DXF_MERGE_BLOCK_GEOMETRIES", "FALSE", /* A block's parts keep their layers. */
        "-f", "GeoJSON", "-dim", "XY", "/vsistdout/", "drawing.dxf", NULL};
    /* clang-format on */
    muster_status status =
        workshop_run(shop, (workshop_job){words, .inside = true, .quiet = true}, error);
    if (status == MUSTER_UNAVAILABLE)
        return muster_fail(error, status,
                           "reading DXF takes the program ogr2ogr, which is not installed; install "
                           "GDAL (on Debian, the package gdal-bin)");
    if (status == MUSTER_INVALID)
        return muster_reject(error, ((muster_source){sketch->path, 0}),
                             "ogr2ogr cannot read it, and 'ogrinfo -al' says why; save it again as "
                             "an ASCII DXF");
    MUSTER_TRY(status);
    return input_read_text(workshop_path(shop, WORKSHOP_OUTPUT), json, error);
}

muster_status drawing_read_dxf(const char *text, drawing *sketch, muster_error *error)
{
    sketch->is_dxf = true;
    char *lines = muster_copy_text(text), *json = NULL;
    const bool is_whole = scan_settings(lines, sketch);
    free(lines);
    if (!is_whole)
        return muster_reject(error, ((muster_source){sketch->path, 0}),
                             "it does not end with EOF, so it is cut short or no DXF; save it "
                             "again as an ASCII DXF");
    workshop shop = {0};
    muster_status status = convert(&shop, text, sketch, &json, error);
    workshop_close(&shop);
    if (status == MUSTER_OK)
        status = drawing_read_geojson(json, sketch, error);
    free(json);
    return status;
}
