/* The DF's store against a twin that looks at every entry, and matches by bit masks. */
#include <math.h>
#include <stdio.h>

#include "daemon/df/quotas.h"
#include "daemon/df/store.h"
#include "tests/unit/unit.h"

enum { WORDS = 3, SERVICES = 2, AGENTS = 200, ROUNDS = 3000 };

/* A number stands for that word, and 0 for none; a mask for a set of words. */
typedef struct {
    int type, ownership, size; /* The last is the value of a property. */
    unsigned protocols;
} twin_service;

typedef struct {
    uint64_t serial; /* 0 while it is not registered. */
    double expires_s;
    unsigned protocols, languages;
    int service_count;
    twin_service services[SERVICES];
} twin;

static uint64_t seed;

static int pick(int count)
{
    return (int)unit_random(&seed, 0, count);
}

static unsigned pick_set(bool sparse)
{
    return sparse && pick(3) ? 0 : (unsigned)pick(1 << WORDS);
}

static twin pick_twin(muster_df_record_role role)
{
    bool sparse = role == MUSTER_AS_TEMPLATE;
    twin made = {.expires_s = INFINITY, .service_count = pick(SERVICES + 1)};
    made.protocols = pick_set(sparse);
    made.languages = pick_set(sparse);
    for (twin_service *service = made.services; service < made.services + SERVICES; service++) {
        service->type = sparse ? pick(WORDS + 1) : 1 + pick(WORDS);
        service->ownership = sparse && pick(2) ? 0 : pick(WORDS + 1);
        service->size = sparse && pick(2) ? 0 : pick(WORDS + 1);
        service->protocols = pick_set(sparse);
    }
    return made;
}

static bool twin_matches(const twin *entry, const twin *like)
{
    int found = 0;
    for (const twin_service *b = like->services; b < like->services + like->service_count; b++) {
        bool any = false;
        for (const twin_service *a = entry->services; a < entry->services + entry->service_count;
             a++)
            any |= (!b->type || a->type == b->type) && (!b->size || a->size == b->size) &&
                   (!b->ownership || a->ownership == b->ownership) &&
                   !(b->protocols & ~a->protocols);
        found += any;
    }
    return entry->serial && found == like->service_count &&
           !(like->protocols & ~entry->protocols) && !(like->languages & ~entry->languages);
}

static char *word(int number)
{
    static char *const spellings[][2] = {{"", ""}, {"a", "A"}, {"ab", "aB"}, {"zé", "Zé"}};
    return spellings[number][pick(2)];
}

static size_t spell_set(unsigned set, char **words)
{
    size_t count = 0;
    for (int bit = 0; bit < WORDS; bit++)
        if (set >> bit & 1)
            words[count++] = word(bit + 1);
    return count;
}

static muster_df_record *record_of(const twin *of, char *name, muster_df_record_role role)
{
    char *sets[2 + SERVICES][WORDS];
    Muster__Property properties[SERVICES], *property_list[SERVICES];
    Muster__Service services[SERVICES], *service_list[SERVICES];
    for (int i = 0; i < of->service_count; i++) {
        Muster__Service *service = service_list[i] = &services[i];
        muster__service__init(service);
        service->name = name;
        service->type = word(of->services[i].type);
        service->ownership = word(of->services[i].ownership);
        service->protocols = sets[2 + i];
        service->n_protocols = spell_set(of->services[i].protocols, service->protocols);
        muster__property__init(property_list[i] = &properties[i]);
        properties[i].name = "size";
        properties[i].value = word(of->services[i].size);
        service->properties = &property_list[i];
        service->n_properties = of->services[i].size != 0;
    }
    Muster__AgentId agent = MUSTER__AGENT_ID__INIT;
    agent.name = name;
    Muster__Entry entry = MUSTER__ENTRY__INIT;
    entry.agent = &agent;
    entry.services = service_list;
    entry.n_services = (size_t)of->service_count;
    entry.n_protocols = spell_set(of->protocols, entry.protocols = sets[0]);
    entry.n_languages = spell_set(of->languages, entry.languages = sets[1]);

    muster_answer answer = MUSTER_ANSWER_INIT;
    muster_df_record *record;
    ck_assert_int_eq(muster_df_record_create(&entry, role, &record, &answer), MUSTER_OK);
    record->expires_s = of->expires_s;
    return record;
}

static void put(muster_store *store, int agent, const twin *entry)
{
    char name[16];
    snprintf(name, sizeof name, "%d", agent);
    muster_df_record_destroy(
        muster_store_put(store, name, record_of(entry, name, MUSTER_AS_ENTRY)));
}

