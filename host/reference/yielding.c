// Walls with mass, and servos.
#include "model/division.h"
#include "model/walls/machines.h"
#include "physics/yield.h"
#include "reference/stages.h"

static bool is_soft(const reference *self) {
    return self->world->solver == PRILL_SOLVER_FORCE;
}

// The force solver meets the walls in the middle of the step, and the impulse solver follows them from its start.
placement begin_yielding(reference *self, size_t index) {
    const model *world = self->world;
    wall own = world->walls.items[index];
    yielder *moving = &self->yielders.items[index];
    *moving = (yielder){0};
    if (wall_yields(&own)) {
        moving->drive = wall_drive_of(world, &own);
        moving->step = is_soft(self) ? free_step(moving->drive, own.yielded, self->dt)
                                     : begin_wall_step(moving->drive, own.yielded, self->dt, world->dt);
        own.yielded =
            is_soft(self) ? drifted(own.yielded, self->dt / 2) : advanced(own.yielded, no_screw(), moving->step.posed);
    }
    return wall_placed_in_step(&own, parts_before(world, self->part), self->dt, is_soft(self) ? 0.5 : 0);
}

static bool is_yielding(const reference *self, size_t index) {
    return wall_yields(&self->world->walls.items[index]) && self->placements.items[index].is_there;
}

static wall_step answer_of(const yielder *own, yield_stage stage, double length) {
    return stage == AFTER_ROUND       ? after_round(own->step, own->taken, ratio(own->timed, own->weight))
           : stage == AFTER_GATHERING ? with_contacts(own->step, own->taken, own->weight, length)
           : stage == AFTER_PASS      ? after_pass(own->step, own->taken)
           : stage == AFTER_BLOW      ? after_blow(own->step, own->taken, length)
                                      : after_substep(own->step, own->taken, length);
}

void answer_stage(reference *self, yield_stage stage) {
    for (size_t w = 0; w < self->world->walls.count; w++) {
        yielder *own = &self->yielders.items[w];
        if (is_yielding(self, w))
            *own = (yielder){.drive = own->drive,
                             .step = answer_of(own, stage, self->dt / substeps_in_part(self->world, self->part))};
    }
}

void audit_yielding(reference *self, step_findings *found) {
    model *world = self->world;
    for (size_t w = 0; w < world->walls.count; w++) {
        yielder *own = &self->yielders.items[w];
        if (!is_yielding(self, w))
            continue;
        own->step = after_substeps(own->step, self->dt);
        const wall_findings its =
            findings_of_wall(own->drive, world->walls.items[w].yielded, own->step, world->radii.least);
        found->energy_made += its.energy_made;
        found->energy_scale += self->contacts.count ? its.energy_at_stake : 0;
        found->deviation = greatest(found->deviation, its.deviation);
        world->walls.items[w].power -= its.energy_made / world->dt;
    }
}

void end_yielding(reference *self) {
    for (size_t w = 0; w < self->world->walls.count; w++) {
        const yielder *own = &self->yielders.items[w];
        yield_state *state = &self->world->walls.items[w].yielded;
        if (is_yielding(self, w))
            *state = is_soft(self) ? after_soft_step(own->drive, *state, own->step, own->taken, own->weight, self->dt)
                                   : after_rigid_step(own->drive, *state, own->step, self->dt);
    }
}

wall_touch answered_touch(const reference *self, uint32_t partner) {
    wall_touch made = *touch_of(self, partner);
    const wall_answer *seen = &yielder_of(self, partner)->step.seen;
    made.height -= dot3(screw_at(seen->shift, made.arm), made.normal);
    made.velocity = add3(made.velocity, screw_at(seen->lead, made.arm));
    made.spin = add3(made.spin, seen->lead.angular);
    return made;
}

double split_of_wall(const reference *self, uint32_t partner, double radius) {
    const wall_answer *seen = &yielder_of(self, partner)->step.seen;
    const wall_touch *touch = touch_of(self, partner);
    return seen->shares > 0 ? split_inverse_mass_at(seen->ease, seen->shares, touch->arm, touch->normal, radius) : 0;
}
