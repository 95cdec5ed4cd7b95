#include "world/people/recruit.h"

#include <stdio.h>

#include "world/people/casting.h"
#include "world/people/dice.h"
#include "world/people/placement.h"
#include "world/people/population.h"
#include "world/people/ways.h"

enum { MOST_NAMED = 5 };

uint64_t muster_ticks_in(double time_s, double dt)
{
    /* 0.15 / 0.05 is a hair over or under 3, and means 3. */
    return (uint64_t)fmin(fmax(ceil(time_s / dt - 1e-6), 0.0), 0x1p62);
}

static double draw(const muster_distribution *distribution, uint64_t seed, uint32_t id,
                   muster_dice_use use)
{
    muster_dice dice = {seed, id, use, 0};
    return muster_distribution_draw(distribution, muster_dice_roll, &dice);
}

/* Both ways use the same dice: who is fast going down is fast going up. */
static muster_stair_shares draw_stair_shares(const muster_group *group, const muster_gait *gait,
                                             uint64_t seed, uint32_t id, double speed)
{
    if (group->has_stair_speed)
        return (muster_stair_shares){
            (float)(draw(&group->stair_down, seed, id, MUSTER_DICE_STAIR) / speed),
            (float)(draw(&group->stair_up, seed, id, MUSTER_DICE_STAIR) / speed)};
    if (gait)
        return (muster_stair_shares){(float)(gait->down / gait->level),
                                     (float)(gait->up / gait->level)};
    return MUSTER_USUAL_STAIR_SHARES;
}

static void draw_person(const muster_recruiter *self, const muster_group *group, uint32_t row,
                        const muster_gait *gait, muster_recruits *recruits)
{
    const muster_scenario *scenario = self->navigation->terrain->scenario;
    const muster_rows *rows = &recruits->rows;
    uint32_t id = self->first_id + row;
    muster_person person = {.start = NAN, .speed = NAN, .goal = group->goal};
    if (group->people)
        person = group->people[row];
    if (isnan(person.speed))
        person.speed =
            gait ? gait->level : draw(&group->speed, scenario->seed, id, MUSTER_DICE_SPEED);
    if (isnan(person.start))
        person.start = draw(&group->premovement, scenario->seed, id, MUSTER_DICE_DELAY);

    rows->id[row] = id;
    rows->group[row] = self->group_index;
    rows->activity[row] = group->initiated ? MUSTER_HALTED : MUSTER_NEW;
    rows->goal[row] = recruits->kind->seeks ? MUSTER_GOAL_POINT : person.goal;
    rows->speed[row] = (float)person.speed;
    rows->radius[row] = (float)draw(&group->radius, scenario->seed, id, MUSTER_DICE_RADIUS);
    rows->delay[row] = (uint32_t)muster_ticks_in(person.start, scenario->dt);
    if (recruits->stair_shares)
        recruits->stair_shares[row] =
            draw_stair_shares(group, gait, scenario->seed, id, person.speed);

    recruits->top_speed = muster_max(recruits->top_speed, rows->speed[row]);
    recruits->smallest_radius = muster_min(recruits->smallest_radius, rows->radius[row]);
    recruits->largest_radius = muster_max(recruits->largest_radius, rows->radius[row]);
}

static void draw_people(const muster_recruiter *self, const muster_group *group,
                        muster_recruits *recruits)
{
    muster_gait *gaits =
        group->population.classes
            ? muster_population_deal(group->population, group->count,
                                     self->navigation->terrain->scenario->seed, self->first_id)
            : NULL;
    if (self->navigation->terrain->scenario->stairs.count > 0)
        recruits->stair_shares = MUSTER_NEW(muster_stair_shares, group->count);
    for (uint32_t row = 0; row < group->count; row++)
        draw_person(self, group, row, gaits ? &gaits[row] : NULL, recruits);
    free(gaits);
}

/* Sets `goal` to one that the person cannot reach, if there is one. */
static bool is_trapped(const muster_recruiter *self, const muster_rows *rows, uint32_t row,
                       int32_t *goal)
{
    const muster_navigation *navigation = self->navigation;
    uint32_t size = muster_body_size(rows->radius[row]);
    muster_footing footing =
        muster_mesh_locate(&navigation->meshes[size], muster_rows_position(rows, row));
    *goal = rows->goal[row];
    if (!muster_navigation_reaches(navigation, size, *goal, footing))
        return true;
    *goal = MUSTER_ANY_EXIT;
    return self->must_evacuate && !muster_navigation_reaches(navigation, size, *goal, footing);
}

