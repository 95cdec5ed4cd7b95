/* What a spectator would say that someone is doing. The viewer's page knows these numbers. */
#ifndef MUSTER_BASE_DOING_H
#define MUSTER_BASE_DOING_H

typedef enum {
    MUSTER_IS_STANDING, /* Before the alarm, or in the pre-movement time. */
    MUSTER_IS_WALKING,
    MUSTER_IS_QUEUING,
    MUSTER_HAS_ARRIVED, /* And stays in the place. */
    MUSTER_HAS_NO_WAY,
    MUSTER_IS_INACTIVE,
    MUSTER_IS_GONE, /* Or yet to come. */
} muster_doing;

#endif
