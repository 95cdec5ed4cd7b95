#include "base/density.h"

#include <math.h>
#include <stdbool.h>

#include "base/memory.h"

/* Lengths here are in spacings, so that spots lie on whole numbers. */
enum { REACH = 3, SPAN = 2 * REACH, SIDE = 8, TILE_SPOTS = SIDE * SIDE, RAYS = 64 };

/* Spots lie this far beside the multiples of the spacing, where walls rarely run. */
static const double OFFSET_M = 0.249;

/* A spot in a nook sees next to no floor. With this much, two people never make it congested. */
static const float LEAST_FLOOR_M2 = 0.5f;

typedef struct {
    float ax, ay, bx, by;
} edge;

typedef struct {
    uint32_t column, row;    /* Of its first spot, from which its edges count. */
    MUSTER_ARRAY(edge) near; /* The walls within reach of it. */
    float *weights;          /* By spot, of the people. NULL until it is trodden. */
    float *per_floor;        /* By spot, 1 / its weighed floor; 0 until that is needed. */
    uint32_t first_spot;
    bool busy;
} tile;

typedef MUSTER_ARRAY(tile *) tile_list;

struct muster_density {
    muster_density_point origin;
    uint32_t columns, rows; /* Of tiles. */
    tile **grid;
    tile_list all, trodden, busy;
    MUSTER_ARRAY(muster_density_reading) readings;
    float ray_x[RAYS], ray_y[RAYS];
};

static muster_density_point in_spacings(const muster_density *density, muster_density_point point)
{
    return (muster_density_point){(point.x - density->origin.x) / MUSTER_DENSITY_SPACING_M,
                                  (point.y - density->origin.y) / MUSTER_DENSITY_SPACING_M};
}

static tile *tile_at(muster_density *density, uint32_t column, uint32_t row)
{
    tile **slot = &density->grid[(size_t)(row / SIDE) * density->columns + column / SIDE];
    if (!*slot) {
        *slot = MUSTER_NEW(tile, 1);
        **slot = (tile){.column = column / SIDE * SIDE, .row = row / SIDE * SIDE};
        MUSTER_PUSH(density->all, *slot);
    }
    return *slot;
}

/* In pieces no longer than a tile, which keeps both a tile's list and its floats small. */
static void add_wall(muster_density *density, muster_density_point from, muster_density_point to)
{
    const double run_x = to.x - from.x, run_y = to.y - from.y;
    const uint32_t pieces = (uint32_t)ceil(hypot(run_x, run_y) / SIDE);
    for (uint32_t i = 0; i < pieces; i++) {
        muster_density_point a = {from.x + run_x * i / pieces, from.y + run_y * i / pieces}, b = to;
        if (i + 1 < pieces)
            b = (muster_density_point){from.x + run_x * (i + 1) / pieces,
                                       from.y + run_y * (i + 1) / pieces};
        for (uint32_t row = (uint32_t)(fmin(a.y, b.y) - REACH) / SIDE * SIDE;
             row <= fmax(a.y, b.y) + REACH; row += SIDE)
            for (uint32_t column = (uint32_t)(fmin(a.x, b.x) - REACH) / SIDE * SIDE;
                 column <= fmax(a.x, b.x) + REACH; column += SIDE) {
                tile *near = tile_at(density, column, row);
                MUSTER_PUSH(near->near, (edge){(float)(a.x - column), (float)(a.y - row),
                                               (float)(b.x - column), (float)(b.y - row)});
            }
    }
}

static double spot_before(double coordinate)
{
    return (floor(coordinate / MUSTER_DENSITY_SPACING_M) - SIDE) * MUSTER_DENSITY_SPACING_M +
           OFFSET_M;
}

