#include "kernels/stage/stagehand.h"

#include "base/headroom.h"
#include "base/pool.h"
#include "kernels/body/quest.h"
#include "kernels/space/lattice.h"

static const size_t MOST_BYTES = (size_t)2 << 30;

/* Less than this is not worth stopping a world for. */
enum { LARGE_BYTES = 16 << 20 };
enum { SHARED_SLOT = MUSTER_STAGE_SLOTS };

void muster_stagehand_release(muster_stagehand *hand)
{
    for (uint32_t batch = 0; batch < MUSTER_MAX_KINDS; batch++)
        for (uint32_t slot = 0; slot <= SHARED_SLOT; slot++)
            free(hand->blocks[batch][slot].bytes);
    free(hand->bodies.items);
}

static const muster_scene *scene_of(const muster_stage *stage)
{
    return stage->muster_hand->scene;
}

static void fail(const muster_stage *stage, const char *why)
{
    muster_stagehand *hand = stage->muster_hand;
    if (hand->status == MUSTER_OK)
        hand->status = muster_fail(hand->error, MUSTER_FAILED, "kind '%s': %s",
                                   hand->scene->batches[stage->kind].kind->name, why);
}

static void *grow(const muster_stage *stage, uint32_t slot, size_t size)
{
    muster_stage_block *blocks = stage->muster_hand->blocks[stage->kind], *block = &blocks[slot];
    if (block->bytes && size <= block->size)
        return block->bytes;
    size_t room = MOST_BYTES;
    for (uint32_t other = 0; other <= SHARED_SLOT; other++)
        room -= other == slot ? 0 : blocks[other].size;
    if (size > room) {
        fail(stage, "its stage needs over 2 GiB; use a smaller plan, larger cells or fewer groups");
        return NULL;
    }
    muster_error why;
    if (size >= LARGE_BYTES &&
        muster_headroom_check(size, (muster_source){0}, "its stage", &why) != MUSTER_OK) {
        fail(stage, why.message);
        return NULL;
    }
    char *bytes = muster_alloc(size, 1);
    if (block->bytes)
        memcpy(bytes, block->bytes, block->size);
    free(block->bytes);
    *block = (muster_stage_block){bytes, size};
    return bytes;
}

static void *memory(const muster_stage *stage, uint32_t slot, size_t size)
{
    if (slot < MUSTER_STAGE_SLOTS)
        return grow(stage, slot, size);
    fail(stage, "its stage asks for a slot of memory beyond MUSTER_STAGE_SLOTS");
    return NULL;
}

/* There is always a float, for idle lanes to read. */
static float *share(const muster_stage *stage, size_t count)
{
    count = count < 1 ? 1 : count > MOST_BYTES ? MOST_BYTES : count;
    float *shared = grow(stage, SHARED_SLOT, count * sizeof(float));
    if (shared)
        stage->muster_hand->stage.shared = shared;
    return shared;
}

static const float *params(const muster_stage *stage, uint32_t group)
{
    return scene_of(stage)->groups[group].params;
}

static const muster_vec2 *via(const muster_stage *stage, uint32_t group, uint32_t *count)
{
    *count = scene_of(stage)->groups[group].via_count;
    return scene_of(stage)->groups[group].via;
}

static muster_stage_site site_at(const muster_stage *stage, uint32_t index)
{
    const muster_scene_site *site = &scene_of(stage)->sites[index];
    return (muster_stage_site){site->low, site->high, site->is_exit, site->is_place, site->closed};
}

static muster_vec2 to_site(const muster_stage *stage, uint32_t site, muster_vec2 from)
{
    return muster_site_offset(scene_of(stage), &scene_of(stage)->sites[site], from);
}

static bool sees(const muster_stage *stage, muster_vec2 from, muster_vec2 to, float radius)
{
    const float longest = muster_length(muster_sub(stage->high, stage->low)) + 1.0f;
    return muster_length(muster_sub(to, from)) <= longest &&
           muster_walls_let_pass(&scene_of(stage)->walls, (muster_segment){from, to}, radius);
}

static void lay(const muster_stage *stage, muster_lattice lattice, float radius, uint16_t *cells)
{
    muster_lattice_lay(&scene_of(stage)->walls, lattice, radius, cells);
}

typedef struct {
    muster_stage_task *run;
    void *context;
} chore;

static void do_chore(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const chore *given = context;
    given->run(given->context, task);
}

static void spread(const muster_stage *stage, muster_stage_task *run, void *context, uint32_t count)
{
    muster_pool_run(stage->muster_hand->pool, do_chore, &(chore){run, context}, count);
}

static void gain(const muster_stage *stage)
{
    stage->muster_hand->gained = true;
}

static const muster_stage_calls CALLS = {memory, share, params, via,  site_at, to_site,
                                         sees,   lay,   spread, gain, fail};

