/* What exit choice knows of a scene: its necks, and a trail for each size and exit that someone has
 * asked about. It holds nothing that could not be worked out again. */
#ifndef MUSTER_CHOICE_GUIDEBOOK_H
#define MUSTER_CHOICE_GUIDEBOOK_H

#include "world/choice/trail.h"
#include "world/navigation.h"

enum { MUSTER_MOST_ALTERNATIVES = 7 };

typedef struct {
    uint32_t count;
    int32_t exits[MUSTER_MOST_ALTERNATIVES];
} muster_alternatives;

typedef struct {
    const muster_scene *scene;
    muster_navigation *navigation;
    muster_necks necks;
    muster_trail **trails[MUSTER_SIZE_COUNT]; /* By size, and by goal from -1. */
    muster_alternatives *alternatives;        /* By site. */
    size_t field_bytes;
} muster_guidebook;

/* It is good until something closes or opens, or a cap or a zone changes. */
muster_guidebook *muster_guidebook_create(const muster_scene *scene, muster_navigation *navigation,
                                          uint32_t smallest, const double *caps);
void muster_guidebook_destroy(muster_guidebook *book);

/* Sets `trail` to NULL if the goal is closed, or its field is missing and there is no room. */
muster_status muster_guidebook_trail(muster_guidebook *book, uint32_t size, int32_t goal,
                                     muster_trail **trail, muster_error *error);

/* The open exits that lie nearest to this one. */
const muster_alternatives *muster_guidebook_alternatives(muster_guidebook *book, int32_t exit);

#endif