muster_density *muster_density_create(const muster_density_wall *walls, size_t count)
{
    muster_density_point low = walls->a, high = walls->a;
    for (size_t i = 0; i < 2 * count; i++) {
        muster_density_point end = i % 2 ? walls[i / 2].b : walls[i / 2].a;
        low = (muster_density_point){fmin(low.x, end.x), fmin(low.y, end.y)};
        high = (muster_density_point){fmax(high.x, end.x), fmax(high.y, end.y)};
    }
    muster_density *density = MUSTER_NEW(muster_density, 1);
    density->origin = (muster_density_point){spot_before(low.x), spot_before(low.y)};
    high = in_spacings(density, high);
    density->columns = (uint32_t)high.x / SIDE + 2;
    density->rows = (uint32_t)high.y / SIDE + 2;
    density->grid = MUSTER_NEW(tile *, (size_t)density->columns * density->rows);
    for (size_t i = 0; i < count; i++)
        add_wall(density, in_spacings(density, walls[i].a), in_spacings(density, walls[i].b));
    for (int ray = 0; ray < RAYS; ray++) {
        density->ray_x[ray] = (float)cos((ray + 0.5) * 2 * M_PI / RAYS);
        density->ray_y[ray] = (float)sin((ray + 0.5) * 2 * M_PI / RAYS);
    }
    return density;
}

void muster_density_destroy(muster_density *density)
{
    if (!density)
        return;
    for (size_t i = 0; i < density->all.count; i++) {
        free(density->all.items[i]->near.items);
        free(density->all.items[i]->weights);
        free(density->all.items[i]);
    }
    free((void *)density->all.items);
    free((void *)density->trodden.items);
    free((void *)density->busy.items);
    free((void *)density->grid);
    free(density->readings.items);
    free(density);
}

/* Moves the origin to (x, y). False if the wall is out of reach from there. */
static inline bool view_from(float x, float y, edge wall, edge *seen)
{
    *seen = (edge){wall.ax - x, wall.ay - y, wall.bx - x, wall.by - y};
    return ((seen->ax < REACH) | (seen->bx < REACH)) & ((seen->ax > -REACH) | (seen->bx > -REACH)) &
           ((seen->ay < REACH) | (seen->by < REACH)) & ((seen->ay > -REACH) | (seen->by > -REACH));
}

/* How many times (x, y) it is from the origin to the wall; infinite if that ray misses it. */
static inline float distance_along(edge wall, float x, float y)
{
    const float left_a = x * wall.ay - y * wall.ax, left_b = x * wall.by - y * wall.bx;
    const float times = (wall.ax * wall.by - wall.ay * wall.bx) / (left_b - left_a);
    return (((left_a < 0) != (left_b < 0)) & (times > 0)) ? times : INFINITY;
}

static inline float *weights_at(muster_density *density, uint32_t column, uint32_t row)
{
    tile *home = tile_at(density, column, row);
    if (!home->weights) {
        home->weights = MUSTER_NEW(float, (size_t)2 * TILE_SPOTS);
        home->per_floor = home->weights + TILE_SPOTS;
        home->first_spot = (uint32_t)density->trodden.count * TILE_SPOTS;
        MUSTER_PUSH(density->trodden, home);
    }
    if (!home->busy)
        MUSTER_PUSH(density->busy, home);
    home->busy = true;
    return home->weights;
}

/* Adds a square of weights, which lies on up to four tiles. */
static void spread(muster_density *density, uint32_t column, uint32_t row, const float *weights)
{
    const uint32_t left = column % SIDE, width = SIDE - left < SPAN ? SIDE - left : SPAN;
    float *west = NULL, *east = NULL;
    for (uint32_t y = row; y < row + SPAN; y++, weights += SPAN) {
        if (!west || y % SIDE == 0) {
            west = weights_at(density, column, y);
            east = weights_at(density, column + SPAN - 1, y);
        }
        for (uint32_t x = 0; x < SPAN; x++)
            (x < width ? west : east)[y % SIDE * SIDE + (left + x) % SIDE] += weights[x];
    }
}

void muster_density_add(muster_density *density, double x, double y)
{
    const muster_density_point at = in_spacings(density, (muster_density_point){x, y});
    if (!(at.x >= REACH && at.x < density->columns * SIDE - REACH && at.y >= REACH &&
          at.y < density->rows * SIDE - REACH))
        return;
    const uint32_t column = (uint32_t)at.x - (REACH - 1), row = (uint32_t)at.y - (REACH - 1);
    const float left = (float)(column - at.x), bottom = (float)(row - at.y);
    float to_x[SPAN * SPAN], to_y[SPAN * SPAN], weights[SPAN * SPAN];
    for (int i = 0; i < SPAN * SPAN; i++) {
        const int right = i % SPAN, up = i / SPAN;
        to_x[i] = left + (float)right;
        to_y[i] = bottom + (float)up;
        float nearness = 1 - (to_x[i] * to_x[i] + to_y[i] * to_y[i]) * (1.0f / (REACH * REACH));
        weights[i] = nearness > 0 ? nearness * nearness : 0;
    }
    const tile *home = tile_at(density, (uint32_t)at.x, (uint32_t)at.y);
    const float own_x = (float)(at.x - home->column), own_y = (float)(at.y - home->row);
    for (size_t k = 0; k < home->near.count; k++) {
        edge wall;
        if (view_from(own_x, own_y, home->near.items[k], &wall))
            for (int i = 0; i < SPAN * SPAN; i++)
                weights[i] = distance_along(wall, to_x[i], to_y[i]) > 1 ? weights[i] : 0;
    }
    spread(density, column, row, weights);
}

