#include "client/results/report/chart.h"

#include <math.h>

#include "client/results/report/page.h"

enum { UNITS = 1000 }; /* Across the data, and down. */

static double share_of_width(const chart *frame, double x)
{
    return (x - frame->min_x) / (frame->max_x - frame->min_x);
}

static void write_y_axis(chart *frame)
{
    const double most = frame->max_y > 0 ? frame->max_y : 1;
    const double step =
        fmax(frame->counts ? 1 : 0, report_round_step(most / (frame->is_small ? 1.5 : 3)));
    const int steps = (int)ceil(most / step - 1e-9);
    frame->max_y = steps * step;
    for (int i = 0; i <= steps; i++) {
        number_text y = text_number(100 - 100.0 * i / steps, 2);
        fprintf(frame->out,
                "<line x2=\"100%%\" y1=\"%s%%\" y2=\"%s%%\"/>"
                "<text y=\"%s%%\" dx=\"-8\" dy=\"4\" text-anchor=\"end\">%s</text>\n",
                y.text, y.text, y.text,
                (step >= 1 ? text_count((uint64_t)(i * step)) : text_number(i * step, 4)).text);
    }
}

static void write_x_axis(const chart *frame, const char *title)
{
    const double step =
        report_round_step((frame->max_x - frame->min_x) / (frame->is_small ? 2 : 4));
    const double first = step * ceil(frame->min_x / step - 1e-9);
    for (int i = 0; share_of_width(frame, first + i * step) <= 1 + 1e-9; i++)
        fprintf(frame->out,
                "<text x=\"%s%%\" y=\"100%%\" dy=\"18\" text-anchor=\"middle\">%s</text>\n",
                text_number(100 * share_of_width(frame, first + i * step), 2).text,
                text_number(first + i * step, 3).text);
    if (!*title)
        return;
    fputs("<text x=\"50%\" y=\"100%\" dy=\"40\" text-anchor=\"middle\">", frame->out);
    text_write_html(frame->out, title);
    fputs("</text>\n", frame->out);
}

void chart_begin(chart *frame, const char *description, const char *x_title)
{
    if (!(frame->max_x > frame->min_x))
        frame->max_x = frame->min_x + 1;
    fprintf(frame->out, "<svg class=\"chart%s\" role=\"img\" aria-label=\"",
            frame->is_small ? " small" : "");
    text_write_html(frame->out, description);
    fputs("\">\n", frame->out);
    write_y_axis(frame);
    write_x_axis(frame, x_title);
}

void chart_end(const chart *frame)
{
    fputs("</svg>\n", frame->out);
}

static void begin_path(const chart *frame, const char *class)
{
    fprintf(frame->out,
            "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\"><path class=\"%s\" d=\"",
            UNITS, UNITS, class);
}

static void end_path(const chart *frame)
{
    fputs("\"/></svg>\n", frame->out);
}

static void go_to(const chart *frame, char verb, double x, double y)
{
    fprintf(frame->out, "%c%s %s", verb, text_number(UNITS * share_of_width(frame, x), 1).text,
            text_number(UNITS * (1 - y / frame->max_y), 1).text);
}

static void trace(const chart *frame, const chart_point *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (i == 0 || i + 1 == count || points[i].y != points[i - 1].y ||
            points[i].y != points[i + 1].y)
            go_to(frame, i ? 'L' : 'M', points[i].x, points[i].y);
}

void chart_line(const chart *frame, const char *class, const chart_point *points, size_t count)
{
    begin_path(frame, class);
    trace(frame, points, count);
    end_path(frame);
}

void chart_area(const chart *frame, const char *class, const chart_point *points, size_t count)
{
    if (!count)
        return;
    begin_path(frame, class);
    trace(frame, points, count);
    go_to(frame, 'L', points[count - 1].x, 0);
    go_to(frame, 'L', points[0].x, 0);
    end_path(frame);
}

void chart_bars(const chart *frame, const char *class, const chart_point *points, size_t count)
{
    begin_path(frame, class);
    for (size_t i = 0; i + 1 < count; i++) {
        if (!(points[i].y > 0))
            continue;
        const double gap = 0.06 * (points[i + 1].x - points[i].x);
        go_to(frame, 'M', points[i].x + gap, points[i].y);
        fprintf(frame->out, "V%dH%sV%sz", UNITS,
                text_number(UNITS * share_of_width(frame, points[i + 1].x - gap), 1).text,
                text_number(UNITS * (1 - points[i].y / frame->max_y), 1).text);
    }
    end_path(frame);
}

void chart_mark(const chart *frame, const char *class, const char *label, double x, int tier)
{
    const double across = 100 * share_of_width(frame, x);
    const int rise = 8 + 16 * tier;
    fprintf(frame->out,
            "<g class=\"mark %s\"><line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"%d\" y2=\"100%%\"/>"
            "<text x=\"%.2f%%\" dy=\"%d\" text-anchor=\"%s\">",
            class, across, across, 4 - rise, across, -rise, across < 40 ? "start" : "end");
    text_write_html(frame->out, label);
    fputs("</text></g>\n", frame->out);
}
