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

static void remove_rows(uint32_t *column, size_t count, const muster_numbers *left)
{
    for (size_t i = 0; i < left->count; i++) {
        size_t from = left->items[i] + (size_t)1;
        size_t end = i + 1 < left->count ? left->items[i + 1] : count;
        memmove(column + from - i - 1, column + from, (end - from) * sizeof *column);
    }
}

/* `count` includes the new rows, which are zeroed. */
static void insert_rows(uint32_t *column, size_t count, const muster_numbers *came)
{
    for (size_t i = came->count, end = count; i-- > 0; end = came->items[i]) {
        const size_t row = came->items[i];
        if (row + 1 < end)
            memmove(column + row + 1, column + row - i, (end - row - 1) * sizeof *column);
        column[row] = 0;
    }
}

/* Merges from the back, where newcomers nearly always belong. */
bool muster_predictor_begin(muster_predictor *predictor)
{
    uint32_t *id = predictor->id.items, *came = predictor->came.items;
    remove_rows(id, predictor->count, &predictor->left);
    predictor->count -= predictor->left.count;
    for (size_t i = predictor->came.count, unmoved = predictor->count; i-- > 0;) {
        for (; unmoved > 0 && id[unmoved - 1] > came[i]; unmoved--)
            id[unmoved + i] = id[unmoved - 1];
        if (unmoved > 0 && id[unmoved - 1] == came[i])
            return false;
        id[unmoved + i] = came[i];
        came[i] = (uint32_t)(unmoved + i);
    }
    predictor->count += predictor->came.count;
    return true;
}

void muster_predictor_begin_axis(const muster_predictor *predictor, int axis)
{
    const size_t count_before = predictor->count - predictor->came.count + predictor->left.count;
    uint32_t *columns[] = {predictor->position[axis].items, predictor->move[axis].items};
    for (int i = 0; i < 2; i++) {
        remove_rows(columns[i], count_before, &predictor->left);
        insert_rows(columns[i], predictor->count, &predictor->came);
    }
}

/* Appearing is not a move that anyone repeats. */
void muster_predictor_end_axis(const muster_predictor *predictor, int axis)
{
    for (size_t i = 0; i < predictor->came.count; i++)
        predictor->move[axis].items[predictor->came.items[i]] = 0;
}

void muster_predictor_release(muster_predictor *predictor)
{
    muster_numbers *lists[] = {LISTS(predictor), NULL};
    for (muster_numbers **list = lists; *list; list++)
        free((*list)->items);
}
