#include "daemon/post/custody.h"

#include "base/limit.h"
#include "base/memory.h"
#include "daemon/quotas.h"
#include "proto/fields.h"

/* A serial is a rising count, followed by the slot of its copy. */
enum { SLOT_BITS = 24, SLOT_MASK = (1 << SLOT_BITS) - 1 };

/* Copies come and go by the thousand, which is more than malloc keeps at hand. */
enum { MOST_SPARES = 4096, LARGEST_SPARE_BYTES = 256 };

/* What a failure would have to say. */
enum { RECEIVER, SENDER, PROTOCOL, CONVERSATION_ID, REPLY_WITH, TEXTS };

typedef struct muster_copy {
    struct muster_copy *older, *newer; /* In its inbox. */
    muster_inbox *inbox;
    muster_connection *to;
    muster_peer from;
    uint64_t serial;
    ProtobufCBinaryData held;
    uint32_t bytes; /* That it is charged for, besides those held. */
    Muster__Performative performative;
    uint32_t receiver_size;
    bool wants_receipt; /* Once it is taken, as another platform's mailbox then has it. */
    char texts[];       /* One after another. */
} copy;

struct muster_custody {
    muster_origin home;
    muster_connections *connections;
    MUSTER_ARRAY(copy *) slots;
    MUSTER_ARRAY(uint32_t) free_slots;
    MUSTER_ARRAY(copy *) spares;
    uint64_t entered, taken, returned;
    size_t bytes;
};

muster_custody *muster_custody_create(const muster_origin *home, muster_connections *connections)
{
    muster_custody custody = {.home = *home, .connections = connections};
    return muster_copy(&custody, 1, sizeof custody);
}

void muster_custody_destroy(muster_custody *custody)
{
    assert(custody->bytes == 0);
    for (size_t i = 0; i < custody->spares.count; i++)
        free(custody->spares.items[i]);
    free(custody->spares.items);
    free(custody->slots.items);
    free(custody->free_slots.items);
    free(custody);
}

muster_custody_tally muster_custody_count(const muster_custody *custody)
{
    return (muster_custody_tally){custody->slots.count - custody->free_slots.count, custody->taken,
                                  custody->returned};
}

static void charge(muster_custody *custody, const copy *entry, size_t bytes)
{
    entry->inbox->bytes += (uint32_t)bytes;
    entry->to->owed_bytes += bytes;
    custody->bytes += bytes;
}

static void refund(muster_custody *custody, const copy *entry, size_t bytes)
{
    entry->inbox->bytes -= (uint32_t)bytes;
    entry->to->owed_bytes -= bytes;
    custody->bytes -= bytes;
}

/* ---- Entering ---- */

static muster_status check_room(const muster_custody *custody, const muster_delivery *delivery,
                                muster_error *error)
{
    const muster_connection *to = delivery->to;
    const char *name = delivery->receiver;
    if (to->closed)
        return muster_fail(error, MUSTER_NOT_FOUND, "agent '%s' is gone: its client has left",
                           name);
    /* The gateway bounds each platform's queue itself, so that a dead one holds up no other. */
    const uint64_t full_bytes = muster_limit(MUSTER_LIMIT_MAILBOX_MIB) << 20;
    const bool is_heavy = delivery->inbox->bytes > full_bytes;
    if (!to->def.is_gateway &&
        (is_heavy || delivery->inbox->count >= muster_limit(MUSTER_LIMIT_MAILBOX_MESSAGES)))
        return muster_fail(
            error, MUSTER_REFUSED,
            "the mailbox of '%s' is full, at %s; send again once it has taken its mail", name,
            muster_limit_named(is_heavy ? MUSTER_LIMIT_MAILBOX_MIB : MUSTER_LIMIT_MAILBOX_MESSAGES)
                .text);
    if (to->owed_bytes > MUSTER_MAX_OWED_MAILBOXES * full_bytes ||
        custody->bytes > MUSTER_MAX_CUSTODY_MAILBOXES * full_bytes ||
        custody->slots.count - custody->free_slots.count == SLOT_MASK ||
        to->backlog.bytes[MUSTER_CARGO_MAIL] > MUSTER_MAX_BACKLOG_BYTES)
        return muster_fail(
            error, MUSTER_REFUSED,
            "the way to '%s' is full of mail that nobody has taken; send again later", name);
    return MUSTER_OK;
}

