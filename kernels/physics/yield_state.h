// What a wall that yields is made of: one with mass, which spheres push, or a servo. Every member is a `real`, so that
// a device can hold each struct as an array of floats.
#ifndef PRILL_PHYSICS_YIELD_STATE_H
#define PRILL_PHYSICS_YIELD_STATE_H

#include "physics/rotation.h"

// A velocity and a spin, a force and a torque, or a shift and a turn. The angular part is about the pivot.
typedef struct {
    real3 linear, angular;
} screw;

typedef struct {
    real3 diagonal;
    real3 mixed; // yz, zx and xy
} symmetric3;

// The inverses of mass and inertia, in the world's axes. They are zero along what is not free.
typedef struct {
    symmetric3 linear, angular;
} mobility;

// Since the wall was placed.
typedef struct {
    real3 shift, velocity;
    quaternion turn;
    real3 spin;
} yield_motion;

typedef struct {
    yield_motion now, remainder; // a step may change these by less than a float can tell
    // Under the impulse solver, the load of the lasting contacts as the last step ended. Under the force solver, a
    // servo's steady velocity.
    screw carried;
} yield_state;

// What no step changes.
typedef struct {
    symmetric3 inverse_mass;
    symmetric3 inertia;   // as it was placed
    real3 turns;          // 1 for each axis that it may turn about, else 0
    real3 force;          // with its weight
    real3 weight, centre; // the centre of mass is measured from the pivot, as it was placed
    real3 direction;      // of a servo
    real max_speed;       // zero but for a servo
    real mass;
    real extent; // how far from the pivot spheres may touch it
} wall_drive;

// What spheres see of a yielding wall, on top of its pose. The pose holds through a step, but the wall answers each
// round of impacts, each pass of a blow and each sub-step.
typedef struct {
    mobility ease;
    screw lead, shift;   // of its path: a velocity, and where that puts it at the start of the step
    screw shown, travel; // in the next sub-step, as a body has them
    screw acceleration;  // without the spheres
    real shares;         // into which its lasting contacts split its mass
} wall_answer;

typedef struct {
    wall_answer seen;
    symmetric3 inertia; // in the world's axes
    screw posed;        // the velocity of its pose, less that which it starts with
    screw kick, gained; // velocity: from the rounds, and from all that follows
    screw carried;
} wall_step;

#endif
