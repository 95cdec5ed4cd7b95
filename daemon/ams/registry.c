#include "daemon/ams/registry.h"

#include "base/memory.h"
#include "base/text/text.h"

#define DEFAULT_LEASE_S 5.0

/* zhashx doubles its table whenever a chain grows long, which names like a1, a2, ... make
 * happen under its own hash. */
static size_t hash_name(const void *name)
{
    return (size_t)muster_text_hash(name);
}

muster_registry muster_registry_open(void)
{
    zhashx_t *by_name = zhashx_new();
    zhashx_set_key_duplicator(by_name, NULL); /* Members hold their own keys. */
    zhashx_set_key_destructor(by_name, NULL);
    zhashx_set_key_hasher(by_name, hash_name);
    return (muster_registry){.by_name = by_name};
}

void muster_registry_close(muster_registry *registry)
{
    assert(!registry->oldest && registry->bytes == 0);
    zhashx_destroy(&registry->by_name);
}

muster_member *muster_registry_find(const muster_registry *registry, const char *name)
{
    return zhashx_lookup(registry->by_name, name);
}

static size_t weigh_name(const char *name)
{
    return sizeof(muster_member) + strlen(name) + 1;
}

static size_t weigh_details(const Muster__AgentDescription *description)
{
    size_t bytes = strlen(description->ownership) + strlen(description->group) + 2;
    for (size_t i = 0; i < description->n_addresses; i++)
        bytes += sizeof(char *) + strlen(description->addresses[i]) + 1;
    return bytes;
}

size_t muster_registry_weigh(const Muster__AgentDescription *description)
{
    return weigh_name(description->name) + weigh_details(description);
}

static char *append_text(char **out, const char *text)
{
    char *start = *out;
    *out = mempcpy(start, text, strlen(text) + 1);
    return start;
}

void muster_registry_modify(muster_registry *registry, muster_member *member,
                            const Muster__AgentDescription *description)
{
    registry->bytes -= member->detail_bytes;
    member->detail_bytes = (uint32_t)weigh_details(description);
    registry->bytes += member->detail_bytes;

    member->addresses = muster_resize(member->addresses, member->detail_bytes, 1);
    member->address_count = (uint32_t)description->n_addresses;
    char *out = (char *)(member->addresses + member->address_count);
    member->ownership = append_text(&out, description->ownership);
    member->group = append_text(&out, description->group);
    for (size_t i = 0; i < description->n_addresses; i++)
        member->addresses[i] = append_text(&out, description->addresses[i]);
}

static void join(muster_member *member, muster_connection *owner)
{
    if (!owner->container) {
        muster_container *begun = owner->container = MUSTER_NEW(muster_container, 1);
        *begun = (muster_container){owner, "foreign", DEFAULT_LEASE_S, .first = member};
        if (!owner->def.is_gateway)
            snprintf(begun->name, sizeof begun->name, "client-%" PRIu64, owner->def.peer.number);
    }
    member->container = owner->container;
    member->container->count++;
    member->container->by_state[member->state]++;
}

static void leave(muster_member *member)
{
    muster_container *container = member->container;
    container->by_state[member->state]--;
    if (--container->count == 0) {
        container->connection->container = NULL;
        free(container);
    } else if (container->first == member) {
        do
            container->first = container->first->newer;
        while (container->first->container != container);
    }
}

muster_member *muster_registry_add(muster_registry *registry, muster_connection *owner,
                                   const Muster__AgentDescription *description)
{
    muster_member *member = muster_alloc(1, weigh_name(description->name));
    memcpy(member->name, description->name, strlen(description->name));
    registry->bytes += weigh_name(member->name);
    member->state = (muster_life_state)description->state;
    muster_registry_modify(registry, member, description);
    join(member, owner);

    member->number = ++registry->registrations;
    member->older = registry->newest;
    *(registry->newest ? &registry->newest->newer : &registry->oldest) = member;
    registry->newest = member;
    zhashx_insert(registry->by_name, member->name, member);
    muster_ordered_insert(&registry->by_number, member->number, member);
    return member;
}

void muster_registry_set_state(muster_member *member, muster_life_state state)
{
    member->container->by_state[member->state]--;
    member->container->by_state[state]++;
    member->state = state;
}

void muster_registry_remove(muster_registry *registry, muster_member *member)
{
    assert(member->inbox.count == 0);
    leave(member);
    *(member->older ? &member->older->newer : &registry->oldest) = member->newer;
    *(member->newer ? &member->newer->older : &registry->newest) = member->older;
    zhashx_delete(registry->by_name, member->name);
    muster_ordered_remove(&registry->by_number, member->number);
    registry->bytes -= weigh_name(member->name) + member->detail_bytes;
    free(member->addresses);
    free(member);
}
