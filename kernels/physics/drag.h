// Buoyancy and drag on one sphere, in a fluid whose own motion is given.
#ifndef PRILL_PHYSICS_DRAG_H
#define PRILL_PHYSICS_DRAG_H

#include "physics/real.h"

// The fluid's mass that a sphere displaces, over its own. `displaced` is that of a sphere of unit radius.
FORMULA real buoyant_share(real displaced, real radius, real inverse_mass) {
    return displaced * radius * radius * radius * inverse_mass;
}

// At a speed u through the fluid, the drag on a sphere of radius r is the greater of
//   viscous r u (1 + 0.15 Re^0.687), where Re = reynolds r u, and
//   inertial r^2 u^2.
// Stokes's law has only the first coefficient.
typedef struct {
    real viscous, reynolds, inertial;
} drag_law;

// Both are per unit of mass.
typedef struct {
    real rate;  // the drag over the speed
    real slope; // its derivative by the speed
} drag_rates;

FORMULA drag_rates drag_at(drag_law law, real radius, real inverse_mass, real speed) {
    const real reynolds = law.reynolds * radius * speed, stokes = law.viscous * radius * inverse_mass;
    const real newton = law.inertial * radius * radius * speed * inverse_mass;
    real excess = REAL(0.0);
    if (any_lane(reynolds > REAL(0.0)))
        excess = REAL(0.15) * exp(REAL(0.687) * log(greatest(reynolds, REAL_TINY)));
    const real laminar = stokes + stokes * excess;
    const drag_rates made = {greatest(laminar, newton),
                             newton > laminar ? REAL(2.0) * newton : laminar + REAL(0.687) * stokes * excess};
    return made;
}

// The mean acceleration, through a step, of a body that starts it at the velocity `slip` through the fluid, and that
// all other forces would accelerate by `driven`.
//
// The velocity approaches its final value exponentially, at the drag's slope. That is exact for Stokes's law, and
// stable at any dt, where a plain kick diverges once dt is twice the response time. `driven` must include the contacts,
// since the drag damps their effect as it does gravity's: otherwise a bed at rest would weigh too little.
FORMULA real3 dragged(drag_rates drag, real3 slip, real3 driven, real dt) {
    const real decay = greatest(drag.slope * dt, REAL(1e-12));
    return scale3(add_scaled3(driven, slip, -drag.rate), -expm1(-decay) / decay);
}

// The impulse solver holds a sphere's acceleration through the step, and has yet to find its contacts' forces. So this
// is the drag's part alone of `dragged`, for a `driven` that has the last step's forces in their place.
FORMULA real3 held_drag(drag_rates drag, real3 slip, real3 driven, real dt) {
    return subtract3(dragged(drag, slip, driven, dt), driven);
}

#endif
