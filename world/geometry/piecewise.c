/* A piece is some whole clusters of rings. Holes whose shell is in another piece get a frame in its
 * place. The holes that come of the pieces are put into rooms once all rooms are known. */
#include "world/geometry/piecewise.h"

#include "world/geometry/clusters.h"

enum { RINGS_IN_A_PIECE = 32 };

#define NONE UINT32_MAX

typedef MUSTER_ARRAY(GEOSGeometry *) geometries;

typedef struct {
    muster_ring ring;
    uint32_t host; /* The shell that its cluster has holes of, but lacks. There is one at most. */
} member;

typedef struct {
    GEOSGeometry *filled; /* Its shell, as a polygon. */
    const GEOSPreparedGeometry *prepared;
    double area;
    geometries holes;
} room;

typedef struct {
    GEOSGeometry *line;
    uint32_t room; /* Within its piece; NONE for the frame. Another piece may have a smaller one. */
} hole;

typedef struct {
    double reach;
    muster_reshape_fn *reshape;
    const void *context;
    MUSTER_ARRAY(room) rooms;
    MUSTER_ARRAY(hole) holes;
} job;

static int compare(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int by_host_and_cluster(const void *first, const void *second)
{
    const member *a = first, *b = second;
    return a->host != b->host ? compare(a->host, b->host)
                              : compare(a->ring.cluster, b->ring.cluster);
}

static int by_number(const void *first, const void *second)
{
    const member *a = first, *b = second;
    return compare(a->ring.number, b->ring.number);
}

static member *line_up(const muster_rings *rings)
{
    member *members = MUSTER_NEW(member, rings->count);
    for (size_t i = 0; i < rings->count; i++) {
        const muster_ring ring = rings->items[i];
        members[i] = (member){ring, NONE};
        if (rings->items[ring.shell].cluster != ring.cluster)
            members[ring.cluster].host = ring.shell;
    }
    for (size_t i = 0; i < rings->count; i++)
        members[i].host = members[members[i].ring.cluster].host;
    qsort(members, rings->count, sizeof *members, by_host_and_cluster);
    return members;
}

/* Clusters without a host go alone: one may lie in another, with the hole between them left out. */
static size_t piece_size(const member *members, size_t count)
{
    size_t size = 1;
    while (size < count && members[size].host == members->host &&
           (members[size].ring.cluster == members[size - 1].ring.cluster ||
            (members->host != NONE && size < RINGS_IN_A_PIECE)))
        size++;
    return size;
}

/* Takes the holes, and leaves their array empty. */
static GEOSGeometry *polygon_of(const GEOSGeometry *shell, geometries *holes)
{
    const unsigned count = (unsigned)holes->count;
    holes->count = 0;
    return GEOSGeom_createPolygon_r(muster_geos(), GEOSGeom_clone_r(muster_geos(), shell),
                                    holes->items, count);
}

/* Takes the polygons. */
static GEOSGeometry *collect(geometries polygons)
{
    GEOSGeometry *all = GEOSGeom_createCollection_r(muster_geos(), GEOS_MULTIPOLYGON,
                                                    polygons.items, (unsigned)polygons.count);
    free(polygons.items);
    return all;
}

static GEOSGeometry *cut_out(member *members, size_t count, const GEOSGeometry *frame)
{
    qsort(members, count, sizeof *members, by_number);
    geometries polygons = {0}, holes = {0};
    for (size_t i = 0; i < count;) {
        const muster_ring first = members[i].ring;
        const bool has_shell = first.number == first.shell;
        for (i += has_shell; i < count && members[i].ring.shell == first.shell; i++)
            MUSTER_PUSH(holes, GEOSGeom_clone_r(muster_geos(), members[i].ring.line));
        MUSTER_PUSH(polygons, polygon_of(has_shell ? first.line : frame, &holes));
    }
    free(holes.items);
    return collect(polygons);
}

static double left_end(const GEOSGeometry *shape)
{
    double x = 0.0;
    GEOSGeom_getXMin_r(muster_geos(), shape, &x);
    return x;
}

static void take_apart(job *self, const GEOSGeometry *polygon, bool is_frame)
{
    GEOSContextHandle_t geos = muster_geos();
    for (int i = 0; i < GEOSGetNumInteriorRings_r(geos, polygon); i++)
        MUSTER_PUSH(self->holes,
                    (hole){GEOSGeom_clone_r(geos, GEOSGetInteriorRingN_r(geos, polygon, i)),
                           is_frame ? NONE : (uint32_t)self->rooms.count});
    if (is_frame)
        return;
    room made = {.filled = polygon_of(GEOSGetExteriorRing_r(geos, polygon), &(geometries){0})};
    GEOSArea_r(geos, made.filled, &made.area);
    MUSTER_PUSH(self->rooms, made);
}

static bool reshape_piece(job *self, member *members, size_t count, const GEOSGeometry *frame)
{
    GEOSContextHandle_t geos = muster_geos();
    GEOSGeometry *piece = cut_out(members, count, GEOSGetExteriorRing_r(geos, frame));
    GEOSGeometry *reshaped = piece ? self->reshape(piece, self->context) : NULL;
    muster_geos_destroy(piece);
    if (!reshaped)
        return false;
    for (int i = 0; i < GEOSGetNumGeometries_r(geos, reshaped); i++) {
        const GEOSGeometry *polygon = GEOSGetGeometryN_r(geos, reshaped, i);
        if (muster_geos_is_polygon(polygon))
            take_apart(self, polygon, left_end(polygon) < left_end(frame) + 2 * self->reach);
    }
    muster_geos_destroy(reshaped);
    return true;
}

typedef struct {
    GEOSGeometry *point;
    room *smallest;
} room_search;

static void note_if_around(void *item, void *context)
{
    room *candidate = item;
    room_search *search = context;
    if (search->smallest && search->smallest->area <= candidate->area)
        return;
    if (!candidate->prepared)
        candidate->prepared = GEOSPrepare_r(muster_geos(), candidate->filled);
    if (GEOSPreparedContainsProperly_r(muster_geos(), candidate->prepared, search->point) == 1)
        search->smallest = candidate;
}

/* Takes the holes, and gives each to the innermost room round it. False if one has none. */
static bool settle_holes(job *self)
{
    GEOSContextHandle_t geos = muster_geos();
    GEOSSTRtree *tree = GEOSSTRtree_create_r(geos, 10);
    for (size_t i = 0; i < self->rooms.count; i++)
        GEOSSTRtree_insert_r(geos, tree, self->rooms.items[i].filled, &self->rooms.items[i]);
    bool sound = true;
    for (size_t i = 0; i < self->holes.count; i++) {
        const hole next = self->holes.items[i];
        room_search search = {GEOSGeomGetStartPoint_r(geos, next.line),
                              next.room == NONE ? NULL : &self->rooms.items[next.room]};
        GEOSSTRtree_query_r(geos, tree, search.point, note_if_around, &search);
        muster_geos_destroy(search.point);
        if (search.smallest)
            MUSTER_PUSH(search.smallest->holes, next.line);
        else
            muster_geos_destroy(next.line);
        sound &= search.smallest != NULL;
    }
    GEOSSTRtree_destroy_r(geos, tree);
    free(self->holes.items);
    return sound;
}

/* Takes the rooms. */
static GEOSGeometry *assemble(job *self)
{
    geometries polygons = {0};
    for (size_t i = 0; i < self->rooms.count; i++) {
        room *next = &self->rooms.items[i];
        MUSTER_PUSH(polygons,
                    polygon_of(GEOSGetExteriorRing_r(muster_geos(), next->filled), &next->holes));
        GEOSPreparedGeom_destroy_r(muster_geos(), next->prepared);
        muster_geos_destroy(next->filled);
        free(next->holes.items);
    }
    free(self->rooms.items);
    return collect(polygons);
}

GEOSGeometry *muster_shape_piecewise(const GEOSGeometry *shape, double reach,
                                     muster_reshape_fn *reshape, const void *context)
{
    job self = {reach, reshape, .context = context};
    muster_rings rings = muster_shape_clusters(shape, 2 * reach);
    member *members = line_up(&rings);
    GEOSGeometry *frame = muster_geos_frame(shape, 4 * reach);
    bool sound = true;
    for (size_t first = 0, size; sound && first < rings.count; first += size) {
        size = piece_size(members + first, rings.count - first);
        sound = reshape_piece(&self, members + first, size, frame);
    }
    muster_geos_destroy(frame);
    free(members);
    free(rings.items);

    if (!settle_holes(&self) && sound) {
        muster_geos_blame("GEOS loses the floor round an obstacle");
        sound = false;
    }
    GEOSGeometry *whole = assemble(&self);
    if (!sound)
        muster_geos_destroy(whole);
    return sound ? whole : NULL;
}
