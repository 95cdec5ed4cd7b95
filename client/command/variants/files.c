#include "client/command/variants/files.h"

#include <math.h>
#include <stdlib.h>

#include "client/results/staged_file.h"
#include "client/results/summary.h"
#include "client/results/text.h"

static muster_status write_whole(staged_file *file, const char *path, const char *text,
                                 muster_error *error)
{
    MUSTER_TRY(staged_file_open(file, path, error));
    fputs(text, file->stream);
    MUSTER_TRY(staged_file_finish(file, error));
    return staged_file_publish(file, error);
}

muster_status files_save(const char *folder, const char *name, char *text, muster_error *error)
{
    char *path = text_path(folder, name);
    staged_file file = {0};
    muster_status status = write_whole(&file, path, text, error);
    staged_file_discard(&file);
    free(path);
    free(text);
    return status;
}

muster_status files_save_json(const char *folder, const char *name, const json_t *value,
                              muster_error *error)
{
    text_stream text;
    FILE *out = text_stream_open(&text);
    json_dumpf(value, out, JSON_STYLE | JSON_INDENT(2));
    fputc('\n', out);
    return files_save(folder, name, text_stream_close(&text), error);
}

void csv_add_number(FILE *out, double value)
{
    fprintf(out, ",%s", isfinite(value) ? text_number(value, 4).text : "");
}
