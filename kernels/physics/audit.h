// What the impulse solver measures of a step before it keeps it, and how much of each it allows.
#ifndef PRILL_PHYSICS_AUDIT_H
#define PRILL_PHYSICS_AUDIT_H

#include "physics/contact.h"

// The end of a sphere's way through the step, from the start of its last path.
typedef struct {
    real3 travel;
    real3 expected; // the travel that the search for impacts reckoned with
    real radius;
} ending;

FORMULA real deviation_of(ending end) {
    return length3(subtract3(end.travel, end.expected));
}

#define PROMISED_OVERLAP 0.05F // overlaps are in smaller diameters
#define RISKY_OVERLAP 0.03F

// The threshold above which an overlap is measured exactly. Smaller ones can neither set a new record for the run
// (`worst`) nor come near PROMISED_OVERLAP.
static inline scalar notable_overlap(scalar worst) {
    return fmin(fmax(0.9F * worst, (scalar)1e-4F), (scalar)RISKY_OVERLAP);
}

// If two spheres each end within this distance of the paths that were searched, their overlap is at most `notable` more
// than the search found, so it need not be measured again.
FORMULA mask is_off_path(ending end, real least_radius, scalar notable) {
    return deviation_of(end) > notable * least_radius;
}

// A facet is flat, and its wall may curve into the way of a sphere that goes this far.
FORMULA mask outruns_facets(ending end) {
    return dot3(end.travel, end.travel) > REAL(0.0225) * end.radius * end.radius;
}

// By an estimate of the gap after this sub-step.
FORMULA mask is_deep(contact_motion pair, substep step, scalar notable) {
    return pair.gap + least(pair.rise, REAL(0.0)) * step.length < REAL(-2.0) * notable * pair.radius;
}

// The search has seen every triangle within a radius of the path, so a centre that stays nearer crosses no other.
FORMULA real3 kept_near_path(ending end) {
    const real share =
        clamped(ratio(dot3(end.travel, end.expected), dot3(end.expected, end.expected)), REAL(0.0), REAL(1.0));
    const real3 foot = scale3(end.expected, share), aside = subtract3(end.travel, foot);
    const real limit = REAL(0.6) * end.radius;
    return choose3(dot3(aside, aside) > limit * limit, add3(foot, capped3(aside, limit)), end.travel);
}

// However hard it is pressed, a centre stays a quarter of a radius above a wall, unless it was lower already. The
// motion is relative to a point of the wall, and has held since the time `from`.
FORMULA real lift_to_hold(ending end, motion relative, real3 wall_velocity, real3 normal, real from, real dt) {
    const real lowest = least(dot3(position_at(relative, from), normal), REAL(0.25) * end.radius);
    return greatest(lowest - dot3(add_scaled3(add3(relative.position, end.travel), wall_velocity, -dt), normal),
                    REAL(0.0));
}

typedef struct {
    real3 velocity, spin;
} movement;

// Per unit of mass.
FORMULA real energy_of(movement now, real radius) {
    return REAL(0.5) * (dot3(now.velocity, now.velocity) + dot3(now.spin, now.spin) * radius * radius / SPIN_EASE);
}

// The gain in kinetic energy per unit of mass, less the work of the acceleration. It is computed from the changes of
// velocity and spin, because a difference of two energies would lose its digits.
FORMULA real energy_gained(movement before, movement change, real3 acceleration, real3 travel, real radius) {
    return dot3(change.velocity, add_scaled3(before.velocity, change.velocity, REAL(0.5))) +
           dot3(change.spin, add_scaled3(before.spin, change.spin, REAL(0.5))) * radius * radius / SPIN_EASE -
           dot3(acceleration, travel);
}

// A sphere's part in the energy that a rise is compared with. The second term gives a pile at rest a scale.
FORMULA real energy_at_stake(movement before, real3 acceleration, real radius) {
    return energy_of(before, radius) + length3(acceleration) * radius;
}

FORMULA real work_of_torque(real3 torque, movement before, movement change, real dt) {
    return dot3(torque, add_scaled3(before.spin, change.spin, REAL(0.5))) * dt;
}

FORMULA real work_of_wall(real3 velocity, real3 spin, real3 impulse, real3 twist) {
    return dot3(velocity, impulse) + dot3(spin, twist);
}

// One sphere's half of the work that a deforming cell does through a contact with an image of this velocity.
FORMULA real work_of_image(real3 velocity, real3 impulse) {
    return REAL(0.5) * dot3(velocity, impulse);
}

typedef struct {
    scalar start_overlap, end_overlap;
    scalar deviation;                                // in radii
    scalar energy_made, energy_lifted, energy_scale; // the second is part of the first
    scalar lateness,
        collisions; // the sum of the overlaps that late elastic impacts have left; those that were not late
} step_findings;

// The overlap allowed at the end of a step that began with `start`. It is at least 4%, and a step may use an eighth of
// the room that is left under PROMISED_OVERLAP. Beyond that limit the spheres are being crushed, or were placed so. No
// shorter step would help, so a step may then add another 5%.
static inline scalar allowed_overlap(scalar start) {
    const scalar growth = start > PROMISED_OVERLAP ? PROMISED_OVERLAP : fmax((0.0495F - start) / 8, (scalar)1e-6F);
    return fmax(start + growth, (scalar)0.04F);
}

static inline scalar energy_severity(step_findings found) {
    const scalar made = found.energy_made - fmax(found.energy_lifted, (scalar)0);
    return found.energy_scale > 0 ? made / (5e-4F * found.energy_scale) : 0;
}

// Whether energy is rising in a step that has had to be divided.
static inline bool is_gaining(step_findings found, unsigned parts) {
    return parts > 1 && energy_severity(found) * (scalar)parts > 0.05F;
}

// The greatest of four findings, each as a share of its limit: overlap, distance from the searched path, energy made,
// and overlap left by missed elastic impacts. Over 1, the step fails and is halved, since each finding is roughly
// proportional to the step's length. Energy from lifting spheres out of overlap is not counted, because a shorter step
// would not save it. From eight parts on, energy cannot fail a step either, until the step is hurried and a blow's
// rebound may be to blame.
static inline scalar severity_of(step_findings found, unsigned parts) {
    const scalar start = found.start_overlap > RISKY_OVERLAP ? found.start_overlap : 0;
    const scalar overlap = (found.end_overlap - start) / (allowed_overlap(start) - start);
    const scalar energy = energy_severity(found);
    const scalar lateness = found.lateness / (2e-4F * found.collisions + 0.04F);
    return fmax(fmax(overlap, 2 * found.deviation),
                fmax(parts < 8 || parts >= HURRIED_PARTS ? energy : fmin(energy, (scalar)0.5F), lateness));
}

#endif
