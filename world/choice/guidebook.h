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
    const muster_necks *necks;
    muster_trail **trails[MUSTER_SIZE_COUNT]; /* By size, and by goal from -1. */
    muster_alternatives *alternatives;        /* By site. */
    size_t field_bytes;
} muster_guidebook;

/* It is good until something closes or opens, or a cap or a zone changes. It renews the necks, and
 * keeps them until it is destroyed. */
muster_guidebook *muster_guidebook_create(const muster_scene *scene, muster_navigation *navigation,
                                          uint32_t smallest, const double *caps,
                                          muster_necks *necks);
void muster_guidebook_destroy(muster_guidebook *book);

/* NULL unless it has been prepared, which a closed goal's never is, nor one whose field is missing
 * and has no room. */
static inline muster_trail *muster_guidebook_trail(const muster_guidebook *book, uint32_t size,
                                                   int32_t goal)
{
    return book->trails[size] ? book->trails[size][goal + 1] : NULL;
}

muster_status muster_guidebook_lay_trail(muster_guidebook *book, uint32_t size, int32_t goal,
                                         muster_error *error);

/* Lays a trail if it is missing. It may build fields. */
static inline muster_status muster_guidebook_prepare(muster_guidebook *book, uint32_t size,
                                                     int32_t goal, muster_error *error)
{
    return muster_guidebook_trail(book, size, goal)
               ? MUSTER_OK
               : muster_guidebook_lay_trail(book, size, goal, error);
}

/* The open exits that lie nearest to this one. */
const muster_alternatives *muster_guidebook_alternatives(muster_guidebook *book, int32_t exit);

#endif
