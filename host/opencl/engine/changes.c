// Following changes to a world that is on the device: new spheres, and new gravity, materials or motions of walls.
#include "opencl/engine/image.h"

#include <stdlib.h>

// Sorts drop the slots that removed spheres and padding hold, which may spare the buffers from growing.
static prill_status make_room(engine *self, size_t slots, prill_error *error) {
    if (!ranks_of(self) && !has_room_for(self, slots) && self->set.stored - self->present > self->present / 8 + slots) {
        self->lists_are_stale = true;
        TRY(refresh_neighbours(self, error));
    }
    TRY(pack_springs(self, error));
    return has_room_for(self, slots) ? PRILL_OK : grow_planes(self, self->set.stored + slots, error);
}

static prill_status write_slots(engine *self, image *copy, const prill_sphere *added, size_t count, size_t slots,
                                prill_error *error) {
    const size_t first = self->set.stored, width = self->set.optional_width;
    TRY(allocate_image(self, copy, slots, error));
    for (size_t i = 0; i < slots; i++)
        put_sphere(self, copy, i, i < count ? &added[i] : NULL);
    TRY(buffer_write_at(&self->device, BUFFER(self, state), 4 * first * COLUMNS, copy->state, 4 * slots * COLUMNS,
                        error));
    return buffer_write_at(&self->device, BUFFER(self, optional), 4 * first * width, copy->optional, 4 * slots * width,
                           error);
}

// Every rank's grid must know of all the new spheres.
static prill_status admit_all(engine *self, const model *world, const prill_sphere *added, size_t count,
                              prill_error *error) {
    sphere_array all = {0};
    prill_status status = PRILL_OK;
    for (size_t i = 0; world->ranks && status == PRILL_OK && i < count; i++)
        status = ARRAY_PUSH(all, added[i], error);
    if (status == PRILL_OK)
        status = ranks_pool(world->ranks, ROWS_OF(all), error);
    for (size_t i = 0; status == PRILL_OK && i < (world->ranks ? all.count : count); i++)
        admit_to_grid(self, world, world->ranks ? &all.items[i] : &added[i], true);
    free(all.items);
    return status;
}

// New spheres go into whole slices after the last, and the next sort puts them in their places.
prill_status append_spheres(backend *base, model *world, const prill_sphere *added, size_t count, prill_error *error) {
    engine *self = (engine *)base;
    const size_t slots = round_up(count, self->slice);
    TRY(make_room(self, slots, error));
    TRY(admit_all(self, world, added, count, error));
    image copy = image_for(self);
    const prill_status status = write_slots(self, &copy, added, count, slots, error);
    release_image(&copy);
    self->set.count = self->set.stored += (uint32_t)slots;
    self->present += count;
    self->halo.own += count;
    self->lists_are_stale = true;
    self->records_are_ready = self->transfer.lists_all_ids = false;
    settings_changed(self);
    return status;
}

prill_status follow_scenery(backend *base, model *world, prill_error *error) {
    engine *self = (engine *)base;
    const settings before = self->set;
    TRY(upload_scenery(self, world, error));
    TRY(reserve_for_spheres(self, error));
    TRY(build_kernels(self, world, error));
    if (self->set.shape_count != before.shape_count)
        queue_all_stages(self);
    self->lists_are_stale |= self->set.extra_reach != before.extra_reach || self->set.wall_reach != before.wall_reach;
    self->is_pulled |= length3(world->gravity) > 0 || self->set.has_pulls;
    return PRILL_OK;
}
