#include "kernels/crowd_state.h"
#include "kernels/stairs/ghosts.h"

enum { SPARE_ROWS = 256 };

muster_status muster_crowd_create(const muster_platform *platform, muster_router router,
                                  muster_crowd **crowd, muster_error *error)
{
    muster_backend *backend;
    MUSTER_TRY(muster_backend_create(platform, &backend, error));
    *crowd = MUSTER_NEW(muster_crowd, 1);
    (*crowd)->backend = backend;
    (*crowd)->stagehand.pool = muster_platform_pool(platform);
    (*crowd)->stagehand.scene = &(*crowd)->scene;
    (*crowd)->errands.router = router;
    (*crowd)->postroom.lives = &(*crowd)->lives;
    return MUSTER_OK;
}

void muster_crowd_destroy(muster_crowd *crowd)
{
    if (!crowd)
        return;
    crowd->backend->destroy(crowd->backend);
    muster_stagehand_release(&crowd->stagehand);
    muster_errands_release(&crowd->errands);
    free(crowd->notices.items);
    muster_lives_release(&crowd->lives);
    muster_postroom_release(&crowd->postroom);
    free(crowd->order);
    muster_lineup_release(&crowd->lineup);
    free(crowd);
}

muster_status muster_crowd_extend_scene(muster_crowd *crowd, const muster_scene *scene,
                                        muster_error *error)
{
    crowd->scene = *scene;
    return crowd->backend->set_scene(crowd->backend, scene, error);
}

muster_status muster_crowd_set_scene(muster_crowd *crowd, const muster_scene *scene,
                                     muster_error *error)
{
    crowd->changed = true;
    return muster_crowd_extend_scene(crowd, scene, error);
}

void muster_crowd_make_room(muster_crowd *crowd, uint32_t id_count)
{
    if (id_count <= crowd->lives.count && crowd->order)
        return;
    muster_lives_extend(&crowd->lives, id_count);
    crowd->order = muster_resize(crowd->order, id_count, sizeof *crowd->order);
}

static void welcome(muster_crowd *crowd, const muster_rows *rows, uint32_t first_row)
{
    crowd->lineup.is_current = false;
    muster_lives *lives = &crowd->lives;
    uint32_t id_count = lives->count;
    for (uint32_t row = first_row; row < rows->count; row++)
        if (rows->id[row] >= id_count)
            id_count = rows->id[row] + 1;
    muster_crowd_make_room(crowd, id_count);

    for (uint32_t row = first_row; row < rows->count; row++) {
        uint32_t id = rows->id[row], batch = crowd->scene.groups[rows->group[row]].batch;
        bool initiated = !muster_row_is_active(rows, row);
        rows->last_x[row] = rows->last_y[row] = NAN;
        rows->free_speed[row] = rows->speed[row];
        if (initiated)
            muster_row_halt(rows, row, MUSTER_HALTED);
        muster_lives_note(lives, id, initiated ? MUSTER_INITIATED : MUSTER_ACTIVE);
        lives->reads_mail[id] = crowd->scene.batches[batch].kind->reads_mail;
    }
}

uint32_t muster_scene_own_columns(const muster_scene *scene)
{
    uint32_t most = 0;
    for (uint32_t batch = 0; batch < scene->batch_count; batch++)
        if (scene->batches[batch].kind->column_count > most)
            most = scene->batches[batch].kind->column_count;
    return most;
}

/* So many rows, and their ghosts. */
static uint32_t room_for(const muster_crowd *crowd, uint32_t count)
{
    return count + muster_ghost_capacity(&crowd->scene, count);
}

/* A copy of those who are present, with room for more. */
static muster_rows copy_present(const muster_crowd *crowd, const muster_rows *rows, uint32_t more)
{
    muster_rows all = muster_rows_create(room_for(crowd, crowd->present + more),
                                         muster_scene_own_columns(&crowd->scene));
    all.count = 0;
    muster_rows_append(&all, rows);
    return all;
}

muster_status muster_crowd_add(muster_crowd *crowd, const muster_rows *parts, size_t part_count,
                               muster_error *error)
{
    const muster_rows *earlier;
    MUSTER_TRY(muster_crowd_rows(crowd, &earlier, error));
    uint32_t more = 0;
    for (size_t part = 0; part < part_count; part++)
        more += parts[part].count;
    muster_rows all = copy_present(crowd, earlier, more);
    for (size_t part = 0; part < part_count; part++)
        muster_rows_append(&all, &parts[part]);
    welcome(crowd, &all, crowd->present);
    crowd->present = all.count;
    crowd->changed = true;
    return crowd->backend->set_rows(crowd->backend, all, error);
}

void muster_crowd_expect(muster_crowd *crowd, uint32_t first_id, uint32_t count,
                         const muster_kind *kind)
{
    muster_crowd_make_room(crowd, first_id + count);
    for (uint32_t id = first_id; id < first_id + count; id++) {
        muster_lives_note(&crowd->lives, id, MUSTER_INITIATED);
        muster_lives_set_to_come(&crowd->lives, id, true);
        crowd->lives.reads_mail[id] = kind->reads_mail;
    }
}

