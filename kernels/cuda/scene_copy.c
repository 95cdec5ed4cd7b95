#include "kernels/cuda/scene_copy.h"

typedef struct {
    muster_queue *queue;
    muster_holding *holding;
} destination;

/* NULL stays NULL, which is how kernels know a field that nobody needs. */
static void *copy_array(destination to, const void *items, size_t size)
{
    if (!items)
        return NULL;
    void *copy = muster_queue_alloc(to.queue, to.holding, size);
    muster_queue_write(to.queue, copy, items, size);
    return copy;
}

/* Points `array` at a copy of itself. */
#define MOVE(array, count) ((array) = copy_array(to, array, (size_t)(count) * sizeof *(array)))

static void move_index(destination to, muster_index *index)
{
    if (!index->starts)
        return;
    MOVE(index->items, index->starts[index->bucket_count]);
    MOVE(index->starts, index->bucket_count + 1);
}

static void move_mesh(destination to, muster_mesh *mesh)
{
    MOVE(mesh->points, mesh->point_count);
    MOVE(mesh->triangles, mesh->triangle_count);
    move_index(to, &mesh->index);
}

static void move_field(destination to, muster_field *field, uint32_t triangle_count)
{
    MOVE(field->starts, triangle_count + 1);
    MOVE(field->windows, field->window_count);
    MOVE(field->waypoints, field->waypoint_count);
}

muster_status muster_scene_copy(muster_queue *queue, muster_holding *holding,
                                const muster_scene *scene, muster_scene *copy, muster_error *error)
{
    const destination to = {queue, holding};
    const size_t field_count = muster_field_slot(scene->site_count, scene->size_count, -1);
    muster_mesh *meshes = muster_copy(scene->meshes, scene->size_count, sizeof *meshes);
    muster_field *fields = muster_copy(scene->fields, field_count, sizeof *fields);
    muster_board *boards = muster_copy(scene->boards, scene->size_count, sizeof *boards);
    for (uint32_t size = 0; size < scene->size_count; size++) {
        MOVE(boards[size].cells.words, muster_cells_word_count(&boards[size].cells));
        move_mesh(to, &meshes[size]);
        for (int32_t goal = -1; goal < (int32_t)scene->site_count; goal++)
            move_field(to, &fields[muster_field_slot(scene->site_count, size, goal)],
                       meshes[size].triangle_count);
    }

    *copy = *scene;
    copy->meshes = meshes;
    copy->fields = fields;
    copy->boards = boards;
    MOVE(copy->boards, copy->size_count);
    MOVE(copy->clearance.metres, copy->clearance.width * copy->clearance.height);
    MOVE(copy->meshes, copy->size_count);
    MOVE(copy->fields, field_count);
    MOVE(copy->walls.items, copy->walls.count);
    move_index(to, &copy->walls.index);
    MOVE(copy->stairways.portals, copy->stairways.portal_count);
    MOVE(copy->stairways.shares, copy->stairways.share_count);
    move_index(to, &copy->stairways.index);
    MOVE(copy->sites, copy->site_count);
    MOVE(copy->slow_zones, copy->slow_zone_count);
    MOVE(copy->edges, copy->edge_count);
    MOVE(copy->groups, copy->group_count);
    for (uint32_t batch = 0; batch < copy->batch_count; batch++)
        copy->batches[batch].kind = NULL;

    muster_status status = muster_queue_finish(queue, error);
    free(meshes);
    free(fields);
    free(boards);
    return status;
}
