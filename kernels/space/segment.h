#ifndef MUSTER_KERNELS_SEGMENT_H
#define MUSTER_KERNELS_SEGMENT_H

#include <muster/maths.h>

/* As part of an outline, a segment has the inside on its left. */
typedef struct {
    muster_vec2 a, b;
} muster_segment;

/* Where `point` projects onto the segment's line: 0 at `a`, 1 at `b`. */
MUSTER_FN float muster_segment_share(muster_segment segment, muster_vec2 point)
{
    muster_vec2 run = muster_sub(segment.b, segment.a);
    return muster_dot(muster_sub(point, segment.a), run) * (1.0f / (muster_dot(run, run) + 1e-20f));
}

/* From `point` to the segment's nearest point. */
MUSTER_FN muster_vec2 muster_segment_offset(muster_segment segment, muster_vec2 point)
{
    float share =
        muster_quick_min(muster_quick_max(muster_segment_share(segment, point), 0.0f), 1.0f);
    return muster_along(muster_sub(segment.a, point), muster_sub(segment.b, segment.a), share);
}

/* The line itself counts as left. */
MUSTER_FN bool muster_segment_has_on_left(muster_segment segment, muster_vec2 point)
{
    return muster_cross(muster_sub(segment.b, segment.a), muster_sub(point, segment.a)) >= 0.0f;
}

/* Of two segments that join, a path through the joint crosses exactly one. */
MUSTER_FN bool muster_segments_cross(muster_segment first, muster_segment second)
{
    bool straddled =
        muster_segment_has_on_left(first, second.a) != muster_segment_has_on_left(first, second.b);
    bool straddles =
        muster_segment_has_on_left(second, first.a) != muster_segment_has_on_left(second, first.b);
    return straddled & straddles;
}

MUSTER_FN muster_segment muster_segment_between(muster_vec2 a, muster_vec2 b)
{
    muster_segment segment = {a, b};
    return segment;
}

#endif
