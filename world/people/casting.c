#include "world/people/casting.h"

#include "base/suggest.h"
#include "world/choice/choice.h"

static muster_status find_kind(const muster_kind *const *kinds, const muster_group *group,
                               const muster_kind **kind, muster_error *error)
{
    muster_suggestion suggestion = {.typed = group->kind};
    for (; *kinds; kinds++) {
        *kind = *kinds;
        if (strcmp((*kind)->name, group->kind) == 0)
            return MUSTER_OK;
        muster_suggestion_offer(&suggestion, (*kind)->name);
    }
    return muster_reject(error, group->source, "unknown kind '%s'; did you mean '%s'?", group->kind,
                         suggestion.nearest);
}

static muster_status set_param(const muster_kind *kind, const muster_setting *setting,
                               float *params, muster_error *error)
{
    muster_suggestion suggestion = {.typed = setting->name};
    for (uint32_t i = 0; i < kind->param_count; i++) {
        const muster_param *param = &kind->params[i];
        muster_suggestion_offer(&suggestion, param->name);
        if (strcmp(param->name, setting->name) != 0)
            continue;
        if (!(setting->value >= param->min && setting->value <= param->max))
            return muster_reject(error, setting->source, "%s is %g; give a value from %g to %g",
                                 param->name, setting->value, param->min, param->max);
        params[i] = (float)setting->value;
        return MUSTER_OK;
    }
    if (!suggestion.nearest)
        return muster_reject(error, setting->source, "kind '%s' has no parameters; remove '%s'",
                             kind->name, setting->name);
    return muster_reject(error, setting->source,
                         "kind '%s' has no parameter '%s'; did you mean '%s'?", kind->name,
                         setting->name, suggestion.nearest);
}

static muster_status check_tuning(const muster_kind *kind, const muster_tuning *tuning,
                                  muster_error *error)
{
    if (!tuning->kind || strcmp(tuning->kind, kind->name) != 0)
        return MUSTER_OK;
    for (size_t i = 0; i < tuning->params.count; i++) {
        const muster_bounds *bounds = &tuning->params.items[i];
        muster_setting end = {bounds->source, bounds->name, bounds->low};
        float params[MUSTER_MAX_PARAMS];
        MUSTER_TRY(set_param(kind, &end, params, error));
        end.value = bounds->high;
        MUSTER_TRY(set_param(kind, &end, params, error));
    }
    return MUSTER_OK;
}

static muster_status check_goal_suits(const muster_kind *kind, const muster_group *group,
                                      muster_error *error)
{
    bool site = group->goal != MUSTER_ANY_EXIT, point = !isnan(group->goal_x) || group->goal_area;
    for (uint32_t row = 0; group->people && row < group->count; row++) {
        site |= group->people[row].goal != MUSTER_ANY_EXIT;
        point |= !isnan(group->people[row].goal_x);
    }
    if (group->takes_nearest && !muster_kind_follows_choice(kind))
        return muster_reject(error, group->source,
                             "kind '%s' finds its own way; remove 'exit_choice' from group '%s'",
                             kind->name, group->name);
    if (site && kind->seeks)
        return muster_reject(error, group->source,
                             "kind '%s' heads for a point, not an exit or a place; give group '%s' "
                             "'goal: [x, y]' or a 'goal_area'",
                             kind->name, group->name);
    if (point && !kind->seeks)
        return muster_reject(
            error, group->source,
            "group '%s' has points for goals, which kind '%s' does not seek; remove "
            "them, or write 'kind: seeker'",
            group->name, kind->name);
    return MUSTER_OK;
}

static muster_status check_stops_suit(const muster_kind *kind, const muster_group *group,
                                      muster_error *error)
{
    for (size_t i = 0; i < group->via.count; i++) {
        const muster_stop *stop = &group->via.items[i];
        if (kind->roams || (kind->seeks && !kind->takes_via))
            return muster_reject(error, stop->source, "kind '%s' makes no stops; remove 'via'",
                                 kind->name);
        if (kind->seeks != (stop->place < 0))
            return muster_reject(error, stop->source, "kind '%s' stops at %s", kind->name,
                                 kind->seeks ? "points, not places; write [x, y]"
                                             : "places, not points; name one from 'places'");
    }
    return MUSTER_OK;
}

static muster_status check_coming_suits(const muster_kind *kind, const muster_group *group,
                                        muster_error *error)
{
    const bool is_planned = kind->serial || kind->vet;
    if (group->is_source && is_planned)
        return muster_reject(error, group->source,
                             "kind '%s' plans for its whole group at once; remove 'enter'",
                             kind->name);
    if (group->party && (is_planned || kind->seeks || kind->roams))
        return muster_reject(error, group->source,
                             "kind '%s' finds its own way, so it forms no parties; remove 'party'",
                             kind->name);
    return MUSTER_OK;
}

muster_status muster_cast(const muster_kind *const *kinds, const muster_group *group,
                          const muster_tuning *tuning, const muster_kind **kind, float *params,
                          muster_error *error)
{
    MUSTER_TRY(find_kind(kinds, group, kind, error));
    for (uint32_t i = 0; i < (*kind)->param_count; i++)
        params[i] = (float)(*kind)->params[i].preset;
    for (size_t i = 0; i < group->params.count; i++)
        MUSTER_TRY(set_param(*kind, &group->params.items[i], params, error));
    MUSTER_TRY(check_tuning(*kind, tuning, error));
    MUSTER_TRY(check_goal_suits(*kind, group, error));
    MUSTER_TRY(check_coming_suits(*kind, group, error));
    return check_stops_suit(*kind, group, error);
}
