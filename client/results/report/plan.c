/* A floor's plan, with tracks, sites and the stuck. */
#include "client/results/report/drawing.h"
#include "client/results/report/sections.h"

enum { FEW_TRACKS = 40, MAX_LEGEND_GROUPS = 12 };

static void draw_tracks(canvas *sheet, track_set *tracks)
{
    const double stray_px = 0.3;
    fprintf(sheet->out, "<g class=\"tracks%s\">\n", tracks->count <= FEW_TRACKS ? " few" : "");
    for (size_t i = 0; i < tracks->count; i++) {
        track *path = &tracks->items[i];
        if (!path->points.count)
            continue;
        track_simplify(path, stray_px * UNITS_PER_PIXEL / sheet->units_per_m);
        fprintf(sheet->out, "<path class=\"g%zu\" d=\"", path->group % GROUP_HUES);
        for (size_t k = 0; k < path->points.count; k++)
            canvas_draw_to(sheet, path->points.items[k].x, path->points.items[k].y, k > 0);
        fputs("\"/>\n", sheet->out);
    }
    for (size_t hue = 0; hue < GROUP_HUES; hue++) {
        fprintf(sheet->out, "<path class=\"starts g%zu\" d=\"", hue);
        for (size_t i = 0; i < tracks->count; i++) {
            const track *path = &tracks->items[i];
            if (path->points.count && path->group % GROUP_HUES == hue)
                canvas_draw_dot(sheet, path->points.items[0].x, path->points.items[0].y);
        }
        fputs("\"/>\n", sheet->out);
    }
    fputs("</g>\n", sheet->out);
}

void draw_plan(FILE *out, const muster_results *results, const muster_floor_info *floor,
               track_set *tracks, drawing_size size)
{
    drawing figure;
    if (!drawing_begin(&figure, out, results, floor, size))
        return;
    drawing_add_floor(&figure);
    if (tracks->count)
        draw_tracks(&figure.sheet, tracks);
    drawing_add_landmarks(&figure);
    drawing_add_stuck(&figure);
    drawing_seal(&figure);
    if (size != THUMBNAIL)
        drawing_pin_labels(&figure);
    drawing_end(&figure);
}

static void write_legend(FILE *out, const muster_results *results, const track_set *tracks)
{
    const muster_description *description = results->description;
    fputs("<ul class=\"legend\">\n", out);
    for (size_t i = 0; tracks->count && i < description->group_count && i < MAX_LEGEND_GROUPS;
         i++) {
        fprintf(out, "<li class=\"g%zu\"><i class=\"key\"></i>", i % GROUP_HUES);
        text_write_html(out, description->groups[i]->name);
        fputs("</li>\n", out);
    }
    if (results->summary->stuck_count)
        fputs("<li class=\"stuck\"><i class=\"key\"></i>stuck</li>\n", out);
    unsigned kinds_shown = 0;
    for (size_t i = 0; i < description->site_count; i++) {
        const char *kind = muster_site_kind_name(description->sites[i]->kind);
        unsigned bit = 1u << description->sites[i]->kind % 32;
        if (!(kinds_shown & bit))
            fprintf(out, "<li class=\"%s\"><i class=\"key square\"></i>%s</li>\n", kind, kind);
        kinds_shown |= bit;
    }
    bool zones[2] = {0};
    for (size_t i = 0; i < description->zone_count; i++)
        zones[description->zones[i]->hazard] = true;
    if (zones[false])
        fputs("<li class=\"zone\"><i class=\"key square\"></i>zone</li>\n", out);
    if (zones[true])
        fputs("<li class=\"hazard\"><i class=\"key square\"></i>hazard</li>\n", out);
    fputs("</ul>\n", out);
}

void write_plan_key(FILE *out, const muster_results *results, const track_set *tracks)
{
    write_legend(out, results, tracks);
    const uint32_t agents = results->summary->world->agents;
    const size_t people = track_set_people(tracks);
    if (!results->recorded)
        page_note(out, "This run was not recorded, so there are no tracks.");
    else if (people < agents)
        page_note(out, "Tracks of an even sample: %s of %s people. Each starts at a dot.",
                  text_count(people).text, text_count(agents).text);
    else if (agents)
        page_note(out, "Everyone's track. Each starts at a dot.");
}

void report_plan(FILE *out, const char *heading, const muster_results *results, track_set *tracks)
{
    page_section_begin(out, heading, false);
    draw_plan(out, results, results->description->floors[0], tracks, FULL_WIDTH);
    write_plan_key(out, results, tracks);
    page_section_end(out);
}
