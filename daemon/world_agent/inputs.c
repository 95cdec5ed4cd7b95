#include "daemon/world_agent/inputs.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "base/life_cycle.h"
#include "daemon/world_agent/quotas.h"

void muster_inputs_release(muster_inputs *inputs)
{
    free((void *)inputs->kept.items);
    muster_arena_release(&inputs->store.arena);
}

static char *checksum_of(ProtobufCBinaryData bytes, muster_answer *store)
{
    unsigned char sum[crypto_hash_sha256_BYTES];
    char digits[2 * sizeof sum + 1];
    crypto_hash_sha256(sum, bytes.data ? bytes.data : (const uint8_t *)"", bytes.len);
    return muster_answer_text(store, sodium_bin2hex(digits, sizeof digits, sum, sizeof sum));
}

static void keep_words(muster_inputs *inputs, Muster__Input *input, const char *bytes, size_t size)
{
    char *text;
    if (size == 0 || size > MUSTER_MAX_KEPT_TEXT_BYTES - inputs->text_bytes ||
        muster_text_decode((muster_file){"", bytes, size}, &text, NULL) != MUSTER_OK)
        return;
    inputs->text_bytes += size;
    input->text = muster_answer_text(&inputs->store, text);
    free(text);
}

/* About what an input takes without its text. */
static size_t bytes_to_list(const Muster__Document *document)
{
    enum { ENTRY_BYTES = 200 };
    size_t bytes = ENTRY_BYTES + (document ? strlen(document->shown_name) : 0);
    for (size_t i = 0; document && i < document->n_files; i++)
        bytes += ENTRY_BYTES + strlen(document->files[i]->name);
    return bytes;
}

/* NULL once there is no more room. The first always fits. */
static Muster__Input *add_input(muster_inputs *inputs, Muster__Input__Type type, double time_s,
                                const Muster__Document *document)
{
    inputs->listed_bytes += bytes_to_list(document);
    if (inputs->kept.count > 0 && inputs->listed_bytes > MUSTER_MAX_LISTED_INPUT_BYTES) {
        inputs->left_out++;
        return NULL;
    }
    Muster__Input *input = muster_answer_message(&inputs->store, &muster__input__descriptor);
    input->type = type;
    input->time_s = time_s;
    MUSTER_PUSH(inputs->kept, input);
    return input;
}

static void note_document(muster_inputs *inputs, Muster__Input__Type type, double time_s,
                          const Muster__Document *document)
{
    Muster__Input *input = add_input(inputs, type, time_s, document);
    if (!input || !document)
        return;
    muster_answer *store = &inputs->store;
    input->name = muster_answer_text(store, document->shown_name);
    input->size = document->text.len;
    input->sha256 = checksum_of(document->text, store);
    keep_words(inputs, input, (const char *)document->text.data, document->text.len);
    input->files =
        muster_answer_messages(store, &muster__input_file__descriptor, document->n_files);
    for (size_t i = 0; i < document->n_files; i++) {
        const Muster__File *sent = document->files[i];
        if (*sent->unreadable)
            continue;
        Muster__InputFile *file = input->files[input->n_files++];
        file->name = muster_answer_text(store, sent->name);
        file->size = sent->content.len;
        file->sha256 = checksum_of(sent->content, store);
    }
}

void muster_inputs_note_scenario(muster_inputs *inputs, const Muster__Document *scenario)
{
    note_document(inputs, MUSTER__INPUT__TYPE__SCENARIO, 0, scenario);
}

static void note_change(muster_inputs *inputs, double time_s, const Muster__ChangeState *order)
{
    Muster__Input *input = add_input(inputs, MUSTER__INPUT__TYPE__CHANGE, time_s, NULL);
    char words[MUSTER_MAX_BATCHED_NAME_BYTES + 32];
    snprintf(words, sizeof words, "%s %s",
             muster_transition_word((muster_transition)order->transition), order->target);
    if (input)
        keep_words(inputs, input, words, strlen(words));
}

void muster_inputs_note(muster_inputs *inputs, const Muster__Request *request,
                        const muster_world *world)
{
    const double time_s = muster_world_progress(world).time_s;
    if (request->action_case == MUSTER__REQUEST__ACTION_EVENT)
        note_document(inputs, MUSTER__INPUT__TYPE__EVENT, time_s, request->event->event);
    else if (request->action_case == MUSTER__REQUEST__ACTION_SPAWN)
        note_document(inputs, MUSTER__INPUT__TYPE__GROUP, time_s, request->spawn->group);
    else if (request->action_case == MUSTER__REQUEST__ACTION_CHANGE_STATE)
        note_change(inputs, time_s, request->change_state);
}

Muster__Description *muster_inputs_add_to(const muster_inputs *inputs,
                                          Muster__Description *description)
{
    if (description) {
        description->n_inputs = inputs->kept.count;
        description->inputs = inputs->kept.items;
        description->inputs_left_out = inputs->left_out;
    }
    return description;
}
