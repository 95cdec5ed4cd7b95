#include "client/results/report/page.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "report_style.h"

void report_head(FILE *out, const char *title, const char *more_style)
{
    fputs("<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\""
          " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>",
          out);
    text_write_html(out, title);
    fprintf(out, " · Muster</title>\n<style>\n%s%s</style>\n</head>\n", report_style, more_style);
}

double report_round_step(double limit)
{
    double power = pow(10, floor(log10(limit)));
    return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

static void write_element(FILE *out, const char *opening, const char *text, const char *closing)
{
    fputs(opening, out);
    text_write_html(out, text);
    fputs(closing, out);
}

void page_figure(FILE *out, const char *name, double value, int decimals, const char *unit,
                 const char *remark)
{
    write_element(out, "<div><dt>", name, "</dt>");
    if (isnan(value)) {
        fputs("<dd class=\"value none\">—</dd>", out);
    } else {
        fprintf(out, "<dd class=\"value\">%s",
                (decimals ? text_number(value, decimals) : text_count((uint64_t)value)).text);
        write_element(out, *unit ? " " : "", unit, "</dd>");
    }
    write_element(out, "<dd>", remark, "</dd></div>\n");
}

void page_caution(FILE *out, const char *about, const char *text)
{
    write_element(out, "<p class=\"caution\"><b>", about, ":</b> ");
    write_element(out, "", text, "</p>\n");
}

void page_note(FILE *out, const char *html_format, ...)
{
    va_list values;
    va_start(values, html_format);
    fputs("<p class=\"note\">", out);
    vfprintf(out, html_format, values);
    fputs("</p>\n", out);
    va_end(values);
}

void page_section_begin(FILE *out, const char *heading, bool is_long)
{
    write_element(out, is_long ? "<section class=\"long\">\n<h2>" : "<section>\n<h2>", heading,
                  "</h2>\n");
}

void page_section_end(FILE *out)
{
    fputs("</section>\n", out);
}

void page_table_begin(FILE *out, const char *headings)
{
    fputs("<div class=\"rows\"><table>\n<thead><tr>", out);
    for (const char *next = headings;; next++) {
        const bool is_text = *next == '<';
        const int length = (int)strcspn(next, "|");
        char *heading = text_format("%.*s", length - is_text, next + is_text);
        write_element(out, is_text ? "<th class=\"text\">" : "<th>", heading, "</th>");
        free(heading);
        next += length;
        if (!*next)
            break;
    }
    fputs("</tr></thead>\n", out);
}

void page_table_end(FILE *out, size_t rows, size_t most_rows, const char *where)
{
    fputs("</table></div>\n", out);
    if (rows > most_rows)
        page_note(out, "The first %zu of %s are shown%s%s%s.", most_rows, text_count(rows).text,
                  where ? "; " : "", where ? where : "", where ? " lists them all" : "");
}

void page_text_cell(FILE *out, const char *html_before, const char *text)
{
    fputs("<td class=\"text\">", out);
    write_element(out, html_before, text, "</td>");
}

void page_number_cell(FILE *out, double value, int decimals)
{
    if (isfinite(value))
        fprintf(out, "<td>%.*f</td>", decimals, value);
    else
        fputs("<td>—</td>", out);
}

void page_count_cell(FILE *out, uint64_t count)
{
    fprintf(out, "<td>%s</td>", text_count(count).text);
}

void page_bar_cell(FILE *out, double share)
{
    fprintf(out, "<td class=\"share\"><i style=\"width:%.1f%%\"></i></td>",
            isfinite(share) ? fmin(100, 100 * share) : 0);
}