muster_status muster_crowd_let_in(muster_crowd *crowd, const muster_rows *rows, muster_error *error)
{
    muster_backend *backend = crowd->backend;
    const muster_rows *earlier;
    MUSTER_TRY(muster_crowd_rows(crowd, &earlier, error));
    if (room_for(crowd, earlier->count + rows->count) > earlier->stride ||
        earlier->columns < MUSTER_COMMON_COLUMNS + muster_scene_own_columns(&crowd->scene)) {
        const uint32_t room = rows->count + crowd->present / 8 + SPARE_ROWS;
        MUSTER_TRY(backend->set_rows(backend, copy_present(crowd, earlier, room), error));
    }
    for (uint32_t row = 0; row < rows->count; row++) {
        if (rows->activity[row] == MUSTER_GONE)
            continue;
        const muster_rows one = muster_rows_view(rows->words + row, rows->stride, rows->columns, 1);
        one.activity[0] = MUSTER_HALTED;
        welcome(crowd, &one, 0);
        muster_lives_set_to_come(&crowd->lives, one.id[0], false);
        muster_crowd_move(crowd, one.id[0], MUSTER_INVOKE);
        crowd->present++;
    }
    return backend->add_rows(backend, rows, error);
}

muster_status muster_crowd_edit(muster_crowd *crowd, muster_row_editor *edit, void *context,
                                muster_error *error)
{
    const muster_rows *earlier;
    MUSTER_TRY(muster_crowd_rows(crowd, &earlier, error));
    muster_rows all = copy_present(crowd, earlier, 0);
    for (uint32_t row = 0; row < all.count; row++)
        edit(context, &all, row);
    crowd->lineup.is_current = false;
    crowd->changed = true;
    return crowd->backend->set_rows(crowd->backend, all, error);
}

uint32_t muster_crowd_count(const muster_crowd *crowd)
{
    return crowd->present;
}

const muster_lives *muster_crowd_lives(const muster_crowd *crowd)
{
    return &crowd->lives;
}

muster_postroom *muster_crowd_postroom(muster_crowd *crowd)
{
    return &crowd->postroom;
}

bool muster_crowd_move(muster_crowd *crowd, uint32_t id, muster_transition transition)
{
    const bool has_row = !crowd->lives.is_to_come[id];
    if (!muster_lives_move(&crowd->lives, id, transition))
        return false;
    crowd->present -= has_row && transition == MUSTER_DESTROY;
    crowd->lineup.is_current &= transition != MUSTER_DESTROY;
    muster_postroom_notice(&crowd->postroom, id);
    return true;
}

muster_status muster_crowd_rows(muster_crowd *crowd, const muster_rows **rows, muster_error *error)
{
    MUSTER_TRY(crowd->backend->get_rows(crowd->backend, rows, error));
    muster_lives_strike_off(&crowd->lives, *rows);
    return MUSTER_OK;
}

muster_status muster_crowd_hash(muster_crowd *crowd, uint64_t *hash, muster_error *error)
{
    const muster_rows *rows;
    MUSTER_TRY(muster_crowd_rows(crowd, &rows, error));
    *hash = muster_postroom_hash(&crowd->postroom, muster_rows_hash(rows));
    for (uint32_t id = 0; id < crowd->lives.count; id++)
        *hash = muster_hash_mix(*hash, crowd->lives.states[id]);
    return MUSTER_OK;
}

muster_status muster_crowd_roll_call(muster_crowd *crowd, const muster_rows **rows,
                                     const uint32_t **order, uint32_t *count, muster_error *error)
{
    MUSTER_TRY(muster_crowd_rows(crowd, rows, error));
    const muster_rows *all = *rows;
    uint32_t *row_of = crowd->order, present = 0;
    for (uint32_t id = 0; id < crowd->lives.count; id++)
        row_of[id] = UINT32_MAX;
    for (uint32_t row = 0; row < all->count; row++)
        if (all->activity[row] != MUSTER_GONE)
            row_of[all->id[row]] = row;
    for (uint32_t id = 0; id < crowd->lives.count; id++)
        if (row_of[id] != UINT32_MAX)
            row_of[present++] = row_of[id];
    *order = row_of;
    *count = present;
    return MUSTER_OK;
}

bool muster_crowd_begin_frame(muster_crowd *crowd)
{
    muster_backend *backend = crowd->backend;
    const bool rows_know_all = crowd->lives.end == 0;
    return backend->begin_frame && !crowd->lineup.is_current && crowd->present > 0 &&
           rows_know_all && backend->begin_frame(backend, crowd->lives.count);
}

