#include "world/people/traits.h"

#include <math.h>
#include <stdio.h>

#include "world/stairs.h"

static const char *const law_names[] = {
    [MUSTER_NORMAL] = "normal", [MUSTER_LOGNORMAL] = "lognormal", [MUSTER_UNIFORM] = "uniform",
    [MUSTER_GAMMA] = "gamma",   [MUSTER_WEIBULL] = "weibull",
};

typedef struct {
    char text[100];
} phrase;

static phrase phrase_of(const muster_distribution *law)
{
    phrase words = {""};
    char shift[24] = "", most[24] = "";
    if (law->shift != 0)
        snprintf(shift, sizeof shift, "%g + ", law->shift);
    if (law->max < MUSTER_MAX_TIME_S)
        snprintf(most, sizeof most, " to %g", law->max);
    if (law->law == MUSTER_CONSTANT)
        snprintf(words.text, sizeof words.text, "%g", law->a);
    else if (law->law == MUSTER_UNIFORM)
        snprintf(words.text, sizeof words.text, "uniform [%g, %g]",
                 fmax(law->a + law->shift, law->min), fmin(law->b + law->shift, law->max));
    else
        snprintf(words.text, sizeof words.text, "%.16s%.9s [%g, %g], from %g%.17s", shift,
                 law_names[law->law], law->a, law->b, law->min, most);
    return words;
}

static phrase phrase_of_speed(const muster_group *group)
{
    if (!group->population.name)
        return phrase_of(&group->speed);
    phrase words;
    snprintf(words.text, sizeof words.text, "population %s", group->population.name);
    return words;
}

static phrase phrase_of_stair(const muster_group *group, const muster_distribution *law,
                              float share)
{
    if (group->has_stair_speed)
        return phrase_of(law);
    phrase words = {"by population"};
    if (!group->population.name)
        snprintf(words.text, sizeof words.text, "%g of the free speed", share);
    return words;
}

/* `listed` people have a value of their own in the file of positions. */
static muster_trait state(phrase words, uint32_t listed, uint32_t count)
{
    muster_trait trait = {"as listed", NAN, count ? 0 : NAN, NAN};
    if (!listed || listed < count)
        snprintf(trait.stated, sizeof trait.stated, "%s%s", words.text,
                 listed ? ", or as listed" : "");
    return trait;
}

static void take(muster_trait *trait, double value, uint32_t count)
{
    trait->least = trait->least < value ? trait->least : value;
    trait->most = trait->most > value ? trait->most : value;
    trait->mean += value / count;
}

muster_traits muster_traits_of(const muster_group *group, const muster_rows *rows,
                               const muster_stair_shares *shares, double dt)
{
    uint32_t speeds = 0, starts = 0;
    for (uint32_t row = 0; group->people && row < rows->count; row++) {
        speeds += !isnan(group->people[row].speed);
        starts += !isnan(group->people[row].start);
    }
    muster_traits traits = {.speed = state(phrase_of_speed(group), speeds, rows->count),
                            .radius = state(phrase_of(&group->radius), 0, rows->count),
                            .premovement =
                                state(phrase_of(&group->premovement), starts, rows->count)};
    if (group->population.name && speeds < rows->count)
        snprintf(traits.speed.stated, sizeof traits.speed.stated, "population %s%s",
                 group->population.name, speeds ? ", or as listed" : "");
    for (uint32_t row = 0; row < rows->count; row++) {
        take(&traits.speed, rows->speed[row], rows->count);
        take(&traits.radius, rows->radius[row], rows->count);
        take(&traits.premovement, rows->delay[row] * dt, rows->count);
    }
    if (!shares)
        return traits;
    const muster_stair_shares usual = MUSTER_USUAL_STAIR_SHARES;
    traits.stair_down =
        state(phrase_of_stair(group, &group->stair_down, usual.down), 0, rows->count);
    traits.stair_up = state(phrase_of_stair(group, &group->stair_up, usual.up), 0, rows->count);
    for (uint32_t row = 0; row < rows->count; row++) {
        take(&traits.stair_down, rows->speed[row] * shares[row].down, rows->count);
        take(&traits.stair_up, rows->speed[row] * shares[row].up, rows->count);
    }
    return traits;
}
