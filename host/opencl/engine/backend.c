#include "opencl/backend.h"

#include "layout/bond_layout.h"
#include "layout/clump_layout.h"
#include "layout/heat_layout.h"
#include "model/bridges.h"
#include "model/extremes.h"
#include "model/heat.h"
#include "model/time_step.h"
#include "opencl/engine/measure.h"
#include "opencl/engine/ranks/ranks.h"

#include <stdlib.h>

static prill_status upload(backend *base, model *world, prill_error *error) {
    engine *self = (engine *)base;
    begin_halo(self, world);
    plan_storage(self, world);
    TRY(upload_scenery(self, world, error));
    choose_chunk(self);
    if (world->masses.greatest > 0)
        world->device_units = self->unit;
    TRY(reserve_for_spheres(self, error));
    // Even a gas has a few lasting contacts, and a step that runs out of room for them is taken again.
    for (uint32_t parity = 0; parity < 2 && !self->set.is_soft; parity++)
        TRY(reserve_contacts(self, parity, self->set.count / self->slice / 16, error));
    TRY(clear_patches(self, world, error));
    TRY(build_kernels(self, world, error));
    TRY(upload_spheres(self, world, error));
    TRY((world->ranks ? hold_bonds : upload_bonds)(self, world, error));
    return warm_up(self, world, error);
}

static prill_status download(backend *base, model *world, prill_error *error) {
    TRY(pack_springs((engine *)base, error));
    TRY(collect_patches((engine *)base, world, error));
    TRY((world->ranks ? send_bonds_home : download_bonds)((engine *)base, world, error));
    return (world->ranks ? download_from_ranks : download_spheres)((engine *)base, world, error);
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
    release_halo(&self->halo);
    free(self->heat_tables.items);
    free(self->bonds.places.items);
    free(self->bonds.turn_places.items);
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
                           .strain = strain_on_device,
                           .find_conductances = find_conductances_on_device,
                           .conduct = conduct_on_device,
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

// How many diameters the fastest pair closes in a step. Spheres that are faster than the cap soon scatter.
static double closing_share(const model *world) {
    const double dt = world->dt > 0 ? world->dt : advised_dt(world);
    return least(ratio(closing_speed(world) * dt, 2 * lifetime_radii(world).least), 0.7);
}

// A rigid sphere is given room for a contact with every partner that it might reach within the step. The numbers fit
// piles, drums, silos and a ball that strikes a bed. Each contact has its columns, two steps' history, and three words
// for the lists, their copy in a sort, and links. Spheres that close by half a diameter need room for blows too.
static double bytes_for_contacts(const model *world, settings plain) {
    const double closing = closing_share(world);
    const bool has_blows = closing > 0.5;
    const uint32_t words = CONTACT_COLUMNS(plain) + 2 * HISTORY_COLUMNS(plain) + 3 + has_blows * BLOW_COLUMNS;
    return 4 * (6 + 40 * closing) * words + has_blows * BLOW_RECORD_BYTES;
}

// Allows soft spheres 10 neighbours each, and rigid ones 24 where nothing can press them together.
static uint64_t bytes_with_lists(const model *world) {
    const settings plain = {.materials = (uint32_t)world->materials.count,
                            .has_rolling = model_has_rolling(world),
                            .own_history = model_own_history_width(world),
                            .is_wet = has_rigid_bridges(world),
                            .shape_count = model_triangles(world) > 0,
                            .deforms = world->cell.deforms};
    if (world->solver == PRILL_SOLVER_FORCE)
        return bytes_per_sphere(true) + 4 * 10 * (SPRING_COLUMNS(plain) - 1);
    const bool settles = length3(world->gravity) > 0 || world->pairs[0][0].restitution < 1 || plain.is_wet;
    return bytes_per_sphere(false) + plain.is_wet * STRUCK_BYTES +
           (settles ? (uint64_t)bytes_for_contacts(world, plain) : 4 * 24);
}

// A temperature, its copy in a sort, and the network's records, with conductances for 12 neighbours and a wall.
static uint64_t bytes_for_heat(const model *world) {
    return model_conducts(world) ? 4 * (2 * floats_of_row(ROW_temperature) + HEAT_WALLS + 13) : 0;
}

// A member's words and their copy in a sort, its load, and its share of the buffer `clumps` if it has one fellow.
static uint64_t bytes_for_members(const model *world) {
    const settings pair = {.clump_room = 1, .plane = 2};
    return world->templates.count ? 4 * (2 * MEMBER_WORDS + 8 + CLUMP_WORDS(pair) / 2) : 0;
}

// Four bonds, each with its row and its two ends, and what a node has.
static uint64_t bytes_for_bonds(const model *world) {
    return world->bond_sets.count ? 4 * (4 * (BOND_COLUMNS + 2 * 10) + 20) : 0;
}

// A mesh's tree has fewer boxes than it has triangles.
uint64_t opencl_bytes(const model *world, uint64_t spheres) {
    return spheres *
               (bytes_with_lists(world) + bytes_for_heat(world) + bytes_for_members(world) + bytes_for_bonds(world)) +
           model_triangles(world) * 4 * (PLATE_COLUMNS + BOX_COLUMNS);
}
