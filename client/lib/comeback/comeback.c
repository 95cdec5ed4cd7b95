#include "client/lib/comeback/comeback.h"

#include <math.h>
#include <poll.h>
#include <sys/random.h>

#include "base/clock.h"
#include "client/lib/client.h"
#include "client/lib/comeback/renewal.h"
#include "client/lib/dial.h"
#include "client/lib/exchange.h"

#define FIRST_PAUSE_S 0.02
#define LONGEST_PAUSE_S 0.5

void muster_set_reconnect(muster_client *client, double patience_s)
{
    client->comeback.next_patience_s = isnan(patience_s) ? 0 : patience_s;
}

muster_status comeback_arm(muster_client *client, muster_error *error)
{
    comeback *back = &client->comeback;
    /* An abstract socket is a private daemon's, and after its death anyone could take the name. */
    const bool is_private = strncmp(client->endpoint, "ipc://@", strlen("ipc://@")) == 0;
    back->patience_s = is_private ? 0 : back->next_patience_s;
    back->owes_session = back->patience_s != 0;
    return getentropy(back->session, sizeof back->session) == 0 ? MUSTER_OK
                                                                : connection_failed(error);
}

void comeback_disarm(muster_client *client)
{
    comeback *back = &client->comeback;
    if (back->is_away)
        connection_close(client);
    *back = (comeback){.next_patience_s = back->next_patience_s, .bars = back->bars};
}

/* A transient world ends with the link, and its name may then be given to another's. */
bool comeback_is_armed(const muster_client *client)
{
    return client->comeback.patience_s != 0 && !client->ledger.transient_worlds &&
           !exchange_awaits_transient_world(client);
}

/* Its senders are told that it may be lost, and may send it again. */
static bool discard_untaken(muster_client *client)
{
    letter_queue lost = {0}, *waiting = &client->responders.waiting;
    for (letter *mail = client->inbox.all.oldest, *next = NULL; mail; mail = next) {
        next = mail->links[BY_AGE].newer;
        if (mail->serial)
            letter_append(&lost, BY_AGE, inbox_remove(mail));
    }
    for (letter *mail = waiting->oldest, *next = NULL; mail; mail = next) {
        next = mail->links[BY_AGE].newer;
        if (mail->serial)
            letter_append(&lost, BY_AGE, letter_unlink(waiting, BY_AGE, mail));
    }
    const bool any = lost.oldest;
    while (lost.oldest)
        muster_free(&letter_unlink(&lost, BY_AGE, lost.oldest)->message);
    return any;
}

void comeback_begin(muster_client *client)
{
    comeback *back = &client->comeback;
    back->is_away = back->owes_session = true;
    back->end_s = connection_deadline(back->patience_s);
    back->pause_s = FIRST_PAUSE_S;
    back->attempt_s = connection_deadline(back->pause_s);
    back->owes_warning |= discard_untaken(client) || back->mail_at_stake;
    back->mail_at_stake = back->lease_ran_out = false;
    client->untold.count = 0;
    client->links++;
    renewal_note_break(client);
}

static muster_status await_turn(muster_client *client, double deadline_s, muster_error *error)
{
    for (double now_s; (now_s = muster_clock_s()) < client->comeback.attempt_s;) {
        if (now_s >= deadline_s)
            return MUSTER_TIMEOUT;
        const double nap_s = fmin(deadline_s, client->comeback.attempt_s) - now_s;
        poll(&(struct pollfd){client->interrupt, POLLIN, 0}, 1, (int)ceil(1000 * nap_s));
        MUSTER_TRY(connection_check(client, error));
    }
    return MUSTER_OK;
}

/* MUSTER_UNAVAILABLE if another attempt may do better. */
static muster_status attempt(muster_client *client, double deadline_s, muster_error *error)
{
    comeback *back = &client->comeback;
    if (!client->bus) {
        MUSTER_TRY(await_turn(client, deadline_s, error));
        back->attempt_s = muster_clock_s();
        MUSTER_TRY(dial_begin(client, error));
    }
    int event = 0;
    const double end_s = back->attempt_s + DIAL_PATIENCE_S;
    const muster_status status = dial_await(client, fmin(deadline_s, end_s), &event, error);
    if (status != MUSTER_OK && (status != MUSTER_TIMEOUT || deadline_s < end_s))
        return status;
    if (event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED)
        return MUSTER_OK;
    /* Any other hanging up may be that of a daemon, or a relay, that is not ready. */
    if (event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH)
        MUSTER_TRY(keys_judge_handshake(&client->keys, event, client->endpoint, error));
    return MUSTER_UNAVAILABLE;
}

static muster_status give_up(muster_client *client, muster_status status)
{
    connection_close(client);
    comeback_disarm(client);
    return status;
}

muster_status comeback_await(muster_client *client, double deadline_s, muster_error *error)
{
    comeback *back = &client->comeback;
    while (back->is_away) {
        if (back->bars)
            return muster_fail(error, MUSTER_UNAVAILABLE, "the link to %s has broken",
                               client->endpoint);
        muster_status status = attempt(client, deadline_s, error);
        if (status == MUSTER_TIMEOUT || status == MUSTER_INTERRUPTED)
            return status;
        if (status == MUSTER_OK) {
            back->is_away = false;
            back->bars++;
            status = renewal_send(client, error);
            back->bars--;
            if (status == MUSTER_INTERRUPTED) { /* What is half renewed starts anew. */
                connection_lose(client, NULL);
                return status;
            }
        } else if (status == MUSTER_UNAVAILABLE && back->attempt_s < back->end_s) {
            connection_close(client);
            back->pause_s = fmin(2 * back->pause_s, LONGEST_PAUSE_S);
            back->attempt_s = fmin(connection_deadline(back->pause_s), back->end_s);
        } else if (status == MUSTER_UNAVAILABLE) {
            return give_up(client, muster_fail(error, status,
                                               "lost the daemon at %s, and could not reach it "
                                               "again within %g s",
                                               client->endpoint, back->patience_s));
        }
        if (status != MUSTER_OK && status != MUSTER_UNAVAILABLE)
            return give_up(client, status);
    }
    return connection_check(client, error);
}
