/* A recording holds only positions. So speed and heading are those from one frame to the next, a
 * body has its group's mean radius, and what someone is doing is judged by speed and arrival. */
#include "viewer/replay/replay.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/doing.h"
#include "base/text/utf8.h"
#include "proto/lens.h"
#include "viewer/replay/stand_in.h"

static const double STILL_M_PER_S = 0.02, UNKNOWN_RADIUS_M = 0.15, TRACK_STEP_M = 0.1;

/* Following one person means unpacking everyone. */
enum { MOST_TRACK_POINTS = 10000, MOST_TRACKED_SPOTS = 50000000, VALUES_PER_POINT = 3 };

typedef struct {
    viewer_replay shown; /* First, so that a pointer to it is one to the whole. */
    char *title;
    recording file;
    run_tables tables;
    reel frames;
    stand_in empty_world;
} replay;

static uint32_t group_of(const replay *self, uint32_t id, uint32_t from)
{
    const recorded_group *groups = self->file.groups.items;
    while (id - groups[from].first_id >= groups[from].count)
        from++;
    return from;
}

static double radius_of(const replay *self, uint32_t group)
{
    const Muster__Trait *radius = self->tables.description.groups[group]->radius;
    return radius ? radius->mean : UNKNOWN_RADIUS_M;
}

static bool left_by_exit(const replay *self, uint32_t id)
{
    const int32_t site = self->tables.arrival_site[id];
    return site >= 0 && self->tables.description.sites[site]->type == MUSTER__SITE_TYPE__EXIT;
}

typedef struct {
    double x, y, vx, vy, speed;
    muster_doing doing;
} motion;

/* `later` is the same person in the next frame, or NULL. */
static motion motion_of(const replay *self, const reel_spot *spot, const reel_spot *later,
                        double time_s)
{
    const double fps = self->file.fps, since_s = time_s - (double)self->frames.now.number / fps;
    const bool has_arrived = self->tables.arrival_s[spot->id] <= time_s + ROUNDING_S;
    motion seen = {.x = spot->x, .y = spot->y};
    if (later && later->floor == spot->floor) {
        seen.vx = (later->x - spot->x) * fps;
        seen.vy = (later->y - spot->y) * fps;
        seen.speed = sqrt(seen.vx * seen.vx + seen.vy * seen.vy);
        seen.x += seen.vx * since_s;
        seen.y += seen.vy * since_s;
    }
    const bool by_exit = left_by_exit(self, spot->id);
    const bool moves_on = later ? later->floor != spot->floor : by_exit;
    if (has_arrived)
        seen.doing = by_exit && since_s > ROUNDING_S ? MUSTER_IS_GONE : MUSTER_HAS_ARRIVED;
    else
        seen.doing =
            moves_on || seen.speed > STILL_M_PER_S ? MUSTER_IS_WALKING : MUSTER_IS_STANDING;
    return seen;
}

static void gather(const replay *self, double time_s, muster_lens *lens)
{
    const reel_frame *now = &self->frames.now, *next = &self->frames.next;
    uint32_t group = 0;
    for (size_t i = 0, k = 0; i < now->spots.count; i++) {
        const reel_spot *spot = &now->spots.items[i];
        while (k < next->spots.count && next->spots.items[k].id < spot->id)
            k++;
        const bool stays = k < next->spots.count && next->spots.items[k].id == spot->id;
        const motion seen = motion_of(self, spot, stays ? &next->spots.items[k] : NULL, time_s);
        muster_portrait *shown = seen.doing == MUSTER_IS_GONE
                                     ? NULL
                                     : muster_lens_add(lens, spot->id, spot->floor, seen.x, seen.y);
        if (!shown)
            continue;
        shown->group = group = group_of(self, spot->id, group);
        shown->radius = (float)radius_of(self, group);
        shown->speed = (float)seen.speed;
        shown->doing = (uint16_t)seen.doing;
        if (seen.speed > STILL_M_PER_S) {
            shown->heading_x = (float)(seen.vx / seen.speed);
            shown->heading_y = (float)(seen.vy / seen.speed);
        }
    }
}

