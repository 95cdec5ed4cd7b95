/* Per-person numbers: reading their laws, and drawing from them. */
#include <float.h>
#include <math.h>

#include "world/scenario/reader.h"

/* Reading lets through only bounds that keep about one draw in a hundred, so that the chance of
 * running out of redraws is below 1e-20. */
enum { TRIAL_DRAWS = 4000, LEAST_KEPT = TRIAL_DRAWS / 100, MAX_REDRAWS = 10000 };

typedef struct {
    double (*next)(void *state);
    void *state;
} stream;

static double draw_unit(stream random)
{
    return random.next(random.state);
}

/* Box and Muller. */
static double draw_normal(stream random)
{
    double radius = sqrt(-2 * log(draw_unit(random)));
    return radius * cos(2 * M_PI * draw_unit(random));
}

/* Marsaglia and Tsang, for scale 1. Each round is accepted over 95 times in 100. */
static double draw_gamma(stream random, double shape)
{
    double boost = shape < 1 ? pow(draw_unit(random), 1 / shape) : 1;
    double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
    for (int round = 0; round < 100; round++) {
        double x = draw_normal(random), root = 1 + x / sqrt(9 * d), v = root * root * root;
        if (v > 0 && log(draw_unit(random)) < x * x / 2 + d * (1 - v + log(v)))
            return boost * d * v;
    }
    return boost * d;
}

static double draw_uncut(const muster_distribution *from, stream random)
{
    switch (from->law) {
    case MUSTER_NORMAL:
        return from->a + from->b * draw_normal(random);
    case MUSTER_LOGNORMAL:
        return exp(from->a + from->b * draw_normal(random));
    case MUSTER_UNIFORM:
        return from->a + (from->b - from->a) * draw_unit(random);
    case MUSTER_GAMMA:
        return from->b * draw_gamma(random, from->a);
    case MUSTER_WEIBULL:
        return from->b * pow(-log(draw_unit(random)), 1 / from->a);
    case MUSTER_CONSTANT:
        break;
    }
    return from->a;
}

double muster_distribution_draw(const muster_distribution *distribution,
                                double (*uniform)(void *state), void *state)
{
    for (int i = 0; i < MAX_REDRAWS; i++) {
        double value = distribution->shift + draw_uncut(distribution, (stream){uniform, state});
        if (value >= distribution->min && value <= distribution->max)
            return value;
    }
    return distribution->min;
}

/* Knuth's linear congruential generator: a fixed stream, so a file is always judged alike. */
static double next_trial(void *state)
{
    uint64_t *bits = state;
    *bits = *bits * 6364136223846793005u + 1442695040888963407u;
    return ((double)(*bits >> 12) + 0.5) * 0x1p-52;
}

/* Refuses a law that its author's bounds, or the quantity's limits, would cut beyond recognition.
 * Trying it out serves every law alike. */
static muster_status check_yield(const muster_field *field, const muster_distribution *written,
                                 muster_range limits, muster_error *error)
{
    uint64_t state = 0;
    int wanted = 0, kept = 0;
    for (int i = 0; i < TRIAL_DRAWS; i++) {
        double value = draw_uncut(written, (stream){next_trial, &state});
        if (value < written->min || value > written->max)
            continue;
        wanted++;
        kept += value >= limits.min && value <= limits.max;
    }
    if (kept < wanted / 4)
        return muster_reject(
            error, field->source, "most draws of '%s' fall outside %.10g to %.10g%s; check %s",
            field->key, limits.min, limits.max, limits.unit,
            written->law == MUSTER_LOGNORMAL ? "mu and sigma, which are those of the logarithm"
                                             : "the numbers and their unit");
    if (kept < LEAST_KEPT)
        return muster_reject(error, field->source,
                             "'min' and 'max' leave next to nothing of '%s' to draw; widen them, "
                             "or change the distribution",
                             field->key);
    return MUSTER_OK;
}

static const muster_range any_number = {-DBL_MAX, DBL_MAX, ""};

