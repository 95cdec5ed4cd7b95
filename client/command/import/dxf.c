/* DXF, whose shapes ogr2ogr reads. */
#include "client/command/import/drawing.h"
#include "client/command/input.h"
#include "client/command/workshop.h"

/* It gets a copy of the decoded text, so no name of the user's reaches its command line. */
static muster_status convert(workshop *shop, const char *text, drawing *sketch, char **json,
                             muster_error *error)
{
    FILE *copy = NULL;
    MUSTER_TRY(workshop_open(shop, error));
    MUSTER_TRY(workshop_create(shop, "drawing.dxf", &copy, error));
    const bool is_whole = dxf_sift(text, sketch, copy);
    MUSTER_TRY(workshop_finish(shop, copy, error));
    if (!is_whole)
        return muster_reject(error, ((muster_source){sketch->path, 0}),
                             "it does not end with EOF, so it is cut short or no DXF; save it "
                             "again as an ASCII DXF");
    /* clang-format off */
    const char *const words[] = {
        "ogr2ogr", "--config", "DXF_ENCODING", "UTF-8",
        "--config", "DXF_MERGE_BLOCK_GEOMETRIES", "FALSE", /* A block's parts keep their layers. */
        "--config", "DXF_FEATURE_LIMIT_PER_BLOCK", "-1",   /* A block may be a whole storey. */
        "-f", "GeoJSON", "/vsistdout/", "drawing.dxf", NULL};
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
    char *json = NULL;
    workshop shop = {0};
    muster_status status = convert(&shop, text, sketch, &json, error);
    workshop_close(&shop);
    if (status == MUSTER_OK)
        status = drawing_read_geojson(json, sketch, error);
    free(json);
    return status;
}
