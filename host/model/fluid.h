// The fluid round the spheres, and what the choice of dt must know of it.
#ifndef PRILL_MODEL_FLUID_H
#define PRILL_MODEL_FLUID_H

#include "model/model.h"

extern const char *const drag_words[]; // in the order of prill_drag; ends with null

static inline bool model_has_fluid(const model *world) {
    return world->fluid.size > 0;
}

// All zero where there is no fluid.
drag_law model_drag_law(const model *world);

static inline bool model_drags(const model *world) {
    const drag_law law = model_drag_law(world);
    return law.viscous > 0 || law.inertial > 0;
}

static inline real3 model_slip(const model *world, const prill_sphere *sphere) {
    return subtract3(sphere->velocity, world->fluid.velocity);
}

static inline drag_rates model_drag_on(const model *world, const prill_sphere *sphere) {
    return drag_at(model_drag_law(world), sphere->radius, sphere_inverse_mass(sphere),
                   length3(model_slip(world, sphere)));
}

// The greatest of each, among the spheres that move and those that will be emitted.
typedef struct fluid_extremes {
    double sinking, rising; // the share of gravity that buoyancy leaves, with it and against it
    double settling_speed;  // no less than the true one; infinite where there is no drag
    double rate_at_rest;    // of the drag on a sphere that is held still in the flow
    double slope;           // of the drag, at any speed that a sphere is likely to have through the fluid
} fluid_extremes;

fluid_extremes fluid_extremes_of(const model *world);

// Why no world of so many dimensions can be in this fluid, or null. The reason is static text.
const char *fluid_fault(const prill_fluid *fluid, uint32_t dimensions);

#endif
