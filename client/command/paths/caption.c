#include "client/command/paths/caption.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "client/results/report/page.h"

static size_t count_with(const path_picture *picture, muster_path_status status)
{
    size_t count = 0;
    for (size_t i = 0; i < picture->count; i++)
        count += picture->paths[i].status == status;
    return count;
}

void caption_write_heading(const canvas *sheet, const path_picture *picture, bool shows_cells)
{
    const muster_graph_drawing *graph = picture->graph;
    FILE *out = sheet->out;
    fprintf(out, "<text class=\"title\" x=\"%d\" y=\"330\">", MARGIN);
    text_write_html(out, picture->title);
    if (picture->options->floor) {
        fputs(", on ", out);
        text_write_html(out, picture->options->floor);
    }
    if (!picture_shows_floor(picture, picture->options->to_floor)) {
        fputs(", towards ", out);
        text_write_html(out, picture->options->to_floor);
    }
    if (picture->asked != 1)
        fprintf(out, ": %s of %s found", text_count(count_with(picture, MUSTER_PATH_FOUND)).text,
                text_count(picture->count).text);
    else if (picture->paths->status == MUSTER_PATH_FOUND)
        fprintf(out, ": %s m", text_number(picture->paths->length, 2).text);
    else
        fprintf(out, ": %s", muster_path_status_name(picture->paths->status));
    if (picture->count < picture->asked)
        fprintf(out, ", an even sample of %s", text_count(picture->asked).text);

    fprintf(out, "</text>\n<text x=\"%d\" y=\"560\">%s on the %s", MARGIN,
            planner_words[picture->options->planner],
            graph->graph <= MUSTER_GRAPH_NAVMESH ? graph_words[graph->graph] : "graph");
    if (graph->cell_size > 0)
        fprintf(out, " · cells of %g m", graph->cell_size);
    fprintf(out, " · radius %g m%s%s</text>\n", picture->options->radius,
            picture->options->flags & MUSTER_SMOOTH ? " · smoothed" : "",
            shows_cells ? "" : " · the cells are too many to show");
}

void caption_write_legend(const canvas *sheet, const path_picture *picture, long width, long y)
{
    const muster_graph_drawing *graph = picture->graph;
    size_t found = count_with(picture, MUSTER_PATH_FOUND);
    bool paced = found && picture->paths->speeds;
    const struct {
        bool shown;
        const char *class, *stroke, *words;
    } keys[] = {
        {true, "start", "m90 0h1", "start"},
        {picture_shows_floor(picture, picture->options->to_floor), "goal", "m90 0h1", "goal"},
        {found > 0, "way", "h150", "path"},
        {paced, "pace1", "h150", "slower"},
        {paced, "pace0", "h150", "under half speed"},
        {found + count_with(picture, MUSTER_PATH_INVALID) < picture->count, "miss", "h160",
         "no path"},
        {picture->count && !isnan(picture->paths->nearest.x), "nearest", "m90 0h1", "nearest"},
        {graph->open_doors.count > 0, "open", "h170", "open door"},
        {graph->closed_doors.count > 0, "closed", "h140", "closed door"},
        {picture->options->radius > 0 || (graph->boxes.count && !graph->is_map), "floor",
         "m30 -60h130v120h-130z", "off the graph"},
    };
    FILE *out = sheet->out;
    long x = MARGIN;
    for (size_t i = 0; i < MUSTER_COUNT_OF(keys); i++) {
        if (!keys[i].shown)
            continue;
        fprintf(out, "<path class=\"%s\" d=\"M%ld %ld%s\"/><text x=\"%ld\" y=\"%ld\">%s</text>\n",
                keys[i].class, x, y - 40, keys[i].stroke, x + 220, y, keys[i].words);
        x += 380 + 60 * (long)strlen(keys[i].words);
    }
    double bar_m = report_round_step(1000 / sheet->units_per_m);
    long bar = lround(bar_m * sheet->units_per_m), left = width - MARGIN - bar;
    fprintf(out, "<path class=\"bar\" d=\"M%ld 500v60h%ldv-60\"/>\n", left, bar);
    fprintf(out, "<text x=\"%ld\" y=\"560\" text-anchor=\"end\">%g m</text>\n", left - 70, bar_m);
}