static void change_one(muster_store *store, twin *twins, uint64_t *last_serial)
{
    int agent = pick(AGENTS);
    char name[16];
    snprintf(name, sizeof name, "%d", agent);
    muster_df_record *record = muster_store_find(store, name);
    uint64_t serial = twins[agent].serial;
    ck_assert_uint_eq(record ? record->serial : 0, serial);
    if (record && pick(2)) {
        muster_store_remove(store, record);
        muster_df_record_destroy(record);
        twins[agent].serial = 0;
        return;
    }
    twins[agent] = pick_twin(MUSTER_AS_ENTRY);
    twins[agent].serial = serial ? serial : ++*last_serial;
    twins[agent].expires_s = pick(2) ? INFINITY : (double)pick(50);
    put(store, agent, &twins[agent]);
}

/* Returns the number of hits. */
static int compare_search(const muster_store *store, const twin *twins, uint64_t first_serial)
{
    twin like = pick_twin(MUSTER_AS_TEMPLATE);
    int expected = 0, hits = 0;
    for (int agent = 0; agent < AGENTS; agent++)
        expected += twins[agent].serial >= first_serial && twin_matches(&twins[agent], &like);

    muster_df_record *template = record_of(&like, "", MUSTER_AS_TEMPLATE);
    muster_search search = muster_store_search(store, template, first_serial);
    bool right = true;
    for (const muster_df_record *hit; (hit = muster_search_next(&search)); hits++) {
        right &=
            hit->serial >= first_serial && twin_matches(&twins[strtol(hit->name, NULL, 10)], &like);
        first_serial = hit->serial + 1;
    }
    ck_assert(right);
    ck_assert_int_eq(hits, expected);
    muster_df_record_destroy(template);
    return hits;
}

START_TEST(searches_and_leases_agree_with_brute_force)
{
    seed = (uint64_t)_i;
    muster_store *store = muster_store_create();
    twin twins[AGENTS] = {0};
    uint64_t last_serial = 0;
    int fruitful = 0;
    for (int round = 0; round < ROUNDS; round++) {
        change_one(store, twins, &last_serial);
        fruitful +=
            compare_search(store, twins, pick(2) ? 0 : (uint64_t)pick((int)last_serial)) > 0;

        double first_end_s = INFINITY;
        for (int agent = 0; agent < AGENTS; agent++)
            if (twins[agent].serial)
                first_end_s = fmin(first_end_s, twins[agent].expires_s);
        const muster_df_record *first = muster_store_next_to_expire(store);
        ck_assert((first ? first->expires_s : INFINITY) == first_end_s);
    }
    ck_assert(fruitful > ROUNDS / 2 && fruitful < ROUNDS);
    muster_store_destroy(store);
}
END_TEST

START_TEST(a_common_value_beside_a_rare_one_leaves_one_candidate)
{
    muster_store *store = muster_store_create();
    twin common = {.service_count = 1, .services = {{.type = 1}}, .protocols = 1};
    for (int agent = 0; agent < 5000; agent++)
        put(store, agent, &common);

    muster_df_record *like = record_of(&common, "4321", MUSTER_AS_TEMPLATE);
    muster_search search = muster_store_search(store, like, 0);
    ck_assert_uint_eq(search.candidates->count, 1);
    ck_assert_str_eq(muster_search_next(&search)->name, "4321");
    ck_assert_ptr_null(muster_search_next(&search));
    muster_df_record_destroy(like);
    muster_store_destroy(store);
}
END_TEST

START_TEST(a_full_store_takes_only_what_adds_no_weight)
{
    muster_store *store = muster_store_create();
    twin bare = {.expires_s = INFINITY};
    muster_df_record *heavy = record_of(&bare, "heavy", MUSTER_AS_ENTRY);
    muster_df_record *light = record_of(&bare, "light", MUSTER_AS_ENTRY);
    heavy->weight = MUSTER_DF_MAX_WEIGHT;
    muster_error error;
    assert_ok(muster_store_check_room(store, heavy, NULL, &error));
    muster_store_put(store, "heavy", heavy);
    ck_assert_int_eq(muster_store_check_room(store, light, NULL, &error), MUSTER_REFUSED);
    assert_ok(muster_store_check_room(store, light, heavy, &error));

    muster_df_record_destroy(muster_store_put(store, "heavy", light));
    assert_ok(muster_store_check_room(store, light, NULL, &error));
    muster_store_destroy(store);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, searches_and_leases_agree_with_brute_force, 1, 4);
    tcase_add_test(tests, a_common_value_beside_a_rare_one_leaves_one_candidate);
    tcase_add_test(tests, a_full_store_takes_only_what_adds_no_weight);
}
