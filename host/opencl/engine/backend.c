#include "opencl/backend.h"

#include "model/extremes.h"
#include "model/laws.h"
#include "model/time_step.h"
#include "opencl/engine/measure.h"

#include <stdlib.h>

static prill_status upload(backend *base, model *world, prill_error *error) {
    engine *self = (engine *)base;
    plan_storage(self, world);
    TRY(upload_scenery(self, world, error));
    if (world->masses.greatest > 0)
        world->device_units = self->unit;
    TRY(reserve_for_spheres(self, error));
    TRY(build_kernels(self, world, error));
    TRY(upload_spheres(self, world, error));
    return warm_up(self, world, error);
}

static prill_status download(backend *base, model *world, prill_error *error) {
    TRY(pack_springs((engine *)base, error));
    return download_spheres((engine *)base, world, error);
}

static prill_status rebuild_lists(backend *base, prill_error *error) {
    engine *self = (engine *)base;
    self->lists_are_stale = true;
    return refresh_neighbours(self, error);
}

static void destroy(backend *base) {
    engine *self = (engine *)base;
    release_kernels(self);
    release_walls(&self->walls);
    release_transfer_tools(&self->device, &self->transfer);
    for (int b = 0; b < BUFFER_COUNT; b++)
        buffer_release(&self->device, &self->buffers[b]);
    device_close(&self->device);
    free(self);
}

prill_status opencl_create(const prill_world_def *def, backend **created, prill_error *error) {
    engine *self;
    TRY(ALLOCATE(self, 1, error));
    self->base = (backend){.upload = upload,
                           .step = step_on_device,
                           .download = download,
                           .touching = touching_on_device,
                           .measure = measure_on_device,
                           .create_packer = create_device_packer,
                           .rebuild_lists = rebuild_lists,
                           .destroy = destroy,
                           .device = &self->device,
                           .state = &device_state_access,
                           .device_name = self->device.info.name};
    const prill_status status = device_open_for(def, &self->device, error);
    if (status != PRILL_OK) {
        destroy(&self->base);
        return status;
    }
    self->set.lanes = self->device.info.lanes;
    self->slice = SLICE_FOR(self->device.info.lanes);
    self->part = WHOLE_STEP_PART;
    self->max_buckets = def->max_buckets;
    *created = &self->base;
    return PRILL_OK;
}

uint32_t opencl_rebuilds(const backend *base) {
    return ((const engine *)base)->rebuilds;
}

// A rigid sphere is given room for a contact with every partner that it might reach within the step, so the room
// follows how many diameters the fastest pair closes in one. The numbers fit piles, drums, silos and a ball that
// strikes a bed. Spheres that are faster still soon scatter, and then have fewer partners.
static double likely_contacts(const model *world) {
    const double dt = world->dt > 0 ? world->dt : advised_dt(world);
    return 6 + 40 * least(ratio(closing_speed(world) * dt, 2 * lifetime_radii(world).least), 0.7);
}

// Allows soft spheres 10 neighbours each. Rigid ones get 24, or where something can press them together, a contact's
// columns and two steps' history for each partner, with three words for the lists, their copy in a sort, and links.
static uint64_t bytes_with_lists(const model *world) {
    const settings plain = {.materials = (uint32_t)world->materials.count,
                            .has_rolling = model_has_rolling(world),
                            .own_history = model_own_history_width(world),
                            .shape_count = model_triangles(world) > 0};
    if (world->solver == PRILL_SOLVER_FORCE)
        return bytes_per_sphere(true) + 4 * 10 * (SPRING_COLUMNS(plain) - 1);
    const bool settles = length3(world->gravity) > 0 || world->pairs[0][0].restitution < 1;
    const uint32_t partner_words = CONTACT_COLUMNS(plain) + 2 * HISTORY_COLUMNS(plain) + 3;
    return bytes_per_sphere(false) + 4 * (settles ? (uint64_t)(likely_contacts(world) * partner_words) : 24);
}

// A mesh's tree has fewer boxes than it has triangles.
uint64_t opencl_bytes(const model *world, uint64_t spheres) {
    return spheres * bytes_with_lists(world) + model_triangles(world) * 4 * (PLATE_COLUMNS + BOX_COLUMNS);
}
