#include "daemon/ams/overview.h"

#include "base/limit.h"
#include "daemon/ams/descriptions.h"

typedef MUSTER_ARRAY(Muster__Container *) containers;

static Muster__Container *add(containers *list, char *name, Muster__Container__Type type,
                              muster_answer *answer)
{
    Muster__Container *container = muster_answer_message(answer, &muster__container__descriptor);
    container->name = name;
    container->type = type;
    MUSTER_PUSH(*list, container);
    return container;
}

static void count_in(Muster__Container *container, const uint32_t by_state[MUSTER_LIFE_STATES])
{
    container->initiated += by_state[MUSTER_INITIATED];
    container->active += by_state[MUSTER_ACTIVE];
    container->suspended += by_state[MUSTER_SUSPENDED];
    container->waiting += by_state[MUSTER_WAITING];
}

static void add_batches(containers *list, muster_agent *world, muster_answer *answer)
{
    size_t first = list->count;
    muster_census_view view = muster_census_lock(muster_agent_census(world));
    for (size_t i = 0; i < view.group_count; i++) {
        const muster_census_group *group = &view.groups[i];
        size_t at = first;
        while (at < list->count && strcmp(list->items[at]->kind, group->kind) != 0)
            at++;
        if (at == list->count) {
            char *name = muster_name_batch(muster_agent_name(world), group->kind, answer);
            add(list, name, MUSTER__CONTAINER__TYPE__BATCH, answer)->kind =
                muster_answer_text(answer, group->kind);
        }
        count_in(list->items[at], group->by_state);
    }
    muster_census_unlock(muster_agent_census(world));
}

static void list_containers(const muster_ams *ams, Muster__Platform *platform,
                            muster_answer *answer)
{
    containers list = {0};
    add(&list, MUSTER_MAIN_CONTAINER, MUSTER__CONTAINER__TYPE__MAIN, answer)->active =
        2 + (uint32_t)platform->n_worlds; /* With `ams` and `df`. */

    size_t count;
    muster_connection *const *all = muster_connections_all(ams->post->connections, &count);
    for (size_t i = 0; i < count; i++) {
        Muster__Container__Type type = all[i]->def.is_gateway ? MUSTER__CONTAINER__TYPE__FOREIGN
                                                              : MUSTER__CONTAINER__TYPE__CLIENT;
        if (all[i]->container)
            count_in(add(&list, all[i]->container->name, type, answer),
                     all[i]->container->by_state);
    }
    for (size_t i = 0; i < ams->worlds.count; i++)
        if (ams->worlds.slots[i].is_up)
            add_batches(&list, ams->worlds.slots[i].agent, answer);

    platform->n_containers = list.count;
    platform->containers = muster_answer_copy(answer, list.items, list.count * sizeof(void *));
    free(list.items);
}

Muster__Platform *muster_overview_of(const muster_ams *ams, const muster_connection *asker,
                                     muster_answer *answer)
{
    const muster_platform *engine = ams->worlds.platform;
    Muster__Platform *platform = muster_answer_message(answer, &muster__platform__descriptor);
    platform->name = muster_answer_text(answer, ams->name);
    platform->version = MUSTER_VERSION;
    platform->backend = muster_answer_text(answer, muster_platform_backend(engine));
    platform->threads = muster_platform_threads(engine);
    platform->message_mib = (uint32_t)muster_limit(MUSTER_LIMIT_MESSAGE_MIB);
    platform->worlds = muster_worlds_list(&ams->worlds, &platform->n_worlds, answer);
    platform->stream_endpoint = muster_answer_text(answer, asker->def.stream_endpoint);
    if (ams->mtp_address)
        platform->mtp_address = ams->mtp_address;
    list_containers(ams, platform, answer);

    const muster_kind *const *kinds = muster_platform_kinds(engine);
    while (kinds[platform->n_kinds])
        platform->n_kinds++;
    platform->kinds = muster_answer_alloc(answer, platform->n_kinds, sizeof *platform->kinds);
    for (size_t i = 0; i < platform->n_kinds; i++)
        platform->kinds[i] = muster_answer_text(answer, muster_kind_name(kinds[i]));
    return platform;
}
