#include "world/copy.h"

#include <stdlib.h>
#include <string.h>

#define COPY_ITEMS(name)                                                                                               \
    copy->storage.name.count = world->model.name.count * sizeof *world->model.name.items;                              \
    TRY(ARRAY_RESERVE(copy->storage.name, copy->storage.name.count, error));                                           \
    copy->world.model.name.items =                                                                                     \
        copy_bytes(copy->storage.name.items, world->model.name.items, copy->storage.name.count);

#define FREE_ITEMS(name) free(copy->storage.name.items);

static void *copy_bytes(void *to, const void *from, size_t bytes) {
    return bytes ? memcpy(to, from, bytes) : to;
}

prill_status world_copy_take(world_copy *copy, const prill_world *world, prill_error *error) {
    copy->world = *world;
    copy->world.backend = NULL;
    CHANGING_ARRAYS(COPY_ITEMS)
    return PRILL_OK;
}

void world_copy_release(world_copy *copy) {
    CHANGING_ARRAYS(FREE_ITEMS)
    memset(copy, 0, sizeof *copy);
}
