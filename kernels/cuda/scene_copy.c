#include "kernels/cuda/scene_copy.h"

typedef struct {
    muster_queue *queue;
    muster_holding *holding;
} destination;

/* On the host. They must last until the queue has finished. */
typedef MUSTER_ARRAY(void *) table_list;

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

/* These two return a table on the device. What it was written from is added to `tables`. */
static const muster_mesh *copy_meshes(destination to, const muster_scene *scene,
                                      const muster_mesh *meshes, table_list *tables)
{
    if (!meshes)
        return NULL;
    muster_mesh *moved = muster_copy(meshes, scene->size_count, sizeof *moved);
    MUSTER_PUSH(*tables, moved);
    for (uint32_t size = 0; size < scene->size_count; size++)
        move_mesh(to, &moved[size]);
    return MOVE(moved, scene->size_count);
}

static const muster_field *copy_fields(destination to, const muster_scene *scene,
                                       const muster_mesh *meshes, const muster_field *fields,
                                       table_list *tables)
{
    if (!fields)
        return NULL;
    const size_t count = muster_field_slot(scene->site_count, scene->size_count, -1);
    muster_field *moved = muster_copy(fields, count, sizeof *moved);
    MUSTER_PUSH(*tables, moved);
    for (uint32_t size = 0; size < scene->size_count; size++)
        for (int32_t goal = -1; goal < (int32_t)scene->site_count; goal++)
            move_field(to, &moved[muster_field_slot(scene->site_count, size, goal)],
                       meshes[size].triangle_count);
    return MOVE(moved, count);
}

muster_status muster_scene_copy(muster_queue *queue, muster_holding *holding,
                                const muster_scene *scene, muster_scene *copy, muster_error *error)
{
    const destination to = {queue, holding};
    muster_board *boards = muster_copy(scene->boards, scene->size_count, sizeof *boards);
    for (uint32_t size = 0; size < scene->size_count; size++)
        MOVE(boards[size].cells.words, muster_cells_word_count(&boards[size].cells));

    table_list tables = {0};
    const muster_hazard_ways *hazards = &scene->hazards;
    *copy = *scene;
    copy->meshes = copy_meshes(to, scene, scene->meshes, &tables);
    copy->fields = copy_fields(to, scene, scene->meshes, scene->fields, &tables);
    copy->hazards.meshes = copy_meshes(to, scene, hazards->meshes, &tables);
    copy->hazards.fields = copy_fields(to, scene, hazards->meshes, hazards->fields, &tables);
    copy->hazards.escapes = copy_fields(to, scene, scene->meshes, hazards->escapes, &tables);
    copy->boards = boards;
    MOVE(copy->boards, copy->size_count);
    MOVE(copy->clearance.metres, copy->clearance.width * copy->clearance.height);
    MOVE(copy->walls.items, copy->walls.count);
    move_index(to, &copy->walls.index);
    MOVE(copy->stairways.portals, copy->stairways.portal_count);
    MOVE(copy->stairways.shares, copy->stairways.share_count);
    move_index(to, &copy->stairways.index);
    MOVE(copy->sites, copy->site_count);
    MOVE(copy->zones, copy->zone_count);
    MOVE(copy->edges, copy->edge_count);
    MOVE(copy->groups, copy->group_count);
    for (uint32_t batch = 0; batch < copy->batch_count; batch++)
        copy->batches[batch].kind = NULL;

    muster_status status = muster_queue_finish(queue, error);
    for (size_t i = 0; i < tables.count; i++)
        free(tables.items[i]);
    free(tables.items);
    free(boards);
    return status;
}
