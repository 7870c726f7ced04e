#include "opencl/backend.h"

#include "opencl/engine.h"

#include <stdlib.h>

enum {
    PLANE_PADDING = 96, // holds the walls' record, and keeps planes from competing for the same cache sets
    MOST_ALONE = 2048,  // spheres that a CPU steps faster in one work-item
};

static bool steps_alone(const engine *self) {
    return self->kernels[STAGE_step_alone] && self->set.count <= MOST_ALONE;
}

static prill_status queue_steps(engine *self, uint32_t steps, prill_error *error) {
    if (steps_alone(self))
        return launch(self, STAGE_step_alone, steps, 1, error);
#define QUEUE(name, phase)                                                                                             \
    TRY(launch_over(self, STAGE_##name, (phase), STAGE_##name == STAGE_end_step ? 1 : self->set.count, error))
    for (uint32_t s = 0; s < steps; s++) {
        IMPULSE_STEP(QUEUE, self->set.substeps);
    }
#undef QUEUE
    return PRILL_OK;
}

// Some drivers finish compiling a kernel, and allocate its buffers, at its first launch. That belongs to the set-up.
static prill_status warm_up(engine *self, prill_error *error) {
    const control halted = {.halt = LISTS_STALE};
    self->set.substeps = 1;
    settings_changed(self);
    TRY(buffer_write(&self->device, BUFFER(self, control), &halted, sizeof halted, error));
    for (stage which = 0; which < STAGE_begin_paths; which++)
        TRY(launch_over(self, which, 0, self->set.count, error));
    TRY(queue_steps(self, 1, error));
    TRY(read_control(self, error));
    self->base.device_bytes = self->device.peak_bytes;
    return PRILL_OK;
}

static prill_status load(backend *base, model *world, prill_error *error) {
    engine *self = (engine *)base;
    self->present = world->spheres.count;
    self->loaded_virial = world->virial;
    self->set.count = self->set.stored = (uint32_t)round_up(world->spheres.count, self->slice);
    self->set.plane = self->set.stored + PLANE_PADDING;
    TRY(upload_scenery(self, world, error));
    TRY(reserve_for_spheres(self, error));
    if (!self->program)
        TRY(build_kernels(self, error));
    TRY(upload_spheres(self, world, error));
    return warm_up(self, error);
}

static prill_status store(backend *base, model *world, prill_error *error) {
    return download_spheres((engine *)base, world, error);
}

// Makes room for what halted the device, so that it can go on.
static prill_status recover(engine *self, uint32_t halt, prill_error *error) {
    if (halt == LISTS_STALE || halt == STRAYS_OVERFLOW)
        retire_lists(self);
    if (halt == LINKS_OVERFLOW)
        TRY(reserve_links(self, 2 * (size_t)self->last.links, error));
    if (halt == CONTACTS_OVERFLOW)
        TRY(reserve_contacts(self, self->parity, self->last.rows[CONTACT_ROWS], error));
    return PRILL_OK;
}

static uint64_t total_of(const control *last, enum tally kind) {
    uint64_t total = 0;
    for (int stripe = 0; stripe < TALLY_STRIPES; stripe++)
        total += (uint64_t)last->tally_high[kind][stripe] << 32 | last->tally_low[kind][stripe];
    return total;
}

static void note_progress(engine *self, model *world) {
    const control *last = &self->last;
    world->steps += last->steps_done;
    world->sphere_steps += last->steps_done * self->present;
    world->collisions += total_of(last, COLLISIONS);
    world->pair_tests += total_of(last, PAIR_TESTS);
    world->removed += last->removed;
    self->present -= last->removed;
    self->parity = last->parity;
    self->list_age += last->steps_done;
    const double total = STRAIN_UNIT * (double)total_of(last, STRAIN_TOTAL);
    self->base.last_strain =
        (strain){ratio(total, (double)total_of(last, STRAIN_COUNT)), STRAIN_UNIT * (double)last->greatest_strain};
}

// Steps queued past the lists' end are wasted launches, so a batch stops about where the last lists ran out.
static uint32_t batch_length(const engine *self, uint32_t steps) {
    const uint32_t life = self->list_life + 1;
    const uint32_t expected = self->list_age < life ? life - self->list_age : self->list_age;
    return steps_alone(self) || steps < expected ? steps : expected;
}

static prill_status step(backend *base, model *world, uint32_t steps, bool measure_walls, prill_error *error) {
    engine *self = (engine *)base;
    self->set.substeps = substeps_for(world->contacts);
    self->set.firmness = (float)world->contacts.now;
    self->set.measures_walls = measure_walls;
    settings_changed(self);
    while (steps) {
        TRY(refresh_neighbours(self, error));
        if (measure_walls)
            TRY(clear_wall_impulses(self, error));
        TRY(reset_control(self, steps, error));
        TRY(queue_steps(self, batch_length(self, steps), error));
        TRY(read_control(self, error));
        note_progress(self, world);
        steps -= self->last.steps_done;
        if (self->last.halt == DIVERGED)
            return diverged(world, self->last.diverged_id, error);
        TRY(recover(self, self->last.halt, error));
    }
    base->device_bytes = self->device.peak_bytes;
    return measure_walls ? read_wall_forces(self, world, error) : PRILL_OK;
}

static prill_status list_touching(engine *self, prill_error *error) {
    for (;;) {
        TRY(refresh_neighbours(self, error));
        TRY(reset_control(self, 0, error));
        TRY(launch_over(self, STAGE_begin_paths, 0, self->set.count, error));
        TRY(launch_over(self, STAGE_link_strays, 0, self->set.count, error));
        TRY(launch_over(self, STAGE_find_touching, 0, self->set.count, error));
        TRY(read_control(self, error));
        if (self->last.overflow == RUNNING && self->last.found <= self->set.found_capacity)
            return PRILL_OK;
        TRY(recover(self, self->last.overflow, error));
        TRY(reserve_found(self, self->last.found, error));
    }
}

static prill_status touching(backend *base, model *world, contact_array *contacts, prill_error *error) {
    (void)world;
    engine *self = (engine *)base;
    TRY(list_touching(self, error));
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

static void destroy(backend *base) {
    engine *self = (engine *)base;
    for (int which = 0; which < STAGE_COUNT; which++)
        if (self->kernels[which])
            clReleaseKernel(self->kernels[which]);
    for (int b = 0; b < BUFFER_COUNT; b++)
        buffer_release(&self->device, &self->buffers[b]);
    if (self->program)
        clReleaseProgram(self->program);
    device_close(&self->device);
    free(self);
}

prill_status opencl_create(const prill_world_def *def, backend **created, prill_error *error) {
    engine *self;
    TRY(ALLOCATE(self, 1, error));
    self->base = (backend){.load = load,
                           .step = step,
                           .store = store,
                           .touching = touching,
                           .destroy = destroy,
                           .device_name = self->device.info.name};
    const prill_status status = device_open(def->device, def->lanes, &self->device, error);
    if (status != PRILL_OK) {
        destroy(&self->base);
        return status;
    }
    self->slice = SLICE_FOR(self->device.info.lanes);
    self->chunk = CHUNK_FOR(self->device.info.lanes);
    self->max_buckets = def->max_buckets;
    *created = &self->base;
    return PRILL_OK;
}

// Allows 24 neighbours each and, where something can press the spheres together, 9 contacts.
uint64_t opencl_estimate_bytes(const model *world) {
    const bool settles = length3(world->gravity) > 0 || world->pairs[0][0].restitution < 1;
    const settings plain = {.materials = (uint32_t)world->materials.count};
    const uint64_t contact_words = CONTACT_COLUMNS(plain) + 2 * LOAD_COLUMNS(plain);
    return world->spheres.count * (bytes_per_sphere() + 4 * (24 + (settles ? 9 * contact_words : 0)));
}
