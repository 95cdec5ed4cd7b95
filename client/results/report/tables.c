/* The report's tables of results. */
#include <math.h>

#include "client/results/figures/totals.h"
#include "client/results/report/sections.h"
#include "client/results/summary.h"

enum { MAX_ROWS = 500, MAX_STUCK_ROWS = 20, FEW_ROWS = 12 };

/* The floor's column comes between the two parts, in a building that has several. */
static void begin_table(FILE *out, const muster_description *description, const char *before,
                        const char *after)
{
    char *headings =
        text_format("%s|%s%s", before, has_storeys(description) ? "<Floor|" : "", after);
    page_table_begin(out, headings);
    free(headings);
}

static void write_floor_cell(FILE *out, const muster_description *description, const char *floor)
{
    if (has_storeys(description))
        page_text_cell(out, "", floor);
}

static void write_site(FILE *out, const muster_results *results, size_t index)
{
    const muster_site_info *site = results->description->sites[index];
    const char *kind = muster_site_kind_name(site->kind);
    const total sum = total_of_site(results, index);
    fprintf(out, "<tr class=\"%s\">", kind);
    page_text_cell(out, "<i class=\"key square\"></i>", site->name);
    page_text_cell(out, "", kind);
    write_floor_cell(out, results->description,
                     site->kind == MUSTER_SITE_STAIR ? "—" : site->floor);
    page_count_cell(out, sum.people);
    page_bar_cell(out, (double)sum.people / summary_people(results->summary->world));
    page_number_cell(out, sum.first_s, 2);
    page_number_cell(out, sum.last_s, 2);
    page_number_cell(out, sum.mean_flow, 2);
    page_number_cell(out, sum.peak_flow, 2);
    page_number_cell(out, site->max_flow > 0 ? site->max_flow : NAN, 2);
    fputs("</tr>\n", out);
}

void report_sites(FILE *out, const muster_results *results)
{
    const size_t count = results->summary->site_count;
    if (!count)
        return;
    page_section_begin(out,
                       has_storeys(results->description) ? "Use of exits, places, doors and stairs"
                                                         : "Use of exits, places and doors",
                       count > FEW_ROWS);
    begin_table(out, results->description, "<Name|<Type",
                "People||First (s)|Last (s)|Flow (1/s)|Peak (1/s)|Cap (1/s)");
    for (size_t i = 0; i < count && i < MAX_ROWS; i++)
        write_site(out, results, i);
    page_table_end(out, count, MAX_ROWS, TOTALS_FILE);
    page_note(out,
              "The flow is the mean from the first person to the last, idle spells included, and "
              "the peak is that of the busiest %d s; both need ten people. The cap is the one in "
              "force at the end. A place counts those who are in it at the end. A door counts "
              "passages%s.",
              PEAK_WINDOW_S,
              has_storeys(results->description) ? ", and so does a stair, halfway along" : "");
    page_section_end(out);
}

static void write_place(FILE *out, const survey *all, size_t index)
{
    const congestion *place = &all->places.items[index];
    fprintf(out, "<tr class=\"%s\"><td class=\"rank\"><b class=\"pin\">%zu</b></td>",
            place->share > SIGNIFICANT_SHARE ? "significant" : "brief", index + 1);
    write_floor_cell(out, all->results->description, place->floor->info->name);
    page_text_cell(out, "", place->near ? place->near->name : "—");
    fprintf(out, "<td>%.1f, %.1f</td>", place->worst.x, place->worst.y);
    page_number_cell(out, place->area_m2, 1);
    page_number_cell(out, place->peak_per_m2, 1);
    fprintf(out, "<td>%.0f to %.0f</td>", place->first_s, place->last_s);
    page_number_cell(out, place->duration_s, 0);
    page_number_cell(out, 100 * place->share, 1);
    fputs("</tr>\n", out);
}

static void write_verdict(FILE *out, const survey *all)
{
    size_t significant = 0;
    for (size_t i = 0; i < all->places.count; i++)
        significant += all->places.items[i].share > SIGNIFICANT_SHARE;
    fprintf(out, "<p class=\"verdict\">Density %s %g per m² for %g s or more",
            all->places.count ? "passed" : "nowhere passed", MUSTER_CONGESTED_PER_M2,
            MUSTER_CONGESTED_FOR_S);
    if (!all->places.count) {
        fputs(".</p>\n", out);
        return;
    }
    fprintf(out, " in %s place%s. ", text_count(all->places.count).text,
            all->places.count == 1 ? "" : "s");
    if (isnan(survey_evacuation_s(all)))
        fputs("The run is not complete, so there is no share to judge by.</p>\n", out);
    else if (significant)
        fprintf(out, "<b>It is significant%s%s</b>: it lasted over %g %% of the evacuation.</p>\n",
                all->places.count > 1 ? " in " : "",
                all->places.count > 1 ? text_count(significant).text : "", 100 * SIGNIFICANT_SHARE);
    else
        fprintf(out, "In none did it last over %g %% of the evacuation.</p>\n",
                100 * SIGNIFICANT_SHARE);
}