static uint32_t *list_set(const bool *flags, size_t all, muster_arena *arena, size_t *count)
{
    uint32_t *list = tables_alloc(arena, all, sizeof *list);
    for (uint32_t i = 0; i < all; i++)
        if (flags[i])
            list[(*count)++] = i;
    return list;
}

/* The timeline's last row by then, with those who have arrived since. */
static void count_heads(const run_tables *tables, Muster__Progress *now, uint32_t *left)
{
    const Muster__Timeline *timeline = &tables->timeline;
    const size_t width = MUSTER_TIMELINE_HEAD + tables->description.n_sites;
    const size_t last = timeline->n_counts / width - 1;
    const size_t due = (size_t)((now->time_s + ROUNDING_S) / timeline->interval_s);
    const bool at_end = now->time_s == tables->end.time_s || last == 0;
    const size_t row = at_end ? last : due < last ? due : last - 1;
    const double row_s = at_end ? now->time_s : (double)row * timeline->interval_s;
    uint32_t since = 0;
    for (uint32_t id = 0; id < now->agents; id++)
        since += row_s + ROUNDING_S < tables->arrival_s[id] &&
                 tables->arrival_s[id] <= now->time_s + ROUNDING_S;
    const uint32_t *counts = timeline->counts + row * width;
    *left = counts[0] > since ? counts[0] - since : 0;
    now->arrived = counts[1] + since;
}

static muster_status seek(replay *self, double time_s, muster_error *error)
{
    return reel_seek(&self->frames, (uint64_t)((time_s + ROUNDING_S) * self->file.fps), error);
}

static muster_status show_crowd(replay *self, const Muster__Lens *wish, muster_arena *arena,
                                Muster__Sight *sight, muster_error *error)
{
    const run_tables *tables = &self->tables;
    const double time_s = sight->progress->time_s;
    muster_lens lens;
    MUSTER_TRY(muster_lens_open(&lens, wish, self->file.floors.count, arena, error));
    MUSTER_TRY(seek(self, time_s, error));
    gather(self, time_s, &lens);
    Muster__Snapshot *snapshot = sight->snapshot = lens.snapshot;
    const Muster__Description *plan = &tables->description;
    bool *is_on = tables_switched_on(tables, time_s);
    snapshot->closed = list_set(is_on, plan->n_sites, arena, &snapshot->n_closed);
    snapshot->active = list_set(is_on + plan->n_sites, plan->n_zones, arena, &snapshot->n_active);
    free(is_on);
    snapshot->alarm_s = tables->alarm_s <= time_s + ROUNDING_S ? tables->alarm_s : NAN;
    count_heads(tables, sight->progress, &snapshot->left);
    return MUSTER_OK;
}

static void add_point(Muster__Person *person, uint32_t floor, double x, double y)
{
    const double values[VALUES_PER_POINT] = {floor, x, y};
    memcpy(person->route + person->n_route, values, sizeof values);
    person->n_route += VALUES_PER_POINT;
}

static muster_status follow(replay *self, uint32_t id, Muster__Person *person, muster_error *error)
{
    reel *frames = &self->frames;
    for (size_t unpacked = 0; unpacked < MOST_TRACKED_SPOTS; unpacked += frames->now.spots.count) {
        const reel_spot *spot = reel_find(&frames->next, id);
        if (!spot || person->n_route == (size_t)MOST_TRACK_POINTS * VALUES_PER_POINT)
            break;
        const double *last = person->route + person->n_route - VALUES_PER_POINT;
        if (last[0] != spot->floor || hypot(spot->x - last[1], spot->y - last[2]) >= TRACK_STEP_M)
            add_point(person, spot->floor, spot->x, spot->y);
        MUSTER_TRY(reel_seek(frames, frames->next.number, error));
    }
    return MUSTER_OK;
}

