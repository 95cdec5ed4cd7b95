#include "kernels/routes/solver/rivals.h"

/* A beam yields to one that is this much shorter. So windows overlap by more than rounding. */
static const double LEAD_M = 2e-3;

/* A rival counts this far beyond its ends, which can cost it only part of that lead. */
static const double SLACK_M = 1e-4;

muster_rivals muster_rivals_create(size_t side_count)
{
    return (muster_rivals){.newest = MUSTER_NEW(uint32_t, side_count)};
}

void muster_rivals_release(muster_rivals *rivals)
{
    free(rivals->newest);
    free(rivals->all.items);
    free(rivals->lamps.items);
    *rivals = (muster_rivals){0};
}

void muster_rivals_enter(muster_rivals *rivals, const source *from)
{
    MUSTER_PUSH(rivals->lamps, (muster_lamp){from->point, from->distance});
}

/* How far from `start`, in a direction of length 1, the rival keeps its lead. */
static double beaten_for(const muster_lamp *own, const muster_lamp *rival, vec start, vec direction)
{
    const vec u = minus(start, own->point), v = minus(start, rival->point);
    const double c = rival->distance + LEAD_M - own->distance;
    if (length(u) - length(v) <= c)
        return 0.0;

    /* With w for the direction, |u + t w| = c + |v + t w| squares to m + k t = 2 c |v + t w|, and
     * again to a t t + 2 h t + z = 0. A root that only squaring makes just ends the lead early. */
    const double along = dot(v, direction), aside = cross(v, direction);
    const double m = dot(u, u) - dot(v, v) - c * c, k = 2.0 * (dot(u, direction) - along);
    const double cc = 4.0 * c * c;
    const double a = k * k - cc, h = m * k - cc * along, z = m * m - cc * dot(v, v);
    const double square = cc * ((m - k * along) * (m - k * along) + a * aside * aside);
    if (square < 0.0)
        return INFINITY;
    const double q = -h - copysign(sqrt(square), h);
    if (q == 0.0)
        return 0.0;
    const double roots[] = {z / q, a != 0.0 ? q / a : INFINITY};
    double first = INFINITY;
    for (int i = 0; i < 2; i++)
        if (roots[i] > -SLACK_M)
            first = smaller(first, larger(roots[i], 0.0));
    return first;
}

bool muster_rivals_contest(muster_rivals *rivals, size_t side, vec right, vec left,
                           muster_span *span)
{
    const uint32_t newest = rivals->newest[side], lamp = (uint32_t)rivals->lamps.count - 1;
    const muster_lamp *own = &rivals->lamps.items[lamp];
    const vec run = minus(left, right);
    const double per_metre = newest ? 1.0 / length(run) : 0.0, slack = SLACK_M * per_metre;
    const vec leftwards = {run.x * per_metre, run.y * per_metre};
    for (uint32_t number = newest; number;) {
        const muster_rival *rival = &rivals->all.items[number - 1];
        const muster_lamp *other = &rivals->lamps.items[rival->lamp];
        const muster_span was = *span;
        if (rival->from - slack <= span->from && span->from < rival->to) {
            const double metres =
                beaten_for(own, other, between(right, left, span->from), leftwards);
            span->from = smaller(span->from + metres * per_metre, rival->to);
        }
        if (span->from < span->to && rival->from < span->to && span->to <= rival->to + slack) {
            const double metres =
                beaten_for(own, other, between(right, left, span->to), reverse(leftwards));
            span->to = larger(span->to - metres * per_metre, rival->from);
        }
        if (span->from >= span->to)
            return false;
        /* An end that has come to the end of one rival may be beaten by one that was passed. */
        const bool moved = (span->from > was.from && span->from == rival->to) ||
                           (span->to < was.to && span->to == rival->from);
        number = moved ? newest : rival->next;
    }
    MUSTER_PUSH(rivals->all, (muster_rival){(float)span->from, (float)span->to, lamp, newest});
    rivals->newest[side] = (uint32_t)rivals->all.count;
    return true;
}