static muster_status reject_trapped(const muster_terrain *terrain, const muster_group *group,
                                    const muster_rows *rows, uint32_t first, int32_t goal,
                                    uint32_t count, const char *names, muster_error *error)
{
    muster_source source = group->source;
    if (group->people)
        source = (muster_source){group->people_file, group->people[first].line};
    char wanted[320] = "any exit";
    if (goal == MUSTER_GOAL_POINT)
        snprintf(wanted, sizeof wanted, "their goals");
    if (goal >= 0)
        snprintf(wanted, sizeof wanted, "%s '%s'",
                 muster_site_noun(&terrain->scenario->sites.items[goal]),
                 terrain->scenario->sites.items[goal].name);
    const muster_scenario *scenario = terrain->scenario;
    char from[160] = "";
    if (scenario->floor_count > 1) {
        const muster_vec2 spot = muster_rows_position(rows, first);
        snprintf(
            from, sizeof from, " from '%s'",
            scenario->surfaces.items[muster_sheet_to_plan(&terrain->sheet, spot).surface].name);
    }
    return muster_reject(
        error, source,
        "%u of the %u people in group '%s' cannot reach %s%s, even with every door "
        "open: %s%s. Give them a way at least %.2f m wide, or start them elsewhere%s",
        count, group->count, group->name, wanted, from, names, count > MOST_NAMED ? ", ..." : "",
        2 * muster_mesh_clearance(muster_body_size(rows->radius[first])) + 0.006,
        scenario->stairs.count ? ". Mind that the metre behind a stair's end is walled off" : "");
}

/* For those who seek, `trapped` says it by row; for others it is NULL. */
static muster_status check_reach(const muster_recruiter *self, const muster_group *group,
                                 const muster_rows *rows, const bool *trapped, muster_error *error)
{
    const muster_terrain *terrain = self->navigation->terrain;
    char names[MOST_NAMED * 80] = "";
    uint32_t count = 0, first = 0;
    int32_t missed = 0, goal = MUSTER_GOAL_POINT;
    for (uint32_t row = 0; row < rows->count; row++) {
        if (!(trapped ? trapped[row] : is_trapped(self, rows, row, &goal)) ||
            (count > 0 && goal != missed))
            continue;
        if (count == 0) {
            first = row;
            missed = goal;
        }
        size_t used = strlen(names);
        const muster_plan_point at =
            muster_sheet_to_plan(&terrain->sheet, muster_rows_position(rows, row));
        if (count++ < MOST_NAMED)
            snprintf(names + used, sizeof names - used, "%sid %u at (%.2f, %.2f)", used ? ", " : "",
                     rows->id[row], at.x, at.y);
    }
    return count ? reject_trapped(terrain, group, rows, first, missed, count, names, error)
                 : MUSTER_OK;
}

static muster_status check_has_exit(const muster_recruiter *self, const muster_group *group,
                                    const muster_rows *rows, muster_error *error)
{
    const muster_terrain *terrain = self->navigation->terrain;
    bool needed = self->must_evacuate;
    for (uint32_t row = 0; row < rows->count; row++)
        needed |= rows->goal[row] == MUSTER_ANY_EXIT;
    for (uint32_t site = 0; site < terrain->site_count; site++)
        needed &= !terrain->sites[site].is_exit;
    return needed ? muster_reject(error, group->source,
                                  "group '%s' cannot reach any exit, as the scenario has none; add "
                                  "one under 'exits'",
                                  group->name)
                  : MUSTER_OK;
}

static muster_status check_has_no_goal(const muster_group *group, const muster_rows *rows,
                                       muster_error *error)
{
    for (uint32_t row = 0; row < rows->count; row++)
        if (rows->goal[row] != MUSTER_ANY_EXIT)
            return muster_reject(error, group->source,
                                 "kind '%s' roams, so group '%s' can have no goal; remove 'goal'",
                                 group->kind, group->name);
    return MUSTER_OK;
}

