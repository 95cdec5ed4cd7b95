#include "client/results/figures/tracks.h"

#include <math.h>

enum { MOST_RAW_POINTS = 16 * MAX_TRACK_POINTS, MOST_VISITS = 4 * MAX_TRACKS };
static const double FINEST_TOLERANCE_M = 0.005;

void track_set_init(track_set *tracks, const muster_results *results)
{
    *tracks = (track_set){0};
    const muster_description *description = results->description;
    double stride = fmax(1, (double)results->summary->world->agents / MAX_TRACKS), next_id = 0;
    for (size_t i = 0; results->recorded && i < description->group_count; i++) {
        const muster_group_info *group = description->groups[i];
        if (i < MAX_TRACKS) /* Even a small group is in the picture, unless there are hundreds. */
            next_id = group->first_id;
        while (next_id < group->first_id + group->count) {
            MUSTER_PUSH(
                *tracks,
                (track){.id = (uint32_t)next_id, .group = i, .tolerance_m = FINEST_TOLERANCE_M});
            next_id += stride;
        }
    }
}

void track_set_release(track_set *tracks)
{
    for (size_t i = 0; i < tracks->count; i++)
        free(tracks->items[i].points.items);
    free(tracks->items);
}

static double squared_distance(plan_point point, plan_point from, plan_point to)
{
    double dx = to.x - from.x, dy = to.y - from.y, length = dx * dx + dy * dy;
    double px = point.x - from.x, py = point.y - from.y;
    double along = length > 0 ? (px * dx + py * dy) / length : 0;
    along = along < 0 ? 0 : along > 1 ? 1 : along;
    px -= along * dx;
    py -= along * dy;
    return px * px + py * py;
}

/* The point between `first` and `last` that strays most, if by over `tolerance_m`; else `last`. */
static size_t farthest_between(const plan_point *points, size_t first, size_t last,
                               double tolerance_m)
{
    size_t farthest = last;
    double most = tolerance_m * tolerance_m;
    for (size_t i = first + 1; i < last; i++) {
        double distance = squared_distance(points[i], points[first], points[last]);
        if (distance > most) {
            most = distance;
            farthest = i;
        }
    }
    return farthest;
}

/* Douglas and Peucker's method, in place. `ends` holds the ends of the stretches still to do. */
static void drop_points(track *path)
{
    plan_point *points = path->points.items;
    size_t ends[MOST_RAW_POINTS], depth = 0, first = 0, kept = 1;
    ends[depth++] = path->points.count - 1;
    while (depth > 0) {
        size_t farthest = farthest_between(points, first, ends[depth - 1], path->tolerance_m);
        if (farthest < ends[depth - 1]) {
            ends[depth++] = farthest;
        } else {
            first = ends[--depth];
            points[kept++] = points[first];
        }
    }
    path->points.count = kept;
}

static void simplify_to(track *path, size_t most)
{
    if (path->points.count > 2)
        drop_points(path);
    while (path->points.count > most) {
        path->tolerance_m *= 1.5;
        drop_points(path);
    }
}

void track_simplify(track *path, double tolerance_m)
{
    path->tolerance_m = fmax(path->tolerance_m, tolerance_m);
    simplify_to(path, MAX_TRACK_POINTS);
}

static int compare_ids(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

size_t track_set_people(const track_set *tracks)
{
    size_t count = tracks->count;
    while (count > 0 && tracks->items[count - 1].id == EARLIER_VISIT)
        count--;
    return count;
}

/* No line must join where someone left the floor to where they came back. */
static void begin_anew(track_set *tracks, size_t index)
{
    track earlier = tracks->items[index];
    tracks->items[index] = (track){earlier.id, earlier.group, .tolerance_m = FINEST_TOLERANCE_M};
    earlier.id = EARLIER_VISIT;
    if (tracks->count < MOST_VISITS)
        MUSTER_PUSH(*tracks, earlier);
    else
        free(earlier.points.items);
}

static void extend(track_set *tracks, size_t index, uint64_t frame, plan_point to)
{
    if (tracks->items[index].points.count && frame > tracks->items[index].last_frame + 1)
        begin_anew(tracks, index);
    track *path = &tracks->items[index];
    path->last_frame = frame;
    const size_t count = path->points.count;
    if (count > 1 && path->points.items[count - 1].x == to.x &&
        path->points.items[count - 1].y == to.y)
        return;
    if (count == MOST_RAW_POINTS)
        simplify_to(path, MOST_RAW_POINTS / 4);
    MUSTER_PUSH(path->points, to);
}

muster_status track_set_add(void *context, uint64_t frame, const muster_crowd *crowd,
                            muster_error *error)
{
    (void)error;
    track_set *tracks = context;
    /* The tracks' ids rise too, so in a small crowd the next row is the only one to look at. */
    for (size_t i = 0, row = 0; row < crowd->count && i < tracks->count; i++) {
        const uint32_t wanted = tracks->items[i].id, *id = &crowd->id[row];
        if (*id < wanted)
            id = bsearch(&wanted, id, crowd->count - row, sizeof *id, compare_ids);
        if (id && *id == wanted) {
            row = (size_t)(id - crowd->id);
            extend(tracks, i, frame, (plan_point){crowd->x[row], crowd->y[row]});
            row++;
        }
    }
    return MUSTER_OK;
}
