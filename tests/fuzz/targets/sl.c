/* Content in SL: as an order to the AMS or the DF, and as a bounce. Orders are fit for the bus,
 * answers are well formed, and an entry comes back from the writer. */
#include <string.h>

#include "proto/fipa/sl/bounce.h"
#include "proto/fipa/sl/order.h"
#include "proto/wire.h"
#include "tests/fuzz/messages.h"

/* Empties the buffer. NULL if the answer, which wraps what was asked, is thereby nested too deeply.
 */
static const muster_term *read_back(muster_buffer *out, muster_arena *arena)
{
    size_t size = out->count;
    const char *text = muster_buffer_settle(out, arena);
    muster_term *term;
    muster_error error;
    if (muster_term_read(text, size, MUSTER_COUNT_EITHER, arena, &term, &error) != MUSTER_OK) {
        EXPECT_OF(text, strstr(error.message, "nested too deeply"));
        return NULL;
    }
    EXPECT_OF(text, muster_term_text(term, arena));
    return term;
}

static void write_entry(Muster__Entry *entry, muster_arena *arena)
{
    entry->lease_s = 0; /* It counts from now, and so changes. */
    entry->expires_ms = 0;
    muster_buffer out = {0};
    muster_entry_write(&out, entry, &fuzz_home);
    const char *written = muster_piece_text(arena, out.items);

    muster_exception exception;
    muster_sl_reader in = {MUSTER_TO_STORE, arena, &exception};
    Muster__Entry *again;
    EXPECT_OF(written, muster_entry_read(&in, read_back(&out, arena), &again));
    entry->agent = muster_agent_id_abroad(entry->agent, &fuzz_home, arena);
    respell_agent_as_written(entry->agent, arena);
    expect_same(&entry->base, &again->base, written, arena);
}

static void answer(const muster_order *order, muster_arena *arena)
{
    const Muster__Request *request = &order->request;
    muster_buffer out = {0}, results = {0};
    if (request->action_case == MUSTER__REQUEST__ACTION_REGISTER_ENTRY) {
        Muster__Entry granted = *request->register_entry;
        granted.expires_ms = 1;
        muster_order_write_done(&out, order, &granted, &fuzz_home);
        write_entry(request->register_entry, arena);
    } else if (order->type == MUSTER_ORDER_CHANGE) {
        muster_order_write_done(&out, order, NULL, &fuzz_home);
    } else {
        muster_order_write_agreement(&out, order);
        read_back(&out, arena);
        muster_buffer_add(&results, " ");
        if (request->action_case == MUSTER__REQUEST__ACTION_SEARCH_AGENTS)
            muster_agent_description_write(&results, request->search_agents->like, &fuzz_home);
        muster_order_write_results(&out, order, &results);
    }
    read_back(&out, arena);
    free(results.items);
}

static bool ask(Muster__Message message, Muster__Performative act, muster_service_agent addressee,
                muster_arena *arena)
{
    message.performative = act;
    muster_order order;
    muster_exception exception;
    muster_error error;
    if (muster_order_read(&message, addressee, arena, &order, &exception, &error)) {
        expect_fit_for_the_bus(&order.request.base, arena);
        answer(&order, arena);
        return true;
    }
    muster_buffer out = {0};
    muster_exception_write(&out, &exception, order.subject);
    read_back(&out, arena);
    return false;
}

static bool bounce(Muster__Message message, muster_arena *arena)
{
    message.performative = MUSTER__PERFORMATIVE__FAILURE;
    message.sender = muster_agent_id_create(arena, "ams@away");
    MUSTER_APPEND(arena, &message, receivers, muster_agent_id_create(arena, "a@home"));
    muster_bounce_from_sl(&message, arena);
    if (strcmp(message.language, MUSTER_LANGUAGE) != 0)
        return false;
    const Muster__Reply *reply = muster_unpack(&muster__reply__descriptor, message.content.data,
                                               message.content.len, arena, NULL);
    EXPECT(reply);
    if (*reply->failure->agent) {
        muster_bounce_to_sl(&message, &fuzz_home, arena);
        muster_bounce_from_sl(&message, arena);
        EXPECT(strcmp(message.language, MUSTER_LANGUAGE) == 0);
    }
    return true;
}

bool fuzz_sl(const char *bytes, size_t size)
{
    Muster__Message message = MUSTER__MESSAGE__INIT;
    message.language = "fipa-sl";
    message.ontology = MUSTER_MANAGEMENT_ONTOLOGY;
    message.content = (ProtobufCBinaryData){size, (uint8_t *)bytes};
    muster_arena arena = {0};
    bool accepted = ask(message, MUSTER__PERFORMATIVE__REQUEST, MUSTER_ASK_AMS, &arena);
    accepted |= ask(message, MUSTER__PERFORMATIVE__REQUEST, MUSTER_ASK_DF, &arena);
    accepted |= ask(message, MUSTER__PERFORMATIVE__SUBSCRIBE, MUSTER_ASK_DF, &arena);
    accepted |= bounce(message, &arena);
    muster_arena_release(&arena);
    return accepted;
}
