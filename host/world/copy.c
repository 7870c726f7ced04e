#include "world/copy.h"

#include <string.h>

prill_status world_copy_take(world_copy *copy, const prill_world *world, prill_error *error) {
    TRY(model_copy_changing(&copy->storage, &world->model, error));
    copy->world = *world;
    copy->world.backend = NULL;
#define BORROW(name) copy->world.model.name = copy->storage.name;
    CHANGING_ARRAYS(BORROW)
    memcpy(copy->world.model.optional, copy->storage.optional, sizeof copy->storage.optional);
    return PRILL_OK;
}

void world_copy_release(world_copy *copy) {
    model_release_changing(&copy->storage);
    memset(copy, 0, sizeof *copy);
}

void world_await_copies(const prill_world *world) {
    if (world->reader)
        world->reader->await(world->reader);
}

prill_status world_remember(prill_world *world, world_copy *copy, prill_error *error) {
    TRY(world_refresh(world, error));
    if (world->stages)
        TRY(world->stages->remember(world, error));
    return world_copy_take(copy, world, error);
}

prill_status world_rewind(prill_world *world, const world_copy *copy, prill_error *error) {
    TRY(world_edit(world, error));
    TRY(model_copy_changing(&world->model, &copy->storage, error));
    world->model.gravity = copy->world.model.gravity;
    world->model.fluid = copy->world.model.fluid;
    world->model.sums_patches = copy->world.model.sums_patches;
    world->greatest_id = copy->world.greatest_id;
    world->seconds = copy->world.seconds;
    return world->stages ? world->stages->rewind(world, error) : PRILL_OK;
}
