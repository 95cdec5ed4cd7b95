#include "kernels/routes/errands.h"

#include "kernels/kind/descriptor.h"

void muster_errands_release(muster_errands *errands)
{
    free(errands->pending.items);
    free(errands->found.items);
    muster_book_release(&errands->book);
}

void muster_errands_hear(muster_errands *errands, const muster_report *report, uint32_t tick)
{
    if (report->type == MUSTER_REPORT_ROUTE)
        MUSTER_PUSH(errands->pending, (muster_errand){report->id,
                                                      (uint32_t)report->site,
                                                      tick + MUSTER_ROUTE_DELAY,
                                                      report->from,
                                                      report->to,
                                                      report->radius,
                                                      {0, 0}});
    if (report->type == MUSTER_REPORT_FINISHED && report->id < errands->book.pages.count)
        muster_book_write(&errands->book, report->id, NULL, 0);
}

static muster_notice answer_to(muster_errands *errands, const muster_errand *errand, bool seeks)
{
    const uint32_t count = errand->answer.count;
    const muster_route_point *route = count ? &errands->found.items[errand->answer.first] : NULL;
    muster_page page = {0, 0};
    if (seeks)
        page = muster_book_write(&errands->book, errand->id, route, count);
    if (count == 0)
        return (muster_notice){
            .id = errand->id, .activity = MUSTER_NO_ROUTE, .site = -1, .aim = errand->from};

    /* One who asks again from a corner must not be sent to the same one. */
    uint32_t next = 1;
    while (!seeks && next < count - 1 &&
           muster_length(muster_sub(route[next].position, errand->from)) < 2 * MUSTER_CORNER_GAP_M)
        next++;
    return (muster_notice){.id = errand->id,
                           .activity = next < count - 1 ? MUSTER_TO_CORNER : MUSTER_TO_TARGET,
                           .site = -1,
                           .aim = route[next].position,
                           .route_first = page.first,
                           .route_size = page.count};
}

muster_status muster_errands_answer(muster_errands *errands, const muster_scene *scene,
                                    muster_orders *orders, muster_notice_list *notices,
                                    muster_error *error)
{
    muster_errand *pending = errands->pending.items;
    size_t due = 0;
    while (due < errands->pending.count && pending[due].due <= orders->number)
        due++;
    if (due > 0) {
        errands->found.count = 0;
        MUSTER_TRY(
            errands->router.find(errands->router.context, pending, due, &errands->found, error));
        for (size_t i = 0; i < due; i++) {
            const muster_kind *kind = scene->batches[scene->groups[pending[i].group].batch].kind;
            MUSTER_PUSH(*notices, answer_to(errands, &pending[i], kind->seeks));
        }
        errands->pending.count -= due;
        memmove(pending, pending + due, errands->pending.count * sizeof *pending);
    }
    muster_book_hand_over(&errands->book, orders);
    return MUSTER_OK;
}
