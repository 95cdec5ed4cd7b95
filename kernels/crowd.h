/* The agents of one world on a back end. This is the part of a tick that is the same on all of
 * them: the kinds' serial stages, the answers to route requests, life cycles, mail, and the order
 * of reports. */
#ifndef MUSTER_KERNELS_CROWD_H
#define MUSTER_KERNELS_CROWD_H

#include "kernels/mail/postroom.h"
#include "kernels/platform.h"
#include "kernels/routes/errands.h"

typedef struct muster_crowd muster_crowd;

muster_status muster_crowd_create(const muster_platform *platform, muster_router router,
                                  muster_crowd **crowd, muster_error *error);
void muster_crowd_destroy(muster_crowd *crowd);

/* The scene and its arrays must last until the next is set. Batches and groups are only added. */
muster_status muster_crowd_set_scene(muster_crowd *crowd, const muster_scene *scene,
                                     muster_error *error);

/* The same for one that only adds what nobody present uses, so that nobody looks at the route anew.
 */
muster_status muster_crowd_extend_scene(muster_crowd *crowd, const muster_scene *scene,
                                        muster_error *error);

/* Copies the rows of all parts in. They have id, group, x, y, radius, speed, goal and delay, and
 * are otherwise zero, but for an activity of MUSTER_HALTED in those who start as initiated, and
 * the goal columns of those who seek. No id has been used before, and the scene has their groups.
 */
muster_status muster_crowd_add(muster_crowd *crowd, const muster_rows *parts, size_t part_count,
                               muster_error *error);

/* These new ids are initiated, and have no rows until they are let in. */
void muster_crowd_expect(muster_crowd *crowd, uint32_t first_id, uint32_t count,
                         const muster_kind *kind);

/* Adds and invokes some who were expected. The rows are as for muster_crowd_add, or gone, and are
 * written to. Nobody else looks at the route anew, and others' rows are seldom copied. */
muster_status muster_crowd_let_in(muster_crowd *crowd, const muster_rows *rows,
                                  muster_error *error);

/* Calls `edit` for each row that is present, in no fixed order, and keeps what it changes. This
 * copies all rows, so it is for rare occasions. */
typedef void muster_row_editor(void *context, const muster_rows *rows, uint32_t row);
muster_status muster_crowd_edit(muster_crowd *crowd, muster_row_editor *edit, void *context,
                                muster_error *error);

uint32_t muster_crowd_count(const muster_crowd *crowd);
const muster_lives *muster_crowd_lives(const muster_crowd *crowd);
muster_postroom *muster_crowd_postroom(muster_crowd *crowd);

/* Returns whether the agent's state allowed it. After the last of these, call
 * muster_postroom_return. */
bool muster_crowd_move(muster_crowd *crowd, uint32_t id, muster_transition transition);

/* The orders' notices are permits, in any order; changes, mail and `shared` are filled in here, and
 * `replan` if need be. Reports come by rising id, and last until the next call. */
muster_status muster_crowd_step(muster_crowd *crowd, muster_orders orders, muster_outcome *outcome,
                                muster_error *error);

/* All rows, some of which may be gone. They last until the next call. */
muster_status muster_crowd_rows(muster_crowd *crowd, const muster_rows **rows, muster_error *error);

/* The same, and in `order` the `count` rows that are present, by rising id. */
muster_status muster_crowd_roll_call(muster_crowd *crowd, const muster_rows **rows,
                                     const uint32_t **order, uint32_t *count, muster_error *error);

/* It lasts until the crowd is next changed. */
struct muster_lineup;
muster_status muster_crowd_line_up(muster_crowd *crowd, const struct muster_lineup **lineup,
                                   muster_error *error);

/* The same in two halves, between which the crowd may step while a GPU sends the positions. If the
 * first returns false, nothing is begun. What the second gives lasts until the next call. */
bool muster_crowd_begin_frame(muster_crowd *crowd);
muster_status muster_crowd_collect_frame(muster_crowd *crowd, const struct muster_lineup **lineup,
                                         muster_error *error);

/* Covers the rows, the states and the mail that is on its way. */
muster_status muster_crowd_hash(muster_crowd *crowd, uint64_t *hash, muster_error *error);

#endif
