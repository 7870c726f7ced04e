// Binding the kernels' arguments, and queueing them.
#include "opencl/engine/ranks/ranks.h"
#include "opencl/runtime/compiling.h"

// On a GPU, link_strays is given so many work-items at most, and they stride over the strays.
enum { MOST_LINKING_ITEMS = 1 << 16 };

void settings_changed(engine *self) {
    self->version++;
}

static prill_status bind(engine *self, stage_kernel *kernel, uint32_t phase, prill_error *error) {
    TRY_CL(clSetKernelArg(kernel->handle, 1, sizeof phase, &phase), "binding a kernel's phase", error);
    if (kernel->version == self->version)
        return PRILL_OK;
    TRY_CL(clSetKernelArg(kernel->handle, 0, sizeof self->set, &self->set), "binding a kernel's settings", error);
    for (cl_uint b = 0; b < BUFFER_COUNT; b++)
        TRY_CL(clSetKernelArg(kernel->handle, 2 + b, sizeof(cl_mem), &self->buffers[b].memory), "binding a buffer",
               error);
    kernel->version = self->version;
    return PRILL_OK;
}

static prill_status launch_kernel(engine *self, stage_kernel *kernel, uint32_t phase, size_t items,
                                  prill_error *error) {
    TRY(bind(self, kernel, phase, error));
    const launch_size size = {round_up(items ? items : 1, kernel->group_size), kernel->group_size};
    return queue_named_launch(&self->device, kernel->handle, kernel->name, size, &kernel->has_run, error);
}

static size_t items_for(const engine *self, size_t spheres) {
    return count_pieces(spheres, self->set.chunk);
}

prill_status launch(engine *self, stage which, uint32_t phase, size_t items, prill_error *error) {
    TRY(build_when_needed(self, which, error));
    return launch_kernel(self, &self->kernels[which], phase, items, error);
}

prill_status launch_over(engine *self, stage which, uint32_t phase, size_t spheres, prill_error *error) {
    return launch(self, which, phase, items_for(self, spheres), error);
}

prill_status launch_stage(engine *self, stage which, uint32_t phase, prill_error *error) {
    const bool strides = self->set.lanes == 1 && which == STAGE_link_strays && self->set.count > MOST_LINKING_ITEMS;
    const size_t items = strides ? MOST_LINKING_ITEMS : self->set.count;
    return launch_over(self, which, phase, is_single(which) || is_for_few(which) ? 1 : items, error);
}

prill_status launch_rules(engine *self, uint32_t step, double time, prill_error *error) {
    self->set.rule_time = (float)time;
    for (size_t r = 0; r < self->rules.count; r++) {
        self->rules.items[r].version = 0;
        TRY(launch_kernel(self, &self->rules.items[r], step, items_for(self, self->set.count), error));
    }
    return PRILL_OK;
}

prill_status queue_yielding(engine *self, enum yield_phase kind, uint32_t number, prill_error *error) {
    const bool follows_loads = kind != YIELD_POSE && (kind != YIELD_END || self->set.is_soft);
    if (follows_loads)
        TRY(share_yielding(self, error));
    return launch_stage(self, STAGE_yield_walls, YIELD_PHASE(kind, number), error);
}

prill_status reset_control(engine *self, uint32_t steps, prill_error *error) {
    self->steps_wanted = steps;
    const control fresh = {.steps = steps,
                           .list_age = self->list_age,
                           .parity = self->parity,
                           .plans_rebuilds = steps && plans_rebuilds(self),
                           .worst_overlap = bits_of((float)self->audit.worst_overlap),
                           .first_step = self->bonds.are_there ? (uint32_t)self->walls.world->steps : 0,
                           .is_gaining = self->audit.is_gaining,
                           .last_overlap = (float)self->audit.last_overlap,
                           .energy_scale = (float)(self->audit.energy_scale / unit_of(self, 1, 2, -2))};
    return buffer_write(&self->device, BUFFER(self, control), &fresh, sizeof fresh, error);
}

prill_status read_control(engine *self, prill_error *error) {
    TRY(buffer_read(&self->device, BUFFER(self, control), &self->last, sizeof self->last, error));
    if (self->last.too_many_rows)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "the spheres have too many neighbours to list; use a smaller dt");
    return PRILL_OK;
}
