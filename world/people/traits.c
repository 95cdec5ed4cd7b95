#include "world/people/traits.h"

#include <math.h>
#include <stdio.h>

static const char *const law_names[] = {
    [MUSTER_NORMAL] = "normal", [MUSTER_LOGNORMAL] = "lognormal", [MUSTER_UNIFORM] = "uniform",
    [MUSTER_GAMMA] = "gamma",   [MUSTER_WEIBULL] = "weibull",
};

/* `listed` people have a value of their own in the file of positions. */
static muster_trait state(const muster_distribution *law, uint32_t listed, uint32_t count)
{
    muster_trait trait = {"", NAN, count ? 0 : NAN, NAN};
    const char *besides = listed ? ", or as listed" : "";
    if (listed && listed == count)
        snprintf(trait.stated, sizeof trait.stated, "as listed");
    else if (law->law == MUSTER_CONSTANT)
        snprintf(trait.stated, sizeof trait.stated, "%g%s", law->a, besides);
    else if (law->law == MUSTER_UNIFORM)
        snprintf(trait.stated, sizeof trait.stated, "uniform [%g, %g]%s", fmax(law->a, law->min),
                 fmin(law->b, law->max), besides);
    else if (law->shift > 0)
        snprintf(trait.stated, sizeof trait.stated, "%g + %s [%g, %g], up to %g%s", law->shift,
                 law_names[law->law], law->a, law->b, law->max, besides);
    else if (law->max >= MUSTER_MAX_TIME_S)
        snprintf(trait.stated, sizeof trait.stated, "%s [%g, %g], from %g%s", law_names[law->law],
                 law->a, law->b, law->min, besides);
    else
        snprintf(trait.stated, sizeof trait.stated, "%s [%g, %g], %g to %g%s", law_names[law->law],
                 law->a, law->b, law->min, law->max, besides);
    return trait;
}

static void take(muster_trait *trait, double value, uint32_t count)
{
    trait->least = trait->least < value ? trait->least : value;
    trait->most = trait->most > value ? trait->most : value;
    trait->mean += value / count;
}

muster_traits muster_traits_of(const muster_group *group, const muster_rows *rows, double dt)
{
    uint32_t speeds = 0, starts = 0;
    for (uint32_t row = 0; group->people && row < rows->count; row++) {
        speeds += !isnan(group->people[row].speed);
        starts += !isnan(group->people[row].start);
    }
    muster_traits traits = {state(&group->speed, speeds, rows->count),
                            state(&group->radius, 0, rows->count),
                            state(&group->premovement, starts, rows->count)};
    if (group->population.name && speeds < rows->count)
        snprintf(traits.speed.stated, sizeof traits.speed.stated, "population %s%s",
                 group->population.name, speeds ? ", or as listed" : "");
    for (uint32_t row = 0; row < rows->count; row++) {
        take(&traits.speed, rows->speed[row], rows->count);
        take(&traits.radius, rows->radius[row], rows->count);
        take(&traits.premovement, rows->delay[row] * dt, rows->count);
    }
    return traits;
}
