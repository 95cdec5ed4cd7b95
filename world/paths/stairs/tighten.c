/* Each crossing may stay, or slide by a stride either way. Dynamic programming finds the best of
 * all those combinations, so crossings that can only gain together do move. Once none gains, the
 * stride is halved. */
#include "world/paths/stairs/tour.h"

static const double FINEST_STRIDE_M = 0.0005, LEAST_GAIN_M = 1e-7;
enum { CHOICES = 3, MOST_SLIDES_PER_STRIDE = 16 };

typedef struct {
    muster_crossing crossing;
    double length; /* Of the best way from the start to it. */
    int previous;
} choice;

/* The first is to stay. */
typedef struct {
    choice of[CHOICES];
} choices;

static choices offer(const muster_stairwells *wells, muster_crossing crossing, double stride)
{
    double width = wells->thresholds.items[crossing.threshold].width;
    const double slides[CHOICES] = {0, -stride, stride};
    choices offered;
    for (int i = 0; i < CHOICES; i++) {
        offered.of[i] = (choice){crossing, INFINITY, 0};
        offered.of[i].crossing.along = fmin(fmax(crossing.along + slides[i], 0), width);
    }
    return offered;
}

/* Finds the best way to `there` by any of the choices before it. */
static void reach(muster_stairwells *wells, const choices *before, muster_standpoint there,
                  choice *best)
{
    for (int i = 0; i < CHOICES; i++) {
        const choice *from = &before->of[i];
        muster_standpoint here = muster_crossing_after(wells, from->crossing);
        double beeline = hypot(here.point.x - there.point.x, here.point.y - there.point.y);
        if (from->length + beeline >= best->length)
            continue;
        double length = from->length + muster_stairwells_length(wells, here, there);
        if (length < best->length)
            *best = (choice){best->crossing, length, i};
    }
}

/* Takes the best combination if it is shorter than `length`, and returns whether it was. */
static bool slide(muster_stairwells *wells, muster_tour *tour, double stride, choices *table,
                  double *length)
{
    size_t count = tour->crossings.count;
    for (size_t k = 0; k < count; k++) {
        table[k] = offer(wells, tour->crossings.items[k], stride);
        for (int i = 0; i < CHOICES; i++) {
            choice *next = &table[k].of[i];
            muster_standpoint there = muster_crossing_before(wells, next->crossing);
            if (i > 0 && next->crossing.along == table[k].of[0].crossing.along)
                continue;
            if (k == 0)
                next->length = muster_stairwells_length(wells, tour->from, there);
            else
                reach(wells, &table[k - 1], there, next);
        }
    }
    choice end = {.length = INFINITY};
    reach(wells, &table[count - 1], tour->to, &end);
    if (!(end.length < *length - LEAST_GAIN_M))
        return false;
    *length = end.length;
    for (size_t k = count; k-- > 0;) {
        end = table[k].of[end.previous];
        tour->crossings.items[k] = end.crossing;
    }
    return true;
}

void muster_tour_tighten(muster_stairwells *wells, muster_tour *tour)
{
    double widest = 0, length = INFINITY;
    for (size_t k = 0; k < tour->crossings.count; k++)
        widest = fmax(widest, wells->thresholds.items[tour->crossings.items[k].threshold].spacing);
    choices *table = MUSTER_NEW(choices, tour->crossings.count);
    for (int halvings = 1; ldexp(widest, -halvings) > FINEST_STRIDE_M / 2; halvings++)
        for (int slides = 0; slides < MOST_SLIDES_PER_STRIDE; slides++)
            if (!slide(wells, tour, ldexp(widest, -halvings), table, &length))
                break;
    free(table);
}
