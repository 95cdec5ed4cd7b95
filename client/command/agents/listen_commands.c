/* agent listen and sniff: messages as they come. */
#include "client/command/agents/show_message.h"
#include "client/command/commands.h"
#include "client/command/output.h"
#include "client/command/signals.h"
#include "client/results/text.h"

static bool wants_more(const invocation *call, uint64_t shown)
{
    return (!call->given.messages || shown < call->given.messages) && !output_is_abandoned();
}

/* A signal is the usual way to end these commands, and needs no complaint. */
static muster_status unless_signalled(muster_status status)
{
    return status == MUSTER_INTERRUPTED && signals_received() ? MUSTER_OK : status;
}

static muster_status hear_of_state(const muster_notice *notice, muster_error *error)
{
    if (notice->state == MUSTER_REMOVED)
        return muster_fail(
            error, MUSTER_NOT_FOUND,
            "agent '%s' was killed, or its lease ran out while this command was frozen",
            notice->agent);
    output_text(stderr, "muster: %s is now %s\n", notice->agent,
                muster_life_state_name(notice->state));
    return MUSTER_OK;
}

static muster_status print_mail(invocation *call, muster_error *error)
{
    muster_status status = MUSTER_OK;
    for (uint64_t shown = 0; status == MUSTER_OK && wants_more(call, shown);) {
        const muster_message *message = NULL;
        status = muster_receive(call->client, NULL, LOOK_AT_READER_S, &message, error);
        if (status == MUSTER_TIMEOUT) {
            status = MUSTER_OK;
        } else if (message && message->notice && message->notice->state) {
            status = hear_of_state(message->notice, error);
        } else if (message && message->notice && strcmp(message->protocol, "muster-link") == 0) {
            output_text(stderr, "muster: %s\n", message->notice->reason);
        } else if (message) {
            status = show_message(message, 0, call->json, error);
            shown++;
        }
        muster_free(message);
    }
    return status;
}

muster_status command_agent_listen(invocation *call, muster_error *error)
{
    const char *name = call->given.operands[0];
    MUSTER_TRY(muster_register_agents(call->client, &name, 1, NULL, error));
    output_text(stderr, "muster: listening as %s\n", name);
    return unless_signalled(print_mail(call, error));
}

static muster_status print_sniffed(const invocation *call, const muster_message *news,
                                   uint64_t *shown, muster_error *error)
{
    const muster_notice *notice = news ? news->notice : NULL;
    if (!notice || !notice->sniffed)
        return muster_fail(error, MUSTER_FAILED, "the daemon ended the sniffing%s%s",
                           notice ? ": " : "", notice ? notice->reason : "");
    if (notice->sniffed->missed)
        fprintf(stderr, "muster: fell behind, and missed %s messages here\n",
                text_count(notice->sniffed->missed).text);
    else if (!notice->sniffed->message)
        fputs("muster: the link to the daemon broke, so messages may be missing here\n", stderr);
    if (!notice->sniffed->message)
        return MUSTER_OK;
    ++*shown;
    return show_message(notice->sniffed->message, notice->sniffed->time_ms, call->json, error);
}

muster_status command_sniff(invocation *call, muster_error *error)
{
    const word_list *agents = &call->given.all_operands;
    muster_conversation *feed = NULL;
    MUSTER_TRY(muster_sniff(call->client, agents->items, agents->count, &feed, error));
    fputs("muster: sniffing\n", stderr);
    muster_status status = MUSTER_OK;
    for (uint64_t shown = 0; status == MUSTER_OK && wants_more(call, shown);) {
        const muster_message *news = NULL;
        status = muster_conversation_next(feed, LOOK_AT_READER_S, &news, error);
        if (status == MUSTER_OK) {
            status = print_sniffed(call, news, &shown, error);
        } else if (status == MUSTER_TIMEOUT) {
            status = MUSTER_OK;
        }
        muster_free(news);
    }
    muster_conversation_close(feed);
    return unless_signalled(status);
}