static copy *create_copy(muster_custody *custody, const muster_delivery *delivery)
{
    const Muster__Message *message = delivery->message;
    const char *texts[TEXTS] = {
        [RECEIVER] = delivery->receiver,    [SENDER] = message->sender->name,
        [PROTOCOL] = message->protocol,     [CONVERSATION_ID] = message->conversation_id,
        [REPLY_WITH] = message->reply_with,
    };
    size_t sizes[TEXTS], bytes = sizeof(copy);
    for (int i = 0; i < TEXTS; i++)
        bytes += sizes[i] = *texts[i] ? strlen(texts[i]) + 1 : 1;

    copy *entry = custody->spares.count ? custody->spares.items[--custody->spares.count] : NULL;
    if (!entry || entry->bytes != bytes)
        entry = muster_resize(entry, bytes, 1);
    *entry = (copy){
        .inbox = delivery->inbox,
        .to = delivery->to,
        .from = delivery->from,
        .bytes = (uint32_t)bytes,
        .performative = message->performative,
        .receiver_size = (uint32_t)(sizes[RECEIVER] - 1),
        .wants_receipt = message->receipt && delivery->to->def.is_gateway,
    };
    char *out = entry->texts;
    for (int i = 0; i < TEXTS; out += sizes[i++]) {
        *out = '\0';
        if (sizes[i] > 1) /* Most are empty. */
            memcpy(out, texts[i], sizes[i]);
    }
    return entry;
}

static void file(muster_custody *custody, copy *entry)
{
    if (custody->free_slots.count == 0) {
        MUSTER_PUSH(custody->free_slots, (uint32_t)custody->slots.count);
        MUSTER_PUSH(custody->slots, NULL);
    }
    uint32_t slot = custody->free_slots.items[--custody->free_slots.count];
    custody->slots.items[slot] = entry;
    custody->entered = custody->entered % (UINT64_MAX >> SLOT_BITS) + 1;
    entry->serial = custody->entered << SLOT_BITS | slot;

    muster_inbox *inbox = entry->inbox;
    entry->older = inbox->last;
    *(inbox->last ? &inbox->last->newer : &inbox->first) = entry;
    inbox->last = entry;
    inbox->count++;
    charge(custody, entry, entry->bytes);
}

static void send_copy(muster_custody *custody, const copy *entry, ProtobufCBinaryData packed)
{
    const char *receiver = entry->texts;
    size_t name_size = entry->receiver_size;
    size_t size = packed.len + muster_wire_size(MUSTER_FIELD_DELIVERED_TO, name_size) + name_size +
                  muster_wire_size(MUSTER_FIELD_SERIAL, entry->serial);
    uint8_t *out = muster_connections_extend(custody->connections, entry->to, MUSTER_CARGO_MAIL,
                                             muster_wire_size(MUSTER_FIELD_MESSAGES, size) + size);
    out = muster_wire_write_head(out, MUSTER_FIELD_MESSAGES, size);
    out = mempcpy(out, packed.data, packed.len);
    out = muster_wire_write_head(out, MUSTER_FIELD_DELIVERED_TO, name_size);
    out = mempcpy(out, receiver, name_size);
    muster_wire_write_number(out, MUSTER_FIELD_SERIAL, entry->serial);
}

muster_status muster_custody_enter(muster_custody *custody, const muster_delivery *delivery,
                                   muster_error *error)
{
    MUSTER_TRY(check_room(custody, delivery, error));
    copy *entry = create_copy(custody, delivery);
    file(custody, entry);
    ProtobufCBinaryData packed = delivery->packed;
    if (delivery->hold) {
        entry->held = (ProtobufCBinaryData){packed.len, muster_copy(packed.data, packed.len, 1)};
        charge(custody, entry, packed.len);
    } else {
        send_copy(custody, entry, packed);
    }
    return MUSTER_OK;
}

