/* The formats with a line for each agent and frame: PedPy's text, and CSV. */
#include <string.h>

#include "client/results/export/format.h"
#include "client/results/text.h"

typedef struct {
    const recording *from;
    staged_file *file;
    char **group_fields, **line_ends; /* For CSV: by group, and by floor. */
} line_writer;

static line_writer *create_writer(const recording *from, staged_file *file)
{
    return muster_copy(&(line_writer){.from = from, .file = file}, 1, sizeof(line_writer));
}

static muster_status end_lines(void *context, bool whole, muster_error *error)
{
    (void)whole, (void)error;
    line_writer *writer = context;
    for (size_t i = 0; writer->group_fields && i < writer->from->groups.count; i++)
        free(writer->group_fields[i]);
    free((void *)writer->group_fields);
    for (size_t i = 0; writer->line_ends && i < writer->from->floors.count; i++)
        free(writer->line_ends[i]);
    free((void *)writer->line_ends);
    free(writer);
    return MUSTER_OK;
}

/* Writes the id, `when`, x and y. `when` begins and ends with the separator. */
static void put_position(FILE *out, const muster_crowd *crowd, uint32_t row, const char *when)
{
    char line[6 * NUMBER_TEXT_SIZE];
    char *end = stpcpy(text_put_number(line, crowd->id[row], 0), when);
    end = text_put_number(end, crowd->x[row], EXPORT_DECIMALS);
    *end++ = *when;
    end = text_put_number(end, crowd->y[row], EXPORT_DECIMALS);
    fwrite_unlocked(line, 1, (size_t)(end - line), out);
}

/* PedPy searches the header for words such as "in m", so it must hold nothing else. */
static muster_status begin_pedpy(const recording *from, staged_file *file, void **writer,
                                 muster_error *error)
{
    (void)error;
    fprintf(file->stream, "# framerate: %.15g\n# id frame x/m y/m\n", from->fps);
    *writer = create_writer(from, file);
    return MUSTER_OK;
}

static muster_status add_pedpy(void *context, const floor_frame *frame, muster_error *error)
{
    line_writer *writer = context;
    const muster_crowd *crowd = frame->crowd;
    char *when = text_format(" %s ", text_number((double)frame->number, 0).text);
    for (uint32_t row = 0; row < crowd->count; row++) {
        put_position(writer->file->stream, crowd, row, when);
        fputc_unlocked('\n', writer->file->stream);
    }
    free(when);
    return staged_file_check(writer->file, error);
}

static char *further_field(const char *name, const char *after)
{
    char *field = text_csv_field(name), *text = text_format(",%s%s", field, after);
    free(field);
    return text;
}

static muster_status begin_csv(const recording *from, staged_file *file, void **context,
                               muster_error *error)
{
    (void)error;
    bool has_floors = from->floors.count > 1;
    fprintf(file->stream, "id,frame,time_s,x,y,group%s\n", has_floors ? ",floor" : "");
    line_writer *writer = *context = create_writer(from, file);
    writer->group_fields = MUSTER_NEW(char *, from->groups.count);
    for (size_t i = 0; i < from->groups.count; i++)
        writer->group_fields[i] = further_field(from->groups.items[i].name, "");
    writer->line_ends = MUSTER_NEW(char *, from->floors.count);
    for (size_t i = 0; i < from->floors.count; i++)
        writer->line_ends[i] =
            has_floors ? further_field(from->floors.items[i].name, "\n") : muster_copy_text("\n");
    return MUSTER_OK;
}

static muster_status add_csv(void *context, const floor_frame *frame, muster_error *error)
{
    line_writer *writer = context;
    const muster_crowd *crowd = frame->crowd;
    const recorded_group *groups = writer->from->groups.items;
    char *when = text_format(",%s,%s,", text_number((double)frame->number, 0).text,
                             text_number((double)frame->number / writer->from->fps, 6).text);
    for (uint32_t row = 0, group = 0; row < crowd->count; row++) {
        while (crowd->id[row] >= groups[group].first_id + groups[group].count)
            group++;
        put_position(writer->file->stream, crowd, row, when);
        fputs_unlocked(writer->group_fields[group], writer->file->stream);
        fputs_unlocked(writer->line_ends[frame->floor], writer->file->stream);
    }
    free(when);
    return staged_file_check(writer->file, error);
}

const export_format export_pedpy = {"pedpy", false, begin_pedpy, add_pedpy, end_lines};
const export_format export_csv = {"csv", true, begin_csv, add_csv, end_lines};
