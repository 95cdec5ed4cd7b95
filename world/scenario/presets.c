/* The guidelines' populations and pre-movement times. docs/people.md gives the sources. */
#include <ctype.h>
#include <string.h>

#include "base/suggest.h"
#include "world/scenario/reader.h"

/* RiMEA gives one speed for a stair. It is taken as the mean, in step with the level speed. */
#define IN_STEP(low, high, mean)                                                    \
    {                                                                               \
        (mean) * 2 * (low) / ((low) + (high)), (mean)*2 * (high) / ((low) + (high)) \
    }
#define RIMEA(low, high, down, up) {low, high}, IN_STEP(low, high, down), IN_STEP(low, high, up)

/* Share in percent; then level, down and up. */
static const muster_class classes[] = {
    {"imo-women-under-30", 7, {0.93, 1.55}, {0.56, 0.94}, {0.47, 0.79}},
    {"imo-men-under-30", 7, {1.11, 1.85}, {0.76, 1.26}, {0.50, 0.84}},
    {"imo-women-30-50", 7, {0.71, 1.19}, {0.49, 0.81}, {0.44, 0.74}},
    {"imo-men-30-50", 7, {0.97, 1.62}, {0.64, 1.07}, {0.47, 0.79}},
    {"imo-women-over-50", 16, {0.56, 0.94}, {0.45, 0.75}, {0.37, 0.61}},
    {"imo-men-over-50", 16, {0.84, 1.40}, {0.50, 0.84}, {0.38, 0.64}},
    {"imo-women-impaired-1", 10, {0.43, 0.71}, {0.34, 0.56}, {0.28, 0.46}},
    {"imo-men-impaired-1", 10, {0.64, 1.06}, {0.38, 0.64}, {0.29, 0.49}},
    {"imo-women-impaired-2", 10, {0.37, 0.61}, {0.29, 0.49}, {0.23, 0.39}},
    {"imo-men-impaired-2", 10, {0.55, 0.91}, {0.33, 0.55}, {0.25, 0.41}},
    {"rimea-under-30", 15, RIMEA(0.58, 1.61, 0.76, 0.55)},
    {"rimea-30-50", 36, RIMEA(1.41, 1.54, 0.65, 0.50)},
    {"rimea-over-50", 49, RIMEA(0.68, 1.41, 0.55, 0.42)},
    {"rimea-impaired", 1, RIMEA(0.46, 0.76, 0.42, 0.32)},
};

static const muster_population mixes[] = {
    {"imo", classes, 10}, {"imo-crew", classes, 2}, {"rimea", classes + 10, 3}};

static const struct {
    const char *name;
    muster_distribution time;
} premovements[] = {
    {"imo-day", {MUSTER_LOGNORMAL, 3.44, 0.94, 0, 300, 0}},
    {"imo-night", {MUSTER_LOGNORMAL, 3.95, 0.84, 400, 700, 400}},
    {"rimea-fast", {MUSTER_UNIFORM, 0, 60, 0, 60, 0}},
    {"rimea-slow", {MUSTER_UNIFORM, 60, 300, 60, 300, 0}},
};

static bool is_meant(muster_suggestion *suggestion, const char *known)
{
    muster_suggestion_offer(suggestion, known);
    return strcmp(suggestion->typed, known) == 0;
}

muster_status muster_read_population(const muster_field *group, muster_population *population,
                                     muster_error *error)
{
    const muster_field *field = muster_field_find(group, "population");
    if (!field)
        return MUSTER_OK;
    const muster_field *speed = muster_field_find(group, "speed");
    speed = speed ? speed : muster_field_find(group, "stair_speed");
    if (speed)
        return muster_reject(error, speed->source,
                             "'population' already says how fast people walk; remove '%s'",
                             speed->key);

    muster_suggestion suggestion = {0};
    MUSTER_TRY(muster_field_name(field, &suggestion.typed, error));
    for (size_t i = 0; i < MUSTER_COUNT_OF(mixes); i++)
        if (is_meant(&suggestion, mixes[i].name))
            *population = mixes[i];
    for (size_t i = 0; i < MUSTER_COUNT_OF(classes); i++)
        if (is_meant(&suggestion, classes[i].name))
            *population = (muster_population){classes[i].name, &classes[i], 1};
    if (population->class_count == 0)
        return muster_reject(error, field->source, "unknown population '%s'; did you mean '%s'?",
                             suggestion.typed, suggestion.nearest);
    return MUSTER_OK;
}

muster_status muster_read_premovement(const muster_field *field, muster_distribution *time,
                                      muster_error *error)
{
    const char *text = field && field->value->type == MUSTER_SCALAR ? field->value->text : "";
    if (!isalpha((unsigned char)*text))
        return muster_read_distribution(field, muster_times, 0, time, error);
    for (size_t i = 0; i < MUSTER_COUNT_OF(premovements); i++) {
        if (strcmp(text, premovements[i].name) == 0) {
            *time = premovements[i].time;
            return MUSTER_OK;
        }
    }
    return muster_field_reject(
        field, "a number, a distribution, imo-day, imo-night, rimea-fast or rimea-slow", error);
}
