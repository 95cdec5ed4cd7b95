/* Mail and route requests on their way, and the routes that agents hold. */
#include "base/performative.h"
#include "world/snapshot/parts.h"

static void keep_missives(muster_archive *archive, const char *name, muster_missive_list *list)
{
    _Static_assert(MUSTER_MAIL_VALUES == 4, "each value has a column");
    muster_archive_enter(archive, "%s", name);
    MUSTER_KEEP_LENGTH(archive, "serial", *list);
    MUSTER_KEEP_MEMBER(archive, "serial", *list, serial);
    MUSTER_KEEP_MEMBER(archive, "to", *list, to);
    MUSTER_KEEP_POINT(archive, "centre", *list, centre);
    MUSTER_KEEP_MEMBER(archive, "radius", *list, radius);
    MUSTER_KEEP_MEMBER(archive, "from", *list, mail.from);
    MUSTER_KEEP_MEMBER(archive, "performative", *list, mail.performative);
    MUSTER_KEEP_MEMBER(archive, "topic", *list, mail.topic);
    MUSTER_KEEP_MEMBER(archive, "values.0", *list, mail.values[0]);
    MUSTER_KEEP_MEMBER(archive, "values.1", *list, mail.values[1]);
    MUSTER_KEEP_MEMBER(archive, "values.2", *list, mail.values[2]);
    MUSTER_KEEP_MEMBER(archive, "values.3", *list, mail.values[3]);
    muster_archive_leave(archive);
}

void muster_keep_mail(muster_archive *archive, muster_world *world)
{
    muster_postroom *room = &world->crowd->postroom;
    MUSTER_KEEP(archive, "serial", room->serial);
    MUSTER_KEEP(archive, "may_be_due", room->may_be_due);
    keep_missives(archive, "unread", &room->unread);
    keep_missives(archive, "broadcasts", &room->broadcasts);
    if (!muster_archive_reads(archive))
        return;

    room->id_count = room->unread.count ? muster_id_count(world) : 0;
    room->unread_counts = MUSTER_NEW(uint32_t, room->id_count);
    for (size_t i = 0; i < room->unread.count; i++) {
        const muster_missive *missive = &room->unread.items[i];
        const bool may_bounce = missive->mail.from & MUSTER_OUTSIDER;
        if (muster_archive_expect(
                archive,
                missive->to < room->id_count &&
                    (!may_bounce || muster_performative_word(missive->mail.performative)),
                "mail"))
            room->unread_counts[missive->to]++;
    }
    const float extent = 2.0f + muster_length(muster_sub(world->terrain.high, world->terrain.low));
    for (size_t i = 0; i < room->broadcasts.count; i++) {
        const muster_missive *missive = &room->broadcasts.items[i];
        muster_archive_expect(archive,
                              missive->mail.from < muster_id_count(world) &&
                                  muster_is_on_sheet(world, missive->centre) &&
                                  missive->radius > 0.0f && missive->radius <= extent,
                              "broadcasts");
    }
}

void muster_keep_book(muster_archive *archive, muster_world *world)
{
    muster_book *book = &world->crowd->errands.book;
    MUSTER_KEEP_LENGTH(archive, "points.to_go", book->points);
    MUSTER_KEEP_MEMBER(archive, "points.to_go", book->points, to_go);
    MUSTER_KEEP_MEMBER(archive, "points.speed", book->points, speed);
    MUSTER_KEEP_POINT(archive, "points", book->points, position);
    MUSTER_KEEP_LENGTH(archive, "pages.first", book->pages);
    MUSTER_KEEP_MEMBER(archive, "pages.first", book->pages, first);
    MUSTER_KEEP_MEMBER(archive, "pages.count", book->pages, count);
    for (size_t power = 0; power < MUSTER_COUNT_OF(book->spare); power++) {
        muster_archive_enter(archive, "spare.%zu", power);
        MUSTER_KEEP_ARRAY(archive, "first", book->spare[power]);
        muster_archive_leave(archive);
    }
    if (!muster_archive_reads(archive))
        return;

    bool sound = true;
    book->end_new = (uint32_t)book->points.count;
    for (size_t i = 0; i < book->points.count; i++)
        sound &= isfinite(muster_length(book->points.items[i].position));
    for (size_t id = 0; id < book->pages.count; id++) {
        uint64_t room = book->pages.items[id].count > 0;
        while (room < book->pages.items[id].count)
            room *= 2;
        sound &= book->pages.items[id].first + room <= book->points.count;
    }
    for (size_t power = 0; power < MUSTER_COUNT_OF(book->spare); power++)
        for (size_t i = 0; i < book->spare[power].count; i++)
            sound &= book->spare[power].items[i] + ((uint64_t)1 << power) <= book->points.count;
    muster_archive_expect(archive, sound, "routes");
}

void muster_keep_errands(muster_archive *archive, muster_world *world)
{
    muster_errands *errands = &world->crowd->errands;
    MUSTER_KEEP_LENGTH(archive, "id", errands->pending);
    MUSTER_KEEP_MEMBER(archive, "id", errands->pending, id);
    MUSTER_KEEP_MEMBER(archive, "group", errands->pending, group);
    MUSTER_KEEP_MEMBER(archive, "due", errands->pending, due);
    MUSTER_KEEP_POINT(archive, "from", errands->pending, from);
    MUSTER_KEEP_POINT(archive, "to", errands->pending, to);
    MUSTER_KEEP_MEMBER(archive, "radius", errands->pending, radius);
    for (size_t i = 0; muster_archive_reads(archive) && i < errands->pending.count; i++) {
        const muster_errand *errand = &errands->pending.items[i];
        muster_archive_expect(archive,
                              muster_is_member(world, errand->id, errand->group) &&
                                  muster_is_on_sheet(world, errand->from) &&
                                  muster_has_mesh(world, errand->radius),
                              "route requests");
    }
}
