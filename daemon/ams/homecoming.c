#include "daemon/ams/homecoming.h"

#include "daemon/store/folder.h"
#include "daemon/world_agent/durable/letters.h"
#include "daemon/world_agent/durable/restore.h"

typedef struct {
    char *name;
    muster_world_glance glance;
} stored_world;

typedef struct {
    const char *folder;
    MUSTER_ARRAY(stored_world) worlds;
} survey;

static void glance_at(void *context, const char *name)
{
    survey *found = context;
    char *path = muster_state_world_path(found->folder, name);
    MUSTER_PUSH(found->worlds,
                (stored_world){muster_copy_text(name), muster_glance_at_world(path)});
    free(path);
}

static uint64_t created_ns(const stored_world *world)
{
    return world->glance.head ? world->glance.head->created_ns : UINT64_MAX;
}

static int compare_ages(const void *first, const void *second)
{
    const stored_world *a = first, *b = second;
    const int order = (created_ns(a) > created_ns(b)) - (created_ns(a) < created_ns(b));
    return order ? order : strcmp(a->name, b->name);
}

/* A world whose owner cannot be read is the administrators'. */
static muster_status recall(muster_ams *ams, const stored_world *world, muster_error *error)
{
    const Muster__Stored__Head *head = world->glance.head;
    if (head && head->creation)
        muster_kept_answer_recall(head->creation, ams->answered);
    const muster_owner owner =
        muster_keyring_owner_named(ams->worlds.keyring, head ? head->owner : "");
    return muster_worlds_recall(&ams->worlds, world->name, owner, &world->glance.progress,
                                &ams->post->home, error);
}

muster_status muster_ams_recall_worlds(muster_ams *ams, muster_error *error)
{
    survey found = {.folder = ams->worlds.state_folder};
    if (!found.folder)
        return MUSTER_OK;
    muster_status status = muster_state_each_world(found.folder, glance_at, &found, error);
    if (found.worlds.count > 0)
        qsort(found.worlds.items, found.worlds.count, sizeof(stored_world), compare_ages);
    for (size_t i = 0; i < found.worlds.count; i++) {
        stored_world *world = &found.worlds.items[i];
        if (status == MUSTER_OK)
            status = recall(ams, world, error);
        muster_arena_release(&world->glance.arena);
        free(world->name);
    }
    free(found.worlds.items);
    return status;
}