/* Whoever can get to each of them from the start can also get from one to the next. */
static muster_status check_places_on_way(const muster_recruiter *self, const muster_group *group,
                                         const muster_rows *rows, muster_error *error)
{
    muster_rows bound = *rows;
    bound.goal = MUSTER_NEW(int32_t, rows->count);
    muster_status status = MUSTER_OK;
    for (size_t i = 0; status == MUSTER_OK && i < group->via.count; i++) {
        for (uint32_t row = 0; row < rows->count; row++)
            bound.goal[row] = group->via.items[i].place;
        status = check_reach(self, group, &bound, NULL, error);
    }
    free(bound.goal);
    return status;
}

static muster_status give_goals(const muster_recruiter *self, const muster_placement *placement,
                                muster_error *error)
{
    bool *trapped = MUSTER_NEW(bool, placement->rows->count);
    muster_status status = muster_place_goals(placement, trapped, error);
    if (status == MUSTER_OK)
        status = check_reach(self, placement->group, placement->rows, trapped, error);
    free(trapped);
    return status;
}

static muster_status check_heeds_hazards(const muster_scenario *scenario, const muster_group *group,
                                         const muster_kind *kind, muster_error *error)
{
    for (size_t i = 0; (kind->seeks || kind->serial) && i < scenario->zones.count; i++)
        if (scenario->zones.items[i].hazard)
            return muster_reject(
                error, group->source,
                "kind '%s' finds its own way, and would not avoid the hazard '%s'; "
                "give group '%s' another kind",
                kind->name, scenario->zones.items[i].name, group->name);
    return MUSTER_OK;
}

muster_status muster_recruit(const muster_recruiter *recruiter, const muster_group *group,
                             muster_recruits *recruits, muster_error *error)
{
    *recruits = (muster_recruits){.smallest_radius = MUSTER_MAX_RADIUS_M};
    MUSTER_TRY(muster_cast(recruiter->kinds, group,
                           &recruiter->navigation->terrain->scenario->tuning, &recruits->kind,
                           recruits->params, error));
    if (recruiter->navigation->terrain->scenario->floor_count > 1 &&
        !muster_kind_takes_stairs(recruits->kind))
        return muster_reject(error, group->source,
                             "kind '%s' plans its own ways, which cannot take stairs; with several "
                             "floors, use a kind such as 'walker' or 'orca'",
                             group->kind);
    MUSTER_TRY(check_heeds_hazards(recruiter->navigation->terrain->scenario, group, recruits->kind,
                                   error));
    recruits->guidance = muster_guidance_for(group->is_body, recruits->kind);

    const muster_rows *rows = &recruits->rows;
    const bool seeks = recruits->kind->seeks;
    recruits->rows = muster_rows_create(group->count, seeks ? MUSTER_QUEST_COUNT : 0);
    if (group->count == 0)
        return MUSTER_OK;
    draw_people(recruiter, group, recruits);
    MUSTER_TRY(muster_prepare_ways(recruiter->navigation, group, rows, error));
    bool guided = recruits->guidance == MUSTER_GUIDED;
    if (!seeks)
        MUSTER_TRY(guided ? check_has_exit(recruiter, group, rows, error)
                          : check_has_no_goal(group, rows, error));

    if (seeks)
        recruits->via = MUSTER_NEW(muster_vec2, group->via.count);
    muster_placement placement = {group, recruiter->navigation, recruiter->occupancy, rows,
                                  recruits->via};
    MUSTER_TRY(group->people ? muster_place_listed(&placement, error)
                             : muster_place_scattered(&placement, error));
    if (seeks)
        return give_goals(recruiter, &placement, error);
    MUSTER_TRY(check_places_on_way(recruiter, group, rows, error));
    return guided ? check_reach(recruiter, group, rows, NULL, error) : MUSTER_OK;
}

muster_status muster_recruit_anew(const muster_recruiter *recruiter, const muster_group *group,
                                  const muster_rows *rows, muster_error *error)
{
    MUSTER_TRY(muster_prepare_ways(recruiter->navigation, group, rows, error));
    if (rows->count > 0 && rows->goal[0] == MUSTER_GOAL_POINT)
        return give_goals(
            recruiter,
            &(muster_placement){.group = group, .navigation = recruiter->navigation, .rows = rows},
            error);
    return check_reach(recruiter, group, rows, NULL, error);
}
