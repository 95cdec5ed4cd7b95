#include "proto/chunk_format.h"

#include <stdlib.h>
#include <string.h>

#define COLUMNS(p) &(p)->id, &(p)->position[0], &(p)->position[1], &(p)->move[0], &(p)->move[1]
#define LISTS(p) COLUMNS(p), &(p)->left, &(p)->came, &(p)->surprises[0], &(p)->surprises[1]

static bool reserve(muster_numbers *numbers, size_t capacity)
{
    if (capacity < numbers->capacity)
        return true;
    uint32_t *items = reallocarray(numbers->items, capacity + 1, sizeof *items);
    if (items)
        *numbers = (muster_numbers){items, numbers->count, capacity + 1};
    return items != NULL;
}

bool muster_predictor_reserve(muster_predictor *predictor, size_t count)
{
    muster_numbers *lists[] = {LISTS(predictor), NULL};
    for (muster_numbers **list = lists; *list; list++)
        if (!reserve(*list, count))
            return false;
    return true;
}

static void move_rows(muster_predictor *predictor, size_t to, size_t from, size_t count)
{
    muster_numbers *columns[] = {COLUMNS(predictor), NULL};
    for (muster_numbers **column = columns; count > 0 && *column; column++)
        memmove((*column)->items + to, (*column)->items + from, count * sizeof(uint32_t));
}

static void remove_rows(muster_predictor *predictor)
{
    const muster_numbers *left = &predictor->left;
    for (size_t i = 0; i < left->count; i++) {
        size_t from = left->items[i] + (size_t)1;
        size_t end = i + 1 < left->count ? left->items[i + 1] : predictor->count;
        move_rows(predictor, from - i - 1, from, end - from);
    }
    predictor->count -= left->count;
}

/* Merges from the back, where newcomers nearly always belong. */
static bool insert_rows(muster_predictor *predictor)
{
    uint32_t *id = predictor->id.items, *came = predictor->came.items;
    size_t unmoved = predictor->count;
    for (size_t i = predictor->came.count; i-- > 0;) {
        size_t end = unmoved;
        while (unmoved > 0 && id[unmoved - 1] > came[i])
            unmoved--;
        if (unmoved > 0 && id[unmoved - 1] == came[i])
            return false;
        move_rows(predictor, unmoved + i + 1, unmoved, end - unmoved);

        size_t row = unmoved + i;
        id[row] = came[i];
        came[i] = (uint32_t)row;
        for (int axis = 0; axis < 2; axis++)
            predictor->position[axis].items[row] = predictor->move[axis].items[row] = 0;
    }
    predictor->count += predictor->came.count;
    return true;
}

bool muster_predictor_begin(muster_predictor *predictor)
{
    remove_rows(predictor);
    return insert_rows(predictor);
}

/* Appearing is not a move that anyone repeats. */
void muster_predictor_end(muster_predictor *predictor)
{
    for (size_t i = 0; i < predictor->came.count; i++)
        for (int axis = 0; axis < 2; axis++)
            predictor->move[axis].items[predictor->came.items[i]] = 0;
}

void muster_predictor_release(muster_predictor *predictor)
{
    muster_numbers *lists[] = {LISTS(predictor), NULL};
    for (muster_numbers **list = lists; *list; list++)
        free((*list)->items);
}