static void write_method(FILE *out, const survey *all)
{
    const double evacuation_s = survey_evacuation_s(all);
    char *shares = NULL;
    if (all->places.count && !isnan(evacuation_s))
        shares = text_format(" Shares are of the %s s from %s to the last arrival.",
                             text_number(evacuation_s, 2).text,
                             evacuation_s < all->results->summary->egress_time_s ? "the alarm"
                                                                                 : "time 0");
    page_note(out,
              "Density is taken every %s s at spots %g m apart, from the people and the floor that "
              "are in sight within 1.5 m. A place's duration is that of its worst spot, in sum.%s "
              "The limits of %g per m² and %g %% are those of the IMO's guidelines for evacuation "
              "analysis.",
              text_number(all->sample_s, 2).text, MUSTER_DENSITY_SPACING_M, shares ? shares : "",
              MUSTER_CONGESTED_PER_M2, 100 * SIGNIFICANT_SHARE);
    free(shares);
}

void report_congestion(FILE *out, const survey *all)
{
    if (!all->results->summary->world->agents)
        return;
    page_section_begin(out, "Congestion", all->places.count > FEW_ROWS);
    if (!all->results->recorded) {
        fputs("<p><b>Not measured.</b> Density is taken from the recording, and this run has none. "
              "Run it again without --no-record.</p>\n",
              out);
        page_section_end(out);
        return;
    }
    write_verdict(out, all);
    if (all->places.count) {
        begin_table(out, all->results->description, "",
                    "<Near|x, y (m)|Area (m²)|Peak (1/m²)|When (s)|Duration (s)|Share (%)");
        for (size_t i = 0; i < all->places.count && i < MOST_PLACES_SHOWN; i++)
            write_place(out, all, i);
        page_table_end(out, all->places.count, MOST_PLACES_SHOWN, CONGESTION_FILE);
    }
    write_method(out, all);
    page_section_end(out);
}

static void write_zone(FILE *out, const muster_results *results, const zone_use *use)
{
    fprintf(out, "<tr class=\"%s\">", use->info->hazard ? "hazard" : "zone");
    page_text_cell(out, "<i class=\"key square\"></i>", use->info->name);
    write_floor_cell(out, results->description, use->info->floor);
    page_text_cell(out, "", use->info->hazard ? "yes" : "no");
    page_number_cell(out, use->info->speed_factor, 2);
    page_number_cell(out, use->area_m2, 1);
    page_number_cell(out, results->recorded ? (double)use->people : NAN, 0);
    page_number_cell(out, use->people ? use->person_s / use->people : NAN, 1);
    page_number_cell(out, use->first_s, 1);
    page_number_cell(out, use->last_s, 1);
    fputs("</tr>\n", out);
}

void report_zones(FILE *out, const survey *all)
{
    const size_t count = all->results->description->zone_count;
    if (!count)
        return;
    page_section_begin(out, "Zones", count > FEW_ROWS);
    begin_table(out, all->results->description, "<Name",
                "<Hazard|Speed factor|Area (m²)|People|Mean stay (s)|First (s)|Last (s)");
    for (size_t i = 0; i < count && i < MAX_ROWS; i++)
        write_zone(out, all->results, &all->zones[i]);
    page_table_end(out, count, MAX_ROWS, TOTALS_FILE);
    page_note(
        out, "%s",
        all->results->recorded
            ? "Everyone who was in the zone in a recorded frame, whether it was active or not."
            : "Who was in them is not measured, as this run was not recorded.");
    page_section_end(out);
}

static void write_group(FILE *out, const muster_results *results, size_t index)
{
    const muster_group_info *group = results->description->groups[index];
    const total sum = total_of_group(results, index);
    fprintf(out, "<tr class=\"g%zu\">", index % GROUP_HUES);
    page_text_cell(out, "<i class=\"key\"></i>", group->name);
    page_text_cell(out, "", group->kind);
    page_count_cell(out, group->count);
    page_count_cell(out, sum.people);
    page_bar_cell(out, (double)sum.people / group->count);
    page_number_cell(out, sum.first_s, 2);
    page_number_cell(out, sum.last_s, 2);
    fputs("</tr>\n", out);
}

void report_groups(FILE *out, const muster_results *results)
{
    size_t count = results->description->group_count;
    if (!count)
        return;
    page_section_begin(out, "Groups", count > FEW_ROWS);
    page_table_begin(out, "<Name|<Kind|People|Arrived||First (s)|All by (s)");
    for (size_t i = 0; i < count && i < MAX_ROWS; i++)
        write_group(out, results, i);
    page_table_end(out, count, MAX_ROWS, TOTALS_FILE);
    page_section_end(out);
}

void report_stuck(FILE *out, const muster_results *results)
{
    size_t count = results->summary->stuck_count;
    if (!count)
        return;
    page_section_begin(out, "Who is stuck", count > FEW_ROWS);
    begin_table(out, results->description, "<Person|Id", "x (m)|y (m)|<Reason");
    for (size_t i = 0; i < count && i < MAX_STUCK_ROWS; i++) {
        const muster_stuck_agent *agent = results->summary->stuck[i];
        char *name = agent_name(results->description, agent->id);
        fputs("<tr class=\"stuck\">", out);
        page_text_cell(out, "<i class=\"key\"></i>", name);
        page_number_cell(out, agent->id, 0);
        write_floor_cell(out, results->description, agent->floor);
        page_number_cell(out, agent->x, 2);
        page_number_cell(out, agent->y, 2);
        page_text_cell(out, "", agent->reason);
        fputs("</tr>\n", out);
        free(name);
    }
    page_table_end(out, count, MAX_STUCK_ROWS, "summary.json");
    page_section_end(out);
}
