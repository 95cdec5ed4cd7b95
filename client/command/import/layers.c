/* What each layer is for: as --layer says, or else as JuPedSim's names do. */
#include <fnmatch.h>
#include <string.h>

#include "base/suggest.h"
#include "client/command/import/draft.h"
#include "client/results/text.h"

enum { MOST_LISTED = 12 };

static const struct {
    const char *word;
    const char *jupedsim; /* Within a layer's name, in any case. */
} roles[ROLE_COUNT] = {
    [ROLE_WALKABLE] = {"walkable", "walkablearea"},
    [ROLE_OBSTACLES] = {"obstacles", "obstacles"},
    [ROLE_WALLS] = {"walls", NULL},
    [ROLE_DOORS] = {"doors", NULL},
    [ROLE_EXITS] = {"exits", "exits"},
    [ROLE_PEOPLE] = {"people", "distributions"},
    [ROLE_WAYPOINTS] = {"waypoints", "waypoints"},
    [ROLE_JOURNEYS] = {"journeys", "journeys"},
    [ROLE_PARAMETERS] = {"parameters", "parameters"},
    [ROLE_IGNORED] = {"ignored", NULL},
};

char *layers_list(const drawing *sketch, layer_role role)
{
    text_stream text;
    FILE *out = text_stream_open(&text);
    size_t count = 0;
    for (size_t i = 0; i < sketch->layers.count; i++) {
        const layer *one = &sketch->layers.items[i];
        if (one->role == role && one->element_count > 0 && count++ < MOST_LISTED)
            fprintf(out, "%s'%s' (%zu%s)", count > 1 ? ", " : "", one->name, one->element_count,
                    one->hidden ? ", hidden" : "");
    }
    if (count > MOST_LISTED)
        fprintf(out, " and %zu more", count - MOST_LISTED);
    return text_stream_close(&text);
}

static muster_status assign(drawing *sketch, const char *pattern, layer_role role,
                            muster_error *error)
{
    muster_suggestion suggestion = {.typed = pattern};
    bool found = false;
    for (size_t i = 0; i < sketch->layers.count; i++) {
        layer *one = &sketch->layers.items[i];
        if (one->element_count == 0 && !one->unread_type)
            continue;
        muster_suggestion_offer(&suggestion, one->name);
        if (strcasecmp(pattern, one->name) == 0 || fnmatch(pattern, one->name, FNM_CASEFOLD) == 0) {
            one->role = role;
            found = true;
        }
    }
    return found ? MUSTER_OK
                 : muster_reject(error, ((muster_source){sketch->path, 0}),
                                 "nothing is drawn on a layer '%s'; did you mean '%s'?", pattern,
                                 suggestion.nearest);
}

/* Cuts `choice` up. */
static muster_status obey(drawing *sketch, char *choice, muster_error *error)
{
    const char *word = strsep(&choice, "=");
    if (!choice)
        return muster_fail(error, MUSTER_INVALID,
                           "--layer takes a role and layers, such as walls=%s", word);
    muster_suggestion suggestion = {.typed = word};
    for (layer_role role = ROLE_WALKABLE; role < ROLE_COUNT; role++) {
        muster_suggestion_offer(&suggestion, roles[role].word);
        if (strcmp(word, roles[role].word) != 0)
            continue;
        for (char *name; (name = strsep(&choice, ","));)
            MUSTER_TRY(assign(sketch, name + strspn(name, " "), role, error));
        return MUSTER_OK;
    }
    return muster_fail(error, MUSTER_INVALID, "--layer has no role '%s'; did you mean '%s'?", word,
                       suggestion.nearest);
}

static bool has_role(const drawing *sketch, layer_role role)
{
    for (size_t i = 0; i < sketch->layers.count; i++)
        if (sketch->layers.items[i].role == role && sketch->layers.items[i].element_count > 0)
            return true;
    return false;
}

static void guess_by_names(drawing *sketch)
{
    for (size_t i = 0; i < sketch->layers.count; i++) {
        layer *one = &sketch->layers.items[i];
        for (layer_role role = ROLE_WALKABLE; role < ROLE_COUNT && !one->hidden; role++)
            if (!one->role && roles[role].jupedsim && strcasestr(one->name, roles[role].jupedsim))
                one->role = role;
    }
}