static void drop_held(muster_custody *custody, copy *entry)
{
    refund(custody, entry, entry->held.len);
    free(entry->held.data);
    entry->held = (ProtobufCBinaryData){0};
}

void muster_custody_release(muster_custody *custody, muster_inbox *inbox)
{
    for (copy *entry = inbox->first; entry; entry = entry->newer) {
        if (entry->held.data && !entry->to->closed) {
            send_copy(custody, entry, entry->held);
            drop_held(custody, entry);
        }
    }
}

/* ---- Settling ---- */

static void strike(muster_custody *custody, copy *entry)
{
    muster_inbox *inbox = entry->inbox;
    *(entry->older ? &entry->older->newer : &inbox->first) = entry->newer;
    *(entry->newer ? &entry->newer->older : &inbox->last) = entry->older;
    inbox->count--;
    if (entry->held.data)
        drop_held(custody, entry);
    refund(custody, entry, entry->bytes);

    uint32_t slot = entry->serial & SLOT_MASK;
    custody->slots.items[slot] = NULL;
    MUSTER_PUSH(custody->free_slots, slot);
    if (custody->spares.count < MOST_SPARES && entry->bytes <= LARGEST_SPARE_BYTES)
        MUSTER_PUSH(custody->spares, entry);
    else
        free(entry);
}

static muster_letter recall(const muster_custody *custody, copy *entry)
{
    char *texts[TEXTS] = {entry->texts};
    for (int i = 1; i < TEXTS; i++)
        texts[i] = strchr(texts[i - 1], '\0') + 1;
    muster_letter letter = muster_letter_blank(&custody->home, entry->from);
    letter.performative = entry->performative;
    letter.receiver = texts[RECEIVER];
    letter.sender = texts[SENDER];
    letter.protocol = texts[PROTOCOL];
    letter.conversation_id = texts[CONVERSATION_ID];
    letter.reply_with = texts[REPLY_WITH];
    letter.wants_receipt = entry->wants_receipt;
    return letter;
}

static void bounce(muster_custody *custody, copy *entry, muster_status status, const char *cause)
{
    muster_letter letter = recall(custody, entry);
    muster_error error;
    muster_error_write(&error, (muster_source){0}, "the message was not taken by '%s': %s",
                       letter.receiver, cause);
    muster_letter_bounce(&letter, status, &error);
    custody->returned++;
}

void muster_custody_settle(muster_custody *custody, const muster_connection *by, uint64_t serial,
                           const char *reason)
{
    uint32_t slot = serial & SLOT_MASK;
    copy *entry = slot < custody->slots.count ? custody->slots.items[slot] : NULL;
    if (!entry || entry->serial != serial || entry->to != by || entry->held.data)
        return;
    if (reason) {
        bounce(custody, entry, MUSTER_FAILED, reason);
    } else if (entry->wants_receipt) {
        muster_letter letter = recall(custody, entry);
        muster_letter_confirm(&letter);
    }
    custody->taken += !reason;
    strike(custody, entry);
}

void muster_custody_redirect(muster_custody *custody, muster_inbox *inbox, muster_connection *to)
{
    for (copy *entry = inbox->first, *next; entry; entry = next) {
        next = entry->newer;
        if (entry->held.data) {
            refund(custody, entry, entry->bytes + entry->held.len);
            entry->to = to;
            charge(custody, entry, entry->bytes + entry->held.len);
            continue;
        }
        muster_letter letter = recall(custody, entry);
        muster_error error;
        muster_status status = muster_fail(
            &error, MUSTER_UNAVAILABLE,
            "the message may or may not have been taken by '%s': its link to the daemon broke",
            letter.receiver);
        muster_letter_bounce(&letter, status, &error);
        strike(custody, entry);
    }
}

void muster_custody_return(muster_custody *custody, muster_inbox *inbox, muster_status status,
                           const char *cause)
{
    for (copy *entry = inbox->first, *next; entry; entry = next) {
        next = entry->newer;
        bounce(custody, entry, status, cause);
        strike(custody, entry);
    }
}
