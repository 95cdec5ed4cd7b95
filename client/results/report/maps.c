/* Maps of density: squares in bands of colour. On a large plan a square stands for several spots,
 * and shows the worst of them. */
#include <math.h>

#include "client/results/report/drawing.h"
#include "client/results/report/sections.h"

enum { MOST_BANDS = 6, LEAST_SQUARE_PX = 4 };

/* A value is in the last band whose limit it passes; band 0 is not drawn. */
typedef struct {
    int count;
    double limits[MOST_BANDS];
    char class;
} band_scale;

static band_scale scale_of(const survey *all, map_kind kind)
{
    if (kind == MAP_OF_PEAKS)
        return (band_scale){6, {0.1, 1, 2, 3, MUSTER_CONGESTED_PER_M2, 5}, 'd'};
    const double longest_s = all->places.count ? all->places.items[0].duration_s : 1;
    const double step = fmax(1, report_round_step(longest_s / 2.5));
    band_scale scale = {.class = 't'};
    while (scale.count < MOST_BANDS - 1 && scale.count * step < longest_s) {
        scale.limits[scale.count] = scale.count * step;
        scale.count++;
    }
    return scale;
}

typedef struct {
    double left, top, side_m;
    long columns, rows;
    uint8_t *bands;
} raster;

static raster raster_for(const canvas *sheet)
{
    const double spacing = MUSTER_DENSITY_SPACING_M;
    const double side_m =
        spacing * ceil(LEAST_SQUARE_PX * UNITS_PER_PIXEL / sheet->units_per_m / spacing);
    raster map = {.left = spacing * floor(sheet->box.min_x / spacing),
                  .top = spacing * ceil(sheet->box.max_y / spacing),
                  .side_m = side_m};
    map.columns = (long)((sheet->box.max_x - map.left) / side_m) + 1;
    map.rows = (long)((map.top - sheet->box.min_y) / side_m) + 1;
    map.bands = MUSTER_NEW(uint8_t, (size_t)(map.columns * map.rows));
    return map;
}

static uint8_t *square_at(const raster *map, long column, long row)
{
    bool within = column >= 0 && column < map->columns && row >= 0 && row < map->rows;
    return within ? &map->bands[row * map->columns + column] : NULL;
}

static void paint(raster *map, const survey *all, const surveyed_floor *floor, map_kind kind,
                  const band_scale *scale)
{
    for (uint32_t number = 0; number < floor->spots.count; number++) {
        const spot_record spot = floor->spots.items[number];
        const double value =
            kind == MAP_OF_PEAKS ? spot.peak_per_m2 : survey_congested_s(all, spot);
        uint8_t band = 0;
        while (band < scale->count && value > scale->limits[band])
            band++;
        muster_density_point at = muster_density_locate(floor->density, number);
        uint8_t *square = square_at(map, (long)((at.x - map->left) / map->side_m),
                                    (long)((map->top - at.y) / map->side_m));
        if (square && band > *square)
            *square = band;
    }
}

/* A square whose spot lies in a wall may still cover some floor. It takes the least of its
 * neighbours on the floor, so that no colour seeps through the wall. */
static void fill_to_walls(raster *map, const GEOSGeometry *plan)
{
    enum { IN_WALL = 0x80 };
    const GEOSPreparedGeometry *floor = GEOSPrepare(plan);
    const long count = map->columns * map->rows;
    for (long i = 0; i < count; i++) {
        const long column = i % map->columns, row = i / map->columns;
        if (map->bands[i])
            continue;
        GEOSGeometry *spot =
            GEOSGeom_createPointFromXY(map->left + ((double)column + 0.498) * map->side_m,
                                       map->top - ((double)row + 0.502) * map->side_m);
        map->bands[i] = GEOSPreparedIntersects(floor, spot) == 1 ? 0 : IN_WALL;
        GEOSGeom_destroy(spot);
    }
    for (long i = 0; i < count; i++) {
        uint8_t least = IN_WALL;
        for (int way = 1; map->bands[i] == IN_WALL && way < 9; way += 2) {
            const uint8_t *next =
                square_at(map, i % map->columns + way % 3 - 1, i / map->columns + way / 3 - 1);
            least = next && *next < least ? *next : least;
        }
        map->bands[i] |= least & ~IN_WALL;
    }
    for (long i = 0; i < count; i++)
        map->bands[i] &= (uint8_t)~IN_WALL;
    GEOSPreparedGeom_destroy(floor);
}

/* Each band is drawn beneath the higher ones too, which leaves no seams between them. */
static void draw_band(FILE *out, const raster *map, char class, int band)
{
    fprintf(out, "<path class=\"%c%d\" d=\"", class, band);
    for (long row = 0; row < map->rows; row++) {
        for (long column = 0, end; column < map->columns; column = end + 1) {
            for (end = column; end < map->columns && *square_at(map, end, row) >= band;)
                end++;
            if (end > column)
                fprintf(out, "M%ld %ldH%ldv1H%ld", column, row, end, column);
        }
    }
    fputs("\"/>\n", out);
}

static void draw_raster(const canvas *sheet, const raster *map, const band_scale *scale)
{
    const double units = sheet->units_per_m;
    fprintf(sheet->out,
            "<svg class=\"heat\" width=\"%ld\" height=\"%ld\">"
            "<g transform=\"translate(%.1f %.1f) scale(%.4f)\">\n",
            sheet->size.x, sheet->size.y, (map->left - sheet->box.min_x) * units,
            (sheet->box.max_y - map->top) * units, map->side_m * units);
    for (int band = 1; band <= scale->count; band++)
        draw_band(sheet->out, map, scale->class, band);
    fputs("</g></svg>\n", sheet->out);
}

void draw_map(FILE *out, const survey *all, const surveyed_floor *floor, map_kind kind,
              drawing_size size)
{
    drawing figure;
    if (!drawing_begin(&figure, out, all->results, floor->info, size))
        return;
    const band_scale scale = scale_of(all, kind);
    raster map = raster_for(&figure.sheet);
    paint(&map, all, floor, kind, &scale);
    if (map.side_m == MUSTER_DENSITY_SPACING_M)
        fill_to_walls(&map, figure.plan);
    drawing_add_floor(&figure);
    draw_raster(&figure.sheet, &map, &scale);
    free(map.bands);
    drawing_trim(&figure);
    drawing_add_landmarks(&figure);
    if (floor->info->stair) /* It has no other picture. */
        drawing_add_stuck(&figure);
    drawing_seal(&figure);
    const bool has_pins = kind == MAP_OF_CONGESTION || floor->info->stair;
    for (size_t i = all->places.count < MOST_PLACES_SHOWN ? all->places.count : MOST_PLACES_SHOWN;
         has_pins && i-- > 0;) {
        const congestion *place = &all->places.items[i];
        if (place->floor == floor)
            drawing_pin(&figure, place->share > SIGNIFICANT_SHARE ? "significant" : "brief",
                        place->worst.x, place->worst.y, i + 1);
    }
    drawing_end(&figure);
}

void write_map_key(FILE *out, const survey *all, map_kind kind)
{
    const band_scale scale = scale_of(all, kind);
    fputs("<p class=\"bands\">", out);
    for (int band = 0; band < scale.count; band++)
        fprintf(out, "<span class=\"%c%d\">%s</span>", scale.class, band + 1,
                text_number(scale.limits[band], 1).text);
    fprintf(out, "%s</p>\n", kind == MAP_OF_PEAKS ? "per m²" : "s");
}