bool muster_stagehand_is_needed(const muster_stagehand *hand)
{
    bool needed = false;
    for (uint32_t batch = 0; batch < hand->scene->batch_count; batch++)
        needed |= hand->scene->batches[batch].kind->serial != NULL;
    return needed;
}

static muster_body body_in(const muster_scene *scene, const muster_rows *rows, uint32_t row)
{
    muster_body body = {
        .id = rows->id[row],
        .group = rows->group[row],
        .position = muster_rows_position(rows, row),
        .velocity = {rows->vx[row], rows->vy[row]},
        .radius = rows->radius[row],
        .speed = rows->speed[row],
        .kind = scene->groups[rows->group[row]].batch,
        .activity = rows->activity[row] & ~(uint32_t)MUSTER_INACTIVE,
        .site = rows->goal[row],
        .aim = {rows->aim_x[row], rows->aim_y[row]},
    };
    body.goal = muster_row_seeks(scene, rows, row)
                    ? muster_vec(MUSTER_OWN(rows, float, muster_goal_x)[row],
                                 MUSTER_OWN(rows, float, muster_goal_y)[row])
                    : body.aim;
    return body;
}

void muster_stagehand_list(muster_stagehand *hand, const muster_lives *lives,
                           muster_route_book routes, const muster_rows *rows, const uint32_t *order,
                           uint32_t count)
{
    hand->id_count = lives->count;
    hand->bodies.count = 0;
    for (const uint32_t *row = order; row < order + count; row++) {
        muster_body body = body_in(hand->scene, rows, *row);
        body.active = lives->states[body.id] == MUSTER_ACTIVE;
        if (muster_row_seeks(hand->scene, rows, *row) &&
            (body.activity == MUSTER_TO_CORNER || body.activity == MUSTER_TO_TARGET)) {
            body.route = routes.points + MUSTER_OWN(rows, uint32_t, muster_route_first)[*row];
            body.route_count = MUSTER_OWN(rows, uint32_t, muster_route_size)[*row];
        }
        MUSTER_PUSH(hand->bodies, body);
    }
}

static void set_stage(muster_stagehand *hand, uint32_t batch, const muster_orders *orders)
{
    const muster_scene *scene = hand->scene;
    hand->stage = (muster_stage){
        .seed = orders->seed,
        .tick = orders->number,
        .dt = orders->dt,
        .kind = batch,
        .changed = orders->replan,
        .low = scene->low,
        .high = scene->high,
        .is_map = scene->is_map,
        .bodies = hand->bodies.items,
        .body_count = (uint32_t)hand->bodies.count,
        .id_count = hand->id_count,
        .group_count = scene->group_count,
        .site_count = scene->site_count,
        .muster_calls = &CALLS,
        .muster_hand = hand,
    };
}

static void list_batch(muster_stagehand *hand, uint32_t batch, const muster_rows *rows)
{
    for (uint32_t row = 0; row < rows->count; row++) {
        if (rows->activity[row] == MUSTER_GONE ||
            hand->scene->groups[rows->group[row]].batch != batch)
            continue;
        MUSTER_PUSH(hand->bodies, body_in(hand->scene, rows, row));
        if (rows->id[row] >= hand->id_count)
            hand->id_count = rows->id[row] + 1;
    }
}

muster_status muster_stagehand_vet(const muster_scene *scene, uint32_t batch,
                                   const muster_rows *present, const muster_rows *newcomers,
                                   size_t part_count, muster_error *error)
{
    muster_stagehand hand = {.scene = scene, .error = error};
    list_batch(&hand, batch, present);
    for (size_t part = 0; part < part_count; part++)
        list_batch(&hand, batch, &newcomers[part]);
    set_stage(&hand, batch, &(muster_orders){0});
    scene->batches[batch].kind->vet(&hand.stage);
    muster_stagehand_release(&hand);
    return hand.status;
}

muster_status muster_stagehand_run(muster_stagehand *hand, muster_orders *orders,
                                   muster_error *error)
{
    const muster_scene *scene = hand->scene;
    hand->gained = false;
    hand->status = MUSTER_OK;
    hand->error = error;
    for (uint32_t batch = 0; batch < scene->batch_count; batch++) {
        const muster_kind *kind = scene->batches[batch].kind;
        if (!kind->serial && !kind->shared_count)
            continue;
        set_stage(hand, batch, orders);
        if (share(&hand->stage, kind->shared_count) && kind->serial)
            kind->serial(&hand->stage);
        MUSTER_TRY(hand->status);
        orders->shared[batch] = hand->stage.shared;
        orders->shared_counts[batch] =
            (uint32_t)(hand->blocks[batch][SHARED_SLOT].size / sizeof(float));
    }
    return MUSTER_OK;
}
