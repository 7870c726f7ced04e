// All but the spheres, in the device's units: the step, the domain, materials and walls.
#include "model/bridges.h"
#include "model/fluid.h"
#include "model/rule.h"
#include "opencl/engine/engine.h"
#include "physics/impact.h"

#include <stdlib.h>

enum { UNIT_SLACK = 4 }; // powers of two

static double power_of_two_near(double value) {
    return value > 0 && isfinite(value) ? ldexp(1, ilogb(value)) : 1;
}

// Midway between the extremes, so that both keep clear of the floats' limits. A unit that is in use stays while it is
// near that, since another would mean uploading every sphere again.
static double unit_for(range values, double in_use) {
    const double ideal = power_of_two_near(sqrt(values.least) * sqrt(values.greatest));
    return in_use > 0 && abs(ilogb(ideal) - ilogb(in_use)) <= UNIT_SLACK ? power_of_two_near(in_use) : ideal;
}

static units choose_units(const model *world) {
    return (units){unit_for(world->radii, world->device_units.length),
                   unit_for(world->masses, world->device_units.mass), power_of_two_near(world->dt)};
}

static void describe_space(engine *self, const model *world) {
    settings *set = &self->set;
    const double length = self->unit.length;
    const box3 inside = model_open_bounds(world);
    set->dt = set->whole_dt = (float)(world->dt / self->unit.time);
    set->least_radius = (float)(world->radii.least / length);
    set->unit_length = (float)length;
    set->unit_mass = (float)self->unit.mass;
    set->unit_time = (float)self->unit.time;
    set->is_soft = world->solver == PRILL_SOLVER_FORCE;
    set->has_patches = world->patches.count > 0;
    set->sums_patches = world->sums_patches;
    self->has_pair_rules = model_has_pair_rules(world);
    self->drags = model_drags(world);
    set->has_pulls = world->rules.count > 0 || (self->drags && !set->is_soft);
    put_floats(world->origin, set->origin);
    self->sums_apart = set->is_soft && (world->sums_apart || has_clumps(self));
    set->has_two_copies = !self->sums_apart;
    set->own_history = model_own_history_width(world);
    const double law_reach = (1 + 1e-5) * model_law_reach(world); // the kernels find it in floats
    set->extra_reach = (float)(extra_reach(world, law_reach) / length);
    set->wall_reach = (float)(greatest(law_reach - extra_reach(world, law_reach), 0) / length);
    set->is_wet = has_rigid_bridges(world);
    set->bridge_reach = set->is_wet ? (float)(law_reach / length) : 0;
    set->depth_axis = world->dimensions == 3 ? 1 : 0;
    describe_periods(self, model_periods(world));
    for (int axis = 0; axis < 3; axis++) {
        set->gravity[axis] = (float)(along(world->gravity, axis) / unit_of(self, 0, 1, -2));
        set->open_low[axis] = (float)(along(inside.low, axis) / length);
        set->open_high[axis] = (float)(along(inside.high, axis) / length);
    }
}

static void describe_fluid(engine *self, const model *world) {
    const drag_law law = model_drag_law(world);
    self->set.fluid = (fluid_settings){.displaced = (float)(model_displaced_mass(world) / unit_of(self, 1, -3, 0)),
                                       .viscous = (float)(law.viscous / unit_of(self, 1, -1, -1)),
                                       .reynolds = (float)(law.reynolds / unit_of(self, 0, -2, 1)),
                                       .inertial = (float)(law.inertial / unit_of(self, 1, -3, 0))};
    put_floats(divide3(world->fluid.velocity, unit_of(self, 0, 1, -1)), self->set.fluid.velocity);
}

// Frees the table.
static prill_status upload_table(engine *self, buffer *to, void *table, size_t bytes, prill_error *error) {
    prill_status status = buffer_reserve(&self->device, to, bytes, error);
    if (status == PRILL_OK)
        status = buffer_write(&self->device, to, table, bytes, error);
    free(table);
    return status;
}

// For each two materials: the impulse solver's three numbers in four floats, or the contact law's coefficients
// and then its pull's, in records of eight. The impulse solver's bridges have a table of their own after its first.
static prill_status upload_surfaces(engine *self, const model *world, prill_error *error) {
    const size_t count = world->materials.count;
    const size_t of_law = model_law(world)->coefficient_count;
    const size_t of_pull = model_pull(world) ? model_pull(world)->coefficient_count : 0;
    const size_t floats = self->set.is_soft ? round_up(of_law + of_pull, 8) : 4;
    const size_t size = count * count * floats, whole_size = size * (1 + self->set.is_wet);
    float *table;
    TRY(ALLOCATE(table, whole_size, error));
    self->set.materials = (uint32_t)count;
    self->set.has_rolling = model_has_rolling(world);
    for (size_t k = 0; k < count * count; k++) {
        const prill_surface *pair = &world->pairs[k / count][k % count];
        const coefficients with = model_coefficients(world, k / count, k % count, self->unit);
        const double rigid[3] = {pair->restitution, pair->friction, pair->rolling_friction};
        for (size_t f = 0; f < (self->set.is_soft ? of_law + of_pull : 3); f++)
            table[k * floats + f] = (float)(!self->set.is_soft ? rigid[f]
                                            : f < of_law       ? with.numbers[f]
                                                               : with.pull.numbers[f - of_law]);
        for (size_t f = 0; self->set.is_wet && f < of_pull; f++)
            table[size + k * floats + f] = (float)with.pull.numbers[f];
    }
    return upload_table(self, BUFFER(self, surfaces), table, whole_size * sizeof *table, error);
}

// New units, or another width of history, would change every sphere's state.
bool can_follow_scenery(const backend *base, const model *world) {
    const engine *self = (const engine *)base;
    const units unit = choose_units(world);
    return world->device_units.mass > 0 && self->set.level_count && unit.length == self->unit.length &&
           unit.mass == self->unit.mass && self->set.has_rolling == model_has_rolling(world) &&
           self->set.deforms == world->cell.deforms && self->walls.patch_count == world->patches.count;
}

prill_status upload_scenery(engine *self, const model *world, prill_error *error) {
    self->set.has_heavy = world->masses.greatest > 0.99 * HEAVY_RATIO * world->masses.least;
    self->unit = choose_units(world);
    describe_space(self, world);
    describe_fluid(self, world);
    TRY(upload_surfaces(self, world, error));
    return upload_walls(self, world, error);
}