static bool is_well_formed(const muster_distribution *law)
{
    if (law->law == MUSTER_UNIFORM)
        return law->a <= law->b;
    if (law->law == MUSTER_GAMMA || law->law == MUSTER_WEIBULL)
        return law->a > 0 && law->b > 0;
    return law->b >= 0;
}

static muster_status read_law(const muster_field *field, muster_range limits,
                              muster_distribution *law, muster_error *error)
{
    static const char *const forms[] = {
        [MUSTER_NORMAL] = "[mean, sd], with an sd of 0 or more",
        [MUSTER_LOGNORMAL] = "[mu, sigma], with a sigma of 0 or more",
        [MUSTER_UNIFORM] = "[low, high], in that order",
        [MUSTER_GAMMA] = "[shape, scale], both above 0",
        [MUSTER_WEIBULL] = "[shape, scale], both above 0",
    };
    const muster_node *list = field->value;
    if (list->type != MUSTER_LIST || list->fields.count != 2)
        return muster_reject(error, field->source,
                             "'%s' takes two numbers, written as in 1.5; give %s", field->key,
                             forms[law->law]);
    double *numbers[] = {&law->a, &law->b};
    for (size_t i = 0; i < 2; i++) {
        muster_field item = list->fields.items[i];
        item.key = field->key;
        MUSTER_TRY(muster_field_number(&item, law->law == MUSTER_UNIFORM ? limits : any_number,
                                       numbers[i], error));
    }
    if (!is_well_formed(law))
        return muster_reject(error, field->source, "'%s' cannot be [%g, %g]; give %s", field->key,
                             law->a, law->b, forms[law->law]);
    return MUSTER_OK;
}

static muster_status read_bounds(const muster_field *field, muster_distribution *law,
                                 muster_error *error)
{
    law->min = -INFINITY;
    law->max = INFINITY;
    MUSTER_TRY(muster_field_number(muster_field_find(field, "min"), any_number, &law->min, error));
    MUSTER_TRY(muster_field_number(muster_field_find(field, "max"), any_number, &law->max, error));
    if (law->min > law->max)
        return muster_reject(error, field->source, "'min' is above 'max' in '%s'; swap them",
                             field->key);
    if (law->law == MUSTER_NORMAL || law->law == MUSTER_UNIFORM) {
        bool is_normal = law->law == MUSTER_NORMAL;
        law->min = fmax(law->min, is_normal ? law->a - 3 * law->b : law->a);
        law->max = fmin(law->max, is_normal ? law->a + 3 * law->b : law->b);
    }
    return MUSTER_OK;
}

muster_status muster_read_distribution(const muster_field *field, muster_range limits, double usual,
                                       muster_distribution *distribution, muster_error *error)
{
    /* The laws are in the order of muster_law. */
    static const char *const keys[] = {"min",     "max",   "normal",  "lognormal",
                                       "uniform", "gamma", "weibull", NULL};
    const char *const *laws = keys + 2;
    if (field && field->value->type == MUSTER_LIST)
        return muster_field_reject(field, "a number or a distribution such as {uniform: [1, 2]}",
                                   error);
    if (!field || field->value->type != MUSTER_MAPPING) {
        MUSTER_TRY(muster_field_number(field, limits, &usual, error));
        *distribution = (muster_distribution){MUSTER_CONSTANT, usual, 0, usual, usual, 0};
        return MUSTER_OK;
    }

    int law;
    MUSTER_TRY(muster_field_check_keys(field, "a distribution", keys, error));
    MUSTER_TRY(muster_field_choose(field, "a distribution", laws, &law, error));
    *distribution = (muster_distribution){.law = MUSTER_NORMAL + law};
    MUSTER_TRY(read_law(muster_field_find(field, laws[law]), limits, distribution, error));
    MUSTER_TRY(read_bounds(field, distribution, error));
    MUSTER_TRY(check_yield(field, distribution, limits, error));
    distribution->min = fmax(distribution->min, limits.min);
    distribution->max = fmin(distribution->max, limits.max);
    return MUSTER_OK;
}
