/* What was run: enough for a reader to check it, and to run it again. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "client/results/report/sections.h"

enum { MAX_ROWS = 500, MAX_LINE_BYTES = 400, MAX_LINES = 2000 };

static void write_detail(FILE *out, const char *name, char *value)
{
    fprintf(out, "<div><dt>%s</dt><dd>", name);
    text_write_html(out, value);
    fputs("</dd></div>\n", out);
    free(value);
}

static void write_details(FILE *out, const muster_results *results, bool stands_alone)
{
    const muster_summary *summary = results->summary;
    const muster_description *description = results->description;
    double area_m2 = 0;
    for (size_t i = 0; i < description->floor_count; i++)
        area_m2 += description->floors[i]->area_m2;
    page_section_begin(out, "About this run", false);
    fputs("<dl class=\"details\">\n", out);
    write_detail(out, "Simulated by",
                 text_format("Muster %s, %s", description->release, summary->backend));
    if (strcmp(description->release, muster_version()) != 0)
        write_detail(out, "Report by", text_format("Muster %s", muster_version()));
    write_detail(out, "Profile", text_format("%s", description->profile));
    write_detail(out, "Seed", text_format("%" PRIu64, description->seed));
    write_detail(out, "State hash", text_format("%016" PRIx64, summary->state_hash));
    write_detail(
        out, "Steps",
        text_format("%s of %g s", text_count(summary->world->steps).text, description->dt_s));
    write_detail(out, "Alarm",
                 isnan(summary->alarm_s)
                     ? text_format("none sounded")
                     : text_format("at %s s", text_number(summary->alarm_s, 3).text));
    write_detail(out, "Walkable area", text_format("%s m²", text_number(area_m2, 1).text));
    write_detail(out, "Collisions", text_format("%s", text_count(summary->collisions).text));
    fputs("</dl>\n", out);
    if (stands_alone)
        page_note(out, "This is one run with one seed. Other seeds give other times.");
    page_section_end(out);
}

static void write_trait_cell(FILE *out, const muster_trait_info *trait, int decimals)
{
    fputs("<td class=\"text\">", out);
    text_write_html(out, trait ? trait->stated : "—");
    if (trait && trait->most > trait->least)
        fprintf(out, "<small>%.*f to %.*f, mean %.*f</small>", decimals, trait->least, decimals,
                trait->most, decimals, trait->mean);
    fputs("</td>", out);
}

static void write_people(FILE *out, const muster_description *description)
{
    if (!description->group_count)
        return;
    page_section_begin(out, "What the groups were like", true);
    bool has_stairs = description->floors[description->floor_count - 1]->stair;
    page_table_begin(
        out, has_stairs
                 ? "<Group|<Free speed (m/s)|<Down stairs|<Up stairs|<Radius (m)|<Pre-movement (s)"
                 : "<Group|<Free speed (m/s)|<Radius (m)|<Pre-movement (s)");
    for (size_t i = 0; i < description->group_count && i < MAX_ROWS; i++) {
        const muster_group_info *group = description->groups[i];
        fprintf(out, "<tr class=\"g%zu\">", i % GROUP_HUES);
        page_text_cell(out, "<i class=\"key\"></i>", group->name);
        write_trait_cell(out, group->speed, 2);
        if (has_stairs) {
            write_trait_cell(out, group->stair_down, 2);
            write_trait_cell(out, group->stair_up, 2);
        }
        write_trait_cell(out, group->radius, 2);
        write_trait_cell(out, group->premovement, 1);
        fputs("</tr>\n", out);
    }
    page_table_end(out, description->group_count, MAX_ROWS, NULL);
    page_note(out, "Each distribution, with its bounds and with defaults filled in. Beneath it "
                   "are the values that this run drew.");
    page_section_end(out);
}

/* A plan written out in the scenario would fill pages. Whatever is cut, the page says so. */
static void write_line(FILE *out, const char *line, size_t length)
{
    size_t shown = length < MAX_LINE_BYTES ? length : MAX_LINE_BYTES;
    while (shown > 0 && (line[shown] & 0xC0) == 0x80)
        shown--;
    char *text = text_format("%.*s", (int)shown, line);
    for (char *tab = text; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    fputs("<span>", out);
    text_write_html(out, text);
    if (shown < length)
        fprintf(out, "<em> and %s more bytes</em>", text_count(length - shown).text);
    fputs("\n</span>", out);
    free(text);
}

static void write_words(FILE *out, const char *class, const char *text)
{
    fprintf(out, "<pre class=\"%s\">", class);
    if (!*text)
        fputs("<em>Too long to be kept.</em>", out);
    size_t lines = 0;
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        if (lines++ < MAX_LINES)
            write_line(out, text, length);
    }
    if (lines > MAX_LINES)
        fprintf(out, "<em>and %s more lines</em>", text_count(lines - MAX_LINES).text);
    fputs("</pre>\n", out);
}

static void write_sent(FILE *out, const muster_description *description)
{
    static const char *const kinds[] = {[MUSTER_INPUT_SCENARIO] = "scenario",
                                        [MUSTER_INPUT_EVENT] = "event",
                                        [MUSTER_INPUT_GROUP] = "group",
                                        [MUSTER_INPUT_CHANGE] = "change of state"};
    if (description->input_count < 2)
        return;
    page_section_begin(out, "Sent to the world", true);
    page_table_begin(out, "<Came at|<What|<Words");
    for (size_t i = 1; i < description->input_count && i <= MAX_ROWS; i++) {
        const muster_input_info *input = description->inputs[i];
        fprintf(out, "<tr><td class=\"text\">%s s</td>", text_number(input->time_s, 3).text);
        page_text_cell(out, "",
                       input->kind < MUSTER_COUNT_OF(kinds) ? kinds[input->kind] : "other");
        fputs("<td class=\"text\">", out);
        write_words(out, "", input->text);
        fputs("</td></tr>\n", out);
    }
    page_table_end(out, description->input_count - 1 + description->inputs_left_out, MAX_ROWS,
                   NULL);
    page_note(out, "Each took effect when it came, unless its words name a later time.");
    page_section_end(out);
}

static void write_file(FILE *out, muster_input_file file)
{
    fputs("<tr>", out);
    page_text_cell(out, "", file.name);
    page_count_cell(out, file.size);
    fputs("<td class=\"text sum\">", out);
    text_write_html(out, file.sha256);
    fputs("</td></tr>\n", out);
}

static void write_files(FILE *out, const muster_description *description)
{
    const muster_input_info *scenario = description->inputs[0];
    size_t count = 1;
    page_section_begin(out, "Files read", scenario->file_count > 12);
    page_table_begin(out, "<Name|Bytes|<SHA-256");
    write_file(out,
               (muster_input_file){basename(scenario->name), scenario->sha256, scenario->size});
    for (size_t i = 0; i < description->input_count; i++)
        for (size_t k = 0; k < description->inputs[i]->file_count; k++)
            if (count++ < MAX_ROWS)
                write_file(out, *description->inputs[i]->files[k]);
    page_table_end(out, count, MAX_ROWS, NULL);
    page_section_end(out);
}

void report_inputs(FILE *out, const muster_results *results, bool stands_alone)
{
    const muster_description *description = results->description;
    write_details(out, results, stands_alone);
    write_people(out, description);
    if (!description->input_count)
        return;
    write_files(out, description);
    write_sent(out, description);
    page_section_begin(out, "The scenario, as run", true);
    write_words(out, "numbered", description->inputs[0]->text);
    page_section_end(out);
}
