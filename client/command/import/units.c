/* A drawing's unit. Headers are often wrong, so one is believed only if the sizes make sense. */
#include <math.h>
#include <string.h>

#include "client/command/import/draft.h"
#include "client/results/text.h"

typedef struct {
    const char *name;
    int dxf_code;
    double metres;
} unit_spec;

static const unit_spec units[] = {
    {"m", 6, 1}, {"cm", 5, 0.01}, {"mm", 4, 0.001}, {"ft", 2, 0.3048}, {"in", 1, 0.0254},
};

static const double SMALLEST_M = 2, LARGEST_BUILDING_M = 1000, LARGEST_MAP_M = 16000;
static const double LARGEST_UNLABELLED_M = 200; /* A small flat in inches is larger. */
static const double NARROWEST_OPENING_M = 0.4, WIDEST_OPENING_M = 30;

/* In the drawing's unit. */
typedef struct {
    shape_box box;
    double span;
    double opening; /* The mean size of its doors and exits, or NAN. */
} sizes;

static double span_of(shape_box box)
{
    return fmax(box.max_x - box.min_x, box.max_y - box.min_y);
}

static sizes measure(const draft *work)
{
    figure_pile built = {0};
    double openings = 0, count = 0;
    if (work->outline)
        figure_pile_add(&built, work->outline);
    for (size_t i = 0; i < work->sketch.elements.count; i++) {
        const element *item = &work->sketch.elements.items[i];
        const layer_role role = element_role(&work->sketch, item);
        if (!work->outline && (role == ROLE_WALKABLE || role == ROLE_WALLS))
            figure_pile_add(&built, item->shape);
        if ((role == ROLE_DOORS || role == ROLE_EXITS) && !figure_is(item->shape, GEOS_POINT))
            openings += span_of(shape_bounds(item->shape)), count++;
    }
    const shape_box box = shape_bounds(figure_pile_up(&built));
    return (sizes){box, span_of(box), count > 0 ? openings / count : NAN};
}

static bool is_plausible(const drawing *sketch, sizes drawn, const unit_spec *unit)
{
    const double span_m = drawn.span * unit->metres, opening_m = drawn.opening * unit->metres;
    return span_m >= SMALLEST_M &&
           span_m <= (sketch->is_dxf ? LARGEST_BUILDING_M : LARGEST_MAP_M) &&
           !(opening_m < NARROWEST_OPENING_M) && !(sketch->is_dxf && opening_m > WIDEST_OPENING_M);
}

static number_text size_text(sizes drawn, const unit_spec *unit)
{
    const double width = (drawn.box.max_x - drawn.box.min_x) * unit->metres;
    const double height = (drawn.box.max_y - drawn.box.min_y) * unit->metres;
    const int decimals = fmax(width, height) < SMALLEST_M ? 3 : 1;
    number_text shown;
    snprintf(shown.text, sizeof shown.text, "%.12s x %.12s m", text_number(width, decimals).text,
             text_number(height, decimals).text);
    return shown;
}

static muster_status question(const drawing *sketch, sizes drawn, const unit_spec *declared,
                              muster_error *error)
{
    const muster_source place = {sketch->path, 0};
    if (!sketch->is_dxf && drawn.span < SMALLEST_M)
        return muster_reject(
            error, place,
            "it spans %.2g, as longitude and latitude would; project it to metres, "
            "as with 'ogr2ogr -t_srs EPSG:25832' for your UTM zone",
            drawn.span);
    text_stream text;
    FILE *out = text_stream_open(&text);
    if (declared)
        fprintf(out, "in %s, as its header says, it would be %s", declared->name,
                size_text(drawn, declared).text);
    else
        fputs("it names no unit that is known here", out);
    if (declared && !isnan(drawn.opening))
        fprintf(out, ", with openings of %.2g m", drawn.opening * declared->metres);
    fputs(". Settle it with", out);
    for (size_t i = 0; i < MUSTER_COUNT_OF(units); i++)
        fprintf(out, "%s --unit %s (%s)",
                i == 0                           ? ""
                : i + 1 < MUSTER_COUNT_OF(units) ? ","
                                                 : " or",
                units[i].name, size_text(drawn, &units[i]).text);
    char *doubt = text_stream_close(&text);
    muster_status status = muster_reject(error, place, "%s", doubt);
    free(doubt);
    return status;
}

static void convert(draft *work, const unit_spec *unit)
{
    work->unit = unit->name;
    if (work->outline)
        work->outline = figure_scaled(work->outline, unit->metres);
    for (size_t i = 0; i < work->sketch.elements.count; i++) {
        element *item = &work->sketch.elements.items[i];
        item->shape = figure_scaled(item->shape, unit->metres);
        item->height *= unit->metres;
    }
}

muster_status units_settle(draft *work, const char *unit, muster_error *error)
{
    const drawing *sketch = &work->sketch;
    const sizes drawn = measure(work);
    const unit_spec *named = NULL, *declared = NULL;
    for (const unit_spec *one = units; one < units + MUSTER_COUNT_OF(units); one++) {
        named = unit && strcasecmp(unit, one->name) == 0 ? one : named;
        declared = sketch->unit_code == one->dxf_code ? one : declared;
    }
    if (unit && !named)
        return muster_fail(error, MUSTER_INVALID, "--unit takes m, cm, mm, ft or in, not '%s'",
                           unit);

    const unit_spec *chosen = named ? named : declared ? declared : &units[0];
    const bool plausible = is_plausible(sketch, drawn, chosen);
    const bool is_a_guess = sketch->is_dxf && !declared &&
                            (sketch->unit_code != 0 || drawn.span > LARGEST_UNLABELLED_M);
    if (!named && (!plausible || is_a_guess))
        return question(sketch, drawn, declared, error);
    draft_assume(work, "The unit is %s, %s, which makes it %s.%s", chosen->name,
                 named      ? "as --unit says"
                 : declared ? "as the header says"
                            : "since the file names none",
                 size_text(drawn, chosen).text, plausible ? "" : " That is hardly plausible.");
    convert(work, chosen);
    return MUSTER_OK;
}
