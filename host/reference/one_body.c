// The pulls that a sphere has by itself: from users' forces and, under the impulse solver, from the fluid's drag.
#include "model/fluid.h"
#include "model/rule.h"
#include "reference/stages.h"

static real3 pull_of_forces(const reference *self, size_t place) {
    const model *world = self->world;
    const prill_sphere *sphere = &world->spheres.items[place];
    const prill_body seen = body_after(world, sphere, model_temperature(world, place), self->dt / 2);
    real3 force = zero3();
    for (size_t r = 0; r < world->rules.count; r++) {
        const prill_rule *rule = world->rules.items[r];
        if (force_acts_on(rule, sphere))
            force = add3(force, rule->force(&seen, half_step_time(world, self->part, 0), rule->def.context));
    }
    if (world->dimensions == 2)
        force.z = 0;
    return divide3(force, sphere->mass);
}

static real3 pull_of_drag(const reference *self, const prill_sphere *sphere) {
    const model *world = self->world;
    size_t count;
    const contact_history *history = model_history_of(world, sphere->id, &count);
    real3 driven = acceleration_of(self, sphere);
    for (size_t k = 0; k < count; k++)
        driven = add_scaled3(driven, history[k].force, 1 / sphere->mass);
    return held_drag(model_drag_on(world, sphere), model_slip(world, sphere), driven, self->dt);
}

prill_status add_one_body_pulls(reference *self, prill_error *error) {
    const model *world = self->world;
    const bool holds_drag = world->solver == PRILL_SOLVER_IMPULSE && model_drags(world);
    if (!holds_drag && !world->rules.count)
        return PRILL_OK;
    TRY(ARRAY_RESERVE(self->pulls, world->spheres.count, error));
    while (self->pulls.count < world->spheres.count)
        self->pulls.items[self->pulls.count++] = zero3();
    for (size_t place = 0; place < world->spheres.count; place++) {
        const prill_sphere *sphere = &world->spheres.items[place];
        real3 *pull = &self->pulls.items[place];
        if (sphere->fixed)
            continue;
        *pull = add3(*pull, pull_of_forces(self, place));
        if (holds_drag)
            *pull = add3(*pull, pull_of_drag(self, sphere));
    }
    return PRILL_OK;
}
