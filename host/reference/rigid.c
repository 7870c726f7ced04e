// A step of the impulse solver: tried, audited, and kept or taken again in parts.
#include "model/division.h"
#include "reference/stages.h"

static prill_status try_part(reference *self, step_findings *found, strain *strained, prill_error *error) {
    self->start_overlap = self->wall_work = 0;
    TRY(apply_rules(self, error));
    TRY(add_one_body_pulls(self, error));
    TRY(begin_paths(self, error));
    if (self->is_wet)
        TRY(begin_bridges(self, error));
    TRY(resolve_impacts(self, error));
    TRY(find_contacts(self, error));
    TRY(resolve_blows(self, error));
    TRY(settle_contacts(self, strained, error));
    TRY(audit_step(self, found, error));
    self->pulls.count = 0;
    return PRILL_OK;
}

static prill_status keep_part(reference *self, step_findings found, prill_error *error) {
    model *world = self->world;
    TRY(keep_history(self, error));
    end_yielding(self);
    keep_patch_loads(self);
    for (uint32_t place = 0; place < self->paths.count; place++) {
        const path *own = &self->paths.items[place];
        own->sphere->spin = own->spin;
        finish_move(self, own->sphere, own->end.position, own->end.velocity);
    }
    audit_record *record = &world->audit;
    record->worst_overlap = greatest(record->worst_overlap, greatest(found.start_overlap, found.end_overlap));
    record->energy_made += greatest(found.energy_made, 0);
    record->is_gaining = is_gaining(found, self->part.count);
    record->last_overlap = found.end_overlap;
    record->energy_scale = found.energy_scale;
    return self->part.index + 1 < self->part.count ? remove_leavers(self, error) : PRILL_OK;
}

static prill_status take_part(void *context, step_part part, bool last_try, double *severity, prill_error *error) {
    reference *self = context;
    model *world = self->world;
    self->part = part;
    self->is_last_try = last_try;
    self->dt = part_length(world, part);
    // These and the walls' loads are all of the model that a try changes before it is judged.
    const uint64_t collisions = world->collisions;
    const double virial = world->virial;
    for (size_t w = 0; w < world->walls.count; w++)
        self->walls_before.items[w] = world->walls.items[w];
    step_findings found;
    strain strained;
    TRY(try_part(self, &found, &strained, error));
    found.collisions = (double)(world->collisions - collisions);
    *severity = severity_of(found, part.count);
    if (*severity <= 1 || last_try) {
        self->base.last_strain = strained;
        return keep_part(self, found, error);
    }
    world->collisions = collisions;
    world->virial = virial;
    for (size_t w = 0; w < world->walls.count; w++)
        world->walls.items[w] = self->walls_before.items[w];
    return PRILL_OK;
}

prill_status move_rigid_spheres(reference *self, prill_error *error) {
    const model *world = self->world;
    TRY(ARRAY_RESERVE(self->walls_before, world->walls.count, error));
    self->has_shapes = false;
    for (size_t w = 0; w < world->walls.count; w++)
        self->has_shapes |= !wall_is_plain(&world->walls.items[w]);
    return take_in_parts(self->world, take_part, self, error);
}