/* A map with nothing but an outline named is one of buildings. */
static void guess_footprints(draft *work)
{
    drawing *sketch = &work->sketch;
    if (sketch->is_dxf || !work->outline || has_role(sketch, ROLE_OBSTACLES) ||
        has_role(sketch, ROLE_WALLS))
        return;
    for (size_t i = 0; i < sketch->layers.count; i++)
        if (!sketch->layers.items[i].role)
            sketch->layers.items[i].role = ROLE_OBSTACLES;
}

static muster_status ask_for_an_edge(const drawing *sketch, muster_error *error)
{
    figure_pile all = {0};
    for (size_t i = 0; i < sketch->elements.count; i++)
        figure_pile_add(&all, sketch->elements.items[i].shape);
    const shape_box box = shape_bounds(figure_pile_up(&all));
    char *unknown = layers_list(sketch, ROLE_UNKNOWN);
    muster_status status = muster_reject(
        error, ((muster_source){sketch->path, 0}),
        "nothing says where people can walk. Name layers with --layer walkable=NAME, or --layer "
        "walls=NAME and --layer doors=NAME; or, round footprints, give a box such as --outline "
        "%.0f,%.0f,%.0f,%.0f. Layers with no role: %s",
        box.min_x - 10, box.min_y - 10, box.max_x + 10, box.max_y + 10,
        *unknown ? unknown : "none");
    free(unknown);
    return status;
}

static void tell_roles(draft *work)
{
    for (layer_role role = 0; role < ROLE_IGNORED; role++) {
        char *list = layers_list(&work->sketch, role);
        if (*list && role == ROLE_UNKNOWN)
            draft_assume(work, "Left out, for want of a role: %s.", list);
        else if (*list)
            draft_assume(work, "As %s: %s.", roles[role].word, list);
        free(list);
    }
}

static void tell_losses(draft *work)
{
    const drawing *sketch = &work->sketch;
    for (size_t i = 0; i < sketch->references.count; i++)
        draft_assume(work, "The external reference '%s' is not read. Bind it to the drawing.",
                     sketch->references.items[i]);
    for (size_t i = 0; i < sketch->layers.count; i++) {
        const layer *one = &sketch->layers.items[i];
        if (one->unread_type && one->role != ROLE_IGNORED && (one->role || !one->hidden))
            draft_assume(work,
                         "Objects on '%s', such as %s, are not read. Explode them into lines.",
                         one->name, one->unread_type);
        if (one->has_wide_lines && (one->role == ROLE_WALLS || one->role == ROLE_OBSTACLES))
            draft_assume(work,
                         "The widths of the polylines on '%s' are not read. Give --thickness.",
                         one->name);
    }
}

static muster_status check_walls_are_read(const drawing *sketch, muster_error *error)
{
    for (size_t i = 0; i < sketch->layers.count; i++) {
        const layer *one = &sketch->layers.items[i];
        const bool is_built =
            one->role == ROLE_WALKABLE || one->role == ROLE_OBSTACLES || one->role == ROLE_WALLS;
        if (is_built && one->unread_type && one->element_count == 0)
            return muster_reject(error, ((muster_source){sketch->path, 0}),
                                 "layer '%s' holds only objects that cannot be read, such as %s; "
                                 "explode them into lines",
                                 one->name, one->unread_type);
    }
    return MUSTER_OK;
}

muster_status layers_assign(draft *work, const word_list *choices, muster_error *error)
{
    drawing *sketch = &work->sketch;
    guess_by_names(sketch);
    for (size_t i = 0; i < choices->count; i++) {
        char *choice = muster_copy_text(choices->items[i]);
        muster_status status = obey(sketch, choice, error);
        free(choice);
        MUSTER_TRY(status);
    }
    MUSTER_TRY(check_walls_are_read(sketch, error));
    guess_footprints(work);
    if (!work->outline && !has_role(sketch, ROLE_WALKABLE) && !has_role(sketch, ROLE_WALLS))
        return ask_for_an_edge(sketch, error);
    tell_roles(work);
    tell_losses(work);
    return MUSTER_OK;
}
