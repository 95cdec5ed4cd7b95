#include "world/scenario/reader.h"

#include <limits.h>
#include <string.h>

#include "base/limit.h"
#include "base/text/text.h"

enum { FULL_FILES = 5 }; /* All that is opened may be as large as so many. */

const muster_range muster_times = {0, MUSTER_MAX_TIME_S, " s"};
const muster_range muster_speeds = {MUSTER_MIN_SPEED_M_S, MUSTER_MAX_SPEED_M_S, " m/s"};
const muster_range muster_flows = {0.001, 1000, " persons a second"};
const muster_range muster_radii = {MUSTER_MIN_RADIUS_M, MUSTER_MAX_RADIUS_M, " m"};

muster_status muster_reader_open(muster_reader *reader, const muster_field *field,
                                 const char **name, char **text)
{
    const char *path = field->value->text;
    if (field->value->type != MUSTER_SCALAR || !*path || strlen(path) >= PATH_MAX ||
        strchr(path, '\n'))
        return muster_field_reject(field, "a file's name", reader->error);

    muster_file file;
    muster_error cause = {"no files came with this text"};
    if (!reader->files.find ||
        reader->files.find(reader->files.context, path, &file, &cause) != MUSTER_OK)
        return muster_reject(reader->error, field->source,
                             "cannot read '%s': %s; check the name, which is relative to the "
                             "scenario's folder",
                             path, cause.message);
    const uint64_t most = muster_limit(MUSTER_LIMIT_FILE_MIB) << 20;
    if (file.size > most)
        return muster_reject(reader->error, field->source, "'%s' is over %s; use a smaller one",
                             path, muster_limit_named(MUSTER_LIMIT_FILE_MIB).text);
    reader->bytes_opened += file.size;
    if (reader->bytes_opened > FULL_FILES * most)
        return muster_reject(
            reader->error, field->source,
            "with '%s', the files named come to over %d times %s; use smaller ones", path,
            FULL_FILES, muster_limit_named(MUSTER_LIMIT_FILE_MIB).text);
    *name = file.name;
    return muster_text_decode(file, text, reader->error);
}
