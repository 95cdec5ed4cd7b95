#include "world/choice/guidebook.h"

static const size_t MOST_FIELD_BYTES = (size_t)256 << 20;

static size_t bytes_of(const muster_field *field)
{
    return field->window_count * sizeof *field->windows +
           field->waypoint_count * sizeof *field->waypoints;
}

muster_guidebook *muster_guidebook_create(const muster_scene *scene, muster_navigation *navigation,
                                          uint32_t smallest, const double *caps,
                                          muster_necks *necks)
{
    muster_guidebook *book = MUSTER_NEW(muster_guidebook, 1);
    book->scene = scene;
    book->navigation = navigation;
    book->alternatives = MUSTER_NEW(muster_alternatives, scene->site_count);
    while (smallest + 1 < MUSTER_SIZE_COUNT && !navigation->meshes[smallest].triangles)
        smallest++;
    muster_necks_renew(necks, scene, navigation, smallest, caps);
    book->necks = necks;
    for (uint32_t slot = 0; slot < muster_field_slot(scene->site_count, MUSTER_SIZE_COUNT, -1);
         slot++)
        book->field_bytes += bytes_of(&navigation->fields[slot]);
    return book;
}

void muster_guidebook_destroy(muster_guidebook *book)
{
    if (!book)
        return;
    for (uint32_t size = 0; size < MUSTER_SIZE_COUNT; size++) {
        for (uint32_t i = 0; book->trails[size] && i <= book->scene->site_count; i++)
            muster_trail_destroy(book->trails[size][i]);
        free(book->trails[size]);
    }
    free(book->alternatives);
    free(book);
}

muster_status muster_guidebook_lay_trail(muster_guidebook *book, uint32_t size, int32_t goal,
                                         muster_error *error)
{
    if (goal >= 0 && book->scene->sites[goal].closed)
        return MUSTER_OK;
    const uint32_t site_count = book->scene->site_count;
    const muster_field *field =
        &book->navigation->fields[muster_field_slot(site_count, size, goal)];
    if (!field->starts && book->field_bytes < MOST_FIELD_BYTES) {
        MUSTER_TRY(muster_navigation_prepare(book->navigation, size, goal, error));
        book->field_bytes += bytes_of(field);
    }
    if (!book->trails[size])
        book->trails[size] = MUSTER_NEW(muster_trail *, site_count + 1);
    if (field->starts)
        book->trails[size][goal + 1] = muster_trail_create((muster_trail){
            book->scene, book->necks, &book->navigation->meshes[size], field, .goal = goal});
    return MUSTER_OK;
}

static float apart(const muster_guidebook *book, int32_t exit, int32_t other)
{
    const muster_neck *necks = book->necks->all.items;
    return muster_length(muster_sub(necks[exit].middle, necks[other].middle));
}

const muster_alternatives *muster_guidebook_alternatives(muster_guidebook *book, int32_t exit)
{
    muster_alternatives *found = &book->alternatives[exit];
    if (found->count > 0)
        return found;
    for (int32_t other = 0; other < (int32_t)book->scene->site_count; other++) {
        const muster_scene_site *site = &book->scene->sites[other];
        if (other == exit || !site->is_exit || site->closed)
            continue;
        uint32_t slot = found->count;
        found->count += found->count < MUSTER_MOST_ALTERNATIVES;
        for (; slot > 0 && apart(book, exit, other) < apart(book, exit, found->exits[slot - 1]);
             slot--)
            if (slot < MUSTER_MOST_ALTERNATIVES)
                found->exits[slot] = found->exits[slot - 1];
        if (slot < MUSTER_MOST_ALTERNATIVES)
            found->exits[slot] = other;
    }
    return found;
}