/* The floor that a spot sees, weighed as people are: ray by ray, each as far as the first wall. */
static float floor_in_sight_m2(const muster_density *density, const tile *home, int x, int y)
{
    float lengths[RAYS], share = 0;
    for (int ray = 0; ray < RAYS; ray++)
        lengths[ray] = REACH;
    for (size_t k = 0; k < home->near.count; k++) {
        edge wall;
        if (!view_from((float)x, (float)y, home->near.items[k], &wall))
            continue;
        for (int ray = 0; ray < RAYS; ray++) {
            float length = distance_along(wall, density->ray_x[ray], density->ray_y[ray]);
            lengths[ray] = length < lengths[ray] ? length : lengths[ray];
        }
    }
    for (int ray = 0; ray < RAYS; ray++) {
        float nearness = 1 - lengths[ray] * lengths[ray] * (1.0f / (REACH * REACH));
        share += (1 - nearness * nearness * nearness) / RAYS;
    }
    const double reach_m = REACH * MUSTER_DENSITY_SPACING_M;
    return fmaxf(share * (float)(M_PI * reach_m * reach_m / 3), LEAST_FLOOR_M2);
}

const muster_density_reading *muster_density_read(muster_density *density, size_t *count)
{
    muster_density_reading *readings = density->readings.items =
        muster_reserve(density->readings.items, &density->readings.capacity,
                       density->busy.count * TILE_SPOTS + 1, sizeof *readings);
    size_t made = 0;
    for (size_t k = 0; k < density->busy.count; k++) {
        tile *home = density->busy.items[k];
        for (int i = 0; i < TILE_SPOTS; i++) {
            const float weight = home->weights[i];
            if ((weight > 0) & (home->per_floor[i] == 0))
                home->per_floor[i] = 1 / floor_in_sight_m2(density, home, i % SIDE, i / SIDE);
            readings[made] = (muster_density_reading){home->first_spot + (uint32_t)i,
                                                      weight * home->per_floor[i]};
            made += weight > 0;
            home->weights[i] = 0;
        }
        home->busy = false;
    }
    density->busy.count = 0;
    *count = made;
    return readings;
}

muster_density_point muster_density_locate(const muster_density *density, uint32_t spot)
{
    const tile *home = density->trodden.items[spot / TILE_SPOTS];
    const uint32_t column = home->column + spot % SIDE, row = home->row + spot / SIDE % SIDE;
    return (muster_density_point){density->origin.x + column * MUSTER_DENSITY_SPACING_M,
                                  density->origin.y + row * MUSTER_DENSITY_SPACING_M};
}

uint32_t muster_density_neighbour(const muster_density *density, uint32_t spot, int right, int up)
{
    const tile *home = density->trodden.items[spot / TILE_SPOTS];
    const uint32_t x = spot % SIDE, y = spot / SIDE % SIDE;
    for (size_t k = 0; k < home->near.count; k++) {
        edge wall;
        if (view_from((float)x, (float)y, home->near.items[k], &wall) &&
            distance_along(wall, (float)right, (float)up) <= 1)
            return MUSTER_NO_SPOT;
    }
    const uint32_t column = home->column + x + (uint32_t)right, row = home->row + y + (uint32_t)up;
    if (column / SIDE >= density->columns || row / SIDE >= density->rows)
        return MUSTER_NO_SPOT;
    const tile *other = density->grid[(size_t)(row / SIDE) * density->columns + column / SIDE];
    return other && other->weights ? other->first_spot + row % SIDE * SIDE + column % SIDE
                                   : MUSTER_NO_SPOT;
}
