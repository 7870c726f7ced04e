// Listing the pairs that touch.
#include "opencl/engine/engine.h"

#include <stdlib.h>

static prill_status queue_touching(engine *self, prill_error *error) {
    if (self->set.is_soft) {
        TRY(write_neighbour_records(self, RECORDS_AS_NOW, error));
        return launch_stage(self, STAGE_find_pressed, 0, error);
    }
    TRY(launch_stage(self, STAGE_begin_paths, 0, error));
    TRY(launch_stage(self, STAGE_link_strays, 0, error));
    return launch_stage(self, STAGE_find_touching, 0, error);
}

static prill_status list_touching(engine *self, prill_error *error) {
    for (;;) {
        TRY(refresh_neighbours(self, error));
        TRY(reset_control(self, 0, error));
        TRY(queue_touching(self, error));
        TRY(read_control(self, error));
        const uint32_t halt = self->last.halt ? self->last.halt : self->last.overflow;
        if (halt == RUNNING && self->last.found <= self->set.found_capacity)
            return PRILL_OK;
        TRY(recover(self, halt, error));
        TRY(reserve_found(self, self->last.found, error));
    }
}

prill_status touching_on_device(backend *base, model *world, contact_array *contacts, prill_error *error) {
    engine *self = (engine *)base;
    self->set.has_rules = false; // their last accelerations belong to another step, or to none yet
    settings_changed(self);
    const prill_status listed = list_touching(self, error);
    self->set.has_rules = world->rules.count > 0;
    settings_changed(self);
    TRY(listed);
    const size_t count = self->last.found;
    TRY(ARRAY_RESERVE(*contacts, contacts->count + count, error));
    struct {
        uint32_t first, second;
        float overlap;
    } * found;
    TRY(ALLOCATE(found, count, error));
    const prill_status status = buffer_read(&self->device, BUFFER(self, found), found, count * sizeof *found, error);
    for (size_t k = 0; k < count && status == PRILL_OK; k++)
        contacts->items[contacts->count++] =
            (prill_contact){found[k].first, found[k].second, found[k].overlap * self->unit.length};
    free(found);
    base->device_bytes = self->device.peak_bytes;
    return status;
}
