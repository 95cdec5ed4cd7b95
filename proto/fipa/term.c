#include "proto/fipa/term.h"

#include <string.h>
#include <strings.h>

#include "base/text/utf8.h"

bool muster_term_is(const muster_term *term, const char *word)
{
    return term && term->size == strlen(word) && strcasecmp(term->text, word) == 0;
}

bool muster_term_starts(const muster_term *list, const char *word)
{
    return list && muster_term_is(list->first, word);
}

bool muster_term_is_collection(const muster_term *term)
{
    return muster_term_starts(term, "set") || muster_term_starts(term, "sequence");
}

const muster_term *muster_term_member(const muster_term *list, size_t index)
{
    const muster_term *member = list ? list->first : NULL;
    for (; member && index > 0; index--)
        member = member->next;
    return member;
}

bool muster_term_is_frame(const muster_term *term)
{
    if (!term || !term->first)
        return false;
    MUSTER_EACH_SLOT(slot, term)
    {
        bool keyword = slot->form == MUSTER_TERM_WORD && slot->text[0] == ':' && slot->size > 1;
        if (!keyword || !muster_utf8_valid(slot->text) || !slot->next)
            return false;
    }
    return true;
}

char *muster_term_text(const muster_term *term, muster_arena *arena)
{
    char *text = term->text;
    size_t size = term->size;
    if (term->form == MUSTER_TERM_LIST) {
        muster_buffer written = {0};
        muster_term_write(&written, term);
        size = written.count;
        text = muster_buffer_settle(&written, arena);
    }
    return strlen(text) == size && muster_utf8_valid(text) ? text : NULL;
}

bool muster_term_texts(const muster_term *collection, muster_arena *arena, char ***texts,
                       size_t *count)
{
    if (!muster_term_is_collection(collection))
        return false;
    for (const muster_term *member = collection->first->next; member; member = member->next) {
        char *text = member->form == MUSTER_TERM_LIST ? NULL : muster_term_text(member, arena);
        if (!text)
            return false;
        *texts = muster_piece_grow(arena, *texts, *count);
        (*texts)[(*count)++] = text;
    }
    return true;
}