static muster_status show_person(replay *self, uint32_t id, muster_arena *arena,
                                 Muster__Sight *sight, muster_error *error)
{
    if (id >= self->file.agents)
        return muster_fail(error, MUSTER_INVALID, "there is no agent %" PRIu32, id);
    Muster__Person *person = sight->person = tables_alloc(arena, 1, sizeof *person);
    muster__person__init(person);
    person->group = group_of(self, id, 0);
    const Muster__Group *group = self->tables.description.groups[person->group];
    const size_t size = strlen(group->name) + sizeof ".4294967295";
    person->name = tables_alloc(arena, size, 1);
    snprintf(person->name, size, "%s.%" PRIu32, group->name, id - group->first_id);
    if (!group->radius) /* A body. */
        person->name = group->name;
    person->goal = self->tables.arrival_site[id];
    person->state = MUSTER_IS_GONE;

    const double time_s = sight->progress->time_s;
    MUSTER_TRY(seek(self, time_s, error));
    const reel_spot *spot = reel_find(&self->frames.now, id);
    if (!spot)
        return MUSTER_OK;
    const motion seen = motion_of(self, spot, reel_find(&self->frames.next, id), time_s);
    if (seen.doing == MUSTER_IS_GONE)
        return MUSTER_OK;
    person->state = seen.doing;
    person->speed = seen.speed;
    person->route = tables_alloc(arena, MOST_TRACK_POINTS, sizeof(double[VALUES_PER_POINT]));
    add_point(person, spot->floor, seen.x, seen.y);
    return follow(self, id, person, error);
}

static muster_status look(void *context, const Muster__Look *at, double time_s, muster_arena *arena,
                          Muster__Sight *sight, muster_error *error)
{
    replay *self = context;
    Muster__Progress *now = sight->progress = tables_alloc(arena, 1, sizeof *now);
    *now = self->tables.end;
    if (at->at_case == MUSTER__LOOK__AT_PLAN || at->at_case == MUSTER__LOOK__AT_HISTORY) {
        sight->description = &self->tables.description;
        sight->timeline = &self->tables.timeline;
        return MUSTER_OK;
    }
    if (time_s < now->time_s - ROUNDING_S) {
        now->time_s = fmax(time_s, 0);
        now->status = MUSTER__PROGRESS__STATUS__STOPPED;
    }
    now->steps = (uint64_t)((now->time_s + ROUNDING_S) / self->tables.description.dt_s);
    if (at->at_case == MUSTER__LOOK__AT_CROWD)
        return show_crowd(self, at->crowd, arena, sight, error);
    return show_person(self, at->agent, arena, sight, error);
}

static muster_status stand_in_for(void *context, double time_s, const char **world,
                                  muster_error *error)
{
    return stand_in_at(&((replay *)context)->empty_world, time_s, world, error);
}

/* Of those in the first frame, best someone who went on to find a way out. */
static void choose_walker(replay *self)
{
    const reel_frame *first = &self->frames.now;
    for (size_t i = 0; i < first->spots.count; i++) {
        const uint32_t id = first->spots.items[i].id;
        if (i > 0 && !left_by_exit(self, id))
            continue;
        self->empty_world.start = first->spots.items[i];
        self->empty_world.radius = radius_of(self, group_of(self, id, 0));
        if (left_by_exit(self, id))
            return;
    }
}

static muster_status load(replay *self, const char *folder, muster_error *error)
{
    MUSTER_TRY(recording_open(&self->file, folder, NULL, error));
    MUSTER_TRY(tables_read(&self->tables, &self->file, error));
    MUSTER_TRY(reel_open(&self->frames, &self->file, error));
    choose_walker(self);
    return MUSTER_OK;
}

muster_status replay_open(const char *folder, const char *title, viewer_contact contact,
                          viewer_replay **opened, muster_error *error)
{
    replay *self = MUSTER_NEW(replay, 1);
    self->title = muster_copy_text(title);
    muster_utf8_repair(self->title);
    self->shown = (viewer_replay){
        .title = self->title, .context = self, .look = look, .stand_in = stand_in_for};
    self->empty_world = (stand_in){.contact = contact, .tables = &self->tables};
    const muster_status status = load(self, folder, error);
    if (status != MUSTER_OK)
        replay_close(&self->shown);
    *opened = status == MUSTER_OK ? &self->shown : NULL;
    return status;
}

void replay_close(viewer_replay *opened)
{
    replay *self = (replay *)opened;
    if (!self)
        return;
    stand_in_release(&self->empty_world);
    reel_close(&self->frames);
    muster_arena_release(&self->tables.arena);
    recording_close(&self->file);
    free(self->title);
    free(self);
}
