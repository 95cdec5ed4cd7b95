/* Remembers what each bend sees, so that a search need not look. */
#include "world/paths/navmesh/sightlines.h"

/* These bound the time and, since a triangle shows one corner at most, the memory. */
enum { MOST_CORNERS = 400000, MOST_TRIANGLES = 30000000 };
enum { SAMPLE_STRIDE = 61 };

/* The widest view on a hand is that of a path which comes along the other wall. */
static bool look_out(muster_view *view, const muster_navmesh *navmesh, uint32_t bend,
                     muster_hand hand, uint64_t *allowance)
{
    uint32_t behind = navmesh->fans[bend].wall_ends[other_hand(hand)];
    muster_view_past(view, navmesh, bend, navmesh->corners[behind], hand);
    return muster_view_spread(view, navmesh, UINT64_MAX, allowance);
}

/* Tries a sample, so that little is wasted on a room that is too open. */
static bool seems_affordable(muster_view *view, const muster_navmesh *navmesh)
{
    uint64_t allowance = MOST_TRIANGLES / SAMPLE_STRIDE;
    for (uint32_t corner = 0; corner < navmesh->mesh->point_count; corner += SAMPLE_STRIDE)
        for (muster_hand hand = RIGHT; navmesh->is_bend[corner] && hand <= LEFT; hand++)
            if (!look_out(view, navmesh, corner, hand, &allowance))
                return false;
    return true;
}

typedef struct {
    const muster_point *corners;
    muster_point at;
    muster_hand hand;
    uint32_t wall_end;
} viewpoint;

/* A view on one hand spans a half turn at most, so only the wall can be opposite another line. */
static int from_the_wall(const void *first, const void *second, void *context)
{
    const muster_sightline *a = first, *b = second;
    const viewpoint *eye = context;
    if (a->bend == eye->wall_end || b->bend == eye->wall_end)
        return (b->bend == eye->wall_end) - (a->bend == eye->wall_end);
    const double turned = opening(eye->hand, towards(eye->at, eye->corners[a->bend]),
                                  towards(eye->at, eye->corners[b->bend]));
    return (turned < 0.0) - (turned > 0.0);
}

/* Consumes the view's bends. */
static muster_outlook remember(muster_sightlines *sightlines, const muster_navmesh *navmesh,
                               muster_view *view, uint32_t corner, muster_hand hand)
{
    viewpoint eye = {navmesh->corners, view->from, hand, navmesh->fans[corner].wall_ends[hand]};
    muster_outlook outlook = {.first = (uint32_t)sightlines->lines.count};
    size_t dead_ends = 0;
    for (size_t i = 0; i < view->bends.count; i++) {
        uint32_t bend = view->bends.items[i];
        muster_hand past = hand_past(navmesh, bend, view->from);
        if (past == NEITHER)
            view->bends.items[dead_ends++] = bend;
        else
            MUSTER_PUSH(sightlines->lines, (muster_sightline){bend, past, 0});
    }
    outlook.dead_ends = (uint32_t)sightlines->lines.count;
    if (outlook.dead_ends > outlook.first)
        qsort_r(sightlines->lines.items + outlook.first, outlook.dead_ends - outlook.first,
                sizeof(muster_sightline), from_the_wall, &eye);
    for (size_t i = 0; i < dead_ends; i++)
        MUSTER_PUSH(sightlines->lines, (muster_sightline){view->bends.items[i], NEITHER, 0});
    outlook.end = (uint32_t)sightlines->lines.count;
    return outlook;
}

uint32_t muster_sightlines_onward(const muster_sightlines *sightlines,
                                  const muster_navmesh *navmesh, muster_point from, uint32_t bend,
                                  muster_hand hand)
{
    const muster_outlook outlook = sightlines->outlooks[bend][hand];
    const muster_point at = navmesh->corners[bend], ahead = towards(from, at);
    uint32_t low = outlook.first, high = outlook.dead_ends;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const muster_point next = navmesh->corners[sightlines->lines.items[middle].bend];
        if (opening(hand, towards(at, next), ahead) >= 0.0)
            low = middle + 1;
        else
            high = middle;
    }
    return low - outlook.first;
}

static void count_onward(muster_sightlines *sightlines, const muster_navmesh *navmesh)
{
    for (uint32_t corner = 0; corner < navmesh->mesh->point_count; corner++) {
        for (muster_hand hand = RIGHT; hand <= LEFT; hand++) {
            const muster_outlook outlook = sightlines->outlooks[corner][hand];
            for (uint32_t i = outlook.first; i < outlook.dead_ends; i++) {
                muster_sightline *line = &sightlines->lines.items[i];
                line->onward = muster_sightlines_onward(
                    sightlines, navmesh, navmesh->corners[corner], line->bend, line->hand);
            }
        }
    }
}

static bool remember_all(muster_sightlines *sightlines, const muster_navmesh *navmesh,
                         muster_view *view)
{
    uint64_t allowance = MOST_TRIANGLES;
    sightlines->outlooks = muster_alloc(navmesh->mesh->point_count, sizeof *sightlines->outlooks);
    for (uint32_t corner = 0; corner < navmesh->mesh->point_count; corner++) {
        for (muster_hand hand = RIGHT; navmesh->is_bend[corner] && hand <= LEFT; hand++) {
            if (!look_out(view, navmesh, corner, hand, &allowance))
                return false;
            sightlines->outlooks[corner][hand] = remember(sightlines, navmesh, view, corner, hand);
        }
    }
    return true;
}

muster_sightlines *muster_sightlines_create(const muster_navmesh *navmesh)
{
    muster_sightlines *sightlines = MUSTER_NEW(muster_sightlines, 1);
    muster_view view = {0};
    bool is_whole = navmesh->mesh->point_count <= MOST_CORNERS &&
                    seems_affordable(&view, navmesh) && remember_all(sightlines, navmesh, &view);
    muster_view_release(&view);
    if (!is_whole) {
        muster_sightlines_destroy(sightlines);
        return NULL;
    }
    count_onward(sightlines, navmesh);
    muster_landmarks_place(sightlines, navmesh);
    return sightlines;
}

void muster_sightlines_destroy(muster_sightlines *sightlines)
{
    if (!sightlines)
        return;
    free(sightlines->outlooks);
    free(sightlines->lines.items);
    free(sightlines->ranges);
    free(sightlines);
}