muster_status muster_crowd_collect_frame(muster_crowd *crowd, const muster_lineup **lineup,
                                         muster_error *error)
{
    muster_scatter scatter;
    MUSTER_TRY(crowd->backend->collect_frame(crowd->backend, &scatter, error));
    muster_lineup_close_up(&crowd->lineup, scatter, crowd->stagehand.pool);
    *lineup = &crowd->lineup;
    return MUSTER_OK;
}

muster_status muster_crowd_line_up(muster_crowd *crowd, const muster_lineup **lineup,
                                   muster_error *error)
{
    if (muster_crowd_begin_frame(crowd)) {
        MUSTER_TRY(muster_crowd_collect_frame(crowd, lineup, error));
    } else if (!crowd->lineup.is_current) {
        const muster_rows *rows;
        MUSTER_TRY(muster_crowd_rows(crowd, &rows, error));
        muster_lineup_form(&crowd->lineup, rows, crowd->lives.count, crowd->stagehand.pool);
    }
    crowd->lineup.is_current = true;
    *lineup = &crowd->lineup;
    return MUSTER_OK;
}

static muster_status run_serial_stages(muster_crowd *crowd, muster_orders *orders,
                                       muster_error *error)
{
    if (muster_stagehand_is_needed(&crowd->stagehand)) {
        const muster_rows *rows;
        const uint32_t *order;
        uint32_t count;
        MUSTER_TRY(muster_crowd_roll_call(crowd, &rows, &order, &count, error));
        muster_stagehand_list(&crowd->stagehand, &crowd->lives, orders->routes, rows, order, count);
    }
    return muster_stagehand_run(&crowd->stagehand, orders, error);
}

static int by_agent(const void *a, const void *b)
{
    const muster_report *first = a, *second = b;
    if (first->id != second->id)
        return first->id < second->id ? -1 : 1;
    if (first->type != second->type)
        return first->type < second->type ? -1 : 1;
    return (first->site > second->site) - (first->site < second->site);
}

static int by_addressee(const void *a, const void *b)
{
    const muster_notice *first = a, *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

static muster_status gather_notices(muster_crowd *crowd, muster_orders *orders, muster_error *error)
{
    muster_notice_list *notices = &crowd->notices;
    notices->count = 0;
    for (uint32_t i = 0; i < orders->notice_count; i++)
        MUSTER_PUSH(*notices, orders->notices[i]);
    MUSTER_TRY(muster_errands_answer(&crowd->errands, &crowd->scene, orders, notices, error));
    if (notices->count > 1)
        qsort(notices->items, notices->count, sizeof *notices->items, by_addressee);
    orders->notices = notices->items;
    orders->notice_count = (uint32_t)notices->count;
    return MUSTER_OK;
}

static bool has_senders(const muster_scene *scene)
{
    bool found = false;
    for (uint32_t batch = 0; batch < scene->batch_count; batch++)
        found |= scene->batches[batch].kind->sends_mail;
    return found;
}

static muster_status advance(muster_crowd *crowd, muster_orders *orders, muster_outcome *outcome,
                             muster_error *error)
{
    orders->replan |= crowd->changed;
    crowd->changed = false;
    MUSTER_TRY(gather_notices(crowd, orders, error));
    MUSTER_TRY(run_serial_stages(crowd, orders, error));
    muster_lives_hand_over(&crowd->lives, orders);
    MUSTER_TRY(crowd->backend->step(crowd->backend, orders, crowd->present, outcome, error));
    if (outcome->tally.reports > muster_report_capacity(crowd->present))
        return muster_fail(error, MUSTER_FAILED,
                           "too many door passages in one step; remove doors that lie on top of "
                           "each other");
    if (outcome->tally.ghosts > muster_ghost_capacity(&crowd->scene, crowd->present))
        return muster_fail(error, MUSTER_FAILED,
                           "too many people see into too many stairs at once; shorten their kind's "
                           "range, or move the stairs apart");

    outcome->tally.gains |= crowd->stagehand.gained;
    qsort(outcome->reports, outcome->tally.reports, sizeof *outcome->reports, by_agent);
    for (uint32_t i = 0; i < outcome->tally.reports; i++) {
        crowd->present -= outcome->reports[i].type == MUSTER_REPORT_FINISHED;
        muster_lives_hear(&crowd->lives, &outcome->reports[i]);
        muster_errands_hear(&crowd->errands, &outcome->reports[i], orders->number);
    }
    return MUSTER_OK;
}

muster_status muster_crowd_step(muster_crowd *crowd, muster_orders orders, muster_outcome *outcome,
                                muster_error *error)
{
    *outcome = (muster_outcome){0};
    crowd->lineup.is_current = false;
    muster_postroom_deal(&crowd->postroom, has_senders(&crowd->scene) ? crowd->present : 0,
                         &orders);
    if (crowd->present > 0)
        MUSTER_TRY(advance(crowd, &orders, outcome, error));
    float extent = 1.0f + muster_length(muster_sub(crowd->scene.high, crowd->scene.low));
    return muster_postroom_collect(&crowd->postroom, &orders, outcome, crowd->present, extent,
                                   error);
}
