/* The plane in double precision, for the solver of route fields alone. */
#ifndef MUSTER_KERNELS_SOLVER_PLANE
#define MUSTER_KERNELS_SOLVER_PLANE

#include <muster/maths.h>

typedef struct {
    double x, y;
} vec;

typedef struct {
    vec through, direction; /* The direction has length 1. */
} ray;

/* Of a beam. */
typedef struct {
    vec point, direction; /* The direction is zero unless the beam is parallel. */
    double distance;
} source;

static inline vec widen(muster_vec2 v)
{
    return (vec){v.x, v.y};
}

static inline muster_vec2 narrow(vec v)
{
    return muster_vec((float)v.x, (float)v.y);
}

static inline vec minus(vec a, vec b)
{
    return (vec){a.x - b.x, a.y - b.y};
}

static inline vec between(vec a, vec b, double share)
{
    return (vec){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static inline double dot(vec a, vec b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double cross(vec a, vec b)
{
    return a.x * b.y - a.y * b.x;
}

static inline double length(vec v)
{
    return sqrt(dot(v, v));
}

static inline vec unit(vec v)
{
    double size = length(v);
    return size > 0.0 ? (vec){v.x / size, v.y / size} : v;
}

static inline vec reverse(vec v)
{
    return (vec){-v.x, -v.y};
}

static inline vec to_right(vec v)
{
    return (vec){v.y, -v.x};
}

static inline double leftward(ray line, vec point)
{
    return cross(line.direction, minus(point, line.through));
}

static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double smaller(double a, double b)
{
    return a < b ? a : b;
}

/* Shrinks [*from, *to] to where a value that runs from `first` to `last` is not negative. */
static inline void keep_positive(double first, double last, double *from, double *to)
{
    if (first < 0.0 && last < 0.0)
        *to = -INFINITY;
    else if (first < 0.0)
        *from = larger(*from, first / (first - last));
    else if (last < 0.0)
        *to = smaller(*to, first / (first - last));
}

static inline bool is_parallel(const source *from)
{
    return from->direction.x != 0.0 || from->direction.y != 0.0;
}

static inline ray ray_through(const source *from, vec point)
{
    return (ray){point, is_parallel(from) ? from->direction : unit(minus(point, from->point))};
}

static inline double distance_at(const source *from, vec point)
{
    vec way = minus(point, from->point);
    return from->distance + (is_parallel(from) ? fabs(dot(way, from->direction)) : length(way));
}

#endif
