// Bringing the pairs of spheres up to date between steps, and listing those that touch.
#include "opencl/engine/measure.h"
#include "opencl/engine/ranks/ranks.h"

#include <stdlib.h>

// Two spheres that carried a load in the last step may have parted since, so the paths are checked backwards too.
static prill_status read_findings(engine *self, prill_error *error) {
    const bool has_strays = ranks_of(self) && !self->set.is_soft;
    if (has_strays)
        TRY(write_letters(self, NO_LETTER, 0, error));
    TRY(read_control(self, error));
    if (has_strays)
        TRY(check_excursions(self, true, &self->last.overflow, error));
    share_halts(self);
    return PRILL_OK;
}

static prill_status try_work(engine *self, pair_work *queue, void *context, prill_error *error) {
    TRY(reset_control(self, 0, error));
    if (!self->set.is_soft) {
        QUEUE(begin_paths, 0);
        QUEUE(link_strays, 0);
    }
    TRY(queue(self, context, error));
    return read_findings(self, error);
}

static prill_status try_without_pulls(engine *self, pair_work *queue, void *context, prill_error *error) {
    const uint32_t has_pulls = self->set.has_pulls;
    self->set.has_pulls = false; // their last accelerations belong to another step, or to none yet
    settings_changed(self);
    const prill_status status = try_work(self, queue, context, error);
    self->set.has_pulls = has_pulls;
    settings_changed(self);
    return status;
}

prill_status run_on_present_pairs(engine *self, pair_work *queue, void *context, prill_error *error) {
    for (;;) {
        TRY(refresh_neighbours(self, error));
        TRY(try_without_pulls(self, queue, context, error));
        const uint32_t halt = self->last.halt ? self->last.halt : self->last.overflow;
        if (halt == RUNNING)
            return PRILL_OK;
        TRY(recover(self, halt, error));
    }
}

static prill_status queue_touching(engine *self, void *context, prill_error *error) {
    (void)context;
    return launch_stage(self, self->set.is_soft ? STAGE_find_pressed : STAGE_find_touching, 0, error);
}

prill_status touching_on_device(backend *base, model *world, contact_array *contacts, prill_error *error) {
    (void)world;
    engine *self = (engine *)base;
    TRY(run_on_present_pairs(self, queue_touching, NULL, error));
    while (self->last.found > self->set.found_capacity) {
        TRY(reserve_found(self, self->last.found, error));
        TRY(run_on_present_pairs(self, queue_touching, NULL, error));
    }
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
