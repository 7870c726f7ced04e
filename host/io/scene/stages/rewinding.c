// Going back to an earlier moment. A copy of a world holds what stepping changes; here is what stages change besides.
#include "io/scene/stages/stages.h"

#include <stdlib.h>
#include <string.h>

typedef struct stage_memory {
    stage_list list;
    model materials;          // has only those, their pairs and their law's keys
    triangle_array triangles; // of all the walls in turn, since a new spin rewrites them
} stage_memory;

static prill_status copy_materials(model *to, const model *from, prill_error *error) {
    to->materials.count = to->own_keys.count = 0;
    for (size_t i = 0; i < from->materials.count; i++)
        TRY(ARRAY_PUSH(to->materials, from->materials.items[i], error));
    for (size_t i = 0; i < from->own_keys.count; i++)
        TRY(ARRAY_PUSH(to->own_keys, from->own_keys.items[i], error));
    memcpy(to->pairs, from->pairs, sizeof to->pairs);
    memcpy(to->overrides, from->overrides, sizeof to->overrides);
    return PRILL_OK;
}

static prill_status copy_progress(stage_list *to, const stage_list *from, prill_error *error) {
    to->base = from->base;
    return stage_progress_copy(&to->progress, &from->progress, error);
}

prill_status stages_remember(prill_world *world, prill_error *error) {
    stage_list *list = stages_of(world);
    const model *contents = world_model(world);
    stage_memory_release(list->memory);
    TRY(ALLOCATE(list->memory, 1, error));
    for (size_t w = 0; w < contents->walls.count; w++) {
        const triangle_array *own = &contents->walls.items[w].surface.triangles;
        for (size_t i = 0; i < own->count; i++)
            TRY(ARRAY_PUSH(list->memory->triangles, own->items[i], error));
    }
    TRY(copy_materials(&list->memory->materials, contents, error));
    return copy_progress(&list->memory->list, list, error);
}

prill_status stages_rewind(prill_world *world, prill_error *error) {
    stage_list *list = stages_of(world);
    model *contents = world_model_to_load(world);
    for (size_t w = 0, taken = 0; w < contents->walls.count; w++) {
        mesh *surface = &contents->walls.items[w].surface;
        for (size_t i = 0; i < surface->triangles.count; i++)
            surface->triangles.items[i] = list->memory->triangles.items[taken++];
        if (surface->triangles.count)
            mesh_turn(surface, zero3()); // which fits its tree again
    }
    TRY(copy_materials(contents, &list->memory->materials, error));
    return copy_progress(list, &list->memory->list, error);
}

void stage_memory_release(stage_memory *memory) {
    if (!memory)
        return;
    stage_progress_release(&memory->list.progress);
    free(memory->materials.materials.items);
    free(memory->materials.own_keys.items);
    free(memory->triangles.items);
    free(memory);
}
