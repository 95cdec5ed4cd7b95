/* The pictures of each floor, and of the stairs. */
#include <math.h>

#include "client/results/report/drawing.h"
#include "client/results/report/sections.h"

/* Beyond this ratio of width to height, pictures go one above the other. */
static const double WIDE_PLAN = 2.4;

static bool was_congested(const survey *all, const surveyed_floor *floor)
{
    for (size_t i = 0; i < all->places.count; i++)
        if (all->places.items[i].floor == floor)
            return true;
    return false;
}

static bool is_wide(const muster_floor_info *floor)
{
    GEOSGeometry *plan = shape_read(floor->wkt);
    shape_box box = plan ? shape_bounds(plan) : (shape_box){0};
    GEOSGeom_destroy(plan);
    return box.max_x - box.min_x > WIDE_PLAN * (box.max_y - box.min_y);
}

static void write_map(FILE *out, const survey *all, const surveyed_floor *floor, map_kind kind,
                      drawing_size size)
{
    if (kind == MAP_OF_PEAKS)
        fprintf(
            out,
            "<figure><figcaption>Highest density<small>up to %.1f per m²</small></figcaption>\n",
            floor->peak_per_m2);
    else
        fprintf(out, "<figure><figcaption>Time above %g per m²</figcaption>\n",
                MUSTER_CONGESTED_PER_M2);
    draw_map(out, all, floor, kind, size);
    write_map_key(out, all, kind);
    fputs("</figure>\n", out);
}

static void write_maps(FILE *out, const survey *all, const surveyed_floor *floor, drawing_size size)
{
    if (floor->most_people)
        write_map(out, all, floor, MAP_OF_PEAKS, size);
    if (was_congested(all, floor))
        write_map(out, all, floor, MAP_OF_CONGESTION, size);
}

static void write_storey(FILE *out, const survey *all, surveyed_floor *floor, bool has_key)
{
    const drawing_size size = is_wide(floor->info) || !floor->most_people ? FULL_WIDTH : HALF_WIDTH;
    fputs("<section>\n<h2>", out);
    text_write_html(out, floor->info->name);
    fprintf(out, "<small>floor at %s m, %s m²", text_number(floor->info->level_m, 2).text,
            text_number(floor->info->area_m2, 0).text);
    if (all->results->recorded)
        fprintf(out, ", at most %s people at once", text_count(floor->most_people).text);
    fprintf(out, "</small></h2>\n<div class=\"pictures%s\">\n<figure><figcaption>%s</figcaption>\n",
            size == HALF_WIDTH ? " halves" : "", floor->tracks.count ? "Plan and tracks" : "Plan");
    /* Beside one map, or above two. */
    draw_plan(out, all->results, floor->info, &floor->tracks,
              was_congested(all, floor) ? FULL_WIDTH : size);
    fputs("</figure>\n", out);
    write_maps(out, all, floor, size);
    fputs("</div>\n", out);
    if (has_key)
        write_plan_key(out, all->results, &floor->tracks);
    page_section_end(out);
}

static void write_stair(FILE *out, const survey *all, surveyed_floor *floor)
{
    const muster_stair_info *stair = floor->info->stair;
    fputs("<figure>\n", out);
    if (floor->density)
        draw_map(out, all, floor, MAP_OF_PEAKS, THUMBNAIL);
    else
        draw_plan(out, all->results, floor->info, &floor->tracks, THUMBNAIL);
    fputs("<figcaption>", out);
    text_write_html(out, floor->info->name);
    fputs("<small>", out);
    text_write_html(out, stair->top->floor);
    fputs(" to ", out);
    text_write_html(out, stair->bottom->floor);
    fprintf(out, "</small><small>%s by %s m</small>",
            text_number(floor->info->area_m2 / stair->length_m, 2).text,
            text_number(stair->length_m, 2).text);
    if (floor->density)
        fprintf(out, "<small>up to %.1f per m²</small>", floor->peak_per_m2);
    fputs("</figcaption></figure>\n", out);
}

static void write_stairs(FILE *out, survey *all, size_t first)
{
    const size_t count = all->results->description->floor_count;
    page_section_begin(out, "Stairs", count - first > 18);
    fputs("<div class=\"thumbnails\">\n", out);
    for (size_t i = first; i < count; i++)
        write_stair(out, all, &all->floors[i]);
    fputs("</div>\n", out);
    if (all->results->recorded)
        write_map_key(out, all, MAP_OF_PEAKS);
    page_note(out,
              "Each stair is unrolled to its length along the slope%s. The thick line is its top.",
              all->results->recorded ? ", and shows its highest density" : "");
    page_section_end(out);
}

static void write_only_floor(FILE *out, const survey *all)
{
    const surveyed_floor *floor = all->floors;
    if (!floor->most_people)
        return;
    page_section_begin(out, "Density maps", true);
    fputs("<div class=\"pictures\">\n", out);
    write_maps(out, all, floor, FULL_WIDTH);
    fputs("</div>\n", out);
    page_section_end(out);
}

void report_floors(FILE *out, survey *all)
{
    const muster_description *description = all->results->description;
    if (!has_storeys(description)) {
        write_only_floor(out, all);
        return;
    }
    size_t floors = 0;
    for (; floors < description->floor_count && !description->floors[floors]->stair; floors++)
        write_storey(out, all, &all->floors[floors], floors == 0);
    if (floors < description->floor_count)
        write_stairs(out, all, floors);
}
